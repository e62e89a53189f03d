// The births of sub-emitters, with an invocation for each of their slots.

import package::shared::emitter::{FRAME_EFFECT, FRAME_PARENT, ON_COLLISION, ON_LIFE};
import package::shared::particle::{NEVER, PAGE_SIZE, ParticleState, Velocities};
import package::shared::step::{EmitterState, load_pose_pair};
import package::shared::tables::{CHANNEL_CHANCE, load_affine};
import package::shared::variant::{FEATURE_COMPLEX_BIRTH, FEATURE_PARENT_MOTION};
import package::common::analytic::Flight;
import package::common::appearance::{color_at, size_at};
import package::common::bindings::emitter_params;
import package::common::interpolate::{leg_of, locate, spun_back};
import package::common::math::{UP, handedness_of, roll_of, transform_point};
import package::common::packing::unpack_normal;
import package::common::pages::{Invocation, is_in_use, page_entry};
import package::common::particle::{identity_of, lifespan, load_particle, moment_at, newborn, store_newborn};
import package::common::random::random;
import package::common::rotation::{Basis, axes_of, rotation_between, to_basis, turn_basis};
import package::common::value::{Moment, at_birth, over_emitter};
import package::spawn::birth::{give_birth, sample_lifetime};
import package::spawn::origin::{Origin, origin_at};
import package::spawn::schedule::{DueBirth, due_in_life, due_of_event};
import package::update::job::{job, job_at, scratch, step_seconds_of, visit};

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
    origin.velocity = select(since_stored.velocity, parent.impact.rebound, schedule.trigger == ON_COLLISION);
    origin.velocity += carry * (1.0 / step_seconds_of(parent_emitter));
    origin.speed = job.link.speed;
    origin.size = select(job.link.size, size * job.link.size_per_parent, schedule.inherits_size != 0u);
    if schedule.inherits_color != 0u {
        origin.tint = color_at(parent_emitter, parent, moment);
    }
    if FEATURE_COMPLEX_BIRTH && schedule.frame != FRAME_EFFECT {
        let is_parent = schedule.frame == FRAME_PARENT;
        let of_effect = Basis(origin.rotation, handedness_of(pose));
        let on_surface = turn_basis(of_effect, rotation_between(UP, to_basis(of_effect, unpack_normal(parent.impact.normal))));
        let spun = spun_back(parent_emitter, parent, age);
        let basis = Basis(select(on_surface.rotation, spun.orientation, is_parent), of_effect.handedness);
        origin.rotation = basis.rotation;
        origin.pose = axes_of(basis, origin.scale, pose.origin);
        origin.shape_pose = axes_of(basis, select(origin.scale, size, is_parent), pose.origin);
        origin.roll = select(roll_of(origin.pose), spun.roll, is_parent);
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
    return particle;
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
    let parent_offset = job.link.first_parent + (job.link.first_in_group + here.offset) / schedule.slots_per_parent;
    let place = (job.link.first_in_group + here.offset) % schedule.slots_per_parent;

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

    if is_in_use(parent_emitter.slots, parent_offset) {
        let parent = load_particle(parent_emitter, page_entry(parent_emitter.slots.first_entry + parent_offset / PAGE_SIZE), parent_offset);
        var due: DueBirth;
        if schedule.trigger == ON_LIFE {
            due = due_in_life(schedule, parent_emitter, parent, emitter.key, place);
        } else {
            due = due_of_event(schedule, parent_emitter, parent, parent_emitter.slots.first_serial + parent_offset, emitter.key, place);
        }
        var moment = Moment(0u, 0.0, saturate(due.phase), 0.0, due.rank);
        var carried_from = 0u;
        if due.is_due && random(due.seed, CHANNEL_CHANCE) < at_birth(schedule.chance, moment) {
            let lag = (parent_emitter.clock.now - parent.born - due.age) * job.link.parent_unit;
            let born = emitter.clock.now - lag / emitter_params[emitter.row].birth.age_unit + due.wait;
            // The slot's previous child is lost if it is alive or still waiting to be born.
            if bitcast<i32>(particle.born + lifespan(emitter, particle) - emitter.clock.now) > 0 && particle.lifetime != 0u {
                atomicAdd(&scratch[arrayLength(&scratch) - 1u - here.entry.job], 1u);
            }
            moment.identity = identity_of(emitter, here.offset, born);
            let life = emitter_params[emitter.row].birth.life;
            let lifetime = sample_lifetime(emitter.row, moment, u32(min(over_emitter(life, moment) * life.least, 2147483648.0)));
            var origin = origin_of_child(parent_emitter, parent, due.age);
            origin.time += f32(bitcast<i32>(born - emitter.clock.now)) * emitter.clock.unit_seconds;
            particle = give_birth(emitter.row, origin, moment, born, lifetime);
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
