// The forces that move a particle without changing its velocity.

import package::shared::forces::{is_displace, is_drift, is_jitter, is_pace, is_spiral, load_scalar_force,
    load_vector_force, load_wobble_force};
import package::shared::particle::ParticleState;
import package::common::math::{UP, align, circle, lerp3, normalize_or};
import package::common::random::{fraction_of, hash, hashed_vector, random_bits};
import package::common::value::{Moment, accumulate, evaluate};
import package::update::forces::list::{force_at, force_count, vector_in_world};
import package::update::job::job;

// A smooth walk among random points in the cube from -1 to 1, starting at its centre.
fn wander(seed: u32, cycles: f32) -> vec3f {
    let whole = floor(min(cycles, 1e9));
    let t = min(cycles - whole, 1.0);
    let previous = select(hashed_vector(hash(seed + u32(whole))), vec3f(0.0), whole == 0.0);
    return lerp3(previous, hashed_vector(hash(seed + u32(whole) + 1u)), (t * t) * (3.0 - (t + t)));
}

// How far displacement, jitter and spirals hold a particle off its course at a moment.
fn displacement(particle: ParticleState, moment: Moment) -> vec3f {
    var sum = vec3f(0.0);
    for (var i = 0u; i < force_count(); i++) {
        let force = force_at(i);
        if is_displace(force.kind) {
            sum += vector_in_world(load_vector_force(force.at), particle.orientation, moment);
        } else if is_jitter(force.kind) || is_spiral(force.kind) {
            let wobble = load_wobble_force(force.at);
            let seed = random_bits(moment.identity, wobble.distance.channel ^ wobble.rate.channel);
            let cycles = accumulate(wobble.rate, moment);
            let reach = evaluate(wobble.distance, moment) * job.scale;
            if is_jitter(force.kind) {
                sum += wander(seed, cycles) * reach;
            } else {
                let around = circle(cycles + fraction_of(seed)) * reach;
                sum += align(vec3f(around.x, 0.0, around.y), normalize_or(particle.velocity, UP));
            }
        }
    }
    return sum;
}

// A particle travels at `pace` times its own velocity, plus `velocity`.
struct Drift {
    velocity: vec3f,
    pace: f32,
}

fn gather_drift(particle: ParticleState, moment: Moment) -> Drift {
    var sum = vec3f(0.0);
    var pace = 1.0;
    for (var i = 0u; i < force_count(); i++) {
        let force = force_at(i);
        if is_drift(force.kind) {
            sum += vector_in_world(load_vector_force(force.at), particle.orientation, moment);
        } else if is_pace(force.kind) {
            pace *= evaluate(load_scalar_force(force.at).amount, moment);
        }
    }
    return Drift(sum, pace);
}
