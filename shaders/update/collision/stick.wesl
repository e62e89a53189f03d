// A particle that has stuck to a collider moves and turns with it.

import package::shared::emitter::SPENT_STICK;
import package::shared::particle::{STORES_ATTACHMENT, STORES_HISTORY, Attachment, ParticleState, Velocities};
import package::shared::step::{EffectSpace, Source};
import package::common::bindings::emitter_params;
import package::common::math::{UP, add_roll, invert, normalize_or, transform_point, transform_vector};
import package::common::rotation::{compose, normalize_rotation, rotate, rotation_between, twist_of};
import package::update::collision::sweep::{scenery_at, scenery_count};
import package::update::job::{job, step_seconds_of};

fn is_stuck(particle: ParticleState) -> bool {
    let collision = &emitter_params[job.emitter.row].collision;
    return STORES_HISTORY && particle.history.impacts > collision.max_bounces && collision.spent == SPENT_STICK;
}

// The scenery of an instance. If that is gone, the result is empty.
fn scenery_of(owner: u32) -> Source {
    for (var index = 0u; index < scenery_count(); index++) {
        let scenery = scenery_at(index);
        if scenery.owner == owner && scenery.is_scenery != 0u {
            return scenery;
        }
    }
    return Source();
}

fn attachment_at(position: vec3f, owner: u32) -> Attachment {
    return Attachment(transform_point(scenery_of(owner).space.to_effect, position), owner);
}

// What the step adds to a vector that is fixed in a space. It is exactly 0 if that has kept still.
fn swing_of(space: EffectSpace, v: vec3f) -> vec3f {
    let change = transform_vector(space.was_to_effect, v) - transform_vector(space.to_effect, v);
    return transform_vector(space.to_world, change);
}

fn turn_of(space: EffectSpace) -> vec4f {
    let right = vec3f(1.0, 0.0, 0.0);
    let tipped = rotation_between(UP, normalize_or(UP + swing_of(space, UP), UP));
    return compose(rotation_between(rotate(tipped, right), normalize_or(right + swing_of(space, right), right)), tipped);
}

// The particle lives through `share` of the step.
fn ride_collider(before: ParticleState, share: f32) -> ParticleState {
    var particle = before;
    particle.moved = vec3f(0.0);
    particle.spin = vec3f(0.0);
    particle.velocities = Velocities();
    let scenery = scenery_of(particle.attachment.owner);
    if STORES_ATTACHMENT && scenery.is_scenery != 0u {
        let space = scenery.space;
        let end = transform_point(space.to_world, particle.attachment.point);
        // This leaves out a teleport, for which the space has no other pose at the step's start.
        let change = transform_point(space.was_to_effect, end) - transform_point(space.to_effect, end);
        let moved = transform_vector(invert(space.was_to_effect), change);
        let mean = moved * (1.0 / step_seconds_of(job.emitter));
        let bend = swing_of(space, mean) * 0.5;
        particle.position = end - moved * (1.0 - share);
        particle.moved = moved * share;
        particle.velocities = Velocities(mean - bend, mean + bend);
        let turn = turn_of(space);
        particle.heading = normalize_or(rotate(turn, particle.heading), vec3f(0.0));
        particle.orientation = normalize_rotation(compose(turn, particle.orientation));
        particle.roll = add_roll(particle.roll, twist_of(turn));
    }
    particle.velocity = particle.velocities.end;
    return particle;
}
