// Finding slots in the pool. A workgroup takes one page, so its invocations share everything but
// the particle itself.

import package::shared::particle::{FOLD_SHIFT, PAGE_BITS, PAGE_COLUMNS, PAGE_SIZE};
import package::shared::step::{PAGE_ENTRY_WORDS, PageEntry, Slots, load_page_entry, load_sections};
import package::common::bindings::{guard_zero, pass_data};

struct Invocation {
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
}

// A dispatch has at most 65,535 workgroups in each dimension, so long ones are folded into rows.
fn group_index(invocation: Invocation) -> u32 {
    return invocation.group.y * invocation.groups.x + invocation.group.x;
}

fn begin_exact_arithmetic() {
    guard_zero = load_sections(0u).has_baton >> 1u;
}

fn entry_count() -> u32 {
    return load_sections(0u).entry_count;
}

fn page_entry(index: u32) -> PageEntry {
    return load_page_entry(load_sections(0u).entries + index * PAGE_ENTRY_WORDS);
}

// Where a lane's slot is among all the slots of its job's pages.
fn slot_offset(slots: Slots, entry: u32, lane: u32) -> u32 {
    return (entry - slots.first_entry) * PAGE_SIZE + lane;
}

fn is_in_use(slots: Slots, offset: u32) -> bool {
    return offset >= slots.begin && offset < slots.end;
}

fn pool_address(page: u32, column: u32, lane: u32) -> u32 {
    let first = ((page % (1u << PAGE_BITS)) * PAGE_COLUMNS + column) * PAGE_SIZE + (page >> PAGE_BITS) % PAGE_SIZE;
    return first + (lane & ((PAGE_SIZE - 1u) >> (page >> FOLD_SHIFT)));
}

// The attributes that an emitter stores fill the columns of its attribute pages, with no gaps.
fn attribute_address(entry: PageEntry, word: u32, lane: u32) -> u32 {
    let column = countOneBits(entry.attributes & ((1u << word) - 1u));
    let page = column / PAGE_COLUMNS;
    return pool_address(pass_data[entry.attribute_pages + page / 4u][page % 4u], column % PAGE_COLUMNS, lane);
}
