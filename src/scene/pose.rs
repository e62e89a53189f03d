//! A place in the world, in double precision.

use glam::{DMat3, DMat4, DQuat, DVec3, Vec2, Vec4};

use super::matrix::sprite_scale;
use crate::effect::Follow;
use crate::shared::*;

/// An affine transform. The default is the identity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pose {
    pub linear: DMat3,
    pub origin: DVec3,
}

impl Pose {
    pub const IDENTITY: Self = Self { linear: DMat3::IDENTITY, origin: DVec3::ZERO };

    #[inline]
    pub fn new(matrix: DMat4) -> Self {
        Self { linear: DMat3::from_mat4(matrix), origin: matrix.w_axis.truncate() }
    }

    pub fn point(&self, point: [f64; 3]) -> DVec3 {
        self.linear * DVec3::from(point) + self.origin
    }

    pub fn scale(&self) -> f32 {
        sprite_scale(self.linear) as f32
    }

    /// Interpolates as `pose_between` does in the shaders, but `t` may go beyond 1.
    pub fn lerp(&self, other: &Self, t: f64) -> Self {
        let origin = self.origin + (other.origin - self.origin) * t;
        if self.linear == other.linear {
            return Self { origin, ..*other };
        }
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let (a, b) = (self.linear.col(axis), other.linear.col(axis));
            let length = a.length() + (b.length() - a.length()) * t;
            a.lerp(b, t).normalize_or_zero() * length.max(0.0)
        });
        Self { linear: DMat3::from_cols(x, y, z), origin }
    }

    /// The transform as the kernels take it, measured from an anchor.
    pub fn place(&self, anchor: DVec3) -> Affine {
        Affine::new(self.linear.as_mat3(), (self.origin - anchor).as_vec3())
    }

    pub fn inverse_place(&self, anchor: DVec3) -> Affine {
        Affine::inverse(self.linear.as_mat3(), (self.origin - anchor).as_vec3())
    }

    /// The axes without scale, shear and mirroring. Y keeps its direction.
    fn basis(&self) -> DMat3 {
        let DMat3 { x_axis, y_axis, z_axis } = self.linear;
        let y = y_axis.try_normalize().or(z_axis.cross(x_axis).try_normalize()).unwrap_or(DVec3::Y);
        let x = x_axis.reject_from_normalized(y).try_normalize();
        let x = x.or(y.cross(z_axis).try_normalize());
        let x = x.unwrap_or(DQuat::from_rotation_arc(DVec3::Y, y) * DVec3::X);
        DMat3::from_cols(x, y, x.cross(y))
    }

    /// The rotation as a quaternion.
    pub fn rotation(&self) -> Vec4 {
        DQuat::from_mat3(&self.basis()).as_quat().into()
    }

    /// Whether particles that are scaled with the pose could be scaled back.
    pub fn is_regular(&self) -> bool {
        let longest = self.linear.to_cols_array().map(f64::abs).into_iter().fold(0.0, f64::max);
        longest > 1e-4 && self.linear.determinant().abs() > 1e-4 * longest.powi(3)
    }
}

/// How particles in local space are moved when their emitter goes from one pose to another.
#[derive(Clone, Copy)]
pub(crate) struct Carry {
    linear: DMat3,
    from: DVec3,
    to: DVec3,
    rotation: DMat3,
    /// What is added to a billboard's roll.
    roll: Vec2,
}

impl Carry {
    pub fn none(pivot: DVec3) -> Self {
        let (linear, rotation) = (DMat3::IDENTITY, DMat3::IDENTITY);
        Self { linear, from: pivot, to: pivot, rotation, roll: Vec2::X }
    }

    /// `old` must be regular if the scale is followed.
    pub fn between(old: &Pose, new: &Pose, follow: &Follow) -> Self {
        let mut carry = Self::none(old.origin);
        if follow.position {
            carry.to = new.origin;
        }
        if old.linear != new.linear {
            let (was, is) = (old.basis(), new.basis());
            let axes = if follow.rotation { is } else { was };
            carry.rotation = axes * was.transpose();
            if follow.rotation {
                let [old, new] = [old, new].map(|pose| roll_of(&pose.place(pose.origin)));
                carry.roll = add_roll(new, old.with_y(-old.y));
            }
            carry.linear = match follow.scale {
                true => axes * is.transpose() * new.linear * old.linear.inverse(),
                false => carry.rotation,
            };
        }
        carry
    }

    pub fn is_none(&self) -> bool {
        self.from == self.to && self.linear.abs_diff_eq(DMat3::IDENTITY, 1e-12)
    }

    pub fn apply(&self, pose: &Pose) -> Pose {
        Pose {
            linear: self.linear * pose.linear,
            origin: self.linear * (pose.origin - self.from) + self.to,
        }
    }

    /// The carry as the kernels take it. It also takes positions from one anchor to another.
    pub fn place(&self, old_anchor: DVec3, anchor: DVec3) -> Rebase {
        let moved = self.apply(&Pose { origin: old_anchor, ..Pose::IDENTITY });
        let rotation = DQuat::from_mat3(&self.rotation).as_quat().into();
        Rebase { transform: moved.place(anchor), rotation, roll: self.roll, _padding: [0; 2] }
    }
}

impl EffectSpace {
    pub(super) fn new(before: &Pose, after: &Pose, anchor: DVec3) -> Self {
        let to_effect = after.inverse_place(anchor);
        // A pose that grows from a scale of 0 has no inverse to take a speed from.
        let has_moved = before != after && before.is_regular();
        let was_to_effect = if has_moved { before.inverse_place(anchor) } else { to_effect };
        Self { to_world: after.place(anchor), to_effect, was_to_effect }
    }
}

/// Two floats that add up to an anchor, the larger first.
pub(super) fn split_anchor(anchor: DVec3) -> [glam::Vec3; 2] {
    let high = anchor.as_vec3();
    [high, (anchor - high.as_dvec3()).as_vec3()]
}
