// A flight among colliders: bouncing, sliding, resting and dying.

import package::shared::emitter::{SPENT_DIE, SPENT_PASS, SPENT_STICK, Response};
import package::shared::particle::{Impact, ParticleState};
import package::shared::step::{MAX_CONTACTS, EmitterState, LinearForce};
import package::shared::tables::CHANNEL_COLLIDES;
import package::shared::variant::{FEATURE_IMPACT_LOG, FEATURE_OBSTACLES, FEATURE_SPIN};
import package::common::analytic::{analytic_flight, flight};
import package::common::appearance::size_at;
import package::common::bindings::emitter_params;
import package::common::math::{add_roll, decay_over, magnitude, normalize_or, skin_at};
import package::common::packing::{from_short, pack_normal, pack_vector};
import package::common::random::random;
import package::common::rotation::{NO_ROTATION, compose, conjugate, nlerp, normalize_rotation, rotate, rotation_between,
    twist_of};
import package::common::value::{Moment, evaluate};
import package::update::collision::escape::{Exit, find_exit};
import package::update::collision::impact_log::log_impact;
import package::update::collision::probe::probe_solid;
import package::update::collision::stick::attachment_at;
import package::update::collision::sweep::{Contact, Path, first_contact, flight_along};
import package::update::job::{job, step_seconds_of};

fn collides(particle: ParticleState) -> bool {
    let collision = &emitter_params[job.emitter.row].collision;
    let to_camera = job.camera - particle.position;
    return random(particle.identity, CHANNEL_COLLIDES) < collision.fraction
        && dot(to_camera, to_camera) <= collision.cutoff_squared;
}

// A particle's collision radius, which includes `share` of its sprite's width.
fn radius_of(emitter: EmitterState, particle: ParticleState, moment: Moment, share: f32) -> f32 {
    let own = (evaluate(emitter_params[emitter.row].collision.radius, moment) * from_short(particle.size_phase >> 16u)) * emitter.scale;
    return own + size_at(emitter, particle, moment) * share;
}

struct Reaction {
    bounce: f32,
    friction: f32,
    kills: bool,
}

fn react(response: Response, moment: Moment) -> Reaction {
    return Reaction(min(evaluate(response.bounce, moment), 1.0), evaluate(response.friction, moment), response.kills != 0u);
}

fn reaction_to(row: u32, contact: Contact, moment: Moment) -> Reaction {
    let surface = react(emitter_params[contact.row].colliders[contact.index].response, moment);
    if !FEATURE_OBSTACLES || contact.row == row {
        return surface;
    }
    let own = react(emitter_params[row].collision.obstacles, moment);
    return Reaction(max(surface.bounce, own.bounce), max(surface.friction, own.friction), surface.kills || own.kills);
}

// Stops or reflects the part of a velocity that goes into a surface. Friction slows the rest in
// proportion to that impulse.
fn deflect(velocity: vec3f, contact: Contact, bounce: f32, friction: f32) -> vec3f {
    let relative = velocity - contact.velocity;
    let closing = -dot(relative, contact.normal);
    if closing <= 0.0 {
        return velocity;
    }
    let sliding = relative + contact.normal * closing;
    let rebound = closing * bounce;
    let kept = max(1.0 - (friction * (closing + rebound)) * (1.0 / max(magnitude(sliding), 1e-20)), 0.0);
    return contact.velocity + sliding * kept + contact.normal * rebound;
}

// The surface that a particle already lies on. The normal is 0 if there is none.
struct Support {
    normal: vec3f,
    friction: f32,
}

// Whether a velocity that one surface has deflected goes into the one that supports the particle.
fn is_wedged(v: vec3f, contact: Contact, support: vec3f) -> bool {
    return dot(v - contact.velocity, support) < 0.0 && dot(contact.normal, support) < 0.999;
}

fn along_crease(v: vec3f, contact: Contact, support: vec3f) -> vec3f {
    let crease = normalize_or(cross(contact.normal, support), vec3f(0.0));
    return contact.velocity + crease * dot(v - contact.velocity, crease);
}

// The remainder of a path on a surface. Its acceleration is changed so that it ends with the
// velocity that the surface and its friction allow. `applied` is the acceleration in free flight.
fn rest_on(free: Path, applied: vec3f, contact: Contact, friction: f32, lies_on: Support) -> Path {
    let support = lies_on.normal;
    var path = free;
    path.velocity = select(path.velocity, along_crease(path.velocity, contact, support), is_wedged(path.velocity, contact, support));
    if path.seconds > 1e-7 {
        let decay = decay_over(path.force.drag * path.seconds);
        var allowed = deflect(flight(path.velocity, applied, decay, path.seconds).velocity, contact, 0.0, friction);
        if is_wedged(allowed, contact, support) {
            // The particle would be back in the crease within the step, so it doesn't leave.
            path.velocity = along_crease(path.velocity, contact, support);
            var other = contact;
            other.normal = support;
            let supported = deflect(flight(path.velocity, applied, decay, path.seconds).velocity, other, 0.0, lies_on.friction);
            allowed = along_crease(deflect(supported, contact, 0.0, friction), contact, support);
        }
        path.force.acceleration = (allowed - path.velocity * decay.kept) * (1.0 / (path.seconds * decay.first));
    }
    return path;
}

// Lifting a particle out of a hollow costs it kinetic energy, or it would swing ever higher.
fn after_lift(velocity: vec3f, contact: Contact, weight: f32) -> vec3f {
    let work = -contact.gap * weight;
    let relative = velocity - contact.velocity;
    let kept = sqrt(max(1.0 - (work + work) * (1.0 / max(dot(relative, relative), 1e-20)), 0.0));
    return select(velocity, contact.velocity + relative * kept, contact.time > 0.0 && contact.gap < 0.0 && weight > 0.0);
}

// Rolls a particle along a surface, and once it is slow, tips it onto its nearest side.
fn tumble(particle: ParticleState, path: Path, contact: Contact, size: f32, share: f32, is_resting: bool) -> ParticleState {
    let rolling = cross(contact.normal, path.velocity - contact.velocity) * (1.0 / (max(size, path.radius + path.radius) * 3.1415927 + 1e-9));
    let own_rolling = rotate(conjugate(particle.orientation), rolling);
    var after = particle;
    after.spin = select(mix(particle.spin, own_rolling, share), own_rolling * share, is_resting);
    if is_resting && magnitude(rolling) < 0.5 {
        let up = rotate(conjugate(particle.orientation), contact.normal);
        let side = probe_solid(up, vec3f(2.0), 0.0).normal;
        let tipping = nlerp(NO_ROTATION, rotation_between(side, up), min(path.seconds * 15.0, 1.0));
        after.roll = add_roll(particle.roll, twist_of(tipping));
        after.orientation = normalize_rotation(compose(particle.orientation, tipping));
    }
    return after;
}

// The speed towards a surface that the forces add to `velocity` in one step.
fn pressing_on(contact: Contact, force: LinearForce, velocity: vec3f, step_seconds: f32) -> f32 {
    return dot(velocity - analytic_flight(force, velocity, step_seconds).velocity, contact.normal);
}

// The age `units` into a leg. It is always after the start, so that it falls in this step.
fn age_after(leg: vec2u, units: f32) -> u32 {
    return min(leg.x + max(u32(units + 0.5), 1u), leg.y);
}

struct Landing {
    particle: ParticleState,
    // What the surfaces have left of the path's drift.
    drift: vec3f,
    has_touched: bool,
    // Whether an impact has killed the particle or made it stick.
    is_final: bool,
}

// Flies a particle along the whole of a path.
fn fly_among_colliders(before: ParticleState, whole: Path, leg: vec2u, moment: Moment) -> Landing {
    let emitter = job.emitter;
    let collision = &emitter_params[emitter.row].collision;
    let step_seconds = step_seconds_of(emitter);
    var particle = before;
    var path = whole;
    var support = Support(vec3f(0.0), 0.0);
    var start = path.position;
    var has_touched = false;
    var has_turned = false;
    var is_final = false;

    for (var round = 0u; round < MAX_CONTACTS; round++) {
        var contact: Contact;
        contact.time = path.seconds;
        if particle.history.impacts < collision.max_bounces || collision.spent != SPENT_PASS {
            contact = first_contact(path, step_seconds);
        }
        let flown = flight_along(path, contact.time);
        path = Path(path.position + flown.moved, flown.velocity, path.force, path.drift, path.radius, path.elapsed + contact.time, path.seconds - contact.time);
        if !contact.is_found || contact.is_cut_short {
            break;
        }
        has_touched = true;
        var exit = Exit(path.position - contact.normal * min(contact.gap, 0.0), contact.normal);
        // A particle that is born inside a solid, or that several push back and forth, is put
        // outside them all. That is no part of its motion.
        let is_sunk = contact.time == 0.0 && contact.gap < -2.0 * skin_at(path.position);
        if is_sunk && select(round == MAX_CONTACTS / 2u, round == 0u, leg.x == 0u) {
            exit = find_exit(path, exit, step_seconds);
            start += exit.position - path.position;
        }
        path.position = exit.position;
        contact.normal = exit.normal;
        let incoming = path.velocity + path.drift - contact.velocity;
        // The surface takes the part of the drift into it that the particle's own flight doesn't undo.
        let onward = analytic_flight(path.force, path.velocity, path.seconds * 0.5).velocity;
        let leaving = min(dot(path.velocity - contact.velocity, contact.normal), dot(onward - contact.velocity, contact.normal));
        let drifting = max(-vec3f(dot(path.drift, contact.normal)).x - max(leaving, 0.0), 0.0);
        path.drift += contact.normal * drifting;

        // A speed that the forces or rounding can give within two steps means rest, not an impact.
        let reaction = reaction_to(emitter.row, contact, moment);
        let closing = -dot(path.velocity - contact.velocity, contact.normal);
        let arriving = max(closing, 0.0) + select(0.0, drifting, contact.time > 0.0);
        let rounding = max(skin_at(path.position) * (1.0 / step_seconds), 5e-4);
        let rest_speed = max(pressing_on(contact, whole.force, path.velocity, step_seconds), rounding);
        let is_spent = particle.history.impacts >= collision.max_bounces;
        let is_impact = reaction.kills || is_spent || arriving > rest_speed + rest_speed;
        // There is no bounce if a strong wind would bring the particle straight back each time.
        let held = pressing_on(contact, whole.force, contact.velocity, step_seconds);
        let bounces = is_impact && closing > held + held;
        path.velocity = deflect(path.velocity, contact, select(0.0, reaction.bounce, bounces), reaction.friction);
        path.velocity = after_lift(path.velocity, contact, held * (1.0 / step_seconds));
        if FEATURE_SPIN && collision.tumble > 0.0 {
            particle = tumble(particle, path, contact, size_at(emitter, particle, moment), collision.tumble, !is_impact);
        }
        if !is_impact {
            path = rest_on(path, whole.force.acceleration, contact, reaction.friction, support);
            support = Support(contact.normal, reaction.friction);
            has_turned |= contact.time > 0.0;
            continue;
        }

        // After an impact the particle may have left the surface that supported it.
        path.force = whole.force;
        support.normal = vec3f(0.0);
        let age = age_after(leg, (whole.seconds - path.seconds) * (1.0 / emitter.clock.unit_seconds));
        // Only the last impact is stored, and a straight way to it keeps out of the other surfaces.
        let mean = (path.position - start) * (1.0 / (f32(max(age - leg.x, 1u)) * emitter.clock.unit_seconds));
        particle.history.bend = pack_vector(select(before.velocities.start - mean, vec3f(0.0), has_turned));
        has_turned = true;
        let sticks = is_spent && collision.spent == SPENT_STICK;
        particle.heading = normalize_or(incoming, particle.heading);
        if FEATURE_IMPACT_LOG && particle.history.impacts != before.history.impacts {
            log_impact(particle.history.impacts - before.history.impacts - 1u, particle.impact);
        }
        particle.impact = Impact(path.position, age, select(path.velocity + path.drift, contact.velocity, sticks), pack_normal(contact.normal));
        particle.history.impacts += 1u;
        if reaction.kills || (is_spent && collision.spent == SPENT_DIE) {
            particle.history.death = age;
        } else if sticks {
            path.position += contact.velocity * path.seconds;
            particle.attachment = attachment_at(path.position, contact.owner);
        }
        is_final = reaction.kills || is_spent;
        if is_final {
            break;
        }
    }
    particle.moved = path.position - start;
    particle.position = path.position;
    particle.velocity = path.velocity;
    return Landing(particle, path.drift, has_touched, is_final);
}
