// Quaternions, with the scalar last. Angles are in whole turns.

import package::shared::tables::Affine;
import package::common::math::{circle, cross3, dot3, grouped, magnitude, normalize_or, side_of};

const NO_ROTATION = vec4f(0.0, 0.0, 0.0, 1.0);

// The rotation `b` followed by `a`.
fn compose(a: vec4f, b: vec4f) -> vec4f {
    let half = b * a.w + vec4f(b.w, -b.z, b.y, -b.x) * a.x;
    return vec4f(grouped(half.xyz), grouped(half.www).x) + vec4f(b.z, b.w, -b.x, -b.y) * a.y + vec4f(-b.y, b.x, b.w, -b.z) * a.z;
}

fn conjugate(rotation: vec4f) -> vec4f {
    return vec4f(-rotation.xyz, rotation.w);
}

fn rotate(rotation: vec4f, v: vec3f) -> vec3f {
    return compose(compose(rotation, vec4f(v, 0.0)), conjugate(rotation)).xyz;
}

fn normalize_rotation(rotation: vec4f) -> vec4f {
    let squared = dot3(rotation.xyz, rotation.xyz) + rotation.w * rotation.w;
    return select(NO_ROTATION, rotation * (1.0 / sqrt(squared)), squared > 1e-30);
}

fn nlerp(a: vec4f, b: vec4f, t: f32) -> vec4f {
    return normalize_rotation(a + (b - a) * t);
}

fn axis_angle(axis: vec3f, turns: f32) -> vec4f {
    let half = circle(turns * 0.5);
    return vec4f(axis * half.y, half.x);
}

// The rotation about `v` by as many turns as `v` is long.
fn from_rotation_vector(v: vec3f) -> vec4f {
    return axis_angle(normalize_or(v, vec3f(0.0)), magnitude(v));
}

// The shortest rotation that takes one unit vector to another.
fn rotation_between(start: vec3f, end: vec3f) -> vec4f {
    let halfway = normalize_or(start + end, side_of(start));
    return vec4f(cross3(start, halfway), dot3(start, halfway));
}

fn axes_of(rotation: vec4f, scale: f32, origin: vec3f) -> Affine {
    let x = rotate(rotation, vec3f(scale, 0.0, 0.0));
    return Affine(x, rotate(rotation, vec3f(0.0, scale, 0.0)), rotate(rotation, vec3f(0.0, 0.0, scale)), origin);
}
