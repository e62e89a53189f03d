//! The twin of `shaders/bloom.wgsl`.
//!
//! Every octave gets an equal share of the light, and there is no threshold. So a glow keeps its
//! energy, and looks alike at any size of picture.

use glam::{UVec2, Vec2, Vec4};
use motes::Image;

const BRIGHTEST: f32 = 4000.0;

/// The sizes of the pyramid's levels: at least one, each half of the one before.
pub fn level_sizes(size: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
    let halve = |size: [u32; 2]| size.map(|side| side.div_ceil(2));
    std::iter::successors(Some(halve(size)), move |&size| {
        size.iter().all(|&side| side > 8).then(|| halve(size))
    })
}

/// Spreads `share` of the picture's light.
pub fn spread(image: &mut Image, share: f32) {
    let mut levels: Vec<(UVec2, Vec<[f32; 4]>)> = Vec::new();
    for size in level_sizes(image.size()).map(UVec2::from) {
        let larger =
            levels.last().map_or((image.size().into(), image.pixels()), |it| (it.0, &it.1));
        let shrink = |pixel| blur(larger, pixel * 2.0, 0.75).min(Vec4::splat(BRIGHTEST)).into();
        levels.push((size, centres(size).map(shrink).collect()));
    }
    let count = levels.len() as f32;
    let sum = levels.into_iter().rev().reduce(|smaller, (size, mut texels)| {
        for (texel, pixel) in texels.iter_mut().zip(centres(size)) {
            *texel = (Vec4::from(*texel) + blur((smaller.0, &smaller.1), pixel / 2.0, 0.5)).into();
        }
        (size, texels)
    });
    let Some((size, sum)) = sum else { return };
    for (pixel, color) in centres(image.size().into()).zip(image.pixels_mut()) {
        *color = Vec4::from(*color).lerp(sample((size, &sum), pixel / 2.0) / count, share).into();
    }
}

type Level<'a> = (UVec2, &'a [[f32; 4]]);

fn centres(size: UVec2) -> impl Iterator<Item = Vec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y).as_vec2() + 0.5))
}

fn blur(level: Level, centre: Vec2, reach: f32) -> Vec4 {
    let corners = [[-reach, -reach], [reach, -reach], [-reach, reach], [reach, reach]];
    corners.map(|corner| sample(level, centre + Vec2::from(corner))).iter().sum::<Vec4>() / 4.0
}

fn sample((size, texels): Level, at: Vec2) -> Vec4 {
    let at = (at - 0.5).clamp(Vec2::ZERO, (size - 1).as_vec2());
    let low = at.as_uvec2();
    let (high, shares) = ((low + 1).min(size - 1), at - low.as_vec2());
    let texel = |x: u32, y: u32| Vec4::from(texels[(y * size.x + x) as usize]);
    let row = |y| texel(low.x, y).lerp(texel(high.x, y), shares.x);
    row(low.y).lerp(row(high.y), shares.y)
}
