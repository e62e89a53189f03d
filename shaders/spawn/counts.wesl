// Running totals over a job's slots, and the next free slot.
//
// The totals are a Fenwick tree. Sums of integers don't depend on their order, so it is the same on
// every adapter, and it needs no pass to scan it.

import package::shared::step::{Counting, Slots};
import package::common::bindings::pool;
import package::common::pages::pool_address;
import package::update::job::scratch;

// No pool has this many slots.
const LONGEST_STRIDE = 0x4000000u;

fn add_count(counting: Counting, index: u32, count: u32) {
    for (var node = index + 1u; count != 0u && node <= counting.leaves; node += node & (0u - node)) {
        atomicAdd(&scratch[counting.tree + node - 1u], count);
    }
}

fn count_before(counting: Counting, index: u32) -> u32 {
    var sum = 0u;
    for (var node = index; node != 0u; node &= node - 1u) {
        sum += atomicLoad(&scratch[counting.tree + node - 1u]);
    }
    return sum;
}

// Returns the index that counted the `nth` thing, and how many it counted before that.
fn find_counted(counting: Counting, nth: u32) -> vec2u {
    var index = 0u;
    var rest = nth;
    for (var stride = LONGEST_STRIDE; stride != 0u; stride /= 2u) {
        if index + stride <= counting.leaves {
            let count = atomicLoad(&scratch[counting.tree + index + stride - 1u]);
            index += select(0u, stride, count <= rest);
            rest -= select(0u, count, count <= rest);
        }
    }
    return vec2u(index, rest);
}

// The offset of the slot that the step's first birth takes.
fn first_free(counting: Counting, slots: Slots) -> u32 {
    let stored = pool[pool_address(counting.cursor, 0u, 0u)].x;
    let is_later = counting.is_new == 0u && bitcast<i32>(stored - counting.least_serial) > 0;
    return select(counting.least_serial, stored, is_later) - slots.first_serial;
}

// How many births a `max_count` has room for at the start of the step.
fn vacancies(counting: Counting) -> u32 {
    let living = select(pool[pool_address(counting.cursor, 0u, 0u)].y, 0u, counting.is_new != 0u);
    return counting.max_count - min(living, counting.max_count);
}
