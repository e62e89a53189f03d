// Writes out each slot as it is shown, for tools and tests to read back.

import package::shared::particle::{NEVER, PAGE_SIZE};
import package::shared::readback::Inspection;
import package::common::pages::{Invocation, begin_exact_arithmetic, entry_count, group_index, page_entry};
import package::view::present::{present, present_color, present_orientation};

var<storage, read_write> inspections: array<Inspection>;

@compute @workgroup_size(PAGE_SIZE)
fn inspect(invocation: Invocation) {
    begin_exact_arithmetic();
    let lane = invocation.lane;
    let index = group_index(invocation);
    if index >= entry_count() {
        return;
    }
    let shown = present(index, lane);
    let age = select(NEVER, shown.age, shown.is_alive);
    let job = page_entry(index).job;
    inspections[index * PAGE_SIZE + lane] =
        Inspection(shown.position, age, shown.velocity, shown.size, present_color(job, shown), present_orientation(job, shown));
}
