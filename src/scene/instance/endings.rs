//! Starting, stopping and finishing, and the events that tell of them.

use std::mem::replace;

use super::{Instance, State};
use crate::scene::schedule::Schedule;
use crate::scene::{EmitterInstance, Event, EventKind};

impl Instance {
    /// Each emitter with the schedule that is up to date with the clock.
    fn schedules(&self) -> impl Iterator<Item = (&EmitterInstance, &Schedule)> {
        self.emitters.iter().enumerate().map(|(index, emitter)| {
            (emitter, self.backlog.as_ref().map_or(&emitter.schedule, |it| &it.heralds[index]))
        })
    }

    pub fn strength(&self) -> f32 {
        self.strength_at(self.due_to())
    }

    fn strength_at(&self, tick: i64) -> f32 {
        let scheduled = self.schedules().filter(|(emitter, _)| emitter.has_schedule());
        let strengths =
            scheduled.map(|(emitter, schedule)| emitter.strength_at(schedule.phase_at(tick), tick));
        strengths.reduce(f32::max).unwrap_or(0.0)
    }

    fn report(&self, kind: EventKind, tick: i64, events: &mut Vec<Event>) {
        events.push(Event { instance: self.id, kind, strength: self.strength_at(tick) });
    }

    /// Starts the emitters that have nothing more to come.
    pub fn start(&mut self, events: &mut Vec<Event>) {
        self.switch(true, events);
        if replace(&mut self.state, State::Emitting) != State::Emitting {
            self.report(EventKind::Started, self.due_to(), events);
        }
    }

    pub fn stop(&mut self, events: &mut Vec<Event>) {
        self.switch(false, events);
        self.report_endings(events);
    }

    /// The tick by which all its particles are dead, as far as is known at `now`.
    pub(super) fn ends_at(&self, now: i64) -> Option<i64> {
        // How long particles linger is known only once the steps have been taken.
        let is_unknown =
            |emitter: &EmitterInstance| self.backlog.is_some() && emitter.program.linger.is_some();
        let ends = self.schedules().map(|(it, schedule)| {
            if is_unknown(it) { Some(i64::MAX) } else { it.ends_at(schedule, now) }
        });
        ends.max().flatten()
    }

    pub fn report_endings(&mut self, events: &mut Vec<Event>) {
        self.report_endings_at(self.due_to(), events);
    }

    /// `tick` ends a step, and what is shown may be as early as its start.
    pub(super) fn report_endings_at(&mut self, tick: i64, events: &mut Vec<Event>) {
        if self.state == State::Emitting && !self.schedules().any(|(_, it)| it.is_active()) {
            self.state = State::Fading;
            self.report(EventKind::Stopped, tick, events);
        }
        let start = tick - i64::from(self.step_ticks);
        if self.state == State::Fading
            && self.bursts.is_empty()
            && self.ends_at(start) <= Some(start)
        {
            self.state = State::Finished;
            self.report(EventKind::Finished, tick, events);
        }
    }
}
