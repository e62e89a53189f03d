//! The twin of `facing.wgsl`.

use glam::{Mat3, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::dress::{Dresser, Placed};
use super::math::{side_of, unit_or};
use super::rotation::rotate;
use crate::program::look::*;

fn axes_of(turn: Vec4) -> Mat3 {
    let [x, y, z] = Vec3::AXES.map(|axis| rotate(turn, axis));
    Mat3::from_cols(x, y, z)
}

pub fn rolled(Mat3 { x_axis: x, y_axis: y, z_axis: z }: Mat3, by: Vec2) -> Mat3 {
    Mat3::from_cols(x * by.x + y * by.y, y * by.x - x * by.y, z)
}

fn roll_of(turn: Vec4) -> Vec2 {
    let half = if turn.wz().length_squared() < 1e-4 { turn.yx() } else { turn.wz() }.normalize();
    half.rotate(half)
}

impl Dresser<'_> {
    fn facing_along(&self, normal: Vec3, up: Vec3) -> Mat3 {
        let x = unit_or(self.lens.cross(up, normal), side_of(normal));
        Mat3::from_cols(x, self.lens.cross(normal, x), normal)
    }

    pub fn face(&self, placed: &Placed, velocity: Vec3, turn: Vec4) -> Mat3 {
        let (lens, axis) = (self.lens, placed.axis);
        let (eye, up) = (lens.towards_eye(placed.centre), lens.direction_in_view(Vec3::Y));
        let own = |axis| lens.direction_in_view(rotate(turn, axis));
        match self.emitter.look.facing {
            FACING_CAMERA_POSITION => self.facing_along(eye, lens.up()),
            FACING_UPRIGHT => {
                let x = unit_or(lens.cross(axis, eye), side_of(axis));
                Mat3::from_cols(x, axis, lens.cross(x, axis))
            }
            FACING_FREE => Mat3::from_cols(own(Vec3::X), own(Vec3::Y), own(Vec3::Z)),
            FACING_DECAL => Mat3::from_cols(own(Vec3::X), -own(Vec3::Z), own(Vec3::Y)),
            FACING_ALONG => {
                let x = unit_or(velocity, lens.right());
                let y = unit_or(lens.cross(eye, x), side_of(x));
                Mat3::from_cols(x, y, lens.cross(x, y))
            }
            FACING_ACROSS => self.facing_along(unit_or(velocity, eye), up),
            FACING_FLAT if axis.dot(up).abs() > 0.1 => {
                self.facing_along(axis, lens.direction_in_view(Vec3::NEG_Z))
            }
            FACING_FLAT => self.facing_along(axis, up),
            _ => Mat3::from_cols(lens.right(), lens.up(), lens.back()),
        }
    }

    pub fn drift_within(&self, normal: Vec3, centre: Vec3, velocity: Vec3) -> Vec3 {
        let eye = self.lens.towards_eye(centre);
        let is_parallel = self.emitter.look.facing == FACING_CAMERA;
        let ray = if is_parallel { eye / eye.dot(normal).max(0.05) } else { normal };
        let drift = velocity - ray * velocity.dot(normal);
        let is_noise = drift.length_squared() <= 1e-10 * velocity.length_squared();
        if is_noise { Vec3::ZERO } else { drift.reject_from_normalized(normal) }
    }

    pub fn turned(&self, axes: Mat3, turn: Vec4) -> Mat3 {
        match self.emitter.look.facing {
            FACING_FREE | FACING_DECAL => axes,
            _ if self.shows(LOOK_TILTED) => axes * axes_of(turn),
            _ => rolled(axes, roll_of(turn)),
        }
    }
}
