// What culling adds up with atomics. Integer sums and maxima come out the same in any order.

const COVER_SIDE = 32u;
const FILL_BUCKETS = 320u;
// Light is counted in steps of 1/65536, up to 16,384.
const LIGHT_SCALE = 65536.0;
const LIGHT_FULL = 1u << 30u;

struct Tally {
    // The particles in each bucket of the fill budget, and then their fade.
    fill: array<atomic<u32>, FILL_BUCKETS>,
    // The sort key of the nearest alpha sprite in each cell of a grid over the viewport.
    cover: array<atomic<u32>, COVER_SIDE * COVER_SIDE>,
    // Four words a pixel: red, green, blue, and a bit for each of those that was seen to be full.
    light: array<atomic<u32>>,
}

// The same bytes, for those that only read them.
struct FinishedTally {
    fill: array<u32, FILL_BUCKETS>,
    cover: array<u32, COVER_SIDE * COVER_SIDE>,
    light: array<vec4u>,
}
