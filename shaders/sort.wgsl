// One pass of a stable radix sort, in three dispatches: count each block's digits, scan the counts,
// scatter. No workgroup waits for another and no subgroup size is assumed, since both hang or
// corrupt on some GPUs. `sort_tiles.wgsl` and `sort_runs.wgsl` are two ways to do the dispatches.
//
// The first pass also compacts: it numbers the keys and leaves out those that aren't drawn.

const SKIPPED = 0xffffffffu;

struct SortPass {
    shift: u32,
    digit_mask: u32,
    // How many keys there are before compaction.
    slots: u32,
    // Keys in one block, and how many blocks `slots` makes.
    block_size: u32,
    blocks: u32,
    is_first: u32,
    is_last: u32,
}

struct Totals {
    // How many keys are left after compaction.
    count: u32,
    digits: array<u32, 2048>,
}

@group(0) @binding(0) var<uniform> sort: SortPass;
@group(0) @binding(1) var<storage> keys_in: array<u32>;
@group(0) @binding(2) var<storage> indices_in: array<u32>;
@group(0) @binding(3) var<storage, read_write> keys_out: array<u32>;
@group(0) @binding(4) var<storage, read_write> indices_out: array<u32>;
// For each block and digit: first how many keys, then how many in earlier blocks.
@group(0) @binding(5) var<storage, read_write> counts: array<u32>;
@group(0) @binding(6) var<storage, read_write> totals: Totals;

fn key_count() -> u32 {
    if sort.is_first != 0u {
        return sort.slots;
    }
    return totals.count;
}

fn digit_of(key: u32) -> u32 {
    return (key >> sort.shift) & sort.digit_mask;
}

fn index_at(place: u32) -> u32 {
    if sort.is_first != 0u {
        return place;
    }
    return indices_in[place];
}
