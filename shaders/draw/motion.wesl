// The fragment shader that gives TAA and upscalers motion vectors and a reactive mask.

import package::shared::material::{has_additive, has_plain_sprite};
import package::shared::variant::{PASS_MASK_ALONE, PASS_OPAQUE};
import package::common::packing::unpack_pair;
import package::draw::pixel::opacity_of;
import package::draw::ribbon::ribbon_pixel;
import package::draw::sprite::sprite_pixel;
import package::draw::surface::{Surface, surface_at};
import package::draw::varyings::{Corner, Varyings, unpack_corner};
import package::view::bindings::environment;
import package::view::projection::plane_at;

// How far each listed slot's particle is from where it was a frame ago, in view space.
var<storage> motions: array<vec4f>;

struct MotionOutputs {
    @location(0) first: vec4f,
    @location(1) second: vec4f,
}

fn uv_by(rows: array<vec4f, 3>, point: vec3f) -> vec2f {
    return vec2f(plane_at(rows[0], point), plane_at(rows[1], point)) / max(plane_at(rows[2], point), 1e-6);
}

// How much of a pixel is the particle's, by what it covers or else by the light that it adds.
fn presence_of(corner: Corner, surface: Surface) -> f32 {
    let color = surface.color.rgb * (1.0 + unpack_pair(corner.glow).y * surface.emission) + surface.emitted;
    let adds = max(f32(has_additive(corner.flags)), unpack_pair(corner.glow).x);
    return opacity_of(corner, surface) * max(1.0 - adds, max(color.r, max(color.g, color.b)) * adds);
}

@fragment
fn motion_pixel(varyings: Varyings) -> MotionOutputs {
    let corner = ribbon_pixel(unpack_corner(varyings));
    var point = corner.in_view;
    var presence: f32;
    if has_plain_sprite(corner.flags) {
        let color = sprite_pixel(vec4f(corner.offset, corner.reach), corner.color);
        presence = select(max(color.r, max(color.g, color.b)), color.a, color.a > 0.0);
    } else {
        let surface = surface_at(corner);
        point = surface.point;
        presence = presence_of(corner, surface);
    }
    presence = saturate(presence);
    let moved = uv_by(environment.to_uv, point) - uv_by(environment.to_previous_uv, point - motions[corner.slot].xyz);
    // The mean of two layers' vectors would be right for neither, so a particle takes a pixel or leaves it.
    let vector = vec4f(clamp(moved, vec2f(-2.0), vec2f(2.0)), 0.0, 1.0) * f32(presence > environment.motion_threshold);
    // The vectors of an opaque mesh are all that there is to know of it.
    let mask = vec4f(vec3f(select(presence, 0.0, PASS_OPAQUE)), presence);
    return MotionOutputs(select(vector, mask, PASS_MASK_ALONE), mask);
}
