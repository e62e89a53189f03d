//! One emitter of one instance: its schedule, its slots, and the jobs for each of its steps.

mod births;
mod jobs;
mod local;
mod ribbons;
mod sub_emitter;

use std::collections::VecDeque;
use std::sync::Arc;

use glam::{DVec3, Vec3};

pub(super) use self::births::{Admitted, Burst};
pub(super) use self::sub_emitter::ParentSlots;
use super::reports::{Owner, ReadbackQueue};
use super::schedule::Schedule;
use super::{Controls, Event, Losses, Motion, Plan, Pool, Pose, Ring, SceneCamera, Serials};
use crate::compile::{EmitterProgram, SubEmitterLayout, to_seconds};
use crate::effect::{Space, Trigger};
use crate::shared::*;

#[derive(Clone)]
pub(crate) struct EmitterInstance {
    pub program: Arc<EmitterProgram>,
    /// The program's row in the scene's tables.
    pub row: u32,
    /// Whether a replacement has left it to die out.
    pub is_retired: bool,
    key: u32,
    pub born_with: BirthSettings,
    pub schedule: Schedule,
    pub ring: Ring,
    /// The force of its analytic motion, and the tick of the last rebase. `None` if it takes steps.
    analytic: Option<(LinearForce, i64)>,
    lingering_since: Option<i64>,
    /// In local space: the pose of the emitter that the stored particles go with.
    held: Option<Box<Pose>>,
    /// Which slots belong to which parent, if this is a sub-emitter and isn't retired.
    pub link: Option<Box<ParentSlots>>,
    /// A retired sub-emitter keeps this serial number, which begins some parent's group of slots.
    group_origin: u64,
    /// The serial numbers that begin a new ribbon.
    breaks: VecDeque<u64>,
    /// For a sub-emitter's ribbons: the ends of the steps after which its parents jumped.
    teleports: VecDeque<i64>,
}

/// The settings that live particles were born with and still need, but don't store.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct BirthSettings {
    size: [f32; 2],
    age_unit: u32,
    /// Age units in a step.
    step_age: u32,
    attributes: Attributes,
    reuses_slots: bool,
    follows_scale: bool,
    /// The slots for each parent, and what fills them.
    sub_emitter: Option<(u32, Trigger)>,
}

impl BirthSettings {
    pub fn of(program: &EmitterProgram, step_ticks: u32) -> Self {
        let (settings, age_unit) = (&program.settings, program.lifetimes.unit);
        let layout = program.sub_emitter.as_ref();
        Self {
            size: settings.size.range.map(|x| x as f32),
            age_unit,
            step_age: step_ticks / age_unit,
            attributes: program.needs.attributes,
            reuses_slots: program.has(Features::SLOT_REUSE),
            follows_scale: settings.space == Space::Local && settings.follow.scale,
            sub_emitter: layout.map(|layout| (layout.slots_per_parent as u32, layout.trigger)),
        }
    }

    /// It is 0 unless the emitter is a sub-emitter.
    pub fn slots_per_parent(&self) -> u32 {
        self.sub_emitter.map_or(0, |(group, _)| group)
    }

    pub fn units(&self, ticks: i64) -> i64 {
        if self.age_unit == 1 { ticks } else { ticks / i64::from(self.age_unit) }
    }
}

/// What instances share while they step.
pub(crate) struct StepContext<'a> {
    pub pool: &'a mut Pool,
    pub plan: &'a mut Plan,
    pub events: &'a mut Vec<Event>,
    pub queue: &'a ReadbackQueue,
    pub camera: &'a SceneCamera,
    pub losses: &'a mut Losses,
    pub gravity: Vec3,
    pub wind: Vec3,
    /// The births of the emitter that is stepping. The list is here so that its memory is reused.
    pub admitted: Vec<Admitted>,
}

impl StepContext<'_> {
    pub fn planned_bytes(&self) -> usize {
        self.plan.bytes() + size_of_val(&self.events[..])
    }
}

/// One step of one instance, as its emitters see it.
pub(crate) struct Step<'a, 'scene> {
    pub context: &'a mut StepContext<'scene>,
    pub instance: InstanceId,
    pub index: u32,
    /// The step covers the ticks after `start`, up to and including `end`.
    pub start: i64,
    pub end: i64,
    pub seed: u32,
    /// How fast the effect plays.
    pub speed: f64,
    /// Whether a seek is replaying the step, so that nothing is reported.
    pub is_quiet: bool,
    pub controls: &'a Controls,
    pub motion: &'a Motion,
    pub bursts: &'a [Burst],
    /// What the emitters have lost in the step.
    pub losses: Losses,
}

impl Step<'_, '_> {
    fn anchored(&self, point: DVec3) -> Vec3 {
        (point - self.motion.anchor).as_vec3()
    }

    fn target_point(&self) -> Vec3 {
        self.anchored(Vec3::from(self.controls.target).as_dvec3())
    }

    fn seconds(&self) -> f64 {
        to_seconds(self.end - self.start)
    }
}

impl EmitterInstance {
    pub fn new(program: Arc<EmitterProgram>, seed: u32, step_ticks: u32) -> Self {
        let key = hash(program.key ^ seed);
        Self {
            row: 0,
            is_retired: false,
            key,
            born_with: BirthSettings::of(&program, step_ticks),
            schedule: Schedule::new(key),
            ring: Ring::new(program.needs.attributes, 0),
            analytic: None,
            lingering_since: None,
            held: None,
            group_origin: 0,
            breaks: VecDeque::new(),
            teleports: VecDeque::new(),
            link: program.sub_emitter.as_ref().map(|_| Box::default()),
            program,
        }
    }

    /// Takes the particles of an emitter whose birth settings are the same.
    pub fn take_over(&mut self, old: Self) {
        (self.ring, self.analytic, self.breaks) = (old.ring, old.analytic, old.breaks);
        (self.lingering_since, self.held, self.link) = (old.lingering_since, old.held, old.link);
        self.teleports = old.teleports;
    }

    /// Leaves the particles to die out. `heir` is the emitter that has its name now.
    pub fn retire(&mut self, heir: Option<&Arc<EmitterProgram>>, now: i64) {
        if let Some((link, sub_emitter)) = self.link.take().zip(self.program.sub_emitter.as_ref()) {
            self.group_origin = link.origins.1;
            self.ring.expire_at(now + sub_emitter.lasts);
        }
        self.program = heir.unwrap_or(&self.program).clone();
        self.is_retired = true;
        self.schedule.stop();
    }

    /// The layout of a sub-emitter that is linked to its parents.
    pub fn layout(&self) -> Option<&SubEmitterLayout> {
        self.link.as_ref().and(self.program.sub_emitter.as_ref())
    }

    pub fn has_schedule(&self) -> bool {
        !self.is_retired && self.program.has_schedule()
    }

    pub fn start(&mut self, tick: i64) {
        if self.has_schedule() {
            self.schedule.start(&self.program.timing, tick);
        }
    }

    pub fn shift(&mut self, offset: DVec3) {
        self.held.iter_mut().for_each(|held| held.origin += offset);
    }

    pub fn strength_at(&self, phase: f64) -> f32 {
        (self.program.settings.strength.range[0] * self.program.strength.at(phase)) as f32
    }

    pub fn expected_pages(&self) -> u64 {
        let pages = self.program.expected_slots.div_ceil(PAGE_SIZE.into()) + 1;
        pages.saturating_mul(self.ring.width())
    }

    /// The variant for its steps, which must also know what a retired emitter's particles store.
    pub fn variant(&self) -> Option<Variant> {
        let mut reuse = Features::empty();
        reuse.set(Features::SLOT_REUSE, self.born_with.reuses_slots);
        Some(self.program.steps? | self.born_with.attributes | reuse)
    }

    /// How long the emitter has been lingering at `tick`.
    fn extra_lifetime_at(&self, tick: i64) -> i64 {
        self.lingering_since.map_or(0, |since| tick - since)
    }

    /// The state at `tick`, which ends a step, without its slots. `scale` is the instance's size
    /// multiplier, and `frame` gives the emitter's frame.
    pub fn state_at(&self, tick: i64, scale: f32, frame: impl FnOnce() -> Pose) -> EmitterState {
        let BirthSettings { size: [size, largest], age_unit, step_age, .. } = self.born_with;
        let mut features = self.program.needs.features;
        features.set(Features::SLOT_REUSE, self.born_with.reuses_slots);
        let units = |ticks| self.born_with.units(ticks);
        let since_rebase = self.analytic.map_or(0, |(_, since)| units(tick - since));
        EmitterState {
            clock: Clock {
                now: units(tick) as u32,
                step: step_age,
                unit_seconds: to_seconds(age_unit.into()) as f32,
                since_rebase: since_rebase.min(u32::MAX.into()) as u32,
            },
            force: self.analytic.unwrap_or_default().0,
            row: self.row,
            key: self.key,
            features,
            attributes: self.born_with.attributes,
            is_analytic: self.analytic.is_some().into(),
            size,
            size_span: largest - size,
            scale: scale * if self.born_with.follows_scale { frame().scale() } else { 1.0 },
            extra_lifetime: units(self.extra_lifetime_at(tick)).min(1 << 31) as u32,
            ..EmitterState::default()
        }
    }

    /// Identifies the particles of a job for these serial numbers.
    pub fn owner(&self, instance: InstanceId, anchor: DVec3, serials: &Serials) -> Owner {
        let (emitter, age_unit) = (self.program.name.clone(), self.born_with.age_unit);
        Owner { instance, emitter, first_serial: Ring::base_of(serials), anchor, age_unit }
    }

    /// `parent` is the emitter that a sub-emitter is linked to, which has taken its step already.
    pub fn step(&mut self, step: &mut Step, parent: Option<&Self>) {
        self.linger(step);
        self.ring.expire(step.start - self.extra_lifetime_at(step.start), step.context.pool);
        let carry = self.follow(step.motion);
        self.rebase(step, carry.as_deref());
        match parent {
            Some(parent) => self.spawn(step, parent),
            None if self.has_schedule() => self.emit(step, carry.as_deref()),
            None => {}
        }
        if self.program.has_step_jobs && !self.ring.is_empty() {
            self.simulate(step);
        }
    }

    /// Extends the particles' lives for as long as the camera sees the emitter.
    fn linger(&mut self, step: &Step) {
        let Some(radius) = self.program.linger else {
            self.lingering_since = None;
            return;
        };
        let frame = step.motion.frame_of(&self.program, |track| &track.after);
        let centre = frame.point(self.program.settings.position);
        let radius = radius * f64::from(frame.scale());
        let is_seen = !step.controls.hidden && step.context.camera.sees(centre, radius);
        let since = self.lingering_since.unwrap_or(step.start);
        self.lingering_since = is_seen.then_some(since.max(step.end - self.program.linger_limit()));
    }
}
