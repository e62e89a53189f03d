// Reads the host's shadow maps.

import package::shared::draw::{SHADOW_TEXTURES, ShadowMap};
import package::view::bindings::environment;
import package::view::projection::plane_at;

var shadow_map: texture_2d<f32>;
var first_shadow_array: texture_2d_array<f32>;
var second_shadow_array: texture_2d_array<f32>;
var unfiltered: sampler;

fn gather_depths(texture: u32, layer: u32, uv: vec2f) -> vec4f {
    if texture == 0u {
        return textureGather(0, shadow_map, unfiltered, uv);
    }
    if texture == 1u {
        return textureGather(0, first_shadow_array, unfiltered, uv, layer);
    }
    return textureGather(0, second_shadow_array, unfiltered, uv, layer);
}

// The mean over 4×4 texels, which is also the size of the pattern that translucent casters are dithered
// with. Texels beyond the edge have no weight, or light would leak where two maps meet.
fn filtered_visibility(texture: u32, map: ShadowMap, at: vec3f) -> f32 {
    let low = floor(at.xy - 2.0);
    var hidden = vec4f(0.0);
    var total = vec4f(0.0);
    // Five texels each way have a share, and are gathered two by two.
    for (var block = 0u; block < 9u; block++) {
        let texel = low + 2.0 * vec2f(vec2u(block % 3u, block / 3u));
        let places = texel.xyxy + vec4f(0.5, 0.5, 1.5, 1.5);
        let is_inside = (places > vec4f(0.0)) & (places < map.size.xyxy);
        let shares = select(vec4f(0.0), saturate(2.5 - abs(places - at.xyxy)), is_inside);
        let weights = shares.xzzx * shares.wwyy;
        let nearest = gather_depths(texture, map.place >> 8u, (map.origin + texel + 1.0) * map.texel_size);
        hidden += saturate((saturate(at.z) - nearest) * map.slope - 1.0) * weights;
        total += weights;
    }
    return saturate(1.0 - dot(hidden, vec4f(1.0)) / dot(total, vec4f(1.0)));
}

// The share of a light that reaches a point, by the first of its `maps` that has the point. The loop has
// no early exit, so that all pixels read the same map at once.
fn shadow_visibility(maps: u32, point: vec3f) -> f32 {
    var visibility = -1.0;
    let end = maps >> 16u;
    for (var index = maps & 0xffffu; index < end; index++) {
        let map = environment.shadow_maps[index];
        let w = plane_at(map.rows[3], point);
        let at = vec3f(plane_at(map.rows[0], point), plane_at(map.rows[1], point), plane_at(map.rows[2], point)) / max(w, 1e-12);
        // The margin keeps rounding from opening a crack between the faces of a cube.
        let is_inside = (w > 0.0) & all((at.xy > vec2f(-0.125)) & (at.xy < map.size + 0.125));
        let texture = select(SHADOW_TEXTURES, map.place & 0xffu, is_inside & (visibility < 0.0));
        // Constants take the choice of texture out of the filter's loop.
        if texture == 0u {
            visibility = filtered_visibility(0u, map, at);
        } else if texture == 1u {
            visibility = filtered_visibility(1u, map, at);
        } else if texture == 2u {
            visibility = filtered_visibility(2u, map, at);
        }
    }
    return abs(visibility);
}
