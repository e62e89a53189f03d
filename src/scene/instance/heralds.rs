//! The events of steps that are put off. Copies of the schedules, called heralds, keep up with the
//! clock, so that the host is told on time.

use super::backlog::switch;
use super::{Instance, State};
use crate::scene::Event;
use crate::scene::emitter::{Conditions, EmitterInstance, StepContext};
use crate::scene::schedule::{Happening, Schedule};

impl Instance {
    /// Adds the steps that the clock has made due to the backlog, and tells their events.
    pub fn announce(&mut self, context: &mut StepContext) {
        let Some(backlog) = self.backlog.as_ref().filter(|it| it.due_to < self.clock) else {
            return;
        };
        let (since, target) = (backlog.due_to, self.step_end(self.clock));
        let (last, present) = (backlog.conditions.back().map(|it| it.1), self.conditions(context));
        if last.is_some_and(|last| (last.distance, last.rate) != (present.distance, present.rate)) {
            self.herald_until(since, context.events);
        }
        let [reads_gravity, reads_wind] = self.program.reads_weather;
        let is_as_before = last.is_some_and(|last| {
            let gravity = if reads_gravity { last.gravity } else { present.gravity };
            let wind = if reads_wind { last.wind } else { present.wind };
            present == Conditions { gravity, wind, ..last }
        });
        if let Some(backlog) = &mut self.backlog {
            backlog.conditions.extend((!is_as_before).then_some((since, present)));
            backlog.due_to = target;
        }
        self.motion.note_step();
        let last_quiet = self.step_end(self.quiet_until) - i64::from(self.step_ticks);
        while let Some(news) =
            self.backlog.as_ref().map(|it| it.next_news).filter(|&it| it <= target)
        {
            self.herald_until(self.step_end(news).max(last_quiet), context.events);
        }
    }

    /// Only the last step up to `tick` may have events, unless a seek passes over them.
    fn herald_until(&mut self, tick: i64, events: &mut Vec<Event>) {
        let Some(backlog) = self.backlog.as_mut().filter(|it| it.heralded_to < tick) else {
            return;
        };
        let Some(&(_, conditions)) = backlog.conditions.back() else { return };
        let (step, from) =
            (i64::from(self.step_ticks), std::mem::replace(&mut backlog.heralded_to, tick));
        for (emitter, herald) in self.emitters.iter().zip(&mut backlog.heralds) {
            EmitterInstance::run_schedule(
                emitter.driven(),
                herald,
                from..tick,
                (step, &conditions),
                |it, _| {
                    if matches!(it, Happening::CycleStart { .. }) && tick >= self.quiet_until {
                        events.push(emitter.pulse(self.id, tick));
                    }
                },
            );
        }
        let change = backlog.heralds.iter().filter_map(Schedule::next_change).min();
        self.report_endings_at(tick, events);
        let end = self
            .ends_at(tick)
            .filter(|_| self.state == State::Fading)
            .map(|end| end.saturating_add(step));
        if let Some(backlog) = &mut self.backlog {
            backlog.next_news = change.or(end).unwrap_or(i64::MAX).max(tick + 1);
        }
    }

    /// Starts or stops its emitters after the steps that are due, without taking those.
    pub(super) fn switch(&mut self, is_on: bool, events: &mut Vec<Event>) {
        let now = self.due_to();
        self.herald_until(now, events);
        let Some(backlog) = &mut self.backlog else {
            let current = self.emitters.iter_mut().filter(|emitter| !emitter.is_retired);
            return switch(
                current.map(|it| (&*it.program, &mut it.schedule)),
                is_on,
                now,
                self.ownership,
            );
        };
        switch(
            self.emitters.iter().map(|it| &*it.program).zip(&mut backlog.heralds),
            is_on,
            now,
            self.ownership,
        );
        backlog.switches.push_back((now, is_on));
        backlog.next_news = now + 1;
    }
}
