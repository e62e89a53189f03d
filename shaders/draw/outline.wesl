// How much of a pixel a primitive's mask and edges cover.

import package::shared::material::{MASK_CIRCLE, MASK_SOFT, MaterialFlags, has_custom_fragment, has_decal, has_octagon,
    has_ribbon, has_texture};
import package::view::mask::{LEAST_SOFT_RADIUS, circle_at};

// Returns the mask's alpha and the edges' coverage. `rate` is the pixels in a unit of offset.
fn outline(mask: u32, flags: MaterialFlags, offset: vec2f, half: vec2f, reach: vec2f, rate: vec2f) -> vec2f {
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
    // A soft mask needs no edges, and spreads into their half pixel where it is too thin to sample.
    let spreads = mask == MASK_SOFT && !has_custom_fragment(flags);
    let radii = select(half, max(half, min(LEAST_SOFT_RADIUS / rate, outer)), vec2(spreads && !has_ribbon(flags), spreads));
    let place = offset / radii;
    let squared = dot(place, place);
    if spreads {
        coverage = (half.x / radii.x) * (half.y / radii.y);
    }
    if mask == MASK_CIRCLE && !has_ribbon(flags) {
        let distance = sqrt(squared);
        let radius = distance / max(length(place / (half * rate)), 1e-12);
        coverage = min(coverage * 2.0, select(circle_at(distance, radius), 1.0, distance < 1e-3));
    }
    let soft = max(1.0 - squared, 0.0);
    return vec2f(select(1.0, soft * soft, mask == MASK_SOFT), coverage);
}
