// Adds what the compute rasteriser gathered to the host's target.

@group(0) @binding(1) var<storage> tally: FinishedTally;

struct Corner {
    @builtin(position) position: vec4f,
    // Not taken from the position, which depends on where the host has put its viewport.
    @location(0) pixel: vec2f,
}

@vertex
fn cover_viewport(@builtin(vertex_index) index: u32) -> Corner {
    let across = vec2f(vec2u(index & 1u, index >> 1u)) * 2.0;
    return Corner(vec4f(across * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), across * lens.viewport);
}

@fragment
fn resolve(corner: Corner) -> @location(0) vec4f {
    let pixel = vec2u(corner.pixel);
    let sums = tally.light[pixel.y * u32(lens.viewport.x) + pixel.x];
    let overflowed = (vec3u(sums.a) & vec3u(1u, 2u, 4u)) != vec3u(0u);
    // The largest number that a half-float target holds.
    let brightest = vec3f(65504.0);
    return vec4f(select(min(vec3f(sums.rgb) / LIGHT_SCALE, brightest), brightest, overflowed), 0.0);
}
