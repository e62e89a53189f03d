// Attractors, which pull particles to a goal, make them orbit it, and shrink or kill them there.

import package::shared::forces::{GOAL_EMITTER, GOAL_LINE, GOAL_POINT, GOAL_TARGET, AttractForce, is_attract,
    load_attract_force};
import package::common::analytic::Flight;
import package::common::custom::slots::given_vector;
import package::common::math::{TAU, UP, handedness_of, magnitude, normalize_or, skin_at, transform_point,
    transform_vector};
import package::common::rotation::{axis_angle, rotate};
import package::common::value::{Moment, evaluate};
import package::update::forces::list::{force_at, force_count};
import package::update::forces::pull::{Stride, outward_over, stride_from};
import package::update::job::{effect_space, job};
import package::update::travel::Span;

fn goal_of(force: AttractForce, position: vec3f) -> vec3f {
    if force.goal == GOAL_EMITTER {
        return job.home;
    }
    if force.goal == GOAL_TARGET {
        return job.target_point;
    }
    let to_world = effect_space().to_world;
    let point = transform_point(to_world, given_vector(force.point, force.point_slot, job.emitter.inputs));
    if force.goal == GOAL_POINT {
        return point;
    }
    let line = transform_vector(to_world, force.axis);
    return point + line * saturate(dot(position - point, line) * (1.0 / max(dot(line, line), 1e-30)));
}

fn away_from(force: AttractForce, position: vec3f) -> vec3f {
    return position - goal_of(force, position);
}

fn attract_force(force: AttractForce, stride: Stride, moment: Moment) -> vec3f {
    var away = stride_from(goal_of(force, stride.middle), stride);
    if force.goal == GOAL_LINE {
        away = Stride(away_from(force, stride.start), away.middle, away_from(force, stride.end), stride.give);
    }
    let strength = evaluate(force.strength, moment) * job.scale;
    return outward_over(away, strength) * -strength;
}

struct Attraction {
    offset: Flight,
    // The share of the time that it takes to reach a goal that kills, or 1.
    arrival: f32,
}

// What an attractor adds to the flight that a particle would otherwise make from `position`.
fn attract_offset(force: AttractForce, position: vec3f, flown: Flight, span: Span) -> Attraction {
    let to_world = effect_space().to_world;
    let axis = normalize_or(transform_vector(to_world, force.axis), UP) * handedness_of(to_world);
    let turns = evaluate(force.orbit, span.middle) * span.seconds;
    // The flight is made halfway through the turn, and so is carried round by only half of it.
    let moved = rotate(axis_angle(axis, turns * -0.5), flown.moved);
    let away = away_from(force, position + moved);
    let outward = normalize_or(away, vec3f(0.0));
    let gap = magnitude(away) - force.radius * job.scale;
    let speed = evaluate(force.speed, span.middle) * job.scale;
    let stride = speed * span.seconds;
    let inward = select(sign(gap), 1.0, speed < 0.0);

    let is_hurried = force.arrives != 0u && abs(gap) >= (speed * span.to_live) * (inward * sign(gap));
    let is_reached = !is_hurried && speed > 0.0 && abs(gap) <= max(stride, skin_at(position));
    var closing = select(stride * inward, clamp(gap, -abs(stride), abs(stride)), is_reached);
    var closing_speed = (evaluate(force.speed, span.end) * job.scale) * inward;
    if is_hurried {
        closing_speed = gap * (1.0 / span.to_live);
        closing = gap * (span.seconds * (1.0 / span.to_live));
    }
    let is_killed = is_reached && force.kills != 0u && gap > 0.0 && gap < stride;
    let arrival = select(1.0, gap * (1.0 / stride), is_killed);
    let turn = axis_angle(axis, turns * arrival);
    let after = rotate(turn, away - outward * closing);
    let last_outward = rotate(turn, outward);
    if is_reached && !is_killed {
        // The goal may be moving, so a particle that is held there keeps the step's mean speed.
        let mean = (vec3f(closing) - vec3f(dot(moved, outward))).x * span.per_second;
        closing_speed = vec3f(dot(flown.velocity, last_outward)).x + mean;
    }
    let circling = cross(axis, after) * TAU * evaluate(force.orbit, span.end);
    let offset = after - away + (moved - flown.moved);
    return Attraction(Flight(offset, circling - last_outward * closing_speed), arrival);
}

struct Arrival {
    // How far through its last move an attractor killed the particle, or over 1 if none did.
    share: f32,
    shrink: f32,
}

// The particle has just `moved` to `position`.
fn arrival_of(position: vec3f, moved: vec3f) -> Arrival {
    var arrival = Arrival(2.0, 1.0);
    for (var i = 0u; i < force_count(); i++) {
        if !is_attract(force_at(i).kind) {
            continue;
        }
        let force = load_attract_force(force_at(i).at);
        let away = away_from(force, position);
        let radius = force.radius * job.scale;
        if force.inverse_shrink > 0.0 {
            arrival.shrink = min(arrival.shrink, saturate(((magnitude(away) - radius) * force.inverse_shrink) * (1.0 / max(job.scale, 1e-9))));
        }
        // The whole move is tested, so that fast particles don't miss. A line's goal moves too.
        let was_at = position - moved;
        let start = away_from(force, was_at);
        let approach = away - start;
        let inverse = 1.0 / max(dot(approach, approach), 1e-30);
        let nearest = -dot(start, approach) * inverse;
        if force.kills != 0u && magnitude(start + approach * saturate(nearest)) <= radius + skin_at(position) {
            let miss = start + approach * nearest;
            let chord = sqrt(max(radius * radius - dot(miss, miss), 0.0) * inverse);
            arrival.share = min(arrival.share, saturate(nearest - chord));
        }
    }
    return arrival;
}
