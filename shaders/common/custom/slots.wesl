// The slots that expressions read and write, and that values find their results in.

import package::shared::tables::{FIRST_INPUT_SLOT, FIRST_RESULT_SLOT};
import package::shared::variant::{FEATURE_BIRTH_EXPRESSIONS, FEATURE_EXPRESSIONS, FEATURE_STEP_EXPRESSIONS};
import package::common::bindings::pass_data;
import package::common::math::sane;
import package::common::packing::{floats, stored_bits};
import package::common::path::path_at;

// The slots before the results. These are only ever picked by constants, so they stay in registers.
var<private> scope: array<vec4f, FIRST_RESULT_SLOT / 4u>;
var<private> results: array<vec4f, (FIRST_INPUT_SLOT - FIRST_RESULT_SLOT) / 4u>;
var<private> scope_seed: u32;
var<private> scope_inputs: u32;

// The word that holds a result or an input.
fn result_word(slot: u32, inputs: u32) -> vec4f {
    if (FEATURE_BIRTH_EXPRESSIONS || FEATURE_STEP_EXPRESSIONS) && slot < FIRST_INPUT_SLOT {
        return results[(slot - FIRST_RESULT_SLOT) / 4u];
    }
    return floats(pass_data[inputs + (slot - FIRST_INPUT_SLOT) / 4u]);
}

// A vector that an expression may stand for.
fn given_vector(constant: vec3f, slot: u32, inputs: u32) -> vec3f {
    if FEATURE_EXPRESSIONS && slot != 0u {
        return result_word(slot, inputs).xyz;
    }
    return constant;
}

@if(step) fn motes_read(slot: u32) -> f32 {
    if slot < FIRST_RESULT_SLOT {
        return scope[slot / 4u][slot % 4u];
    }
    return result_word(slot, scope_inputs)[slot % 4u];
}

@if(step) fn motes_write(slot: u32, number: f32) {
    let kept = vec4f(bitcast<f32>(stored_bits(sane(vec3f(number)).x)));
    let is_lane = vec4u(0u, 1u, 2u, 3u) == vec4u(slot % 4u);
    if slot < FIRST_RESULT_SLOT {
        scope[slot / 4u] = select(scope[slot / 4u], kept, is_lane);
    } else {
        let word = (slot - FIRST_RESULT_SLOT) / 4u;
        results[word] = select(results[word], kept, is_lane);
    }
}

@if(step) fn motes_path(slot: u32, share: f32) -> vec3f {
    return path_at(scope_inputs + (slot - FIRST_INPUT_SLOT) / 4u, share).moved;
}

@if(step) fn motes_seed() -> u32 {
    return scope_seed;
}
