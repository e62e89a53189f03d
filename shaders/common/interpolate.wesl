// Where a particle is and how it is rotated, at any age within the last step.

import package::shared::particle::{STORES_HISTORY, ParticleState};
import package::shared::step::EmitterState;
import package::shared::tables::CHANNEL_REVERSE;
import package::shared::variant::{uses_offsets, uses_spin};
import package::common::analytic::{Flight, analytic_flight};
import package::common::bindings::emitter_params;
import package::common::particle::{lifespan, moment_at};
import package::common::random::random;
import package::common::rotation::{compose, from_rotation_vector};
import package::common::value::{Moment, over_life};

// Goes back by `lag` into a stretch that took `flown`, along the parabola that passes through both
// its ends and arrives with the right velocity. Both times are in age units.
fn rewind(stretch: Flight, flown: u32, lag: u32, unit_seconds: f32) -> Flight {
    let seconds = f32(flown) * unit_seconds;
    let back = f32(lag) * (1.0 / f32(flown));
    let straight = stretch.velocity * seconds;
    let bend = (stretch.moved - straight) * back;
    return Flight((straight + bend) * -back, stretch.velocity + (bend + bend) * (1.0 / seconds));
}

fn straight_flight(moved: vec3f, flown: u32, unit_seconds: f32) -> Flight {
    return Flight(moved, moved * (1.0 / (f32(flown) * unit_seconds)));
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
    if emitter.is_analytic != 0u {
        let lag = emitter.clock.now - particle.born - age;
        let since_rebase = min(age, emitter.clock.since_rebase - lag);
        return analytic_flight(emitter.force, particle.velocity, f32(since_rebase) * unit_seconds);
    }
    var leg = leg_of(emitter, particle);
    var stretch = Flight(particle.moved, particle.velocity);
    var end = vec3f(0.0);
    var is_straight = uses_offsets(emitter.features);
    if STORES_HISTORY && has_just_collided(emitter, particle) {
        let since_impact = particle.position - particle.impact.position;
        if age >= particle.impact.age {
            leg.x = particle.impact.age;
            stretch.moved = since_impact;
        } else {
            leg.y = particle.impact.age;
            stretch.moved -= since_impact;
            end = -since_impact;
            is_straight = true;
        }
    }
    if leg.y <= leg.x || (leg.y == age && !is_straight) {
        return Flight(vec3f(0.0), particle.velocity);
    }
    if is_straight {
        stretch = straight_flight(stretch.moved, leg.y - leg.x, unit_seconds);
    }
    let rewound = rewind(stretch, leg.y - leg.x, leg.y - age, unit_seconds);
    return Flight(end + rewound.moved, rewound.velocity);
}

fn spins_backwards(row: u32, identity: u32) -> bool {
    return random(identity, CHANNEL_REVERSE) < emitter_params[row].reverse;
}

// The spin with its curves over life applied, in turns a second about the particle's own axes.
fn spin_rate(row: u32, spin: vec3f, moment: Moment) -> vec3f {
    let rate = emitter_params[row].spin.rate;
    return spin * vec3f(over_life(rate.x, moment), over_life(rate.y, moment), over_life(rate.z, moment));
}

fn orientation_at(emitter: EmitterState, particle: ParticleState, age: u32) -> vec4f {
    let end = leg_of(emitter, particle).y;
    if uses_spin(emitter.features) && end > age {
        let rate = spin_rate(emitter.row, particle.spin, moment_at(emitter, particle, age));
        return compose(particle.orientation, from_rotation_vector(rate * -(f32(end - age) * emitter.clock.unit_seconds)));
    }
    return particle.orientation;
}
