// What kernels and draws both ask of a primitive. `src/shared/layout/view.rs` says what its fields hold for each role.

import package::shared::material::{ROLE_DECAL, ROLE_MESH, ROLE_RIBBON, MaterialFlags, has_clip, has_custom_fragment,
    has_gradient, has_layers};
import package::shared::view::Primitive;
import package::common::bindings::emitter_params;
import package::common::math::normalize_or;
import package::view::bindings::view;
import package::view::screen::w_at;

// A primitive whose distance varies by less than this share takes one choice of mip levels.
const EVEN_DEPTH = 0.05;

// How far a parallelogram's corners are from its centre.
fn diagonal_of(b: vec3f, c: vec3f) -> f32 {
    return max(length(b + c), length(b - c));
}

fn longest_axis(mesh: Primitive) -> f32 {
    return max(max(length(mesh.b), length(mesh.c)), max(length(mesh.d), 1e-30));
}

// With these, a particle's colour doesn't tell how bright or how opaque its pixels are.
fn is_reshaped(flags: MaterialFlags) -> bool {
    return has_clip(flags) || has_custom_fragment(flags) || has_layers(flags) || has_gradient(flags);
}

fn bounding_sphere(primitive: Primitive, role: u32) -> vec4f {
    if role == ROLE_RIBBON {
        return vec4f((primitive.a + primitive.c) * 0.5, distance(primitive.a, primitive.c) * 0.5 + max(length(primitive.b), length(primitive.d)));
    }
    if role == ROLE_MESH {
        return vec4f(primitive.a, longest_axis(primitive) * primitive.along.y);
    }
    return vec4f(primitive.a, diagonal_of(primitive.b, primitive.c) + select(0.0, length(primitive.d), role == ROLE_DECAL));
}

// The unit normal of a billboard's plane, which a streak isn't lit by.
fn plane_of(primitive: Primitive) -> vec3f {
    return normalize_or(cross(primitive.b, primitive.c), vec3f(0.0));
}

// Whether a primitive that reaches so far in depth from its centre has pixels of about one size.
fn is_even_within(centre: vec3f, depth: f32) -> bool {
    return abs(view.w_row.x) * depth < EVEN_DEPTH * w_at(centre);
}

fn is_even_billboard(primitive: Primitive) -> bool {
    return is_even_within(primitive.a, abs(primitive.b.z) + abs(primitive.c.z));
}

// The least source alpha that a clip shows, the slope from there, and the greatest opacity.
fn clip_at(row: u32, alpha: f32) -> vec3f {
    let render = &emitter_params[row].render;
    let at = vec2f(alpha, 1.0);
    let least = dot(render.clip_min, at);
    return vec3f(least, 1.0 / max(min(dot(render.clip_width, at), 1.0 - least), 1e-4), dot(render.clip_scale, at));
}
