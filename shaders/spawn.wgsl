// The births of sub-emitters, an invocation for each of their slots.

// Parents in local space are stored as if their emitter had made the whole step's move already.
// This is how far that move took a point, for children that don't go with the emitter too.
fn swept(job_index: u32, point: vec3f) -> vec3f {
    let way_back = jobs[jobs[job_index].kin.parent].notes;
    if way_back == NEVER {
        return vec3f(0.0);
    }
    return point - transform_point(note_affine(way_back), point);
}

fn in_steps(stream: Stream, age: u32) -> f32 {
    return f32(age) * (1.0 / f32(stream.clock.step));
}

// The parent's place, axes and looks at its event.
fn origin_of_child(job_index: u32, parent_stream: Stream, parent: Mote, age: u32) -> Origin {
    let job = &jobs[job_index];
    let litter = &emitters[job.stream.emitter].litter;
    let since_stored = locate(parent_stream, parent, age);
    let moment = moment_at(parent_stream, parent, age);
    let size = size_at(parent_stream, parent, moment);

    var pose = note_affine(job.notes);
    pose.origin = parent.particle.position + since_stored.moved;
    if litter.trigger == ON_COLLISION {
        pose.origin = parent.history.impact;
    }
    let sweep = swept(job_index, pose.origin);
    pose.origin -= sweep * in_steps(parent_stream, parent_stream.clock.now - parent.particle.born - age);
    var origin = origin_at(job.stream.emitter, pose, job.notes, 1.0);
    origin.velocity = select(since_stored.velocity, parent.history.rebound, litter.trigger == ON_COLLISION);
    origin.velocity += sweep * (1.0 / (f32(parent_stream.clock.step) * parent_stream.clock.unit_seconds));
    origin.speed = job.kin.speed;
    origin.size = select(job.kin.size, size * job.kin.size_per_parent, litter.inherits_size != 0u);
    if litter.inherits_color != 0u {
        origin.tint = color_at(parent_stream, parent, moment);
    }
    if has(FEATURE_ELABORATE) && litter.frame != FRAME_EFFECT {
        let is_parent = litter.frame == FRAME_PARENT;
        let on_surface = turn_between(UP, unpack_normal(parent.history.normal));
        origin.turn = select(on_surface, orientation_at(parent_stream, parent, age), is_parent);
        origin.pose = axes_of(origin.turn, origin.scale, pose.origin);
        origin.shape_pose = axes_of(origin.turn, select(origin.scale, size, is_parent), pose.origin);
        origin.is_shape_moved = is_parent;
    }
    return origin;
}

// How far a parent went from that age until the end of the step, or of its life.
fn moved_since(job_index: u32, stream: Stream, parent: Mote, age: u32) -> vec3f {
    let leg = leg_of(stream, parent);
    if leg.x >= lifespan(stream, parent) {
        return vec3f(0.0);
    }
    let start = clamp(age, leg.x, leg.y);
    let end = locate(stream, parent, leg.y).moved;
    let sweep = swept(job_index, parent.particle.position + end) * in_steps(stream, leg.y - start);
    return (end - locate(stream, parent, start).moved) + sweep;
}

@compute @workgroup_size(PAGE_SIZE)
fn spawn(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let here = visit(unfold(group, groups), lane);
    if !here.is_due {
        return;
    }
    let job = &jobs[here.entry.job];
    let stream = job.stream;
    let litter = emitters[stream.emitter].litter;
    let parent_stream = jobs[job.kin.parent].stream;
    let parent_offset = job.kin.first_parent + (job.kin.skew + here.offset) / litter.group;
    let place = (job.kin.skew + here.offset) % litter.group;

    // A new slot holds what another stream left there. Dead, and as far from its birth as can be.
    let is_fresh = here.offset >= job.kin.fresh;
    var mote = plain_mote(Particle(vec3f(0.0), stream.clock.now + 0x80000000u, vec3f(0.0), 0u, vec3f(0.0), 0u), 0u);
    if !is_fresh {
        mote = load_mote(stream, here.entry, here.offset);
    }
    var is_changed = is_fresh || has(FEATURE_CARRIED);
    var carried = vec3f(0.0);

    if is_in_use(parent_stream.slots, parent_offset) {
        let parent = load_mote(parent_stream, entries[parent_stream.slots.first_entry + parent_offset / PAGE_SIZE], parent_offset);
        var due: Due;
        if litter.trigger == ON_LIFE {
            due = due_in_life(litter, parent_stream, parent, stream.key, place);
        } else {
            due = due_of_event(litter, parent_stream, parent, parent_stream.slots.first_serial + parent_offset, stream.key, place);
        }
        var moment = Moment(0u, 0.0, saturate(due.phase), 0.0, due.rank);
        var carried_from = 0u;
        if due.is_due && random(due.seed, CHANNEL_CHANCE) < at_birth(litter.chance, moment) {
            let lag = (parent_stream.clock.now - parent.particle.born - due.age) * job.kin.parent_unit;
            let born = stream.clock.now - lag / emitters[stream.emitter].birth.age_unit + due.wait;
            // Alive, or still to be born.
            if bitcast<i32>(mote.particle.born + lifespan(stream, mote) - stream.clock.now) > 0 && mote.particle.lifetime != 0u {
                atomicAdd(&scratch[arrayLength(&scratch) - 1u - here.entry.job], 1u);
            }
            moment.identity = identity_of(stream, here.offset, born);
            let life = emitters[stream.emitter].birth.life;
            let lifetime = draw_lifetime(stream.emitter, moment, u32(min(over_emitter(life, moment) * life.least, 2147483648.0)));
            var origin = origin_of_child(here.entry.job, parent_stream, parent, due.age);
            origin.time += f32(bitcast<i32>(born - stream.clock.now)) * stream.clock.unit_seconds;
            mote = give_birth(stream.emitter, origin, moment, born, lifetime);
            is_changed = true;
            carried_from = due.age;
        }
        if has(FEATURE_CARRIED) {
            carried = moved_since(here.entry.job, parent_stream, parent, carried_from);
        }
    }
    if has(FEATURE_CARRIED) {
        // The step takes it from here, but not for a child that is waiting for its birth.
        let is_waiting = stream.clock.now - mote.particle.born >= 0x80000000u;
        mote.particle.position += select(vec3f(0.0), carried, is_waiting);
        mote.particle.moved = carried;
    }
    if is_changed {
        store_mote(here.entry, lane, mote);
    }
}
