//! Steps that are put off: those of a seek, and those of an instance that no view sees.
//!
//! The particles stay where the last step left them while the clock runs on. Catching up skips all
//! that would be dead by then, so it takes at most the steps of one lifetime, and gives the bits that
//! playing does.

use std::collections::VecDeque;

use super::sleep::Gaps;
use super::{Instance, Ownership, State};
use crate::compile::EmitterProgram;
use crate::scene::Pool;
use crate::scene::emitter::{Conditions, EmitterInstance};
use crate::scene::schedule::Schedule;

#[derive(Clone)]
pub(super) struct Backlog {
    /// Whether its steps wait for `prepare`. Otherwise they are taken at once.
    pub is_deferred: bool,
    pub is_asleep: bool,
    /// The end of the last step that is due, and what that was when a view last had its say.
    pub due_to: i64,
    pub due_when_heeded: i64,
    /// A schedule for each emitter, the tick that they have got to, and the next that has an event.
    pub heralds: Vec<Schedule>,
    pub heralded_to: i64,
    pub next_news: i64,
    /// The conditions of the steps after each of these ticks.
    pub conditions: VecDeque<(i64, Conditions)>,
    /// The ticks at which the host started it, or stopped it.
    pub switches: VecDeque<(i64, bool)>,
    /// An update, and how far the instance was out of sight in the two before and in that one.
    pub gaps: (u64, [Gaps; 3]),
}

impl Instance {
    pub fn has_backlog(&self) -> bool {
        self.backlog.is_some()
    }

    /// The end of the step that holds `tick`.
    pub(super) fn step_end(&self, tick: i64) -> i64 {
        let step = i64::from(self.step_ticks);
        (tick + step - 1).div_euclid(step) * step
    }

    /// From now on its steps are put off.
    pub fn fall_behind(&mut self, is_deferred: bool) {
        if self.can_sleep() {
            self.motion.step_to(self.stepped_to);
        }
        self.backlog = Some(Box::new(Backlog {
            is_deferred,
            is_asleep: false,
            due_to: self.stepped_to,
            due_when_heeded: self.step_end(self.quiet_until).max(self.stepped_to),
            heralds: self.emitters.iter().map(|emitter| emitter.schedule.clone()).collect(),
            heralded_to: self.stepped_to,
            next_news: self.stepped_to + 1,
            conditions: VecDeque::new(),
            switches: VecDeque::new(),
            gaps: (0, [[0.0; 2]; 3]),
        }));
    }

    /// The tick before which nobody needs its particles.
    pub(super) fn needed_from(&self) -> i64 {
        match &self.program {
            program if program.has_memory || self.backlog.is_none() => i64::MIN,
            program if program.is_reported => self.quiet_until,
            _ => self.clock,
        }
    }

    /// Passes over the steps of the backlog that leave nothing alive, and frees the pages from before.
    pub fn skip_ahead(&mut self, pool: &mut Pool) {
        match self.needed_from() {
            i64::MIN => {}
            tick if tick == self.clock && self.state == State::Finished => {
                self.skip(i64::MAX, pool)
            }
            tick => self.skip(tick, pool),
        }
    }

    fn skip(&mut self, needed_from: i64, pool: &mut Pool) {
        let step = i64::from(self.step_ticks);
        while let Some((conditions, change)) = self.recall() {
            let now = self.stepped_to;
            let limit = |it: &EmitterInstance| {
                it.unseen_until(needed_from, step).max(it.idle_until(now, &conditions))
            };
            let until = self
                .emitters
                .iter()
                .map(limit)
                .fold(change.min(self.due_to()), i64::min)
                .div_euclid(step)
                * step;
            if until <= now {
                return;
            }
            for emitter in &mut self.emitters {
                if until <= emitter.unseen_until(needed_from, step) {
                    emitter.skip(now..until, step, &conditions, pool);
                }
            }
            self.step_index = self.step_index.wrapping_add(((until - now) / step) as u32);
            self.stepped_to = until;
        }
    }

    /// Starts or stops it as the host did before its next step. Returns the conditions of that step, and
    /// until when nothing changes.
    pub(super) fn recall(&mut self) -> Option<(Conditions, i64)> {
        let (backlog, now) = (self.backlog.as_mut()?, self.stepped_to);
        while let Some(&(_, is_on)) = backlog.switches.front().filter(|&&(tick, _)| tick <= now) {
            backlog.switches.pop_front();
            let schedules = self.emitters.iter_mut().map(|it| (&*it.program, &mut it.schedule));
            switch(schedules, is_on, now, self.ownership);
        }
        while backlog.conditions.get(1).is_some_and(|&(since, _)| since <= now) {
            backlog.conditions.pop_front();
        }
        let changes =
            [backlog.conditions.get(1).map(|it| it.0), backlog.switches.front().map(|it| it.0)];
        Some((
            backlog.conditions.front()?.1,
            changes.into_iter().flatten().min().unwrap_or(i64::MAX),
        ))
    }

    /// It has caught up.
    pub(super) fn end_backlog(&mut self) {
        self.recall();
        self.backlog = None;
        self.apply_parameters();
    }

    /// Passes over all of a sleeper's backlog, for a command that removes whatever that would leave.
    pub fn skip_all(&mut self, pool: &mut Pool) {
        if self.program.can_sleep {
            self.skip(i64::MAX, pool);
            self.end_backlog();
        }
    }
}

/// Starts the schedules that have nothing more to come, or stops all.
pub(super) fn switch<'a>(
    schedules: impl Iterator<Item = (&'a EmitterProgram, &'a mut Schedule)>,
    is_on: bool,
    now: i64,
    ownership: Ownership,
) {
    for (program, schedule) in schedules.filter(|(program, _)| program.has_schedule()) {
        if !is_on || (ownership == Ownership::Fired && program.timing.is_endless()) {
            schedule.stop();
        } else if !schedule.is_active() {
            schedule.start(&program.timing, now.max(0));
        }
    }
}
