// Writes the draw arguments and the list of lights, so that no count has to return to the host.

import package::shared::particle::PAGE_SIZE;
import package::shared::readback::ListedLight;
import package::common::math::transform_point;
import package::view::banks::{is_in_bank, place_in_bank, primitives};
import package::view::bindings::{draws, environment, order, sprite_pages, view};
import package::view::draw_run::with_run;

var<storage> sorted_count: u32;
var<storage, read_write> light_list: ListedLights;

struct ListedLights {
    count: u32,
    lights: array<ListedLight>,
}

// Finds by bisection where a draw group begins in the sorted order.
fn group_start(group: u32) -> u32 {
    var first = 0u;
    for (var count = sorted_count; count > 0u; count /= 2u) {
        let middle = first + count / 2u;
        if sprite_pages[order[middle] / PAGE_SIZE].head.group < group {
            first = middle + 1u;
            count -= 1u;
        }
    }
    return first;
}

@compute @workgroup_size(1)
fn write_indirect_args(@builtin(workgroup_id) id: vec3u) {
    draws[id.x] = with_run(draws[id.x], group_start(id.x), group_start(id.x + 1u));
}

@compute @workgroup_size(64)
fn list_lights(@builtin(global_invocation_id) id: vec3u) {
    let draw = draws[view.light_group];
    let count = min(draw.sprites, environment.list_capacity);
    if id.x == 0u {
        light_list.count = count;
    }
    if id.x < count {
        let index = order[draw.first_sprite + id.x];
        let at = sprite_pages[index / PAGE_SIZE].head.first_primitive + index % PAGE_SIZE;
        if is_in_bank(at) {
            let primitive = primitives[place_in_bank(at)];
            light_list.lights[id.x] = ListedLight(transform_point(environment.to_world, primitive.a), primitive.c.x, primitive.b);
        }

    }
}
