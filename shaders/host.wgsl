// The host's depth and colour, by pixels of the viewport.

@group(0) @binding(8) var<storage> environment: Environment;
@group(0) @binding(11) var scene_depth: texture_2d<f32>;
@group(0) @binding(12) var scene_color: texture_2d<f32>;

fn within_viewport(pixel: vec2f) -> vec2u {
    return vec2u(clamp(pixel, vec2f(0.0), lens.viewport - 1.0));
}

// The point in view space that the host has drawn in a pixel.
fn scene_point(pixel: vec2f) -> vec3f {
    let at = within_viewport(pixel);
    var depth = f32(1u - lens.is_reversed);
    if environment.depth_samples == 1u {
        depth = textureLoad(scene_depth, lens.origin + at, 0).x;
    } else if environment.depth_samples > 1u {
        depth = first_depth_sample(lens.origin + at);
    }
    return point_of_depth(vec2f(at) + 0.5, depth);
}

// How far that is behind a point.
fn clearance(pixel: vec2f, point: vec3f) -> f32 {
    return select(1e12, (scene_point(pixel).z - point.z) * lens.forward, environment.depth_samples != 0u);
}

// What the host has drawn in front of z isn't pulled in: the pixel `own` takes its place.
fn color_behind(pixel: vec2f, own: vec2f, z: f32) -> vec3f {
    let low = floor(pixel - 0.5);
    var sum = vec3f(0.0);
    for (var tap = 0u; tap < 4u; tap++) {
        let at = low + vec2f(vec2u(tap & 1u, tap >> 1u));
        let weights = 1.0 - abs(pixel - 0.5 - at);
        let source = select(own, at, clearance(at, vec3f(z)) >= 0.0);
        sum += textureLoad(scene_color, lens.origin + within_viewport(source), 0).rgb * (weights.x * weights.y);
    }
    return sum;
}
