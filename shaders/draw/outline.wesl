// How much of a pixel a primitive's mask and edges cover.

import package::shared::material::{MaterialFlags, has_circle_mask, has_custom_fragment, has_decal, has_octagon,
    has_ribbon, has_soft_mask, has_texture};
import package::view::mask::{LEAST_SOFT_RADIUS, circle_at};

fn soft_mask(place: vec2f) -> f32 {
    let soft = max(1.0 - dot(place, place), 0.0);
    return soft * soft;
}

// Returns the mask's alpha and the edges' coverage. `rate` is the pixels in a unit of offset.
fn outline(flags: MaterialFlags, offset: vec2f, half: vec2f, reach: vec2f, rate: vec2f) -> vec2f {
    // A decal has no corners of its own to give it its half pixel.
    let outer = select(reach, half + saturate(0.5 / rate), has_decal(flags));
    let edges = saturate((outer - abs(offset)) * rate);
    var coverage = edges.x * edges.y;
    if has_octagon(flags) {
        let diagonal = abs(offset / outer);
        // A small mip level has spread a round texture's light into the corners, so less is cut.
        let slope = select(1.0, max(4.0 / min(outer.x * rate.x, outer.y * rate.y), 1.0), has_texture(flags));
        coverage = min(coverage, saturate((1.4142135 - diagonal.x - diagonal.y) * slope / length(1.0 / (outer * rate))));
    }
    if has_circle_mask(flags) && !has_ribbon(flags) {
        let place = offset / half;
        let distance = length(place);
        let radius = distance / max(length(place / (half * rate)), 1e-12);
        coverage = min(coverage * 2.0, select(circle_at(distance, radius), 1.0, distance < 1e-3));
    }
    var alpha = 1.0;
    if has_soft_mask(flags) {
        // It needs no edges, and spreads into their half pixel where it is too thin to sample.
        let spreads = !has_custom_fragment(flags);
        let radii = select(half, max(half, min(LEAST_SOFT_RADIUS / rate, outer)), vec2(spreads && !has_ribbon(flags), spreads));
        let inverse = 1.0 / radii;
        alpha = soft_mask(offset * inverse);
        coverage = select(coverage, (half.x * inverse.x) * (half.y * inverse.y), spreads);
    }
    return vec2f(alpha, coverage);
}
