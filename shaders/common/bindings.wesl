// The buffers that all stages share. A word is 16 bytes.
//
// Bindings have no numbers here. The host numbers those that a variant uses, and binds them by name.

import package::shared::emitter::EmitterParams;
import package::view::bindings::view;

// One row for each emitter that is loaded.
var<storage> emitter_params: array<EmitterParams>;
// Curves, sampling rules, palettes and forces, which the rows point into.
var<storage> param_table: array<vec4u>;
// Vector fields, collision grids and meshes.
var<storage> grid_data: array<vec4u>;
// What the host wrote for this pass. It begins with `Sections`.
var<storage> pass_data: array<vec4u>;
// What each particle's layers and custom code need in one view.
@if(view) var<storage, read_write> material_values: array<vec4u>;
@if(!view) var<storage> material_values: array<vec4u>;

// Exact arithmetic ORs this into each result: see `src/wgsl/lower.rs`. It must be set before the
// first, from a buffer, so that no compiler can know that it is 0.
var<private> guard_zero: u32;

@if(step) var<storage, read_write> pool: array<vec4u>;
@if(!step) var<storage> pool: array<vec4u>;
