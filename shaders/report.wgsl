// Lists the step's collisions and deaths for the host, which puts them in order.

fn tell(here: Visit, kind: u32, mote: Mote, age: u32, position: vec3f, velocity: vec3f) {
    let index = atomicAdd(&scratch[0], 1u);
    if index >= MOST_REPORTS {
        return;
    }
    let lag = jobs[here.entry.job].stream.clock.now - mote.particle.born - age;
    var record = array(
        word_of(position, here.entry.job),
        word_of(velocity, here.offset),
        vec4u(kind, lag, mote.particle.born, select(0u, mote.history.normal, kind == REPORT_COLLISION)),
    );
    for (var word = 0u; word < REPORT_WORDS; word++) {
        atomicStore(&scratch[FIRST_REPORT + index * REPORT_WORDS + word], record[word / 4u][word % 4u]);
    }
}

@compute @workgroup_size(PAGE_SIZE)
fn report(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let here = visit(unfold(group, groups), lane);
    if !here.is_due {
        return;
    }
    let stream = jobs[here.entry.job].stream;
    let wanted = emitters[stream.emitter].reports;
    let mote = load_mote(stream, here.entry, here.offset);
    if (wanted & REPORT_COLLISION) != 0u && has_just_struck(stream, mote) {
        tell(here, REPORT_COLLISION, mote, mote.history.impact_age, mote.history.impact, mote.history.rebound);
    }
    let end = lifespan(stream, mote);
    if (wanted & REPORT_DEATH) != 0u && is_recent(stream, mote, end) {
        let since_stored = locate(stream, mote, end);
        tell(here, REPORT_DEATH, mote, end, mote.particle.position + since_stored.moved, since_stored.velocity);
    }
}
