// Writes an emitter's live particles into the host's buffer, in the order of their slots. An
// invocation takes a whole page.

import package::shared::particle::PAGE_SIZE;
import package::shared::readback::ExportedParticle;
import package::common::math::{transform_point, transform_vector};
import package::common::pages::{begin_exact_arithmetic, entry_count, page_entry};
import package::view::present::{draw_jobs, present, present_color, present_orientation};

struct ExportList {
    count: u32,
    particles: array<ExportedParticle>,
}

var<storage, read_write> exported: ExportList;
// For each page, the live particles on it, and then those on the pages before it.
var<storage, read_write> page_counts: array<u32>;

@compute @workgroup_size(64)
fn count_exports(@builtin(global_invocation_id) id: vec3u) {
    if id.x < entry_count() {
        var alive = 0u;
        for (var lane = 0u; lane < PAGE_SIZE; lane++) {
            alive += u32(present(id.x, lane).is_alive);
        }
        page_counts[id.x] = alive;
    }
}

// Even a full pool has so few pages that one invocation can add them up.
@compute @workgroup_size(1)
fn sum_exports() {
    var sum = 0u;
    for (var page = 0u; page < entry_count(); page++) {
        let alive = page_counts[page];
        page_counts[page] = sum;
        sum += alive;
    }
    exported.count = min(sum, arrayLength(&exported.particles));
}

// A job's `pose` takes its anchor's space to the host's world.
@compute @workgroup_size(64)
fn write_exports(@builtin(global_invocation_id) id: vec3u) {
    begin_exact_arithmetic();
    if id.x >= entry_count() {
        return;
    }
    let job_index = page_entry(id.x).job;
    let to_host = draw_jobs[job_index].pose;
    var index = page_counts[id.x];
    for (var lane = 0u; lane < PAGE_SIZE && index < arrayLength(&exported.particles); lane++) {
        let shown = present(id.x, lane);
        if shown.is_alive {
            let orientation = present_orientation(job_index, shown);
            exported.particles[index] = ExportedParticle(
                transform_point(to_host, shown.position),
                f32(shown.age) * draw_jobs[job_index].emitter.clock.unit_seconds,
                transform_vector(to_host, shown.velocity),
                shown.moment.lifetime,
                present_color(job_index, shown),
                vec4f(transform_vector(to_host, orientation.xyz), orientation.w),
                shown.size,
                shown.moment.identity,
                array(shown.particle.authored_0, shown.particle.authored_1, shown.particle.authored_2),
            );
            index++;
        }
    }
}
