// A coarse grid over the viewport that holds the nearest alpha particle in each cell.

import package::shared::view::OCCLUSION_SIDE;
import package::common::math::naturals;
import package::view::bindings::view;
import package::view::mask::{GridRect, in_viewport};
import package::view::tally::tally;

fn cells_between(low: vec2f, high: vec2f) -> GridRect {
    let cells_per_pixel = (f32(OCCLUSION_SIDE) - 0.01) / view.viewport;
    return GridRect(naturals(in_viewport(low) * cells_per_pixel), naturals(in_viewport(high) * cells_per_pixel) + 1u);
}

fn mark_occluder(cells: GridRect, key: u32) {
    for (var y = cells.low.y; y < cells.high.y; y++) {
        for (var x = cells.low.x; x < cells.high.x; x++) {
            // Most sprites aren't the nearest, and a load is far cheaper than a contended write.
            if atomicLoad(&tally.occluders[y * OCCLUSION_SIDE + x]) < key {
                atomicMax(&tally.occluders[y * OCCLUSION_SIDE + x], key);
            }
        }
    }
}
