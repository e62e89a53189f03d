//! One emitter of one instance: its schedule, its slots, and the job for each of its steps.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, UVec2, Vec3};

use super::Controls;
use super::motion::{Motion, Pose};
use super::plan::Plan;
use super::pool::Pool;
use super::ring::{Admission, Ring};
use super::schedule::{Births, Happening, Schedule};
use crate::effect::Overflow;
use crate::program::records::{Batch, Clock, Coast, PAGE_SIZE, StepJob};
use crate::program::{EmitterProgram, Flow, to_seconds};
use crate::reference::random::hash;

#[derive(Clone)]
pub(super) struct Stream {
    pub program: Arc<EmitterProgram>,
    /// The program's row in the scene's tables.
    pub row: u32,
    /// The emitter's place in its effect. `None` once a replacement has left it to die out.
    pub index: Option<u32>,
    pub key: u32,
    pub born_with: BirthSettings,
    pub schedule: Schedule,
    pub ring: Ring,
    /// The forces that its particles coast under, and since when. `None` while they are stepped.
    pub coasting: Option<(Coast, i64)>,
}

/// What live particles go on needing of the settings they were born with, though they don't store it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct BirthSettings {
    pub size: [f32; 2],
    pub age_unit: u32,
    /// Age units in a step.
    pub step_age: u32,
}

impl BirthSettings {
    pub fn of(program: &EmitterProgram, step_ticks: u32) -> Self {
        let (size, age_unit) =
            (program.settings.size.range.map(|x| x as f32), program.lifetimes.unit);
        Self { size, age_unit, step_age: step_ticks / age_unit }
    }

    pub fn units(self, ticks: i64) -> i64 {
        if self.age_unit == 1 { ticks } else { ticks / i64::from(self.age_unit) }
    }
}

/// Particles that the host asked for, from where the instance was then.
#[derive(Clone)]
pub(super) struct Burst {
    pub count: u32,
    pub pose: Pose,
}

/// What a stream needs to know of its instance for one step.
pub(super) struct Step<'a> {
    pub index: u32,
    /// The step covers the ticks after the first, up to and including the second.
    pub ticks: (i64, i64),
    pub seed: u32,
    pub gravity: Vec3,
    pub wind: Vec3,
    pub controls: &'a Controls,
    pub motion: &'a Motion,
    pub bursts: &'a [Burst],
}

/// Births that have been given slots, though later ones of the same step may yet replace them.
pub(super) struct Admitted {
    births: Births,
    serials: Range<u64>,
    /// Which of the step's bursts they are, if any.
    burst: Option<usize>,
}

#[derive(Default)]
pub(super) struct Outcome {
    pub cycles_begun: u32,
    pub lost: u64,
}

impl Stream {
    pub fn new(program: Arc<EmitterProgram>, index: u32, seed: u32, step_ticks: u32) -> Self {
        Self {
            row: 0,
            index: Some(index),
            key: hash(program.key ^ seed),
            born_with: BirthSettings::of(&program, step_ticks),
            schedule: Schedule::default(),
            ring: Ring::default(),
            coasting: None,
            program,
        }
    }

    pub fn start(&mut self, tick: i64) {
        if self.index.is_some() {
            self.schedule = Schedule::starting_at(tick + self.program.timing.delay);
        }
    }

    pub fn strength_at(&self, phase: f64) -> f32 {
        (self.program.settings.strength.range[0] * self.program.strength.at(phase)) as f32
    }

    pub fn expected_pages(&self, step_ticks: u32) -> u64 {
        let window = self.program.lifetimes.longest + 2 * i64::from(step_ticks);
        self.program.timing.peak(window).div_ceil(PAGE_SIZE.into()) + 1
    }

    /// The stream's time at `tick`, which is the end of a step.
    pub fn clock_at(&self, tick: i64) -> Clock {
        let BirthSettings { age_unit, step_age, .. } = self.born_with;
        let coasted = self.coasting.map_or(0, |(_, since)| self.born_with.units(tick - since));
        Clock {
            now: self.born_with.units(tick) as u32,
            step: step_age,
            unit_seconds: to_seconds(age_unit.into()) as f32,
            coasted: coasted.min(u32::MAX.into()) as u32,
        }
    }

    /// `admitted` is only lent for its memory.
    pub fn step(
        &mut self,
        step: &Step,
        pool: &mut Pool,
        plan: &mut Plan,
        admitted: &mut Vec<Admitted>,
    ) -> Outcome {
        self.ring.expire(step.ticks.0, pool);
        self.settle(step, plan);
        let outcome = self.admit_births(step, pool, admitted);
        for admitted in admitted.drain(..) {
            let kept = admitted.serials.start.max(self.ring.stored().start)..admitted.serials.end;
            if !kept.is_empty() {
                plan.add_batch(&self.ring, kept.clone(), self.batch(step, &admitted, kept.start));
            }
        }
        if self.program.variant.is_some() && !self.ring.is_empty() {
            plan.add_job(self.program.variant, &self.ring, self.job(step, step.ticks.1));
        }
        outcome
    }

    /// Ends the coast if its forces no longer hold, and moves the particles if their anchor has.
    fn settle(&mut self, step: &Step, plan: &mut Plan) {
        let now = step.ticks.0;
        let wanted = self
            .program
            .variant
            .is_none()
            .then(|| self.program.steady.coast(step.gravity, step.wind));
        let is_rebased = step.motion.placement().rebase != Vec3::ZERO;
        if wanted == self.coasting.map(|(coast, _)| coast) && !is_rebased {
            return;
        }
        if !self.ring.is_empty() && (self.coasting.is_some() || is_rebased) {
            plan.add_job(None, &self.ring, self.job(step, now));
        }
        self.coasting = wanted.map(|coast| (coast, now));
    }

    fn admit_births(
        &mut self,
        step: &Step,
        pool: &mut Pool,
        admitted: &mut Vec<Admitted>,
    ) -> Outcome {
        let (from, to) = step.ticks;
        let mut outcome = Outcome::default();
        let Self { program, schedule, ring, .. } = self;
        let mut admit = |births: Births, burst| {
            let Admission { serials, lost } = ring.admit(births.count, &program.timing, to, pool);
            outcome.lost += lost;
            if let Some(last) = (serials.end - serials.start).checked_sub(1) {
                ring.expire_at(births.tick_of(last) + program.lifetimes.longest);
                admitted.push(Admitted { births, serials, burst });
            }
        };
        for (index, burst) in step.bursts.iter().enumerate().filter(|_| self.index.is_some()) {
            admit(Births::at_once(burst.count.into(), from.max(0), schedule.phase), Some(index));
        }
        schedule.advance(
            &program.timing,
            step.ticks,
            step.controls.rate.into(),
            |what| match what {
                Happening::CycleStart => outcome.cycles_begun += 1,
                Happening::Births(births) => admit(births, None),
            },
        );
        outcome
    }

    fn job(&self, step: &Step, tick: i64) -> StepJob {
        let placement = step.motion.placement();
        StepJob {
            clock: self.clock_at(tick),
            coast: self.coasting.unwrap_or_default().0,
            rebase: placement.rebase,
            emitter: self.row,
            to_effect: placement.inverse,
            to_world: placement.after,
            key: self.key,
            noise_seed: step.seed,
            step: step.index,
            ..StepJob::default()
        }
    }

    fn batch(&self, step: &Step, admitted: &Admitted, first_kept: u64) -> Batch {
        let Admitted { births, serials, burst } = admitted;
        let lifetimes = &self.program.lifetimes;
        let halves = |fixed: u64| UVec2::new(fixed as u32, (fixed >> 32) as u32);
        let (first_time, interval) = births.times_since(step.ticks.0);
        let gaps = (serials.end - serials.start - 1).max(1);
        let phases = [0, gaps].map(|birth| births.phase_of(birth));
        let [life_factor, last_factor] = phases.map(|phase| lifetimes.factor(phase));
        let factor_change = i64::from(last_factor) - i64::from(life_factor);

        let (anchor, placement) = (step.motion.anchor, step.motion.placement());
        let own_pose = burst.map(|index| step.bursts[index].pose.place(anchor));
        let (pose_after, scale) = own_pose.unwrap_or((placement.after, placement.scale));
        Batch {
            pose_before: placement.before,
            pose_after,
            target_point: (DVec3::from(Vec3::from(step.controls.target)) - anchor).as_vec3(),
            speed: step.controls.speed,
            first_time: halves(first_time),
            interval: halves(interval),
            skipped: (first_kept - serials.start) as u32,
            emitter: self.row,
            key: self.key,
            now: self.born_with.units(step.ticks.1) as u32,
            age_unit: self.born_with.age_unit,
            lifetime: lifetimes.least,
            lifetime_span: lifetimes.span,
            life_factor,
            life_factor_step: if factor_change == 0 {
                0
            } else {
                (factor_change / gaps as i64) as u32
            },
            phase: phases[0] as f32,
            phase_step: ((phases[1] - phases[0]) / gaps as f64) as f32,
            scale,
            is_moving: (burst.is_none() && placement.is_moving).into(),
            ..Batch::default()
        }
    }

    /// Whether what happens in a stretch of time depends on how it is cut into steps.
    fn needs_each_step(&self) -> bool {
        let timing = &self.program.timing;
        timing.overflow == Overflow::Wait
            || matches!(&timing.flow, Flow::Rate { curve, .. } if !curve.is_empty())
    }

    /// About how many rounds of its loop [`skip`](Self::skip) would take.
    pub fn cost_of_skipping(&self, ticks: i64, step_ticks: u32) -> i64 {
        let cycles = self.program.timing.period.map_or(0, |period| ticks / period);
        cycles + if self.needs_each_step() { ticks / i64::from(step_ticks) } else { 0 }
    }

    /// Goes through whole steps whose particles will all be dead before any is shown.
    pub fn skip(
        &mut self,
        (mut from, until): (i64, i64),
        step_ticks: u32,
        rate: f32,
        pool: &mut Pool,
    ) {
        let stride = if self.needs_each_step() { step_ticks.into() } else { until - from };
        let Self { program, schedule, ring, .. } = self;
        while from < until && schedule.is_active() {
            let to = from + stride;
            ring.expire(from, pool);
            schedule.advance(&program.timing, (from, to), rate.into(), |what| {
                let Happening::Births(births) = what else {
                    return;
                };
                let admitted = ring.admit_unstored(births.count, &program.timing, to);
                if let Some(last) = admitted.checked_sub(1) {
                    let expiry = births.tick_of(last) + program.lifetimes.longest;
                    // Only an emitter that waits is affected by who is still alive.
                    match program.timing.overflow {
                        Overflow::Wait => ring.expire_at(expiry),
                        _ => ring.clear(pool),
                    }
                }
            });
            from = to;
        }
    }
}
