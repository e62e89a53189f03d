// One step of one particle. Forces are evaluated halfway and the flight is solved exactly for them,
// which is stable at any drag.

import package::shared::emitter::SPENT_STICK;
import package::shared::forces::{FORCE_ATTRACT, FORCE_DISPLACE, FORCE_DRIFT, FORCE_JITTER, FORCE_PACE, FORCE_SPIRAL,
    FORCE_STEER, is_attract, load_attract_force};
import package::shared::particle::{STORES_HISTORY, ParticleState};
import package::shared::step::LinearForce;
import package::shared::variant::{FEATURE_GRID_COLLIDERS, FEATURE_OFFSETS, FEATURE_PARENT_MOTION,
    FEATURE_SELF_COLLISION, FEATURE_SOLID_COLLIDERS, FEATURE_SPIN, FEATURE_VIEW_COLLIDERS, FEATURE_VOLUMES};
import package::common::analytic::{analytic_flight, flight};
import package::common::bindings::emitter_params;
import package::common::interpolate::{spin_rate, spins_backwards};
import package::common::math::{decay_over, grouped, magnitude};
import package::common::packing::to_short;
import package::common::particle::moment_at;
import package::common::rotation::{compose, from_rotation_vector, nlerp, normalize_rotation};
import package::common::value::{Moment, evaluate, evaluate_vector};
import package::update::collision::response::{collides, fly_among_colliders, radius_of};
import package::update::collision::self_collision::contact_response;
import package::update::collision::sweep::Path;
import package::update::collision::volumes::{apply_volumes, cut_short};
import package::update::forces::attraction::{arrival_of, attract_offset};
import package::update::forces::gather::{gather_forces, steered};
import package::update::forces::list::{force_at, force_count};
import package::update::forces::offsets::{displacement, gather_drift};
import package::update::job::job;

fn apply_spin(row: u32, before: ParticleState, moment: Moment, seconds: f32) -> ParticleState {
    var particle = before;
    let spin = &emitter_params[row].spin;
    let forwards = evaluate_vector(spin.acceleration, moment);
    let acceleration = select(forwards, -forwards, spins_backwards(row, particle.identity));
    let spun = analytic_flight(LinearForce(acceleration, evaluate(spin.drag, moment)), particle.spin, seconds);
    particle.orientation = normalize_rotation(compose(particle.orientation, from_rotation_vector(spin_rate(row, spun.moved, moment))));
    particle.spin = spun.velocity;
    return particle;
}

fn fly(before: ParticleState, slot: u32, leg: vec2u) -> ParticleState {
    let emitter = job.emitter;
    let params = &emitter_params[emitter.row];
    let flown = leg.y - leg.x;
    let seconds = f32(flown) * emitter.clock.unit_seconds;
    let moment = moment_at(emitter, before, leg.y - flown / 2u);
    let age = emitter.clock.now - before.born;
    var particle = before;

    var offset = vec3f(0.0);
    if FEATURE_PARENT_MOTION {
        offset = before.moved;
    }
    if FEATURE_SELF_COLLISION && job.scratch != 0u {
        let response = contact_response(slot);
        offset += response.moved;
        particle.velocity += response.velocity;
    }
    // Forces use the orientation that the particle has halfway through the step.
    var halfway = particle;
    if FEATURE_SPIN {
        particle = apply_spin(emitter.row, particle, moment, seconds);
        halfway.orientation = nlerp(before.orientation, particle.orientation, 0.5);
    }
    if FORCE_STEER {
        particle.velocity = steered(halfway, moment, seconds);
        halfway.velocity = particle.velocity;
    }
    if FORCE_DISPLACE || FORCE_JITTER || FORCE_SPIRAL {
        var unspun = particle;
        unspun.orientation = before.orientation;
        let start = displacement(unspun, moment_at(emitter, particle, leg.x));
        offset += displacement(particle, moment_at(emitter, particle, leg.y)) - start;
        particle.position += select(vec3f(0.0), start, age < emitter.clock.step);
    }

    let position = particle.position;
    let force = gather_forces(halfway, position + particle.velocity * (0.5 * seconds), moment, seconds);
    var decay = params.step_decay;
    if flown != emitter.clock.step || force.drag != params.drag {
        decay = decay_over(force.drag * seconds);
    }
    let free = flight(particle.velocity, force.acceleration, decay, seconds);

    var pace = 1.0;
    var paced = vec3f(0.0);
    if FORCE_DRIFT || FORCE_PACE {
        let drift = gather_drift(halfway, moment);
        pace = drift.pace;
        paced = free.moved * (pace - 1.0);
        offset += grouped(drift.velocity * seconds);
    }
    for (var i = 0u; FORCE_ATTRACT && i < force_count(); i++) {
        if is_attract(force_at(i).kind) {
            let to_live = max(particle.lifetime, leg.y) - leg.x;
            let share = f32(flown) * (1.0 / f32(max(to_live, 1u)));
            offset += attract_offset(load_attract_force(force_at(i).at), position + free.moved + (offset + paced), moment, seconds, share);
        }
    }

    if (FEATURE_SOLID_COLLIDERS || FEATURE_GRID_COLLIDERS || FEATURE_VIEW_COLLIDERS) && collides(particle) {
        let drift = grouped(offset * select(0.0, 1.0 / seconds, flown != 0u));
        let radius = radius_of(emitter, particle, moment, params.collision.size_share);
        let elapsed = f32(emitter.clock.step - (age - leg.x)) * emitter.clock.unit_seconds;
        // Surfaces see the velocity times the pace. A pace near 0 can't be divided out afterwards.
        let path = Path(position, particle.velocity * pace, LinearForce(force.acceleration * pace, force.drag), drift, radius, elapsed, seconds);
        particle = fly_among_colliders(particle, path, leg, moment);
        particle.velocity = select(particle.velocity * (1.0 / pace), free.velocity, abs(pace) < 1e-3);
    } else {
        particle.moved = select(free.moved, free.moved + (offset + paced), (FEATURE_OFFSETS || FEATURE_SELF_COLLISION));
        particle.position += particle.moved;
        particle.velocity = free.velocity;
    }

    if FORCE_ATTRACT && STORES_HISTORY {
        let arrival = arrival_of(particle);
        particle.history.shrink = to_short(arrival.shrink);
        if arrival.share <= 1.0 {
            particle = cut_short(particle, leg, arrival.share);
        }
    }
    if FEATURE_VOLUMES {
        particle = apply_volumes(particle, leg);
    }
    return particle;
}

fn step_particle(before: ParticleState, slot: u32, leg: vec2u) -> ParticleState {
    let collision = &emitter_params[job.emitter.row].collision;
    var particle = before;
    if STORES_HISTORY && particle.history.impacts > collision.max_bounces && collision.spent == SPENT_STICK {
        particle.moved = vec3f(0.0);
        particle.spin = vec3f(0.0);
    } else {
        particle = fly(particle, slot, leg);
    }
    let travelled = particle.travelled.y;
    particle.travelled = vec2f(travelled, travelled + magnitude(particle.moved));
    return particle;
}
