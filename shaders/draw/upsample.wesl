// Lays what was drawn at half resolution over the host's target. Of the four small pixels around a
// pixel, those count most whose scene depth is nearest its own, so edges stay sharp.

import package::draw::host::{scene_color, scene_point};
import package::draw::viewport::ViewportCorner;
import package::view::bindings::view;

// The small picture is bound in place of the host's colour.
@fragment
fn upsample(corner: ViewportCorner) -> @location(0) vec4f {
    let own = scene_point(corner.pixel).z;
    let small = 0.5 * corner.pixel - 0.5;
    var sum = vec4f(0.0);
    var total = 0.0;
    for (var tap = 0u; tap < 4u; tap++) {
        let beside = floor(small) + vec2f(vec2u(tap & 1u, tap >> 1u));
        let at = clamp(beside, vec2f(0.0), ceil(0.5 * view.viewport) - 1.0);
        let other = scene_point(2.0 * at).z;
        let depth_error = abs(other - own) / max(min(abs(own), abs(other)), 1e-6);
        let weights = 1.0 - abs(small - beside);
        let weight = weights.x * weights.y / (1e-4 + min(depth_error * depth_error, 1e4));
        sum += textureLoad(scene_color, vec2u(at), 0) * weight;
        total += weight;
    }
    return sum / total;
}
