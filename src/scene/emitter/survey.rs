//! What the GPU counts of an emitter, and what the host makes of that some frames later.
//!
//! Nothing waits for a reading, and no particle depends on one: they only decide how many slots an
//! emitter holds.

use std::sync::Arc;

use super::{EmitterInstance, Step};
use crate::scene::plan::Kernel;
use crate::scene::reports::Found;
use crate::shared::*;

/// An emitter that is surveyed only to free its dead is so every few steps, if it is large enough.
const SURVEY_INTERVAL: u32 = 8;
const LEAST_SURVEYED_PAGES: u32 = 16;

/// What a survey found at the end of a step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reading {
    pub(super) tick: i64,
    /// The first of the parents or attempts that may still give births after that step.
    pub(super) source: u64,
    /// The serial numbers of the next free slot, and of the first that is still needed.
    pub(super) cursor: u64,
    oldest: u64,
    /// How many of the step's births found no slot.
    pub(super) unplaced: u64,
    has_cursor: bool,
}

impl Reading {
    /// Adds what was found in a job whose offsets count from `first_serial`.
    pub fn with(mut self, found: Found, first_serial: u64) -> Self {
        let serial = |offset: u32| first_serial + u64::from(offset);
        if self.has_cursor {
            self.cursor = serial(found[FOUND_CURSOR as usize]);
        }
        self.oldest = serial(!found[FOUND_OLDEST as usize]).min(self.cursor);
        Self { unplaced: found[FOUND_UNPLACED as usize].into(), ..self }
    }
}

pub(crate) type Mailbox = Arc<Lock<Option<Reading>>>;

/// An emitter's mailbox. A copy for a snapshot gets its own, since readings that are on their way
/// tell of a future that the copy may never have.
#[derive(Default)]
pub(super) struct OwnMailbox(Mailbox);

impl Clone for OwnMailbox {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl EmitterInstance {
    /// Gives back the slots that the latest reading has found dead.
    pub(super) fn take_reading(&mut self, step: &mut Step) {
        let Some(reading) = self.mailbox.as_ref().and_then(|it| it.0.lock().take()) else { return };
        self.ring.drop_before(reading.oldest, step.context.pool);
        if let Some(window) = self.window.as_mut().filter(|_| reading.has_cursor) {
            window.learn(reading, step.end - step.start);
        }
    }

    /// Has a job's slots counted after the steps of the emitters at `depth`.
    pub(super) fn count(&self, counting: &mut Counting, depth: usize, step: &mut Step) {
        let slots = self.ring.stored().count() as u64;
        let Some(tree) = step.context.plan.reserve_scratch(slots, 1.0) else {
            step.losses.births += 1;
            return;
        };
        (counting.tree, counting.leaves) = (tree, slots as u32);
        let counting = step.context.plan.data().push(counting);
        let job = StepJob { counting, ..self.job_at(step.end, step) };
        step.context.plan.add_job((depth, Kernel::Count), &self.ring, self.ring.stored(), job);
    }

    /// `counted` is what its births have asked for, if the GPU counts them.
    pub(super) fn survey(&self, counted: Option<Counting>, step: &mut Step) {
        let (program, stored) = (&self.program, self.ring.stored());
        let max_count =
            program.timing.max_count.filter(|_| program.timing.counts_living && !self.is_retired);
        let group = u64::from(self.born_with.slots_per_parent());
        let is_over = max_count
            .is_some_and(|most| most < if group > 0 { group } else { stored.end - stored.start });
        let is_due = step.index.is_multiple_of(SURVEY_INTERVAL)
            && self.ring.page_count() >= LEAST_SURVEYED_PAGES;
        let purpose = match counted {
            Some(counting) => counting.purpose,
            None if is_over && group > 0 => COUNT_IN_GROUPS,
            None if is_over && !program.is_counted() => COUNT_TO_REPLACE,
            None if is_due && self.mailbox.is_some() => COUNT_NOTHING,
            None => return,
        };
        let max_count = max_count.unwrap_or(0) as u32;
        let mut counting = counted.unwrap_or(Counting {
            purpose,
            max_count,
            cursor: NEVER,
            ..Counting::default()
        });
        if matches!(purpose, COUNT_TO_REPLACE | COUNT_TO_WAIT) {
            self.count(&mut counting, 0, step);
        }

        let mut job = self.job_at(step.end, step);
        job.counting = step.context.plan.data().push(&counting);
        if purpose == COUNT_IN_GROUPS {
            job.link.first_in_group = self.parent_link(&stored, None).1;
        }
        let order = (self.layout().map_or(0, |layout| layout.depth), Kernel::Survey);
        let index = step.context.plan.add_job(order, &self.ring, stored.clone(), job);
        let reading = Reading {
            tick: step.end,
            source: self.window.as_ref().map_or(0, |window| window.source),
            cursor: stored.end,
            has_cursor: counted.is_some(),
            ..Reading::default()
        };
        let mut listener = self.listener(job.emitter, &stored, step);
        listener.is_capped = true;
        listener.survey = self.mailbox.as_ref().map(|mailbox| (mailbox.0.clone(), reading));
        step.context.plan.listen(index, listener, step.context.queue);
    }
}
