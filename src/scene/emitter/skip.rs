//! Going through time in which nothing is born that anyone will see.

use std::ops::Range;

use super::{Conditions, Driven, EmitterInstance};
use crate::compile::{Flow, Timing};
use crate::effect::Overflow;
use crate::scene::Pool;
use crate::scene::schedule::{Happening, Schedule};

/// Whether what happens in a stretch of time depends on how it is cut into steps.
fn needs_each_step(timing: &Timing) -> bool {
    timing.overflow == Overflow::Wait
        || timing.factor.reads_time
        || matches!(&timing.flow, Flow::Rate { curve, .. } if !curve.is_empty())
}

impl EmitterInstance {
    /// The tick up to which all that is born in its family is dead before `needed_from`.
    pub fn unseen_until(&self, needed_from: i64, step_ticks: i64) -> i64 {
        needed_from.saturating_sub(self.program.lineage + step_ticks)
    }

    /// The tick up to which steps from `now` on would leave its family as it is. That spares those of a
    /// particle that lives for ever and needs none, such as a glow.
    pub fn idle_until(&self, now: i64, conditions: &Conditions) -> i64 {
        let program = &self.program;
        if !self.has_schedule() {
            return i64::MAX;
        }
        let force = program.steady.linear_force(conditions.gravity, conditions.wind);
        let is_coasting = !(program.has_step_jobs || program.is_surveyed())
            && program.aftermath == 0
            && self.analytic.is_some_and(|(own, _)| own == force);
        let is_idle = is_coasting || self.ends_at(&self.schedule, now) <= Some(now);
        match self.schedule.next_change() {
            _ if self.schedule.is_running() || !is_idle => now,
            next_cycle => next_cycle.map_or(i64::MAX, |tick| tick - 1),
        }
    }

    /// About how many iterations [`skip`](Self::skip) would take.
    pub fn cost_of_skipping(&self, ticks: i64, step_ticks: u32) -> i64 {
        let timing = &self.program.timing;
        let periods = timing
            .bursts
            .iter()
            .filter_map(|burst| burst.period)
            .chain(timing.period.map(|it| it[0]));
        let cycles =
            periods.map(|period| ticks / period).sum::<i64>() * (1 + timing.bursts.len() as i64);
        let steps =
            if needs_each_step(&self.program.timing) { ticks / i64::from(step_ticks) } else { 0 };
        if self.has_schedule() { cycles + steps } else { 0 }
    }

    /// Takes a schedule through whole steps, and tells `report` what happens in each stretch.
    pub fn run_schedule(
        driven @ Driven { program, .. }: Driven,
        schedule: &mut Schedule,
        ticks: Range<i64>,
        (step_ticks, conditions): (i64, &Conditions),
        mut report: impl FnMut(Happening, i64),
    ) {
        let Range { start: mut from, end: until } = ticks;
        let stride = if needs_each_step(&program.timing) { step_ticks } else { until - from };
        while from < until && schedule.is_active() {
            let drive = driven.drive(conditions, (from, from + stride), 0.0);
            schedule.advance(&program.timing, (from, from + stride), drive, |it| {
                report(it, from + stride)
            });
            from += stride;
        }
    }

    /// Goes through whole steps whose particles will all be dead before any is shown, as are those
    /// that it has.
    pub fn skip(
        &mut self,
        ticks: Range<i64>,
        step_ticks: i64,
        conditions: &Conditions,
        pool: &mut Pool,
    ) {
        let Self { program, schedule, ring, window, inputs, longest, .. } = self;
        window.iter_mut().for_each(|window| window.close(pool));
        // Only an emitter that waits is affected by who is still alive.
        let waits = program.timing.overflow == Overflow::Wait;
        if waits {
            ring.release(pool)
        } else {
            ring.clear(pool)
        }
        Self::run_schedule(
            Driven { program, inputs },
            schedule,
            ticks,
            (step_ticks, conditions),
            |happening, to| {
                let Happening::Births(births) = happening else { return };
                ring.expire(to - step_ticks, pool);
                let admitted = ring.admit_unstored(births.count, &program.timing, to);
                match admitted.checked_sub(1) {
                    Some(last) if waits => ring.expire_at(births.tick_of(last) + *longest),
                    Some(_) => ring.clear(pool),
                    None => {}
                }
            },
        );
    }
}
