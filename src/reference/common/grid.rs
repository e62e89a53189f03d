//! The twin of `common/grid.wesl`.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::compile::Tables;
use crate::shared::*;

impl Tables {
    fn sample_pair(&self, first_cell: u32, index: u32, t: f32) -> Vec2 {
        let sample = |i: u32| self.grid_data[(first_cell + i / 4) as usize][i as usize % 4];
        let (low, slope) = (sample(index), sample(index + 1) - sample(index));
        Vec2::new(low + slope * t, slope)
    }

    pub fn sample_layer(&self, first_cell: u32, index: u32, row: u32, t: Vec2) -> Vec3 {
        let near = self.sample_pair(first_cell, index, t.x);
        let change = self.sample_pair(first_cell, index + row, t.x) - near;
        (near + change * t.y).extend(change.x)
    }

    /// The normal and the height of a heightfield.
    pub fn ground_under(&self, collider: &Collider, point: Vec3) -> (Vec3, f32) {
        let Collider { size, extent, first_cell, .. } = *collider;
        let last = (size.xz() - 1).as_vec2();
        let at = point.xz() * extent.xz();
        let inside = at.clamp(Vec2::ZERO, last);
        let corner = inside.floor().min(last - 1.0);
        let cell = corner.as_uvec2();
        let index = cell.y * size.x + cell.x;
        let ground = self.sample_layer(first_cell, index, size.x, inside - corner) * extent.y;
        let slope = Vec2::select(at.cmpeq(inside), ground.yz() * extent.xz(), Vec2::ZERO);
        (normalize_or(Vec3::new(-slope.x, 1.0, -slope.y), Vec3::Y), ground.x)
    }
}
