// Collisions between an emitter's particles. Each is put in a hashed grid whose cells are as wide
// as the largest particle, and tests the 27 cells around it. A bucket keeps the few with the lowest
// tickets, which is the same in any order and keeps the time linear. Tickets and buckets change
// each step, so that no particle stays unseen. The responses are left in the scratch for
// `simulate`, which sweeps them against the colliders, so that none pushes a particle through a
// wall.

import package::shared::particle::PAGE_SIZE;
import package::shared::step::{BUCKET_SIZE, SCRATCH_PER_SLOT};
import package::common::analytic::Flight;
import package::common::bindings::emitter_params;
import package::common::interpolate::leg_of;
import package::common::math::{UP, integers, magnitude, multiply_high, normalize_or};
import package::common::pages::{Invocation, page_entry};
import package::common::particle::{lifespan, load_particle, moment_at};
import package::common::random::{hash, hashed_vector};
import package::update::collision::response::{collides, radius_of};
import package::update::job::{dispatch, job, scratch, step_seconds_of, visit};

const NO_TICKET = 0xffffffffu;

struct Body {
    is_present: bool,
    position: vec3f,
    velocity: vec3f,
    radius: f32,
}

fn body_at(offset: u32) -> Body {
    let emitter = job.emitter;
    let particle = load_particle(emitter, page_entry(dispatch.first + emitter.slots.first_entry + offset / PAGE_SIZE), offset);
    let age = leg_of(emitter, particle).x;
    let radius = radius_of(emitter, particle, moment_at(emitter, particle, age), emitter_params[emitter.row].collision.self_size_share);
    let is_present = age < lifespan(emitter, particle) && collides(particle);
    return Body(is_present, particle.position, particle.velocity, radius);
}

fn cell_of(position: vec3f) -> vec3i {
    return integers(floor(clamp(position * job.inverse_cell, vec3f(-4e6), vec3f(4e6))));
}

fn scratch_of(offset: u32) -> u32 {
    return job.scratch + (offset - job.emitter.slots.begin) * SCRATCH_PER_SLOT;
}

// Maps a slot's offset to its ticket, and a ticket back to its offset.
fn shuffled(bits: u32) -> u32 {
    return bits ^ (hash(job.step) >> 1u);
}

fn bucket_of(cell: vec3i) -> u32 {
    let slots = job.emitter.slots;
    let bits = bitcast<vec3u>(cell);
    let mixed = bits.x + bits.y * 0x9e3779b9u + bits.z * 0x2c1b3c6du;
    let bucket = multiply_high(hash(shuffled(mixed)), (slots.end - slots.begin) * 2u);
    return scratch_of(slots.begin + bucket / 2u) + (bucket % 2u) * BUCKET_SIZE;
}

fn load_vector(at: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(atomicLoad(&scratch[at]), atomicLoad(&scratch[at + 1u]), atomicLoad(&scratch[at + 2u])));
}

fn store_vector(at: u32, v: vec3f) {
    let bits = bitcast<vec3u>(v);
    atomicStore(&scratch[at], bits.x);
    atomicStore(&scratch[at + 1u], bits.y);
    atomicStore(&scratch[at + 2u], bits.z);
}

// The change in position and velocity that `self_collide` found for a slot.
fn contact_response(offset: u32) -> Flight {
    let at = scratch_of(offset) + 2u * BUCKET_SIZE;
    return Flight(load_vector(at + 3u), load_vector(at));
}

// Adds one contact to a particle's change in position and velocity.
//
// One pass a step can't carry a pile's weight down to the floor. So a particle that has stopped
// falling doesn't yield to those on top of it, and they get a little friction and no bounce.
fn add_contact(sum: Flight, body: Body, other: Body, normal: vec3f, overlap: f32) -> Flight {
    let emitter = job.emitter;
    let params = &emitter_params[emitter.row];
    let gravity = params.acceleration + job.gravity * params.gravity;
    let up = -normalize_or(gravity, vec3f(0.0));
    let fall = magnitude(gravity) * step_seconds_of(emitter);
    let slow = fall * 6.0;
    let rise = dot(normal, up);
    let is_supported = abs(dot(select(body.velocity, other.velocity, rise > 0.0), up)) < slow;
    let lean = select(0.0, clamp(rise * 3.0, -1.0, 1.0), is_supported);
    let on_top = max(lean, 0.0);

    let ratio = body.radius * (1.0 / max(other.radius, 1e-12));
    let by_mass = 1.0 / (1.0 + min((ratio * ratio) * ratio, 1e30));
    let share = by_mass + select(by_mass, 1.0 - by_mass, lean > 0.0) * lean;

    let relative = other.velocity - body.velocity - sum.velocity;
    let closing = dot(relative, normal);
    let is_inelastic = closing <= 0.0 || (closing < slow && abs(rise) > 0.05);
    let rebound = closing * select(params.collision.self_bounce, 1.0, is_inelastic);
    let impulse = max(rebound * share + (fall * rise) * min(on_top, 0.7), 0.0);
    let friction = (relative - normal * closing) * min(on_top, 0.5);
    let push = max(overlap - dot(sum.moved, normal), 0.0) * min(share, 0.8);
    return Flight(sum.moved + normal * push, sum.velocity + normal * impulse + friction);
}

@compute @workgroup_size(PAGE_SIZE)
fn clear_grid(invocation: Invocation) {
    let here = visit(invocation);
    for (var word = 0u; here.is_active && word < 2u * BUCKET_SIZE; word++) {
        atomicStore(&scratch[scratch_of(here.offset) + word], NO_TICKET);
    }
}

@compute @workgroup_size(PAGE_SIZE)
fn fill_grid(invocation: Invocation) {
    let here = visit(invocation);
    if !here.is_active {
        return;
    }
    let body = body_at(here.offset);
    let bucket = bucket_of(cell_of(body.position));
    // Each place in the bucket keeps the lower of two tickets and passes on the higher.
    var passed = select(NO_TICKET, shuffled(here.offset), body.is_present);
    for (var place = 0u; place < BUCKET_SIZE && passed != NO_TICKET; place++) {
        passed = max(passed, atomicMin(&scratch[bucket + place], passed));
    }
}

@compute @workgroup_size(PAGE_SIZE)
fn self_collide(invocation: Invocation) {
    let here = visit(invocation);
    if !here.is_active {
        return;
    }
    let body = body_at(here.offset);
    let middle = cell_of(body.position);
    var response = Flight(vec3f(0.0), vec3f(0.0));

    // Later contacts override earlier ones, so a fixed order would push a pile to one side.
    let order = select(1, -1, job.step % 2u == 1u);
    for (var around = 0; body.is_present && around < 27; around++) {
        let cell = middle + (vec3i(around % 3, around / 3 % 3, around / 9) - 1) * order;
        let bucket = bucket_of(cell);
        for (var place = 0u; place < BUCKET_SIZE; place++) {
            let ticket = atomicLoad(&scratch[bucket + place]);
            if ticket == NO_TICKET {
                break;
            }
            let offset = shuffled(ticket);
            let other = body_at(offset);
            let away = body.position - other.position;
            let overlap = body.radius + other.radius - magnitude(away);
            // Two cells may share a bucket.
            if offset == here.offset || overlap <= 0.0 || any(cell_of(other.position) != cell) {
                continue;
            }
            // Two particles at the same point separate along a line that both agree on.
            let line = normalize_or(hashed_vector(hash(max(offset, here.offset) - min(offset, here.offset))), UP);
            let normal = normalize_or(away, select(line, -line, offset < here.offset));
            response = add_contact(response, body, other, normal, overlap);
        }
    }
    let at = scratch_of(here.offset) + 2u * BUCKET_SIZE;
    store_vector(at, response.velocity);
    store_vector(at + 3u, response.moved);
}
