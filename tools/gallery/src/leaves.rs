//! Four autumn leaves: two of maple and two of beech.

use glam::{Vec2, Vec4};

use crate::math::{bell, distance_to_segment, ramp, smoothstep};
use crate::noise::Noise;
use crate::sheet::Sheet;

const AUTUMN: [[f32; 3]; 4] =
    [[0.62, 0.12, 0.07], [0.86, 0.3, 0.08], [0.95, 0.56, 0.12], [0.93, 0.78, 0.22]];
/// Each lobe's angle from upright in radians, its length and its half width.
const MAPLE: [[f32; 3]; 3] = [[0.0, 1.35, 0.3], [0.75, 1.15, 0.26], [1.55, 0.8, 0.2]];
const BEECH: [[f32; 3]; 1] = [[0.0, 1.55, 0.46]];

pub fn leaves() -> Vec<u8> {
    let noise = Noise::rolling(9, 4);
    let leaf = |tile: u32, point: Vec2| {
        let (lobes, foot) =
            if tile.is_multiple_of(2) { (&MAPLE[..], -0.42) } else { (&BEECH[..], -0.62) };
        let bent = Vec2::new((point.x - 0.12 * point.y * point.y).abs(), point.y - foot);
        let blade = lobes.iter().map(|&shape| lobe(bent, shape)).fold(Vec2::NEG_ONE, Vec2::max);
        let stalk = distance_to_segment(bent, Vec2::ZERO, Vec2::Y * (-0.92 - foot));
        let alpha = smoothstep(-0.02, 0.02, blade.x.max(0.025 - stalk));
        let blotches = noise.layered((point * 0.25).extend(tile as f32 * 0.23), 0.5);
        let ripeness = 0.05 + 0.22 * tile as f32 + 0.3 * blotches + 0.6 * blade.x.max(0.0);
        let color = ramp(&AUTUMN, ripeness) * (1.0 - 0.3 * blade.y.max(bell(stalk, 0.05)));
        if alpha > 0.0 { color.extend(alpha) } else { Vec4::ZERO }
    };
    Sheet::paint([2, 2], [80, 80], leaf).to_color()
}

/// How far inside a lobe a point is, and how much of a vein it is on.
fn lobe(point: Vec2, [angle, length, half_width]: [f32; 3]) -> Vec2 {
    let local = Vec2::from_angle(angle).rotate(point);
    let (across, along) = (local.x.abs(), local.y / length);
    let rib = ((local.y - across) * 5.0).rem_euclid(1.0);
    let width = half_width * 4.0 * along * (1.0 - along) * (1.15 - 0.4 * along);
    let inside = width * (0.9 + 0.18 * rib) - across;
    let vein = bell(across, 0.025).max(0.6 * bell(rib - 0.9, 0.1));
    Vec2::new(inside, if inside > 0.0 { vein } else { 0.0 })
}
