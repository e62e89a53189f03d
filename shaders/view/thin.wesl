// Fits a billboard that is small or thin on the screen to the pixels, so that it keeps its light as
// it moves and turns.
//
// Ramps along a rectangle's own edges add up to its area only if they follow the rows and columns.
// So its axes are turned within its plane until one lies along the pixels, which keeps its area and
// its second moments. A speck becomes an upright square, and a streak becomes one of Wu's lines.

import package::shared::material::{MASK_CIRCLE, MASK_SQUARE, Material, has_clip, has_custom_fragment, has_layers,
    has_normal_map, has_ribbon, has_texture};
import package::shared::view::Primitive;
import package::common::math::normalize_or;
import package::common::packing::{to_short, unpack_pair};
import package::view::bindings::view;
import package::view::screen::{scaled_pixel, w_at};

// Turning sets in as half its thickness in pixels falls from the first of these to the second.
const TURNED_FROM = 2.0;
const TURNED_BY = 1.5;
// This keeps rounding from deciding between two choices for what lies at exactly 45°.
const TIE_BREAK = 1.01;

// Half the width in pixels under which a mask or texture can't be sampled evenly.
fn least_half_width(material: Material) -> f32 {
    let is_solid = material.mask > MASK_SQUARE || (material.mask == MASK_SQUARE && !has_texture(material.flags));
    // A clip cuts a smaller and sharper shape out of the mask.
    let of_sprite = select(select(1.0, 1.2, material.mask == MASK_CIRCLE), 2.5, has_clip(material.flags));
    return select(select(of_sprite, 1.0, has_ribbon(material.flags)), 0.5, is_solid);
}

fn fit_to_pixels(unfitted: Primitive, material: Material, resolution: f32) -> Primitive {
    var primitive = unfitted;
    let w = w_at(primitive.a);
    // What reaches far towards the camera has no one thickness.
    if w <= 2.0 * abs(view.w_row.x) * (abs(primitive.b.z) + abs(primitive.c.z)) {
        return primitive;
    }
    // Each row is an axis of the screen, and holds how far `b` and `c` go along it in pixels.
    let scale = view.pixel_scale * (resolution / w);
    let slope = (view.pixel_shift - scaled_pixel(primitive.a) * (view.w_row.x / w)) * (resolution / w);
    let depths = vec2f(primitive.b.z, primitive.c.z);
    let row_x = scale.x * vec2f(primitive.b.x, primitive.c.x) + slope.x * depths;
    let row_y = scale.y * vec2f(primitive.b.y, primitive.c.y) + slope.y * depths;
    let is_steep = dot(row_y, row_y) > TIE_BREAK * dot(row_x, row_x);
    var major = select(row_x, row_y, is_steep);
    var minor = select(row_y, row_x, is_steep);
    let area = abs(major.x * minor.y - major.y * minor.x);
    let extent = max(length(major), 1e-12);
    // The turn moves a picture on it this far along its length, which must not show either.
    let has_picture = has_texture(material.flags) || has_normal_map(material.flags) || has_custom_fragment(material.flags) || has_layers(material.flags);
    let shift = select(0.0, min(abs(major.x), abs(major.y)), has_picture);
    let share = saturate((TURNED_FROM - max(area / extent, shift)) / (TURNED_FROM - TURNED_BY));
    if share == 0.0 {
        return primitive;
    }

    // This is the least turn that leaves one axis all of the major row. That one is `b` if `is_wide`.
    let is_wide = TIE_BREAK * abs(major.x) >= abs(major.y);
    let full = select(vec2f(major.y, -major.x), major, is_wide);
    let turn = normalize_or(vec3f(mix(vec2f(1.0, 0.0), full * (sign(full.x) / extent), share), 0.0), vec3f(1.0, 0.0, 0.0)).xy;
    primitive.b = unfitted.b * turn.x + unfitted.c * turn.y;
    primitive.c = unfitted.c * turn.x - unfitted.b * turn.y;
    major = major * turn.x + vec2f(major.y, -major.x) * turn.y;
    minor = minor * turn.x + vec2f(minor.y, -minor.x) * turn.y;

    // It is widened parallel to the screen, which also serves what is seen edge on.
    let own = select(vec2f(minor.x, major.y), vec2f(major.x, minor.y), is_wide);
    let lacking = max(least_half_width(material) - abs(own), vec2f(0.0)) * floor(share);
    let added = select(lacking, -lacking, own < vec2f(0.0));
    let to_major = select(vec2f(0.0, added.y), vec2f(added.x, 0.0), is_wide);
    let to_minor = added - to_major;
    let to_x = select(to_major, to_minor, is_steep) / scale.x;
    let to_y = select(to_minor, to_major, is_steep) / scale.y;
    primitive.b += vec3f(to_x.x, to_y.x, 0.0);
    primitive.c += vec3f(to_x.y, to_y.y, 0.0);
    major += to_major;
    minor += to_minor;
    let widened = abs(major.x * minor.y - major.y * minor.x);
    primitive.fades = to_short(unpack_pair(primitive.fades).x * (area / widened)) * 0x10001u;

    // Its ramps are now a pixel wide along the rows and columns, not across its edges.
    let sides = mix(sqrt(major * major + minor * minor), max(abs(major), abs(minor)), share);
    primitive.density = (widened * w) / sides.yx;
    return primitive;
}
