//! One playing copy of an effect: its clock, its place and its emitters.

mod backlog;
mod endings;
mod heralds;
mod replace;
mod seek;
mod sleep;

use std::borrow::Cow;
use std::sync::Arc;

use self::backlog::Backlog;
pub(super) use self::sleep::SKIP_INTERVAL;
use super::emitter::{Burst, Conditions, EmitterInstance, Step, StepContext};
use super::host_births::Records;
use super::pose::split_anchor;

use super::supply::Donors;
use super::{Controls, Losses, Motion, Pool};
use crate::compile::{Given, Program, TICKS_PER_SECOND, to_seconds};
use crate::shared::*;
use crate::{EffectId, Error, InstanceId};

/// Limits an effect's speed times an instance's time scale.
const MAX_SPEED: f64 = 100.0;
const MAX_PENDING_BURSTS: usize = 10_000;

#[derive(Clone)]
pub(crate) struct Instance {
    pub id: InstanceId,
    pub effect: EffectId,
    pub seed: u32,
    /// How fast the effect plays.
    pub speed: f64,
    pub controls: Controls,
    /// Those that the host has set, and whether its emitters have yet to go by them.
    pub parameters: Given,
    has_new_parameters: bool,
    pub ownership: Ownership,
    pub state: State,
    /// The time shown, in ticks.
    pub clock: i64,
    /// What is left of the host's time after rounding it to ticks.
    spare_time: f64,
    /// The end of the last step, which is at or up to a step after `clock`.
    pub stepped_to: i64,
    step_index: u32,
    step_ticks: u32,
    /// Cycles that begin before this are being replayed by a seek, and aren't reported.
    quiet_until: i64,
    pub losses: Losses,
    pub bursts: Vec<Burst>,
    /// The retired emitters, then one for each emitter of the program.
    pub emitters: Vec<EmitterInstance>,
    pub program: Arc<Program>,
    backlog: Option<Box<Backlog>>,
    /// Whether it has been spawned or sought since the scene last looked at it.
    pub is_fresh: bool,
    /// From this tick on, all its particles are those of its present place and effect.
    settled_at: i64,
    /// The greatest factors on speed and size that it has had, or 1.
    boldest: [f64; 2],
    /// The last update in which a view saw it or a command needed its particles.
    wanted_at: u64,
    pub motion: Motion,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ownership {
    Kept,
    /// The instance is removed when it finishes.
    Fired,
    /// The instance is removed when it finishes, and its handle is stale already.
    Released,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Emitting,
    /// Particles may still be alive.
    Fading,
    Finished,
}

impl Instance {
    /// The instance is at time 0, and not emitting.
    pub fn new(
        (id, effect): (InstanceId, EffectId),
        program: &Arc<Program>,
        motion: Motion,
        seed: u32,
        step_ticks: u32,
        parameters: Given,
    ) -> Self {
        let emitter = |emitter: &_| {
            EmitterInstance::new(Clone::clone(emitter), seed, step_ticks, &parameters)
        };
        Self {
            id,
            effect,
            seed,
            speed: program.speed,
            controls: Controls::default(),
            ownership: Ownership::Kept,
            state: State::Finished,
            clock: 0,
            spare_time: 0.0,
            stepped_to: -i64::from(step_ticks),
            step_index: 0,
            step_ticks,
            quiet_until: 0,
            losses: Losses::default(),
            bursts: Vec::new(),
            emitters: program.emitters.iter().map(emitter).collect(),
            parameters,
            has_new_parameters: false,
            program: program.clone(),
            backlog: None,
            is_fresh: true,
            settled_at: i64::MIN,
            boldest: [1.0; 2],
            wanted_at: 0,
            motion,
        }
    }

    pub fn expected_pages(&self) -> u64 {
        let emitters = if self.is_asleep() { &[][..] } else { &self.emitters };
        emitters
            .iter()
            .map(EmitterInstance::expected_pages)
            .fold(0, u64::saturating_add)
            .min(u32::MAX.into())
    }

    /// About how many more pages it will come to need.
    pub fn expected_growth(&self) -> u64 {
        self.expected_pages().saturating_sub(self.page_count().into())
    }

    pub fn page_count(&self) -> u32 {
        self.emitters.iter().map(|emitter| emitter.ring.page_count()).sum()
    }

    /// Whether its particles are within its effect's extent.
    pub fn is_settled(&self) -> bool {
        self.stepped_to >= self.settled_at
    }

    pub fn set_controls(&mut self, controls: Controls) {
        let [speed, size] = self.boldest;
        self.boldest = [speed.max(controls.speed.abs().into()), size.max(controls.size.into())];
        self.controls = controls;
    }

    /// The steps that it has put off still go by the old ones.
    pub fn note_parameters(&mut self) {
        self.has_new_parameters = self.backlog.is_some();
        self.emitters
            .iter_mut()
            .for_each(|it| it.take_parameters(&self.parameters, self.has_new_parameters));
    }

    fn apply_parameters(&mut self) {
        if std::mem::take(&mut self.has_new_parameters) {
            self.emitters.iter_mut().for_each(|it| it.take_parameters(&self.parameters, false));
        }
    }

    /// At most how many times further its particles get than its effect's extent says.
    pub fn reach_scale(&self) -> f64 {
        let of_paths = if self.parameters.paths.is_empty() { 1.0 } else { f64::INFINITY };
        self.motion.stretch.max(1.0) * self.boldest[0] * self.boldest[1] * of_paths
    }

    /// Notes that its particles may be anywhere until those of now are dead.
    pub fn unsettle(&mut self) {
        let shown_until = self.due_to() + self.program.horizon + 2 * i64::from(self.step_ticks);
        self.settled_at = self.settled_at.max(shown_until);
    }

    fn conditions(&self, context: &StepContext) -> Conditions {
        let thinning = self.program.thinning.filter(|_| context.camera.is_set());
        let distance = thinning.map_or(0.0, |[near, far]| {
            let distance =
                self.motion.own().latest.origin.distance(context.camera.pose.origin) as f32;
            // Only eight bits are kept, so that a sleeper has few changes to remember.
            f32::from_bits(distance.to_bits() & !0xffff).clamp(near, far)
        });
        let Controls { size, speed, rate, .. } = self.controls;
        Conditions { gravity: context.gravity, wind: context.wind, distance, size, speed, rate }
    }

    /// The emitters that aren't retired.
    pub fn current(&self) -> impl Iterator<Item = &EmitterInstance> {
        self.emitters.iter().filter(|emitter| !emitter.is_retired)
    }

    /// The emitter that a sub-emitter is linked to, and its index.
    pub fn parent_of(&self, emitter: &EmitterInstance) -> Option<(usize, &EmitterInstance)> {
        let mut current = self.emitters.iter().enumerate().filter(|(_, other)| !other.is_retired);
        current.nth(emitter.layout()?.parent)
    }

    pub fn source_count(&self) -> usize {
        self.current().filter(|emitter| emitter.program.is_source()).count()
    }

    /// The instance's obstacles and active zones, as they were in its last step, each with its inputs.
    pub fn sources(&self) -> impl Iterator<Item = (Source, Cow<'_, [f32]>)> {
        let is_active = |emitter: &&EmitterInstance| {
            emitter.program.is_source()
                && (emitter.schedule.is_running() || emitter.program.index.is_none())
        };
        self.current().filter(is_active).map(|emitter| {
            let (own, anchor) = (self.motion.own(), self.motion.anchor);
            let [anchor_high, anchor_low] = split_anchor(anchor);
            // A stopped clock would have the last step's movement go on for ever.
            let is_stopped = self.controls.paused || self.controls.time_scale == 0.0;
            let before = if is_stopped { &own.after } else { &own.before };
            let source = Source {
                space: EffectSpace::new(before, &own.after, anchor),
                row: emitter.row,
                phase: emitter.schedule.phase as f32,
                owner: self.id.0 as u32,
                is_scenery: emitter.program.index.is_none().into(),
                anchor_high,
                anchor_low,
                ..Source::default()
            };
            (source, emitter.driven().for_kernels(self.stepped_to))
        })
    }

    /// The end of the last step that is due.
    fn due_to(&self) -> i64 {
        self.backlog.as_ref().map_or(self.stepped_to, |backlog| backlog.due_to)
    }

    pub fn burst(&mut self, count: u32, records: Option<Records>) -> Result<(), Error> {
        if self.bursts.len() >= MAX_PENDING_BURSTS {
            let cause =
                format!("an instance takes at most {MAX_PENDING_BURSTS} bursts between steps");
            return Err(Error::Limit(cause));
        }
        self.bursts.push(Burst {
            records,
            ..Burst::new(count, &self.motion, &self.controls, &self.parameters)
        });
        if self.state == State::Finished {
            self.state = State::Fading;
        }
        Ok(())
    }

    pub fn clear(&mut self, pool: &mut Pool) {
        self.bursts.clear();
        self.emitters.iter_mut().for_each(|emitter| emitter.clear(pool));
    }

    /// `dropped` is the rest of the host's frame. Returns the time that it is too fast to play.
    pub fn pass_time(&mut self, seconds: f64, dropped: f64) -> f64 {
        /// A frame time in 32 bits is off by less than this, and that must not add up to a tick.
        const NOISE: f64 = 0.05;
        let time_scale = if self.controls.paused { 0.0 } else { self.controls.time_scale };
        let scale = (f64::from(time_scale) * self.speed).min(MAX_SPEED);
        let too_fast = seconds * (f64::from(time_scale) * self.speed - scale) / self.speed;
        self.losses.seconds += dropped * f64::from(time_scale) + too_fast;
        let exact = seconds * scale * TICKS_PER_SECOND as f64 + self.spare_time;
        let ticks = (exact + 0.5) as i64;
        let spare = exact - ticks as f64;
        self.spare_time = if ticks > 0 && spare.abs() < NOISE { 0.0 } else { spare };
        self.clock += ticks;
        if scale == 0.0 {
            // Otherwise, resuming would leave a streak along the way it was moved.
            if self.motion.own().latest != *self.motion.own().shown() {
                self.break_ribbons();
            }
            self.motion.stand_still();
        }
        self.motion.begin_frame(self.clock);
        too_fast
    }

    pub fn is_behind(&self) -> bool {
        self.stepped_to < self.clock
    }

    /// Whether the instance has finished and the host has let go of it.
    pub fn is_done(&self) -> bool {
        self.ownership != Ownership::Kept && self.state == State::Finished
    }

    pub fn is_seeking(&self) -> bool {
        self.stepped_to < self.quiet_until || self.backlog.is_some()
    }

    /// Gives up the time that it has yet to step through, and returns how much that is.
    pub fn drop_backlog(&mut self) -> f64 {
        let seconds = to_seconds(self.clock - self.stepped_to) / self.speed;
        self.losses.seconds += seconds;
        self.clock = self.stepped_to;
        if self.backlog.take().is_some() && self.state != State::Emitting {
            // The host has been told that it stopped.
            self.emitters.iter_mut().for_each(|emitter| emitter.schedule.stop());
        }
        self.apply_parameters();
        self.quiet_until = self.quiet_until.min(self.clock);
        self.motion.set_clock(self.clock);
        seconds
    }

    /// Takes a step if the instance is behind its clock, and returns whether it still is.
    pub fn step(&mut self, context: &mut StepContext, others: [&mut [Instance]; 2]) -> bool {
        if self.backlog.is_some() {
            self.skip_ahead(context.pool);
        }
        if !self.is_behind() {
            self.end_backlog();
            return false;
        }
        let (start, end) = (self.stepped_to, self.stepped_to + i64::from(self.step_ticks));
        let conditions =
            self.recall().map_or_else(|| self.conditions(context), |(conditions, _)| conditions);
        if self.backlog.is_none() {
            self.motion.note_step();
            if self.state == State::Finished {
                self.clear(context.pool);
            }
        }
        self.motion.step_to(end);
        if !self.motion.is_at_rest() {
            self.unsettle();
        }
        let [before, after] = others;
        let mut step = Step {
            context,
            donors: Donors { instances: [before, after], priority: self.controls.priority },
            conditions,
            needed_from: self.needed_from(),
            is_settled: self.is_settled(),
            has_pulses: self.backlog.is_none(),
            instance: self.id,
            index: self.step_index,
            start,
            end,
            seed: self.seed,
            speed: self.speed,
            is_quiet: end < self.quiet_until,
            controls: &self.controls,
            motion: &self.motion,
            // These were asked for after all the steps that were put off.
            bursts: if self.backlog.is_none() { &self.bursts } else { &[] },
            losses: Losses::default(),
        };
        for emitter in self.emitters.iter_mut().filter(|emitter| emitter.link.is_none()) {
            emitter.step(&mut step, None);
        }
        let retired = self.emitters.iter().take_while(|emitter| emitter.is_retired).count();
        for depth in 1..=self.program.nesting {
            step_sub_emitters(&mut self.emitters[retired..], depth, &mut step);
        }

        self.losses += step.losses;
        *step.context.losses += step.losses;
        if retired > 0 {
            let is_over = |it: &mut EmitterInstance| {
                it.is_retired
                    && it.ring.is_empty()
                    && it.ends_at(&it.schedule, start) <= Some(start)
            };
            self.emitters
                .extract_if(.., is_over)
                .for_each(|mut emitter| emitter.clear(context.pool));
        }
        if self.backlog.is_none() {
            self.bursts.clear();
        }
        (self.stepped_to, self.step_index) = (end, self.step_index.wrapping_add(1));
        if !self.is_behind() {
            self.end_backlog();
        }
        if self.backlog.is_none() {
            self.report_endings(context.events);
        }
        self.is_behind()
    }
}

/// Steps the sub-emitters of one depth, among the emitters that aren't retired.
fn step_sub_emitters(current: &mut [EmitterInstance], depth: usize, step: &mut Step) {
    for index in 0..current.len() {
        let layout = current[index].layout().filter(|layout| layout.depth == depth);
        let Some(pair) = layout.map(|layout| [index, layout.parent]) else { continue };
        if let Ok([child, parent]) = current.get_disjoint_mut(pair) {
            child.step(step, Some(parent));
        }
    }
}
