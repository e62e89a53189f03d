// The vertex and fragment shaders of the draws, and the kernel that lights for them.

import package::draw::sprite::{plain_corner, plain_pixel};
import package::draw::corner::primitive_corner;
import package::draw::mesh::mesh_corner;
import package::draw::pixel::{primitive_pixel, solid_pixel, shadow_pixel, shadow_opacity_pixel};
import package::draw::motion::motion_pixel;
import package::draw::light_map::light_nodes;
import package::draw::slices::write_slice_args;
import package::draw::viewport::{cover_viewport, black_pixel};
import package::draw::resolve::{cover_tiles, resolve};
import package::draw::upsample::upsample;
