// What culling adds up with atomics. Integer sums and maxima come out the same in any order.

import package::shared::view::{FILL_BUCKETS, MAX_SPLAT_TILES, OCCLUSION_SIDE, SPLAT_TILE};
import package::common::math::naturals;
import package::view::bindings::view;

// Light is counted in steps of 1/65536, up to 16,384.
const LIGHT_SCALE = 65536.0;
const LIGHT_FULL = 1u << 30u;

struct Tally {
    // The count in each bucket of the fill budget, and after `fill_cutoff` the cumulative cost.
    fill: array<atomic<u32>, FILL_BUCKETS>,
    // The sort key of the nearest alpha sprite in each cell of a grid over the viewport.
    occluders: array<atomic<u32>, OCCLUSION_SIDE * OCCLUSION_SIDE>,
    // `MAX_SPLAT_TILES` words, each set if a splat has its top left corner in that tile. Then four
    // words a pixel: red, green, blue, and a bit for each of those that was seen to be full.
    light: array<atomic<u32>>,
}

// The same bytes without atomics, for clearing and for the draws.
struct FinishedTally {
    fill: array<u32, FILL_BUCKETS>,
    occluders: array<u32, OCCLUSION_SIDE * OCCLUSION_SIDE>,
    light: array<vec4u>,
}

@if(view) var<storage, read_write> tally: Tally;
@if(view) var<storage, read_write> finished_tally: FinishedTally;
@if(draw) var<storage> finished_tally: FinishedTally;

// In fours of words.
fn place_of_pixel(pixel: vec2u) -> u32 {
    return MAX_SPLAT_TILES / 4u + pixel.y * naturals(view.viewport).x + pixel.x;
}

fn tile_columns() -> u32 {
    return (naturals(view.viewport).x + SPLAT_TILE - 1u) / SPLAT_TILE;
}

fn tile_corner(tile: u32) -> vec2u {
    return vec2u(tile % tile_columns(), tile / tile_columns()) * SPLAT_TILE;
}

// A splat is smaller than a tile, so it reaches no further than the next ones right and down.
fn is_touched(tile: u32) -> bool {
    let back = select(vec2u(0u), vec2u(1u, tile_columns()), tile_corner(tile) > vec2u(0u));
    let tiles = vec4u(tile) - vec4u(0u, back, back.x + back.y);
    var marks = 0u;
    for (var i = 0u; i < 4u; i++) {
        marks |= finished_tally.light[tiles[i] / 4u][tiles[i] % 4u];
    }
    return marks != 0u;
}
