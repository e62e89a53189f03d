// A pyramid of ever smaller pictures, added up again from the top. `src/bloom.rs` is the twin.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

// The mean of four samples around a point, both in texels of the source.
fn blur(centre: vec2f, reach: f32) -> vec4f {
    let size = vec2f(textureDimensions(source));
    var sum = vec4f(0.0);
    for (var tap = 0u; tap < 4u; tap++) {
        let at = centre + (vec2f(vec2u(tap & 1u, tap >> 1u)) * 2.0 - 1.0) * reach;
        sum += textureSampleLevel(source, bilinear, at / size, 0.0);
    }
    return sum / 4.0;
}

// Sixteen levels of this still fit a half float.
const BRIGHTEST = 4000.0;

@fragment
fn shrink(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return min(blur(position.xy * 2.0, 0.75), vec4f(BRIGHTEST));
}

@fragment
fn enlarge(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return blur(position.xy / 2.0, 0.5);
}
