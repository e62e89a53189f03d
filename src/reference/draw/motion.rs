//! The twin of `draw/motion.wesl`.

use glam::{Vec2, Vec3, Vec4};

use super::corner::Corner;
use super::pixel::Shading;
use crate::reference::view::projection::plane_at;
use crate::shared::*;

fn uv_by(rows: [Vec4; 3], point: Vec3) -> Vec2 {
    Vec2::new(plane_at(rows[0], point), plane_at(rows[1], point))
        / plane_at(rows[2], point).max(1e-6)
}

/// What a particle does in one pixel.
pub struct Mover {
    pub point: Vec3,
    pub moved: Vec3,
    pub presence: f32,
    pub is_opaque: bool,
}

impl Mover {
    /// The pixel has the vector in red and green, and the mask in blue.
    pub fn blend_into(&self, pixel: &mut [f32; 4], environment: &Environment) {
        let presence = saturate(self.presence);
        if presence > environment.motion_threshold {
            let moved = uv_by(environment.to_uv, self.point)
                - uv_by(environment.to_previous_uv, self.point - self.moved);
            [pixel[0], pixel[1]] = moved.clamp(Vec2::splat(-2.0), Vec2::splat(2.0)).into();
        }
        pixel[2] = pixel[2] * (1.0 - presence) + if self.is_opaque { 0.0 } else { presence };
    }
}

impl Shading<'_> {
    /// A pixel's point, and how much of the pixel is the particle's.
    pub fn presence_at(&self, corner: &Corner) -> (Vec3, f32) {
        let (corner, glow) = &self.ribbon_pixel(corner);
        let surface = self.surface_at(corner);
        let color = surface.color.truncate() * (1.0 + glow.y * surface.emission) + surface.emitted;
        let adds = if self.head.material.blend == BLEND_ADDITIVE { 1.0 } else { glow.x };
        (
            surface.point,
            self.opacity_of(&surface, false) * (1.0 - adds).max(color.max_element() * adds),
        )
    }
}
