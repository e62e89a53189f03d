// Decides which soft billboards are lit on a grid of nodes, and not pixel by pixel.
//
// A view has a budget of nodes, which they share by area and opacity. So the grids are coarse only
// where so many layers lie over each other that no one of them can be made out, and a few puffs are
// lit exactly. A grid is made of cells of 8×8 nodes, which `draw/light_map.wesl` lights.

import package::shared::draw::{LIGHT_CELL_SIDE, LightCell};
import package::shared::material::{NORMALS_SHEET, ROLE_BILLBOARD, has_clip, has_custom_fragment, has_gloss,
    has_lighting, has_motion_vectors, has_six_way};
import package::shared::particle::PAGE_SIZE;
import package::common::bindings::emitter_params;
import package::common::math::naturals;
import package::common::packing::{unpack_bytes, unpack_color, unpack_pair};
import package::common::pages::{Invocation, entry_count, group_index, page_entry};
import package::view::banks::primitives;
import package::view::bindings::{environment, view};
import package::view::build::primitive_index;
import package::view::fill::is_drawn;
import package::view::light_culling::lights_near;
import package::view::present::draw_jobs;
import package::view::primitive::{clip_at, diagonal_of, is_even_billboard, plane_of};
import package::view::screen::w_at;

struct LightCells {
    // The sum of `Demand::share`.
    demand: atomic<u32>,
    count: atomic<u32>,
    cells: array<LightCell>,
}

var<storage, read_write> light_cells: LightCells;

const SHARES_IN_VIEWPORT = 16384.0;
// Anything more opaque would show its grid.
const MAX_GRID_OPACITY = 0.75;
// Nodes that are fewer pixels apart would save too little.
const LEAST_SPACING = 2.5;
// Rounding up from this many cells a side stays within the room that `LIGHT_CELL_ROOM` leaves.
const LEAST_CELLS = 0.75;
const MAX_CELLS = 128.0;

struct Demand {
    // Its area times its opacity, in `SHARES_IN_VIEWPORT`. It is 0 if it can't have a grid.
    share: f32,
    pixels: vec2f,
}

fn demand_of(index: u32, lane: u32) -> Demand {
    let job = &draw_jobs[page_entry(min(index, entry_count() - 1u)).job];
    let flags = emitter_params[job.emitter.row].material.flags;
    let is_matt = has_lighting(flags) && !has_gloss(flags) && !has_custom_fragment(flags) && !has_six_way(flags) && !has_motion_vectors(flags);
    if job.role != ROLE_BILLBOARD || !is_matt || !is_drawn(index, lane) {
        return Demand();
    }
    let primitive = primitives[primitive_index(index, lane)];
    let pixels = 2.0 * primitive.density / w_at(primitive.a);
    var alpha = unpack_color(primitive.colors.xy).a;
    if has_clip(flags) {
        let clip = clip_at(primitive.row, alpha);
        alpha = clip.y * clip.z;
    }
    let opacity = saturate(alpha * emitter_params[primitive.row].render.opacity) * unpack_pair(primitive.fades).x;
    let is_large = min(pixels.x, pixels.y) > LEAST_CELLS * LEAST_SPACING * f32(LIGHT_CELL_SIDE - 1u);
    let area = min(pixels.x * pixels.y / (view.viewport.x * view.viewport.y), 1.0) * SHARES_IN_VIEWPORT;
    return Demand(select(0.0, area * max(opacity, 0.0625), is_large && is_even_billboard(primitive) && opacity <= MAX_GRID_OPACITY), pixels);
}

@compute @workgroup_size(PAGE_SIZE)
fn measure_light_grids(invocation: Invocation) {
    let demand = demand_of(group_index(invocation), invocation.lane);
    if demand.share > 0.0 {
        atomicAdd(&light_cells.demand, u32(ceil(demand.share)));
    }
}

// Where a grid's cells are depends on the order of the invocations, but the picture doesn't.
@compute @workgroup_size(PAGE_SIZE)
fn allot_light_grids(invocation: Invocation) {
    let demand = demand_of(group_index(invocation), invocation.lane);
    if demand.share == 0.0 {
        return;
    }
    let at = primitive_index(group_index(invocation), invocation.lane);
    let cells = demand.share * f32(environment.light_cells) / f32(atomicLoad(&light_cells.demand));
    let cell_pixels = sqrt(demand.pixels.x * demand.pixels.y / cells);
    let wanted = min(demand.pixels / cell_pixels, vec2f(MAX_CELLS));
    let size = naturals(wanted + 0.5);
    let normal_texels = emitter_params[primitives[at].row].render.sheets[NORMALS_SHEET].tile;
    let keeps_normals = all(size * (LIGHT_CELL_SIDE - 1u) >= normal_texels);
    if keeps_normals && all(wanted >= vec2f(LEAST_CELLS)) && cell_pixels >= LEAST_SPACING * f32(LIGHT_CELL_SIDE - 1u) {
        let first = atomicAdd(&light_cells.count, size.x * size.y);
        primitives[at].along = vec2f(vec2u(first, size.x | (size.y << 8u)));
        for (var cell = 0u; cell < size.x * size.y; cell++) {
            light_cells.cells[first + cell] = LightCell(vec2u(0u), at, (cell % size.x) | ((cell / size.x) << 8u));
        }
    }
}

@compute @workgroup_size(PAGE_SIZE)
fn cull_cell_lights(@builtin(global_invocation_id) id: vec3u) {
    if id.x < atomicLoad(&light_cells.count) {
        let cell = &light_cells.cells[id.x];
        let primitive = primitives[cell.primitive];
        let half = 1.0 / unpack_bytes(naturals(primitive.along).y);
        let middle = (2.0 * unpack_bytes(cell.place) + 1.0) * half - 1.0;
        let centre = primitive.a + primitive.b * middle.x + primitive.c * middle.y;
        cell.lights = lights_near(vec4f(centre, diagonal_of(primitive.b * half.x, primitive.c * half.y)), plane_of(primitive));
    }
}
