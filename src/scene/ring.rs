//! The slots of one emitter: a queue of pages in which each serial number has a known place.
//!
//! The host never learns when a particle dies. It does know when each must be dead, and gives pages
//! back then.

use std::collections::VecDeque;

use super::{Losses, PassData, Pool};
use crate::compile::Timing;
use crate::effect::Overflow;
use crate::shared::*;

/// A run of serial numbers. An emitter's n-th birth has the serial number n.
pub(crate) type Serials = std::ops::Range<u64>;

const PAGE: u64 = PAGE_SIZE as u64;

#[derive(Clone, Debug)]
pub(crate) struct Ring {
    /// The oldest serial number that may be alive.
    first: u64,
    /// The oldest that has storage. It is later than `first` only after skipping ahead in time.
    stored: u64,
    next: u64,
    /// Each page of particles, followed by the pages of their attributes.
    pages: VecDeque<u32>,
    attributes: Attributes,
    /// Each entry is a tick, by which all particles before its serial number are dead.
    expiries: VecDeque<(i64, u64)>,
}

impl Ring {
    pub fn new(attributes: Attributes, serial: u64) -> Self {
        let (pages, expiries) = Default::default();
        Self { first: serial, stored: serial, next: serial, pages, attributes, expiries }
    }

    /// The pages that 64 slots take.
    pub fn width(&self) -> u64 {
        1 + u64::from(self.attributes.pages())
    }

    pub fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    /// Those of attributes included.
    pub fn page_count(&self) -> u32 {
        self.pages.len() as u32
    }

    pub fn stored(&self) -> Serials {
        self.stored..self.next
    }

    /// The serial number of the first slot of the first page that these are in.
    pub fn base_of(serials: &Serials) -> u64 {
        serials.start / PAGE * PAGE
    }

    pub fn top_page(&self) -> Option<u32> {
        self.pages.iter().copied().max()
    }

    /// Lists the pages of some stored serial numbers, for the job that will have the index `job`.
    pub fn list(
        &self,
        serials: Serials,
        job: u32,
        entries: &mut Vec<PageEntry>,
        data: &mut PassData,
    ) -> Slots {
        let (first_entry, base) = (entries.len() as u32, Self::base_of(&serials));
        let (attributes, width) = (self.attributes, self.width() as usize);
        let count = if serials.is_empty() { 0 } else { (serials.end - base).div_ceil(PAGE) };
        let first = serials.start / PAGE - self.stored / PAGE;
        entries.extend((first..first + count).map(|index| {
            let at = index as usize * width;
            let attribute_pages = data.push_numbers(self.pages.range(at + 1..at + width));
            PageEntry { page: self.pages[at], job, attributes, attribute_pages }
        }));
        let [begin, end] = [serials.start, serials.end].map(|serial| (serial - base) as u32);
        Slots { first_entry, first_serial: base as u32, begin, end }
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
            let passed = ((self.first / PAGE - self.stored / PAGE) * self.width()) as usize;
            let freed = if self.first >= self.next { self.pages.len() } else { passed };
            if freed > 0 {
                pool.give_back(self.pages.drain(..freed));
            }
            (self.stored, self.next) = (self.first, self.next.max(self.first));
        }
    }

    /// How many of `count` births in the step that ends at `tick` an emitter that waits can take.
    fn room_for(&self, count: u64, timing: &Timing, tick: i64) -> u64 {
        match timing.max_count.filter(|_| timing.overflow == Overflow::Wait) {
            Some(max) => count.min(max.saturating_sub(self.next - self.first_alive_at(tick))),
            None => count,
        }
    }

    /// Finds slots for `count` births in the step that ends at `tick`. Returns their serial
    /// numbers, of which some may have been replaced at once, and what was lost.
    pub fn admit(
        &mut self,
        count: u64,
        timing: &Timing,
        tick: i64,
        pool: &mut Pool,
    ) -> (Serials, Losses) {
        let start = self.next;
        let wanted_end = start + self.room_for(count, timing, tick);
        let mut replaced = 0;
        if let (Some(max), Overflow::ReplaceOldest) = (timing.max_count, timing.overflow) {
            let oldest_kept = wanted_end.saturating_sub(max);
            replaced = oldest_kept.saturating_sub(self.first_alive_at(tick));
            self.drop_before(oldest_kept, pool);
        }
        self.extend_to(wanted_end, pool);
        let (births, capped) = (wanted_end - self.next, replaced + count - (wanted_end - start));
        (start..self.next, Losses { births, capped, ..Losses::default() })
    }

    /// Makes slots up to the serial number `end`, or as many as the budget allows.
    pub fn extend_to(&mut self, end: u64, pool: &mut Pool) {
        let base = Self::base_of(&self.stored());
        let room_until = |ring: &Self| base + ring.pages.len() as u64 / ring.width() * PAGE;
        if end > self.next.max(room_until(self)) {
            let width = self.width();
            let wanted = (end - room_until(self)).div_ceil(PAGE).saturating_mul(width);
            let count = pool.make_room(wanted) / width;
            self.pages.extend((0..count * width).map(|_| pool.take()));
        }
        self.next = self.next.max(end.min(room_until(self)));
    }

    /// Leaves out the serial numbers before `serial`, if the ring is empty.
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

    /// Records that all born so far are dead by `tick`, or by an earlier expiry if that is later.
    pub fn expire_at(&mut self, tick: i64) {
        self.expire_before(self.next, tick);
    }

    pub fn expire_before(&mut self, serial: u64, tick: i64) {
        self.expiries.push_back((tick, serial));
    }
}
