// How much of a pixel a primitive's mask and edges cover.

import package::shared::material::{MASK_CIRCLE, MASK_SOFT, MaterialFlags, has_octagon};

// Returns the mask's alpha and the edges' coverage. `rate` is the pixels in a unit of offset.
fn outline(mask: u32, flags: MaterialFlags, offset: vec2f, half: vec2f, reach: vec2f, rate: vec2f) -> vec2f {
    let edges = saturate((reach - abs(offset)) * rate);
    var coverage = edges.x * edges.y;
    let place = offset / half;
    let squared = dot(place, place);
    if mask == MASK_CIRCLE {
        let radius = sqrt(squared);
        coverage = min(coverage * 2.0, saturate((1.0 - radius) * radius / max(length(place / (half * rate)), 1e-12) + select(0.5, 1.0, radius < 1e-3)));
    }
    if has_octagon(flags) {
        let diagonal = abs(offset / reach);
        coverage = min(coverage, saturate((1.4142135 - diagonal.x - diagonal.y) / length(1.0 / (reach * rate))));
    }
    let soft = max(1.0 - squared, 0.0);
    return vec2f(select(1.0, soft * soft, mask == MASK_SOFT), coverage);
}
