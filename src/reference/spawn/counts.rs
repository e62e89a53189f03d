//! The twin of `spawn/counts.wesl`.

use crate::reference::common::particle::{Pool, pool_address};
use crate::shared::*;

impl Counting {
    fn node(&self, node: u32) -> usize {
        (self.tree + node - 1) as usize
    }

    pub fn add_count(&self, scratch: &mut [u32], index: u32, count: u32) {
        let mut node = index + 1;
        while count != 0 && node <= self.leaves {
            scratch[self.node(node)] = scratch[self.node(node)].wrapping_add(count);
            node += node & node.wrapping_neg();
        }
    }

    pub fn count_before(&self, scratch: &[u32], index: u32) -> u32 {
        let (mut node, mut sum) = (index, 0u32);
        while node != 0 {
            sum = sum.wrapping_add(scratch[self.node(node)]);
            node &= node - 1;
        }
        sum
    }

    pub fn find_counted(&self, scratch: &[u32], nth: u32) -> (u32, u32) {
        let (mut index, mut rest) = (0, nth);
        for stride in (0..=self.leaves.ilog2()).rev().map(|bit| 1 << bit) {
            if index + stride <= self.leaves && scratch[self.node(index + stride)] <= rest {
                index += stride;
                rest -= scratch[self.node(index)];
            }
        }
        (index, rest)
    }

    pub fn first_free(&self, pool: &Pool, slots: Slots) -> u32 {
        let stored = pool[pool_address(self.cursor, 0, 0)].x;
        let is_later = self.is_new == 0 && stored.wrapping_sub(self.least_serial) as i32 > 0;
        if is_later { stored } else { self.least_serial }.wrapping_sub(slots.first_serial)
    }

    pub fn vacancies(&self, pool: &Pool) -> u32 {
        let living = if self.is_new != 0 { 0 } else { pool[pool_address(self.cursor, 0, 0)].y };
        self.max_count.saturating_sub(living)
    }
}
