// Counts each instance's live particles and finds their bounds. An invocation takes a whole page,
// which spares the atomics all but one in 64 of their work.

// Corners are kept as integers that order as their floats do, the least one inverted, so that a
// cleared buffer is an empty box.
struct Headcount {
    alive: atomic<u32>,
    least: array<atomic<u32>, 3>,
    greatest: array<atomic<u32>, 3>,
}

@group(0) @binding(0) var<uniform> dispatch: Dispatch;
@group(0) @binding(6) var<storage, read_write> headcounts: array<Headcount>;

fn ordered(point: vec3f) -> vec3u {
    let bits = bitcast<vec3u>(point);
    return select(bits | vec3u(0x80000000u), ~bits, bits >= vec3u(0x80000000u));
}

@compute @workgroup_size(64)
fn survey(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= dispatch.count {
        return;
    }
    var alive = 0u;
    var least = vec3u(0u);
    var greatest = vec3u(0u);
    for (var lane = 0u; lane < PAGE_SIZE; lane++) {
        let shown = present(id.x, lane);
        if shown.is_alive {
            alive++;
            least = max(least, ~ordered(shown.position - 0.5 * shown.size));
            greatest = max(greatest, ordered(shown.position + 0.5 * shown.size));
        }
    }
    let count = &headcounts[jobs[entries[id.x].job].owner];
    atomicAdd(&count.alive, alive);
    for (var axis = 0u; axis < 3u; axis++) {
        atomicMax(&count.least[axis], least[axis]);
        atomicMax(&count.greatest[axis], greatest[axis]);
    }
}
