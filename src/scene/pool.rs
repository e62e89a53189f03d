//! Which pages of particle storage are free.
//!
//! The host hands them out. A free list on the GPU would make slots, overflow and the order of
//! equal depths depend on scheduling.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use crate::shared::*;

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
    /// The pages that are cut into parts, each with a bit for each lane that is taken.
    divided: BTreeMap<u32, u64>,
    /// Those of them that have a free part, by their fold.
    with_room: BTreeSet<(u32, u32)>,
    parts: u32,
    /// What is given back when the round ends, since a kernel has yet to read it.
    pub parked: Vec<u32>,
}

/// The lanes of a page's first part.
fn lanes_of(fold: u32) -> u64 {
    u64::MAX >> (PAGE_SIZE - (PAGE_SIZE >> fold))
}

impl Pool {
    pub fn new(budget: u32) -> Self {
        Self { budget, ..Self::default() }
    }

    pub fn capacity(&self) -> u32 {
        self.capacity
    }

    pub fn taken(&self) -> u32 {
        self.capacity - self.free.len() as u32
    }

    /// A part counts as a page, since it has a job in each step and a page in each view as one does.
    pub fn used(&self) -> u32 {
        self.taken() - self.divided.len() as u32 + self.parts
    }

    /// How many more pages the budget allows.
    pub fn spare(&self) -> u64 {
        self.budget.saturating_sub(self.used()).into()
    }

    /// Returns how many of `count` pages can be taken, which is fewer when the budget is spent.
    pub fn make_room(&mut self, count: u64) -> u64 {
        let count = count.min(self.spare());
        let needed = u64::from(self.taken()) + count;
        if needed > u64::from(self.capacity) {
            self.grow(needed);
        }
        self.peak = self.peak.max(needed as u32);
        count
    }

    /// Takes one of the pages that `make_room` has promised, or with a `fold`, a part of one.
    pub fn take(&mut self, fold: u32) -> u32 {
        let known = self.with_room.range((fold, 0)..(fold + 1, 0)).next().map(|&(_, page)| page);
        let page = known.unwrap_or_else(|| self.free.pop().expect("room was made for it").0);
        if fold == 0 {
            return page;
        }
        let taken = self.divided.entry(page).or_default();
        let lane = taken.trailing_ones();
        *taken |= lanes_of(fold) << lane;
        match *taken {
            u64::MAX => self.with_room.remove(&(fold, page)),
            _ => self.with_room.insert((fold, page)),
        };
        self.parts += 1;
        page | lane << PAGE_BITS | fold << FOLD_SHIFT
    }

    pub fn give_back(&mut self, pages: impl IntoIterator<Item = u32>) {
        for part in pages {
            let (page, fold) = (part % (1 << PAGE_BITS), part >> FOLD_SHIFT);
            if let Some(taken) = self.divided.get_mut(&page).filter(|_| fold > 0) {
                *taken &= !(lanes_of(fold) << ((part >> PAGE_BITS) % PAGE_SIZE));
                self.parts -= 1;
                if *taken != 0 {
                    self.with_room.insert((fold, page));
                    continue;
                }
                self.divided.remove(&page);
                self.with_room.remove(&(fold, page));
            }
            self.free.push(Reverse(page));
        }
    }

    /// Growing copies the pool, so it goes in large strides, but stops at what is expected.
    fn grow(&mut self, needed: u64) {
        let wanted =
            if self.expected >= needed { self.expected.min(needed * 4) } else { needed * 3 / 2 };
        let capacity = wanted.min(self.budget.into()) as u32;
        self.give_back(self.capacity..capacity);
        self.capacity = capacity;
    }

    /// Shrinks the pool if half of it has been idle since the last call.
    pub fn trim(&mut self) {
        let mut is_free = vec![false; self.capacity as usize];
        self.free.iter().for_each(|&Reverse(page)| is_free[page as usize] = true);
        let top = is_free.iter().rposition(|is_free| !is_free).map_or(0, |page| page as u32 + 1);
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
        self.peak = self.taken();
    }
}
