// A coarse grid over the viewport that holds the nearest alpha particle in each cell.

// Columns and rows from `low` up to but not including `high`.
struct Area {
    low: vec2u,
    high: vec2u,
}

fn cells_between(low: vec2f, high: vec2f) -> Area {
    let cells_per_pixel = (f32(COVER_SIDE) - 0.01) / lens.viewport;
    return Area(naturals(snap(low) * cells_per_pixel), naturals(snap(high) * cells_per_pixel) + 1u);
}

fn mark_cover(cells: Area, key: u32) {
    for (var y = cells.low.y; y < cells.high.y; y++) {
        for (var x = cells.low.x; x < cells.high.x; x++) {
            // Most sprites aren't the nearest, and a load is far cheaper than a contended write.
            if atomicLoad(&tally.cover[y * COVER_SIDE + x]) < key {
                atomicMax(&tally.cover[y * COVER_SIDE + x], key);
            }
        }
    }
}
