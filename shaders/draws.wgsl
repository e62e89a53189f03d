// The arguments of a view's indirect draws.

// One instance is a run of this many quads. An index buffer for every quad would be as large as the
// sprites themselves, and instances of a single quad leave most of a GPU idle.
const QUADS_PER_INSTANCE = 1024u;

struct Draw {
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    base_vertex: u32,
    first_instance: u32,
    // The part of the order that is drawn.
    first_sprite: u32,
    sprites: u32,
}

struct Draws {
    multiplied: Draw,
    blended: Draw,
}
