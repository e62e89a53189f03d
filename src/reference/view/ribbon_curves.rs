//! The twin of `view/ribbon_curves.wesl`.

use glam::{Vec2, Vec4};

use crate::compile::Tables;
use crate::shared::*;

fn is_trail(params: &EmitterParams) -> bool {
    params.material.flags.intersects(MaterialFlags::TRAIL)
}

impl Tables {
    pub fn width_along(&self, params: &EmitterParams, share: f32) -> f32 {
        if is_trail(params) { self.follow(params.size_curves.over_emitter, share) } else { 1.0 }
    }

    pub fn color_along(&self, params: &EmitterParams, share: f32) -> Vec4 {
        let along = params.color_curves.over_emitter;
        if is_trail(params) { self.follow_ramp(along, share) } else { Vec4::ONE }
    }

    pub fn width_curves(&self, params: &EmitterParams, times: Vec2) -> f32 {
        self.width_along(params, times.x) * self.follow(params.size_curves.over_life, times.y)
    }

    pub fn color_curves(&self, params: &EmitterParams, times: Vec2) -> Vec4 {
        self.color_along(params, times.x) * self.follow_ramp(params.color_curves.over_life, times.y)
    }

    pub fn glow_curves(&self, render: &RenderParams, life: f32) -> Vec2 {
        let curve = |value: Scalar| self.read::<Variation>(value.variation).curves.over_life;
        [render.additive, render.emissive].map(|value| self.follow(curve(value), life)).into()
    }

    fn peak_between(&self, curve: Curve, start: f32, end: f32) -> f32 {
        let piece = |i| self.read::<CurvePiece>(curve.first + i * word_count::<CurvePiece>());
        let within = (0..curve.count).map(piece).filter(|it| it.start > start && it.start < end);
        let at_ends = self.follow(curve, start).max(self.follow(curve, end));
        within.map(|piece| piece.coefficients.x).fold(at_ends, f32::max)
    }

    pub fn widest_between(&self, params: &EmitterParams, start: Vec2, end: Vec2) -> f32 {
        let Curves { over_life, over_emitter } = params.size_curves;
        let along = is_trail(params).then(|| self.peak_between(over_emitter, start.x, end.x));
        self.peak_between(over_life, start.y, end.y) * along.unwrap_or(1.0)
    }
}
