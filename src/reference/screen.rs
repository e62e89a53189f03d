//! The twin of `screen.wgsl`.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use super::math::unit_or;
use super::sprite::{plane_at, project};
use crate::scene::lens::Lens;

impl Lens {
    pub fn right(&self) -> Vec3 {
        Vec3::X * self.pixel_scale.x.signum()
    }

    pub fn up(&self) -> Vec3 {
        Vec3::Y * -self.pixel_scale.y.signum()
    }

    pub fn back(&self) -> Vec3 {
        Vec3::Z * -self.forward
    }

    pub fn cross(&self, a: Vec3, b: Vec3) -> Vec3 {
        a.cross(b) * (self.right().x * self.up().y * self.back().z)
    }

    pub fn is_perspective(&self) -> bool {
        self.w_row.x != 0.0
    }

    /// In units of view space.
    pub fn metre(&self) -> f32 {
        2.0 * self.size_scale
    }

    pub fn distance_to(&self, point: Vec3) -> f32 {
        if self.is_perspective() { point.length() } else { point.z * self.forward }
    }

    pub fn towards_eye(&self, point: Vec3) -> Vec3 {
        if self.is_perspective() { unit_or(-point, self.back()) } else { self.back() }
    }

    pub fn direction_in_view(&self, world: Vec3) -> Vec3 {
        unit_or(self.to_view * world, Vec3::ZERO)
    }

    pub fn w_at(&self, point: Vec3) -> f32 {
        self.w_row.x * point.z + self.w_row.y
    }

    pub fn scaled_pixel(&self, point: Vec3) -> Vec2 {
        self.pixel_scale * point.truncate() + self.pixel_shift * point.z + self.pixel_offset
    }

    pub fn unproject(&self, pixel: Vec2, z: f32) -> Vec3 {
        let scaled = pixel * self.w_at(Vec3::Z * z) - self.pixel_shift * z - self.pixel_offset;
        (scaled / self.pixel_scale).extend(z)
    }

    pub fn point_of_depth(&self, pixel: Vec2, depth: f32) -> Vec3 {
        let base = self.unproject(pixel, 0.0);
        let slope =
            self.depth_row.xyz().dot(self.unproject(pixel, 1.0) - base) - depth * self.w_row.x;
        let z = (depth * self.w_row.y - plane_at(self.depth_row, base)) / slope;
        self.unproject(pixel, if slope.abs() > 1e-20 { z } else { 1e12 * self.forward })
    }

    pub fn is_in_view(&self, ball: Vec4) -> bool {
        let w = Vec4::new(0.0, 0.0, self.w_row.x, self.w_row.y);
        let x = Vec4::new(self.pixel_scale.x, 0.0, self.pixel_shift.x, self.pixel_offset.x);
        let y = Vec4::new(0.0, self.pixel_scale.y, self.pixel_shift.y, self.pixel_offset.y);
        [x, w * self.viewport.x - x, y, w * self.viewport.y - y, self.depth_row, w - self.depth_row]
            .iter()
            .all(|&plane| plane_at(plane, ball.xyz()) + ball.w * plane.xyz().length() >= 0.0)
    }

    pub fn box_around(&self, ball: Vec4) -> [Vec2; 2] {
        let depth = Vec3::Z * (ball.w * self.forward);
        if self.w_at(ball.xyz() - depth) <= 1e-12 {
            return [Vec2::ZERO, self.viewport];
        }
        let [near, far] = [-depth, depth].map(|shift| project(self, ball.xyz() + shift, ball.w));
        let low = (near.centre - near.radius).min(far.centre - far.radius) - 1.0;
        let high = (near.centre + near.radius).max(far.centre + far.radius) + 1.0;
        [low, high].map(|corner| corner.clamp(Vec2::ZERO, self.viewport))
    }
}
