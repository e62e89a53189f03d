// Directions and positions on the screen, whatever the projection's handedness.

import package::common::math::normalize_or;
import package::view::bindings::view;
import package::view::projection::{plane_at, project};

fn screen_right() -> vec3f {
    return vec3f(sign(view.pixel_scale.x), 0.0, 0.0);
}

fn screen_up() -> vec3f {
    return vec3f(0.0, -sign(view.pixel_scale.y), 0.0);
}

fn screen_back() -> vec3f {
    return vec3f(0.0, 0.0, -view.forward);
}

// The cross product by which right and up give back.
fn screen_cross(a: vec3f, b: vec3f) -> vec3f {
    return cross(a, b) * (screen_right().x * screen_up().y * screen_back().z);
}

fn is_perspective() -> bool {
    return view.w_row.x != 0.0;
}

// A sun is infinitely far, so what is before its map's near plane casts a shadow too.
fn has_no_near_plane() -> bool {
    return view.casts_shadows != 0u && !is_perspective();
}

fn towards_camera(point: vec3f) -> vec3f {
    return select(screen_back(), normalize_or(-point, screen_back()), is_perspective());
}

fn direction_in_view(world: vec3f) -> vec3f {
    return normalize_or(view.to_view * world, vec3f(0.0));
}

fn w_at(point: vec3f) -> f32 {
    return view.w_row.x * point.z + view.w_row.y;
}

// A point's pixel times its w.
fn scaled_pixel(point: vec3f) -> vec2f {
    return view.pixel_scale * point.xy + view.pixel_shift * point.z + view.pixel_offset;
}

// The point in view space that a pixel shows at that z.
fn unproject(pixel: vec2f, z: f32) -> vec3f {
    let w = view.w_row.x * z + view.w_row.y;
    return vec3f((pixel * w - view.pixel_shift * z - view.pixel_offset) / view.pixel_scale, z);
}

// The point that a depth buffer's value stands for. At infinity it is merely very far.
fn point_of_depth(pixel: vec2f, depth: f32) -> vec3f {
    let base = unproject(pixel, 0.0);
    let slope = dot(view.depth_row.xyz, unproject(pixel, 1.0) - base) - depth * view.w_row.x;
    let z = (depth * view.w_row.y - plane_at(view.depth_row, base)) / slope;
    return unproject(pixel, select(1e12 * view.forward, z, abs(slope) > 1e-20));
}

fn reaches(plane: vec4f, sphere: vec4f) -> bool {
    return plane_at(plane, sphere.xyz) + sphere.w * length(plane.xyz) >= 0.0;
}

// `sphere` is a centre and a radius.
fn is_in_view(sphere: vec4f) -> bool {
    let w = vec4f(0.0, 0.0, view.w_row);
    let x = vec4f(view.pixel_scale.x, 0.0, view.pixel_shift.x, view.pixel_offset.x);
    let y = vec4f(0.0, view.pixel_scale.y, view.pixel_shift.y, view.pixel_offset.y);
    return reaches(x, sphere) && reaches(w * view.viewport.x - x, sphere)
        && reaches(y, sphere) && reaches(w * view.viewport.y - y, sphere)
        && reaches(select(w - view.depth_row, view.depth_row, view.is_reversed != 0u), sphere)
        && (has_no_near_plane() || reaches(select(view.depth_row, w - view.depth_row, view.is_reversed != 0u), sphere));
}

// The least and the greatest pixel of the viewport that a sphere may cover.
fn screen_bounds(sphere: vec4f) -> vec4f {
    let depth = vec3f(0.0, 0.0, sphere.w * view.forward);
    let near = project(sphere.xyz - depth, sphere.w);
    let far = project(sphere.xyz + depth, sphere.w);
    let low = min(near.centre - near.radius, far.centre - far.radius) - 1.0;
    let high = max(near.centre + near.radius, far.centre + far.radius) + 1.0;
    let whole = vec4f(0.0, 0.0, view.viewport);
    return select(whole, clamp(vec4f(low, high), vec4f(0.0), whole.zwzw), w_at(sphere.xyz - depth) > 1e-12);
}
