// Sort keys, projection and fog, which the quads and the compute rasteriser share.

import package::shared::view::{FOG_LINEAR, FOG_SQUARED, KEY_NOT_DRAWN};
import package::view::bindings::view;

fn depth_key(z: f32) -> u32 {
    let bits = bitcast<u32>(z * view.forward);
    let is_negative = bits > 0x80000000u;
    return select(0x7fffffffu - (bits & 0x7fffffffu), bits, is_negative);
}

// The draw group takes a key's top bits, so a view with several loses the last bits of depth.
fn sort_key(group: u32, z: f32) -> u32 {
    return min(((group << (31u - view.group_bits)) << 1u) | (depth_key(z) >> view.group_bits), KEY_NOT_DRAWN - 1u);
}

// A sprite on the screen, in pixels from the viewport's top left.
struct Footprint {
    centre: vec2f,
    radius: vec2f,
    inverse_w: f32,
}

fn project(centre: vec3f, radius: f32) -> Footprint {
    let inverse_w = 1.0 / (view.w_row.x * centre.z + view.w_row.y);
    let scaled = view.pixel_scale * centre.xy + view.pixel_shift * centre.z + view.pixel_offset;
    return Footprint(scaled * inverse_w, abs(view.pixel_scale) * (radius * inverse_w), inverse_w);
}

fn plane_at(plane: vec4f, point: vec3f) -> f32 {
    return dot(plane.xyz, point) + plane.w;
}

// The share of a point's own colour that comes through the fog.
fn fog_visibility(point: vec3f) -> f32 {
    let range = select(point.z * view.forward, length(point), view.w_row.x != 0.0) / (2.0 * view.size_scale);
    let thickness = max(range - view.fog_start, 0.0) * view.fog_density;
    return select(exp(-select(thickness, thickness * thickness, view.fog == FOG_SQUARED)), saturate(1.0 - thickness), view.fog == FOG_LINEAR);
}

fn encode_srgb(linear: vec3f) -> vec3f {
    let curved = 1.055 * pow(linear, vec3f(0.41666666)) - 0.055;
    return select(curved, linear * 12.92, linear <= vec3f(0.0031308));
}
