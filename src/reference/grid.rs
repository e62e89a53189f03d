//! The twin of `grid.wgsl`.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::math::unit_or;
use crate::program::Tables;
use crate::program::rows::Collider;

impl Tables {
    fn sample_pair(&self, first_cell: u32, index: u32, t: f32) -> Vec2 {
        let sample = |index: u32| self.cells[(first_cell + index / 4) as usize][index as usize % 4];
        let (low, slope) = (sample(index), sample(index + 1) - sample(index));
        Vec2::new(low + slope * t, slope)
    }

    pub(super) fn sample_layer(&self, first_cell: u32, index: u32, row: u32, t: Vec2) -> Vec3 {
        let near = self.sample_pair(first_cell, index, t.x);
        let change = self.sample_pair(first_cell, index + row, t.x) - near;
        (near + change * t.y).extend(change.x)
    }

    pub(super) fn ground_under(&self, collider: &Collider, point: Vec3) -> (Vec3, f32) {
        let Collider { size, extent, first_cell, .. } = *collider;
        let last = (size.xz() - 1).as_vec2();
        let at = point.xz() * extent.xz();
        let inside = at.clamp(Vec2::ZERO, last);
        let corner = inside.floor().min(last - 1.0);
        let cell = corner.as_uvec2();
        let ground =
            self.sample_layer(first_cell, cell.y * size.x + cell.x, size.x, inside - corner)
                * extent.y;
        let slope = Vec2::select(at.cmpeq(inside), ground.yz() * extent.xz(), Vec2::ZERO);
        (unit_or(Vec3::new(-slope.x, 1.0, -slope.y), Vec3::Y), ground.x)
    }
}
