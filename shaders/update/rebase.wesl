// Brings stored states up to the start of a step in which the force of analytic motion changes. It
// also carries them along when their anchor moves, or their emitter in local space.

import package::shared::particle::PAGE_SIZE;
import package::shared::step::load_rebase;
import package::common::analytic::analytic_flight;
import package::common::bindings::emitter_params;
import package::common::math::{add_roll, magnitude, normalize_or, transform_point, transform_vector};
import package::common::pages::Invocation;
import package::common::particle::{load_particle, store_changes};
import package::common::rotation::{compose, normalize_rotation};
import package::update::job::{job, visit};

@compute @workgroup_size(PAGE_SIZE)
fn rebase(invocation: Invocation) {
    let here = visit(invocation);
    if !here.is_active {
        return;
    }
    let emitter = job.emitter;
    let before = load_particle(emitter, here.entry, here.offset);
    var particle = before;
    // A child may be waiting for its birth.
    let age = emitter.clock.now - particle.born;
    let elapsed = select(min(age, emitter.clock.since_rebase), 0u, age >= 0x80000000u);
    let flown = analytic_flight(emitter.force, particle.velocity, f32(elapsed) * emitter.clock.unit_seconds);

    let carry = load_rebase(job.data);
    particle.position = transform_point(carry.transform, particle.position + flown.moved);
    // Drag never quite stops a particle, and what is left of its velocity is its heading.
    let least = normalize_or(particle.velocity, vec3f(0.0)) * 1e-10;
    particle.velocity = transform_vector(carry.transform, select(least, flown.velocity, elapsed == 0u || magnitude(flown.velocity) > 1e-10));
    particle.velocities.end = transform_vector(carry.transform, particle.velocities.end);
    particle.heading = normalize_or(transform_vector(carry.transform, particle.heading), vec3f(0.0));
    particle.course_axes = normalize_rotation(compose(carry.rotation, particle.course_axes));
    particle.path_point = transform_point(carry.transform, particle.path_point);
    if emitter_params[emitter.row].schedule.inherits_rotation != 0u {
        particle.carrier.orientation = normalize_rotation(compose(carry.rotation, particle.carrier.orientation));
        particle.carrier.roll = add_roll(particle.carrier.roll, carry.roll);
    }
    particle.roll = add_roll(particle.roll, carry.roll);
    particle.orientation = normalize_rotation(compose(carry.rotation, particle.orientation));
    store_changes(here.entry, invocation.lane, before, particle);
}
