// The fragment shaders of primitives, meshes included.

import package::shared::material::{ROLE_MESH, ROLE_RIBBON, ROLE_SPRITE, MaterialFlags, has_clip, has_custom_fragment,
    has_decal, has_fog, has_frame_blend, has_lighting, has_mirrored_texture, has_normal_map, has_on_top, has_refraction,
    has_soft_edges, has_texture};
import package::shared::tables::{CHANNEL_CUSTOM, CHANNEL_DITHER};
import package::shared::variant::{PASS_HALF_RESOLUTION, PASS_MULTIPLY};
import package::shared::view::FOG_NONE;
import package::common::bindings::emitter_params;
import package::common::custom::budget::has_overrun;
import package::common::custom::hooks::user_fragment;
import package::common::custom::prelude::user_Pixel;
import package::common::math::{normalize_or, sane, transform_point};
import package::common::random::random;
import package::draw::corner::Corner;
import package::draw::host::{clearance, color_behind, scene_point};
import package::draw::lighting::lit_color;
import package::draw::outline::outline;
import package::draw::ribbon::ribbon_pixel;
import package::draw::sprite::{draw_uniforms, is_on_side, sprite_pixel};
import package::draw::texture::{Tiling, custom_sheet, custom_tiling, sample_sheet, unpremultiply};
import package::view::bindings::{environment, view};
import package::view::projection::{encode_srgb, fog_visibility, plane_at};
import package::view::screen::{screen_back, towards_camera, w_at};

// A pixel of a primitive before any light falls on it.
struct Surface {
    // The colour is not premultiplied.
    color: vec4f,
    // The share of it that is left by edges, fades and the host's depth.
    coverage: f32,
    point: vec3f,
    pixel: vec2f,
    // The position within the primitive, from -1 to 1.
    place: vec2f,
    uv: vec2f,
    tiling: Tiling,
}

fn clipped(row: u32, source: f32, alpha: f32) -> f32 {
    let render = &emitter_params[row].render;
    let at = vec2f(alpha, 1.0);
    let least = dot(render.clip_min, at);
    return saturate((source - least) / max(min(dot(render.clip_width, at), 1.0 - least), 1e-4)) * dot(render.clip_scale, at);
}

fn wrap_uv(role: u32, flags: MaterialFlags, uv: vec2f) -> vec2f {
    if role == ROLE_RIBBON {
        return vec2f(select(fract(uv.x), 1.0 - abs(1.0 - 2.0 * fract(0.5 * uv.x)), has_mirrored_texture(flags)), uv.y);
    }
    // MSAA reads a little beyond a triangle, which must not wrap to the texture's other side.
    return select(uv, fract(uv), vec2(role == ROLE_MESH) & (abs(uv - 0.5) > vec2f(0.501)));
}

fn surface_at(corner: Corner) -> Surface {
    let role = corner.ids.x >> 28u;
    let row = corner.ids.x & 0xffffffu;
    let flags = corner.flags;
    let half = corner.offset_and_half.zw;
    var surface: Surface;
    surface.point = corner.in_view.xyz;
    surface.pixel = vec2f(corner.right.w, corner.up.w) / corner.in_view.w;
    surface.coverage = corner.reach_along_fade.w;

    var offset = corner.offset_and_half.xy;
    var reach = corner.reach_along_fade.xy;
    var along = corner.reach_along_fade.z;
    var rate = corner.density_and_glow.xy / corner.in_view.w;
    if has_decal(flags) {
        surface.point = scene_point(surface.pixel);
        let within = surface.point - corner.in_view.xyz;
        offset = clamp(vec2f(dot(within, corner.right.xyz), dot(within, corner.up.xyz)), vec2f(-2.0), vec2f(2.0));
        rate = corner.density_and_glow.xy / max(w_at(surface.point), 1e-12);
        reach = vec2f(1.0);
        along = 0.5 + 0.5 * offset.x;
        surface.coverage *= saturate(4.0 - 4.0 * abs(dot(within, corner.normal))) * f32(environment.depth_samples != 0u);
    }
    let halves = select(half, vec2f(1.0), has_decal(flags));
    let masked = outline((corner.ids.x >> 24u) & 15u, flags, offset, halves, reach, rate);
    surface.place = offset / halves;
    surface.coverage *= select(masked.y, 1.0, role == ROLE_MESH) * f32(is_on_side(plane_at(view.split, surface.point) * draw_uniforms.side));
    surface.uv = wrap_uv(role, flags, vec2f(along, 0.5 - 0.5 * surface.place.y));

    var texel = vec4f(1.0);
    if has_texture(flags) || has_normal_map(flags) {
        let blend = select(0.0, corner.life_blend_age.y, has_frame_blend(flags));
        let tiles = vec2u(corner.ids.z & 0xffffu, corner.ids.z >> 16u);
        surface.tiling = Tiling(emitter_params[row].render.tiles, tiles, blend, max(2.0 * halves * rate, vec2f(1e-6)));
    }
    if has_texture(flags) {
        custom_sheet = emitter_params[row].render.texture;
        texel = unpremultiply(sample_sheet(custom_sheet, surface.tiling, surface.uv));
    }
    let source = texel.a * masked.x;
    surface.color = vec4f(corner.color.rgb * texel.rgb, corner.color.a * source);
    if has_clip(flags) {
        surface.color.a = clipped(row, source, corner.color.a);
    }
    if has_custom_fragment(flags) {
        custom_tiling = surface.tiling;
        let world = transform_point(environment.to_world, surface.point);
        let random_value = random(corner.ids.y, CHANNEL_CUSTOM);
        let own = user_fragment(user_Pixel(surface.uv, surface.color, corner.color, world, corner.life_blend_age.z, corner.life_blend_age.x, corner.parameters, random_value));
        if !has_overrun(row) {
            surface.color = max(vec4f(sane(own.rgb), sane(own.aaa).x), vec4f(0.0));
        }
    }
    surface.color.a = saturate(surface.color.a);
    return surface;
}

// The normal in the primitive's own axes, from its curvature and its normal map.
fn local_normal_at(row: u32, flags: MaterialFlags, surface: Surface) -> vec3f {
    let lateral = surface.place * emitter_params[row].render.curvature;
    // It stops short of the rim, where the slope of a sphere has no bound.
    var normal = vec3f(lateral, sqrt(max(1.0 - dot(lateral, lateral), 0.01)));
    if has_normal_map(flags) {
        let detail = sample_sheet(emitter_params[row].render.normals, surface.tiling, surface.uv).xyz;
        normal = vec3f(normal.xy + detail.xy, normal.z * detail.z);
    }
    return normalize_or(normal, vec3f(0.0, 0.0, 1.0));
}

fn normal_in_view(corner: Corner, surface: Surface, local_normal: vec3f) -> vec3f {
    let is_back = corner.ids.x >> 28u != ROLE_MESH && dot(corner.normal, towards_camera(surface.point)) < 0.0;
    let front = normalize_or(select(corner.normal, -corner.normal, is_back), screen_back());
    return normalize_or(normalize_or(corner.right.xyz, vec3f(0.0)) * local_normal.x + normalize_or(corner.up.xyz, vec3f(0.0)) * local_normal.y + front * local_normal.z, front);
}

fn refracted(corner: Corner, surface: Surface, local_normal: vec3f, opacity: f32) -> vec3f {
    let strength = emitter_params[corner.ids.x & 0xffffffu].render.refraction * 2.0 * view.size_scale;
    let shift = (normalize_or(corner.right.xyz, vec3f(0.0)) * local_normal.x + normalize_or(corner.up.xyz, vec3f(0.0)) * local_normal.y) * (strength * opacity);
    let pixel = surface.pixel - view.pixel_scale * shift.xy / max(w_at(surface.point), 1e-12);
    return color_behind(pixel, surface.pixel, select(surface.point.z, -1e12 * view.forward, has_on_top(corner.flags)));
}

// Returns a pixel's premultiplied colour.
fn shade_primitive(corner: Corner, is_halved: bool) -> vec4f {
    let row = corner.ids.x & 0xffffffu;
    let flags = corner.flags;
    let surface = surface_at(corner);
    var opacity = surface.color.a * surface.coverage;
    if is_halved || has_soft_edges(flags) {
        let pixel = select(surface.pixel, floor(0.5 * surface.pixel) * 2.0, is_halved);
        let fading = max(emitter_params[row].render.softness * 2.0 * view.size_scale, 1e-20);
        opacity *= saturate(min(clearance(pixel, surface.point), fading) / fading);
    }

    var local_normal = vec3f(0.0, 0.0, 1.0);
    if has_lighting(flags) || has_refraction(flags) {
        local_normal = local_normal_at(row, flags, surface);
    }
    var color = surface.color.rgb;
    if has_lighting(flags) && opacity > 0.0 {
        color = lit_color(row, flags, surface.point, normal_in_view(corner, surface, local_normal), color);
    }
    color = min(color + surface.color.rgb * corner.density_and_glow.w, vec3f(65504.0));

    // Fog hides what adds, multiplies or refracts, and tints what covers.
    let additive = corner.density_and_glow.z;
    let covers = 1.0 - additive;
    var adds = additive;
    var tinted = color;
    if has_fog(flags) && view.fog != FOG_NONE {
        let visibility = fog_visibility(surface.point);
        if PASS_MULTIPLY || has_refraction(flags) {
            opacity *= visibility;
        } else {
            tinted = mix(view.fog_color, color, visibility);
            adds *= visibility;
        }
    }
    if view.encodes_srgb != 0u {
        color = encode_srgb(color);
        tinted = encode_srgb(tinted);
    }
    color = tinted * covers + color * adds;
    if has_refraction(flags) {
        color *= refracted(corner, surface, local_normal, opacity);
        opacity *= f32(environment.has_color);
    }
    return vec4f(color, covers) * opacity;
}

fn blended_pixel(corner: Corner) -> vec4f {
    if corner.ids.x >> 28u == ROLE_SPRITE {
        return sprite_pixel(corner.offset_and_half, corner.color);
    }
    return shade_primitive(ribbon_pixel(corner), PASS_HALF_RESOLUTION);
}

@fragment
fn primitive_pixel(corner: Corner) -> @location(0) vec4f {
    return blended_pixel(corner);
}

// A pixel that can't be seen mustn't write depth.
@fragment
fn solid_pixel(corner: Corner) -> @location(0) vec4f {
    let color = shade_primitive(corner, false);
    if color.a < 0.002 && all(color.rgb < vec3f(0.002)) {
        discard;
    }
    return color;
}

// A translucent caster covers its share of each 4×4 pixels. Each begins elsewhere in the pattern,
// so that many faint ones add up.
@fragment
fn shadow_pixel(corner: Corner) {
    let surface = surface_at(ribbon_pixel(corner));
    let at = vec2u(max(surface.pixel, vec2f(0.0)));
    let crossed = at.x ^ at.y;
    let rank = (crossed & 1u) * 8u + (at.y & 1u) * 4u + (crossed & 2u) + ((at.y >> 1u) & 1u);
    if surface.color.a * surface.coverage <= fract(f32(rank) / 16.0 + random(corner.ids.y, CHANNEL_DITHER)) {
        discard;
    }
}
