// A material's layers. Each takes a value from a source, shapes it by its levels, and puts it to one use.

import package::shared::material::{LAYER_VALUES_WORDS, MAPPING_DATA, MAPPING_MIRROR_U, MAPPING_MIRROR_V, MAPPING_POLAR,
    MATERIAL_CUSTOM_FRAGMENT, MATERIAL_SCENE_DEPTH, MAX_LAYERS, SOURCE_CONTACT, SOURCE_FRESNEL, USE_ADD, USE_COLOR,
    USE_DISPLACE, USE_DISSOLVE, USE_DISTORT, USE_MASK, LayerValues, has_custom_fragment, load_layer_values};
import package::common::bindings::emitter_params;
import package::common::math::small_floats;
import package::draw::host::clearance;
import package::draw::surface::{Surface, normal_at, pixel_of};
import package::draw::texture::{pixels_in_tile, sample_any, unpremultiply};
import package::draw::varyings::Corner;
import package::view::bindings::view;
import package::view::screen::towards_camera;

// The width in levels of a dissolving edge, which smooths it.
const DISSOLVE_SOFTNESS = 0.015625;

// What each layer has read, for custom code.
var<private> layer_texels: array<vec4f, MAX_LAYERS>;

fn luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

// `pixels` is how many there are in a unit of each coordinate.
fn layer_texture(row: u32, layer: LayerValues, flat_uv: vec2f, flat_pixels: vec2f) -> vec4f {
    var uv = flat_uv;
    var pixels = flat_pixels;
    if (layer.kind.mapping & MAPPING_POLAR) != 0u {
        let outward = uv - 0.5;
        uv = vec2f(fract(atan2(-outward.y, outward.x + 1e-9) * 0.15915494), 2.0 * length(outward));
        pixels = min(pixels.x, pixels.y) * vec2f(max(3.1415927 * uv.y, 1e-6), 0.5);
    }
    uv = layer.matrix.xy * uv.x + layer.matrix.zw * uv.y + layer.offset;
    let mirrors = (vec2u(layer.kind.mapping) & vec2u(MAPPING_MIRROR_U, MAPPING_MIRROR_V)) != vec2u(0u);
    uv = select(uv, 1.0 - abs(1.0 - 2.0 * fract(0.5 * uv)), mirrors);
    let tile = small_floats(emitter_params[row].render.sheets[layer.kind.sheet].tile);
    let texels = max(length(layer.matrix.xy * tile) / pixels.x, length(layer.matrix.zw * tile) / pixels.y);
    let texel = sample_any(row, layer.kind.sheet, 0u, uv, texels);
    if (layer.kind.mapping & MAPPING_DATA) != 0u {
        return texel;
    }
    return unpremultiply(texel);
}

fn layer_texel(corner: Corner, surface: Surface, layer: LayerValues, uv: vec2f) -> vec4f {
    if layer.kind.source == SOURCE_FRESNEL {
        return vec4f(vec3f(saturate(1.0 - abs(dot(normal_at(corner, surface), towards_camera(surface.point))))), 1.0);
    }
    if MATERIAL_SCENE_DEPTH && layer.kind.source == SOURCE_CONTACT {
        let metres = clearance(pixel_of(corner), surface.point) * (0.5 / view.size_scale);
        return vec4f(vec3f(saturate(1.0 - metres / max(layer.edge, 1e-6))), 1.0);
    }
    return layer_texture(corner.row, layer, uv, pixels_in_tile(surface.tiling));
}

fn leveled(layer: LayerValues, color: vec3f) -> vec3f {
    let level = saturate((color - layer.levels.x) * layer.levels.y);
    if layer.power == 1.0 {
        return level;
    }
    return select(pow(max(level, vec3f(1e-12)), vec3f(layer.power)), vec3f(0.0), level == vec3f(0.0));
}

// The alpha of data is a channel like the others, and hides nothing.
fn opacity_in(layer: LayerValues, texel: vec4f) -> f32 {
    return select(texel.a, 1.0, (layer.kind.mapping & MAPPING_DATA) != 0u);
}

fn level_of(layer: LayerValues, texel: vec4f) -> f32 {
    return luminance(leveled(layer, texel.rgb * opacity_in(layer, texel)));
}

// How far the layers that distort move all other textures.
fn distortion_at(corner: Corner, surface: Surface, uv: vec2f) -> vec2f {
    var shift = vec2f(0.0);
    for (var i = 0u; i < emitter_params[corner.row].render.layers; i++) {
        let layer = load_layer_values(corner.values + i * LAYER_VALUES_WORDS);
        if layer.kind.usage == USE_DISTORT {
            let texel = layer_texture(corner.row, layer, uv, pixels_in_tile(surface.tiling));
            shift += (2.0 * leveled(layer, texel.rgb).rg - 1.0) * layer.strength;
        }
    }
    return shift;
}

struct Layered {
    color: vec4f,
    // The share that hasn't dissolved, and the light of the edges.
    left: f32,
    emitted: vec3f,
}

fn apply_layers(corner: Corner, surface: Surface, base: vec4f, uv: vec2f, shift: vec2f) -> Layered {
    var sum = Layered(base, 1.0, vec3f(0.0));
    for (var i = 0u; i < emitter_params[corner.row].render.layers; i++) {
        let layer = load_layer_values(corner.values + i * LAYER_VALUES_WORDS);
        let usage = layer.kind.usage;
        if (usage == USE_DISTORT || usage >= USE_DISPLACE) && !has_custom_fragment(corner.flags) {
            continue;
        }
        let texel = layer_texel(corner, surface, layer, select(uv + shift, uv, usage == USE_DISTORT));
        if MATERIAL_CUSTOM_FRAGMENT {
            layer_texels[i] = texel;
        }
        let opacity = opacity_in(layer, texel);
        let shown = leveled(layer, texel.rgb * select(opacity, 1.0, usage == USE_COLOR));
        let level = luminance(shown);
        if usage == USE_COLOR {
            sum.color *= max(mix(vec4f(1.0), vec4f(shown, opacity) * layer.color, layer.strength), vec4f(0.0));
        } else if usage == USE_ADD {
            let amount = max(layer.strength, 0.0) * layer.color.a;
            let alpha = saturate(sum.color.a + level * amount);
            sum.color = vec4f((sum.color.rgb * sum.color.a + shown * layer.color.rgb * amount) / max(alpha, 1e-6), alpha);
        } else if usage == USE_MASK {
            sum.color.a *= max(mix(1.0, level, layer.strength), 0.0);
        } else if usage == USE_DISSOLVE {
            // At a threshold of 0 even the edge is below black, and at 1 the cut is at white.
            let margin = layer.edge + DISSOLVE_SOFTNESS;
            let above = level + margin - layer.threshold * (1.0 + margin);
            sum.left *= saturate(above / DISSOLVE_SOFTNESS);
            let glow = saturate((margin - above) / max(layer.edge, 1e-6)) * f32(layer.edge > 0.0);
            sum.emitted += layer.color.rgb * (glow * layer.color.a * max(layer.strength, 0.0));
        }
    }
    sum.color.a = saturate(sum.color.a);
    return sum;
}
