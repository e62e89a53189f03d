//! The twin of `view/primitive.wesl`.

use glam::{Vec4, Vec4Swizzles};

use crate::shared::*;

impl Primitive {
    /// The colour at each end.
    pub fn colors(&self) -> [Vec4; 2] {
        [self.colors.xy(), self.colors.zw()].map(unpack_color)
    }

    pub fn bounding_sphere(&self, role: u32) -> Vec4 {
        let Self { a, b, c, d, .. } = *self;
        let flat = (b + c).length().max((b - c).length());
        match role {
            ROLE_RIBBON => ((a + c) * 0.5).extend(a.distance(c) * 0.5 + b.length().max(d.length())),
            ROLE_MESH => a.extend(b.length() * self.along.y),
            ROLE_DECAL => a.extend(flat + d.length()),
            _ => a.extend(flat),
        }
    }
}
