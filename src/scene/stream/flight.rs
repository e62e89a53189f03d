//! The jobs that move a stream's particles.

use std::ops::Range;

use super::{Commons, Step, Stream};
use crate::program::features::{FEATURE_CROWD, FEATURE_VIEW};
use crate::program::records::{self, StepJob};
use crate::program::to_seconds;
use crate::reference::crowd::CROWD_WORDS;
use crate::scene::notes::{Place, split};
use crate::scene::plan::Kernel;
use crate::scene::pose::Carry;
use crate::scene::reports::Listener;

impl Stream {
    pub(super) fn record_for(&self, step: &Step, tick: i64) -> records::Stream {
        self.record(tick, step.controls, || {
            step.motion.frame_of(&self.program, |track| &track.after)
        })
    }

    /// Ends the coast if its forces no longer hold, and moves the particles if their anchor has or
    /// they are carried.
    pub(super) fn settle(&mut self, step: &Step, carry: Option<&Carry>, commons: &mut Commons) {
        let (now, motion) = (step.ticks.0, step.motion);
        let coasts = self.program.steps.is_none();
        let wanted = coasts.then(|| self.program.steady.coast(commons.gravity, commons.wind));
        let is_moved = carry.is_some() || motion.old_anchor != motion.anchor;
        if wanted == self.coasting.map(|(coast, _)| coast) && !is_moved {
            return;
        }
        if !self.ring.is_empty() && (self.coasting.is_some() || is_moved) {
            let carry = carry.copied().unwrap_or(Carry::none(motion.anchor));
            let (carry, turn) = carry.place(motion.old_anchor, motion.anchor);
            let notes = commons.plan.notes().push(&carry);
            commons.plan.notes().push(&turn);
            let job = StepJob { stream: self.record_for(step, now), notes, ..StepJob::default() };
            commons.plan.add_job((0, Kernel::Settle), (&self.ring, self.ring.stored()), job);
        }
        self.coasting = wanted.map(|coast| (coast, now));
    }

    pub(super) fn fly(&self, step: &Step, commons: &mut Commons) {
        let depth =
            self.link.as_ref().and(self.program.brood.as_ref()).map_or(0, |brood| brood.depth);
        let all = || (&self.ring, self.ring.stored());
        let mut job = StepJob { stream: self.record_for(step, step.ticks.1), ..StepJob::default() };
        if let Some(variant) = self.variant() {
            self.add_surroundings(&mut job, step, commons);
            if self.program.has(FEATURE_CROWD) && self.make_room_for_crowd(&mut job, commons) {
                commons.plan.add_job((depth, Kernel::Jostle), all(), job);
            }
            commons.plan.add_job((depth, Kernel::Simulate(variant)), all(), job);
        }
        if self.program.is_reported() && !step.is_quiet {
            let index = commons.plan.add_job((depth, Kernel::Report), all(), job);
            self.listen(index, (job.stream, &self.ring.stored()), step, commons);
        }
    }

    pub(super) fn listen(
        &self,
        job: u32,
        (stream, serials): (records::Stream, &Range<u64>),
        step: &Step,
        commons: &mut Commons,
    ) {
        let owner = self.owner(step.instance, step.motion.anchor, serials);
        let listener = Listener { owner, stream, tick: step.ticks.1, speed: step.speed };
        commons.plan.listen(job, listener, commons.mailbox);
    }

    fn add_surroundings(&self, job: &mut StepJob, step: &Step, commons: &mut Commons) {
        let (own, anchor, camera) =
            (step.motion.own(), step.motion.anchor, &commons.camera.to_world);
        job.notes = commons.plan.notes().push(&Place::new(&own.before, &own.after, anchor));
        if self.program.has(FEATURE_VIEW) {
            // The view's edges push particles along, but don't fling them when the camera cuts.
            commons.plan.notes().push(&Place::new(camera, camera, anchor));
        }
        let frame = step.motion.frame_of(&self.program, |track| &track.after);
        job.home = step.anchored(frame.point(self.program.settings.position));
        job.target_point = step.target_point();
        job.camera = step.anchored(camera.origin);
        [job.anchor_high, job.anchor_low] = split(anchor);
        (job.noise_seed, job.step, job.owner) = (step.seed, step.index, step.instance.0 as u32);
        (job.scale, job.time) = (own.after.scale(), to_seconds(step.ticks.1) as f32);
    }

    /// Beyond the scratch's limit a crowd gets none, and its particles pass through each other.
    fn make_room_for_crowd(&self, job: &mut StepJob, commons: &mut Commons) -> bool {
        let words = self.ring.stored().count() as u64 * u64::from(CROWD_WORDS);
        let has_room = u64::from(commons.plan.crowd_words()) + words <= commons.crowd_limit.into();
        if has_room {
            job.scratch = commons.plan.reserve_for_crowd(words as u32);
            let born_scale = if self.born_with.follows_scale { 1.0 } else { job.scale };
            let widest = 2.0 * self.program.crowd_radius as f32 * born_scale * job.stream.scale;
            job.inverse_cell = widest.max(1e-6).recip();
        }
        has_room
    }
}
