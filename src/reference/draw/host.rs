//! The twin of `draw/host.wesl`.

use glam::{UVec2, Vec2, Vec3, Vec4};

use crate::Side;
use crate::shared::*;

/// What a draw has bound: the view, the side of its split that is drawn, and the host's scene.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    pub view: &'a ViewUniforms,
    pub side: Side,
    pub environment: &'a Environment,
    pub depth: Option<&'a [f32]>,
    pub color: &'a [[f32; 4]],
    pub shadow_maps: &'a [f32],
}

/// The four pixels around a point, each with its bilinear weight.
pub fn taps_around(point: Vec2) -> [(Vec2, f32); 4] {
    let tap = |step: Vec2| {
        let at = (point - 0.5).floor() + step;
        (at, (1.0 - (point - 0.5 - at).abs()).element_product())
    };
    [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(tap)
}

impl Host<'_> {
    fn within_viewport(&self, pixel: Vec2) -> (UVec2, usize) {
        let at = pixel.clamp(Vec2::ZERO, self.view.viewport - 1.0).as_uvec2();
        (at, at.y as usize * self.view.viewport.x as usize + at.x as usize)
    }

    pub fn scene_point(&self, pixel: Vec2) -> Vec3 {
        let (at, index) = self.within_viewport(pixel);
        let depth = self.depth.map_or((1 - self.view.is_reversed) as f32, |depth| depth[index]);
        self.view.point_of_depth(at.as_vec2() + 0.5, depth)
    }

    pub fn clearance(&self, pixel: Vec2, point: Vec3) -> f32 {
        self.depth.map_or(1e12, |_| (self.scene_point(pixel).z - point.z) * self.view.forward)
    }

    pub fn color_behind(&self, pixel: Vec2, own: Vec2, z: f32) -> Vec3 {
        let color = |(at, weight)| {
            let source = if self.clearance(at, Vec3::splat(z)) >= 0.0 { at } else { own };
            Vec4::from(self.color[self.within_viewport(source).1]).truncate() * weight
        };
        taps_around(pixel).into_iter().map(color).sum()
    }
}
