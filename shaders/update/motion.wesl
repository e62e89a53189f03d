// One step of one particle. Forces are evaluated halfway and the flight is solved exactly for them,
// which is stable at any drag.

import package::shared::forces::{FORCE_ATTRACT, FORCE_SPIRAL, FORCE_STEER};
import package::shared::particle::{STORES_HEADING, STORES_HISTORY, STORES_VELOCITIES, ParticleState, stores_angles, stores_velocities};
import package::shared::step::LinearForce;
import package::shared::variant::{FEATURE_GRID_COLLIDERS, FEATURE_OFFSETS, FEATURE_PARENT_MOTION,
    FEATURE_SAMPLING_RULES, FEATURE_SELF_COLLISION, FEATURE_SOLID_COLLIDERS, FEATURE_SPIN,
    FEATURE_STEP_EXPRESSIONS, FEATURE_VIEW_COLLIDERS, FEATURE_VOLUMES};
import package::common::analytic::{Flight, add_flights, analytic_flight, flight};
import package::common::bindings::emitter_params;
import package::common::interpolate::{has_just_collided, spin_rate, spins_backwards, spun_by, turned_to};
import package::common::math::{decay_over, is_moving, magnitude, normalize_or};
import package::common::packing::to_short;
import package::common::rotation::{mirrored, nlerp, normalize_rotation};
import package::common::value::{Moment, evaluate, evaluate_vector, flicker_between};
import package::update::collision::response::{age_after, collides, fly_among_colliders, radius_of};
import package::update::collision::self_collision::contact_response;
import package::update::collision::stick::{is_stuck, ride_collider};
import package::update::collision::sweep::Path;
import package::update::collision::volumes::{cut_short, share_in_bounds, wrap_around};
import package::update::expressions::{evaluate_after_flight, evaluate_in_flight};
import package::update::forces::attraction::arrival_of;
import package::update::forces::gather::{gather_forces, steered};
import package::update::forces::list::own_axes;
import package::update::forces::spiral::{spiral_at, wind_about};
import package::update::job::job;
import package::update::travel::{Span, span_of, travel_over};

fn apply_spin(row: u32, before: ParticleState, span: Span) -> ParticleState {
    var particle = before;
    let spin = &emitter_params[row].spin;
    let handedness = own_axes(particle.orientation).handedness;
    let is_reversed = spins_backwards(row, particle.identity);
    if FEATURE_SAMPLING_RULES {
        let change = vec3f(
            flicker_between(spin.rate.x, span.start, span.end),
            flicker_between(spin.rate.y, span.start, span.end),
            flicker_between(spin.rate.z, span.start, span.end),
        );
        if any(change != vec3f(0.0)) {
            particle.spin += mirrored(select(change, -change, is_reversed), handedness);
        }
    }
    let forwards = evaluate_vector(spin.acceleration, span.middle);
    let acceleration = mirrored(select(forwards, -forwards, is_reversed), handedness);
    let spun = analytic_flight(LinearForce(acceleration, evaluate(spin.drag, span.middle)), particle.spin, span.seconds);
    particle = spun_by(particle, spin_rate(row, spun.moved, span.middle));
    particle.orientation = normalize_rotation(particle.orientation);
    particle.spin = spun.velocity;
    return particle;
}

// Ends a flight at the goals and the volumes that it has met. Spirals held the particle off its
// course by `was_wound`, and now by `wound`.
fn end_flight(flown: ParticleState, span: Span, arrival: f32, was_wound: vec3f, wound: vec3f) -> ParticleState {
    var particle = flown;
    var share = 2.0;
    if FORCE_ATTRACT && STORES_HISTORY {
        let reached = arrival_of(particle.position - wound, particle.moved - (wound - was_wound));
        particle.history.shrink = to_short(reached.shrink);
        share = reached.share;
    }
    let is_at_goal = share <= 1.0;
    if FEATURE_VOLUMES {
        share = min(share, share_in_bounds(particle));
    }
    if STORES_HISTORY && share <= 1.0 {
        particle = cut_short(particle, span.leg, share);
    }
    // An attractor's own speed gets a particle to the goal before the step is over.
    if is_at_goal && arrival < 1.0 && !has_just_collided(job.emitter, particle) {
        particle.history.death = age_after(span.leg, f32(particle.history.death - span.leg.x) * arrival);
    }
    if FEATURE_VOLUMES {
        particle = wrap_around(particle);
    }
    return particle;
}

fn fly(before: ParticleState, span: Span, pushed: Flight) -> ParticleState {
    let emitter = job.emitter;
    let params = &emitter_params[emitter.row];
    let seconds = span.seconds;
    var particle = before;
    if FEATURE_STEP_EXPRESSIONS {
        evaluate_in_flight(before, span);
    }
    // Forces use the orientation that the particle has halfway through the step.
    var halfway = particle;
    if FEATURE_SPIN && !span.is_birth {
        particle = apply_spin(emitter.row, particle, span);
        halfway.orientation = nlerp(before.orientation, particle.orientation, 0.5);
    }
    if stores_angles(emitter.attributes) && !span.is_birth {
        particle = turned_to(emitter.row, particle, span.end);
        particle.orientation = normalize_rotation(particle.orientation);
        halfway.orientation = nlerp(before.orientation, particle.orientation, 0.5);
    }
    // Half of the steering comes before the flight, and half after it.
    if FORCE_STEER && !span.is_birth {
        particle.velocity = steered(halfway, span.middle, seconds * 0.5);
        halfway.velocity = particle.velocity;
    }

    // Forces act on the course, so that a spiral about it doesn't change it.
    var was_wound = vec3f(0.0);
    if FORCE_SPIRAL && !span.is_birth {
        was_wound = spiral_at(particle.course_axes, span.start).moved;
    }
    let start = particle.position - was_wound;
    let force = gather_forces(halfway, start, span.middle, seconds);
    var decay = params.step_decay;
    if span.leg.y - span.leg.x != emitter.clock.step || force.drag != params.drag {
        decay = decay_over(force.drag * seconds);
    }
    let free = flight(particle.velocity, force.acceleration, decay, seconds);
    let travel = travel_over(before, halfway, particle, start, free, pushed, span);
    particle.path_point = travel.path_point;
    var offset = travel.offset;
    var wound = vec3f(0.0);
    if FORCE_SPIRAL {
        let bending = (force.acceleration - free.velocity * force.drag) * travel.pace.y;
        let winding = wind_about(particle.course_axes, travel.course, bending, span);
        particle.course_axes = winding.course_axes;
        wound = winding.offset.moved;
        offset = add_flights(offset, Flight(wound - was_wound, winding.offset.velocity));
    }

    particle.velocities.start = select(before.velocity, before.velocities.end, stores_velocities(emitter.attributes));
    var is_free = true;
    if (FEATURE_SOLID_COLLIDERS || FEATURE_GRID_COLLIDERS || FEATURE_VIEW_COLLIDERS) && !span.is_birth && collides(particle) {
        let radius = radius_of(emitter, particle, span.middle, params.collision.size_share);
        let elapsed = f32(emitter.clock.step - (emitter.clock.now - particle.born - span.leg.x)) * emitter.clock.unit_seconds;
        // Surfaces see the velocity times the pace. A pace near 0 can't be divided out afterwards.
        let pace = travel.pace.x;
        let drift = offset.moved * span.per_second;
        let path = Path(particle.position, particle.velocity * pace, LinearForce(force.acceleration * pace, force.drag), drift, radius, elapsed, seconds);
        let landing = fly_among_colliders(particle, path, span.leg, span.middle);
        particle = landing.particle;
        is_free = !landing.has_touched;
        particle.velocity = select(particle.velocity * (1.0 / pace), free.velocity, abs(pace) < 1e-3);
        let sliding = select(offset.velocity, landing.drift, any(landing.drift != drift));
        particle.velocities.end = select(sliding + particle.velocity * travel.pace.y, particle.impact.rebound, landing.is_final);
    } else {
        var whole = free;
        if FEATURE_OFFSETS || FEATURE_SELF_COLLISION {
            whole = add_flights(Flight(free.moved * travel.pace.x, free.velocity * travel.pace.y), offset);
        }
        particle.moved = whole.moved;
        particle.position += whole.moved;
        particle.velocity = free.velocity;
        particle.velocities.end = whole.velocity;
    }
    if FORCE_STEER && !span.is_birth {
        let velocity = steered(particle, span.middle, seconds * 0.5);
        particle.velocities.end = particle.velocities.end + (velocity - particle.velocity) * select(0.0, travel.pace.y, is_free);
        particle.velocity = velocity;
    }
    if STORES_HEADING && !is_stuck(particle) && (span.is_birth || is_moving(particle.velocities.end, particle.position)) {
        particle.heading = normalize_or(particle.velocities.end, vec3f(0.0));
    }
    if span.is_birth {
        return particle;
    }
    return end_flight(particle, span, travel.arrival, was_wound, wound);
}

fn step_particle(before: ParticleState, slot: u32, leg: vec2u) -> ParticleState {
    var particle = before;
    particle.earlier_0 = before.latest_0;
    particle.earlier_1 = before.latest_1;
    if STORES_HISTORY && is_stuck(particle) {
        particle = ride_collider(particle, f32(leg.y - leg.x) * (1.0 / f32(job.emitter.clock.step)));
    } else {
        // `spawn` has left the parent's move in the particle, and its velocities in reverse order.
        var pushed: Flight;
        var first_push: Flight;
        if FEATURE_PARENT_MOTION {
            pushed = Flight(before.moved, before.velocities.start);
            first_push.velocity = before.velocities.end;
        }
        if FEATURE_SELF_COLLISION && job.scratch != 0u {
            let response = contact_response(slot);
            pushed.moved += response.moved;
            particle.velocity += response.velocity;
        }
        // A loop keeps the flight's code from being in the kernel twice.
        let is_newborn = STORES_VELOCITIES && job.emitter.clock.now - before.born < job.emitter.clock.step;
        for (var round = u32(!is_newborn); round < 2u; round++) {
            let is_birth = STORES_VELOCITIES && round == 0u;
            let push = Flight(select(pushed.moved, first_push.moved, is_birth), select(pushed.velocity, first_push.velocity, is_birth));
            particle = fly(particle, span_of(particle, select(leg, vec2u(0u), is_birth), is_birth), push);
        }
    }
    if FEATURE_STEP_EXPRESSIONS {
        particle = evaluate_after_flight(particle);
    }
    let travelled = particle.travelled.y;
    particle.travelled = vec2f(travelled, travelled + magnitude(particle.moved));
    return particle;
}
