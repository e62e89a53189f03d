// Brings stored states up to the start of a step in which a coast's forces change, and carries them
// along when their anchor moves, or their emitter in local space.

@compute @workgroup_size(PAGE_SIZE)
fn settle(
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
    var mote = load_mote(stream, here.entry, here.offset);
    // A child may be waiting for its birth.
    let age = stream.clock.now - mote.particle.born;
    let coasted = select(min(age, stream.clock.coasted), 0u, age >= 0x80000000u);
    let coast = coast_for(stream.coast, mote.particle.velocity, f32(coasted) * stream.clock.unit_seconds);

    let carry = note_affine(job.notes);
    mote.particle.position = transform_point(carry, mote.particle.position + coast.moved);
    mote.particle.velocity = transform_vector(carry, coast.velocity);
    mote.extra.orientation = unit_turn(compose(floats(notes[job.notes + 4u]), mote.extra.orientation));
    store_mote(here.entry, lane, mote);
}
