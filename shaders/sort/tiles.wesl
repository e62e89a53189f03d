// The sort for real GPUs: a workgroup ranks a tile of keys in shared memory and puts them in order
// there, so that it reads and writes memory in consecutive words. Digits have eight bits, and where
// there is something to do for each digit, lane `d` does it for digit `d`.

import package::shared::view::{KEY_NOT_DRAWN, TILE_SIZE};
import package::sort::pass::{counts, digit_of, index_at, indices_out, key_count, keys_in, keys_out, sort, totals};

const LANES = 256u;
const ROUNDS = TILE_SIZE / LANES;
const MASK_WORDS = LANES / 32u;

// While ranking, this has a bit for each digit and lane, set if the lane has that digit in this
// round. Afterwards it holds the sorted tile.
var<workgroup> tile_memory: array<atomic<u32>, TILE_SIZE>;
var<workgroup> per_digit: array<u32, LANES>;
var<workgroup> sums: array<u32, LANES>;
var<workgroup> shared_count: u32;

fn uniform_key_count(lane: u32) -> u32 {
    if lane == 0u {
        shared_count = key_count();
    }
    return workgroupUniformLoad(&shared_count);
}

// Returns the sum of the values of all earlier lanes, and the sum over all lanes.
fn prefix_sum(lane: u32, value: u32) -> vec2u {
    var sum = value;
    for (var stride = 1u; stride < LANES; stride *= 2u) {
        sums[lane] = sum;
        workgroupBarrier();
        if lane >= stride {
            sum += sums[lane - stride];
        }
        workgroupBarrier();
    }
    sums[lane] = sum;
    let total = workgroupUniformLoad(&sums[LANES - 1u]);
    return vec2u(sum - value, total);
}

fn key_at(place: u32, count: u32) -> u32 {
    if place < count {
        return keys_in[place];
    }
    return KEY_NOT_DRAWN;
}

@compute @workgroup_size(LANES)
fn count_tiles(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) lane: u32) {
    atomicStore(&tile_memory[lane], 0u);
    let count = uniform_key_count(lane);
    for (var round = 0u; round < ROUNDS; round++) {
        let key = key_at(tile.x * TILE_SIZE + round * LANES + lane, count);
        if key != KEY_NOT_DRAWN {
            atomicAdd(&tile_memory[digit_of(key)], 1u);
        }
    }
    workgroupBarrier();
    counts[lane * sort.blocks + tile.x] = atomicLoad(&tile_memory[lane]);
}

@compute @workgroup_size(LANES)
fn scan_tiles(@builtin(workgroup_id) digit: vec3u, @builtin(local_invocation_index) lane: u32) {
    let row = digit.x * sort.blocks;
    let share = (sort.blocks + LANES - 1u) / LANES;
    let end = min((lane + 1u) * share, sort.blocks);
    var own = 0u;
    for (var tile = lane * share; tile < end; tile++) {
        own += counts[row + tile];
    }
    let scanned = prefix_sum(lane, own);
    var sum = scanned.x;
    for (var tile = lane * share; tile < end; tile++) {
        let count = counts[row + tile];
        counts[row + tile] = sum;
        sum += count;
    }
    if lane == 0u {
        totals.digits[digit.x] = scanned.y;
    }
}

// Counts the earlier keys of the tile that have the same digit. It leaves the bit masks clear.
fn rank(key: u32, lane: u32) -> u32 {
    let digit = digit_of(key);
    let own_word = lane / 32u;
    let own_bit = 1u << (lane % 32u);
    if key != KEY_NOT_DRAWN {
        atomicOr(&tile_memory[own_word * LANES + digit], own_bit);
    }
    workgroupBarrier();

    var earlier = per_digit[digit];
    earlier += countOneBits(atomicLoad(&tile_memory[own_word * LANES + digit]) & (own_bit - 1u));
    for (var word = 0u; word < own_word; word++) {
        earlier += countOneBits(atomicLoad(&tile_memory[word * LANES + digit]));
    }
    workgroupBarrier();

    var this_round = 0u;
    for (var word = 0u; word < MASK_WORDS; word++) {
        this_round += countOneBits(atomicLoad(&tile_memory[word * LANES + lane]));
        atomicStore(&tile_memory[word * LANES + lane], 0u);
    }
    per_digit[lane] += this_round;
    workgroupBarrier();
    return earlier;
}

@compute @workgroup_size(LANES)
fn scatter_tiles(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) lane: u32) {
    let count = uniform_key_count(lane);
    if tile.x * TILE_SIZE >= count {
        return;
    }
    let digit_start = prefix_sum(lane, select(0u, totals.digits[lane], lane <= sort.digit_mask));
    if tile.x == 0u && lane == 0u && sort.is_first != 0u {
        totals.count = digit_start.y;
    }
    per_digit[lane] = 0u;
    for (var word = 0u; word < MASK_WORDS; word++) {
        atomicStore(&tile_memory[word * LANES + lane], 0u);
    }
    workgroupBarrier();

    let first = tile.x * TILE_SIZE + lane;
    var keys: array<u32, ROUNDS>;
    var places: array<u32, ROUNDS>;
    for (var round = 0u; round < ROUNDS; round++) {
        keys[round] = key_at(first + round * LANES, count);
    }
    for (var round = 0u; round < ROUNDS; round++) {
        places[round] = rank(keys[round], lane);
    }

    // Put the keys in order in shared memory.
    let in_tile = prefix_sum(lane, per_digit[lane]);
    per_digit[lane] = in_tile.x;
    workgroupBarrier();
    for (var round = 0u; round < ROUNDS; round++) {
        if keys[round] != KEY_NOT_DRAWN {
            places[round] += per_digit[digit_of(keys[round])];
            atomicStore(&tile_memory[places[round]], keys[round]);
        }
    }
    workgroupBarrier();

    // Write them out. Each digit's stretch of the tile goes to one stretch of the output.
    per_digit[lane] = digit_start.x + counts[lane * sort.blocks + tile.x] - in_tile.x;
    workgroupBarrier();
    var destinations: array<u32, ROUNDS>;
    for (var round = 0u; round < ROUNDS; round++) {
        let place = round * LANES + lane;
        let key = atomicLoad(&tile_memory[place]);
        destinations[round] = per_digit[digit_of(key)] + place;
        if place < in_tile.y && sort.is_last == 0u {
            keys_out[destinations[round]] = key;
        }
    }
    workgroupBarrier();

    // Move the indices in the same way.
    for (var round = 0u; round < ROUNDS; round++) {
        if keys[round] != KEY_NOT_DRAWN {
            atomicStore(&tile_memory[places[round]], index_at(first + round * LANES));
        }
    }
    workgroupBarrier();
    for (var round = 0u; round < ROUNDS; round++) {
        let place = round * LANES + lane;
        if place < in_tile.y {
            indices_out[destinations[round]] = atomicLoad(&tile_memory[place]);
        }
    }
}
