//! A texture cut into tiles, with every mip level of each.
//!
//! Each level is a picture of its own in the atlas, and the shader blends two of them. Hardware mips
//! would need sizes and places that are powers of two to keep neighbouring tiles apart.

mod format;
mod outline;
mod picture;

use glam::{BVec2, UVec2, Vec3, Vec4};

pub(crate) use self::format::Format;
use self::picture::Picture;
use crate::Image;
use crate::assets::srgb;
use crate::shared::*;

/// A larger texture is scaled down to this.
pub(super) const MAX_SIDE: u32 = 1 << (MAX_LEVELS - 1);

/// What a texture's pixels stand for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TextureKind {
    Color,
    /// Colour that is multiplied by so much that eight bits would show as bands.
    BrightColor,
    RedAsAlpha,
    Normals,
    /// These two are of an image's channels as they are stored: all four, or one as a grey.
    Data,
    Channel(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct SheetOptions {
    pub tiles: UVec2,
    pub kind: TextureKind,
    pub wraps: BVec2,
}

#[derive(Default, PartialEq)]
pub(crate) struct Sheet {
    pub format: Format,
    /// The size of a tile at level 0.
    pub tile: UVec2,
    /// Along these axes each tile has a border of one texel, which repeats its other side.
    pub wraps: BVec2,
    /// The mean alpha, weighted by that alpha.
    pub opacity: f32,
    pub levels: Vec<Level>,
}

#[derive(PartialEq)]
pub(crate) struct Level {
    pub size: UVec2,
    /// How much the next level differs from it, in sRGB levels.
    pub contrast: f32,
    pub bytes: Vec<u8>,
}

impl Sheet {
    /// Also returns the outline of each tile, level after level, for the levels that are large enough.
    pub fn new(
        image: &Image,
        SheetOptions { tiles, kind, wraps }: SheetOptions,
    ) -> (Self, Vec<TileOutline>) {
        let pixels = image.pixels().iter().map(|&pixel| to_texel(pixel.into(), kind)).collect();
        let mut picture = Picture { size: image.size().into(), tiles, pixels };
        let tile = (picture.size / tiles).clamp(UVec2::ONE, MAX_SIDE / tiles);
        let format = Format::least_for(image, kind);
        let sum = |power| picture.pixels.iter().map(|it| f64::from(it.w).powi(power)).sum::<f64>();
        let opacity = (sum(2) / sum(1).max(1e-30)) as f32;
        let (mut sheet, mut outlines) =
            (Self { format, tile, wraps, opacity, levels: Vec::new() }, Vec::new());
        let is_cut = kind != TextureKind::Normals && !wraps.any();
        for level in 0..=sheet.last_level() {
            if picture.size != tiles * sheet.tile_at(level) {
                let smaller = picture.with_tiles_of(sheet.tile_at(level));
                if let Some(finer) = sheet.levels.last_mut() {
                    finer.contrast = picture.contrast_with(&smaller);
                }
                picture = smaller;
            }
            let (size, texels) = picture.with_borders(wraps);
            let stored = Level { size, contrast: 0.0, bytes: format.encode(texels) };
            if is_cut {
                outline::add_level(&mut outlines, tiles, size, |at| stored.texel(format, at).w);
            }
            sheet.levels.push(stored);
        }
        (sheet, outlines)
    }

    pub fn last_level(&self) -> u32 {
        self.tile.max_element().ilog2()
    }

    pub fn tile_at(&self, level: u32) -> UVec2 {
        (self.tile >> level).max(UVec2::ONE)
    }

    pub fn bytes(&self) -> usize {
        self.levels.iter().map(|level| level.bytes.len()).sum()
    }
}

impl Level {
    /// Colours are linear and premultiplied. A normal has its Y in red less green, its Z in blue, and
    /// its X in alpha. That is as exact in sRGB as it was in its file.
    pub fn texel(&self, format: Format, at: UVec2) -> Vec4 {
        format.decode(&self.bytes[(at.y * self.size.x + at.x) as usize * format.bytes()..])
    }
}

/// Alpha and normals are stored as plain numbers, so the image's sRGB decoding is undone.
fn to_texel(pixel: Vec4, kind: TextureKind) -> Vec4 {
    let pixel = pixel.map(|x| if x > 0.0 { x.min(half::f16::MAX.to_f32()) } else { 0.0 });
    let stored = |linear: f32| srgb::encode((linear / pixel.w.max(1e-9)).min(1.0).into()) as f32;
    match kind {
        TextureKind::Color | TextureKind::BrightColor => pixel.with_w(pixel.w.min(1.0)),
        TextureKind::Data => pixel,
        TextureKind::Channel(index) => Vec3::splat(pixel[index]).extend(1.0),
        TextureKind::RedAsAlpha => Vec4::splat(stored(pixel.x) * pixel.w.min(1.0)),
        TextureKind::Normals => {
            let normal =
                if pixel.w > 0.0 { pixel.truncate().map(stored) * 2.0 - 1.0 } else { Vec3::Z };
            Vec3::new(normal.y, -normal.y, normal.z).max(Vec3::ZERO).extend(0.5 + 0.5 * normal.x)
        }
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

    fn sheet_of(image: &Image, tiles: UVec2) -> Sheet {
        Sheet::new(image, SheetOptions { tiles, kind: TextureKind::Color, wraps: BVec2::FALSE }).0
    }

    fn each(size: UVec2) -> impl Iterator<Item = UVec2> {
        (0..size.element_product()).map(move |i| UVec2::new(i % size.x, i / size.x))
    }

    #[test]
    fn tiles_never_bleed_into_each_other_at_any_level() {
        let cases = [
            ([15, 6], [3, 2]),
            ([2, 74], [2, 2]),
            ([2, 3], [2, 3]),
            ([128, 100], [3, 7]),
            ([512, 31], [5, 6]),
        ];
        for (size, tiles) in cases.map(|(size, tiles)| (UVec2::from(size), UVec2::from(tiles))) {
            // A pixel that two tiles share may have been painted for either.
            for share in [0, 1] {
                let shade = |tile: UVec2| Vec4::new(tile.x as f32, tile.y as f32, 0.5, 1.0);
                let pixels =
                    each(size).map(|at| shade(((at + share) * tiles - share) / size).into());
                let sheet = sheet_of(&Image::from_pixels(size.into(), pixels), tiles);
                for (level, index) in sheet.levels.iter().zip(0..) {
                    for at in each(level.size) {
                        let expected = shade(at / sheet.tile_at(index));
                        assert_eq!(level.texel(sheet.format, at), expected, "{size} at {index}");
                    }
                }
            }
        }
    }

    #[test]
    fn the_last_level_is_the_mean_of_an_odd_picture() {
        let image = Image::from_pixels([7, 5], (0..35).map(|i| [i as f32, 0.0, 0.0, 1.0]));
        let sheet = sheet_of(&image, UVec2::ONE);
        assert_eq!(sheet.levels[2].texel(sheet.format, UVec2::ZERO).x, 17.0);
    }

    #[test]
    fn only_colours_that_eight_bits_cannot_hold_are_deep() {
        let colors = (0..=255u8).map(|byte| [byte, 255 - byte, byte / 3, byte.wrapping_mul(7)]);
        let mut image = Image::from_srgb8([16, 16], colors);
        assert_eq!(sheet_of(&image, UVec2::ONE).format, Format::Color);
        image.pixels_mut()[99][0] *= 1.002;
        assert_eq!(sheet_of(&image, UVec2::ONE).format, Format::Deep);
        let grey = Image::from_pixels([1, 1], [[7.3, 7.3, 7.3, 0.123]].into_iter());
        assert_eq!(sheet_of(&grey, UVec2::ONE).format, Format::Grey);
    }
}
