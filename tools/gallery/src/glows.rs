//! Light without a body: a halo, a lens's glint, a shock's ring, bursts, a streak, and the threads of a ribbon.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};

use crate::math::{bell, into_wedge, smoothstep};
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

/// It is sharp outside, and trails off inwards.
pub fn ring() -> Vec<u8> {
    let ring = |_, point: Vec2| {
        let radius = point.length();
        smoothstep(0.98, 0.92, radius)
            * (0.7 * bell(radius - 0.92, 0.05) + 0.3 * smoothstep(0.45, 0.95, radius).powi(2))
    };
    Sheet::paint([1, 1], [128, 128], ring).to_mask()
}

/// An upright spindle that is widest near its top, which leads when it is stretched.
pub fn streak() -> Vec<u8> {
    let streak = |_, point: Vec2| {
        let body = smoothstep(-1.1, 0.6, point.y) * (1.0 - point.y.max(0.0).powi(4));
        body.sqrt() * bell(point.x, 0.02 + 0.42 * body) * smoothstep(-1.0, -0.7, point.y)
    };
    Sheet::paint([1, 1], [32, 128], streak).to_mask()
}

/// Four stars with spikes of uneven lengths.
pub fn bursts() -> Vec<u8> {
    let burst = |tile: u32, point: Vec2| {
        let spikes = |count: u32, longest: f32, width: f32| {
            let turned = Vec2::from_angle(random([tile, count]) * PI).rotate(point);
            let (local, wedge) = into_wedge(turned, count);
            let left =
                (1.0 - local.x / (longest * (0.5 + 0.5 * random([tile, count, wedge])))).max(0.0);
            left.sqrt() * bell(local.y, 0.004 + width * left * local.x.sqrt())
        };
        let rays =
            [spikes(5 + tile, 1.0, 0.2), 0.7 * spikes(13, 0.75, 0.09), halo(point.length(), 0.2)];
        1.0 - rays.map(|ray| 1.0 - ray).iter().product::<f32>()
    };
    Sheet::paint([2, 2], [128, 128], burst).to_mask()
}
