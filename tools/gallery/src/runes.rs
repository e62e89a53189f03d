//! A magic circle: rings, a star, and a band of made-up letters.

use glam::Vec2;

use crate::math::{bell, distance_to_segment, into_wedge, smoothstep};
use crate::noise::random;
use crate::sheet::Sheet;

const LETTERS: u32 = 28;

pub fn circle() -> Vec<u8> {
    let ink = |_, point: Vec2| {
        let radius = point.length();
        let rings = [0.95, 0.915, 0.72, 0.31].map(|ring| (radius - ring).abs());
        let square = |point: Vec2| (point.abs().max_element() - 0.509).abs();
        let beads = (into_wedge(point, 8).0.distance(Vec2::X * 0.41) - 0.055).abs();
        let lines =
            [square(point), square(Vec2::ONE.normalize().rotate(point)), beads, letter(point)];
        let distance = rings.into_iter().chain(lines).fold(1.0, f32::min);
        smoothstep(0.012, 0.002, distance) + 0.12 * bell(distance, 0.025)
    };
    Sheet::paint([1, 1], [256, 256], ink).to_indexed(|alpha| glam::Vec3::ONE.extend(alpha))
}

/// The distance to a stave, and to three strokes from it to either side.
fn letter(point: Vec2) -> f32 {
    let (point, letter) = into_wedge(point, LETTERS);
    let on_stave = |luck: f32| Vec2::X * (0.765 + (luck * 4.0).floor() * 0.035);
    let stroke = |index: u32| {
        let luck = |what: u32| random([letter, index, what]);
        let side = Vec2::Y * 0.04_f32.copysign(luck(2) - 0.5);
        distance_to_segment(point, on_stave(luck(0)), on_stave(luck(1)) + side)
    };
    (0..3).map(stroke).fold(distance_to_segment(point, on_stave(0.0), on_stave(0.9)), f32::min)
}
