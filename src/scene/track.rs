//! Where something is at each step, given where the host says it is at each frame.

use glam::DVec3;

use super::pose::Pose;

/// Limits how far a movement seen over a very short frame is carried on.
const MOST_EXTRAPOLATION: f64 = 32.0;

/// An instance's clock at the last frame that ran a step, at the last frame, and now.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Frames {
    times: [i64; 3],
    /// Which of those before was kept as the oldest.
    oldest: usize,
    pub has_stepped: bool,
}

impl Frames {
    pub fn at(now: i64) -> Self {
        Self { times: [now; 3], ..Self::default() }
    }

    pub fn begin(&mut self, now: i64) {
        self.oldest = if std::mem::take(&mut self.has_stepped) { 2 } else { 0 };
        self.times = [self.times[self.oldest], self.times[2], now];
    }
}

#[derive(Clone, Debug)]
pub(super) struct Track {
    /// At the times of the [`Frames`]. It may be moved between frames, to `latest`.
    poses: [Pose; 3],
    pub latest: Pose,
    /// At the start and the end of the last step.
    pub before: Pose,
    pub after: Pose,
}

impl Track {
    pub fn new(pose: Pose) -> Self {
        Self { poses: [pose; 3], latest: pose, before: pose, after: pose }
    }

    /// At the time shown.
    pub fn shown(&self) -> &Pose {
        &self.poses[2]
    }

    /// Brings it into the cache.
    #[inline]
    pub fn fetch(&self) {
        for pose in self.poses.iter().chain([&self.latest, &self.before, &self.after]) {
            std::hint::black_box((pose.linear.x_axis.x, pose.origin.x));
        }
    }

    pub fn shift(&mut self, offset: DVec3) {
        let poses =
            self.poses.iter_mut().chain([&mut self.latest, &mut self.before, &mut self.after]);
        poses.for_each(|pose| pose.origin += offset);
    }

    pub fn begin_frame(&mut self, frames: &Frames) {
        self.poses[0] = self.poses[frames.oldest];
        self.poses[1] = self.poses[2];
        self.poses[2] = self.latest;
    }

    /// Steps run up to one step ahead of the clock, and for that part the movement is carried on.
    pub fn step_to(&mut self, tick: i64, Frames { times, .. }: &Frames) {
        let from = if tick > times[2] { 0 } else { 1 };
        let span = times[2] - times[from];
        self.before = self.after;
        self.after = if span == 0 || tick == times[2] {
            self.poses[2]
        } else {
            let t = (tick - times[from]) as f64 / span as f64;
            self.poses[from].blend(&self.poses[2], t.clamp(0.0, MOST_EXTRAPOLATION))
        };
    }

    pub fn is_still(&self) -> bool {
        [&self.before, &self.latest].into_iter().chain(&self.poses).all(|pose| *pose == self.after)
    }
}
