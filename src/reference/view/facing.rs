//! The twin of `view/facing.wesl`.

use glam::{Mat3, Vec2, Vec3, Vec4};

use super::build::{JobContext, Placed};
use crate::reference::common::rotation::{Basis, from_basis, rotate};
use crate::shared::*;

pub fn rolled(Mat3 { x_axis: x, y_axis: y, z_axis: z }: Mat3, by: Vec2) -> Mat3 {
    Mat3::from_cols(x * by.x + y * by.y, y * by.x - x * by.y, z)
}

impl JobContext<'_> {
    fn facing_along(&self, normal: Vec3, up: Vec3) -> Mat3 {
        let x = normalize_or(self.view.cross(up, normal), side_of(normal));
        Mat3::from_cols(x, self.view.cross(normal, x), normal)
    }

    fn facing_level(&self, normal: Vec3, [low, high]: [f32; 2]) -> Mat3 {
        let [east, up, north] =
            [Vec3::X, Vec3::Y, Vec3::NEG_Z].map(|axis| self.view.direction_in_view(axis));
        let rise = normal.dot(up);
        let x = saturate((rise.abs() - low) / (high - low));
        let share = x * x * (3.0 - 2.0 * x);
        let aside = share * (1.0 - share) * 4.0 * (normal.dot(north) * sign(rise)).max(0.0);
        self.facing_along(normal, up.lerp(north, share) + east * aside)
    }

    pub fn facing_axes(&self, placed: &Placed, heading: Vec3, basis: Basis) -> Mat3 {
        let (view, axis) = (self.view, placed.axis);
        let to_camera = view.towards_camera(placed.centre);
        let own = |axis| view.direction_in_view(from_basis(basis, axis));
        match self.params.render.facing {
            FACING_CAMERA_POSITION => self.facing_along(to_camera, view.up()),
            FACING_UPRIGHT => {
                let x = normalize_or(view.cross(axis, to_camera), side_of(axis));
                Mat3::from_cols(x, axis, view.cross(x, axis))
            }
            FACING_FREE => Mat3::from_cols(own(Vec3::X), own(Vec3::Y), own(Vec3::Z)),
            FACING_DECAL => Mat3::from_cols(own(Vec3::X), -own(Vec3::Z), own(Vec3::Y)),
            FACING_ALONG => {
                let x = normalize_or(heading, view.right());
                let y = normalize_or(view.cross(to_camera, x), side_of(x));
                Mat3::from_cols(x, y, view.cross(x, y))
            }
            FACING_ACROSS => self.facing_level(normalize_or(heading, to_camera), [0.999, 0.9999]),
            FACING_FLAT => self.facing_level(axis, [0.05, 0.5]),
            _ => Mat3::from_cols(view.right(), view.up(), view.back()),
        }
    }

    pub fn velocity_in_plane(&self, normal: Vec3, centre: Vec3, velocity: Vec3) -> Vec3 {
        let mut in_plane = velocity - normal * velocity.dot(normal);
        if self.params.render.facing == FACING_CAMERA && self.view.is_perspective() {
            let depth = centre.z.abs().max(1e-4 * centre.length() + 1e-20);
            in_plane = (velocity * centre.z - centre * velocity.z) * (self.view.forward / depth);
        }
        let is_noise = in_plane.length_squared() <= 1e-10 * velocity.length_squared();
        if is_noise { Vec3::ZERO } else { in_plane.reject_from_normalized(normal) }
    }

    pub fn rotated(&self, axes: Mat3, rotation: Vec4, roll: Vec2) -> Mat3 {
        let [x, y, z] = Vec3::AXES.map(|axis| rotate(rotation, axis));
        match self.params.render.facing {
            FACING_FREE | FACING_DECAL => axes,
            _ if self.has(MaterialFlags::TILT) => axes * Mat3::from_cols(x, y, z),
            _ => rolled(axes, roll),
        }
    }
}
