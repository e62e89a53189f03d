// The kernels that read particles as they are shown, for a view's draws and for the host.

import package::view::billboard::build_primitives;
import package::view::ribbon_segment::build_ribbons;
import package::view::ribbon_lod::merge_ribbons;
import package::view::splat::{clear_splats, mark_sprite_occluders};
import package::view::cull::cull;
import package::view::fill::{mark_primitive_occluders, fill_histogram, fill_cutoff, fill_fade};
import package::view::material_values::evaluate_materials;
import package::view::faces::build_faces;
import package::view::motion::measure_motion;
import package::view::ties::write_tie_keys;
import package::view::indirect_args::{write_indirect_args, list_lights};
import package::readback::stats::gather_stats;
import package::readback::inspect::inspect;
import package::readback::exports::{count_exports, sum_exports, write_exports};
import package::view::light_grid::{measure_light_grids, allot_light_grids, cull_cell_lights};
