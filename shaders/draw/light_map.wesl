// The light at the nodes of soft billboards' grids: see `view/light_grid.wesl`. Neighbouring cells
// both have the nodes along their edge, so the filter never leaves a cell.
//
// A node has the diffuse light in its colour. If the shadow map is yet to be drawn, it leaves out the
// shadowed light and has the share of that in its alpha.

import package::shared::draw::{LIGHT_CELL_SIDE, LIGHT_MAP_COLUMNS, LightCell};
import package::common::bindings::emitter_params;
import package::common::math::{naturals, small_floats};
import package::common::packing::unpack_bytes;
import package::draw::corner::billboard_corner;
import package::draw::lighting::reflected_at;
import package::draw::surface::{Surface, tiling_of};
import package::draw::texture::bilinear;
import package::view::banks::primitives;
import package::view::bindings::environment;

struct AllottedCells {
    demand: u32,
    count: u32,
    cells: array<LightCell>,
}

var<storage> allotted_cells: AllottedCells;
var new_light_map: texture_storage_2d<rgba16float, write>;
var light_map: texture_2d<f32>;

const CELL_INTERVALS = f32(LIGHT_CELL_SIDE - 1u);

fn cell_corner(cell: u32) -> vec2u {
    return vec2u(cell % LIGHT_MAP_COLUMNS, cell / LIGHT_MAP_COLUMNS) * LIGHT_CELL_SIDE;
}

// `grid` is the first cell, and the columns and rows of cells.
fn mapped_light(grid: vec2u, place: vec2f) -> vec4f {
    let size = unpack_bytes(grid.y);
    let at = saturate(0.5 + 0.5 * place) * size;
    let cell = min(floor(at), size - 1.0);
    let corner = cell_corner(grid.x + naturals(vec2f(cell.x + cell.y * size.x)).x);
    let texel = small_floats(corner) + (at - cell) * CELL_INTERVALS + 0.5;
    return textureSampleLevel(light_map, bilinear, texel * environment.texel_sizes[3].xy, 0.0);
}

@compute @workgroup_size(LIGHT_CELL_SIDE, LIGHT_CELL_SIDE)
fn light_nodes(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_id) node: vec3u) {
    let index = group.y * groups.x + group.x;
    if index >= allotted_cells.count {
        return;
    }
    let cell = allotted_cells.cells[index];
    let primitive = primitives[cell.primitive];
    var corner = billboard_corner(primitive, emitter_params[primitive.row].material.flags);
    corner.lights = cell.lights;
    var surface: Surface;
    surface.place = 2.0 * (unpack_bytes(cell.place) + small_floats(node.xy) / CELL_INTERVALS) / unpack_bytes(naturals(primitive.along).y) - 1.0;
    surface.point = primitive.a + primitive.b * surface.place.x + primitive.c * surface.place.y;
    surface.uv = 0.5 + vec2f(0.5, -0.5) * surface.place;
    surface.tiling = tiling_of(corner, vec2f(1.0), surface.point);
    let reflected = reflected_at(corner, surface, environment.is_shadow_finished != 0u);
    textureStore(new_light_map, cell_corner(index) + node.xy, min(vec4f(reflected.diffuse, reflected.shadowed_share), vec4f(65504.0)));
}
