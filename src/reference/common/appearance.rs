//! The twin of `common/appearance.wesl`.

use glam::Vec4;

use super::value::Moment;
use crate::compile::Tables;
use crate::shared::*;

impl Tables {
    pub fn size_at(&self, emitter: &EmitterState, particle: &ParticleState, moment: Moment) -> f32 {
        let of_life = self.follow(self.params_of(emitter).size_curves.over_life, moment.life);
        self.size_with(emitter, particle, moment, of_life)
    }

    pub fn size_with(
        &self,
        emitter: &EmitterState,
        particle: &ParticleState,
        moment: Moment,
        of_life: f32,
    ) -> f32 {
        let params = self.params_of(emitter);
        let fraction = self.sample_fraction(params.size_sampling, moment);
        let curves = of_life * self.follow(params.size_curves.over_emitter, moment.phase);
        let mut size = (emitter.size + emitter.size_span * fraction) * curves;
        size *= self.factor_of(params.size_sampling, moment).map_or(1.0, |factor| factor.x);
        if emitter.features.intersects(Features::APPEARANCE) {
            size = (size + self.accumulate(params.growth, moment)).max(0.0);
        }
        size *= from_short(particle.history.shrink);
        (size * from_short(particle.size_phase >> 16)) * emitter.scale
    }

    pub fn pick_color(&self, params: &EmitterParams, place: f32) -> Vec4 {
        let pick = saturate(place);
        if params.swatches == 0 {
            return self.follow_ramp(params.gradient, pick);
        }
        let swatch = ((pick * params.swatches as f32) as u32).min(params.swatches - 1);
        self.read(params.first_swatch + swatch)
    }

    pub fn color_at(
        &self,
        emitter: &EmitterState,
        particle: &ParticleState,
        moment: Moment,
    ) -> Vec4 {
        let of_life = self.follow_ramp(self.params_of(emitter).color_curves.over_life, moment.life);
        self.color_with(emitter, particle, moment, of_life, true)
    }

    pub fn color_with(
        &self,
        emitter: &EmitterState,
        particle: &ParticleState,
        moment: Moment,
        of_life: Vec4,
        has_palette: bool,
    ) -> Vec4 {
        let params = self.params_of(emitter);
        let mut place = Vec4::splat(self.sample_fraction(params.color_sampling, moment));
        if params.has_channels != 0 {
            let bits = self.sample_bits(params.color_sampling, moment);
            place = Vec4::new(place.x, random(bits, 1), random(bits, 2), random(bits, 3));
        }
        let ramps = of_life * self.follow_ramp(params.color_curves.over_emitter, moment.phase);
        let mut color = (params.color + params.color_span * place) * ramps;
        color *= self.factor_of(params.color_sampling, moment).unwrap_or(Vec4::ONE);
        if emitter.features.intersects(Features::APPEARANCE) {
            color.w *= self.evaluate(params.alpha, moment);
        }
        if emitter.features.intersects(Features::APPEARANCE) && has_palette {
            color *= self.pick_color(params, self.evaluate(params.pick, moment));
        }
        color * unpack_color(particle.tint)
    }
}
