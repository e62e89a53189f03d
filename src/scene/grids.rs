//! Vector fields and distance fields that the host changes while they play.

use std::sync::Arc;

use super::host_data::{CaptureSource, HostData};
use super::{Backend, Scene, Work, World};
use crate::Error;
use crate::compile::{Asset, Program};
use crate::shared::*;

/// What the host has last put into a grid. It is kept for snapshots, and for when the tables change.
#[derive(Clone)]
pub(super) struct LiveGrid {
    pub effect: EffectId,
    name: String,
    data: HostData,
}

impl Program {
    fn live_grids(&self) -> impl Iterator<Item = (&str, &Arc<Asset>)> {
        self.emitters.iter().flat_map(|emitter| emitter.live_grids())
    }
}

impl Asset {
    /// The numbers that each sample has, and the floats that it takes.
    fn sample_layout(&self) -> [u32; 2] {
        if self.cells.len() == self.size.element_product() as usize { [3, 4] } else { [1, 1] }
    }
}

impl<B: Backend + ?Sized> Scene<B> {
    /// Gives new content to an effect's `live` field or distance field, which `name` is the `file` of,
    /// for all instances. That is three numbers for each voxel or one for each distance, X fastest.
    pub fn set_grid(&mut self, effect: EffectId, name: &str, numbers: &[f32]) -> Result<(), Error> {
        let grid = self.world.live_grid(effect, name)?;
        let expected = (grid.size.element_product() * grid.sample_layout()[0]) as usize;
        if numbers.len() != expected {
            return Err(Error::argument(
                "grid",
                format!("expected {expected} numbers, found {}", numbers.len()),
            ));
        }
        let data = HostData::of("grid", numbers, grid.sample_layout())?;
        self.world.set_grid(LiveGrid { effect, name: name.into(), data });
        Ok(())
    }
}

impl World {
    fn live_grid(&self, effect: EffectId, name: &str) -> Result<Arc<Asset>, Error> {
        let mut named =
            self.library.get(effect)?.program.live_grids().filter(|it| it.0 == name).map(|it| it.1);
        let missing = || {
            Error::argument(
                "grid",
                format!("the effect has no `live` field or distance field `{name}`"),
            )
        };
        let first = named.next().ok_or_else(missing)?;
        if named.any(|other| other.size != first.size) {
            return Err(Error::argument(
                "grid",
                format!("the effect reads `{name}` in several sizes"),
            ));
        }
        Ok(first.clone())
    }

    fn set_grid(&mut self, grid: LiveGrid) {
        self.fill_grids(grid.effect, |name, _| (name == grid.name).then(|| grid.data.clone()));
        self.running.grids.retain(|other| (other.effect, &other.name) != (grid.effect, &grid.name));
        self.running.grids.push(grid);
    }

    pub fn set_grid_from_texture(
        &mut self,
        effect: EffectId,
        name: &str,
        texture: &wgpu::Texture,
    ) -> Result<(), Error> {
        let (grid, size) = (self.live_grid(effect, name)?, texture.size());
        let (expected, found) =
            (grid.size.to_array(), [size.width, size.height, size.depth_or_array_layers]);
        if found != expected {
            return Err(Error::argument(
                "grid's texture",
                format!("expected the size {expected:?}, found {found:?}"),
            ));
        }
        let params = CaptureParams::of(grid.size.element_product() as usize, grid.sample_layout());
        let data = self.capture(CaptureSource::Texture(texture.clone()), params);
        self.set_grid(LiveGrid { effect, name: name.into(), data });
        Ok(())
    }

    /// Stale tables are left alone, since their successors are filled.
    fn fill_grids(&mut self, effect: EffectId, content: impl Fn(&str, &Asset) -> Option<HostData>) {
        let (Some(tables), Ok(loaded)) = (self.library.tables(), self.library.get(effect)) else {
            return;
        };
        let mut filled = Vec::new();
        for (name, asset) in loaded.program.live_grids() {
            let first = tables.first_cell_of(asset);
            if let Some(data) = content(name, asset).filter(|_| !filled.contains(&first)) {
                self.plan.push(Work::Fill(first, data));
                filled.push(first);
            }
        }
    }

    /// Follows new tables. The back end may have kept its grid data, with other content in it.
    pub(super) fn refill_grids(&mut self) {
        let grids = self.running.grids.clone();
        for effect in Vec::from_iter(self.library.effects().keys().copied()) {
            self.fill_grids(effect, |name, asset| {
                let is_own = |it: &&LiveGrid| {
                    it.effect == effect && it.name == name && it.data.len() == asset.cells.len()
                };
                Some(grids.iter().find(is_own).map_or_else(
                    || HostData::Words(asset.cells.clone().into()),
                    |it| it.data.clone(),
                ))
            });
        }
    }
}
