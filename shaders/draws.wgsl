// The arguments of a view's indirect draws: one for each group, which is a run of the sorted order.

// One instance is a run of this many quads. An index buffer for every quad would be as large as the
// sprites themselves, and instances of a single quad leave most of a GPU idle. Longer runs gain
// a GPU nothing, and cost a software adapter a third more.
const QUADS_PER_INSTANCE = 128u;

// A mesh's draw has no indices, and reads the first four as its own.
struct Draw {
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    base_vertex: u32,
    first_instance: u32,
    // The part of the order that is drawn.
    first_sprite: u32,
    sprites: u32,
    // From the host: the corners that each takes, and how many are drawn as one instance.
    corners: u32,
    run: u32,
}
