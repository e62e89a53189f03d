// A particle's size and colour.

import package::shared::particle::{STORES_HISTORY, STORES_TINT, ParticleState};
import package::shared::step::EmitterState;
import package::shared::variant::uses_appearance;
import package::common::bindings::{emitter_params, param_table};
import package::common::packing::{floats, from_short, unpack_color};
import package::common::random::random;
import package::common::value::{Moment, accumulate, evaluate, factor_of, follow, follow_ramp, has_expressions,
    sample_bits, sample_fraction};

fn size_at(emitter: EmitterState, particle: ParticleState, moment: Moment) -> f32 {
    return size_with(emitter, particle, moment, follow(emitter_params[emitter.row].size_curves.over_life, moment.life));
}

// `of_life` stands for the curve over life, which a ribbon may leave to its pixels.
fn size_with(emitter: EmitterState, particle: ParticleState, moment: Moment, of_life: f32) -> f32 {
    let params = &emitter_params[emitter.row];
    let curves = of_life * follow(params.size_curves.over_emitter, moment.phase);
    var size = (emitter.size + emitter.size_span * sample_fraction(params.size_sampling, moment)) * curves;
    if has_expressions(moment) {
        size *= factor_of(params.size_sampling, moment).x;
    }
    if uses_appearance(emitter.features) {
        size = max(size + accumulate(params.growth, moment), 0.0);
    }
    if STORES_HISTORY {
        size *= from_short(particle.history.shrink);
    }
    return (size * from_short(particle.size_phase >> 16u)) * emitter.scale;
}

fn pick_color(row: u32, place: f32) -> vec4f {
    let params = &emitter_params[row];
    let pick = saturate(place);
    if params.swatches == 0u {
        return follow_ramp(params.gradient, pick);
    }
    return floats(param_table[params.first_swatch + min(u32(pick * f32(params.swatches)), params.swatches - 1u)]);
}

fn color_at(emitter: EmitterState, particle: ParticleState, moment: Moment) -> vec4f {
    return color_with(emitter, particle, moment, follow_ramp(emitter_params[emitter.row].color_curves.over_life, moment.life), true);
}

fn color_with(emitter: EmitterState, particle: ParticleState, moment: Moment, of_life: vec4f, has_palette: bool) -> vec4f {
    let params = &emitter_params[emitter.row];
    var place = vec4f(sample_fraction(params.color_sampling, moment));
    if uses_appearance(emitter.features) && params.has_channels != 0u {
        let bits = sample_bits(params.color_sampling, moment);
        place = vec4f(place.r, random(bits, 1u), random(bits, 2u), random(bits, 3u));
    }
    let ramps = of_life * follow_ramp(params.color_curves.over_emitter, moment.phase);
    var color = (params.color + params.color_span * place) * ramps;
    if has_expressions(moment) {
        color *= factor_of(params.color_sampling, moment);
    }
    if uses_appearance(emitter.features) {
        color.a *= evaluate(params.alpha, moment);
    }
    if uses_appearance(emitter.features) && has_palette {
        color *= pick_color(emitter.row, evaluate(params.pick, moment));
    }
    if STORES_TINT {
        color *= unpack_color(particle.tint);
    }
    return color;
}
