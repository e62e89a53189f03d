// Particles against each other. Each is put in a hashed grid whose cells are as wide as the largest,
// and looks at the 27 cells around it. A bucket keeps the few with the lowest tickets, which comes
// out the same in any order and keeps the time linear. Tickets and buckets change with each step, so
// that none stays unseen. What they do to each other is left in the scratch for the step that
// follows, so that it can't push any through a wall.

const BUCKET_SIZE = 4u;
// For each slot: two buckets, then its change in velocity and in position.
const CROWD_WORDS = 14u;
const NOBODY = 0xffffffffu;

struct Body {
    is_present: bool,
    position: vec3f,
    velocity: vec3f,
    radius: f32,
}

fn body_at(job_index: u32, offset: u32) -> Body {
    let stream = jobs[job_index].stream;
    let mote = load_mote(stream, entries[dispatch.first + stream.slots.first_entry + offset / PAGE_SIZE], offset);
    let age = leg_of(stream, mote).x;
    let radius = radius_of(stream, mote, moment_at(stream, mote, age), emitters[stream.emitter].collision.crowd_share);
    let is_present = age < lifespan(stream, mote) && collides(job_index, mote);
    return Body(is_present, mote.particle.position, mote.particle.velocity, radius);
}

fn cell_of(job_index: u32, position: vec3f) -> vec3i {
    return integers(floor(clamp(position * jobs[job_index].inverse_cell, vec3f(-4e6), vec3f(4e6))));
}

fn crowd_words(job_index: u32, offset: u32) -> u32 {
    return jobs[job_index].scratch + (offset - jobs[job_index].stream.slots.begin) * CROWD_WORDS;
}

// From an offset to its ticket, and back.
fn shuffled(job_index: u32, bits: u32) -> u32 {
    return bits ^ (hash(jobs[job_index].step) >> 1u);
}

fn bucket_of(job_index: u32, cell: vec3i) -> u32 {
    let slots = jobs[job_index].stream.slots;
    let bits = bitcast<vec3u>(cell);
    let mixed = bits.x + bits.y * 0x9e3779b9u + bits.z * 0x2c1b3c6du;
    let bucket = multiply_high(hash(shuffled(job_index, mixed)), (slots.end - slots.begin) * 2u);
    return crowd_words(job_index, slots.begin + bucket / 2u) + (bucket % 2u) * BUCKET_SIZE;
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

// What `jostle` found.
fn jostling_of(job_index: u32, offset: u32) -> Flight {
    let at = crowd_words(job_index, offset) + 2u * BUCKET_SIZE;
    return Flight(load_vector(at + 3u), load_vector(at));
}

// Adds one contact to a particle's change in position and velocity.
//
// One pass a step can't hand a pile's weight down to the floor. So a particle that has stopped
// falling doesn't yield to those on top of it, and they get a little friction and no bounce.
fn meet(job_index: u32, so_far: Flight, body: Body, other: Body, normal: vec3f, overlap: f32) -> Flight {
    let stream = jobs[job_index].stream;
    let emitter = &emitters[stream.emitter];
    let gravity = emitter.acceleration + dispatch.gravity * emitter.gravity;
    let up = -unit_or(gravity, vec3f(0.0));
    let fall = magnitude(gravity) * (f32(stream.clock.step) * stream.clock.unit_seconds);
    let slow = fall * 6.0;
    let rise = inner(normal, up);
    let is_borne = abs(inner(select(body.velocity, other.velocity, rise > 0.0), up)) < slow;
    let lean = select(0.0, clamp(rise * 3.0, -1.0, 1.0), is_borne);
    let on_top = max(lean, 0.0);

    let ratio = body.radius * (1.0 / max(other.radius, 1e-12));
    let by_mass = 1.0 / (1.0 + min((ratio * ratio) * ratio, 1e30));
    let share = by_mass + select(by_mass, 1.0 - by_mass, lean > 0.0) * lean;

    let relative = other.velocity - body.velocity - so_far.velocity;
    let closing = inner(relative, normal);
    let is_settling = closing <= 0.0 || (closing < slow && abs(rise) > 0.05);
    let rebound = closing * select(emitter.collision.crowd_bounce, 1.0, is_settling);
    let kick = max(rebound * share + (fall * rise) * min(on_top, 0.7), 0.0);
    let rubbed = (relative - normal * closing) * min(on_top, 0.5);
    let push = max(overlap - inner(so_far.moved, normal), 0.0) * min(share, 0.8);
    return Flight(so_far.moved + normal * push, so_far.velocity + normal * kick + rubbed);
}

@compute @workgroup_size(PAGE_SIZE)
fn clear_grid(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let here = visit(unfold(group, groups), lane);
    for (var word = 0u; here.is_due && word < 2u * BUCKET_SIZE; word++) {
        atomicStore(&scratch[crowd_words(here.entry.job, here.offset) + word], NOBODY);
    }
}

@compute @workgroup_size(PAGE_SIZE)
fn fill_grid(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let here = visit(unfold(group, groups), lane);
    if !here.is_due {
        return;
    }
    let body = body_at(here.entry.job, here.offset);
    let bucket = bucket_of(here.entry.job, cell_of(here.entry.job, body.position));
    // Each place keeps the lesser of two and passes on the greater.
    var passed = select(NOBODY, shuffled(here.entry.job, here.offset), body.is_present);
    for (var place = 0u; place < BUCKET_SIZE && passed != NOBODY; place++) {
        passed = max(passed, atomicMin(&scratch[bucket + place], passed));
    }
}

@compute @workgroup_size(PAGE_SIZE)
fn jostle(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let here = visit(unfold(group, groups), lane);
    if !here.is_due {
        return;
    }
    let job = here.entry.job;
    let body = body_at(job, here.offset);
    let middle = cell_of(job, body.position);
    var response = Flight(vec3f(0.0), vec3f(0.0));

    // Later contacts have the last word, so one fixed order would push a pile to one side.
    let way = select(1, -1, jobs[job].step % 2u == 1u);
    for (var around = 0; body.is_present && around < 27; around++) {
        let cell = middle + (vec3i(around % 3, around / 3 % 3, around / 9) - 1) * way;
        let bucket = bucket_of(job, cell);
        for (var place = 0u; place < BUCKET_SIZE; place++) {
            let ticket = atomicLoad(&scratch[bucket + place]);
            if ticket == NOBODY {
                break;
            }
            let offset = shuffled(job, ticket);
            let other = body_at(job, offset);
            let away = body.position - other.position;
            let overlap = body.radius + other.radius - magnitude(away);
            // Two cells may share a bucket.
            if offset == here.offset || overlap <= 0.0 || any(cell_of(job, other.position) != cell) {
                continue;
            }
            // Two at one point part along a line that both agree on.
            let line = unit_or(hashed_vector(hash(max(offset, here.offset) - min(offset, here.offset))), UP);
            let normal = unit_or(away, select(line, -line, offset < here.offset));
            response = meet(job, response, body, other, normal, overlap);
        }
    }
    let at = crowd_words(job, here.offset) + 2u * BUCKET_SIZE;
    store_vector(at, response.velocity);
    store_vector(at + 3u, response.moved);
}
