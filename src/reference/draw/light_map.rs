//! The twin of `draw/light_map.wesl`. It keeps each grid's nodes by themselves, and not in cells.

use glam::{UVec2, Vec2, Vec4};

use super::host::taps_around;
use super::pixel::Shading;
use super::surface::Surface;
use crate::shared::*;

pub struct LightGrid {
    /// The intervals between its nodes, along each axis.
    intervals: UVec2,
    nodes: Vec<Vec4>,
}

impl LightGrid {
    pub fn mapped_light(&self, place: Vec2) -> Vec4 {
        let at = (0.5 + 0.5 * place).map(saturate) * self.intervals.as_vec2();
        let tap = |(node, weight): (Vec2, f32)| {
            let node = node.as_uvec2().min(self.intervals);
            self.nodes[(node.y * (self.intervals.x + 1) + node.x) as usize] * weight
        };
        taps_around(at + 0.5).into_iter().map(tap).sum()
    }
}

impl Shading<'_> {
    pub fn light_nodes(&self, cells: UVec2) -> LightGrid {
        let (intervals, corner) = (cells * (LIGHT_CELL_SIDE - 1), self.billboard_corner());
        let Primitive { a, b, c, density, .. } = *self.primitive;
        let node = |node: UVec2| {
            let place = 2.0 * node.as_vec2() / intervals.as_vec2() - 1.0;
            let (point, uv) = (a + b * place.x + c * place.y, 0.5 + Vec2::new(0.5, -0.5) * place);
            let tiling = self.tiling_of(2.0 * density / self.view.w_at(point));
            let surface = Surface { place, point, uv, tiling, ..Surface::default() };
            let reflected =
                self.reflected_at(&corner, &surface, self.host.environment.is_shadow_finished != 0);
            reflected.diffuse.extend(reflected.shadowed_share).min(Vec4::splat(65504.0))
        };
        let nodes =
            (0..=intervals.y).flat_map(|y| (0..=intervals.x).map(move |x| UVec2::new(x, y)));
        LightGrid { intervals, nodes: nodes.map(node).collect() }
    }
}
