//! The twin of `view/screen.wesl`.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use super::projection::{plane_at, project};
use crate::shared::*;

impl ViewUniforms {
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

    /// The length of a metre in view space.
    pub fn metre(&self) -> f32 {
        2.0 * self.size_scale
    }

    pub fn distance_to(&self, point: Vec3) -> f32 {
        if self.is_perspective() { point.length() } else { point.z * self.forward }
    }

    pub fn towards_camera(&self, point: Vec3) -> Vec3 {
        if self.is_perspective() { normalize_or(-point, self.back()) } else { self.back() }
    }

    pub fn direction_in_view(&self, world: Vec3) -> Vec3 {
        normalize_or(self.to_view * world, Vec3::ZERO)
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
        let ray = self.unproject(pixel, 1.0) - base;
        let slope = self.depth_row.xyz().dot(ray) - depth * self.w_row.x;
        let z = (depth * self.w_row.y - plane_at(self.depth_row, base)) / slope;
        self.unproject(pixel, if slope.abs() > 1e-20 { z } else { 1e12 * self.forward })
    }

    pub fn screen_bounds(&self, sphere: Vec4) -> [Vec2; 2] {
        let depth = Vec3::Z * (sphere.w * self.forward);
        if self.w_at(sphere.xyz() - depth) <= 1e-12 {
            return [Vec2::ZERO, self.viewport];
        }
        let [near, far] = [-depth, depth].map(|z| project(self, sphere.xyz() + z, sphere.w));
        let low = (near.centre - near.radius).min(far.centre - far.radius) - 1.0;
        let high = (near.centre + near.radius).max(far.centre + far.radius) + 1.0;
        [low, high].map(|corner| corner.clamp(Vec2::ZERO, self.viewport))
    }
}
