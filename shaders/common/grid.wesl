// Reading heightfields and distance fields.

import package::shared::emitter::Collider;
import package::common::bindings::grid_data;
import package::common::math::{UP, naturals, normalize_or};
import package::common::packing::floats;

// The value between the two samples from `index` on, and its slope. Four samples share a word.
fn sample_pair(first_cell: u32, index: u32, t: f32) -> vec2f {
    let low = floats(grid_data[first_cell + index / 4u])[index % 4u];
    let slope = floats(grid_data[first_cell + (index + 1u) / 4u])[(index + 1u) % 4u] - low;
    return vec2f(low + slope * t, slope);
}

// The value in a layer of a grid, and its slopes along the layer's two axes.
fn sample_layer(first_cell: u32, index: u32, row: u32, t: vec2f) -> vec3f {
    let near = sample_pair(first_cell, index, t.x);
    let change = sample_pair(first_cell, index + row, t.x) - near;
    return vec3f(near + change * t.y, change.x);
}

// A heightfield's normal and height. Its `extent` has samples a metre in X and Z, and a scale in Y.
fn ground_under(collider: Collider, point: vec3f) -> vec4f {
    let last = vec2f(collider.size.xz - 1u);
    let at = point.xz * collider.extent.xz;
    let inside = clamp(at, vec2f(0.0), last);
    let corner = min(floor(inside), last - 1.0);
    let cell = naturals(corner);
    let ground = sample_layer(collider.first_cell, cell.y * collider.size.x + cell.x, collider.size.x, inside - corner) * collider.extent.y;
    let slope = select(vec2f(0.0), ground.yz * collider.extent.xz, at == inside);
    return vec4f(normalize_or(vec3f(-slope.x, 1.0, -slope.y), UP), ground.x);
}
