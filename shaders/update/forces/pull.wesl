// A pull of constant strength towards a point or a line.
//
// Its direction reverses as a particle passes the goal. Read in the middle of such a step it would
// add energy, and a damped particle would buzz for ever. So near the goal it is the pull whose work
// over the step is exactly the change in potential, which is known as a discrete gradient.

import package::shared::forces::{FORCE_DRIFT, FORCE_PACE};
import package::shared::particle::ParticleState;
import package::shared::tables::Affine;
import package::common::analytic::{Flight, add_flights, flight};
import package::common::bindings::emitter_params;
import package::common::math::{normalize_or, transform_point};
import package::common::value::Moment;
import package::update::forces::offsets::gather_drift;
import package::update::job::job;

// Where a step starts, its middle, and where the steady forces, the pace and the drift would end it.
struct Stride {
    start: vec3f,
    middle: vec3f,
    end: vec3f,
    // How far an acceleration of 1 moves a particle in the step.
    give: f32,
}

fn stride_of(particle: ParticleState, start: vec3f, acceleration: vec3f, moment: Moment, seconds: f32) -> Stride {
    let params = &emitter_params[job.emitter.row];
    var whole = Flight(flight(particle.velocity, acceleration, params.step_decay, seconds).moved, particle.velocity);
    // Several pulls may have one goal, so each reckons with the others being as strong.
    var give = ((seconds * seconds) * params.step_decay.second) * params.pulls;
    if FORCE_DRIFT || FORCE_PACE {
        let drift = gather_drift(particle, moment);
        whole = add_flights(Flight(whole.moved * drift.pace, whole.velocity * drift.pace), Flight(drift.velocity * seconds, drift.velocity));
        give *= drift.pace;
    }
    return Stride(start, start + whole.velocity * (0.5 * seconds), start + whole.moved, give);
}

fn transform_stride(m: Affine, stride: Stride) -> Stride {
    return Stride(transform_point(m, stride.start), transform_point(m, stride.middle), transform_point(m, stride.end), stride.give);
}

fn stride_from(point: vec3f, stride: Stride) -> Stride {
    return Stride(stride.start - point, stride.middle - point, stride.end - point, stride.give);
}

// The direction away from the goal, over a stride that is measured from it.
fn outward_over(away: Stride, pull: f32) -> vec3f {
    let sag = pull * away.give;
    let passed = away.end - away.start;
    let near = max(dot(passed, passed) * 32.0, (sag * sag) * 128.0);
    if !(sag > 1e-15 && dot(away.middle, away.middle) < near) {
        return normalize_or(away.middle, vec3f(0.0));
    }
    // The potential's tip is rounded off within `sag`, which lets these rounds converge.
    let first = sqrt(dot(away.start, away.start) + sag * sag) + sag;
    var outward = vec3f(0.0);
    for (var round = 0u; round < 3u; round++) {
        let end = away.end - outward * sag;
        let last = sqrt(dot(end, end) + sag * sag);
        outward = (away.start + away.end) * (1.0 / (first + last));
    }
    return outward;
}
