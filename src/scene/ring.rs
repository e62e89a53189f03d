//! The slots of one emitter: a queue of pages in which each serial number has a known place.
//!
//! The host knows when each particle must be dead, and gives pages back then, or sooner if a survey
//! finds them dead. A few particles take only a part of a page, in which they go round and round.

use std::collections::VecDeque;

use super::{Losses, PassData, Pool, Supply};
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
    /// The fold of the parts that it takes while its particles fit.
    fold: u32,
    /// The parts that it has outgrown in this step, and the end of the serial numbers in them.
    pub outgrown: Option<Box<(Vec<u32>, u64)>>,
}

impl Ring {
    pub fn new(attributes: Attributes, fold: u32, serial: u64) -> Self {
        let (pages, expiries) = Default::default();
        Self {
            first: serial,
            stored: serial,
            next: serial,
            pages,
            attributes,
            expiries,
            fold,
            outgrown: None,
        }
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

    fn is_folded(&self) -> bool {
        self.pages.front().is_some_and(|page| page >> FOLD_SHIFT > 0)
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
            let at = if self.is_folded() { 0 } else { index as usize * width };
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

    pub fn drop_before(&mut self, serial: u64, pool: &mut Pool) {
        self.first = self.first.max(serial);
        while self.expiries.front().is_some_and(|&(_, end)| end <= self.first) {
            self.expiries.pop_front();
        }
        if self.first > self.stored {
            let passed = ((self.first / PAGE - self.stored / PAGE) * self.width()) as usize;
            let passed = if self.is_folded() { 0 } else { passed };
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
        supply: &mut Supply,
    ) -> (Serials, Losses) {
        let start = self.next;
        let wanted_end = start + self.room_for(count, timing, tick);
        let mut replaced = 0;
        let most = timing.max_count.zip(timing.max_slots);
        if let (Some((max_count, max_slots)), Overflow::ReplaceOldest) = (most, timing.overflow) {
            let oldest_kept = wanted_end.saturating_sub(max_slots);
            let oldest_alive = self.first_alive_at(tick).max(start.saturating_sub(max_count));
            replaced = oldest_kept.saturating_sub(oldest_alive);
            self.drop_before(oldest_kept, supply.pool);
        }
        self.extend_to(wanted_end, supply);
        let (births, capped) = (wanted_end - self.next, replaced + count - (wanted_end - start));
        (start..self.next, Losses { births, capped, ..Losses::default() })
    }

    /// Makes slots up to the serial number `end`, or as many as the budget allows.
    pub fn extend_to(&mut self, end: u64, supply: &mut Supply) {
        if end <= self.next {
            return;
        }
        let (base, width) = (Self::base_of(&self.stored()), self.width());
        let part_end = self.stored + (PAGE >> self.fold);
        if self.is_empty() && self.fold > 0 && end <= part_end && supply.make_room(width) == width {
            self.pages.extend((0..width).map(|_| supply.pool.take(self.fold)));
        }
        let is_folded = self.is_folded();
        let held = if is_folded { 0 } else { self.pages.len() as u64 / width };
        let wanted =
            if is_folded && end <= part_end { 0 } else { (end - base).div_ceil(PAGE) - held };
        let count =
            if wanted > 0 { supply.make_room(wanted.saturating_mul(width)) / width } else { 0 };
        let pages_end = base + (held + count) * PAGE;
        if is_folded && pages_end <= part_end.min(end - 1).max(base) {
            self.next = end.min(part_end);
            return;
        }
        if is_folded {
            let parts = Vec::from(std::mem::take(&mut self.pages));
            match self.outgrown {
                None => self.outgrown = Some(Box::new((parts, self.next))),
                Some(_) => supply.pool.give_back(parts),
            }
        }
        self.pages.extend((0..count * width).map(|_| supply.pool.take(0)));
        self.next = self.next.max(end.min(pages_end));
    }

    /// Gives back the first page, and returns how many slots in use it had.
    pub fn shed(&mut self, pool: &mut Pool) -> u64 {
        let (first, page_end) = (self.stored, Self::base_of(&self.stored()) + PAGE);
        self.drop_before(if self.is_folded() { self.next } else { page_end.min(self.next) }, pool);
        self.stored - first
    }

    /// Gives back all pages, and remembers who would be alive.
    pub fn release(&mut self, pool: &mut Pool) {
        pool.give_back(self.pages.drain(..));
        self.stored = self.next;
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
