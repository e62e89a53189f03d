// Counts each instance's live particles and finds their bounds. An invocation takes a whole page,
// which spares the atomics all but one in 64 of their work.

import package::shared::particle::PAGE_SIZE;
import package::shared::readback::InstanceStats;
import package::common::bindings::emitter_params;
import package::common::pages::{entry_count, page_entry};
import package::view::present::{draw_jobs, present};

var<storage, read_write> stats: array<InstanceStats>;

// Maps floats to integers that have the same order.
fn ordered_bits(point: vec3f) -> vec3u {
    let bits = bitcast<vec3u>(point);
    return select(bits | vec3u(0x80000000u), ~bits, bits >= vec3u(0x80000000u));
}

@compute @workgroup_size(64)
fn gather_stats(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= entry_count() {
        return;
    }
    let render = &emitter_params[draw_jobs[page_entry(id.x).job].emitter.row].render;
    let reach = select(0.5, render.thickness, render.pieces > 0u);
    var alive = 0u;
    var least = vec3u(0u);
    var greatest = vec3u(0u);
    for (var lane = 0u; lane < PAGE_SIZE; lane++) {
        let shown = present(id.x, lane);
        if shown.is_alive {
            alive++;
            least = max(least, ~ordered_bits(shown.position - reach * shown.size));
            greatest = max(greatest, ordered_bits(shown.position + reach * shown.size));
        }
    }
    let count = &stats[draw_jobs[page_entry(id.x).job].owner];
    atomicAdd(&count.alive, alive);
    for (var axis = 0u; axis < 3u; axis++) {
        atomicMax(&count.least[axis], least[axis]);
        atomicMax(&count.greatest[axis], greatest[axis]);
    }
}
