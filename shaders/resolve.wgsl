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
    let pixel = naturals(corner.pixel);
    let sums = tally.light[pixel.y * naturals(lens.viewport).x + pixel.x];
    let is_full = (vec3u(sums.a) & vec3u(1u, 2u, 4u)) != vec3u(0u);
    let light = select(min(sums.rgb, vec3u(LIGHT_FULL)), vec3u(LIGHT_FULL), is_full);
    return vec4f(vec3f(light) / LIGHT_SCALE, 0.0);
}
