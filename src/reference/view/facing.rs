//! The twin of `view/facing.wesl`.

use glam::{Mat3, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::build::{JobContext, Placed};
use crate::reference::common::rotation::rotate;
use crate::shared::*;

pub fn rolled(Mat3 { x_axis: x, y_axis: y, z_axis: z }: Mat3, by: Vec2) -> Mat3 {
    Mat3::from_cols(x * by.x + y * by.y, y * by.x - x * by.y, z)
}

fn roll_of(rotation: Vec4) -> Vec2 {
    let (wz, yx) = (rotation.wz(), rotation.yx());
    let half = if wz.length_squared() < 1e-4 { yx } else { wz }.normalize();
    half.rotate(half)
}

impl JobContext<'_> {
    fn facing_along(&self, normal: Vec3, up: Vec3) -> Mat3 {
        let x = normalize_or(self.view.cross(up, normal), side_of(normal));
        Mat3::from_cols(x, self.view.cross(normal, x), normal)
    }

    pub fn facing_axes(&self, placed: &Placed, velocity: Vec3, rotation: Vec4) -> Mat3 {
        let (view, axis) = (self.view, placed.axis);
        let (to_camera, up) = (view.towards_camera(placed.centre), view.direction_in_view(Vec3::Y));
        let own = |axis| view.direction_in_view(rotate(rotation, axis));
        match self.params.render.facing {
            FACING_CAMERA_POSITION => self.facing_along(to_camera, view.up()),
            FACING_UPRIGHT => {
                let x = normalize_or(view.cross(axis, to_camera), side_of(axis));
                Mat3::from_cols(x, axis, view.cross(x, axis))
            }
            FACING_FREE => Mat3::from_cols(own(Vec3::X), own(Vec3::Y), own(Vec3::Z)),
            FACING_DECAL => Mat3::from_cols(own(Vec3::X), -own(Vec3::Z), own(Vec3::Y)),
            FACING_ALONG => {
                let x = normalize_or(velocity, view.right());
                let y = normalize_or(view.cross(to_camera, x), side_of(x));
                Mat3::from_cols(x, y, view.cross(x, y))
            }
            FACING_ACROSS => self.facing_along(normalize_or(velocity, to_camera), up),
            FACING_FLAT => {
                let north = view.direction_in_view(Vec3::NEG_Z);
                self.facing_along(axis, if axis.dot(up).abs() > 0.1 { north } else { up })
            }
            _ => Mat3::from_cols(view.right(), view.up(), view.back()),
        }
    }

    pub fn velocity_in_plane(&self, normal: Vec3, centre: Vec3, velocity: Vec3) -> Vec3 {
        let to_camera = self.view.towards_camera(centre);
        let is_parallel = self.params.render.facing == FACING_CAMERA;
        let ray = if is_parallel { to_camera / to_camera.dot(normal).max(0.05) } else { normal };
        let in_plane = velocity - ray * velocity.dot(normal);
        let is_noise = in_plane.length_squared() <= 1e-10 * velocity.length_squared();
        if is_noise { Vec3::ZERO } else { in_plane.reject_from_normalized(normal) }
    }

    pub fn rotated(&self, axes: Mat3, rotation: Vec4) -> Mat3 {
        let [x, y, z] = Vec3::AXES.map(|axis| rotate(rotation, axis));
        match self.params.render.facing {
            FACING_FREE | FACING_DECAL => axes,
            _ if self.has(MaterialFlags::TILT) => axes * Mat3::from_cols(x, y, z),
            _ => rolled(axes, roll_of(rotation)),
        }
    }
}
