// One pass of a stable radix sort, in three dispatches: count each block's digits, scan the counts,
// scatter. No workgroup waits for another and no subgroup size is assumed, since both hang or
// corrupt on some GPUs. `tiles.wesl` and `runs.wesl` are two ways to do the dispatches.
//
// The first pass also compacts: it numbers the keys and leaves out those that aren't drawn.

import package::shared::view::{GATHER_GROUP, SortPass};

struct Totals {
    // How many keys are left after compaction.
    count: u32,
    digits: array<u32>,
}

var<uniform> sort: SortPass;
var<storage> keys_in: array<u32>;
var<storage> indices_in: array<u32>;
var<storage, read_write> keys_out: array<u32>;
var<storage, read_write> indices_out: array<u32>;
// For each block and digit, the count of keys. The scan replaces it with that of earlier blocks.
var<storage, read_write> counts: array<u32>;
var<storage, read_write> totals: Totals;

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

// Between a sort by one key and a sort by another, this puts the second keys in the order so far.
@compute @workgroup_size(GATHER_GROUP)
fn gather_keys(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) lane: u32) {
    let place = (group.y * groups.x + group.x) * GATHER_GROUP + lane;
    if place < totals.count {
        keys_out[place] = keys_in[indices_in[place]];
    }
}
