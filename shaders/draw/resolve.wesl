// Adds what the compute rasteriser gathered to the host's target.

import package::common::math::naturals;
import package::draw::viewport::ViewportCorner;
import package::view::bindings::view;
import package::view::tally::{LIGHT_FULL, LIGHT_SCALE, tally};

@fragment
fn resolve(corner: ViewportCorner) -> @location(0) vec4f {
    let pixel = naturals(corner.pixel);
    let sums = tally.light[pixel.y * naturals(view.viewport).x + pixel.x];
    let is_full = (vec3u(sums.a) & vec3u(1u, 2u, 4u)) != vec3u(0u);
    let light = select(min(sums.rgb, vec3u(LIGHT_FULL)), vec3u(LIGHT_FULL), is_full);
    return vec4f(vec3f(light) / LIGHT_SCALE, 0.0);
}
