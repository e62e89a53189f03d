// Shaders for draws whose materials need neither a primitive's axes nor its particle's age. Passing
// half as much between the stages makes small primitives about a third cheaper.

import package::shared::material::MaterialFlags;
import package::draw::corner::{Corner, nth_corner};
import package::draw::pixel::blended_pixel;
import package::view::screen::scaled_pixel;

struct SlimCorner {
    @builtin(position) position: vec4f,
    @location(0) offset_and_half: vec4f,
    @location(1) reach_along_fade: vec4f,
    @location(2) color: vec4f,
    @location(3) in_view: vec4f,
    @location(4) @interpolate(flat, either) density_and_glow: vec4f,
    @location(5) @interpolate(flat, either) ids: vec3u,
    @location(6) @interpolate(flat, either) flags: MaterialFlags,
    @location(7) ends: vec4f,
}

@vertex
fn slim_corner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> SlimCorner {
    let whole = nth_corner(vertex, instance);
    return SlimCorner(whole.position, whole.offset_and_half, whole.reach_along_fade, whole.color, whole.in_view, whole.density_and_glow, whole.ids, whole.flags, whole.ends);
}

@fragment
fn slim_pixel(slim: SlimCorner) -> @location(0) vec4f {
    var corner: Corner;
    corner.offset_and_half = slim.offset_and_half;
    corner.reach_along_fade = slim.reach_along_fade;
    corner.color = slim.color;
    corner.in_view = slim.in_view;
    corner.right.w = scaled_pixel(slim.in_view.xyz).x;
    corner.up.w = scaled_pixel(slim.in_view.xyz).y;
    corner.density_and_glow = slim.density_and_glow;
    corner.ids = slim.ids;
    corner.flags = slim.flags;
    corner.ends = slim.ends;
    return blended_pixel(corner);
}
