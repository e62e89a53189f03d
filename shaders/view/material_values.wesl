// Evaluates the layers of each particle that is drawn, and gathers what its custom code reads. A primitive
// has no room for those, and its pixels would be slow to follow curves.

import package::shared::material::{LAYER_PARAMS_WORDS, LAYER_VALUES_WORDS, MAPPING_CLAMP_U, ROLE_LIGHT, ROLE_RIBBON,
    VALUE_OF_ATTRIBUTES, VALUE_OF_INPUTS, VALUE_OF_PARAMETERS, VALUE_OF_STATE, LayerParams, has_trail,
    load_layer_params};
import package::shared::particle::PAGE_SIZE;
import package::shared::tables::load_variation;
import package::common::bindings::{emitter_params, material_values, pass_data};
import package::common::math::circle;
import package::common::pages::{Invocation, group_index};
import package::common::particle::{load_particle, moment_at};
import package::common::value::{Moment, accumulate, at_birth, evaluate, evaluate_vector, factor_of, follow_ramp,
    has_expressions, sample_fraction};
import package::view::banks::{place_in_bank, primitives};
import package::view::build::primitive_index;
import package::view::fill::is_drawn;
import package::view::present::{draw_jobs, listed_slot, shown_age};
import package::view::ribbon::{particle_at, ribbon_of};

fn layer_color(layer: LayerParams, moment: Moment) -> vec4f {
    let curves = load_variation(layer.color_sampling.variation).curves;
    var color = layer.color + layer.color_span * sample_fraction(layer.color_sampling, moment);
    if has_expressions(moment) {
        color *= factor_of(layer.color_sampling, moment);
    }
    return max(color * follow_ramp(curves.over_life, moment.life) * follow_ramp(curves.over_emitter, moment.phase), vec4f(0.0));
}

// A ribbon's points differ in age, so it scrolls by its instance's `time`, which is otherwise negative.
fn store_layer(at: u32, layer: LayerParams, moment: Moment, time: f32) {
    var tiling: vec2f;
    var moved: vec2f;
    for (var axis = 0u; axis < 2u; axis++) {
        var along = layer.along_u;
        if axis == 1u {
            along = layer.along_v;
        }
        let scrolled = select(at_birth(along.z, moment) * time, accumulate(along.z, moment), time < 0.0);
        // Whole repeats are left out of a texture that has them, since they would cost precision.
        let is_endless = (layer.kind.mapping & (MAPPING_CLAMP_U << axis)) == 0u;
        let now = evaluate_vector(along, moment);
        tiling = vec2f(tiling.y, now.x);
        moved = vec2f(moved.y, now.y + select(scrolled, 2.0 * fract(0.5 * scrolled), is_endless));
    }
    let turn = circle(evaluate(layer.rotation, moment));
    let matrix = vec4f(turn, -turn.y, turn.x) * tiling.xyxy;
    let offset = 0.5 * (tiling - matrix.xy - matrix.zw) - moved;
    let levels = evaluate_vector(layer.levels, moment);
    let range = levels.y - levels.x;
    let slope = 1.0 / select(range, 1e-4, abs(range) < 1e-4);

    material_values[at] = vec4u(layer.kind.source, layer.kind.usage, layer.kind.sheet, layer.kind.mapping);
    material_values[at + 1u] = bitcast<vec4u>(layer_color(layer, moment));
    material_values[at + 2u] = bitcast<vec4u>(matrix);
    material_values[at + 3u] = bitcast<vec4u>(vec4f(offset, levels.x, slope));
    material_values[at + 4u] = bitcast<vec4u>(vec4f(evaluate_vector(layer.amounts, moment), max(levels.z, 1e-3)));
}

@compute @workgroup_size(PAGE_SIZE)
fn evaluate_materials(invocation: Invocation) {
    let index = group_index(invocation);
    if !is_drawn(index, invocation.lane) {
        return;
    }
    let slot = listed_slot(index, invocation.lane);
    let job = &draw_jobs[slot.entry.job];
    let params = &emitter_params[job.emitter.row];
    if params.render.value_words == 0u || job.role >= ROLE_LIGHT {
        return;
    }

    var owner_job = slot.entry.job;
    var particle = load_particle(job.emitter, slot.entry, slot.offset);
    let is_trail = has_trail(params.material.flags);
    if is_trail {
        owner_job = job.parent;
        particle = particle_at(owner_job, ribbon_of(slot.entry.job, slot.offset).parent);
    }
    let age = shown_age(owner_job, particle);
    let moment = moment_at(draw_jobs[owner_job].emitter, particle, age);
    let first = job.first_values + (slot.offset - job.emitter.slots.begin) * params.render.value_words;
    primitives[place_in_bank(primitive_index(index, invocation.lane))].values = first;

    // All of a ribbon's points draw alike from a layer's ranges, or its texture would tear.
    let is_ribbon = job.role == ROLE_RIBBON && !is_trail;
    var of_layers = moment;
    of_layers.identity = select(moment.identity, job.emitter.key, is_ribbon);
    for (var i = 0u; i < params.render.layers; i++) {
        let layer = load_layer_params(params.render.first_layer + i * LAYER_PARAMS_WORDS);
        store_layer(first + i * LAYER_VALUES_WORDS, layer, of_layers, select(-1.0, job.time, is_ribbon));
    }

    let rest = first + params.render.layers * LAYER_VALUES_WORDS;
    if rest < first + params.render.value_words {
        var parameters: vec4f;
        for (var i = 0u; i < 4u; i++) {
            parameters = vec4f(parameters.yzw, evaluate(params.parameters[i], moment));
        }
        let seconds = f32(age) * draw_jobs[owner_job].emitter.clock.unit_seconds;
        material_values[rest + VALUE_OF_STATE] = bitcast<vec4u>(vec4f(seconds, saturate(moment.life), moment.lifetime, job.time));
        material_values[rest + VALUE_OF_PARAMETERS] = bitcast<vec4u>(parameters);
        material_values[rest + VALUE_OF_ATTRIBUTES] = bitcast<vec4u>(particle.authored_0);
        material_values[rest + VALUE_OF_ATTRIBUTES + 1u] = bitcast<vec4u>(particle.authored_1);
        material_values[rest + VALUE_OF_ATTRIBUTES + 2u] = bitcast<vec4u>(particle.authored_2);
        for (var i = 0u; rest + VALUE_OF_INPUTS + i < first + params.render.value_words; i++) {
            material_values[rest + VALUE_OF_INPUTS + i] = pass_data[moment.inputs + i];
        }
    }
}
