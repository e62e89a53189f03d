//! Four snowflakes: a row of two crystals, and a row of two clumps.

use glam::Vec2;

use crate::math::{bell, distance_to_segment, into_wedge, smoothstep};
use crate::noise::random;
use crate::sheet::Sheet;

pub fn snowflakes() -> Vec<u8> {
    let flake = |tile, point| if tile < 2 { crystal(tile, point) } else { clump(tile, point) };
    Sheet::paint([2, 2], [64, 64], flake).to_mask()
}

fn crystal(seed: u32, point: Vec2) -> f32 {
    let half_arm = into_wedge(point, 6).0.abs();
    let branch = |index: u32| {
        let root = Vec2::X * (0.25 + 0.2 * index as f32);
        let length = (0.36 - 0.09 * index as f32)
            * (0.6 + 0.6 * random([seed, index]))
            * (1.0 - 0.35 * seed as f32);
        distance_to_segment(half_arm, root, root + Vec2::new(0.5, 0.866) * length)
    };
    let stem = distance_to_segment(half_arm, Vec2::ZERO, Vec2::X * 0.88);
    let distance = (0..3).map(branch).fold(stem, f32::min);
    smoothstep(0.07, 0.025, distance) + 0.4 * bell(point.length(), 0.45)
}

fn clump(seed: u32, point: Vec2) -> f32 {
    let grain = |index: u32| {
        let centre = Vec2::new(random([seed, index, 0]), random([seed, index, 1])) * 0.8 - 0.4;
        bell(point.distance(centre), 0.25)
    };
    1.0 - (-1.3 * (0..9).map(grain).sum::<f32>()).exp()
}
