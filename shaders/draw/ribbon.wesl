// The corners and the pixels of a ribbon's segments.
//
// A segment's ends aren't parallel, so values that are interpolated over its two triangles would
// have a kink along the diagonal. They are passed times a weight, the sum of the distances from both
// ends, and each pixel divides by that again. They then fan out evenly from one end to the other.

import package::shared::material::{MaterialFlags, has_clip, has_curved_color, has_curved_life, has_curved_width,
    has_glow, has_lighting, has_mirrored_texture, has_refraction, has_ribbon, has_tube};
import package::shared::variant::PASS_HALF_RESOLUTION;
import package::shared::view::{FULL_MARGIN, Primitive};
import package::common::bindings::emitter_params;
import package::common::math::normalize_or;
import package::common::packing::{pack_pair, unpack_color, unpack_pair};
import package::draw::corner::{corner_of, placed_at};
import package::draw::varyings::Corner;
import package::view::bindings::view;
import package::view::primitive::clip_at;
import package::view::ribbon_curves::{INTERPOLATED, curve_factors};
import package::view::screen::{screen_cross, towards_camera, w_at};
import package::view::thin::least_half_width;

// Half the least width in pixels that a band is drawn at, and the share of that which it may be.
fn thinnest(row: u32) -> vec2f {
    let wanted = 0.5 * emitter_params[row].render.min_pixels;
    let shown = max(wanted, least_half_width(emitter_params[row].material));
    return vec2f(shown, wanted / shown);
}

// How far a corner is from the other end's edge, as a share of how far its own end's centre is.
fn fan_weight(to_other: vec3f, other_side: vec3f, to_corner: vec3f) -> f32 {
    let edge = normalize_or(other_side, vec3f(0.0));
    let whole = cross(to_other, edge);
    return clamp(1.0 - dot(cross(to_corner, edge), whole) / max(dot(whole, whole), 1e-30), 0.1, 10.0);
}

// The direction on the screen that leads out of a segment across one of its ends.
fn way_out(centre: vec3f, side: vec3f, chord: vec3f) -> vec3f {
    let way = normalize_or(cross(side, towards_camera(centre)), normalize_or(chord, vec3f(0.0)));
    return select(way, -way, dot(way, chord) < 0.0);
}

fn ribbon_corner(primitive: Primitive, flags: MaterialFlags, towards: vec2f) -> Corner {
    var corner = corner_of(primitive, flags);
    let end = u32(towards.x > 0.0);
    let centre = select(primitive.a, primitive.c, end == 1u);
    let side = select(primitive.b, primitive.d, end == 1u);
    let chord = primitive.c - primitive.a;
    // Offsets are measured across the band as it is seen, and a mitred end is at a slant to that.
    let across = normalize_or(cross(towards_camera(centre), chord), vec3f(0.0));
    let half = max(abs(dot(side, across)), max(0.01 * length(side), 1e-20));
    // Both segments at a join must have the very same corners, or it has pinholes.
    let density = abs(view.pixel_scale.y) * select(1.0, 0.5, PASS_HALF_RESOLUTION);
    let pixel = w_at(centre) / density;
    let grown = 1.0 + saturate(0.75 * pixel / max(length(cross(towards_camera(centre), side)), 1e-20));
    let to_corner = side * (towards.y * grown);

    // A ribbon's own ends are drawn half a pixel longer, and fade out like its edges.
    let margins = bitcast<vec2u>(primitive.density) & vec2u(FULL_MARGIN);
    let ways = mat2x3f(way_out(primitive.a, primitive.b, -chord), way_out(primitive.c, primitive.d, chord));
    let way = select(ways[0], ways[1], end == 1u);
    let longer = select(0.0, 0.5 * max(pixel, 0.0), margins[end] == 0u);
    let point = centre + to_corner + way * longer;
    let beyond = vec2f(margins) * vec2f(w_at(primitive.a), w_at(primitive.c)) * (0.5 / (f32(FULL_MARGIN) * density));
    let distances = vec2f(dot(primitive.a - point, ways[0]), dot(primitive.c - point, ways[1])) + beyond;
    let range = vec2f(min(primitive.along.x, primitive.along.y), max(primitive.along.x, primitive.along.y));
    corner.ends = select(distances, vec2f(1e12), margins == vec2u(FULL_MARGIN));
    corner.span = range + vec2f(1e-4, -1e-4);

    let other_side = select(primitive.d, primitive.b, end == 1u);
    let weight = fan_weight(chord * -towards.x, other_side, to_corner);
    // Its values go on changing over that half pixel, or they would shift as segments come and go.
    let overshoot = min(longer / max(abs(dot(chord, way)), 1e-20), 64.0);
    let at_start = vec3f(primitive.times.xy, primitive.along.x);
    let at_end = vec3f(primitive.times.zw, primitive.along.y);
    let times_along = select(at_start, at_end, end == 1u) * weight + (at_end - at_start) * (towards.x * overshoot);
    let narrowing = primitive.density[end] - primitive.density[1u - end] * length(other_side) / max(length(side), 1e-20);
    let width = primitive.density[end] * weight + narrowing * min(overshoot, 1.0);
    let least = min(thinnest(primitive.row).x * pixel, half);
    let offset = towards.y * half * grown + dot(way, across) * longer * sign(dot(side, across));
    corner.weight = weight;
    corner.offset.y = offset;
    corner.reach.y = least * weight;
    corner.half_width = half * width;
    corner.times = times_along.xy;
    corner.along = times_along.z;
    corner.fade = unpack_pair(primitive.fades)[end] * weight;
    let end_color = unpack_color(primitive.colors.zw);
    corner.color = select(corner.color, end_color, end == 1u) * weight + (end_color - corner.color) * (towards.x * min(overshoot, 1.0));
    let textures = primitive.along.y - primitive.along.x;
    corner.density = vec2f(0.5 * length(chord) / max(abs(textures), 1e-6), 1.0) * density;

    let up = normalize_or(side, vec3f(0.0));
    let onward = normalize_or(chord - up * dot(chord, up), vec3f(0.0));
    corner.right = select(onward, -onward, textures < 0.0);
    corner.up = up;
    corner.normal = screen_cross(onward, up);
    return placed_at(corner, point, length(side));
}

// Turns what a ribbon's corners pass on into what a rectangle's do.
fn ribbon_pixel(weighted: Corner) -> Corner {
    var corner = weighted;
    if has_tube(corner.flags) && has_clip(corner.flags) {
        corner.clip = clip_at(corner.row, corner.color.a);
    }
    if !has_ribbon(corner.flags) {
        return corner;
    }
    let row = corner.row;
    let flags = corner.flags;
    let unweight = 1.0 / max(corner.weight, 0.01);
    let pixel = w_at(corner.in_view) / corner.density.y;
    let within = saturate(corner.ends / pixel + 0.5);
    let least = corner.reach.y * unweight;
    var half = corner.half_width * unweight;
    corner.color *= unweight;
    if has_curved_width(flags) || has_curved_color(flags) {
        // The half pixel beyond the tail mustn't show a jump that a curve makes at its very end.
        let times = min(corner.times * unweight, vec2f(select(1e12, 0.9999, within.x < 1.0)));
        if times.y > 0.5 * INTERPOLATED {
            let curves = curve_factors(row, flags, times);
            half *= curves.width;
            if has_curved_width(flags) {
                half = max(half, least * thinnest(row).y);
            }
            corner.color *= curves.color;
            if has_curved_life(flags) && has_glow(flags) {
                let glow = unpack_pair(corner.glow) * curves.glow;
                corner.glow = pack_pair(saturate(glow.x), glow.y);
            }
        }
    }

    corner.color = clamp(corner.color, vec4f(0.0), vec4f(vec3f(65520.0), 1.0));

    // A band is widened and made fainter only where it is too thin, not all along its segment.
    let shown = max(max(half, least), 1e-20);
    let coverage = saturate(half / shown) * saturate(within.x + within.y - 1.0);
    corner.half_width = shown;
    corner.reach = vec2f(1e12, shown + min(0.5 * pixel, shown));
    corner.fade *= unweight * coverage;
    corner.along = min(max(corner.along * unweight, corner.span.x), corner.span.y);
    if has_clip(flags) {
        corner.clip = clip_at(row, corner.color.a);
    }
    // A normal map's X goes the way that its texture does.
    if has_mirrored_texture(flags) && (has_lighting(flags) || has_refraction(flags)) && fract(0.5 * corner.along) > 0.5 {
        corner.right = -corner.right;
    }
    return corner;
}
