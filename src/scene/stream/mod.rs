//! One emitter of one instance: its schedule, its slots, and the jobs for each of its steps.

mod births;
mod brood;
mod doze;
mod flight;
mod local;
mod strands;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, Vec3};

pub(super) use self::births::{Admitted, Burst};
pub(super) use self::brood::Link;
use self::doze::Bookmark;
use super::camera::Watcher;
use super::motion::Motion;
use super::plan::Plan;
use super::pool::Pool;
use super::pose::Pose;
use super::reports::{Mailbox, Owner};
use super::ring::Ring;
use super::schedule::Schedule;
use super::{Controls, Event, InstanceId};
use crate::effect::{Space, Trigger};
use crate::program::features::STORED;
use crate::program::records::{self, Clock, Coast, PAGE_SIZE};
use crate::program::{EmitterProgram, Variant, to_seconds};
use crate::reference::random::hash;

#[derive(Clone)]
pub(super) struct Stream {
    pub program: Arc<EmitterProgram>,
    /// The program's row in the scene's tables.
    pub row: u32,
    /// Whether a replacement has left it to die out.
    pub is_retired: bool,
    key: u32,
    pub born_with: BirthSettings,
    pub schedule: Schedule,
    pub ring: Ring,
    /// The forces that its particles coast under, and since when. `None` while they are stepped.
    coasting: Option<(Coast, i64)>,
    lingering_since: Option<i64>,
    /// In local space: the pose of the emitter that the stored particles go with.
    held: Option<Box<Pose>>,
    /// Of a sub-emitter that isn't retired.
    pub link: Option<Box<Link>>,
    /// Of one that is: a serial number that begins some parent's group.
    old_group: u64,
    /// The serial numbers that begin a new ribbon.
    breaks: VecDeque<u64>,
    bookmark: Option<Box<Bookmark>>,
}

/// What live particles go on needing of the settings they were born with, though they don't store it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct BirthSettings {
    size: [f32; 2],
    age_unit: u32,
    /// Age units in a step.
    step_age: u32,
    /// The features that say what is stored.
    stored: u32,
    follows_scale: bool,
    /// The slots for each parent, and what fills them.
    brood: Option<(u32, Trigger)>,
}

impl BirthSettings {
    pub fn of(program: &EmitterProgram, step_ticks: u32) -> Self {
        let (settings, age_unit) = (&program.settings, program.lifetimes.unit);
        Self {
            size: settings.size.range.map(|x| x as f32),
            age_unit,
            step_age: step_ticks / age_unit,
            stored: program.features & STORED,
            follows_scale: settings.space == Space::Local && settings.follow.scale,
            brood: program.brood.as_ref().map(|brood| (brood.group as u32, brood.trigger)),
        }
    }

    /// The slots for each parent, or 0.
    pub fn litter(&self) -> u32 {
        self.brood.map_or(0, |(group, _)| group)
    }

    pub fn units(&self, ticks: i64) -> i64 {
        if self.age_unit == 1 { ticks } else { ticks / i64::from(self.age_unit) }
    }
}

/// What instances share while they step.
pub(super) struct Commons<'a> {
    pub pool: &'a mut Pool,
    pub plan: &'a mut Plan,
    pub events: &'a mut Vec<Event>,
    pub mailbox: &'a Mailbox,
    pub camera: &'a Watcher,
    pub lost: &'a mut u64,
    pub gravity: Vec3,
    pub wind: Vec3,
    /// How many words of scratch the crowds of one round may have.
    pub crowd_limit: u32,
    /// How large the plan's open tables may grow before births are lost.
    pub birth_limit: usize,
    /// Only here for its memory.
    pub admitted: Vec<Admitted>,
}

/// What a stream needs to know of its instance for one step.
pub(super) struct Step<'a> {
    pub instance: InstanceId,
    pub index: u32,
    /// The step covers the ticks after the first, up to and including the second.
    pub ticks: (i64, i64),
    pub seed: u32,
    /// The effect's.
    pub speed: f64,
    /// Whether a seek is replaying it, so that nothing of it is reported.
    pub is_quiet: bool,
    pub controls: &'a Controls,
    pub motion: &'a Motion,
    pub bursts: &'a [Burst],
}

impl Step<'_> {
    fn anchored(&self, point: DVec3) -> Vec3 {
        (point - self.motion.anchor).as_vec3()
    }

    fn target_point(&self) -> Vec3 {
        self.anchored(Vec3::from(self.controls.target).as_dvec3())
    }

    fn seconds(&self) -> f64 {
        to_seconds(self.ticks.1 - self.ticks.0)
    }
}

#[derive(Default)]
pub(super) struct Outcome {
    pub cycles_begun: u32,
    pub lost: u64,
}

impl Stream {
    pub fn new(program: Arc<EmitterProgram>, seed: u32, step_ticks: u32) -> Self {
        let key = hash(program.key ^ seed);
        Self {
            row: 0,
            is_retired: false,
            key,
            born_with: BirthSettings::of(&program, step_ticks),
            schedule: Schedule::new(key),
            ring: Ring::new(program.features, 0),
            coasting: None,
            lingering_since: None,
            held: None,
            bookmark: None,
            old_group: 0,
            breaks: VecDeque::new(),
            link: program.brood.as_ref().map(|_| Box::default()),
            program,
        }
    }

    /// Takes the particles of a stream whose birth settings are the same.
    pub fn take_over(&mut self, old: Self) {
        (self.ring, self.coasting, self.breaks) = (old.ring, old.coasting, old.breaks);
        (self.lingering_since, self.held) = (old.lingering_since, old.held);
    }

    /// Leaves it to die out. `heir` is the emitter that has its name now.
    pub fn retire(&mut self, heir: Option<&Arc<EmitterProgram>>, now: i64) {
        if let Some((link, brood)) = self.link.take().zip(self.program.brood.as_ref()) {
            self.old_group = link.origins.1;
            self.ring.expire_at(now + brood.lasts);
        }
        self.program = heir.unwrap_or(&self.program).clone();
        self.is_retired = true;
        self.schedule.stop();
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

    /// The kernel for its steps, which must also know what a retired stream stores.
    pub fn variant(&self) -> Option<Variant> {
        let own = self.program.steps?;
        Some(Variant { features: own.features | self.born_with.stored, ..own })
    }

    /// How long it has been lingering at `tick`.
    fn grace_at(&self, tick: i64) -> i64 {
        self.lingering_since.map_or(0, |since| tick - since)
    }

    /// The stream at `tick`, which is the end of a step, without its slots. `frame` is its emitter's.
    pub fn record(
        &self,
        tick: i64,
        controls: &Controls,
        frame: impl FnOnce() -> Pose,
    ) -> records::Stream {
        let BirthSettings { size: [size, largest], age_unit, step_age, stored, .. } =
            self.born_with;
        let units = |ticks| self.born_with.units(ticks);
        let coasted = self.coasting.map_or(0, |(_, since)| units(tick - since));
        records::Stream {
            slots: Default::default(),
            clock: Clock {
                now: units(tick) as u32,
                step: step_age,
                unit_seconds: to_seconds(age_unit.into()) as f32,
                coasted: coasted.min(u32::MAX.into()) as u32,
            },
            coast: self.coasting.unwrap_or_default().0,
            emitter: self.row,
            key: self.key,
            features: self.program.features & !STORED | stored,
            is_coasting: self.coasting.is_some().into(),
            size,
            size_span: largest - size,
            scale: controls.size * if self.born_with.follows_scale { frame().scale() } else { 1.0 },
            grace: units(self.grace_at(tick)).min(1 << 31) as u32,
        }
    }

    /// Of a job for these serial numbers.
    pub fn owner(&self, instance: InstanceId, anchor: DVec3, serials: &Range<u64>) -> Owner {
        let (emitter, age_unit) = (self.program.name.clone(), self.born_with.age_unit);
        Owner { instance, emitter, first_serial: Ring::base_of(serials), anchor, age_unit }
    }

    /// `parent` is the stream that a sub-emitter is linked to, which has taken its step already.
    pub fn step(&mut self, step: &Step, parent: Option<&Self>, commons: &mut Commons) -> Outcome {
        self.linger(step, commons.camera);
        self.ring.expire(step.ticks.0 - self.grace_at(step.ticks.0), commons.pool);
        let carry = self.follow(step.motion);
        self.settle(step, carry.as_deref(), commons);
        let outcome = match parent {
            Some(parent) => self.spawn(step, parent, commons),
            None if self.has_schedule() => self.emit(step, step.ticks, carry.as_deref(), commons),
            None => Outcome::default(),
        };
        if self.program.has_step_jobs && !self.ring.is_empty() {
            self.fly(step, commons);
        }
        outcome
    }

    fn linger(&mut self, step: &Step, camera: &Watcher) {
        let Some(radius) = self.program.linger else {
            self.lingering_since = None;
            return;
        };
        let frame = step.motion.frame_of(&self.program, |track| &track.after);
        let centre = frame.point(self.program.settings.position);
        let is_seen =
            !step.controls.hidden && camera.sees(centre, radius * f64::from(frame.scale()));
        let since = self.lingering_since.unwrap_or(step.ticks.0);
        self.lingering_since =
            is_seen.then_some(since.max(step.ticks.1 - self.program.linger_limit()));
    }
}
