// Where a beam's points are. They are placed whenever they are shown, so no step has to follow the
// beam's ends, and it never lags behind them.

import package::shared::step::{BEAM_STATE_WORDS, BeamState, EmitterState, load_beam_state};
import package::common::math::{UP, magnitude, normalize_or};
import package::common::random::{hash, hashed_vector, random};

fn smoothed(x: f32) -> f32 {
    return (x * x) * (3.0 - (x + x));
}

fn bend_at(beam: BeamState, seed: u32) -> vec3f {
    let key = hash(seed) + beam.changes;
    return mix(hashed_vector(hash(key)), hashed_vector(hash(key + 1u)), smoothed(beam.change));
}

fn sideways(v: vec3f, axis: vec3f) -> vec3f {
    return v - axis * dot(v, axis);
}

// Four layers of noise at right angles to `axis`, no longer than 1.
fn beam_noise(beam: BeamState, seed: u32, along: f32, axis: vec3f) -> vec3f {
    var sum = vec4f(0.0);
    var place = along * beam.bends;
    var weight = 1.0;
    for (var octave = 0u; octave < 4u; octave++) {
        let first = hash(seed + octave) + u32(place);
        sum += vec4f(mix(bend_at(beam, first), bend_at(beam, first + 1u), smoothed(place - floor(place))), 511.5) * weight;
        place += place;
        weight *= beam.roughness;
    }
    let stray = sideways(sum.xyz * (1.0 / sum.w), axis);
    return stray * (1.0 / max(magnitude(stray), 1.0));
}

fn on_trunk(beam: BeamState, key: u32, along: f32) -> vec3f {
    let arch = (along * 4.0) * (1.0 - along);
    let stray = beam_noise(beam, key, along, normalize_or(beam.end - beam.start, UP));
    return mix(beam.start, beam.end, along) - UP * (beam.sag * arch) + stray * (beam.noise * min(arch + arch, 1.0));
}

// `place` has how far along its strand a point is, which branch that is or 0, and the bolt's number.
fn beam_point(emitter: EmitterState, place: vec3f) -> vec3f {
    let beam = load_beam_state(emitter.inputs - BEAM_STATE_WORDS);
    let seed = hash(hash(emitter.key + u32(place.z)) + u32(place.y));
    let fork = floor((0.1 + 0.7 * random(seed, 0u)) * beam.segments + 0.5) * (1.0 / beam.segments);
    let point = on_trunk(beam, emitter.key, select(fork, place.x, place.y == 0.0));
    if place.y == 0.0 {
        return point;
    }
    let axis = normalize_or(beam.end - beam.start, UP);
    let way = normalize_or(axis + normalize_or(sideways(hashed_vector(seed), axis), vec3f(0.0)) * 0.7, axis);
    let share = beam.branch_length * (0.5 + 0.5 * random(seed, 1u));
    let stray = beam_noise(beam, seed, place.x * share, way) * (beam.noise * min(place.x * 2.0, 1.0));
    return point + way * (magnitude(beam.end - beam.start) * (share * place.x)) + stray;
}
