//! Local space. Particles are stored in the world's axes like all others, and carried along
//! whenever their emitter moves, so that forces, colliders and children need not know of it.

use super::EmitterInstance;
use crate::scene::Motion;
use crate::scene::pose::{Carry, Pose};
use crate::shared::*;

impl EmitterInstance {
    /// Moves the held pose to the emitter's, and returns the carry for the particles, if any.
    pub(super) fn follow(&mut self, motion: &Motion) -> Option<Box<Carry>> {
        if !self.program.has(Features::LOCAL_SPACE) {
            self.held = None;
            return None;
        }
        let mut pose = motion.frame_of(&self.program, |track| &track.after);
        // At a scale of 0 the particles only look flat, and are whole again afterwards.
        if !pose.is_regular() {
            pose.linear = self.held.as_deref().unwrap_or(&Pose::IDENTITY).linear;
        }
        let held = std::mem::replace(&mut **self.held.get_or_insert_with(|| Box::new(pose)), pose);
        let carry = Carry::between(&held, &pose, &self.program.settings.follow);
        (!carry.is_none()).then(|| Box::new(carry))
    }

    /// The poses that births are spread between. In local space births are carried already.
    pub(super) fn birth_poses(&self, motion: &Motion, carry: Option<&Carry>) -> [Pose; 2] {
        let before = motion.frame_of(&self.program, |track| &track.before);
        let after = motion.frame_of(&self.program, |track| &track.after);
        match self.held.as_deref() {
            Some(&held) if self.program.settings.follow == Default::default() => [held; 2],
            Some(&held) if self.born_with.follows_scale && !after.is_regular() => [held; 2],
            _ => [carry.map_or(before, |carry| carry.apply(&before)), after],
        }
    }

    /// This step's carry without any teleport, if there was one.
    pub(super) fn steady_carry(&self, motion: &Motion) -> Option<Carry> {
        let held = self.held.as_deref()?;
        let before = motion.frame_of(&self.program, |track| &track.before);
        let linear = if before.is_regular() { before.linear } else { held.linear };
        let carry = Carry::between(&Pose { linear, ..before }, held, &self.program.settings.follow);
        (!carry.is_none()).then_some(carry)
    }

    /// The transform that undoes this step's carry, if there was one.
    pub(super) fn undo_carry(&self, motion: &Motion) -> Option<Affine> {
        let pivot = Pose { origin: motion.anchor, ..Pose::IDENTITY };
        Some(self.steady_carry(motion)?.apply(&pivot).inverse_place(motion.anchor))
    }

    /// How long the last frame was, and how to undo its carry.
    pub fn frame_motion(&self, motion: &Motion) -> FrameMotion {
        let now = motion.frame_of(&self.program, |track| track.shown());
        let before = motion.frame_of(&self.program, |track| track.shown_before());
        let carry = match self.held.is_some() && now.is_regular() {
            true => Carry::between(&now, &before, &self.program.settings.follow),
            false => Carry::none(motion.anchor),
        };
        let back = carry.place(motion.anchor, motion.anchor).transform;
        FrameMotion { back, seconds: motion.frame_seconds() as f32, _padding: [0; 3] }
    }

    /// The carry from where the particles are stored to where their emitter is at the time shown.
    pub fn shown_carry(&self, motion: &Motion) -> Option<Rebase> {
        let shown = || motion.frame_of(&self.program, |track| track.shown());
        let carry = Carry::between(self.held.as_deref()?, &shown(), &self.program.settings.follow);
        (!carry.is_none()).then(|| carry.place(motion.anchor, motion.anchor))
    }
}
