// Adds what the compute rasteriser gathered to the host's target, in the tiles that have any.

import package::shared::view::SPLAT_TILE;
import package::common::math::naturals;
import package::draw::viewport::ViewportCorner;
import package::view::bindings::view;
import package::view::tally::{LIGHT_FULL, LIGHT_SCALE, finished_tally, is_touched, place_of_pixel, tile_corner};

@vertex
fn cover_tiles(@builtin(vertex_index) vertex: u32) -> ViewportCorner {
    let across = (vec2u(0x32u, 0x2cu) >> vec2u(vertex % 6u)) & vec2u(1u);
    let corner = tile_corner(vertex / 6u) + across * select(0u, SPLAT_TILE, is_touched(vertex / 6u));
    let pixel = min(vec2f(corner), view.viewport);
    return ViewportCorner(vec4f((pixel / view.viewport - 0.5) * vec2f(2.0, -2.0), 0.0, 1.0), pixel);
}

@fragment
fn resolve(corner: ViewportCorner) -> @location(0) vec4f {
    let sums = finished_tally.light[place_of_pixel(naturals(corner.pixel))];
    let is_full = (vec3u(sums.a) & vec3u(1u, 2u, 4u)) != vec3u(0u);
    let light = select(min(sums.rgb, vec3u(LIGHT_FULL)), vec3u(LIGHT_FULL), is_full);
    return vec4f(vec3f(light) / LIGHT_SCALE, 0.0);
}
