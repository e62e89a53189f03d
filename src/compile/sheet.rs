//! A texture cut into tiles, with every mip level of each.
//!
//! The levels lie side by side in one block of texels and are blended by the shader. Hardware mips
//! would need sizes and places that are powers of two to keep neighbouring tiles apart.

use glam::{UVec2, Vec3, Vec4};
use half::f16;

use crate::Image;
use crate::assets::srgb;

/// A larger texture is scaled down to this.
pub(super) const MAX_SIDE: u32 = 4096;

/// What a texture's pixels stand for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TextureKind {
    Color,
    RedAsAlpha,
    Normals,
}

#[derive(Default, PartialEq)]
pub(crate) struct Sheet {
    pub size: UVec2,
    /// The size of a tile at level 0.
    pub tile: UVec2,
    /// Colours are linear and premultiplied.
    pub texels: Vec<[f16; 4]>,
}

pub(crate) fn last_level(tile: UVec2) -> u32 {
    tile.max_element().ilog2()
}

pub(crate) fn tile_at(tile: UVec2, level: u32) -> UVec2 {
    (tile >> level).max(UVec2::ONE)
}

/// Where a level starts. Levels after the first lie in a strip along the first's longer side.
pub(crate) fn origin_of(tile: UVec2, tiles: UVec2, level: u32) -> UVec2 {
    if level == 0 {
        return UVec2::ZERO;
    }
    let along = tile - (tile >> (level - 1));
    tiles * if tile.x >= tile.y { along.with_y(tile.y) } else { along.with_x(tile.x) }
}

impl Sheet {
    pub fn new(image: &Image, tiles: UVec2, kind: TextureKind) -> Self {
        let size = UVec2::from(image.size());
        let tile = ((size + tiles / 2) / tiles).clamp(UVec2::ONE, MAX_SIDE / tiles);
        let ends = (0..=last_level(tile))
            .map(|level| origin_of(tile, tiles, level) + tiles * tile_at(tile, level));
        let block = ends.fold(UVec2::ONE, UVec2::max);
        let texels = vec![[f16::ZERO; 4]; block.element_product() as usize];
        let mut sheet = Self { size: block, tile, texels };

        let pixels = image.pixels().iter().map(|&pixel| to_texel(pixel.into(), kind)).collect();
        let mut picture = Picture { size, pixels };
        for level in 0..=last_level(tile) {
            picture = picture.resized(tiles * tile_at(tile, level));
            sheet.paste(&picture, origin_of(tile, tiles, level));
        }
        sheet
    }

    pub fn texel(&self, at: UVec2) -> Vec4 {
        self.texels[(at.y * self.size.x + at.x) as usize].map(f16::to_f32).into()
    }

    fn paste(&mut self, picture: &Picture, origin: UVec2) {
        for (row, y) in picture.pixels.chunks(picture.size.x as usize).zip(origin.y..) {
            let texels = &mut self.texels[(y * self.size.x + origin.x) as usize..];
            for (texel, pixel) in texels.iter_mut().zip(row) {
                *texel = pixel.to_array().map(f16::from_f32);
            }
        }
    }
}

/// Alpha and normals are stored as plain numbers, so the image's sRGB decoding is undone.
fn to_texel(pixel: Vec4, kind: TextureKind) -> Vec4 {
    let pixel = pixel.map(|x| if x > 0.0 { x.min(f16::MAX.to_f32()) } else { 0.0 });
    let stored = |linear: f32| srgb::encode((linear / pixel.w.max(1e-9)).min(1.0).into()) as f32;
    match kind {
        TextureKind::Color => pixel.with_w(pixel.w.min(1.0)),
        TextureKind::RedAsAlpha => Vec4::splat(stored(pixel.x) * pixel.w.min(1.0)),
        TextureKind::Normals if pixel.w == 0.0 => Vec3::Z.extend(1.0),
        TextureKind::Normals => (pixel.truncate().map(stored) * 2.0 - 1.0).extend(1.0),
    }
}

struct Picture {
    size: UVec2,
    pixels: Vec<Vec4>,
}

impl Picture {
    /// Each new pixel is the mean of the area that it covers, so none reaches across a tile's edge.
    fn resized(self, size: UVec2) -> Self {
        if size == self.size { self } else { self.transposed(size.x).transposed(size.y) }
    }

    /// Resamples the rows to a new length, and then swaps rows and columns.
    fn transposed(&self, width: u32) -> Self {
        let (old, new) = (self.size.x as usize, width as usize);
        let mean = |x: usize, row: &[Vec4]| {
            // These count in units such that an old pixel is `new` wide, and a new pixel `old`
            // wide.
            let (start, end) = (x * old, (x + 1) * old);
            let share = |i: usize| row[i] * (end.min((i + 1) * new) - start.max(i * new)) as f32;
            (start / new..end.div_ceil(new)).map(share).sum::<Vec4>() / old as f32
        };
        let columns = (0..new).flat_map(|x| self.pixels.chunks(old).map(move |row| mean(x, row)));
        Self { size: UVec2::new(self.size.y, width), pixels: columns.collect() }
    }
}

impl std::fmt::Debug for Sheet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sheet").field("tile", &self.tile).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_never_bleed_into_each_other_at_any_level() {
        let cases = [([5, 3], [3, 2]), ([1, 37], [2, 2]), ([16, 16], [4, 1]), ([1, 1], [2, 3])];
        for (tile, tiles) in cases {
            let (tile, tiles) = (UVec2::from(tile), UVec2::from(tiles));
            let size = tile * tiles;
            let shade = |tile: UVec2| Vec4::new(tile.x as f32, tile.y as f32, 0.5, 1.0);
            let each = |size: UVec2| {
                (0..size.element_product()).map(move |i| UVec2::new(i % size.x, i / size.x))
            };
            let pixels = each(size).map(|at| shade(at / tile).into());
            let image = Image::from_pixels(size.into(), pixels);
            let sheet = Sheet::new(&image, tiles, TextureKind::Color);
            for level in 0..=last_level(tile) {
                let (origin, small) = (origin_of(tile, tiles, level), tile_at(tile, level));
                for at in each(small * tiles) {
                    let texel = sheet.texel(origin + at);
                    assert_eq!(texel, shade(at / small), "{tile} at level {level}");
                }
            }
        }
    }

    #[test]
    fn the_last_level_is_the_mean_of_an_odd_picture() {
        let image = Image::from_pixels([7, 5], (0..35).map(|i| [i as f32, 0.0, 0.0, 1.0]));
        let sheet = Sheet::new(&image, UVec2::ONE, TextureKind::Color);
        assert_eq!(sheet.texel(origin_of(sheet.tile, UVec2::ONE, 2)).x, 17.0);
    }
}
