// How much of each pixel a plain sprite covers. The quads, the compute rasteriser and the CPU
// reference all use these functions, and so give the same light.
//
// Wherever a sprite lies among the pixels, their sum is the integral of its mask. For a square that
// is exact, since each pixel gets the area that they share. A round mask is sampled at the pixels'
// centres, which is right to 3% until it is three pixels wide. A smaller one has no shape to show,
// so it is drawn as the square that has its light.

import package::shared::material::{MASK_CIRCLE, MASK_SOFT, MASK_SQUARE};
import package::common::math::naturals;
import package::view::bindings::view;
import package::view::projection::Footprint;

// Pixels or cells, from `low` up to but not including `high`.
struct GridRect {
    low: vec2u,
    high: vec2u,
}

// What is drawn for a footprint.
struct SpriteShape {
    mask: u32,
    // Half its width and height in pixels.
    half: vec2f,
    // The factor on alpha that makes up for widening it to a pixel.
    fade: f32,
    pixels: GridRect,
}

// A sprite may light pixels that are this far beyond its radius.
const SPRITE_MARGIN = 1.0;
// A soft dot of a smaller radius in pixels can't be sampled evenly.
const LEAST_SOFT_RADIUS = 1.5;
// An edge's ramp is so much steeper than a pixel, so that rounding doesn't smear one that is aligned.
const EDGE_SLOPE = 1.00390625;

fn sprite_shape(footprint: Footprint, mask: u32) -> SpriteShape {
    let radius = min(footprint.radius.x, footprint.radius.y);
    let drawn = select(mask, MASK_SQUARE, radius < LEAST_SOFT_RADIUS);
    // These are the roots of π/12 and π/4, the shares of their squares that the masks fill.
    let side = select(select(0.8862269, 0.5116634, mask == MASK_SOFT), 1.0, drawn == mask);
    let scale = max(side, 0.5 / radius);
    let half = footprint.radius * scale;
    let reach = half + select(0.5 / EDGE_SLOPE, 0.0, drawn == MASK_SOFT);
    let pixels = GridRect(
        naturals(in_viewport(footprint.centre - reach) + 0.5),
        naturals(in_viewport(footprint.centre + reach) + 0.5),
    );
    return SpriteShape(drawn, half, (side / scale) * (side / scale), pixels);
}

fn in_viewport(point: vec2f) -> vec2f {
    return clamp(point, vec2f(0.0), view.viewport);
}

// `distance` is in radii, and `radius` in pixels. A ramp round a circle gains more outside than it
// loses inside, which the last term takes back.
fn circle_at(distance: f32, radius: f32) -> f32 {
    return saturate((1.0 - distance) * radius + 0.5 - 1.0 / (24.0 * radius));
}

// `place` is -1..1 across the shape.
fn mask_at(mask: u32, place: vec2f, half: vec2f) -> f32 {
    let squared = place.x * place.x + place.y * place.y;
    let soft = max(1.0 - squared, 0.0);
    let circle = circle_at(sqrt(squared), max(half.x, half.y));
    let edges = saturate((1.0 - abs(place)) * (half * EDGE_SLOPE) + 0.5);
    return select(select(edges.x * edges.y, circle, mask == MASK_CIRCLE), soft * soft, mask == MASK_SOFT);
}
