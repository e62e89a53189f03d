// The forces that move a particle without changing its velocity.

import package::shared::emitter::{AXES_PARTICLE, AXES_WORLD};
import package::shared::forces::{WobbleForce, is_displace, is_drift, is_jitter, is_pace, load_scalar_force,
    load_vector_force, load_wobble_force};
import package::shared::particle::ParticleState;
import package::shared::variant::FEATURE_SPIN;
import package::common::analytic::{Flight, add_flights};
import package::common::interpolate::{hermite, spin_rate};
import package::common::math::TAU;
import package::common::random::{hash, hashed_vector, random_bits};
import package::common::rotation::mirrored;
import package::common::value::{Moment, accumulate, evaluate, evaluate_vector, rate_of, vector_rate};
import package::update::forces::list::{force_at, force_count, in_world, own_axes, vector_in_world};
import package::update::job::job;

// Jitter or a spiral at a moment.
struct Wobble {
    seed: u32,
    // Each of these is a value and how much it changes in a second.
    cycles: vec2f,
    reach: vec2f,
}

fn wobble_at(force: WobbleForce, moment: Moment) -> Wobble {
    let seed = random_bits(moment.identity, force.distance.channel ^ force.rate.channel);
    let reach = vec2f(evaluate(force.distance, moment), rate_of(force.distance, moment));
    return Wobble(seed, vec2f(accumulate(force.rate, moment), evaluate(force.rate, moment)), reach);
}

// Scales a figure, whose velocity is for one cycle a second, to a wobble's reach and rate.
fn wobbled(figure: Flight, wobble: Wobble) -> Flight {
    let velocity = figure.moved * wobble.reach.y + figure.velocity * (wobble.reach.x * wobble.cycles.y);
    return Flight(figure.moved * wobble.reach.x, velocity);
}

// A smooth walk among random points in a cube, starting at its centre.
fn wander(seed: u32, cycles: f32) -> Flight {
    let whole = floor(min(cycles, 1e9));
    let easing = hermite(0.0, 1.0, min(cycles - whole, 1.0));
    let previous = select(hashed_vector(hash(seed + u32(whole))), vec3f(0.0), whole == 0.0);
    let next = hashed_vector(hash(seed + u32(whole) + 1u));
    return Flight(mix(previous, next, easing.x), (next - previous) * easing.y);
}

// How far displacement and jitter hold a particle off its course at a moment, and how that changes.
fn displacement(particle: ParticleState, moment: Moment) -> Flight {
    var sum: Flight;
    for (var i = 0u; i < force_count(); i++) {
        let force = force_at(i);
        var held: Flight;
        var axes = AXES_WORLD;
        if is_displace(force.kind) {
            let displace = load_vector_force(force.at);
            held = Flight(evaluate_vector(displace.vector, moment), vector_rate(displace.vector, moment));
            axes = displace.axes;
            if FEATURE_SPIN && axes == AXES_PARTICLE {
                let spin = mirrored(spin_rate(job.emitter.row, particle.spin, moment), own_axes(particle.orientation).handedness);
                held.velocity += cross(spin, held.moved) * TAU;
            }
        } else if is_jitter(force.kind) {
            let jitter = load_wobble_force(force.at);
            var wobble = wobble_at(jitter, moment);
            axes = jitter.axes;
            wobble.reach *= select(1.0, job.scale, axes == AXES_WORLD);
            held = wobbled(wander(wobble.seed, wobble.cycles.x), wobble);
        }
        sum = add_flights(sum, Flight(in_world(held.moved, axes, particle.orientation), in_world(held.velocity, axes, particle.orientation)));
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
