// Calls an author's fragment and vertex functions, and gives them what they ask for.
//
// The reference has no derivatives. To filter what a fragment function reads, it is therefore first called
// at three fixed places, to see how far each of its coordinates moves. Nothing else of those calls is used,
// so compilers leave the rest out.

import package::shared::material::{LAYER_VALUES_WORDS, TEXTURE_SHEET, VALUE_OF_ATTRIBUTES, VALUE_OF_INPUTS,
    VALUE_OF_PARAMETERS, VALUE_OF_STATE, has_custom_samples, has_scene_depth};
import package::shared::tables::{CHANNEL_CUSTOM, FIRST_ATTRIBUTE_SLOT, FIRST_INPUT_SLOT, SLOT_AGE, SLOT_LIFE,
    SLOT_LIFETIME, SLOT_TIME, MeshVertex};
import package::shared::view::Primitive;
import package::common::bindings::{emitter_params, guard_zero, material_values};
import package::common::custom::budget::{has_overrun, was_cut_short};
import package::common::custom::hooks::{user_motes_displace, user_motes_shade};
import package::common::custom::prelude::user_Pixel;
import package::common::math::{UP, normalize_or, sane, transform_point, transform_vector};
import package::common::packing::{floats, unpack_color};
import package::common::random::random;
import package::draw::host::clearance;
import package::draw::layers::layer_texels;
import package::draw::surface::{Surface, normal_at, pixel_of};
import package::draw::texture::{Lookup, Tiling, complete_lookup, sample_across, unpremultiply};
import package::draw::varyings::Corner;
import package::view::bindings::{environment, view};
import package::view::screen::towards_camera;

const PROBED_UV = vec2f(0.37, 0.41);
const PROBE_STEP = 0.0009765625;
// Later calls of `sample` are filtered like the last of these.
const PROBED_SAMPLES = 4u;

var<private> custom_values: u32;
var<private> custom_lookup: Lookup;
var<private> custom_tiling: Tiling;
var<private> is_probing: bool;
var<private> samples_taken: u32;
// For each sample: its coordinates while probing, and then how many times the texture is repeated.
var<private> probed: array<vec2f, PROBED_SAMPLES>;

fn custom_value(word: u32) -> vec4f {
    return floats(material_values[custom_values + word]);
}

fn motes_read(slot: u32) -> f32 {
    if slot >= FIRST_INPUT_SLOT {
        return custom_value(VALUE_OF_INPUTS + (slot - FIRST_INPUT_SLOT) / 4u)[slot % 4u];
    }
    if slot >= FIRST_ATTRIBUTE_SLOT {
        return custom_value(VALUE_OF_ATTRIBUTES + (slot - FIRST_ATTRIBUTE_SLOT) / 4u)[slot % 4u];
    }
    return dot(custom_value(VALUE_OF_STATE), vec4f(vec4u(slot) == vec4u(SLOT_AGE, SLOT_LIFE, SLOT_LIFETIME, SLOT_TIME)));
}

fn motes_sample(given: vec2f) -> vec4f {
    if !has_custom_samples(custom_tiling.flags) {
        return vec4f(1.0);
    }
    let uv = sane(vec3f(given, 0.0)).xy;
    let index = min(samples_taken, PROBED_SAMPLES - 1u);
    samples_taken++;
    if is_probing {
        probed[index] = uv;
        return vec4f(0.5);
    }
    var tiling = custom_tiling;
    var lookup = custom_lookup;
    if any(probed[index] > vec2f(1.0)) {
        tiling.density /= probed[index];
        lookup = complete_lookup(TEXTURE_SHEET, Lookup(), tiling);
    }
    return unpremultiply(sample_across(TEXTURE_SHEET, lookup, tiling, uv));
}

// The parts of a `Pixel` that are the same all over a particle.
fn begin_custom(row: u32, values: u32, identity: u32, tint: vec4f) -> user_Pixel {
    guard_zero = view.is_reversed >> 1u;
    custom_values = values + emitter_params[row].render.layers * LAYER_VALUES_WORDS;
    var pixel: user_Pixel;
    pixel.color = tint;
    pixel.tint = tint;
    pixel.age = custom_value(VALUE_OF_STATE).x;
    pixel.life = custom_value(VALUE_OF_STATE).y;
    pixel.parameters = custom_value(VALUE_OF_PARAMETERS);
    pixel.random = random(identity, CHANNEL_CUSTOM);
    return pixel;
}

fn probe(row: u32, blank: user_Pixel, uv: vec2f) -> array<vec2f, PROBED_SAMPLES> {
    var pixel = blank;
    pixel.uv = uv;
    samples_taken = 0u;
    probed = array<vec2f, PROBED_SAMPLES>();
    _ = user_motes_shade(emitter_params[row].render.code, pixel);
    _ = was_cut_short();
    return probed;
}

// A coordinate that jumps by a whole texture has only wrapped.
fn repeats_between(at: vec2f, right: vec2f, down: vec2f) -> vec2f {
    let across = (right - at) - round(right - at);
    let along = (down - at) - round(down - at);
    let repeats = sqrt(across * across + along * along) / PROBE_STEP;
    return select(vec2f(1.0), repeats, repeats > vec2f(1.125));
}

fn measure_samples(row: u32, pixel: user_Pixel) {
    is_probing = true;
    let at = probe(row, pixel, PROBED_UV);
    let right = probe(row, pixel, PROBED_UV + vec2f(PROBE_STEP, 0.0));
    let down = probe(row, pixel, PROBED_UV + vec2f(0.0, PROBE_STEP));
    probed = array(
        repeats_between(at[0], right[0], down[0]),
        repeats_between(at[1], right[1], down[1]),
        repeats_between(at[2], right[2], down[2]),
        repeats_between(at[3], right[3], down[3]),
    );
    is_probing = false;
    samples_taken = 0u;
}

fn custom_color(corner: Corner, surface: Surface) -> vec4f {
    var pixel = begin_custom(corner.row, corner.values, corner.identity, corner.color);
    custom_tiling = surface.tiling;
    if has_custom_samples(corner.flags) {
        custom_lookup = complete_lookup(TEXTURE_SHEET, corner.texture, surface.tiling);
        measure_samples(corner.row, pixel);
    }
    let per_unit = 0.5 / view.size_scale;
    pixel.uv = surface.uv;
    pixel.color = surface.color;
    pixel.position = transform_point(environment.to_world, surface.point);
    pixel.normal = normalize_or(transform_vector(environment.to_world, normal_at(corner, surface)), UP);
    pixel.to_camera = normalize_or(transform_vector(environment.to_world, towards_camera(surface.point)), UP);
    pixel.depth = surface.point.z * view.forward * per_unit;
    if has_scene_depth(corner.flags) {
        pixel.scene_depth = min(pixel.depth + clearance(pixel_of(corner), surface.point) * per_unit, 1e9);
    }
    pixel.layers = layer_texels;
    let own = user_motes_shade(emitter_params[corner.row].render.code, pixel);
    if has_overrun(corner.row) {
        return surface.color;
    }
    return max(vec4f(sane(own.rgb), sane(own.aaa).x), vec4f(0.0));
}

fn custom_offset(primitive: Primitive, vertex: MeshVertex) -> vec3f {
    var pixel = begin_custom(primitive.row, primitive.values, primitive.identity, unpack_color(primitive.colors.xy));
    pixel.uv = vec2f(vertex.u, vertex.v);
    pixel.color = vertex.color;
    pixel.position = vertex.position;
    pixel.normal = vertex.normal;
    pixel.layers = layer_texels;
    let offset = user_motes_displace(emitter_params[primitive.row].render.code, pixel);
    return select(sane(offset), vec3f(0.0), was_cut_short());
}
