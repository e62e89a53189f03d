// Where a particle is and how it is rotated, at any age within the last step.

import package::shared::particle::{STORES_HISTORY, ParticleState, Velocities, stores_angles, stores_velocities};
import package::shared::step::EmitterState;
import package::shared::tables::CHANNEL_REVERSE;
import package::shared::variant::{uses_beam, uses_offsets, uses_spin};
import package::common::analytic::{Flight, analytic_flight};
import package::common::beam::beam_point;
import package::common::bindings::emitter_params;
import package::common::math::{add_roll, circle};
import package::common::packing::unpack_vector;
import package::common::particle::{lifespan, moment_at};
import package::common::random::random;
import package::common::rotation::{compose, conjugate, euler_rotation, from_rotation_vector, mirrored};
import package::common::value::{Moment, evaluate_vector, over_life};

// Goes back by `lag` into a stretch that took `flown`, along the parabola that passes through both
// its ends and arrives with the right velocity. Both times are in age units.
fn rewind(stretch: Flight, flown: u32, lag: u32, unit_seconds: f32) -> Flight {
    let seconds = f32(flown) * unit_seconds;
    let back = f32(lag) * (1.0 / f32(flown));
    let straight = stretch.velocity * seconds;
    let bend = (stretch.moved - straight) * back;
    return Flight((straight + bend) * -back, stretch.velocity + (bend + bend) * (1.0 / seconds));
}

// The offset from a stretch's end, and the velocity, `share` of the way through it. The path is the
// cubic that has the right velocity at both ends. Where the velocity changes abruptly, a cubic would
// overshoot and come back, so that change is made in only a part of the time.
fn along_spline(velocities: Velocities, mean: vec3f, seconds: f32, share: f32) -> Flight {
    let change = velocities.start - velocities.end;
    let surplus = mean - velocities.end;
    // The share of the time at which a sudden change would give the same distance.
    let when = saturate(dot(surplus, change) * (1.0 / max(dot(change, change), 1e-30)));
    let rest = surplus - change * when;
    let width = clamp(min(when, 1.0 - when) * 3.0, 1e-5, 1.0);
    let first = select(0.0, 1.0 - width, when > 0.5);
    let slowing = hermite(1.0, clamp(when, 0.33333334, 0.6666667), saturate((share - first) * (1.0 / width)));
    let easing = hermite(0.0, 1.0, share);
    let shares = vec3f(share, min(share, first) + slowing.x * width, easing.x) - vec3f(1.0, when, 1.0);
    return Flight(
        (velocities.end * shares.x + change * shares.y + rest * shares.z) * seconds,
        velocities.end + change * slowing.y + rest * easing.y,
    );
}

// The value and the slope of the cubic that leaves 0 with `slope`, and levels out at `end`.
fn hermite(slope: f32, end: f32, x: f32) -> vec2f {
    let square = end * 3.0 - (slope + slope);
    let cube = (end + end - slope) * x;
    return vec2f(x * (slope + x * (square - cube)), slope + x * (square + square - cube * 3.0));
}

// The ages that the last step took a particle from and to.
fn leg_of(emitter: EmitterState, particle: ParticleState) -> vec2u {
    let age = emitter.clock.now - particle.born;
    return vec2u(age - min(age, emitter.clock.step), min(age, lifespan(emitter, particle)));
}

// Whether an event at that age happened within the last step.
fn is_recent(emitter: EmitterState, particle: ParticleState, event_age: u32) -> bool {
    let age = emitter.clock.now - particle.born;
    return event_age <= age && age - event_age < emitter.clock.step;
}

fn has_just_collided(emitter: EmitterState, particle: ParticleState) -> bool {
    return particle.history.impacts != 0u && is_recent(emitter, particle, particle.impact.age);
}

// How far a particle is from its stored position at that age, and its velocity then.
fn locate(emitter: EmitterState, particle: ParticleState, age: u32) -> Flight {
    let unit_seconds = emitter.clock.unit_seconds;
    if uses_beam(emitter.features) {
        return Flight(beam_point(emitter, particle.moved) - particle.position, vec3f(0.0));
    }
    if emitter.is_analytic != 0u {
        let lag = emitter.clock.now - particle.born - age;
        let since_rebase = min(age, emitter.clock.since_rebase - lag);
        return analytic_flight(emitter.force, particle.velocity, f32(since_rebase) * unit_seconds);
    }
    var leg = leg_of(emitter, particle);
    let has_velocities = stores_velocities(emitter.attributes);
    var velocities = Velocities(particle.velocities.start, select(particle.velocity, particle.velocities.end, has_velocities));
    if age >= leg.y || leg.y <= leg.x {
        return Flight(vec3f(0.0), velocities.end);
    }
    let has_impact = STORES_HISTORY && has_just_collided(emitter, particle);
    if !has_velocities && !has_impact {
        // Particles that were born before their effect was replaced may have offsets even so.
        let chord = particle.moved * (1.0 / (f32(leg.y - leg.x) * unit_seconds));
        let stretch = Flight(particle.moved, select(particle.velocity, chord, uses_offsets(emitter.features)));
        return rewind(stretch, leg.y - leg.x, leg.y - age, unit_seconds);
    }
    var moved = particle.moved;
    var end = vec3f(0.0);
    let is_before_impact = has_impact && age < particle.impact.age;
    if is_before_impact {
        leg.y = particle.impact.age;
        end = particle.impact.position - particle.position;
        moved += end;
    } else if has_impact {
        leg.x = particle.impact.age;
        moved = particle.position - particle.impact.position;
        velocities.start = particle.impact.rebound;
    }
    let seconds = f32(leg.y - leg.x) * unit_seconds;
    let mean = moved * (1.0 / seconds);
    if is_before_impact {
        let bend = unpack_vector(particle.history.bend);
        velocities = Velocities(mean + bend, mean - bend);
    }
    let flown = along_spline(velocities, mean, seconds, f32(age - leg.x) * (1.0 / f32(leg.y - leg.x)));
    return Flight(end + flown.moved, flown.velocity);
}

fn spins_backwards(row: u32, identity: u32) -> bool {
    return random(identity, CHANNEL_REVERSE) < emitter_params[row].reverse;
}

// The spin with its curves over life applied, in turns a second about the particle's own axes.
fn spin_rate(row: u32, spin: vec3f, moment: Moment) -> vec3f {
    let rate = emitter_params[row].spin.rate;
    return spin * vec3f(over_life(rate.x, moment), over_life(rate.y, moment), over_life(rate.z, moment));
}

// The particle after a rotation about its own axes, by a vector that is as long as the turns.
fn spun_by(before: ParticleState, turns: vec3f) -> ParticleState {
    var particle = before;
    particle.orientation = compose(particle.orientation, from_rotation_vector(turns));
    particle.roll = add_roll(particle.roll, circle(turns.z));
    return particle;
}

// The particle with the angles that its curves give at a moment, in place of those that it has.
fn turned_to(row: u32, before: ParticleState, moment: Moment) -> ParticleState {
    let birth = &emitter_params[row].birth;
    let angles = evaluate_vector(birth.angles, moment);
    let turn = compose(conjugate(euler_rotation(birth.order, before.angles.xyz)), euler_rotation(birth.order, angles));
    var particle = before;
    particle.orientation = compose(particle.orientation, vec4f(mirrored(turn.xyz, before.angles.w), turn.w));
    particle.roll = add_roll(particle.roll, circle(angles.z - before.angles.z));
    particle.angles = vec4f(angles, before.angles.w);
    return particle;
}

// The particle with the orientation and the roll that it had at that age.
fn spun_back(emitter: EmitterState, stored: ParticleState, age: u32) -> ParticleState {
    let end = leg_of(emitter, stored).y;
    var particle = stored;
    if stores_angles(emitter.attributes) && end > age {
        particle = turned_to(emitter.row, particle, moment_at(emitter, stored, age));
    }
    if uses_spin(emitter.features) && end > age {
        let rate = spin_rate(emitter.row, particle.spin, moment_at(emitter, stored, age));
        return spun_by(particle, rate * -(f32(end - age) * emitter.clock.unit_seconds));
    }
    return particle;
}
