//! Light without a body: a halo, a lens's glint, and the threads of a ribbon.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};

use crate::math::{bell, smoothstep};
use crate::noise::{Noise, random};
use crate::sheet::Sheet;

/// A bright point with a long tail, as the `soft` mask has not.
fn halo(radius: f32, core: f32) -> f32 {
    (1.0 - radius * radius).max(0.0).powi(3) / (1.0 + (radius / core).powi(2))
}

pub fn glow() -> Vec<u8> {
    Sheet::paint([1, 1], [96, 96], |_, point| halo(point.length(), 0.22)).to_deep_mask()
}

/// Four long rays and four short ones.
pub fn glint() -> Vec<u8> {
    let rays = |point: Vec2, length: f32| {
        let (along, across) = (point.abs().max_element(), point.abs().min_element());
        let left = (1.0 - along / length).max(0.0);
        left * left * bell(across, 0.02 + 0.035 * left)
    };
    let glint = |_, point: Vec2| {
        let slanted = Vec2::from_angle(PI / 4.0).rotate(point);
        rays(point, 1.0) + 0.5 * rays(slanted, 0.5) + 0.9 * halo(point.length(), 0.1)
    };
    Sheet::paint([1, 1], [64, 64], glint).to_deep_mask()
}

/// Threads that weave along a band. Its ends fit together.
pub fn wisps() -> Vec<u8> {
    let noise = Noise::rolling(2, 3);
    let wisps = |_, point: Vec2| {
        let thread = |index: u32| {
            let along = Vec3::new(point.x / 2.0, random([index, 0]), random([index, 1]));
            let across = point.y - 0.75 * noise.at(along);
            let strength = smoothstep(-0.6, 0.6, noise.at(along + 0.5));
            strength * (0.5 * bell(across, 0.04) + 0.14 * bell(across, 0.22))
        };
        (0..7).map(thread).sum::<f32>() * smoothstep(1.0, 0.6, point.y.abs())
    };
    Sheet::paint([1, 1], [256, 64], wisps).to_mask()
}
