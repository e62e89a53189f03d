// Attractors, which pull particles to a goal, make them orbit it, and shrink or kill them there.

import package::shared::forces::{GOAL_EMITTER, GOAL_POINT, GOAL_TARGET, AttractForce, is_attract, load_attract_force};
import package::shared::particle::ParticleState;
import package::common::math::{UP, dot3, magnitude, normalize_or, transform_point, transform_vector};
import package::common::rotation::{axis_angle, rotate};
import package::common::value::{Moment, evaluate};
import package::update::collision::sweep::skin_at;
import package::update::forces::list::{force_at, force_count};
import package::update::job::{effect_space, job};

fn goal_of(force: AttractForce, position: vec3f) -> vec3f {
    if force.goal == GOAL_EMITTER {
        return job.home;
    }
    if force.goal == GOAL_TARGET {
        return job.target_point;
    }
    let to_world = effect_space().to_world;
    let point = transform_point(to_world, force.point);
    if force.goal == GOAL_POINT {
        return point;
    }
    let line = transform_vector(to_world, force.axis);
    return point + line * saturate(dot3(position - point, line) * (1.0 / max(dot3(line, line), 1e-30)));
}

fn attract_force(force: AttractForce, position: vec3f, moment: Moment) -> vec3f {
    return normalize_or(goal_of(force, position) - position, vec3f(0.0)) * (evaluate(force.strength, moment) * job.scale);
}

// The offset of a particle that would otherwise end a flight of `seconds` at `position`. `share` is
// the part of its remaining life that the flight takes.
fn attract_offset(force: AttractForce, position: vec3f, moment: Moment, seconds: f32, share: f32) -> vec3f {
    let away = position - goal_of(force, position);
    let gap = magnitude(away) - force.radius * job.scale;
    let stride = (evaluate(force.speed, moment) * job.scale) * seconds;
    var closing = select(clamp(gap, -abs(stride), abs(stride)), stride, stride < 0.0);
    if force.arrives != 0u && abs(gap * share) >= closing * sign(gap) {
        closing = gap * share;
    }
    var after = away - normalize_or(away, vec3f(0.0)) * closing;
    let turns = evaluate(force.orbit, moment) * seconds;
    if turns != 0.0 {
        let axis = normalize_or(transform_vector(effect_space().to_world, force.axis), UP);
        after = rotate(axis_angle(axis, turns), after);
    }
    return after - away;
}

struct Arrival {
    // How far through its last move an attractor killed the particle, or over 1 if none did.
    share: f32,
    shrink: f32,
}

fn arrival_of(particle: ParticleState) -> Arrival {
    var arrival = Arrival(2.0, 1.0);
    for (var i = 0u; i < force_count(); i++) {
        if !is_attract(force_at(i).kind) {
            continue;
        }
        let force = load_attract_force(force_at(i).at);
        let away = particle.position - goal_of(force, particle.position);
        let radius = force.radius * job.scale;
        if force.inverse_shrink > 0.0 {
            arrival.shrink = min(arrival.shrink, saturate(((magnitude(away) - radius) * force.inverse_shrink) * (1.0 / max(job.scale, 1e-9))));
        }
        // The whole move is tested, so that fast particles don't miss. A line's goal moves too.
        let was_at = particle.position - particle.moved;
        let start = was_at - goal_of(force, was_at);
        let approach = away - start;
        let inverse = 1.0 / max(dot3(approach, approach), 1e-30);
        let nearest = -dot3(start, approach) * inverse;
        if force.kills != 0u && magnitude(start + approach * saturate(nearest)) <= radius + skin_at(particle.position) {
            let miss = start + approach * nearest;
            let chord = sqrt(max(radius * radius - dot3(miss, miss), 0.0) * inverse);
            arrival.share = min(arrival.share, saturate(nearest - chord));
        }
    }
    return arrival;
}
