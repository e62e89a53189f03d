//! Births that the host decides: who is born when, in which slot, and from where.

use std::cell::Cell;

use glam::{DVec3, UVec2, Vec3};

use super::window::admitted_within;
use super::{Driven, EmitterInstance, Step};
use crate::compile::{EmitterProgram, Given, to_seconds};
use crate::effect::Frame;
use crate::scene::host_births::Records;
use crate::scene::motion::{HostShape, Motion};
use crate::scene::pose::{Carry, Pose};
use crate::scene::schedule::{Births, Happening, Siblings};
use crate::scene::{Controls, Event, EventKind, Serials};
use crate::shared::*;

/// Particles that the host asked for, with the place, controls and parameters that the instance had then.
#[derive(Clone)]
pub(crate) struct Burst {
    pub count: u32,
    pub pose: Pose,
    pub speed: f32,
    pub target: DVec3,
    /// The shapes that the host had moved or set.
    pub shapes: Vec<HostShape>,
    pub parameters: Given,
    /// If it has these, it is for one emitter, and `count` is their number.
    pub records: Option<Records>,
}

impl Burst {
    pub fn new(count: u32, motion: &Motion, controls: &Controls, parameters: &Given) -> Self {
        let (speed, target) = (controls.speed, Vec3::from(controls.target).as_dvec3());
        Self {
            count,
            pose: motion.own().latest,
            speed,
            target,
            shapes: motion.latest_shapes(),
            parameters: parameters.clone(),
            records: None,
        }
    }

    /// How many births it asks of an emitter, unless it is for others.
    fn births_of(&self, emitter: &EmitterProgram) -> Option<u32> {
        let is_meant = self.records.as_ref().map_or(!emitter.settings.emission.by_host, |it| {
            it.emitter == emitter.name && emitter.settings.emission.by_host
        });
        let each = if emitter.has(Features::HOST_BIRTHS | Features::BEAM) {
            emitter.births_per_record()
        } else {
            1
        };
        is_meant.then(|| self.count.min(100_000_000 / each) * each)
    }

    pub fn shift(&mut self, offset: DVec3) {
        self.pose.origin += offset;
        self.target += offset;
        self.records.iter_mut().for_each(|records| records.origin += offset);
        self.shapes.iter_mut().flat_map(|shape| &mut shape.track).for_each(|it| it.shift(offset));
    }
}

/// Births that have been given slots, though later ones of the same step may yet replace them.
pub(crate) struct Admitted {
    births: Births,
    serials: Serials,
    /// How many of the first births have been replaced already. `serials` leaves them out.
    skipped: u64,
    /// Which of the step's bursts they are, if any.
    burst: Option<usize>,
}

impl EmitterInstance {
    /// Returns how its births are counted, if they wait for room on the GPU.
    pub(super) fn emit(&mut self, step: &mut Step, carry: Option<&Carry>) -> Option<Counting> {
        let first_attempt = self.window.as_ref().map(|window| window.source);
        self.admit_births(step);
        let mut all = std::mem::take(&mut step.context.admitted);
        let counted = first_attempt.and_then(|first| self.count_attempts(first, step));
        let mut own = Surroundings::default();
        if let Some(counting) = counted.filter(|_| !all.is_empty()) {
            let counting = step.context.plan.data().push(&counting);
            let job = StepJob { counting, ..self.job_at(step.end, step) };
            own.slots_job = step.context.plan.add_lookup(&self.ring, job);
        }
        let ring = counted.is_none().then_some(&self.ring);
        for mut admitted in all.drain(..).filter(|_| first_attempt.is_some() == counted.is_some()) {
            admitted.skipped =
                ring.map_or(0, |ring| ring.stored().start.saturating_sub(admitted.serials.start));
            admitted.serials.start += admitted.skipped;
            if !admitted.serials.is_empty() {
                own.earlier_births =
                    first_attempt.map_or(0, |first| (admitted.serials.start - first) as u32);
                let batch = match self.program.is_plain && admitted.burst.is_none() {
                    true => self.plain_batch(&admitted, step),
                    false => self.complex_batch(&admitted, own, step, carry),
                };
                step.context.plan.add_batch(self.program.births, ring, admitted.serials, batch);
            }
        }
        step.context.admitted = all;
        counted
    }

    /// Opens a window for those of the step's attempts that will find room.
    fn count_attempts(&mut self, first: u64, step: &mut Step) -> Option<Counting> {
        let (attempts, max_count) =
            (first..self.window.as_ref()?.source, self.program.timing.max_count?);
        let [shortest, longest] = self.program.settings.lifetime.usual_range();
        let steps_of_life = shortest.midpoint(longest) / step.seconds();
        let within =
            |attempts, steps| admitted_within(max_count as f64, steps_of_life, attempts, steps);
        Some(Counting {
            purpose: COUNT_TO_WAIT,
            max_count: max_count as u32,
            attempts: (attempts.end - first) as u32,
            ..self.open_window(attempts, self.longest, step, within)?
        })
    }

    /// The speed of the emitter's own position in this step, in metres a second.
    fn speed(&self, step: &Step) -> f64 {
        let (program, motion) = (&self.program, step.motion);
        let place = |when, tick| motion.frame_of(program, when).point(self.driven().position(tick));
        place(|track| &track.after, step.end).distance(place(|track| &track.before, step.start))
            / step.seconds()
    }

    /// Gives slots to the step's births, and reports the cycles that begin in it.
    fn admit_births(&mut self, step: &mut Step) {
        let speed = if self.program.is_plain { 0.0 } else { self.speed(step) };

        let expiry_tick = step.end - self.extra_lifetime_at(step.end);
        let (has_room, mut cycles) = (step.context.plan.has_room_for_births(), 0);
        let Self { program, schedule, ring, window, longest, inputs, .. } = self;
        let drive =
            Driven { program, inputs }.drive(&step.conditions, (step.start, step.end), speed);
        let mut attempts_left = program.timing.max_count.unwrap_or(0);
        let (bursts, (start, end)) = (step.bursts, (step.start, step.end));
        let (next, mut breaks) = (Cell::new(ring.stored().end), Vec::new());
        let (timing, is_ribbon) = (&program.timing, program.style.has(MaterialFlags::RIBBON));
        let mut break_ribbon = || breaks.extend(is_ribbon.then_some(next.get()));
        let mut admit = |births: Births, burst| {
            if !has_room {
                step.losses.births += births.count;
                return;
            }
            if let Some(window) = window {
                let count = births.count.min(attempts_left);
                let serials = window.source..window.source + count;
                (window.source, attempts_left) = (serials.end, attempts_left - count);
                step.losses.capped += births.count - count;
                return step.context.admitted.push(Admitted { births, serials, skipped: 0, burst });
            }
            let (serials, losses) =
                ring.admit(births.count, timing, expiry_tick, &mut step.supply());
            step.losses += losses;
            next.set(serials.end);
            if let Some(last) = (serials.end - serials.start).checked_sub(1) {
                ring.expire_at(births.tick_of(last) + *longest);
                step.context.admitted.push(Admitted { births, serials, skipped: 0, burst });
            }
        };
        for (index, burst) in bursts.iter().enumerate() {
            let Some(count) = burst.births_of(program) else { continue };
            break_ribbon();
            admit(schedule.burst(count, (start + 1).max(0)), Some(index));
            break_ribbon();
        }
        schedule.advance(timing, (start, end), drive, |happening| match happening {
            Happening::CycleStart { is_joined } => {
                cycles += 1;
                if !is_joined {
                    break_ribbon();
                }
            }
            Happening::Births(births) => admit(births, None),
        });
        if program.has(Features::BEAM) {
            let points =
                program.settings.beam.as_ref().map_or(1, |beam| beam.segments as usize + 1);
            breaks = step
                .context
                .admitted
                .iter()
                .flat_map(|it| it.serials.clone().step_by(points))
                .collect();
        }
        breaks.into_iter().for_each(|serial| self.break_ribbon_at(serial));
        if cycles > 0 && step.has_pulses {
            step.context
                .events
                .extend(std::iter::repeat_n(self.pulse(step.instance, step.end), cycles));
        }
    }

    pub fn pulse(&self, instance: InstanceId, tick: i64) -> Event {
        let kind = EventKind::Pulse { emitter: self.program.index.unwrap_or(0) };
        Event { instance, kind, strength: self.strength_at(0.0, tick) }
    }

    /// Fills in all of a batch but its `data`, which an upright and still instance doesn't need.
    fn batch(&self, admitted: &Admitted, step: &Step) -> Batch {
        let &Admitted { ref births, ref serials, skipped, .. } = admitted;
        let halves = |fixed: u64| UVec2::new(fixed as u32, (fixed >> 32) as u32);
        let (first_time, interval) = births.times_since(step.start);
        let gaps = serials.end - serials.start - 1;
        let phase = births.phase_of(skipped);
        let lifetimes = &self.program.lifetimes;
        let life_factor = lifetimes.factor(phase);
        let mut batch = Batch {
            origin: step.motion.origin,
            scale_pose: step.motion.scale_pose,
            first_time: halves(first_time + interval * skipped),
            interval: halves(interval),
            row: self.row,
            key: self.key,
            now: self.born_with.units(step.end) as u32,
            speed: admitted.burst.map_or(step.conditions.speed, |index| step.bursts[index].speed),
            life_factor,
            phase: phase as f32,
            ..Batch::default()
        };
        let last_phase = births.phase_of(skipped + gaps);
        if last_phase != phase {
            let change = i64::from(lifetimes.factor(last_phase)) - i64::from(life_factor);
            batch.life_factor_step = (change / gaps as i64) as u32;
            batch.phase_step = ((last_phase - phase) / gaps as f64) as f32;
        }
        batch
    }

    /// A batch whose births need nothing but the instance's pose.
    fn plain_batch(&self, admitted: &Admitted, step: &mut Step) -> Batch {
        let mut batch = self.batch(admitted, step);
        let (motion, kind) = (step.motion, batch.scale_pose & 0xffff);
        if kind != POSE_UPRIGHT {
            batch.data = step.context.plan.data().push(&motion.own().after.place(motion.anchor));
        }
        if kind == POSE_MOVING {
            step.context.plan.data().push(&motion.own().before.place(motion.anchor));
        }
        batch
    }

    /// `own` has the slots of births that wait for room.
    fn complex_batch(
        &self,
        admitted: &Admitted,
        own: Surroundings,
        step: &mut Step,
        carry: Option<&Carry>,
    ) -> Batch {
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
        let scale_pose = to_short(self.size_at_birth(&poses[1])) << 16 | kind;

        let Siblings { burst, size, earlier, unmoved } = admitted.births.siblings;
        let (share, skipped) = (share_of(size), admitted.skipped as u32);
        let rank = match size {
            1 => BurstRank { first: share, share, burst: burst.wrapping_add(skipped) },
            _ => BurstRank { first: (earlier + skipped + 1).wrapping_mul(share), share, burst },
        };
        let [before, after] = [(moving[0], step.start), (moving[1], step.end)]
            .map(|(pose, tick)| pose.point(self.driven().position(tick)));
        let alpha = 1.0 - settings.emission.dilute as f32 * (1.0 - unmoved);
        let velocity = ((after - before) / step.seconds()).as_vec3();
        let burst = admitted.burst.map(|index| &step.bursts[index]);
        let records = burst.and_then(|burst| burst.records.as_ref());
        let host_births = records.map_or(0, |records| self.push_records(records, skipped, step));
        let own = Surroundings { alpha, velocity, rank, host_births, ..own };
        let data = self.push_births(&poses, own, burst, step);
        Batch { scale_pose, data, ..self.batch(admitted, step) }
    }

    fn push_records(&self, records: &Records, skipped: u32, step: &mut Step) -> u32 {
        let from_host =
            Pose { linear: step.context.up.to_host().transpose(), origin: records.origin }
                .place(step.motion.anchor);
        let data = step.context.plan.data();
        let (first, longest) = (
            data.share_given(&records.data),
            self.born_with.units(self.longest).min(i32::MAX.into()) as u32,
        );
        data.push(&HostBirths { from_host, first, skipped, longest, _padding: 0 })
    }

    pub(super) fn size_at_birth(&self, pose: &Pose) -> f32 {
        if self.born_with.follows_scale { 1.0 } else { pose.scale() }
    }

    /// Adds the poses at the start and the end of the step to the pass's data, and returns where.
    /// Complex births also get their surroundings, of which the caller has filled in `own`.
    pub(super) fn push_births(
        &self,
        poses: &[Pose; 2],
        own: Surroundings,
        burst: Option<&Burst>,
        step: &mut Step,
    ) -> u32 {
        let ([before, after], anchor) = (poses, step.motion.anchor);
        let camera = step.anchored(step.context.camera.pose.origin);
        let target_point = burst.map_or(step.target_point(), |burst| step.anchored(burst.target));
        let shapes = burst.map_or(step.motion.shapes(), |burst| &burst.shapes);
        let shape = shapes.iter().find(|shape| shape.emitter == self.program.name);
        let data = step.context.plan.data();
        // A replacement may have changed what the shape needs of the host's mesh.
        let sites = shape
            .and_then(|shape| shape.sites.as_ref())
            .filter(|it| it.2 == self.program.mesh_features());
        let (first_site, sites) =
            sites.map_or((0, 0), |(table, count, _)| (data.share(table), *count));
        let vertices = shape
            .and_then(|shape| shape.vertices.as_ref())
            .filter(|it| Some(it.count()) == self.program.deforming_vertices());
        let deformation = vertices.map_or(0, |it| {
            it.push(data, burst.is_none().then_some(step.start..step.end), step.context.up)
        });
        let pair = |a: &Pose, b: &Pose| PosePair { start: a.place(anchor), end: b.place(anchor) };
        if !self.program.has(Features::COMPLEX_BIRTH) {
            return data.push(&pair(before, after));
        }
        let track = shape.and_then(|shape| shape.track.as_ref());
        let track = track.filter(|_| self.program.settings.shape_transform.movable);
        let shape_poses = track.map_or(0, |track| data.push(&pair(&track.before, &track.after)));
        let of_burst =
            burst.filter(|_| self.step_inputs != 0).map(|burst| self.inputs_for(&burst.parameters));
        let inputs = of_burst.map_or(self.step_inputs, |inputs| data.push_inputs(&inputs));
        let first = data.push(&pair(before, after));
        let [start, end] = [before.rotation(), after.rotation()];
        data.push(&Surroundings {
            target_point,
            camera,
            time: to_seconds(step.end) as f32,
            scale: after.scale(),
            // A rotation has two quaternions, and this picks the one that is nearer to `end`.
            rotations: [start * start.dot(end).signum(), end],
            first_site,
            sites,
            shape_poses,
            inputs,
            deformation,
            ..own
        });
        first
    }
}
