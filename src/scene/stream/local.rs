//! Local space. Particles are stored in the world's axes like all others, and carried along whenever
//! their emitter moves, so that forces, colliders and children need not know of it.

use glam::Vec4;

use super::Stream;
use crate::program::features::FEATURE_LOCAL;
use crate::program::records::Affine;
use crate::scene::motion::Motion;
use crate::scene::pose::{Carry, Pose};

impl Stream {
    /// How the particles are to be carried in this step, if at all.
    pub(super) fn follow(&mut self, motion: &Motion) -> Option<Box<Carry>> {
        if !self.program.has(FEATURE_LOCAL) {
            self.held = None;
            return None;
        }
        let mut pose = motion.frame_of(&self.program, |track| &track.after);
        // At a scale of 0 they only look flat, and are whole again afterwards.
        if !pose.is_regular() {
            pose.linear = self.held.as_deref().unwrap_or(&Pose::IDENTITY).linear;
        }
        let held = std::mem::replace(&mut **self.held.get_or_insert_with(|| Box::new(pose)), pose);
        let carry = Carry::between(&held, &pose, &self.program.settings.follow);
        (!carry.is_none()).then(|| Box::new(carry))
    }

    /// The poses that births are spread between. In local space they are born as if already carried.
    pub(super) fn birth_poses(&self, motion: &Motion, carry: Option<&Carry>) -> [Pose; 2] {
        let before = motion.frame_of(&self.program, |track| &track.before);
        let after = motion.frame_of(&self.program, |track| &track.after);
        match self.held.as_deref() {
            Some(&held) if self.program.settings.follow == Default::default() => [held; 2],
            Some(&held) if self.born_with.follows_scale && !after.is_regular() => [held; 2],
            _ => [carry.map_or(before, |carry| carry.of(&before)), after],
        }
    }

    /// What takes the particles back along the way that their emitter went in this step, if it moved.
    pub(super) fn way_back(&self, motion: &Motion) -> Option<Affine> {
        let held = self.held.as_deref()?;
        let before = motion.frame_of(&self.program, |track| &track.before);
        let before =
            if before.is_regular() { before } else { Pose { linear: held.linear, ..before } };
        let carry = Carry::between(held, &before, &self.program.settings.follow);
        (!carry.is_none()).then(|| carry.place(motion.anchor, motion.anchor).0)
    }

    /// From where the particles are stored to where their emitter is at the time shown.
    pub fn shown_carry(&self, motion: &Motion) -> Option<(Affine, Vec4)> {
        let shown = || motion.frame_of(&self.program, |track| track.shown());
        let carry = Carry::between(self.held.as_deref()?, &shown(), &self.program.settings.follow);
        (!carry.is_none()).then(|| carry.place(motion.anchor, motion.anchor))
    }
}
