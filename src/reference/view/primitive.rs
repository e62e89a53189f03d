//! The twin of `view/primitive.wesl`.

use glam::{Vec4, Vec4Swizzles};

use crate::shared::*;

impl Primitive {
    /// The colour at each end.
    pub fn colors(&self) -> [Vec4; 2] {
        [self.colors.xy(), self.colors.zw()].map(unpack_color)
    }

    pub fn longest_axis(&self) -> f32 {
        [self.b, self.c, self.d].map(|axis| axis.length()).into_iter().fold(1e-30, f32::max)
    }

    pub fn bounding_sphere(&self, role: u32) -> Vec4 {
        let Self { a, b, c, d, .. } = *self;
        let flat = (b + c).length().max((b - c).length());
        match role {
            ROLE_RIBBON => ((a + c) * 0.5).extend(a.distance(c) * 0.5 + b.length().max(d.length())),
            ROLE_MESH => a.extend(self.longest_axis() * self.along.y),
            ROLE_DECAL => a.extend(flat + d.length()),
            _ => a.extend(flat),
        }
    }
}

impl Primitive {
    pub fn is_even_within(&self, view: &ViewUniforms, depth: f32) -> bool {
        const EVEN_DEPTH: f32 = 0.05;
        view.w_row.x.abs() * depth < EVEN_DEPTH * view.w_at(self.a)
    }

    pub fn is_even_billboard(&self, view: &ViewUniforms) -> bool {
        self.is_even_within(view, self.b.z.abs() + self.c.z.abs())
    }
}

impl RenderParams {
    pub fn clip_at(&self, alpha: f32) -> [f32; 3] {
        let lines = [self.clip_scale, self.clip_min, self.clip_width];
        let [scale, least, width] = lines.map(|line| line.x * alpha + line.y);
        [least, 1.0 / width.min(1.0 - least).max(1e-4), scale]
    }
}
