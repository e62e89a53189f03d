//! The twin of `update/forces/turbulence.wesl`.

use glam::{BVec3, UVec3, Vec2, Vec3, Vec3Swizzles};

use crate::shared::*;

const LATTICE_MASK: u32 = 0xfff;

#[derive(Clone, Copy)]
struct NoisePhase {
    patterns: [u32; 2],
    weights: Vec2,
}

fn noise_phase(time: u32) -> NoisePhase {
    let pattern = time >> 20;
    let patterns = [pattern, (pattern + 1) & LATTICE_MASK].map(|p| p.wrapping_mul(0x9e37_79b9));
    NoisePhase { patterns, weights: circle((time & 0xfffff) as f32 * 2.3841858e-7) }
}

fn lattice_curl(cell: UVec3, away: Vec3, seed: u32, phase: NoisePhase) -> Vec3 {
    let UVec3 { x, y, z } = cell & LATTICE_MASK;
    let bits = hash((x | y << 12).wrapping_add(z.wrapping_mul(0x2c1b_3c6d)).wrapping_add(seed));
    let gradient = hashed_vector(bits);
    let [now, next] = phase.patterns.map(|pattern| hashed_vector(hash(bits.wrapping_add(pattern))));
    let axis = now * phase.weights.x + next * phase.weights.y;
    let reach = (0.5 - dot(away, away)).max(0.0);
    let slope = gradient * reach - away * (8.0 * dot(gradient, away));
    cross(slope, axis) * ((reach * reach) * reach)
}

fn curl_noise(skewed: Vec3, scrolled: UVec3, seed: u32, phase: NoisePhase) -> Vec3 {
    let lattice = skewed - (scrolled & 0xfffff).as_vec3() * 9.536743e-7;
    let corner = lattice.floor();
    let cell = integers(corner).as_uvec3().wrapping_sub(scrolled >> 20);
    let f = lattice - corner;
    let away = f - (f.x + f.y + f.z) * 0.16666667;

    let above_next = UVec3::from(BVec3::new(f.x >= f.y, f.y >= f.z, f.z > f.x));
    let above_previous = 1 - above_next.zxy();
    let (second, third) = (above_next & above_previous, above_next | above_previous);
    let at = |step: UVec3, away: Vec3| lattice_curl(cell.wrapping_add(step), away, seed, phase);
    let unskewed = |step: UVec3, by: [f32; 2]| Vec3::from(step.to_array().map(|s| by[s as usize]));
    let to_second = away + unskewed(second, [0.16666667, -0.8333333]);
    let to_third = away + unskewed(third, [0.33333334, -0.6666667]);
    at(UVec3::ZERO, away) + at(second, to_second) + at(third, to_third) + at(UVec3::ONE, away - 0.5)
}

impl TurbulenceForce {
    pub fn sample_turbulence(&self, point: Vec3, step: u32, instance_seed: u32) -> Vec3 {
        let skewed = point + (point.x + point.y + point.z) * 0.33333334;
        let phase = noise_phase(self.evolve.wrapping_mul(step));
        let scrolled = self.scroll.wrapping_mul(UVec3::splat(step));
        let mut seed = instance_seed ^ self.seed;
        let Self { mut frequency, mut gain, .. } = *self;
        let mut sum = Vec3::ZERO;
        for octave in 0..self.octaves {
            seed = hash(seed.wrapping_add(1));
            sum += curl_noise(skewed * frequency, scrolled << octave, seed, phase) * gain;
            frequency += frequency;
            gain *= self.roughness;
        }
        sum
    }
}
