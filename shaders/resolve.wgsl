// Adds what the compute rasteriser gathered to the host's target.

@group(0) @binding(1) var<storage> tally: FinishedTally;

@fragment
fn resolve(corner: ViewportCorner) -> @location(0) vec4f {
    let pixel = naturals(corner.pixel);
    let sums = tally.light[pixel.y * naturals(lens.viewport).x + pixel.x];
    let is_full = (vec3u(sums.a) & vec3u(1u, 2u, 4u)) != vec3u(0u);
    let light = select(min(sums.rgb, vec3u(LIGHT_FULL)), vec3u(LIGHT_FULL), is_full);
    return vec4f(vec3f(light) / LIGHT_SCALE, 0.0);
}
