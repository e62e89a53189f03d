//! The slots of one stream: a queue of pages in which each serial number has a known place.
//!
//! The host never learns when a particle dies. It does know when each must be dead, and gives pages
//! back then.

use std::collections::VecDeque;
use std::ops::Range;

use super::pool::Pool;
use crate::effect::Overflow;
use crate::program::Timing;
use crate::program::records::{PAGE_SIZE, PageEntry, Slots};

const PAGE: u64 = PAGE_SIZE as u64;

#[derive(Clone, Debug, Default)]
pub(super) struct Ring {
    /// The oldest serial number that may be alive.
    first: u64,
    /// The oldest that has storage. Later than `first` only after skipping ahead in time.
    stored: u64,
    next: u64,
    pages: VecDeque<u32>,
    /// When all that were born before a serial number are dead.
    expiries: VecDeque<(i64, u64)>,
}

/// What became of a batch of births.
pub(super) struct Admission {
    /// The serial numbers that they were given. Some may have been replaced at once.
    pub serials: Range<u64>,
    pub lost: u64,
}

impl Ring {
    pub fn starting_at(serial: u64) -> Self {
        Self { first: serial, stored: serial, next: serial, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    pub fn stored(&self) -> Range<u64> {
        self.stored..self.next
    }

    /// The serial number of the first page's first slot.
    pub fn base(&self) -> u64 {
        self.stored / PAGE * PAGE
    }

    pub fn top_page(&self) -> Option<u32> {
        self.pages.iter().copied().max()
    }

    /// Lists the pages for the job that will have the index `job`.
    pub fn list(&self, job: u32, entries: &mut Vec<PageEntry>) -> Slots {
        let first_entry = entries.len() as u32;
        let (older, newer) = self.pages.as_slices();
        entries.extend(older.iter().map(|&page| PageEntry { page, job }));
        entries.extend(newer.iter().map(|&page| PageEntry { page, job }));
        let base = self.base();
        let [begin, end] = [self.stored, self.next].map(|serial| (serial - base) as u32);
        Slots { first_entry, first_serial: base as u32, begin, end }
    }

    /// The pages that hold some stored serial numbers.
    pub fn pages_of(&self, serials: Range<u64>) -> impl Iterator<Item = u32> {
        let [first, last] =
            [serials.start, serials.end - 1].map(|serial| ((serial - self.base()) / PAGE) as usize);
        (first..=last).map(|index| self.pages[index])
    }

    pub fn clear(&mut self, pool: &mut Pool) {
        self.drop_before(self.next, pool);
    }

    /// Lets go of the particles that must be dead by `tick`.
    pub fn expire(&mut self, tick: i64, pool: &mut Pool) {
        if self.expiries.front().is_some_and(|&(expiry, _)| expiry <= tick) {
            self.drop_before(self.first_alive_at(tick), pool);
        }
    }

    fn first_alive_at(&self, tick: i64) -> u64 {
        let expired = self.expiries.iter().take_while(|&&(expiry, _)| expiry <= tick);
        expired.last().map_or(self.first, |&(_, end)| end)
    }

    fn drop_before(&mut self, serial: u64, pool: &mut Pool) {
        self.first = self.first.max(serial);
        while self.expiries.front().is_some_and(|&(_, end)| end <= self.first) {
            self.expiries.pop_front();
        }
        if self.first > self.stored {
            let passed = (self.first / PAGE - self.stored / PAGE) as usize;
            let freed = if self.first >= self.next { self.pages.len() } else { passed };
            if freed > 0 {
                pool.give_back(self.pages.drain(..freed));
            }
            self.stored = self.first;
        }
    }

    /// How many of `count` births in the step that ends at `tick` an emitter that waits can take.
    fn room_for(&self, count: u64, timing: &Timing, tick: i64) -> u64 {
        match timing.max_count.filter(|_| timing.overflow == Overflow::Wait) {
            Some(most) => count.min(most.saturating_sub(self.next - self.first_alive_at(tick))),
            None => count,
        }
    }

    /// Finds slots for `count` births in the step that ends at `tick`.
    pub fn admit(&mut self, count: u64, timing: &Timing, tick: i64, pool: &mut Pool) -> Admission {
        let start = self.next;
        let wanted_end = start + self.room_for(count, timing, tick);
        let mut replaced = 0;
        if let (Some(most), Overflow::ReplaceOldest) = (timing.max_count, timing.overflow) {
            let oldest_kept = wanted_end.saturating_sub(most);
            replaced = oldest_kept.saturating_sub(self.first_alive_at(tick));
            self.drop_before(oldest_kept, pool);
            self.next = self.next.max(self.stored);
        }
        if wanted_end > self.next {
            let missing = (wanted_end - self.base()).div_ceil(PAGE) - self.pages.len() as u64;
            if missing > 0 {
                self.pages.extend(pool.take(missing));
            }
            let room_until = self.base() + self.pages.len() as u64 * PAGE;
            self.next = self.next.max(wanted_end.min(room_until));
        }
        Admission { serials: start..self.next, lost: replaced + count - (self.next - start) }
    }

    /// Counts births without storing them, while skipping ahead. Returns how many were let in.
    pub fn admit_unstored(&mut self, count: u64, timing: &Timing, tick: i64) -> u64 {
        let admitted = self.room_for(count, timing, tick);
        self.next += admitted;
        self.stored = self.next;
        admitted
    }

    /// Notes that all born so far are dead by `tick`, or by an earlier note's time if that is later.
    pub fn expire_at(&mut self, tick: i64) {
        self.expiries.push_back((tick, self.next));
    }
}
