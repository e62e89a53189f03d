//! The jobs that move an emitter's particles and report on them.

use super::{EmitterInstance, Step};
use crate::compile::to_seconds;
use crate::scene::Serials;
use crate::scene::plan::Kernel;
use crate::scene::pose::{Carry, split_anchor};
use crate::scene::reports::Listener;
use crate::shared::*;

impl EmitterInstance {
    /// A job that has only the emitter's state at `tick`.
    pub(super) fn job_at(&self, tick: i64, step: &Step) -> StepJob {
        let frame = || step.motion.frame_of(&self.program, |track| &track.after);
        StepJob { emitter: self.state_at(tick, step.conditions.size, frame), ..StepJob::default() }
    }

    /// Brings the stored particles up to date if the force of their analytic motion has changed,
    /// their anchor has moved, or they are carried.
    pub(super) fn rebase(&mut self, step: &mut Step, carry: Option<&Carry>) {
        let (program, motion) = (&self.program, step.motion);
        let force = || program.steady.linear_force(step.conditions.gravity, step.conditions.wind);
        let wanted = program.steps.is_none().then(force);
        let is_moved = carry.is_some() || motion.old_anchor != motion.anchor;
        if wanted == self.analytic.map(|(force, _)| force) && !is_moved {
            return;
        }
        if !self.ring.is_empty() && (self.analytic.is_some() || is_moved) {
            let carry = carry.copied().unwrap_or(Carry::none(motion.anchor));
            let rebase = carry.place(motion.old_anchor, motion.anchor);
            let data = step.context.plan.data().push(&rebase);
            let job = StepJob { data, ..self.job_at(step.start, step) };
            step.context.plan.add_job((0, Kernel::Rebase), &self.ring, self.ring.stored(), job);
        }
        self.analytic = wanted.map(|force| (force, step.start));
    }

    /// Moves the particles out of the parts of pages that they have outgrown.
    pub(super) fn unfold(&mut self, step: &mut Step) {
        let Some((parts, end)) = self.ring.outgrown.take().map(|outgrown| *outgrown) else {
            return;
        };
        let moved = self.ring.stored().start..end;
        if !moved.is_empty() {
            let data = step.context.plan.data().push_numbers(parts.iter());
            let job = StepJob { data, ..self.job_at(step.start, step) };
            step.context.plan.add_job((0, Kernel::Unfold), &self.ring, moved, job);
        }
        step.context.pool.parked.extend(parts);
    }

    pub(super) fn simulate(&mut self, step: &mut Step) {
        let logs_impacts = self.program.has(Features::IMPACT_LOG);
        if logs_impacts {
            // Counts are smaller and matter more, so they are left some room.
            let words = self.ring.stored().count() as u64 * u64::from(IMPACT_LOG_WORDS);
            self.impact_log = step.context.plan.reserve_scratch(words, 0.75).unwrap_or(0);
        }
        let depth = self.layout().map_or(0, |layout| layout.depth);
        let (mut job, all) = (self.job_at(step.end, step), || self.ring.stored());
        if let Some(variant) = self.variant() {
            self.add_surroundings(&mut job, step);
            if self.program.has(Features::SELF_COLLISION) && self.reserve_grid(&mut job, step) {
                step.context.plan.add_job((depth, Kernel::SelfCollide), &self.ring, all(), job);
            }
            let index = step.context.plan.add_job(
                (depth, Kernel::Simulate(variant)),
                &self.ring,
                all(),
                job,
            );
            if logs_impacts && self.impact_log == 0 {
                let listener =
                    Listener { has_schedule: false, ..self.listener(job.emitter, &all(), step) };
                step.context.plan.listen(index, listener, step.context.queue);
            }
        }
        if self.program.is_reported() && !step.is_quiet {
            let index = step.context.plan.add_job((depth, Kernel::Report), &self.ring, all(), job);
            self.listen(index, job.emitter, &all(), step);
        }
    }

    /// Asks for what the back end finds in the job with the index `job`.
    pub(super) fn listen(&self, job: u32, emitter: EmitterState, of: &Serials, step: &mut Step) {
        step.context.plan.listen(job, self.listener(emitter, of, step), step.context.queue);
    }

    pub(super) fn listener(&self, emitter: EmitterState, of: &Serials, step: &Step) -> Listener {
        Listener {
            owner: self.owner(step.instance, (step.motion.anchor, step.context.up), of),
            emitter,
            tick: step.end,
            speed: step.speed,
            is_capped: self.layout().is_some_and(|layout| layout.is_capped),
            has_schedule: self.has_schedule(),
            survey: None,
        }
    }

    fn add_surroundings(&self, job: &mut StepJob, step: &mut Step) {
        let (own, anchor) = (step.motion.own(), step.motion.anchor);
        let (camera, data) = (&step.context.camera.to_world, step.context.plan.data());
        // Local particles have been carried already, so the colliders come from where that puts them.
        let before = self.steady_carry(step.motion).map_or(own.before, |it| it.apply(&own.before));
        job.data = data.push(&EffectSpace::new(&before, &own.after, anchor));
        if self.program.has(Features::VIEW_COLLIDERS) {
            // The view's edges push particles along, but don't fling them when the camera cuts.
            data.push(&EffectSpace::new(camera, camera, anchor));
        }
        let frame = step.motion.frame_of(&self.program, |track| &track.after);
        job.home = step.anchored(frame.point(self.driven().position(step.end)));
        (job.gravity, job.wind) = (step.conditions.gravity, step.conditions.wind);
        job.target_point = step.target_point();
        job.camera = step.anchored(camera.origin);
        [job.anchor_high, job.anchor_low] = split_anchor(anchor);
        (job.noise_seed, job.step, job.owner) = (step.seed, step.index, step.instance.0 as u32);
        (job.scale, job.time) = (own.after.scale(), to_seconds(step.end) as f32);
    }

    /// Returns false if the scratch is full. The particles then pass through each other.
    fn reserve_grid(&self, job: &mut StepJob, step: &mut Step) -> bool {
        let slots = self.ring.stored().count() as u64;
        let Some(scratch) =
            step.context.plan.reserve_scratch(slots * u64::from(SCRATCH_PER_SLOT), 1.0)
        else {
            step.losses.self_collisions += slots;
            return false;
        };
        let born_scale = if self.born_with.follows_scale { 1.0 } else { job.scale };
        let widest = 2.0 * self.program.largest_radius as f32 * born_scale * job.emitter.scale;
        (job.scratch, job.inverse_cell) = (scratch, widest.max(1e-6).recip());
        true
    }
}
