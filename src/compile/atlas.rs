//! Where each of a scene's sheets is in the one texture that holds them all.

use std::cmp::Reverse;
use std::sync::Arc;

use glam::UVec2;

use super::Asset;

/// Every WebGPU device supports textures of this size.
pub(crate) const MAX_ATLAS_SIDE: u32 = 8192;

#[derive(Default)]
pub(crate) struct Atlas {
    pub size: UVec2,
    pub places: Vec<(Arc<Asset>, UVec2)>,
}

impl Atlas {
    /// Packs the sheets in shelves, tallest first, so that any subset of a set that fits does too.
    pub fn pack<'a>(assets: impl Iterator<Item = &'a Arc<Asset>>) -> Self {
        let mut sheets: Vec<_> = assets.filter(|asset| !asset.sheet.texels.is_empty()).collect();
        sheets.sort_by_key(|asset| Reverse((asset.sheet.size.y, asset.sheet.size.x)));
        let widest = sheets.iter().map(|asset| asset.sheet.size.x).max().unwrap_or(1);
        let mut width = widest.next_power_of_two();
        loop {
            let atlas = Self::in_shelves(&sheets, width);
            if atlas.size.y <= (2 * width).min(MAX_ATLAS_SIDE) || width >= MAX_ATLAS_SIDE {
                return atlas;
            }
            width *= 2;
        }
    }

    fn in_shelves(sheets: &[&Arc<Asset>], width: u32) -> Self {
        let (mut atlas, mut next) = (Self::default(), UVec2::ZERO);
        for &asset in sheets {
            if next.x + asset.sheet.size.x > width {
                next = UVec2::new(0, atlas.size.y);
            }
            atlas.places.push((asset.clone(), next));
            atlas.size = atlas.size.max(next + asset.sheet.size);
            next.x += asset.sheet.size.x;
        }
        atlas
    }

    pub fn fits(&self) -> bool {
        self.size.max_element() <= MAX_ATLAS_SIDE
    }

    pub fn origin_of(&self, asset: &Arc<Asset>) -> Option<UVec2> {
        self.places.iter().find(|(known, _)| Arc::ptr_eq(known, asset)).map(|&(_, origin)| origin)
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        let is_in_place = |(asset, origin): &(_, UVec2)| other.origin_of(asset) == Some(*origin);
        self.places.len() == other.places.len() && self.places.iter().all(is_in_place)
    }
}
