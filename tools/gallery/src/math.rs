//! Edges, ramps and distances to paint with.

use glam::{Vec2, Vec3};

/// From 0 at `from` to 1 at `to`, which may be the lesser.
pub fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// 1 at 0, and 1/e at `width` to either side.
pub fn bell(x: f32, width: f32) -> f32 {
    (-(x / width).powi(2)).exp()
}

/// The colour at `x` of a ramp whose keys are spread evenly from 0 to 1.
pub fn ramp(keys: &[[f32; 3]], x: f32) -> Vec3 {
    let place = x.clamp(0.0, 1.0) * (keys.len() - 1) as f32;
    let index = (place as usize).min(keys.len() - 2);
    Vec3::from(keys[index]).lerp(keys[index + 1].into(), place - index as f32)
}

pub fn distance_to_segment(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    let along = ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
    point.distance(from.lerp(to, along))
}

/// Cuts the plane into `count` wedges about the origin, and turns that of `point` onto +X.
/// Returns the point there, and which wedge it was in.
pub fn into_wedge(point: Vec2, count: u32) -> (Vec2, u32) {
    let angle = std::f32::consts::TAU / count as f32;
    let wedge = (point.to_angle() / angle).round();
    (Vec2::from_angle(-wedge * angle).rotate(point), wedge.rem_euclid(count as f32) as u32)
}
