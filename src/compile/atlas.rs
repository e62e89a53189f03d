//! Where the mip levels of a scene's sheets are in the array texture that holds those of one format.
//!
//! They lie on shelves, and stay where they are while others come and go. Only when the atlas is
//! full or too empty is it packed anew, with room for a quarter more.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use glam::{UVec2, UVec3};

use super::Asset;
use super::sheet::Format;

/// Every WebGPU device supports textures of this size.
pub(crate) const MAX_ATLAS_SIDE: u32 = 1 << crate::shared::ATLAS_SIDE_BITS;
const MAX_LAYERS: u32 = 1 << (32 - 2 * crate::shared::ATLAS_SIDE_BITS);
/// Some drivers reach into a texture by signed 32-bit offsets.
pub(crate) const MAX_ATLAS_BYTES: u64 = 2000 << 20;

#[derive(Clone, Default)]
pub(crate) struct Atlas {
    /// Its width, its height and its layers.
    pub size: UVec3,
    /// By each asset's address: the asset, and the corner and layer of each of its levels.
    places: HashMap<usize, (Arc<Asset>, Vec<UVec3>)>,
    shelves: Vec<Shelf>,
    /// How many rows of each layer have shelves.
    tops: Vec<u32>,
}

#[derive(Clone)]
struct Shelf {
    free: UVec3,
    height: u32,
}

fn address(asset: &Arc<Asset>) -> usize {
    Arc::as_ptr(asset).addr()
}

fn sizes(asset: &Asset) -> impl Iterator<Item = UVec2> {
    asset.sheet.levels.iter().map(|level| level.size)
}

impl Atlas {
    pub fn fits(format: Format, assets: &[Arc<Asset>]) -> bool {
        // Packing is slow, and can't waste this much.
        if assets.iter().map(|asset| asset.sheet.bytes() as u64).sum::<u64>() < MAX_ATLAS_BYTES / 64
        {
            return true;
        }
        let atlas = Self::default().updated(format, assets);
        atlas.is_some_and(|atlas| atlas.texels() * format.bytes() as u64 <= MAX_ATLAS_BYTES)
    }

    /// An atlas with just the sheets of that format among `assets`, unless they are far too many.
    pub fn updated(&self, format: Format, assets: &[Arc<Asset>]) -> Option<Self> {
        let is_wanted = |it: &&Arc<Asset>| it.sheet.format == format && !it.sheet.levels.is_empty();
        let sheets: Vec<_> = assets.iter().filter(is_wanted).collect();
        let texels =
            sheets.iter().map(|it| (it.sheet.bytes() / format.bytes()) as u64).sum::<u64>();
        let (kept, new): (Vec<&_>, Vec<&_>) =
            sheets.iter().copied().partition(|it| self.places_of(it).is_some());

        let places = kept.iter().map(|it| (address(it), self.places[&address(it)].clone()));
        let atlas = Self { places: places.collect(), ..self.clone() };
        let is_too_empty = kept.len() < self.places.len() && 10 * self.texels() > 13 * texels;
        let most = MAX_ATLAS_BYTES / format.bytes() as u64;
        let packed = || Self::packed(&sheets, (texels + texels / 4).min(most));
        atlas.with(&new).filter(|_| !is_too_empty).or_else(packed)
    }

    /// The smallest atlas that holds the sheets, grown to nearly `wanted` texels.
    fn packed(sheets: &[&Arc<Asset>], wanted: u64) -> Option<Self> {
        let Some(widest) = sheets.iter().flat_map(|it| sizes(it)).map(|size| size.x).max() else {
            return Some(Self::default());
        };
        let tight = |width: u32| {
            let size = UVec3::new(width.min(MAX_ATLAS_SIDE), MAX_ATLAS_SIDE, MAX_LAYERS);
            let mut atlas = Self { size, ..Self::default() }.with(sheets)?;
            (atlas.size.y, atlas.size.z) = (*atlas.tops.iter().max()?, atlas.tops.len() as u32);
            Some(atlas)
        };
        let widths =
            (0..=(MAX_ATLAS_SIDE / widest).ilog2() + 1).map(|doublings| widest << doublings);
        let mut atlas = widths.filter_map(tight).min_by_key(Self::texels)?;
        let UVec3 { x: width, y: height, z: layers } = atlas.size;
        let rows = (wanted / u64::from(width)) as u32;
        atlas.size.y = (rows / layers).clamp(height, MAX_ATLAS_SIDE);
        atlas.size.z = (rows / atlas.size.y).clamp(layers, MAX_LAYERS);
        Some(atlas)
    }

    /// Adds sheets, the tallest levels first, unless there is no room for them.
    fn with(mut self, sheets: &[&Arc<Asset>]) -> Option<Self> {
        let mut levels = Vec::new();
        for &asset in sheets {
            levels.extend(sizes(asset).enumerate().map(|(level, size)| (size, asset, level)));
            let unplaced = vec![UVec3::ZERO; asset.sheet.levels.len()];
            self.places.insert(address(asset), (asset.clone(), unplaced));
        }
        levels.sort_by_key(|&(size, ..)| Reverse((size.y, size.x)));
        for (size, asset, level) in levels {
            self.places.get_mut(&address(asset))?.1[level] = self.allocate(size)?;
        }
        Some(self)
    }

    fn allocate(&mut self, size: UVec2) -> Option<UVec3> {
        let spare_width = self.size.x.checked_sub(size.x)?;
        let has_room = |shelf: &&mut Shelf| shelf.height >= size.y && shelf.free.x <= spare_width;
        if let Some(shelf) = self.shelves.iter_mut().find(has_room) {
            shelf.free.x += size.x;
            return Some(shelf.free - UVec3::X * size.x);
        }
        let top = |layer: u32| self.tops.get(layer as usize).copied().unwrap_or(0);
        let layer = (0..self.size.z).find(|&layer| top(layer) + size.y <= self.size.y)?;
        let corner = UVec3::new(0, top(layer), layer);
        self.tops.resize(self.tops.len().max(layer as usize + 1), 0);
        self.tops[layer as usize] += size.y;
        self.shelves.push(Shelf { free: corner.with_x(size.x), height: size.y });
        Some(corner)
    }

    fn texels(&self) -> u64 {
        self.size.as_u64vec3().element_product()
    }

    pub fn sheets(&self) -> impl Iterator<Item = (&Arc<Asset>, &[UVec3])> {
        self.places.values().map(|(asset, places)| (asset, &places[..]))
    }

    pub fn places_of(&self, asset: &Arc<Asset>) -> Option<&[UVec3]> {
        self.places.get(&address(asset)).map(|(_, places)| &places[..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::sheet::{Level, Sheet};
    use crate::shared::hash;

    /// Pages of zeros that are never touched take no memory.
    fn blank(size: UVec2) -> Arc<Asset> {
        let level = |size: UVec2| Level {
            size,
            contrast: 0.0,
            bytes: vec![0; 4 * size.element_product() as usize],
        };
        let sizes = (0..=size.max_element().ilog2()).map(|n| (size >> n).max(UVec2::ONE));
        let sheet = Sheet { levels: sizes.map(level).collect(), ..Sheet::default() };
        Arc::new(Asset { sheet, ..Asset::default() })
    }

    #[test]
    fn three_hundred_large_sheets_take_seven_bytes_a_texel_and_are_seldom_moved() {
        let all: Vec<_> = (0..400).map(|_| blank(UVec2::splat(1024))).collect();
        let (mut atlas, mut moved) = (Atlas::default(), 0);
        for count in (1..=300).chain((0..300).rev()) {
            let next = atlas.updated(Format::Grey, &all[..count]).unwrap();
            assert!(4 * next.texels() <= (7 << 20) * count as u64, "{count} take {}", next.size);
            moved += if next.size != atlas.size && count > atlas.places.len() { count } else { 0 };
            atlas = next;
        }
        assert!(moved < 10 * 300, "{moved} were moved");
        assert!(Atlas::fits(Format::Grey, &all[..300]) && !Atlas::fits(Format::Grey, &all));
    }

    #[test]
    fn levels_never_overlap_as_sheets_come_and_go() {
        let (mut atlas, mut assets) = (Atlas::default(), Vec::new());
        for round in 0..120 {
            let random = |n: u32| hash(round * 4 + n + 1);
            if random(0) % 3 == 0 && !assets.is_empty() {
                assets.remove(random(1) as usize % assets.len());
            } else {
                assets.push(blank(UVec2::new(random(2), random(3)) % (64 << (round % 7)) + 1));
            }
            atlas = atlas.updated(Format::Grey, &assets).unwrap();
            let mut boxes: Vec<[UVec3; 2]> = Vec::new();
            for asset in &assets {
                for (size, &low) in sizes(asset).zip(atlas.places_of(asset).unwrap()) {
                    let high = low + size.extend(1);
                    assert!(high.cmple(atlas.size).all());
                    assert!(!boxes.iter().any(|[a, b]| low.max(*a).cmplt(high.min(*b)).all()));
                    boxes.push([low, high]);
                }
            }
        }
    }
}
