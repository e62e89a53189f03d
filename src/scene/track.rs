//! Where something is at each step, given where the host says it is at each frame.

use glam::DVec3;

use super::Pose;

/// Limits how far a movement seen over a very short frame is extrapolated.
const MAX_EXTRAPOLATION: f64 = 32.0;

/// An instance's clock at the last frame that ran a step, at the last frame, and now.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Frames {
    times: [i64; 3],
    /// Which of the previous frame's `times` was kept as the oldest.
    oldest: usize,
    pub has_stepped: bool,
}

impl Frames {
    pub fn at(now: i64) -> Self {
        Self { times: [now; 3], ..Self::default() }
    }

    /// The clock at the start of the last frame, and at its end.
    pub fn last(&self) -> [i64; 2] {
        [self.times[1], self.times[2]]
    }

    pub fn begin(&mut self, now: i64) {
        self.oldest = if std::mem::take(&mut self.has_stepped) { 2 } else { 0 };
        self.times = [self.times[self.oldest], self.times[2], now];
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Track {
    /// The poses at the times of the [`Frames`]. A move between frames only sets `latest`.
    poses: [Pose; 3],
    pub latest: Pose,
    /// The poses at the start and the end of the last step.
    pub before: Pose,
    pub after: Pose,
}

impl Track {
    pub fn new(pose: Pose) -> Self {
        Self { poses: [pose; 3], latest: pose, before: pose, after: pose }
    }

    /// The pose at the time shown.
    pub fn shown(&self) -> &Pose {
        &self.poses[2]
    }

    /// The pose that the frame before showed.
    pub fn shown_before(&self) -> &Pose {
        &self.poses[1]
    }

    pub fn shift(&mut self, offset: DVec3) {
        let others = [&mut self.latest, &mut self.before, &mut self.after];
        self.poses.iter_mut().chain(others).for_each(|pose| pose.origin += offset);
    }

    pub fn begin_frame(&mut self, frames: &Frames) {
        self.poses = [self.poses[frames.oldest], self.poses[2], self.latest];
    }

    /// Steps run up to one step ahead of the clock, and for that part the motion is extrapolated.
    pub fn step_to(&mut self, tick: i64, Frames { times, .. }: &Frames) {
        let from = if tick > times[2] { 0 } else { 1 };
        let span = times[2] - times[from];
        self.before = self.after;
        self.after = if span == 0 || tick == times[2] {
            self.poses[2]
        } else {
            let t = (tick - times[from]) as f64 / span as f64;
            self.poses[from].lerp(&self.poses[2], t.clamp(0.0, MAX_EXTRAPOLATION))
        };
    }

    pub fn is_still(&self) -> bool {
        [&self.before, &self.latest].into_iter().chain(&self.poses).all(|pose| *pose == self.after)
    }
}
