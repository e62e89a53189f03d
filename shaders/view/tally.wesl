// What culling adds up with atomics. Integer sums and maxima come out the same in any order.

import package::shared::view::{FILL_BUCKETS, OCCLUSION_SIDE};

// Light is counted in steps of 1/65536, up to 16,384.
const LIGHT_SCALE = 65536.0;
const LIGHT_FULL = 1u << 30u;

struct Tally {
    // The count in each bucket of the fill budget, and after `fill_cutoff` the cumulative cost.
    fill: array<atomic<u32>, FILL_BUCKETS>,
    // The sort key of the nearest alpha sprite in each cell of a grid over the viewport.
    occluders: array<atomic<u32>, OCCLUSION_SIDE * OCCLUSION_SIDE>,
    // Four words a pixel: red, green, blue, and a bit for each of those that was seen to be full.
    light: array<atomic<u32>>,
}

// The same bytes without atomics, for the draws, which only read them.
struct FinishedTally {
    fill: array<u32, FILL_BUCKETS>,
    occluders: array<u32, OCCLUSION_SIDE * OCCLUSION_SIDE>,
    light: array<vec4u>,
}

@if(view) var<storage, read_write> tally: Tally;
@if(draw) var<storage> tally: FinishedTally;
