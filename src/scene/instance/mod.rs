//! One playing copy of an effect: its clock, its place and its streams.

mod replace;
mod seek;

use std::mem::replace;

use super::motion::Motion;
use super::notes::{Place, Source, split};
use super::pool::Pool;
use super::stream::{Burst, Commons, Step, Stream};
use super::{Controls, EffectId, Event, EventKind, InstanceId};
use crate::program::{Program, TICKS_PER_SECOND};

/// Of an effect's speed times an instance's time scale.
const FASTEST: f64 = 100.0;
/// How far ahead the births of an instance at rest are planned.
const DOZE_STEPS: u32 = 24;

#[derive(Clone)]
pub(super) struct Instance {
    pub id: InstanceId,
    pub effect: EffectId,
    pub seed: u32,
    /// The effect's.
    pub speed: f64,
    pub controls: Controls,
    pub tenure: Tenure,
    pub state: State,
    /// The time shown, in ticks.
    pub clock: i64,
    /// What is left of the host's time after rounding it to ticks.
    spare_time: f64,
    /// The end of the last step, which is at or up to a step after `clock`.
    pub stepped_to: i64,
    step_index: u32,
    step_ticks: u32,
    /// While it dozes, the ticks that it began at and will end at. Otherwise both are the earliest
    /// that it may doze again.
    doze: (i64, i64),
    /// Cycles that begin before this are being replayed by a seek, and aren't reported.
    quiet_until: i64,
    pub lost: u64,
    pub bursts: Vec<Burst>,
    /// Those that are retired, then one for each emitter of the program.
    pub streams: Vec<Stream>,
    /// How deep its sub-emitters go.
    nesting: usize,
    pub motion: Motion,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tenure {
    Kept,
    /// Removed when it finishes.
    Fired,
    /// The same, and its handle is stale already.
    Released,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Emitting,
    /// Particles may still be alive.
    Fading,
    Finished,
}

impl Instance {
    /// At time 0, and not emitting.
    pub fn new(
        (id, effect): (InstanceId, EffectId),
        program: &Program,
        motion: Motion,
        seed: u32,
        step_ticks: u32,
    ) -> Self {
        let stream = |emitter: &_| Stream::new(Clone::clone(emitter), seed, step_ticks);
        Self {
            id,
            effect,
            seed,
            speed: program.speed,
            controls: Controls::default(),
            tenure: Tenure::Kept,
            state: State::Finished,
            clock: 0,
            spare_time: 0.0,
            stepped_to: -i64::from(step_ticks),
            step_index: 0,
            doze: (0, 0),
            step_ticks,
            quiet_until: 0,
            lost: 0,
            bursts: Vec::new(),
            streams: program.emitters.iter().map(stream).collect(),
            nesting: program.nesting(),
            motion,
        }
    }

    pub fn expected_pages(&self) -> u64 {
        let pages = self.streams.iter().map(Stream::expected_pages);
        pages.fold(0, u64::saturating_add).min(u32::MAX.into())
    }

    /// The streams that aren't retired.
    pub fn current(&self) -> impl Iterator<Item = &Stream> {
        self.streams.iter().filter(|stream| !stream.is_retired)
    }

    /// The stream that a sub-emitter is linked to, and its index.
    pub fn parent_of(&self, stream: &Stream) -> Option<(usize, &Stream)> {
        let brood = stream.link.as_ref().and(stream.program.brood.as_ref())?;
        self.streams.iter().enumerate().filter(|(_, other)| !other.is_retired).nth(brood.parent)
    }

    pub fn source_count(&self) -> usize {
        self.current().filter(|stream| stream.program.is_source()).count()
    }

    /// Its obstacles and the zones that are at work, as they were in its last step.
    pub fn sources(&self) -> impl Iterator<Item = Source> {
        let is_at_work = |stream: &&Stream| {
            stream.program.is_source()
                && (stream.schedule.is_running() || stream.program.index.is_none())
        };
        self.current().filter(is_at_work).map(|stream| {
            let (own, anchor) = (self.motion.own(), self.motion.anchor);
            let [anchor_high, anchor_low] = split(anchor).map(|part| part.extend(0.0));
            // A stopped clock would have the last step's movement go on for ever.
            let is_stopped = self.controls.paused || self.controls.time_scale == 0.0;
            let before = if is_stopped { &own.after } else { &own.before };
            Source {
                place: Place::new(before, &own.after, anchor),
                row: stream.row,
                phase: stream.schedule.phase as f32,
                owner: self.id.0 as u32,
                is_scenery: stream.program.index.is_none().into(),
                anchor_high,
                anchor_low,
            }
        })
    }

    pub fn strength(&self) -> f32 {
        let current = self.streams.iter().filter(|stream| stream.has_schedule());
        current
            .map(|stream| stream.strength_at(stream.schedule.phase))
            .reduce(f32::max)
            .unwrap_or(0.0)
    }

    fn report(&self, kind: EventKind, events: &mut Vec<Event>) {
        events.push(Event { instance: self.id, kind, strength: self.strength() });
    }

    /// Starts the emitters that have nothing more to come.
    pub fn start(&mut self, events: &mut Vec<Event>) {
        let now = self.stepped_to.max(0);
        for stream in self.streams.iter_mut().filter(|stream| !stream.schedule.is_active()) {
            stream.start(now);
        }
        self.keep_fired_finite();
        if replace(&mut self.state, State::Emitting) != State::Emitting {
            self.report(EventKind::Started, events);
        }
    }

    /// Nobody will stop a fired instance, and a replacement may have made its emitters endless.
    fn keep_fired_finite(&mut self) {
        if self.tenure == Tenure::Fired {
            let endless = self.streams.iter_mut().filter(|s| s.program.timing.is_endless());
            endless.for_each(|stream| stream.schedule.stop());
        }
    }

    pub fn stop(&mut self, events: &mut Vec<Event>) {
        self.streams.iter_mut().for_each(|stream| stream.schedule.stop());
        self.note_endings(events);
    }

    pub fn burst(&mut self, count: u32) {
        self.bursts.push(Burst { count, pose: self.motion.own().latest });
        if self.state == State::Finished {
            self.state = State::Fading;
        }
    }

    pub fn clear(&mut self, pool: &mut Pool) {
        self.bursts.clear();
        self.streams.iter_mut().for_each(|stream| stream.ring.clear(pool));
    }

    pub fn pass_time(&mut self, seconds: f64) {
        /// A frame time in 32 bits is off by less than this, and that must not add up to a tick.
        const NOISE: f64 = 0.05;
        let scale = if self.controls.paused {
            0.0
        } else {
            (f64::from(self.controls.time_scale) * self.speed).min(FASTEST)
        };
        let exact = seconds * scale * TICKS_PER_SECOND as f64 + self.spare_time;
        let ticks = (exact + 0.5) as i64;
        let spare = exact - ticks as f64;
        self.spare_time = if ticks > 0 && spare.abs() < NOISE { 0.0 } else { spare };
        self.clock += ticks;
        if scale == 0.0 {
            // Otherwise, resuming would leave a streak along the way it was moved.
            self.motion.stand_still();
        }
        self.motion.begin_frame(self.clock);
    }

    pub fn is_behind(&self) -> bool {
        self.stepped_to < self.clock
    }

    pub fn is_seeking(&self) -> bool {
        self.stepped_to < self.quiet_until
    }

    /// Gives up the time that it has yet to step through.
    pub fn drop_backlog(&mut self) {
        self.clock = self.stepped_to;
        self.quiet_until = self.quiet_until.min(self.clock);
        self.motion.set_clock(self.clock);
    }

    /// Takes back what was planned ahead. That must come before anything changes that births depend on.
    pub fn wake(&mut self, pool: &mut Pool) {
        let (since, until) = self.doze;
        if since < until && self.stepped_to < until {
            for stream in &mut self.streams {
                stream.wake((since, self.stepped_to), self.controls.rate, pool);
            }
        }
        // What is disturbed once is likely to be again.
        let calm = self.stepped_to + i64::from(DOZE_STEPS * self.step_ticks);
        self.doze = (calm, calm);
    }

    /// Reads what the next step will. A frame's other work leaves none of it in the cache, and
    /// while a step waits for each miss in turn, those of many instances overlap here.
    #[inline]
    pub fn fetch(&self) {
        if !self.motion.is_at_rest() {
            self.motion.own().fetch();
            self.streams.iter().for_each(|stream| stream.ring.fetch());
        }
    }

    #[inline]
    pub fn step(&mut self, commons: &mut Commons) {
        let ticks = (self.stepped_to, self.stepped_to + i64::from(self.step_ticks));
        self.motion.step_to(ticks.1);
        if ticks.1 > self.doze.1 || ticks.0 < self.doze.0 {
            self.step_streams(ticks, commons);
        }
        self.stepped_to = ticks.1;
        self.step_index = self.step_index.wrapping_add(1);
    }

    fn step_streams(&mut self, ticks: (i64, i64), commons: &mut Commons) {
        let Self { controls, motion, bursts, streams, .. } = self;
        let step = Step {
            instance: self.id,
            index: self.step_index,
            ticks,
            seed: self.seed,
            speed: self.speed,
            is_quiet: ticks.1 < self.quiet_until,
            controls,
            motion,
            bursts,
        };
        let (mut lost, mut retired, mut has_died_out) = (0, 0, false);
        for stream in streams.iter_mut().filter(|stream| stream.link.is_none()) {
            let outcome = stream.step(&step, None, commons);
            lost += outcome.lost;
            retired += usize::from(stream.is_retired);
            has_died_out |= stream.is_retired && stream.ring.is_empty();
            if outcome.cycles_begun > 0 && !step.is_quiet {
                let kind = EventKind::Pulse { emitter: stream.program.index.unwrap_or(0) };
                let event = Event { instance: self.id, kind, strength: stream.strength_at(0.0) };
                commons.events.extend((0..outcome.cycles_begun).map(|_| event));
            }
        }
        for depth in 1..self.nesting + 1 {
            lost += step_children(&mut streams[retired..], depth, &step, commons);
        }
        if ticks.1 >= self.doze.1
            && motion.is_at_rest()
            && bursts.is_empty()
            && commons.pool.has_plenty()
        {
            // Instances wake in different steps.
            let steps = DOZE_STEPS - self.step_index.wrapping_add(self.seed) % DOZE_STEPS - 1;
            let doze = (ticks.1, ticks.1 + i64::from(steps * self.step_ticks));
            if streams.iter().all(|stream| stream.can_doze(doze, controls.rate)) {
                streams.iter_mut().for_each(|stream| stream.doze(&step, doze.1, commons));
                self.doze = doze;
            }
        }
        self.lost += lost;
        *commons.lost += lost;
        if has_died_out {
            self.streams.retain(|stream| !(stream.is_retired && stream.ring.is_empty()));
        }
        self.bursts.clear();
        self.note_endings(commons.events);
    }

    pub fn note_endings(&mut self, events: &mut Vec<Event>) {
        let streams = || self.streams.iter();
        if self.state == State::Emitting && !streams().any(|stream| stream.schedule.is_active()) {
            self.state = State::Fading;
            self.report(EventKind::Stopped, events);
        }
        let is_empty = || self.bursts.is_empty() && streams().all(|stream| stream.ring.is_empty());
        if self.state == State::Fading && is_empty() {
            self.state = State::Finished;
            self.report(EventKind::Finished, events);
        }
    }
}

/// Steps the sub-emitters of one depth, and returns how many children they lost.
fn step_children(current: &mut [Stream], depth: usize, step: &Step, commons: &mut Commons) -> u64 {
    let mut lost = 0;
    for index in 0..current.len() {
        let brood = current[index].program.brood.as_ref().filter(|brood| brood.depth == depth);
        let pair =
            brood.map(|brood| [index, brood.parent]).map(|pair| current.get_disjoint_mut(pair));
        if let Some(Ok([child, parent])) = pair {
            lost += child.step(step, Some(parent), commons).lost;
        }
    }
    lost
}
