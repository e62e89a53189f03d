//! The slots of one stream: a queue of pages in which each serial number has a known place.
//!
//! The host never learns when a particle dies. It does know when each must be dead, and gives pages
//! back then.

use std::collections::VecDeque;
use std::hint::black_box;
use std::ops::Range;

use super::pool::Pool;
use crate::effect::Overflow;
use crate::program::Timing;
use crate::program::features::{FEATURE_EXTRA, FEATURE_HISTORY};
use crate::program::records::{NO_PAGE, PAGE_SIZE, PageEntry, Slots};

const PAGE: u64 = PAGE_SIZE as u64;

#[derive(Clone, Debug)]
pub(super) struct Ring {
    /// The oldest serial number that may be alive.
    first: u64,
    /// The oldest that has storage. Later than `first` only after skipping ahead in time.
    stored: u64,
    next: u64,
    /// Of particles and of their two companions, and which of those there are.
    pages: VecDeque<[u32; 3]>,
    kinds: [bool; 3],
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
    /// With the companion pages that `features` ask for.
    pub fn new(features: u32, serial: u64) -> Self {
        let kinds = [true, features & FEATURE_EXTRA != 0, features & FEATURE_HISTORY != 0];
        let (pages, expiries) = Default::default();
        Self { first: serial, stored: serial, next: serial, pages, kinds, expiries }
    }

    /// The pages that 64 slots take.
    pub fn width(&self) -> u64 {
        self.kinds.into_iter().map(u64::from).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    pub fn stored(&self) -> Range<u64> {
        self.stored..self.next
    }

    /// The serial number of the first slot of the first page that these are in.
    pub fn base_of(serials: &Range<u64>) -> u64 {
        serials.start / PAGE * PAGE
    }

    pub fn top_page(&self) -> Option<u32> {
        self.pages.iter().flatten().copied().filter(|&page| page != NO_PAGE).max()
    }

    /// Lists the pages of some stored serial numbers, for the job that will have the index `job`.
    pub fn list(&self, serials: Range<u64>, job: u32, entries: &mut Vec<PageEntry>) -> Slots {
        let (first_entry, base) = (entries.len() as u32, Self::base_of(&serials));
        let entry = |&[page, extra, history]: &[u32; 3]| PageEntry { page, extra, history, job };
        let first = (serials.start / PAGE - self.stored / PAGE) as usize;
        match (serials.end - base).div_ceil(PAGE) as usize {
            _ if serials.is_empty() => {}
            1 => entries.push(entry(&self.pages[first])),
            count => entries.extend(self.pages.range(first..first + count).map(entry)),
        }
        let [begin, end] = [serials.start, serials.end].map(|serial| (serial - base) as u32);
        Slots { first_entry, first_serial: base as u32, begin, end }
    }

    /// Brings the ends of its queues into the cache.
    #[inline]
    pub fn fetch(&self) {
        black_box([self.expiries.front(), self.expiries.back()].map(|end| end.map(|it| it.0)));
        black_box(self.pages.back().map(|pages| pages[0]));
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
                pool.give_back(self.pages.drain(..freed).flatten().filter(|&page| page != NO_PAGE));
            }
            (self.stored, self.next) = (self.first, self.next.max(self.first));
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
        }
        self.extend_to(wanted_end, pool);
        Admission { serials: start..self.next, lost: replaced + count - (self.next - start) }
    }

    /// Makes slots up to the serial number `end`, or as many as the budget allows.
    pub fn extend_to(&mut self, end: u64, pool: &mut Pool) {
        let base = Self::base_of(&self.stored());
        let room_until = |ring: &Self| base + ring.pages.len() as u64 * PAGE;
        if end > self.next.max(room_until(self)) {
            let width = self.width();
            let count = pool
                .make_room((end - room_until(self)).div_ceil(PAGE).saturating_mul(width))
                / width;
            let take = |_| self.kinds.map(|is_kept| if is_kept { pool.take() } else { NO_PAGE });
            self.pages.extend((0..count).map(take));
        }
        self.next = self.next.max(end.min(room_until(self)));
    }

    /// Whether it has particles, and they will all be dead by `tick`.
    pub fn is_over_by(&self, tick: i64) -> bool {
        self.expiries.back().is_some_and(|&(expiry, _)| expiry <= tick)
    }

    /// Forgets the births from `serial` on, but for those `kept`: their count, and when they are dead.
    pub fn take_back(&mut self, serial: u64, kept: Option<(u64, i64)>, pool: &mut Pool) {
        self.next = self.next.min(serial + kept.map_or(0, |(count, _)| count));
        while self.expiries.back().is_some_and(|&(_, end)| end > serial) {
            self.expiries.pop_back();
        }
        if let Some((_, expiry)) = kept.filter(|_| self.next > serial) {
            self.expire_at(expiry);
        }
        let stored = self.stored();
        let needed = if stored.is_empty() {
            0
        } else {
            (stored.end - Self::base_of(&stored)).div_ceil(PAGE)
        };
        pool.give_back(
            self.pages.drain(needed as usize..).flatten().filter(|&page| page != NO_PAGE),
        );
    }

    /// Leaves out the serial numbers before this, if it has none of them.
    pub fn skip_to(&mut self, serial: u64, pool: &mut Pool) {
        if self.is_empty() {
            self.drop_before(serial, pool);
        }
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
        self.expire_before(self.next, tick);
    }

    pub fn expire_before(&mut self, serial: u64, tick: i64) {
        self.expiries.push_back((tick, serial));
    }
}
