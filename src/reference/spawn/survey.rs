//! The twin of `spawn/survey.wesl`.

use glam::UVec4;

use crate::reference::common::particle::{Pool, pool_address};
use crate::reference::update::collision::impact_log::at_impact;
use crate::reference::update::job::{Job, Visit};
use crate::scene::reports::Found;
use crate::shared::*;

impl Job<'_> {
    pub fn counting(&self) -> Counting {
        self.read(self.job.counting)
    }

    pub fn clear_counts(&self, scratch: &mut [u32], here: Visit) {
        scratch[(self.counting().tree + here.offset - self.emitter.slots.begin) as usize] = 0;
    }

    pub fn count_slots(&self, pool: &Pool, scratch: &mut [u32], here: Visit) {
        let (emitter, counting) = (self.emitter, self.counting());
        let particle = self.load_particle(pool, emitter, here);
        let mut count = particle.holds_place(emitter).into();
        if counting.purpose == COUNT_CHILDREN {
            let schedule = &self.tables.emitter_params[counting.row as usize].schedule;
            let events = schedule.event_count(scratch, emitter, here.offset);
            let at_event = |n| at_impact(scratch, emitter, particle, here.offset, n, events);
            count = (0..events)
                .map(|n| schedule.slots_for_event(&counting, emitter, &at_event(n)))
                .sum();
        }
        counting.add_count(scratch, here.offset - emitter.slots.begin, count);
    }

    fn own_slot(&self, offset: u32) -> Visit {
        self.slot_at(self.dispatch.first + self.emitter.slots.first_entry, offset)
    }

    fn sibling_at(&self, pool: &Pool, offset: u32) -> ParticleState {
        match offset < self.emitter.slots.end {
            true => self.load_particle(pool, self.emitter, self.own_slot(offset)),
            false => ParticleState::vacant(self.emitter),
        }
    }

    fn cap_group(&self, pool: &mut Pool, first: u32, size: u32, max_count: u32) -> u32 {
        let (mut newest, mut least_age) = (size - 1, i32::MAX);
        let mut next = self.sibling_at(pool, first);
        for place in (0..size).rev() {
            let child = self.sibling_at(pool, first + place);
            let age = child.age(self.emitter) as i32;
            if child.lifetime != 0 && child.born != next.born && age < least_age {
                (newest, least_age) = (place, age);
            }
            next = child;
        }
        let mut living = 0;
        for offset in (0..size).map(|back| first + (newest + size - back) % size) {
            let is_living = self.sibling_at(pool, offset).holds_place(self.emitter);
            living += u32::from(is_living);
            if is_living && living > max_count {
                self.vacate(pool, self.own_slot(offset));
            }
        }
        living.saturating_sub(max_count)
    }

    fn advance_cursor(&self, pool: &mut Pool, found: &mut Found, total: u32) {
        let (slots, counting, mut wanted) = (self.emitter.slots, self.counting(), total);
        if counting.purpose == COUNT_TO_WAIT {
            wanted = counting.attempts.min(counting.vacancies(pool));
            found[FOUND_REPLACED as usize] = counting.attempts - wanted;
        }
        let first = counting.first_free(pool, slots);
        let placed = wanted.min(slots.end - first);
        let cursor = UVec4::new(slots.first_serial.wrapping_add(first + placed), total, 0, 0);
        pool[pool_address(counting.cursor, 0, 0)] = cursor;
        found[FOUND_UNPLACED as usize] = wanted - placed;
        found[FOUND_CURSOR as usize] = first + placed;
    }

    pub fn survey(&self, pool: &mut Pool, scratch: &[u32], found: &mut Found, here: Visit) {
        let (emitter, counting) = (self.emitter, self.counting());
        if counting.purpose == COUNT_IN_GROUPS {
            let size = self.params.schedule.slots_per_parent;
            if (self.job.link.first_in_group + here.offset).is_multiple_of(size) {
                found[FOUND_REPLACED as usize] +=
                    self.cap_group(pool, here.offset, size, counting.max_count);
            }
            return;
        }

        let particle = self.load_particle(pool, emitter, here);
        let total = counting.count_before(scratch, counting.leaves);
        let mut is_needed =
            particle.time_to_live(emitter).wrapping_add_unsigned(2 * emitter.clock.step) > 0;
        if counting.purpose == COUNT_TO_REPLACE
            && total > counting.max_count
            && particle.holds_place(emitter)
            && counting.count_before(scratch, here.offset - emitter.slots.begin)
                < total - counting.max_count
        {
            self.vacate(pool, here);
            found[FOUND_REPLACED as usize] += 1;
            is_needed = false;
        }
        if is_needed {
            found[FOUND_OLDEST as usize] = found[FOUND_OLDEST as usize].max(!here.offset);
        }
        if here.offset == emitter.slots.begin && counting.cursor != NEVER {
            self.advance_cursor(pool, found, total);
        }
    }
}
