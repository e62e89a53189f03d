//! Resampling a grid of tiles, each by itself.

use glam::{BVec2, UVec2, Vec4};

pub(super) struct Picture {
    pub size: UVec2,
    pub tiles: UVec2,
    pub pixels: Vec<Vec4>,
}

/// For each new pixel along an axis, the old pixels that it covers and its share of each.
///
/// Where the tiles don't divide the picture evenly, a pixel that lies in two is left out of both.
fn shares(old_size: u32, tiles: u32, new: u32) -> Vec<Vec<(usize, f32)>> {
    let of_pixel = |index: u32| {
        let (tile, x) = (index / new, index % new);
        let (mut first, mut end) =
            ((tile * old_size).div_ceil(tiles), (tile + 1) * old_size / tiles);
        if first >= end {
            first = (2 * tile + 1) * old_size / (2 * tiles);
            end = first + 1;
        }
        // These count in units such that an old pixel is `new` wide, and a new pixel `old` wide.
        let old = end - first;
        let (start, end) = (x * old, (x + 1) * old);
        let share = |i: u32| (end.min((i + 1) * new) - start.max(i * new)) as f32 / old as f32;
        (start / new..end.div_ceil(new)).map(|i| ((first + i) as usize, share(i))).collect()
    };
    (0..tiles * new).map(of_pixel).collect()
}

impl Picture {
    /// Each new pixel is the mean of the area that it covers.
    pub fn with_tiles_of(&self, tile: UVec2) -> Self {
        let Self { size, tiles, .. } = *self;
        let [columns, rows] = [0, 1].map(|axis| shares(size[axis], tiles[axis], tile[axis]));
        let mut pixels = vec![Vec4::ZERO; columns.len() * rows.len()];
        for (new_row, sources) in pixels.chunks_mut(columns.len()).zip(&rows) {
            for &(y, weight) in sources {
                let old_row = &self.pixels[y * size.x as usize..];
                for (pixel, sources) in new_row.iter_mut().zip(&columns) {
                    *pixel +=
                        sources.iter().map(|&(x, share)| old_row[x] * share).sum::<Vec4>() * weight;
                }
            }
        }
        Self { size: tile * tiles, tiles, pixels }
    }

    /// How far a smaller picture, filtered up to this one's size, is from it: the greatest mean
    /// difference in any block of 4×4 pixels, roughly in sRGB levels.
    pub fn contrast_with(&self, smaller: &Self) -> f32 {
        let shown = |pixel: Vec4| (pixel + 0.002).map(f32::sqrt) * 255.0;
        let [columns, rows] = [0, 1].map(|axis| {
            let (side, last) = (self.size[axis], smaller.size[axis] - 1);
            let taps = |x: u32| {
                let at = ((x as f32 + 0.5) * (last + 1) as f32 / side as f32 - 0.5).max(0.0);
                ([at as u32, at as u32 + 1].map(|tap| tap.min(last) as usize), at.fract())
            };
            (0..side).map(taps).collect::<Vec<_>>()
        });
        let mut blocks = vec![Vec4::ZERO; columns.len().div_ceil(4) * rows.len().div_ceil(4)];
        for (y, (row, &(sources, down))) in self.pixels.chunks(columns.len()).zip(&rows).enumerate()
        {
            let [upper, lower] = sources.map(|y| &smaller.pixels[y * smaller.size.x as usize..]);
            for (x, (&pixel, &([left, right], across))) in row.iter().zip(&columns).enumerate() {
                let in_row = |row: &[Vec4]| row[left].lerp(row[right], across);
                let filtered = in_row(upper).lerp(in_row(lower), down);
                blocks[y / 4 * columns.len().div_ceil(4) + x / 4] +=
                    (shown(pixel) - shown(filtered)).abs();
            }
        }
        let in_block = self.size.min(UVec2::splat(4)).element_product() as f32;
        blocks.into_iter().fold(Vec4::ZERO, Vec4::max).max_element() / in_block
    }

    /// The size and the pixels that it has with a border around each tile along these axes.
    pub fn with_borders(&self, wraps: BVec2) -> (UVec2, impl Iterator<Item = Vec4>) {
        let [columns, rows] = [0, 1].map(|axis| {
            let (side, border) = (self.size[axis] / self.tiles[axis], u32::from(wraps.test(axis)));
            let of_tile =
                |tile| (side - border..2 * side + border).map(move |x| tile * side + x % side);
            (0..self.tiles[axis]).flat_map(of_tile).collect::<Vec<_>>()
        });
        let size = UVec2::new(columns.len() as u32, rows.len() as u32);
        let row = move |y| {
            columns.clone().into_iter().map(move |x| self.pixels[(y * self.size.x + x) as usize])
        };
        (size, rows.into_iter().flat_map(row))
    }
}
