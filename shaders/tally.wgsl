// What culling adds up with atomics. Integer sums and maxima come out the same in any order.

const COVER_SIDE = 32u;
// Light is counted in steps of 1/65536, up to 16,384.
const LIGHT_SCALE = 65536.0;
const LIGHT_FULL = 1u << 30u;

struct Tally {
    // How many sprites multiply. They sort first and have a draw of their own.
    multiplied: atomic<u32>,
    // Spelt out because GLSL has no `@align`.
    padding: array<u32, 3>,
    // The sort key of the nearest alpha sprite in each cell of a grid over the viewport.
    cover: array<atomic<u32>, COVER_SIDE * COVER_SIDE>,
    // Four words a pixel: red, green, blue, and a bit for each of those that was seen to be full.
    light: array<atomic<u32>>,
}

// The same bytes, for those that only read them.
struct FinishedTally {
    multiplied: u32,
    padding: array<u32, 3>,
    cover: array<u32, COVER_SIDE * COVER_SIDE>,
    light: array<vec4u>,
}
