// Writes out each slot as it is shown, for tools and tests to read back.

struct Inspection {
    position: vec3f,
    // All bits set if the slot holds no live particle.
    age: u32,
    velocity: vec3f,
    size: f32,
    color: vec4f,
    orientation: vec4f,
}

@group(0) @binding(0) var<uniform> dispatch: Dispatch;
@group(0) @binding(6) var<storage, read_write> inspections: array<Inspection>;

@compute @workgroup_size(PAGE_SIZE)
fn inspect(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let index = unfold(group, groups);
    if index >= dispatch.count {
        return;
    }
    let shown = present(index, lane);
    let age = select(0xffffffffu, shown.age, shown.is_alive);
    let job = entries[index].job;
    inspections[index * PAGE_SIZE + lane] =
        Inspection(shown.position, age, shown.velocity, shown.size, present_color(job, shown), present_orientation(job, shown));
}
