// The sort for software adapters, where barriers are slow and caches large: each invocation works
// through a long run of keys by itself, with counters of its own.

import package::shared::view::{KEY_NOT_DRAWN, RUN_GROUP};
import package::sort::pass::{counts, digit_of, index_at, indices_out, key_count, keys_in, keys_out, sort, totals};

fn row_of(run: u32) -> u32 {
    return run * (sort.digit_mask + 1u);
}

@compute @workgroup_size(RUN_GROUP)
fn count_runs(@builtin(global_invocation_id) id: vec3u) {
    let row = row_of(id.x);
    for (var digit = 0u; digit <= sort.digit_mask; digit++) {
        counts[row + digit] = 0u;
    }
    let end = min((id.x + 1u) * sort.block_size, key_count());
    for (var place = id.x * sort.block_size; place < end; place++) {
        let key = keys_in[place];
        if key != KEY_NOT_DRAWN {
            counts[row + digit_of(key)]++;
        }
    }
}

@compute @workgroup_size(RUN_GROUP)
fn scan_runs(@builtin(global_invocation_id) id: vec3u) {
    let digit = id.x;
    if digit > sort.digit_mask {
        return;
    }
    var sum = 0u;
    for (var run = 0u; run < sort.blocks; run++) {
        let count = counts[row_of(run) + digit];
        counts[row_of(run) + digit] = sum;
        sum += count;
    }
    totals.digits[digit] = sum;
}

@compute @workgroup_size(RUN_GROUP)
fn scatter_runs(@builtin(global_invocation_id) id: vec3u) {
    let row = row_of(id.x);
    var sum = 0u;
    for (var digit = 0u; digit <= sort.digit_mask; digit++) {
        counts[row + digit] += sum;
        sum += totals.digits[digit];
    }
    if id.x == 0u && sort.is_first != 0u {
        totals.count = sum;
    }
    if sum == 0u {
        return;
    }
    let end = min((id.x + 1u) * sort.block_size, key_count());
    for (var place = id.x * sort.block_size; place < end; place++) {
        let key = keys_in[place];
        if key != KEY_NOT_DRAWN {
            let counter = row + digit_of(key);
            let destination = counts[counter];
            counts[counter] = destination + 1u;
            indices_out[destination] = index_at(place);
            if sort.is_last == 0u {
                keys_out[destination] = key;
            }
        }
    }
}
