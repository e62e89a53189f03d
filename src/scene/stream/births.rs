//! Births that the host decides: who is born when, in which slot, and from where.

use std::cell::Cell;
use std::ops::Range;

use glam::{UVec2, Vec4};

use super::{Commons, Outcome, Step, Stream};
use crate::effect::{Frame, Overflow};
use crate::program::features::FEATURE_ELABORATE;
use crate::program::look::LOOK_STRIP;
use crate::program::records::{Batch, POSE_MOVING, POSE_STILL, POSE_UPRIGHT, Rank};
use crate::program::{Flow, to_seconds};
use crate::reference::litter::share_of;
use crate::reference::math::to_short;
use crate::scene::notes::Surroundings;
use crate::scene::pool::Pool;
use crate::scene::pose::{Carry, Pose};
use crate::scene::ring::Admission;
use crate::scene::schedule::{Births, Drive, Happening};

/// Particles that the host asked for, from where the instance was then.
#[derive(Clone)]
pub(in crate::scene) struct Burst {
    pub count: u32,
    pub pose: Pose,
}

/// Births that have been given slots, though later ones of the same step may yet replace them.
pub(in crate::scene) struct Admitted {
    births: Births,
    serials: Range<u64>,
    /// Which of the step's bursts they are, if any.
    burst: Option<usize>,
}

impl Stream {
    /// The births within `ticks`, which are the step's own unless the stream dozes.
    pub(super) fn emit(
        &mut self,
        step: &Step,
        ticks: (i64, i64),
        carry: Option<&Carry>,
        commons: &mut Commons,
    ) -> Outcome {
        let mut admitted = std::mem::take(&mut commons.admitted);
        // What dozes is sparse, and can be taken back only if none of it was lost.
        let has_room = commons.plan.open_bytes() <= commons.birth_limit || ticks != step.ticks;
        let outcome = self.admit_births(step, ticks, has_room, commons.pool, &mut admitted);
        for admitted in &admitted {
            let kept = admitted.serials.start.max(self.ring.stored().start)..admitted.serials.end;
            if !kept.is_empty() {
                let skipped = kept.start - admitted.serials.start;
                let mut batch = self.batch(step, admitted, skipped);
                if !self.program.is_plain || admitted.burst.is_some() {
                    self.place_elaborately(&mut batch, (admitted, skipped), step, carry, commons);
                } else if batch.scale_pose & 0xffff != POSE_UPRIGHT {
                    let (own, anchor) = (step.motion.own(), step.motion.anchor);
                    batch.notes = commons.plan.notes().push(&own.after.place(anchor));
                    if batch.scale_pose & 0xffff == POSE_MOVING {
                        commons.plan.notes().push(&own.before.place(anchor));
                    }
                }
                commons.plan.add_batch(self.program.births, &self.ring, kept, batch);
            }
        }
        admitted.clear();
        commons.admitted = admitted;
        outcome
    }

    /// The way that the emitter's own position went in this step, in metres a second.
    fn speed(&self, step: &Step) -> f64 {
        let place =
            |when| step.motion.frame_of(&self.program, when).point(self.program.settings.position);
        place(|track| &track.after).distance(place(|track| &track.before)) / step.seconds()
    }

    fn admit_births(
        &mut self,
        step: &Step,
        (from, to): (i64, i64),
        has_room: bool,
        pool: &mut Pool,
        admitted: &mut Vec<Admitted>,
    ) -> Outcome {
        let speed = if self.program.is_plain { 0.0 } else { self.speed(step) };
        let drive = Drive { multiplier: step.controls.rate.into(), speed };
        let reaped = to - self.grace_at(to);
        let mut outcome = Outcome::default();
        let Self { program, schedule, ring, .. } = self;
        let (next, mut breaks) = (Cell::new(ring.stored().end), Vec::new());
        let is_ribbon = program.style.has(LOOK_STRIP);
        let mut begin_pulse = || breaks.extend(is_ribbon.then_some(next.get()));
        let mut admit = |births: Births, burst| {
            if !has_room {
                outcome.lost += births.count;
                return;
            }
            let Admission { serials, lost } =
                ring.admit(births.count, &program.timing, reaped, pool);
            outcome.lost += lost;
            next.set(serials.end);
            if let Some(last) = (serials.end - serials.start).checked_sub(1) {
                ring.expire_at(births.tick_of(last) + program.lifetimes.longest);
                admitted.push(Admitted { births, serials, burst });
            }
        };
        for (index, burst) in step.bursts.iter().enumerate() {
            begin_pulse();
            admit(schedule.burst(burst.count, (from + 1).max(0)), Some(index));
            begin_pulse();
        }
        schedule.advance(&program.timing, (from, to), drive, |what| match what {
            Happening::CycleStart => {
                outcome.cycles_begun += 1;
                begin_pulse();
            }
            Happening::Births(births) => admit(births, None),
        });
        breaks.into_iter().for_each(|serial| self.break_ribbon_at(serial));
        outcome
    }

    /// As if the instance were upright and still. `skipped` births have been replaced already.
    fn batch(
        &self,
        step: &Step,
        Admitted { births, serials, .. }: &Admitted,
        skipped: u64,
    ) -> Batch {
        let halves = |fixed: u64| UVec2::new(fixed as u32, (fixed >> 32) as u32);
        let (first_time, interval) = births.times_since(step.ticks.0);
        let gaps = serials.end - serials.start - skipped - 1;
        let phase = births.phase_of(skipped);
        let life_factor = self.program.lifetimes.factor(phase);
        let mut batch = Batch {
            origin: step.motion.origin,
            scale_pose: step.motion.scale_pose,
            first_time: halves(first_time + interval * skipped),
            interval: halves(interval),
            emitter: self.row,
            key: self.key,
            now: self.born_with.units(step.ticks.1) as u32,
            speed: step.controls.speed,
            life_factor,
            phase: phase as f32,
            ..Batch::default()
        };
        let last_phase = births.phase_of(skipped + gaps);
        if last_phase != phase {
            let change =
                i64::from(self.program.lifetimes.factor(last_phase)) - i64::from(life_factor);
            batch.life_factor_step = (change / gaps as i64) as u32;
            batch.phase_step = ((last_phase - phase) / gaps as f64) as f32;
        }
        batch
    }

    fn place_elaborately(
        &self,
        batch: &mut Batch,
        (admitted, skipped): (&Admitted, u64),
        step: &Step,
        carry: Option<&Carry>,
        commons: &mut Commons,
    ) {
        let settings = &self.program.settings;
        let moving = self.birth_poses(step.motion, carry);
        let is_at_instance =
            settings.frame == Frame::Effect && settings.camera_offset == 0.0 && self.held.is_none();
        let poses = match admitted.burst {
            Some(index) if is_at_instance => [step.bursts[index].pose; 2],
            Some(_) => [moving[1]; 2],
            None => moving,
        };
        let kind = if poses[0] == poses[1] { POSE_STILL } else { POSE_MOVING };
        batch.scale_pose = to_short(self.size_at_birth(&poses[1])) << 16 | kind;

        let siblings = admitted.births.siblings;
        let share = share_of(siblings.size);
        let rank = match siblings.size {
            1 => Rank { first: share, share, burst: siblings.burst.wrapping_add(skipped as u32) },
            _ => Rank {
                first: (siblings.earlier + skipped as u32 + 1).wrapping_mul(share),
                share,
                burst: siblings.burst,
            },
        };
        let [before, after] = moving.map(|pose| pose.point(settings.position));
        let own = Surroundings {
            alpha: 1.0 - settings.emission.dilute as f32 * (1.0 - siblings.unmoved),
            velocity: ((after - before) / step.seconds()).as_vec3(),
            rank,
            ..Surroundings::default()
        };
        batch.notes = self.note_births(&poses, own, step, commons);
    }

    pub(super) fn size_at_birth(&self, pose: &Pose) -> f32 {
        if self.born_with.follows_scale { 1.0 } else { pose.scale() }
    }

    /// Notes the poses at the start and the end of the step, and what elaborate births need besides
    /// what is in `own` already.
    pub(super) fn note_births(
        &self,
        [before, after]: &[Pose; 2],
        own: Surroundings,
        step: &Step,
        commons: &mut Commons,
    ) -> u32 {
        let (notes, anchor) = (commons.plan.notes(), step.motion.anchor);
        let shape = step.motion.shape(&self.program.name);
        let sites = shape.and_then(|shape| shape.sites.as_ref());
        let (first_site, sites) =
            sites.map_or((0, 0), |sites| (notes.share(sites), sites.len() as u32 / 4));
        let first = notes.push(&[after.place(anchor), before.place(anchor)]);
        if !self.program.has(FEATURE_ELABORATE) {
            return first;
        }
        let track = shape.and_then(|shape| shape.track.as_ref());
        let track = track.filter(|_| self.program.settings.shape_transform.movable);
        let [turn_before, turn_after]: [Vec4; 2] = [before.turn(), after.turn()];
        notes.push(&Surroundings {
            target_point: step.target_point(),
            camera: step.anchored(commons.camera.pose.origin),
            time: to_seconds(step.ticks.1) as f32,
            scale: after.scale(),
            // Of the two quaternions of a rotation, the nearer one.
            turns: [turn_before * turn_before.dot(turn_after).signum(), turn_after],
            first_site,
            sites,
            is_shape_moved: track.is_some().into(),
            ..own
        });
        if let Some(track) = track {
            notes.push(&[track.after.place(anchor), track.before.place(anchor)]);
        }
        first
    }

    /// Whether what happens in a stretch of time depends on how it is cut into steps.
    fn needs_each_step(&self) -> bool {
        let timing = &self.program.timing;
        timing.overflow == Overflow::Wait
            || matches!(&timing.flow, Flow::Rate { curve, .. } if !curve.is_empty())
    }

    /// About how many rounds of its loop [`skip`](Self::skip) would take.
    pub fn cost_of_skipping(&self, ticks: i64, step_ticks: u32) -> i64 {
        let cycles = self.program.timing.period.map_or(0, |[period, _]| ticks / period);
        let steps = if self.needs_each_step() { ticks / i64::from(step_ticks) } else { 0 };
        if self.has_schedule() { cycles + steps } else { 0 }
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
        let drive = Drive { multiplier: rate.into(), speed: 0.0 };
        let Self { program, schedule, ring, .. } = self;
        while from < until && schedule.is_active() {
            let to = from + stride;
            ring.expire(from, pool);
            schedule.advance(&program.timing, (from, to), drive, |what| {
                let Happening::Births(births) = what else { return };
                let admitted = ring.admit_unstored(births.count, &program.timing, to);
                if let Some(last) = admitted.checked_sub(1) {
                    // Only an emitter that waits is affected by who is still alive.
                    match program.timing.overflow {
                        Overflow::Wait => {
                            ring.expire_at(births.tick_of(last) + program.lifetimes.longest)
                        }
                        _ => ring.clear(pool),
                    }
                }
            });
            from = to;
        }
    }
}
