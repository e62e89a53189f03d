// What moves a particle besides the velocity that forces act on: how far in a step, and how fast
// at its end.

import package::shared::forces::{FORCE_ATTRACT, FORCE_DISPLACE, FORCE_DRIFT, FORCE_JITTER, FORCE_PACE, FORCE_PATH, is_attract,
    load_attract_force};
import package::shared::particle::ParticleState;
import package::shared::variant::FEATURE_OFFSETS;
import package::common::analytic::{Flight, add_flights};
import package::common::particle::moment_at;
import package::common::value::Moment;
import package::update::forces::attraction::attract_offset;
import package::update::forces::list::{force_at, force_count};
import package::update::forces::offsets::{displacement, gather_drift};
import package::update::forces::path::along_path;
import package::update::job::job;

// The part of a step that a particle lives through.
struct Span {
    // The ages that it goes from and to.
    leg: vec2u,
    start: Moment,
    middle: Moment,
    end: Moment,
    seconds: f32,
    // One over `seconds`, or 0.
    per_second: f32,
    // The seconds from its start to the end of the particle's lifetime.
    to_live: f32,
    // A birth is a span of no length, which puts the particle at its offsets.
    is_birth: bool,
}

fn span_of(particle: ParticleState, leg: vec2u, is_birth: bool) -> Span {
    let emitter = job.emitter;
    let flown = leg.y - leg.x;
    let seconds = f32(flown) * emitter.clock.unit_seconds;
    return Span(
        leg,
        moment_at(emitter, particle, leg.x),
        moment_at(emitter, particle, leg.y - flown / 2u),
        moment_at(emitter, particle, leg.y),
        seconds,
        select(0.0, 1.0 / seconds, flown != 0u),
        f32(max(max(particle.lifetime, leg.y) - leg.x, 1u)) * emitter.clock.unit_seconds,
        is_birth,
    );
}

struct Travel {
    offset: Flight,
    // The factors on its own velocity, over the span and at its end.
    pace: vec2f,
    // The velocity at the end without the part of it that is only a swaying about the course.
    course: vec3f,
    // See `Attraction`.
    arrival: f32,
    path_point: vec3f,
}

// `before`, `halfway` and `after` differ in their spin. The particle's course begins at `start`, and
// its own velocity makes the flight `free`. Its parent and its neighbours add `pushed`.
fn travel_over(before: ParticleState, halfway: ParticleState, after: ParticleState, start: vec3f, free: Flight, pushed: Flight, span: Span) -> Travel {
    var travel = Travel(pushed, vec2f(1.0), vec3f(0.0), 1.0, before.path_point);
    var swaying = vec3f(0.0);
    if FORCE_DISPLACE || FORCE_JITTER {
        let held = displacement(after, span.end);
        let was_held = select(displacement(before, span.start).moved, vec3f(0.0), span.is_birth);
        travel.offset = add_flights(travel.offset, Flight(held.moved - was_held, held.velocity));
        swaying = held.velocity;
    }
    if FORCE_PATH {
        let carriage = along_path(before, span);
        travel.offset = add_flights(travel.offset, carriage.offset);
        travel.path_point = carriage.point;
    }
    if FORCE_DRIFT || FORCE_PACE {
        let mean = gather_drift(halfway, span.middle);
        let last = gather_drift(after, span.end);
        travel.offset = add_flights(travel.offset, Flight(mean.velocity * span.seconds, last.velocity));
        travel.pace = vec2f(mean.pace, last.pace);
    }
    let paced = Flight(free.moved * travel.pace.x, free.velocity * travel.pace.y);
    for (var i = 0u; FEATURE_OFFSETS && FORCE_ATTRACT && i < force_count(); i++) {
        if is_attract(force_at(i).kind) {
            let attraction = attract_offset(load_attract_force(force_at(i).at), start, add_flights(paced, travel.offset), span);
            travel.offset = add_flights(travel.offset, attraction.offset);
            travel.arrival = min(travel.arrival, attraction.arrival);
        }
    }
    travel.course = add_flights(paced, travel.offset).velocity - swaying;
    return travel;
}
