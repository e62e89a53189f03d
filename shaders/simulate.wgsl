// One step for streams that can't coast.

@compute @workgroup_size(PAGE_SIZE)
fn simulate(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let here = visit(unfold(group, groups), lane);
    if !here.is_due {
        return;
    }
    let stream = jobs[here.entry.job].stream;
    let before = load_mote(stream, here.entry, here.offset);
    // One that dies within the step is flown until then.
    let leg = leg_of(stream, before);
    if leg.x >= lifespan(stream, before) {
        return;
    }
    var mote = step_mote(here.entry.job, before, here.offset, leg);
    // Particles from before their effect was replaced may have no history to die in.
    if has(FEATURE_HISTORY) && here.entry.history == NO_PAGE {
        mote.particle.lifetime = min(mote.particle.lifetime, mote.history.death);
    }
    store_mote(here.entry, lane, mote);
}
