//! What a drop makes of a puddle: rings seen from above, and a crown seen from the side.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::math::{bell, distance_to_segment, smoothstep};
use crate::noise::random;
use crate::sheet::Sheet;

const SPLASH_FRAMES: u32 = 8;
const JETS: u32 = 11;

pub fn ripple() -> Vec<u8> {
    let rings = |_, point: Vec2| {
        let ring = |radius: f32| bell(point.length() - radius, 0.035);
        ring(0.9) + 0.5 * ring(0.7) + 0.22 * ring(0.48)
    };
    Sheet::paint([1, 1], [96, 96], rings).to_mask()
}

/// Two variants, a row each. The puddle is at -0.8.
pub fn splash() -> Vec<u8> {
    let crown = |tile: u32, point: Vec2| {
        let age = 0.2 + 0.55 * (tile % SPLASH_FRAMES) as f32 / SPLASH_FRAMES as f32;
        let jet = |index: u32| {
            let luck = |what: u32| random([tile / SPLASH_FRAMES, index, what]);
            let outward = ((index as f32 + luck(0)) / JETS as f32 * TAU).cos();
            let velocity = Vec2::new(outward * (0.85 + 0.4 * luck(1)), 1.2 + 2.4 * luck(2));
            let at = |t: f32| Vec2::new(outward * 0.05, -0.8 - 1.9 * t * t) + velocity * t;
            let drop = distance_to_segment(point, at(age * 0.9), at(age));
            let foot = Vec2::new(outward * 0.25 * age, -0.8);
            let wall = distance_to_segment(point, foot, at(age * 0.7));
            0.8 * bell(drop, 0.045) + 0.16 * bell(wall, 0.05) * smoothstep(0.6, 0.2, age)
        };
        (0..JETS).map(jet).sum()
    };
    Sheet::paint([SPLASH_FRAMES, 2], [48, 48], crown).to_mask()
}
