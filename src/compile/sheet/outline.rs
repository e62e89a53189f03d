//! The octagon around what a tile shows, outside which a sprite needs no pixels.

use glam::{UVec2, Vec2, Vec4, Vec4Swizzles};

use crate::shared::TileOutline;

/// Cutting a smaller tile would save less than looking its outline up costs.
const LEAST_SIDE: u32 = 16;

/// Adds the outlines of a level of that size. Each also holds that of the level before, since the two
/// are blended.
pub(super) fn add_level(
    outlines: &mut Vec<TileOutline>,
    tiles: UVec2,
    size: UVec2,
    alpha: impl Fn(UVec2) -> f32,
) {
    let (tile, count) = (size / tiles, tiles.element_product());
    if tile.min_element() < LEAST_SIDE {
        return;
    }
    let finer = outlines.len().checked_sub(count as usize);
    for index in 0..count {
        let origin = UVec2::new(index % tiles.x, index / tiles.x) * tile;
        let ends_of_row = |y| {
            let mut shown =
                (0..tile.x).map(move |x| UVec2::new(x, y)).filter(|&at| alpha(origin + at) > 0.0);
            [shown.next(), shown.next_back()]
        };
        let texels = (0..tile.y).flat_map(ends_of_row).flatten().map(|at| around_texel(at, tile));
        let before = finer.map(|first| outlines[first + index as usize]);
        let both = |a: TileOutline, b: TileOutline| TileOutline {
            sides: a.sides.max(b.sides),
            corners: a.corners.max(b.corners),
        };
        outlines.push(texels.chain(before).reduce(both).unwrap_or_default());
    }
}

/// The filter spreads a texel as far as its neighbours' centres.
fn around_texel(at: UVec2, tile: UVec2) -> TileOutline {
    let place = |texel: Vec2| (texel / tile.as_vec2() * 2.0 - 1.0).clamp(Vec2::NEG_ONE, Vec2::ONE);
    let (low, high) = (place(at.as_vec2() - 0.5), place(at.as_vec2() + 1.5));
    let sides = Vec4::new(high.x, -low.y, -low.x, high.y);
    TileOutline { sides, corners: sides.xxzz() + sides.wyyw() }
}
