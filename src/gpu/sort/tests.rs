//! Both kinds of sort against the standard library's, whatever the adapter.

use crate::internals::KeySorter;
use crate::shared::*;
use crate::testing::device;

const LEFT_OUT: u32 = u32::MAX;

fn with_both_kinds(test: impl Fn(&mut KeySorter)) {
    let device = device();
    for force_tiles in [false, true] {
        println!("with tiles forced: {force_tiles}");
        test(&mut KeySorter::new(&device, force_tiles));
    }
}

#[track_caller]
fn check(sorter: &mut KeySorter, keys: &[u32], by_key: bool) {
    let mut expected: Vec<_> = (0..keys.len() as u32).collect();
    expected.retain(|&index| keys[index as usize] != LEFT_OUT);
    if by_key {
        expected.sort_by_key(|&index| keys[index as usize]);
    }
    sorter.set_keys(keys).unwrap();
    sorter.sort(by_key).unwrap();
    assert!(sorter.order().unwrap() == expected, "wrong with {} keys", keys.len());
}

fn random_keys(count: u32) -> Vec<u32> {
    (0..count).map(|index| hash(index ^ count << 8).min(LEFT_OUT - 1)).collect()
}

#[test]
fn the_sort_is_right_around_every_tile_size() {
    // A page, a workgroup, a tile, a run, and a workgroup of runs.
    let edges =
        [1, 64, 256, TILE_SIZE, 2 * TILE_SIZE, TILE_SIZE + 16, RUN_GROUP * (TILE_SIZE + 16)];
    with_both_kinds(|sorter| {
        for count in edges.into_iter().chain([65_536]).flat_map(|edge| edge - 1..=edge + 1) {
            check(sorter, &random_keys(count), true);
        }
    });
}

#[test]
fn the_sort_is_right_at_the_full_capacity_of_default_limits() {
    let keys = random_keys(crate::gpu::support::max_particles(&device()));
    with_both_kinds(|sorter| check(sorter, &keys, true));
}

#[test]
fn tiles_are_scanned_right_when_there_are_more_of_them_than_lanes() {
    check(&mut KeySorter::new(&device(), true), &random_keys(257 * TILE_SIZE + 5), true);
}

#[test]
fn equal_keys_keep_their_order() {
    with_both_kinds(|sorter| {
        for mask in [0, 1, 0x0101_0101, 0xff00_0000] {
            let keys: Vec<_> = random_keys(10_000).iter().map(|key| key & mask).collect();
            check(sorter, &keys[..640], true);
            check(sorter, &keys, true);
        }
    });
}

#[test]
fn equal_keys_go_by_their_ties() {
    with_both_kinds(|sorter| {
        for (count, bits) in [(9_000, 3), (9_000, 12), (9_000, 20), (9_000, 31), (960, 3)] {
            let mut keys: Vec<_> = random_keys(count).iter().map(|key| key & 0x8000_1001).collect();
            let mut ties: Vec<_> =
                random_keys(count + 1)[1..].iter().map(|tie| tie >> (32 - bits)).collect();
            ties.iter_mut()
                .zip(&mut keys)
                .step_by(7)
                .for_each(|(tie, key)| (*tie, *key) = (LEFT_OUT, LEFT_OUT));
            let mut expected: Vec<_> = (0..count).filter(|index| index % 7 != 0).collect();
            expected.sort_by_key(|&index| (keys[index as usize], ties[index as usize]));
            sorter.set_keys(&keys).unwrap();
            sorter.set_ties(&ties, bits).unwrap();
            sorter.sort(true).unwrap();
            assert!(sorter.order().unwrap() == expected, "wrong with {bits} bits");
        }
    });
}

#[test]
fn keys_that_are_not_drawn_are_left_out() {
    with_both_kinds(|sorter| {
        for (count, kept_of_eight) in [(9_000, 0), (9_000, 1), (9_000, 7), (960, 0), (960, 5)] {
            let mut keys = random_keys(count);
            keys.iter_mut()
                .filter(|key| **key % 8 >= kept_of_eight)
                .for_each(|key| *key = LEFT_OUT);
            check(sorter, &keys, true);
            check(sorter, &keys, false);
        }
    });
}
