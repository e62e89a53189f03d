//! One emitter of one instance: its schedule, its slots, and the jobs for each of its steps.

mod beam;
mod births;
mod context;
mod inputs;
mod jobs;
mod local;
mod ribbons;
mod skip;
mod sub_emitter;
mod survey;
mod window;

use std::collections::VecDeque;
use std::sync::Arc;

use glam::DVec3;

pub(super) use self::births::{Admitted, Burst};
pub(super) use self::context::{Conditions, Step, StepContext};
pub(super) use self::inputs::Driven;
pub(super) use self::sub_emitter::ParentSlots;
use self::survey::OwnMailbox;
pub(super) use self::survey::{Mailbox, Reading};
use self::window::Window;
use super::reports::Owner;
use super::schedule::Schedule;

use super::{Pool, Pose, Ring, Serials, Up};
use crate::compile::{EmitterProgram, Given, SubEmitterLayout, to_seconds};
use crate::effect::{Resolved, Space, Trigger};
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
    /// The tick by which the particles are dead that the schedule's last birth doesn't tell of.
    last_death: Option<i64>,
    /// Its empty slots, if the GPU counts its births.
    window: Option<Box<Window>>,
    mailbox: Option<OwnMailbox>,
    /// Where this step's impacts are in the scratch, or 0.
    impact_log: u32,
    /// What its parameters come to, and where that is in this step's data.
    inputs: Box<[f32]>,
    step_inputs: u32,
    /// Ticks after which its particles are surely dead, under all parameters that it has had.
    pub longest: i64,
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
    is_counted: bool,
    follows_scale: bool,
    stored_layout: u64,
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
            is_counted: program.is_counted(),
            stored_layout: program.stored_layout(),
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

impl EmitterInstance {
    pub fn new(program: Arc<EmitterProgram>, seed: u32, step_ticks: u32, given: &Given) -> Self {
        let key = hash(program.key ^ seed);
        let mut emitter = Self {
            inputs: Box::default(),
            step_inputs: 0,
            longest: 0,
            row: 0,
            is_retired: false,
            key,
            born_with: BirthSettings::of(&program, step_ticks),
            schedule: Schedule::new(key),
            ring: Ring::new(program.needs.attributes, program.fold, 0),
            last_death: None,
            window: program.is_counted().then(Box::default),
            mailbox: program.frees_early.then(OwnMailbox::default),
            impact_log: 0,
            analytic: None,
            lingering_since: None,
            held: None,
            group_origin: 0,
            breaks: VecDeque::new(),
            teleports: VecDeque::new(),
            link: program.sub_emitter.as_ref().map(|_| Box::default()),
            program,
        };
        emitter.take_parameters(given, false);
        emitter
    }

    /// Takes the particles of an emitter whose birth settings are the same.
    pub fn take_over(&mut self, old: Self, now: i64) {
        self.last_death = old.last_death_after(now);
        self.window = old.window;
        (self.ring, self.analytic, self.breaks) = (old.ring, old.analytic, old.breaks);
        (self.lingering_since, self.held, self.link) = (old.lingering_since, old.held, old.link);
        self.teleports = old.teleports;
    }

    /// Numbers its births on from those of an emitter whose particles it can't take.
    pub fn succeed(&mut self, old: &Self) {
        let attempts = old.window.as_ref().filter(|_| old.has_schedule()).map_or(0, |it| it.source);
        self.window.iter_mut().for_each(|window| window.source = attempts);
        // How many slots counted births have had differs from run to run, so no identity may go by it.
        let is_unsure =
            old.born_with.attributes.contains(Attributes::ID) && !self.program.has(Attributes::ID);
        let serial = if is_unsure { attempts } else { old.ring.stored().end };
        self.ring = Ring::new(self.program.needs.attributes, self.program.fold, serial);
    }

    /// Leaves the particles to die out. `heir` is the emitter that has its name now.
    pub fn retire(&mut self, heir: Option<&Arc<EmitterProgram>>, now: i64) {
        self.last_death = self.last_death_after(now);
        if let Some(last_death) = self.last_death.filter(|_| self.window.is_some()) {
            self.ring.expire_at(last_death);
        }
        self.mailbox = None;
        if let Some((link, sub_emitter)) = self.link.take().zip(self.program.sub_emitter.as_ref()) {
            self.group_origin = link.origins.1;
            self.ring.expire_at(now + sub_emitter.lasts);
        }
        // An heir's expressions would misread what these particles have stored for others.
        let heir =
            heir.filter(|heir| [0, self.born_with.stored_layout].contains(&heir.stored_layout()));
        self.program = heir.unwrap_or(&self.program).clone();
        self.is_retired = true;
        self.schedule.stop();
    }

    /// The tick by which the particles that were born by `now` are dead.
    fn last_death_after(&self, now: i64) -> Option<i64> {
        let of_children = self.layout().map(|layout| now + layout.lasts);
        self.last_death(&self.schedule).max(of_children)
    }

    fn last_death(&self, schedule: &Schedule) -> Option<i64> {
        let of_schedule = schedule.last_birth.map(|tick| tick + self.longest);
        of_schedule.max(self.last_death)
    }

    /// The tick by which all that `schedule` has given birth to is dead, descendants too, as far as
    /// is known at `now`. It doesn't go by the slots, which a survey may free at any time.
    pub fn ends_at(&self, schedule: &Schedule, now: i64) -> Option<i64> {
        let wait = self.program.aftermath.max(self.extra_lifetime_at(now));
        self.last_death(schedule).map(|tick| tick + wait)
    }

    /// Removes its particles.
    pub fn clear(&mut self, pool: &mut Pool) {
        self.ring.clear(pool);
        self.window.iter_mut().for_each(|window| window.close(pool));
        (self.last_death, self.schedule.last_birth) = (None, None);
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

    pub fn strength_at(&self, phase: f64, tick: i64) -> f32 {
        let strength = &self.program.settings.strength;
        let factor = self.driven().factor(Resolved::of(&strength.factor), tick);
        (strength.range[0] * self.program.strength.at(phase) * factor) as f32
    }

    pub fn worst_pages(&self) -> u64 {
        let pages = self.program.expected_slots.div_ceil(PAGE_SIZE.into()) + 1;
        pages.saturating_mul(self.ring.width())
    }

    /// About how many whole pages it will come to need.
    pub fn expected_pages(&self) -> u64 {
        match &self.program {
            program if program.fold > 0 => 0,
            program if program.is_elastic => self.ring.page_count().into(),
            _ => self.worst_pages(),
        }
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
            impact_log: self.impact_log,
            inputs: self.step_inputs,
            is_analytic: self.analytic.is_some().into(),
            size,
            size_span: largest - size,
            scale: scale * if self.born_with.follows_scale { frame().scale() } else { 1.0 },
            extra_lifetime: units(self.extra_lifetime_at(tick)).min(1 << 31) as u32,
            ..EmitterState::default()
        }
    }

    /// Identifies the particles of a job for these serial numbers.
    pub fn owner(
        &self,
        instance: InstanceId,
        (anchor, up): (DVec3, Up),
        serials: &Serials,
    ) -> Owner {
        let (emitter, age_unit) = (self.program.name.clone(), self.born_with.age_unit);
        Owner { instance, emitter, first_serial: Ring::base_of(serials), anchor, up, age_unit }
    }

    /// `parent` is the emitter that a sub-emitter is linked to, which has taken its step already.
    pub fn step(&mut self, step: &mut Step, parent: Option<&Self>) {
        let frame = || step.motion.frame_of(&self.program, |track| &track.after);
        let inputs = self.driven().for_kernels(step.end);
        self.step_inputs = self.push_inputs(
            step.context.plan.data(),
            &inputs,
            (step.end, step.motion.anchor),
            frame,
        );
        self.linger(step);
        self.take_reading(step);
        self.ring.expire(step.start - self.extra_lifetime_at(step.start), step.context.pool);
        let carry = self.follow(step.motion);
        self.rebase(step, carry.as_deref());
        let is_unseen = step.end <= self.unseen_until(step.needed_from, step.end - step.start);
        let counted = match parent {
            Some(parent) => self.spawn(step, parent),
            None if self.has_schedule() && is_unseen => {
                self.skip(
                    step.start..step.end,
                    step.end - step.start,
                    &step.conditions,
                    step.context.pool,
                );
                None
            }
            None if self.has_schedule() => self.emit(step, carry.as_deref()),
            None => None,
        };
        if self.ring.outgrown.is_some() {
            self.unfold(step);
        }
        self.impact_log = 0;
        if self.program.has_step_jobs && !self.ring.is_empty() {
            self.simulate(step);
        }
        if self.program.is_surveyed() && !self.ring.is_empty() {
            self.survey(counted, step);
        }
    }

    /// Extends the particles' lives for as long as the camera sees the emitter.
    fn linger(&mut self, step: &Step) {
        let Some(radius) = self.program.linger else {
            self.lingering_since = None;
            return;
        };
        let frame = step.motion.frame_of(&self.program, |track| &track.after);
        let centre = frame.point(self.driven().position(step.end));
        let radius = radius * f64::from(frame.scale());
        let is_seen = !step.controls.hidden && step.context.camera.sees(centre, radius);
        let since = self.lingering_since.unwrap_or(step.start);
        if !is_seen && let Some(last_death) = self.last_death(&self.schedule) {
            // Those that have lingered until now may have had children until now.
            self.last_death =
                Some(last_death.max((last_death + step.start - since).min(step.start)));
        }
        self.lingering_since = is_seen.then_some(since.max(step.end - self.program.linger_limit()));
    }
}
