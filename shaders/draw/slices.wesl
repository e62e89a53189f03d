// Cuts the main draw's run of the order at the host's depths, so that it can draw its own things in between.
// It is among the draw shaders because those can read all banks at once.

import package::shared::draw::Draw;
import package::shared::material::{ROLE_FACES, ROLE_SPRITE};
import package::shared::particle::PAGE_SIZE;
import package::view::banks::primitive_at;
import package::view::bindings::{order, sprite_pages, view};
import package::view::draw_run::with_run;
import package::view::projection::sort_key;

struct Slices {
    group: u32,
    first_draw: u32,
    count: u32,
    depths: array<f32>,
}

var<storage> slices: Slices;
var<storage, read_write> slice_draws: array<Draw>;

// The sort has overwritten the keys, so this one is made again.
fn key_of_slot(index: u32) -> u32 {
    let page = &sprite_pages[index / PAGE_SIZE];
    if page.head.role == ROLE_SPRITE || page.head.role == ROLE_FACES {
        return sort_key(slices.group, page.sprites[index % PAGE_SIZE].z);
    }
    return primitive_at(page.head.first_primitive + index % PAGE_SIZE).key;
}

// Finds by bisection where a slice begins in the order.
fn slice_start(slice: u32) -> u32 {
    var first = slice_draws[slices.group].first_sprite;
    var count = slice_draws[slices.group].sprites;
    if slice == 0u || slice > slices.count {
        return first + select(count, 0u, slice == 0u);
    }
    let key = sort_key(slices.group, slices.depths[slice - 1u] * view.forward);
    for (; count > 0u; count /= 2u) {
        let middle = first + count / 2u;
        if key_of_slot(order[middle]) < key {
            first = middle + 1u;
            count -= 1u;
        }
    }
    return first;
}

@compute @workgroup_size(1)
fn write_slice_args(@builtin(workgroup_id) id: vec3u) {
    let at = slices.first_draw + id.x;
    slice_draws[at] = with_run(slice_draws[at], slice_start(id.x), slice_start(id.x + 1u));
}
