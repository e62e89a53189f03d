//! White paper in eight shapes, to be coloured by a palette.

use glam::Vec2;

use crate::math::{distance_to_segment, into_wedge, smoothstep};
use crate::sheet::Sheet;

pub fn shapes() -> Vec<u8> {
    let paper = |tile, point| smoothstep(0.03, -0.03, distance_to(tile, point));
    Sheet::paint([4, 2], [48, 48], paper).to_mask()
}

/// Negative inside. Half of the shapes are plain slips, as in a real handful.
fn distance_to(shape: u32, point: Vec2) -> f32 {
    let slip = |half: Vec2| (point.abs() - half).max_element();
    match shape {
        0 => slip(Vec2::new(0.7, 0.4)),
        1 => slip(Vec2::new(0.85, 0.28)),
        2 => slip(Vec2::new(0.6, 0.45)),
        3 => slip(Vec2::splat(0.48)),
        4 => point.length() - 0.5,
        5 => into_wedge(point, 3).0.x - 0.36,
        6 => {
            let (tip, notch) = (Vec2::X * 0.85, Vec2::new(0.31, 0.225));
            (into_wedge(point, 5).0.abs() - tip).perp_dot((notch - tip).normalize())
        }
        _ => {
            let curl = |step: i32| Vec2::new(step as f32 * 0.05, 0.25 * (step as f32 * 0.4).sin());
            let pieces =
                (-16..16).map(|step| distance_to_segment(point, curl(step), curl(step + 1)));
            pieces.fold(1.0, f32::min) - 0.11
        }
    }
}
