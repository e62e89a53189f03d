// The births of one step, an invocation for each. They are packed across streams, so a thousand
// instances with one birth each cost what one instance with a thousand does.

@group(0) @binding(0) var<uniform> dispatch: Dispatch;
@group(0) @binding(4) var<storage, read_write> particles: array<Particle>;
@group(0) @binding(6) var<storage> batches: array<Batch>;

fn find_batch(birth: u32) -> u32 {
    var first = dispatch.first;
    for (var count = dispatch.count; count > 1u; count -= count / 2u) {
        let middle = first + count / 2u;
        first = select(first, middle, batches[middle].first_birth <= birth);
    }
    return first;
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
    let slot = entries[batch.first_entry + offset / PAGE_SIZE].page * PAGE_SIZE + offset % PAGE_SIZE;
    particles[slot] = give_birth(batch_index, batch.skipped + n, identify(batch.key, batch.first_serial + n));
}
