//! The twin of `view/ribbon_curves.wesl`.

use glam::{Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

use crate::compile::Tables;
use crate::shared::*;

pub const INTERPOLATED: f32 = -1000.0;
const CURVE_TOLERANCE: f32 = 0.005;

#[derive(Clone, Copy)]
pub struct CurveFactors {
    pub color: Vec4,
    pub width: f32,
    pub glow: Vec2,
}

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

    fn over_life_of(&self, value: Scalar) -> Curve {
        self.read::<Variation>(value.variation).curves.over_life
    }

    fn growth_along(&self, params: &EmitterParams, life: f32) -> f32 {
        params.render.growth_share * self.area_under(self.over_life_of(params.growth), life)
    }

    pub fn curve_factors(&self, params: &EmitterParams, times: Vec2) -> CurveFactors {
        let has = |flags| params.material.flags.intersects(flags);
        let mut factors = CurveFactors { color: Vec4::ONE, width: 1.0, glow: Vec2::ONE };
        if has(MaterialFlags::CURVED_WIDTH) {
            factors.width = self.width_along(params, times.x)
                * (self.follow(params.size_curves.over_life, times.y)
                    + self.growth_along(params, times.y))
                .max(0.0);
        }
        if has(MaterialFlags::CURVED_COLOR) {
            factors.color = self.color_along(params, times.x)
                * self.follow_ramp(params.color_curves.over_life, times.y);
        }
        if params.render.follows_palette != 0 {
            let place = params.pick.least * self.follow(self.over_life_of(params.pick), times.y);
            factors.color *= self.pick_color(params, place);
        }
        if has(MaterialFlags::CURVED_COLOR) && has(MaterialFlags::GLOW) && !is_trail(params) {
            let values = [params.render.additive, params.render.emissive];
            factors.glow =
                values.map(|value| self.follow(self.over_life_of(value), times.y)).into();
        }
        factors
    }

    fn has_key_between(&self, curve: Curve, is_ramp: bool, a: f32, b: f32) -> bool {
        let start = |i: u32| match is_ramp {
            true => {
                self.read::<RampPiece>(curve.first + i * word_count::<(RampPiece, RampBend)>())
                    .start
            }
            false => self.read::<CurvePiece>(curve.first + i * word_count::<CurvePiece>()).start,
        };
        let mut keys = (0..curve.count).map(start).chain((curve.count != 0).then_some(curve.end));
        keys.any(|key| key > a.min(b) + 1e-5 && key < a.max(b) - 1e-5)
    }

    pub fn can_interpolate(
        &self,
        params: &EmitterParams,
        times: Vec4,
        [start, end]: [CurveFactors; 2],
    ) -> bool {
        let has_key = |(curves, is_ramp): (Curves, bool)| {
            self.has_key_between(curves.over_life, is_ramp, times.y, times.w)
                || (is_trail(params)
                    && self.has_key_between(curves.over_emitter, is_ramp, times.x, times.z))
        };
        let is_near = |actual: Vec4, wanted: Vec4| {
            (actual - wanted).abs().cmple(CURVE_TOLERANCE * wanted.max(Vec4::splat(0.1))).all()
        };
        let is_straight = |share: f32| {
            let wanted = self.curve_factors(params, times.xy().lerp(times.zw(), share));
            let width = start.width + (end.width - start.width) * share;
            is_near(start.color.lerp(end.color, share), wanted.color)
                && is_near((start.glow, width, 0.0).into(), (wanted.glow, wanted.width, 0.0).into())
        };
        let has_corner = params.material.flags.intersects(MaterialFlags::CURVED_WIDTH)
            && params.render.min_pixels > 0.0;
        !has_corner
            && params.render.follows_palette == 0
            && ![(params.size_curves, false), (params.color_curves, true)].into_iter().any(has_key)
            && [1.0 / 3.0, 2.0 / 3.0].into_iter().all(is_straight)
            && is_near(start.glow.xyxy(), end.glow.xyxy())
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
        let growth = self.growth_along(params, start.y).max(self.growth_along(params, end.y));
        (self.peak_between(over_life, start.y, end.y) + growth).max(0.0) * along.unwrap_or(1.0)
    }
}
