// The births of one step, an invocation for each. They are packed across streams, so a thousand
// instances with one birth each cost what one instance with a thousand does.

@group(0) @binding(5) var<storage> batches: array<Batch>;

fn find_batch(birth: u32) -> u32 {
    var first = dispatch.first;
    for (var count = dispatch.count; count > 1u; count -= count / 2u) {
        let middle = first + count / 2u;
        first = select(first, middle, batches[middle].first_birth <= birth);
    }
    return first;
}

// In a stream each birth is a burst of its own.
fn rank_in(batch_index: u32, n: u32) -> Rank {
    if !has(FEATURE_ELABORATE) {
        return Rank(NEVER, NEVER, 0u);
    }
    let note = notes[batches[batch_index].notes + RANK_NOTE];
    if note.y == NEVER {
        return Rank(NEVER, NEVER, note.z + n);
    }
    return Rank(note.x + note.y * n, note.y, note.z);
}

fn nth_birth(batch_index: u32, n: u32) -> Mote {
    let batch = &batches[batch_index];
    let tick = birth_tick(batch.first_time, batch.interval, n);
    let t = f32(tick) * (1.0 / f32(dispatch.step_ticks));

    var pose = upright(1.0, batch.origin);
    if (batch.scale_pose & 0xffffu) == POSE_MOVING {
        pose = pose_between(batch.notes, t);
    } else if (batch.scale_pose & 0xffffu) == POSE_STILL {
        pose = note_affine(batch.notes);
    }
    var origin = origin_at(batch.emitter, pose, batch.notes, t);
    origin.time -= f32(dispatch.step_ticks - tick) * (1.0 / 720000.0);
    origin.speed = batch.speed;
    origin.size = from_short(batch.scale_pose >> 16u);

    let phase = saturate(batch.phase + batch.phase_step * f32(n));
    let moment = Moment(identify(batch.key, batch.first_serial + n), 0.0, phase, 0.0, rank_in(batch_index, n));
    let age_unit = emitters[batch.emitter].birth.age_unit;
    let lifetime = draw_lifetime(batch.emitter, moment, batch.life_factor + batch.life_factor_step * n);
    return give_birth(batch.emitter, origin, moment, batch.now - (dispatch.step_ticks - tick) / age_unit, lifetime);
}

@compute @workgroup_size(PAGE_SIZE)
fn emit(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let birth = unfold(group, groups) * PAGE_SIZE + lane;
    if birth >= dispatch.births {
        return;
    }
    let batch_index = find_batch(birth);
    let batch = &batches[batch_index];
    let n = birth - batch.first_birth;
    let offset = batch.first_serial % PAGE_SIZE + n;
    store_mote(entries[batch.first_entry + offset / PAGE_SIZE], offset % PAGE_SIZE, nth_birth(batch_index, n));
}
