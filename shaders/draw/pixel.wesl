// The fragment shaders of primitives, meshes included.

import package::shared::material::{MATERIAL_LAYERS, MATERIAL_SIX_WAY, has_additive, has_fog, has_glow, has_lighting,
    has_mesh, has_on_top, has_plain_sprite, has_refraction, has_soft_edges};
import package::shared::tables::CHANNEL_DITHER;
import package::shared::variant::{PASS_DARKENING, PASS_HALF_RESOLUTION, PASS_HOST_FOG, PASS_HOST_TONE_MAP};
import package::shared::view::FOG_NONE;
import package::common::bindings::emitter_params;
import package::common::math::naturals;
import package::common::packing::unpack_pair;
import package::common::random::random;
import package::draw::host::{clearance, color_behind};
import package::draw::lighting::lit_color;
import package::draw::ribbon::ribbon_pixel;
import package::draw::shading::{covering_color, haze_at, hosted_sprite_color, mean_of};
import package::draw::sprite::sprite_pixel;
import package::draw::surface::{Surface, lean_of, local_normal_at, normal_at, pixel_of, surface_at};
import package::draw::varyings::{Corner, Varyings, unpack_corner};
import package::view::bindings::{environment, view};
import package::view::projection::{encode_srgb, fog_visibility};
import package::view::screen::w_at;

fn refracted(corner: Corner, surface: Surface, opacity: f32) -> vec3f {
    let strength = emitter_params[corner.row].render.refraction * 2.0 * view.size_scale;
    var shift = lean_of(corner, local_normal_at(corner, surface));
    if has_mesh(corner.flags) {
        shift = normal_at(corner, surface);
    }
    shift *= strength * opacity;
    let pixel = pixel_of(corner) - view.pixel_scale * shift.xy / max(w_at(surface.point), 1e-12);
    return color_behind(pixel, pixel_of(corner), select(surface.point.z, -1e12 * view.forward, has_on_top(corner.flags)));
}

fn opacity_of(corner: Corner, surface: Surface) -> f32 {
    let opacity = surface.color.a * surface.coverage;
    if (PASS_HALF_RESOLUTION || has_soft_edges(corner.flags)) && environment.depth_samples != 0u {
        let pixel = select(pixel_of(corner), floor(0.5 * pixel_of(corner)) * 2.0, PASS_HALF_RESOLUTION);
        return opacity * saturate(min(clearance(pixel, surface.point), corner.softness) / corner.softness);
    }
    return opacity;
}

// Returns a pixel's premultiplied colour.
fn shade_primitive(corner: Corner) -> vec4f {
    let flags = corner.flags;
    let surface = surface_at(corner);
    var opacity = opacity_of(corner, surface);
    var color = surface.color.rgb;
    if has_lighting(flags) && opacity > 0.0 {
        color = lit_color(corner, surface);
    }
    var adds = f32(has_additive(flags));
    if has_glow(flags) {
        let glow = unpack_pair(corner.glow);
        color += surface.color.rgb * (glow.y * surface.emission);
        adds = max(adds, glow.x);
    }
    if MATERIAL_LAYERS || MATERIAL_SIX_WAY {
        color += surface.emitted;
    }
    color = min(color, vec3f(65504.0));

    // Fog hides what adds, darkens or refracts, and tints what covers.
    let covers = 1.0 - adds;
    if PASS_HOST_FOG || PASS_HOST_TONE_MAP || view.fog != FOG_NONE || view.encodes_srgb != 0u {
        var tinted = color;
        if has_fog(flags) && view.fog != FOG_NONE {
            let visibility = fog_visibility(surface.point);
            if PASS_DARKENING || has_refraction(flags) {
                opacity *= visibility;
            } else {
                tinted = mix(view.fog_color, color, visibility);
                adds *= visibility;
            }
        }
        if (PASS_HOST_FOG || PASS_HOST_TONE_MAP) && opacity > 0.0 {
            let haze = haze_at(corner, surface.point);
            if PASS_DARKENING || has_refraction(flags) {
                opacity *= mean_of(haze.transmittance);
            } else {
                if covers > 0.0 {
                    tinted = covering_color(tinted, haze);
                }
                color *= haze.transmittance;
            }
        }
        if view.encodes_srgb != 0u {
            color = encode_srgb(color);
            tinted = encode_srgb(tinted);
        }
        color = tinted * covers + color * adds;
    }
    if has_refraction(flags) {
        color *= refracted(corner, surface, opacity);
        opacity *= f32(environment.has_color);
    }
    return vec4f(color, covers) * opacity;
}

@fragment
fn primitive_pixel(varyings: Varyings) -> @location(0) vec4f {
    var corner = unpack_corner(varyings);
    if has_plain_sprite(corner.flags) {
        if PASS_HOST_FOG || PASS_HOST_TONE_MAP {
            corner.color = hosted_sprite_color(corner);
        }
        return sprite_pixel(vec4f(corner.offset, corner.reach), corner.color);
    }
    return shade_primitive(ribbon_pixel(corner));
}

// A pixel that can't be seen mustn't write depth.
@fragment
fn solid_pixel(varyings: Varyings) -> @location(0) vec4f {
    let color = shade_primitive(unpack_corner(varyings));
    if color.a < 0.002 && all(color.rgb < vec3f(0.002)) {
        discard;
    }
    return color;
}

// A translucent caster covers its share of each square of the pattern. Each begins elsewhere in it,
// so that many faint ones add up.
@fragment
fn shadow_pixel(varyings: Varyings) {
    let corner = ribbon_pixel(unpack_corner(varyings));
    let surface = surface_at(corner);
    let at = (naturals(varyings.position.xy) - view.origin) & vec2u(view.shadow_dither - 1u);
    let crossed = at.x ^ at.y;
    let rank = (crossed & 1u) * 8u + (at.y & 1u) * 4u + (crossed & 2u) + ((at.y >> 1u) & 1u);
    if surface.color.a * surface.coverage <= fract(f32(rank) / 16.0 + random(corner.identity, CHANNEL_DITHER)) {
        discard;
    }
}

@fragment
fn shadow_opacity_pixel(varyings: Varyings) -> @location(0) vec4f {
    let surface = surface_at(ribbon_pixel(unpack_corner(varyings)));
    return vec4f(surface.color.a * surface.coverage);
}
