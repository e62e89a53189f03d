// The vertex and fragment shaders of the draws.

import package::draw::sprite::{plain_corner, plain_pixel};
import package::draw::corner::{primitive_corner, mesh_corner};
import package::draw::pixel::{primitive_pixel, solid_pixel, shadow_pixel};
import package::draw::slim::{slim_corner, slim_pixel};
import package::draw::viewport::cover_viewport;
import package::draw::resolve::resolve;
import package::draw::upsample::upsample;
