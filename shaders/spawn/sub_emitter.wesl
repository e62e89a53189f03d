// The births of sub-emitters, with an invocation for each of their slots.
//
// Where children are many and sure, each parent owns a group of slots, and one that has children
// repeatedly cycles through its group. Otherwise they are counted, and take the next free slots in
// the order of their parents.

import package::shared::emitter::{FRAME_EFFECT, FRAME_PARENT, ON_COLLISION, SubEmitterSchedule};
import package::shared::particle::{NEVER, PAGE_SIZE, ParticleState, StoredId, Velocities, stores_carrier, stores_id};
import package::shared::readback::FOUND_REPLACED;
import package::shared::step::{EmitterState, load_counting, load_pose_pair};
import package::shared::tables::{CHANNEL_CHANCE, load_affine};
import package::shared::variant::{FEATURE_BIRTHS_IN_LIFE, FEATURE_COMPLEX_BIRTH, FEATURE_COUNTED_BIRTHS, FEATURE_PARENT_MOTION, uses_slot_reuse};
import package::common::analytic::Flight;
import package::common::appearance::{color_at, size_at};
import package::common::bindings::emitter_params;
import package::common::interpolate::{leg_of, locate, spun_back};
import package::common::math::{handedness_of, transform_point};
import package::common::packing::unpack_normal;
import package::common::pages::{Invocation, is_in_use, page_entry};
import package::common::particle::{holds_place, identity_of, lifespan, load_particle, moment_at, newborn, store_newborn};
import package::common::random::{hash, identify, random};
import package::common::rotation::{Basis, axes_of};
import package::common::value::{at_birth, moment_of_birth, over_emitter};
import package::spawn::birth::give_birth;
import package::spawn::carrier::{Swing, swing_child};
import package::spawn::counts::{count_before, find_counted, first_free};
import package::spawn::origin::{Origin, facing_surface, origin_at, with_rotation};
import package::spawn::schedule::{DueBirth, due_in_life, due_of_event, event_count, event_number, slots_for_event};
import package::update::collision::impact_log::at_impact;
import package::update::job::{finding, job, job_at, scratch, step_seconds_of, visit};

// Parents in local space are stored as if their emitter had already made the whole step's move.
// This is how far that move took a point, for children that don't follow the emitter too.
fn local_space_move(point: vec3f) -> vec3f {
    let undo_move = job_at(job.link.parent).data;
    if undo_move == NEVER {
        return vec3f(0.0);
    }
    return point - transform_point(load_affine(undo_move), point);
}

fn in_steps(emitter: EmitterState, age: u32) -> f32 {
    return f32(age) * (1.0 / f32(emitter.clock.step));
}

// The parent's position, axes, size and colour at the age of its event.
fn origin_of_child(parent_emitter: EmitterState, parent: ParticleState, age: u32) -> Origin {
    let schedule = &emitter_params[job.emitter.row].schedule;
    let since_stored = locate(parent_emitter, parent, age);
    let moment = moment_at(parent_emitter, parent, age);
    let size = size_at(parent_emitter, parent, moment);

    var pose = load_pose_pair(job.data).end;
    pose.origin = parent.position + since_stored.moved;
    if schedule.trigger == ON_COLLISION {
        pose.origin = parent.impact.position;
    }
    let carry = local_space_move(pose.origin);
    pose.origin -= carry * in_steps(parent_emitter, parent_emitter.clock.now - parent.born - age);
    var origin = origin_at(job.emitter.row, pose, job.data, 1.0);
    origin.home = load_pose_pair(job.data).end;
    origin.velocity = select(since_stored.velocity, parent.impact.rebound, schedule.trigger == ON_COLLISION);
    origin.velocity += carry * (1.0 / step_seconds_of(parent_emitter));
    origin.speed = job.link.speed;
    origin.authored = array(parent.authored_0, parent.authored_1, parent.authored_2);
    origin.size = select(job.link.size, size * job.link.size_per_parent, schedule.inherits_size != 0u);
    if schedule.inherits_color != 0u {
        origin.tint = color_at(parent_emitter, parent, moment);
    }
    if FEATURE_COMPLEX_BIRTH && schedule.frame != FRAME_EFFECT {
        let is_parent = schedule.frame == FRAME_PARENT;
        let spun = spun_back(parent_emitter, parent, age);
        origin = with_rotation(origin, select(facing_surface(origin, unpack_normal(parent.impact.normal)), spun.orientation, is_parent));
        origin.shape_pose = axes_of(Basis(origin.rotation, handedness_of(pose)), select(origin.scale, size, is_parent), pose.origin);
        origin.roll = select(origin.roll, spun.roll, is_parent);
        origin.is_shape_moved = is_parent;
    }
    return origin;
}

// Where a parent is at an age within the step, from where it ends the step, and how fast it goes.
fn parent_at(emitter: EmitterState, parent: ParticleState, age: u32) -> Flight {
    let leg = leg_of(emitter, parent);
    if leg.x >= lifespan(emitter, parent) {
        return Flight();
    }
    let lived = clamp(age, leg.x, leg.y);
    let flown = locate(emitter, parent, lived);
    let carry = local_space_move(parent.position + flown.moved);
    let velocity = flown.velocity + carry * (1.0 / step_seconds_of(emitter));
    return Flight(flown.moved - carry * in_steps(emitter, leg.y - lived), select(velocity, vec3f(0.0), age > leg.y));
}

// Moves a child with its parent from that age of the parent's until the child's birth. The rest of
// the move is left in `moved`, and the velocities at its end and its start, for `simulate` to apply.
fn follow_parent(emitter: EmitterState, parent: ParticleState, child: ParticleState, since: u32) -> ParticleState {
    let now = emitter.clock.now - parent.born;
    let clock = job.emitter.clock;
    let lived = u32(clamp(bitcast<i32>(clock.now - child.born), 0, i32(clock.step)));
    let lag = lived * emitter_params[job.emitter.row].birth.age_unit / job.link.parent_unit;
    var ages = vec3u(since, max(now - min(lag, now), since), now);
    var first: Flight;
    var birth: Flight;
    var last: Flight;
    for (var round = 0u; round < 3u; round++) {
        first = birth;
        birth = last;
        last = parent_at(emitter, parent, ages[round]);
    }
    var particle = child;
    particle.position += birth.moved - first.moved;
    particle.moved = last.moved - birth.moved;
    particle.velocities = Velocities(last.velocity, select(birth.velocity, child.velocities.end, lived == clock.step));
    let leg = leg_of(emitter, parent);
    if stores_carrier(job.emitter.attributes) && leg.x < lifespan(emitter, parent) {
        let offset = child.position - (parent.position + first.moved);
        particle = swing_child(emitter, parent, particle, Swing(offset, clamp(ages, vec3u(leg.x), vec3u(leg.y)), lived < clock.step, ages.z <= leg.y));
    }
    return particle;
}

// Whose child a slot is to have: a parent's offset, and a place among that parent's slots. The place
// is `NEVER` if the slot can have no birth in this step.
fn claim_of(offset: u32, child: ParticleState, parents: EmitterState, slots_per_parent: u32) -> vec2u {
    if !FEATURE_COUNTED_BIRTHS {
        let index = job.link.first_in_group + offset;
        return vec2u(job.link.first_parent + index / slots_per_parent, index % slots_per_parent);
    }
    let counting = load_counting(job.counting);
    let nth = offset - first_free(counting, job.emitter.slots);
    if nth < count_before(counting, counting.leaves) {
        return find_counted(counting, nth) + vec2u(parents.slots.begin, 0u);
    }
    return vec2u(select(NEVER, child.id.parent - parents.slots.first_serial, FEATURE_PARENT_MOTION && child.lifetime != 0u), NEVER);
}

// Which of a parent's `events` a place is for, and which of its children. That is `NEVER` for none.
fn event_for(schedule: SubEmitterSchedule, parents: EmitterState, parent: ParticleState, claim: vec2u, events: u32) -> vec2u {
    if FEATURE_COUNTED_BIRTHS {
        var found = vec2u(0u, claim.y);
        for (; found.x + 1u < events && claim.y != NEVER; found.x++) {
            let slots = slots_for_event(schedule, load_counting(job.counting), parents, at_impact(parents, parent, claim.x, found.x, events));
            if found.y < slots {
                break;
            }
            found.y -= slots;
        }
        return found;
    }
    let per_event = max(schedule.count + schedule.count_span, 1u);
    let last = event_number(schedule, parent);
    let later = (last - claim.y / per_event) % (schedule.slots_per_parent / per_event);
    return select(vec2u(0u, NEVER), vec2u(events - 1u - later, claim.y % per_event), last >= claim.y / per_event && later < events);
}

// A child is known by its parent, its event and its place, so its slot makes no difference to it.
fn id_of_child(parent: ParticleState, parent_slot: u32, serial: u32, event: u32, born: u32) -> StoredId {
    let emitter = job.emitter;
    let is_reused = uses_slot_reuse(emitter.features);
    let generation = select(hash(parent.id.generation) + event, born / emitter.clock.step + hash(event), is_reused);
    let key = select(emitter.key, hash(emitter.key + generation), is_reused || generation != 0u);
    return StoredId(serial, generation, identify(key, serial), parent_slot);
}

@compute @workgroup_size(PAGE_SIZE)
fn spawn(invocation: Invocation) {
    let here = visit(invocation);
    if !here.is_active {
        return;
    }
    let emitter = job.emitter;
    let schedule = emitter_params[emitter.row].schedule;
    let parent_emitter = job_at(job.link.parent).emitter;

    // A new slot has stale data. It starts dead, with its birth as far from now as possible.
    let is_new = here.offset >= job.link.first_new;
    var particle = newborn(emitter.clock.now + 0x80000000u, 0u, 0u);
    if !is_new {
        particle = load_particle(emitter, here.entry, here.offset);
    }
    var is_changed = is_new || FEATURE_PARENT_MOTION;
    if FEATURE_PARENT_MOTION {
        particle.moved = vec3f(0.0);
        particle.velocities.start = vec3f(0.0);
    }

    let claim = claim_of(here.offset, particle, parent_emitter, schedule.slots_per_parent);
    if is_in_use(parent_emitter.slots, claim.x) {
        let parent = load_particle(parent_emitter, page_entry(parent_emitter.slots.first_entry + claim.x / PAGE_SIZE), claim.x);
        let parent_slot = parent_emitter.slots.first_serial + claim.x;
        let parent_serial = select(parent_slot, parent.id.serial, stores_id(parent_emitter.attributes));
        var at_event = parent;
        var place = claim.y;
        var due: DueBirth;
        if FEATURE_BIRTHS_IN_LIFE {
            due = due_in_life(schedule, parent_emitter, parent, emitter.key, place);
        } else {
            let events = event_count(schedule, parent_emitter, claim.x);
            let event = event_for(schedule, parent_emitter, parent, claim, events);
            at_event = at_impact(parent_emitter, parent, claim.x, event.x, events);
            place = select(place, event.y, FEATURE_COUNTED_BIRTHS);
            due = due_of_event(schedule, parent_emitter, at_event, parent_serial, emitter.key, event.y);
        }
        var moment = moment_of_birth(0u, saturate(due.phase), due.rank);
        var carried_from = 0u;
        if due.is_due && random(due.seed, CHANNEL_CHANCE) < at_birth(schedule.chance, moment) * job.share {
            let lag = (parent_emitter.clock.now - parent.born - due.age) * job.link.parent_unit;
            let born = emitter.clock.now - lag / emitter_params[emitter.row].birth.age_unit + due.wait;
            if holds_place(emitter, particle) {
                atomicAdd(&scratch[finding(here.entry.job, FOUND_REPLACED)], 1u);
            }
            let event = select(0u, event_number(schedule, at_event), FEATURE_COUNTED_BIRTHS);
            let id = id_of_child(parent, parent_slot, parent_serial * schedule.slots_per_parent + place, event, born);
            moment.identity = select(identity_of(emitter, here.offset, born), id.identity, stores_id(emitter.attributes));
            let life = emitter_params[emitter.row].birth.life;
            let share = u32(min(over_emitter(life, moment) * life.least, 2147483648.0));
            var origin = origin_of_child(parent_emitter, at_event, due.age);
            origin.time += f32(bitcast<i32>(born - emitter.clock.now)) * emitter.clock.unit_seconds;
            particle = give_birth(emitter.row, origin, moment, born, share);
            particle.id = id;
            is_changed = true;
            carried_from = due.age;
        }
        if FEATURE_PARENT_MOTION {
            particle = follow_parent(parent_emitter, parent, particle, carried_from);
        }
    }
    if is_changed {
        store_newborn(here.entry, invocation.lane, particle);
    }
}
