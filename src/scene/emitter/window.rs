//! Slots for births that the GPU counts: a window of empty ones ahead of its cursor.
//!
//! The host knows where the cursor was at the last reading, and guesses generously how far it can
//! have gone since. Without readings, as in a seek, it moves the cursor on itself now and then, so
//! that the slots behind it can expire.

use std::collections::VecDeque;

use super::survey::Reading;
use super::{EmitterInstance, Step};
use crate::compile::{SubEmitterLayout, TICKS_PER_SECOND, VACANCY_LIMIT};
use crate::scene::plan::Kernel;
use crate::scene::{Pool, Serials};
use crate::shared::*;

const MAX_UNREAD_TICKS: i64 = TICKS_PER_SECOND;

/// There is room for this many times the rate that readings have lately shown.
const MARGIN: f64 = 4.0;

#[derive(Clone, Default)]
pub(super) struct Window {
    /// The part of a page that holds the cursor, while there are births to count.
    cursor: Option<u32>,
    known: Reading,
    /// When the empty slots were last given up.
    renewed: i64,
    /// The most births in a step that readings have shown, slowly forgotten.
    peak_rate: f64,
    /// The first of the parents or attempts that may still give births.
    pub source: u64,
    /// The parents that were born in one step, each with the end of their serial numbers, as long as
    /// no later step had more.
    cohorts: VecDeque<(u64, u64)>,
    parents_seen: u64,
}

/// So few slots cost little, whatever the emitter.
fn spare_slots(steps: f64) -> f64 {
    4096.0 + 256.0 * steps
}

impl Window {
    pub fn learn(&mut self, reading: Reading, step_ticks: i64) {
        if reading.tick > self.known.tick {
            let steps = ((reading.tick - self.known.tick) / step_ticks) as f64;
            let placed = reading.cursor.saturating_sub(self.known.cursor) as f64;
            self.peak_rate = (placed / steps + reading.unplaced as f64).max(0.99 * self.peak_rate);
            self.known = reading;
        }
    }

    /// The first slot that may still be empty.
    pub fn first_unsure(&self) -> u64 {
        self.known.cursor
    }

    pub fn close(&mut self, pool: &mut Pool) {
        pool.give_back(self.cursor.take());
    }

    /// The most of these parents that were born in one step. Such tend to have their events together.
    pub fn largest_cohort(&mut self, parents: &Serials) -> u64 {
        let born = parents.end
            - std::mem::replace(&mut self.parents_seen, parents.end)
                .clamp(parents.start, parents.end);
        self.cohorts.truncate(self.cohorts.partition_point(|&(count, _)| count > born));
        self.cohorts.push_back((born, parents.end));
        self.cohorts.drain(..self.cohorts.partition_point(|&(_, end)| end <= parents.start));
        self.cohorts.front().map_or(0, |&(count, _)| count)
    }
}

/// A guess and a bound on the children that so many parents have in so many steps.
pub(super) fn children_within(
    layout: &SubEmitterLayout,
    chance: f64,
    cohort: u64,
    parents: f64,
    steps: f64,
) -> (f64, f64) {
    let (per_event, max_events) = (layout.slots_per_parent as f64, layout.max_events as f64);
    let most = parents * max_events.min(f64::from(MAX_CONTACTS) * steps);
    let in_turn = 2.0 * steps * cohort as f64 * max_events.min(1.0 + steps / 20.0) + parents / 32.0;
    let usual = in_turn.min(parents * (2.0 + steps / 15.0));
    let of_few = (1024.0 + 64.0 * steps).max(parents * (2.0 + steps / 8.0));
    let events = usual.max(of_few.min((spare_slots(steps) / per_event).max(32.0))).min(most);
    let lucky = events * chance + 6.0 * (events * chance).sqrt() + 4.0;
    (events.min(lucky) * per_event, most * per_event)
}

/// A guess and a bound on how many of so many attempts find room within `max_count`.
pub(super) fn admitted_within(
    max_count: f64,
    steps_of_life: f64,
    attempts: f64,
    steps: f64,
) -> (f64, f64) {
    (max_count * (1.0 + MARGIN * steps / steps_of_life.max(1.0)) + spare_slots(steps), attempts)
}

impl EmitterInstance {
    /// Makes empty slots for this step's births, and returns how the GPU is to count them.
    ///
    /// `sources` are the parents or attempts that may give births, and `lasts` is the ticks until
    /// those must be dead. `within` takes a number of sources and of steps to a guess and a bound.
    pub(super) fn open_window(
        &mut self,
        sources: Serials,
        lasts: i64,
        step: &mut Step,
        within: impl Fn(f64, f64) -> (f64, f64),
    ) -> Option<Counting> {
        let Self { window: Some(window), ring, .. } = self else { return None };
        if sources.is_empty() && ring.is_empty() {
            window.close(step.context.pool);
            return None;
        }
        let is_new = window.cursor.is_none();
        if is_new && step.supply().make_room(1) == 1 {
            window.cursor = Some(step.context.pool.take(PAGE_SIZE.ilog2()));
        }
        // A guess must leave most of the budget to births that are sure.
        let affordable =
            (u64::from(step.context.pool.budget) * u64::from(PAGE_SIZE) / ring.width() / 2).max(1);
        let wanted = |window: &Window| {
            let steps = ((step.end - window.known.tick) / (step.end - step.start)) as f64;
            let (guess, bound) =
                within(sources.end.saturating_sub(window.known.source) as f64, steps);
            let slots = (guess + MARGIN * window.peak_rate * steps).min(bound).ceil() as u64;
            slots.min(affordable)
        };

        let stored = ring.stored();
        window.known.cursor = window.known.cursor.max(stored.start);
        let (empty, slots) = (stored.end - window.known.cursor, wanted(window));
        let is_stale = step.start - window.known.tick >= MAX_UNREAD_TICKS
            || step.start - window.renewed >= VACANCY_LIMIT;
        let is_renewed = is_new || is_stale || empty > 4 * slots + if slots > 0 { 1024 } else { 0 };
        if is_renewed {
            (window.known.tick, window.renewed) = (step.start, step.start);
            (window.known.cursor, window.known.source) = (stored.end, sources.start);
        }
        let (least, slots) = (window.known.cursor, wanted(window));
        if is_renewed && !ring.is_empty() {
            ring.expire_at(step.start + lasts);
        }
        if !sources.is_empty() {
            ring.extend_to(least + slots, &mut step.supply());
        }
        let Some(cursor) = window.cursor.filter(|_| !ring.is_empty()) else {
            // With no slot at all nothing is counted, so all that is known is that the budget is spent.
            step.losses.births += u64::from(slots > 0);
            window.close(step.context.pool);
            return None;
        };
        let new = stored.end..self.ring.stored().end;
        if !new.is_empty() {
            let order = (self.layout().map_or(0, |layout| layout.depth), Kernel::Vacate);
            step.context.plan.add_job(order, &self.ring, new, self.job_at(step.end, step));
        }
        Some(Counting {
            cursor,
            is_new: is_new.into(),
            least_serial: least as u32,
            ..Counting::default()
        })
    }
}
