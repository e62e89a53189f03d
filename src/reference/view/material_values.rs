//! The twin of `view/material_values.wesl`.

use glam::{Vec2, Vec4};

use super::cull::Culled;
use super::present::Stage;
use super::ribbon::Ribbon;
use crate::compile::Tables;
use crate::reference::common::value::Moment;
use crate::shared::*;

impl Tables {
    fn layer_color(&self, layer: &LayerParams, moment: Moment) -> Vec4 {
        let curves = self.read::<Variation>(layer.color_sampling.variation).curves;
        let color =
            layer.color + layer.color_span * self.sample_fraction(layer.color_sampling, moment);
        let ramps = self.follow_ramp(curves.over_life, moment.life)
            * self.follow_ramp(curves.over_emitter, moment.phase);
        (color * self.factor_of(layer.color_sampling, moment).unwrap_or(Vec4::ONE) * ramps)
            .max(Vec4::ZERO)
    }

    fn layer_values(&self, layer: &LayerParams, moment: Moment, time: Option<f32>) -> LayerValues {
        let [u, v] = [(layer.along_u, MAPPING_CLAMP_U), (layer.along_v, MAPPING_CLAMP_V)].map(
            |(along, clamps)| {
                let scrolled = time.map_or_else(
                    || self.accumulate(along.z, moment),
                    |time| self.at_birth(along.z, moment) * time,
                );
                let scrolled = if layer.kind.mapping & clamps == 0 {
                    scrolled.rem_euclid(2.0)
                } else {
                    scrolled
                };
                (self.evaluate(along.x, moment), self.evaluate(along.y, moment) + scrolled)
            },
        );
        let (tiling, turn) = (Vec2::new(u.0, v.0), circle(self.evaluate(layer.rotation, moment)));
        let columns = [turn * tiling, turn.perp() * tiling];
        let [levels, amounts] =
            [layer.levels, layer.amounts].map(|it| self.evaluate_vector(&it, moment));
        let range = levels.y - levels.x;
        LayerValues {
            kind: layer.kind,
            color: self.layer_color(layer, moment),
            matrix: (columns[0], columns[1]).into(),
            offset: 0.5 * (tiling - columns[0] - columns[1]) - Vec2::new(u.1, v.1),
            levels: Vec2::new(levels.x, 1.0 / if range.abs() < 1e-4 { 1e-4 } else { range }),
            strength: amounts.x,
            threshold: amounts.y,
            edge: amounts.z,
            power: levels.z.max(1e-3),
        }
    }
}

pub fn evaluate_materials(stage: &Stage, culled: &mut Culled) {
    for slot in stage.slots() {
        let (job, params @ EmitterParams { render, .. }) = (stage.job(slot), stage.params(slot));
        if render.value_words == 0
            || job.role >= ROLE_LIGHT
            || culled.keys[slot.listed] == KEY_NOT_DRAWN
        {
            continue;
        }
        let is_trail = params.material.flags.intersects(MaterialFlags::TRAIL);
        let owner = is_trail.then(|| Ribbon::of(stage, slot).parent).flatten().unwrap_or(slot);
        let (particle, emitter, age) =
            (stage.particle(owner), &stage.job(owner).emitter, stage.shown_age(owner));
        let moment = particle.moment_in(&stage.list.data, emitter, age);

        let time = (job.role == ROLE_RIBBON && !is_trail).then_some(job.time);
        let of_layers =
            Moment { identity: time.map_or(moment.identity, |_| job.emitter.key), ..moment };
        let layer =
            |index| stage.tables.read(render.first_layer + index * word_count::<LayerParams>());
        let layers: Vec<_> = (0..render.layers)
            .map(|index| stage.tables.layer_values(&layer(index), of_layers, time))
            .collect();
        let state = Vec4::new(
            age as f32 * emitter.clock.unit_seconds,
            saturate(moment.life),
            moment.lifetime,
            job.time,
        );
        let parameters = params.parameters.map(|value| stage.tables.evaluate(value, moment)).into();
        let of_code =
            [state, parameters, particle.authored_0, particle.authored_1, particle.authored_2];
        let inputs = moment.inputs.chunks_exact(4).map(Vec4::from_slice);
        let words = bytemuck::cast_slice(&layers).iter().copied().chain(of_code).chain(inputs);

        let first = job.first_values + (slot.offset - job.emitter.slots.begin) * render.value_words;
        culled.values[first as usize..][..render.value_words as usize]
            .iter_mut()
            .zip(words)
            .for_each(|(to, word)| *to = word);
        culled.primitive_mut(slot.listed).values = first;
    }
}
