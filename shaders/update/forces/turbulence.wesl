// Curl noise. Each point of a simplex lattice carries a small vector potential that fades to
// nothing before the next cell, and the curl of their sum is worked out analytically, so the flow
// has no divergence.
//
// Scrolling and evolving are 12.20 fixed-point numbers that are left to overflow. The noise repeats
// at exactly that point, so it is as fine after a month as at the start.

import package::shared::forces::TurbulenceForce;
import package::common::math::{circle, integers};
import package::common::random::{hash, hashed_vector};

const LATTICE_MASK = 0xfffu;

// Two patterns that follow each other in time, and their present weights.
struct NoisePhase {
    patterns: vec2u,
    weights: vec2f,
}

fn noise_phase(time: u32) -> NoisePhase {
    let pattern = time >> 20u;
    // Weights on a quarter circle keep the strength constant, which a linear blend would not.
    let weights = circle(f32(time & 0xfffffu) * 2.3841858e-7);
    return NoisePhase(vec2u(pattern, (pattern + 1u) & LATTICE_MASK) * 0x9e3779b9u, weights);
}

fn lattice_curl(cell: vec3u, away: vec3f, seed: u32, phase: NoisePhase) -> vec3f {
    let wrapped = cell & vec3u(LATTICE_MASK);
    let bits = hash((wrapped.x | (wrapped.y << 12u)) + wrapped.z * 0x2c1b3c6du + seed);
    let gradient = hashed_vector(bits);
    let axis = hashed_vector(hash(bits + phase.patterns.x)) * phase.weights.x
        + hashed_vector(hash(bits + phase.patterns.y)) * phase.weights.y;
    // The potential is reach⁴ (gradient · away) axis.
    let reach = max(0.5 - dot(away, away), 0.0);
    let slope = gradient * reach - away * (8.0 * dot(gradient, away));
    return cross(slope, axis) * ((reach * reach) * reach);
}

fn curl_noise(skewed: vec3f, scrolled: vec3u, seed: u32, phase: NoisePhase) -> vec3f {
    let lattice = skewed - vec3f(scrolled & vec3u(0xfffffu)) * 9.536743e-7;
    let corner = floor(lattice);
    let cell = bitcast<vec3u>(integers(corner)) - (scrolled >> vec3u(20u));
    let f = lattice - corner;
    let away = f - (f.x + f.y + f.z) * 0.16666667;

    // The tetrahedron's edges run along the axes in order of how far into the cell the point is.
    let above_next = vec3u(vec3(f.x >= f.y, f.y >= f.z, f.z > f.x));
    let above_previous = 1u - above_next.zxy;
    let second = above_next & above_previous;
    let third = above_next | above_previous;
    let to_second = away + select(vec3f(0.16666667), vec3f(-0.8333333), second == vec3u(1u));
    let to_third = away + select(vec3f(0.33333334), vec3f(-0.6666667), third == vec3u(1u));
    return lattice_curl(cell, away, seed, phase)
        + lattice_curl(cell + second, to_second, seed, phase)
        + lattice_curl(cell + third, to_third, seed, phase)
        + lattice_curl(cell + 1u, away - 0.5, seed, phase);
}

// The sum of all octaves, at unit strength and in the effect's space.
fn sample_turbulence(noise: TurbulenceForce, point: vec3f, step: u32, instance_seed: u32) -> vec3f {
    let skewed = point + (point.x + point.y + point.z) * 0.33333334;
    let phase = noise_phase(noise.evolve * step);
    var seed = instance_seed ^ noise.seed;
    var frequency = noise.frequency;
    var gain = noise.gain;
    var sum = vec3f(0.0);
    for (var octave = 0u; octave < noise.octaves; octave++) {
        seed = hash(seed + 1u);
        sum += curl_noise(skewed * frequency, (noise.scroll * step) << vec3u(octave), seed, phase) * gain;
        frequency += frequency;
        gain *= noise.roughness;
    }
    return sum;
}
