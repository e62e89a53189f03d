// Volumes that end a particle's life, or that it wraps around in.

import package::shared::particle::{NEVER, ParticleState};
import package::common::bindings::emitter_params;
import package::common::interpolate::locate;
import package::common::math::{transform_point, transform_vector};
import package::update::collision::response::age_after;
import package::update::job::{effect_space, job};

// Ends a particle's life `share` of the way through its last move, unless it has ended sooner.
fn cut_short(alive: ParticleState, leg: vec2u, share: f32) -> ParticleState {
    var particle = alive;
    let age = age_after(leg, f32(leg.y - leg.x) * share);
    if age < particle.history.death {
        let back = locate(job.emitter, particle, age);
        particle.history.death = age;
        particle.position += back.moved;
        particle.moved += back.moved;
        particle.velocity = back.velocity;
        particle.velocities.end = back.velocity;
        // It doesn't live to make a later impact.
        particle.impact.age = select(particle.impact.age, NEVER, particle.impact.age > age);
    }
    return particle;
}

// How far through its last move a particle left the box that it dies outside of, or over 1.
fn share_in_bounds(particle: ParticleState) -> f32 {
    let collision = &emitter_params[job.emitter.row].collision;
    let to_effect = effect_space().to_effect;
    let end = transform_point(to_effect, particle.position) - collision.bounds;
    let beyond = abs(end) - collision.bounds_extent;
    let outward = transform_vector(to_effect, particle.moved) * sign(end);
    let back = select(vec3f(0.0), beyond * (1.0 / max(outward, vec3f(1e-20))), beyond > vec3f(0.0));
    return select(2.0, saturate(1.0 - max(back.x, max(back.y, back.z))), any(beyond > vec3f(0.0)));
}

fn wrap_around(free: ParticleState) -> ParticleState {
    let collision = &emitter_params[job.emitter.row].collision;
    var particle = free;
    let corner = job.camera + collision.wrap;
    let laps = floor((particle.position - corner) * (1.0 / max(collision.wrap_size, vec3f(1e-9))));
    let jump = select(vec3f(0.0), laps * collision.wrap_size, collision.wrap_size > vec3f(0.0));
    particle.position -= jump;
    particle.impact.position -= jump;
    return particle;
}
