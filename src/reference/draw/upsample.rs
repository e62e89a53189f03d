//! The twin of `draw/upsample.wesl`.

use glam::{Vec2, Vec4};

use super::host::{Host, taps_around};

/// Returns the half-resolution pixels that make up a pixel of the viewport, each with its weight.
pub fn upsample(host: &Host, pixel: Vec2) -> [(Vec2, f32); 4] {
    let own = host.scene_point(pixel).z;
    let last = (0.5 * host.view.viewport).ceil() - 1.0;
    let taps = taps_around(0.5 * pixel).map(|(beside, weight)| {
        let at = beside.clamp(Vec2::ZERO, last);
        let other = host.scene_point(2.0 * at).z;
        let depth_error = (other - own).abs() / own.abs().min(other.abs()).max(1e-6);
        (at, weight / (1e-4 + (depth_error * depth_error).min(1e4)))
    });
    let total = Vec4::from(taps.map(|(_, weight)| weight)).element_sum();
    taps.map(|(at, weight)| (at, weight / total))
}
