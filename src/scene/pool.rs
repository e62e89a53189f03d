//! Which pages of particle storage are free.
//!
//! The host hands them out. A free list on the GPU would make slots, overflow and the order of
//! equal depths depend on scheduling.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Clone, Debug, Default)]
pub(crate) struct Pool {
    /// The lowest page goes first, so that the top of the pool drains and can be given back.
    free: BinaryHeap<Reverse<u32>>,
    capacity: u32,
    pub budget: u32,
    /// About how many pages the present instances will come to need.
    pub expected: u64,
    /// The most pages in use since the last trim.
    peak: u32,
}

impl Pool {
    pub fn new(budget: u32) -> Self {
        Self { budget, ..Self::default() }
    }

    pub fn capacity(&self) -> u32 {
        self.capacity
    }

    pub fn used(&self) -> u32 {
        self.capacity - self.free.len() as u32
    }

    /// Returns how many of `count` pages can be taken, which is fewer when the budget is spent.
    pub fn make_room(&mut self, count: u64) -> u64 {
        let needed = u64::from(self.used()).saturating_add(count).min(self.budget.into());
        if needed > u64::from(self.capacity) {
            self.grow(needed);
        }
        self.peak = self.peak.max(needed as u32);
        count.min(self.free.len() as u64)
    }

    /// Takes one of the pages that `make_room` has promised.
    pub fn take(&mut self) -> u32 {
        self.free.pop().expect("room was made for it").0
    }

    pub fn give_back(&mut self, pages: impl IntoIterator<Item = u32>) {
        self.free.extend(pages.into_iter().map(Reverse));
    }

    /// Growing copies the pool, so it goes in large strides, but stops at what is expected.
    fn grow(&mut self, needed: u64) {
        let wanted =
            if self.expected >= needed { self.expected.min(needed * 4) } else { needed * 3 / 2 };
        let capacity = wanted.min(self.budget.into()) as u32;
        self.give_back(self.capacity..capacity);
        self.capacity = capacity;
    }

    /// Shrinks the pool if half of it has been idle since the last call. `top` is one past the
    /// highest page in use.
    pub fn trim(&mut self, top: u32) {
        let expected = self.expected.min(self.capacity.into()) as u32;
        let wanted = top.max(expected).max(self.peak);
        if wanted <= self.capacity / 2 {
            self.free.retain(|&Reverse(page)| page < wanted);
            self.free.shrink_to_fit();
            self.capacity = wanted;
        }
        self.forget_peak();
    }

    pub fn forget_peak(&mut self) {
        self.peak = self.used();
    }
}
