// Writes the draw arguments, so that no count has to return to the host.

@group(0) @binding(0) var<storage> sorted_count: u32;
@group(0) @binding(1) var<storage> tally: FinishedTally;
@group(0) @binding(2) var<storage, read_write> draws: Draws;

fn draw_of(first_sprite: u32, sprites: u32) -> Draw {
    let instances = (sprites + QUADS_PER_INSTANCE - 1u) / QUADS_PER_INSTANCE;
    return Draw(min(sprites, QUADS_PER_INSTANCE) * 6u, instances, 0u, 0u, 0u, first_sprite, sprites);
}

@compute @workgroup_size(1)
fn arguments() {
    draws.multiplied = draw_of(0u, tally.multiplied);
    draws.blended = draw_of(tally.multiplied, sorted_count - tally.multiplied);
}
