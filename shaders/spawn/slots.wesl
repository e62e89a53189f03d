// The kernels that get slots ready for births.

import package::shared::particle::{PAGE_COLUMNS, PAGE_SIZE};
import package::common::bindings::{pass_data, pool};
import package::common::pages::{Invocation, pool_address};
import package::common::particle::{store_newborn, vacant};
import package::update::job::{job, visit};

// Clears the new slots of an emitter whose births the GPU counts, since some may stay empty.
@compute @workgroup_size(PAGE_SIZE)
fn vacate(invocation: Invocation) {
    let here = visit(invocation);
    if here.is_active {
        store_newborn(here.entry, invocation.lane, vacant(job.emitter));
    }
}

fn page_at(pages: u32, index: u32) -> u32 {
    return pass_data[pages + index / 4u][index % 4u];
}

// Copies particles from the parts of pages that their emitter has outgrown.
@compute @workgroup_size(PAGE_SIZE)
fn unfold(invocation: Invocation) {
    let here = visit(invocation);
    let columns = PAGE_COLUMNS + countOneBits(here.entry.attributes);
    for (var column = 0u; here.is_active && column < columns; column++) {
        let index = column / PAGE_COLUMNS;
        let page = select(page_at(here.entry.attribute_pages, max(index, 1u) - 1u), here.entry.page, index == 0u);
        let word = pool[pool_address(page_at(job.data, index), column % PAGE_COLUMNS, invocation.lane)];
        pool[pool_address(page, column % PAGE_COLUMNS, invocation.lane)] = word;
    }
}
