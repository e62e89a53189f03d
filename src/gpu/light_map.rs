//! Records the lighting of soft billboards on grids, before they are drawn.

use std::sync::Arc;

use wgpu::{CommandEncoder, TextureUsages};

use super::bindings::{Resource, Resources, buffers};
use super::buffer::Buffer;
use super::kernel::{KernelKey, begin};
use super::ledger::Texture;
use super::shaders::Root;
use super::{Context, texture};
use crate::shared::*;

pub(super) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
/// Grids are rounded to whole cells, so they may take this much more than they share.
const LIGHT_CELL_ROOM: f64 = 1.8;
/// The size of the two counters in `LightCells`.
const HEAD_BYTES: u64 = 8;

pub(super) fn kernels() -> [KernelKey; 4] {
    let of_grids = MaterialFlags::LIGHTING
        | MaterialFlags::GLOSS
        | MaterialFlags::CUSTOM_FRAGMENT
        | MaterialFlags::SIX_WAY
        | MaterialFlags::MOTION_VECTORS
        | MaterialFlags::CLIP;
    let of_normals = MaterialFlags::NORMAL_MAP
        | MaterialFlags::DEEP_NORMALS
        | MaterialFlags::DISTORTION
        | MaterialFlags::FLIPBOOK
        | MaterialFlags::FRAME_BLEND;
    let of_nodes = MaterialFlags::LIGHTING
        | MaterialFlags::SHADOWS
        | MaterialFlags::WRAP_U
        | MaterialFlags::WRAP_V;
    [
        Root::View.kernel("measure_light_grids", of_grids.into()),
        Root::View.kernel("allot_light_grids", of_grids.into()),
        Root::View.kernel("cull_cell_lights", Variant::default()),
        Root::Draw.kernel("light_nodes", (of_nodes | of_normals).into()),
    ]
}

pub(super) struct LightMap {
    /// How many cells it has room for.
    capacity: u32,
    cells: Buffer,
    pub texture: Arc<Texture>,
}

impl LightMap {
    /// A map for grids that share so many cells.
    pub fn new(context: &Context, shared: u32) -> Self {
        let (capacity, usage) = (capacity_for(shared), TextureUsages::STORAGE_BINDING);
        let size = [capacity.min(LIGHT_MAP_COLUMNS), capacity.div_ceil(LIGHT_MAP_COLUMNS)];
        let size = size.map(|cells| (cells * LIGHT_CELL_SIDE).max(1));
        let mut cells = Buffer::storage(context, "motes light cells");
        cells.resize(context, HEAD_BYTES + u64::from(capacity) * size_of::<LightCell>() as u64);
        Self {
            capacity,
            cells,
            texture: context.ledger.own(texture(
                &context.device,
                "motes light map",
                size,
                FORMAT,
                usage,
                1,
            )),
        }
    }

    pub fn fit(&mut self, context: &Context, shared: u32) {
        if capacity_for(shared) != self.capacity {
            *self = Self::new(context, shared);
        }
    }

    pub fn resources(&self) -> Resources {
        let textures = ["light_map", "new_light_map"]
            .map(|name| (name, Resource::first_layer(Some(&self.texture))));
        [&buffers([("light_cells", &self.cells), ("allotted_cells", &self.cells)])[..], &textures]
            .concat()
    }

    /// `resources` are those of the view's culling, which has listed so many pages.
    pub fn record(
        &self,
        context: &mut Context,
        encoder: &mut CommandEncoder,
        resources: &Resources,
        pages: u32,
    ) {
        if self.capacity == 0 {
            return;
        }
        encoder.clear_buffer(&self.cells, 0, Some(HEAD_BYTES));
        let mut pass = begin(encoder, "motes light map");
        for (kernel, groups) in kernels().into_iter().zip([
            pages,
            pages,
            self.capacity.div_ceil(PAGE_SIZE),
            self.capacity,
        ]) {
            context.dispatch(&mut pass, kernel, (resources, 0), groups);
        }
    }
}

fn capacity_for(shared: u32) -> u32 {
    (f64::from(shared) * LIGHT_CELL_ROOM).ceil() as u32
}
