//! Where an instance is at each step, given where the host says it is at each frame.

use glam::{DMat3, DMat4, DVec3, Vec3};

use crate::matrix::sprite_scale;
use crate::program::records::Affine;
use crate::reference::math::to_short;

/// The anchor moves to the instance when the two are this far apart, so that positions stay precise.
const ANCHOR_REACH: f64 = 512.0;
/// Limits how far a movement seen over a very short frame is carried on.
const MOST_EXTRAPOLATION: f64 = 32.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pose {
    linear: DMat3,
    origin: DVec3,
}

impl Pose {
    pub fn new(matrix: DMat4) -> Self {
        Self { linear: DMat3::from_mat4(matrix), origin: matrix.w_axis.truncate() }
    }

    pub fn shift(&mut self, offset: DVec3) {
        self.origin += offset;
    }

    /// As `blend_poses` in the shader, but `t` may go beyond 1.
    fn blend(self, other: Self, t: f64) -> Self {
        let origin = self.origin + (other.origin - self.origin) * t;
        if self.linear == other.linear {
            return Self { origin, ..other };
        }
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let (a, b) = (self.linear.col(axis), other.linear.col(axis));
            let length = a.length() + (b.length() - a.length()) * t;
            a.lerp(b, t).normalize_or_zero() * length.max(0.0)
        });
        Self { linear: DMat3::from_cols(x, y, z), origin }
    }

    /// As the kernels take it: from the anchor, and with the scale of its sprites as a short float.
    pub fn place(self, anchor: DVec3) -> (Affine, u32) {
        let affine = Affine::new(self.linear.as_mat3(), (self.origin - anchor).as_vec3());
        (affine, to_short(sprite_scale(self.linear) as f32))
    }
}

/// An instance's place during one step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Placement {
    pub before: Affine,
    pub after: Affine,
    pub inverse: Affine,
    pub rebase: Vec3,
    pub scale: u32,
    pub is_moving: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Motion {
    /// The point in the world from which the instance's particles are measured.
    pub anchor: DVec3,
    /// Whether all the poses are the same and `placement` is up to date, which saves the work.
    is_at_rest: bool,
    has_stepped_this_frame: bool,
    /// The instance's clock at the last frame that ran a step, at the last frame, and now.
    times: [i64; 3],
    placement: Placement,
    /// Its poses at those times. It may be moved between frames, to `latest`.
    poses: [Pose; 3],
    latest: Pose,
    at_last_step: Pose,
}

impl Motion {
    pub fn new(pose: Pose) -> Self {
        Self {
            // Close to the origin, positions are the world's own.
            anchor: if pose.origin.length() > ANCHOR_REACH { pose.origin } else { DVec3::ZERO },
            is_at_rest: false,
            has_stepped_this_frame: false,
            times: [0; 3],
            placement: Placement::default(),
            poses: [pose; 3],
            latest: pose,
            at_last_step: pose,
        }
    }

    pub fn pose(&self) -> Pose {
        self.latest
    }

    pub fn move_to(&mut self, pose: Pose) {
        self.is_at_rest &= pose == self.latest;
        self.latest = pose;
    }

    pub fn jump_to(&mut self, pose: Pose) {
        (self.poses, self.latest, self.at_last_step) = ([pose; 3], pose, pose);
        self.is_at_rest = false;
    }

    pub fn shift(&mut self, offset: DVec3) {
        self.anchor += offset;
        let poses = self.poses.iter_mut().chain([&mut self.latest, &mut self.at_last_step]);
        poses.for_each(|pose| pose.shift(offset));
    }

    /// Begins a frame that takes the instance's clock to `now`.
    pub fn begin_frame(&mut self, now: i64) {
        let oldest = if std::mem::take(&mut self.has_stepped_this_frame) { 2 } else { 0 };
        self.times = [self.times[oldest], self.times[2], now];
        if !self.is_at_rest {
            self.poses = [self.poses[oldest], self.poses[2], self.latest];
        }
    }

    /// Steps run up to one step ahead of the clock, and for that part the movement is carried on.
    fn pose_at(&self, tick: i64) -> Pose {
        let from = if tick > self.times[2] { 0 } else { 1 };
        let span = self.times[2] - self.times[from];
        if span == 0 || tick == self.times[2] {
            return self.poses[2];
        }
        let t = (tick - self.times[from]) as f64 / span as f64;
        self.poses[from].blend(self.poses[2], t.clamp(0.0, MOST_EXTRAPOLATION))
    }

    pub fn step_to(&mut self, tick: i64) {
        self.has_stepped_this_frame = true;
        if self.is_at_rest {
            return;
        }
        let pose = self.pose_at(tick);
        let before = std::mem::replace(&mut self.at_last_step, pose);
        let old_anchor = self.anchor;
        if pose.origin.distance_squared(self.anchor) > ANCHOR_REACH * ANCHOR_REACH {
            self.anchor = pose.origin;
        }
        let (after, scale) = pose.place(self.anchor);
        self.placement = Placement {
            before: before.place(self.anchor).0,
            after,
            inverse: Affine::inverse(pose.linear.as_mat3(), after.origin.truncate()),
            rebase: (old_anchor - self.anchor).as_vec3(),
            scale,
            is_moving: before != pose,
        };
        self.is_at_rest = [before, self.latest] == [pose; 2]
            && self.poses == [pose; 3]
            && old_anchor == self.anchor;
    }

    pub fn placement(&self) -> &Placement {
        &self.placement
    }
}
