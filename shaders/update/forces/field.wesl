// Vector fields. Filtering is done by hand, since a texture unit's precision varies by adapter.

import package::shared::forces::{EDGE_FADE, EDGE_TILE, EDGE_ZERO, FieldForce};
import package::shared::step::LinearForce;
import package::common::bindings::grid_data;
import package::common::math::{integers, logarithm, transform_point, transform_vector};
import package::common::packing::floats;
import package::common::value::{Moment, evaluate};

// The field's weight at a point given in voxels: 0 outside, and 1 well inside.
fn field_weight(field: FieldForce, voxels: vec3f) -> f32 {
    let inside = min(voxels, field.size - voxels);
    // A flat axis has only half a voxel to fade over.
    let faded = saturate(select(inside, inside + inside, field.size == vec3f(1.0)));
    let cut = select(vec3f(0.0), vec3f(1.0), inside >= vec3f(0.0));
    var weight = select(vec3f(1.0), cut, field.edges == vec3u(EDGE_ZERO));
    weight = select(weight, faded, field.edges == vec3u(EDGE_FADE));
    return weight.x * weight.y * weight.z;
}

fn sample_row(row: u32, low: u32, high: u32, t: f32) -> vec3f {
    return mix(floats(grid_data[row + low]).xyz, floats(grid_data[row + high]).xyz, t);
}

fn sample_field(field: FieldForce, voxels: vec3f) -> vec3f {
    let tiles = field.edges == vec3u(EDGE_TILE);
    let wrapped = voxels - floor(voxels * field.inverse_size) * field.size;
    let centred = clamp(select(voxels, wrapped, tiles), vec3f(0.0), field.size) - 0.5;
    let below = floor(centred);
    let t = centred - below;

    let last = integers(field.size) - 1;
    let index = clamp(integers(below), vec3i(-1), last);
    let low = vec3u(select(index, select(vec3i(0), last, tiles), index < vec3i(0)));
    let high = vec3u(select(index + 1, select(last, vec3i(0), tiles), index == last));

    let size = vec3u(last + 1);
    let rows = vec2u(low.y, high.y) * size.x + field.first_cell;
    let near = rows + low.z * (size.x * size.y);
    let far = rows + high.z * (size.x * size.y);
    return mix(
        mix(sample_row(near.x, low.x, high.x, t.x), sample_row(near.y, low.x, high.x, t.x), t.y),
        mix(sample_row(far.x, low.x, high.x, t.x), sample_row(far.y, low.x, high.x, t.x), t.y),
        t.z,
    );
}

// A field's force at a point. Both are in the space of the field's effect.
fn field_force(field: FieldForce, point: vec3f, moment: Moment) -> LinearForce {
    let voxels = transform_point(field.to_grid, point);
    let weight = field_weight(field, voxels);
    let vector = transform_vector(field.to_effect, sample_field(field, voxels));
    // Tightness is drag whose wind is the field's vector.
    var rate = field.drag_rate;
    if rate < 0.0 {
        let slack = 1.0 - evaluate(field.tightness, moment);
        rate = select(1e7, logarithm(slack) * -60.0, slack > 0.0);
    }
    let drag = rate * weight;
    return LinearForce(vector * (evaluate(field.strength, moment) * (weight + drag)), drag);
}
