// A pixel of a primitive before any light falls on it: its outline, texture, clip and normal.

import package::shared::material::{MATERIAL_DECAL, MATERIAL_FLIPBOOK, MATERIAL_MESH, MATERIAL_RIBBON, NORMALS_SHEET,
    TEXTURE_SHEET, MaterialFlags, has_clip, has_custom_fragment, has_decal, has_frame_blend, has_gradient, has_layers,
    has_mesh, has_mirrored_texture, has_motion_vectors, has_normal_map, has_ribbon, has_six_way, has_soft_mask,
    has_texture, has_tube};
import package::common::bindings::emitter_params;
import package::common::math::normalize_or;
import package::common::packing::from_short;
import package::common::value::follow_ramp;
import package::draw::custom::custom_color;
import package::draw::host::scene_point;
import package::draw::layers::{apply_layers, distortion_at, luminance};
import package::draw::outline::{outline, soft_mask};
import package::draw::sprite::{draw_uniforms, is_on_side};
import package::draw::texture::{Tiling, motion_at, sample_sheet, unpremultiply};
import package::draw::varyings::{HAS_NO_EDGES, Corner};
import package::view::bindings::view;
import package::view::projection::plane_at;
import package::view::screen::{is_perspective, scaled_pixel, screen_back, w_at};

struct Surface {
    // The colour is not premultiplied.
    color: vec4f,
    // The share of it that is left by edges and fades.
    coverage: f32,
    point: vec3f,
    // The position within the primitive, from -1 to 1.
    place: vec2f,
    uv: vec2f,
    tiling: Tiling,
    // Light of its own, and the factor on the material's `emissive`.
    emitted: vec3f,
    emission: f32,
    // How it takes light from the right, above and behind, and from the opposite sides.
    six_way: array<vec3f, 2>,
}

fn wrap_uv(flags: MaterialFlags, uv: vec2f) -> vec2f {
    if has_ribbon(flags) || has_tube(flags) {
        return vec2f(select(fract(uv.x), 1.0 - abs(1.0 - 2.0 * fract(0.5 * uv.x)), has_mirrored_texture(flags)), uv.y);
    }
    // MSAA reads a little beyond a triangle, which must not wrap to the texture's other side.
    return select(uv, fract(uv), vec2(has_mesh(flags)) & (abs(uv - 0.5) > vec2f(0.501)));
}

fn pixel_of(corner: Corner) -> vec2f {
    if has_decal(corner.flags) {
        return corner.offset;
    }
    return scaled_pixel(corner.in_view) / w_at(corner.in_view);
}

fn tiling_of(corner: Corner, half: vec2f, point: vec3f) -> Tiling {
    var tiling = Tiling(corner.row, corner.flags, 0u, 0.0, 2.0 * half * corner.density, point, vec4f(0.0));
    if MATERIAL_FLIPBOOK {
        tiling.tiles = corner.tiles;
    }
    if has_frame_blend(corner.flags) {
        tiling.blend = from_short(corner.life_and_blend >> 16u);
    }
    return tiling;
}

fn surface_at(corner: Corner) -> Surface {
    let flags = corner.flags;
    var surface: Surface;
    surface.point = corner.in_view;
    surface.coverage = corner.fade;

    var offset = corner.offset;
    var half = vec2f(1.0);
    var along = 0.5 + 0.5 * offset.x;
    if has_ribbon(flags) || has_mesh(flags) {
        along = corner.along;
    }
    if has_ribbon(flags) {
        half.y = corner.half_width;
    }
    if has_decal(flags) {
        surface.point = scene_point(corner.offset);
        let within = surface.point - corner.in_view;
        offset = clamp(vec2f(dot(within, corner.right), dot(within, corner.up)), vec2f(-2.0), vec2f(2.0));
        along = 0.5 + 0.5 * offset.x;
        surface.coverage *= saturate(4.0 - 4.0 * abs(dot(within, corner.normal)));
    }
    surface.place = offset / half;
    var masked = vec2f(select(1.0, soft_mask(offset), has_soft_mask(flags)), 1.0);
    if (flags.y & HAS_NO_EDGES) == 0u {
        masked = outline(flags, offset, half, corner.reach, corner.density / max(w_at(surface.point), 1e-12));
    }
    surface.coverage *= select(masked.y, 1.0, has_mesh(flags));
    if draw_uniforms.side != 0.0 {
        surface.coverage *= f32(is_on_side(plane_at(view.split, surface.point) * draw_uniforms.side));
    }
    let uv = vec2f(along, 0.5 - 0.5 * surface.place.y);
    surface.tiling = tiling_of(corner, half, surface.point);
    var shift = vec2f(0.0);
    if has_layers(flags) {
        shift = distortion_at(corner, surface, uv);
    }
    surface.uv = wrap_uv(flags, uv + shift);
    if has_motion_vectors(flags) {
        surface.tiling.motion = motion_at(surface.tiling, surface.uv);
    }

    var texel = vec4f(1.0);
    surface.emission = 1.0;
    if has_texture(flags) {
        let stored = sample_sheet(TEXTURE_SHEET, corner.texture, surface.tiling, surface.uv);
        texel = unpremultiply(stored);
        if has_six_way(flags) {
            let opposite = sample_sheet(NORMALS_SHEET, corner.normals, surface.tiling, surface.uv);
            texel = vec4f(vec3f(1.0), stored.a);
            surface.six_way = array(stored.rgb, opposite.rgb);
            surface.emission = opposite.a;
        }
    }
    if has_layers(flags) {
        let layered = apply_layers(corner, surface, texel, uv, shift);
        texel = layered.color;
        surface.coverage *= layered.left;
        surface.emitted = layered.emitted;
    }
    var source = texel.a * masked.x;
    if has_gradient(flags) {
        let brightness = select(luminance(texel.rgb) * source, surface.emission, has_six_way(flags));
        let mapped = max(follow_ramp(emitter_params[corner.row].render.gradient, saturate(brightness)), vec4f(0.0));
        if has_six_way(flags) {
            surface.emitted += mapped.rgb * mapped.a;
        } else {
            texel = mapped;
            source *= mapped.a;
        }
    }
    surface.color = vec4f(corner.color.rgb * texel.rgb, corner.color.a * source);
    if has_clip(flags) {
        surface.color.a = saturate((source - corner.clip.x) * corner.clip.y) * corner.clip.z;
    }
    if has_custom_fragment(flags) {
        surface.color = custom_color(corner, surface);
    }
    surface.color.a = saturate(surface.color.a);
    return surface;
}

// The normal in the primitive's own axes, from its curvature and its normal map.
fn local_normal_at(corner: Corner, surface: Surface) -> vec3f {
    let lateral = surface.place * from_short(corner.roundness & 0xffffu);
    // It stops short of the rim, where the slope of a sphere has no bound.
    var normal = vec3f(lateral, sqrt(max(1.0 - dot(lateral, lateral), 0.01)));
    if has_normal_map(corner.flags) {
        let stored = sample_sheet(NORMALS_SHEET, corner.normals, surface.tiling, surface.uv);
        normal = vec3f(normal.xy + vec2f(2.0 * stored.a - 1.0, stored.r - stored.g), normal.z * stored.b);
    }
    return normalize_or(normal, vec3f(0.0, 0.0, 1.0));
}

// A billboard's axes have unit length already.
fn unit_axis(axis: vec3f, fallback: vec3f) -> vec3f {
    if MATERIAL_RIBBON || MATERIAL_MESH || MATERIAL_DECAL {
        return normalize_or(axis, fallback);
    }
    return axis;
}

// The part of a normal that lies within the primitive's plane, in view space.
fn lean_of(corner: Corner, local_normal: vec3f) -> vec3f {
    return unit_axis(corner.right, vec3f(0.0)) * local_normal.x + unit_axis(corner.up, vec3f(0.0)) * local_normal.y;
}

fn normal_at(corner: Corner, surface: Surface) -> vec3f {
    let local_normal = local_normal_at(corner, surface);
    let is_back = !has_mesh(corner.flags) && dot(corner.normal, select(screen_back(), -surface.point, is_perspective())) < 0.0;
    let front = unit_axis(select(corner.normal, -corner.normal, is_back), screen_back());
    return normalize_or(lean_of(corner, local_normal) + front * local_normal.z, front);
}
