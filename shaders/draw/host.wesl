// Reads the host's depth and colour at pixels of the viewport.

import package::shared::variant::PASS_MULTISAMPLING;
import package::view::bindings::{environment, multisampled_depth, scene_depth, view};
import package::view::screen::point_of_depth;

var scene_color: texture_2d<f32>;

fn within_viewport(pixel: vec2f) -> vec2u {
    return vec2u(clamp(pixel, vec2f(0.0), view.viewport - 1.0));
}

// The point in view space that the host has drawn in a pixel.
fn scene_point(pixel: vec2f) -> vec3f {
    let at = within_viewport(pixel);
    var depth = f32(1u - view.is_reversed);
    if environment.depth_samples == 1u {
        depth = textureLoad(scene_depth, view.origin + at, 0).x;
    } else if PASS_MULTISAMPLING && environment.depth_samples > 1u {
        depth = textureLoad(multisampled_depth, view.origin + at, 0).x;
    }
    return point_of_depth(vec2f(at) + 0.5, depth);
}

// How far the host's scene in a pixel is behind a point.
fn clearance(pixel: vec2f, point: vec3f) -> f32 {
    return select(1e12, (scene_point(pixel).z - point.z) * view.forward, environment.depth_samples != 0u);
}

// Filters the host's colour. A tap that is in front of `z` reads the pixel `own` instead, so that
// refraction doesn't pull in the foreground.
fn color_behind(pixel: vec2f, own: vec2f, z: f32) -> vec3f {
    let low = floor(pixel - 0.5);
    var sum = vec3f(0.0);
    for (var tap = 0u; tap < 4u; tap++) {
        let at = low + vec2f(vec2u(tap & 1u, tap >> 1u));
        let weights = 1.0 - abs(pixel - 0.5 - at);
        let source = select(own, at, clearance(at, vec3f(z)) >= 0.0);
        sum += textureLoad(scene_color, view.origin + within_viewport(source), 0).rgb * (weights.x * weights.y);
    }
    return sum;
}
