// Quaternions, with the scalar last. Angles are in whole turns.

import package::shared::tables::Affine;
import package::common::math::{circle, magnitude, normalize_or};

const NO_ROTATION = vec4f(0.0, 0.0, 0.0, 1.0);

// The rotation `b` followed by `a`.
fn compose(a: vec4f, b: vec4f) -> vec4f {
    let half = b * a.w + vec4f(b.w, -b.z, b.y, -b.x) * a.x;
    return vec4f(half.xyz, half.www.x) + vec4f(b.z, b.w, -b.x, -b.y) * a.y + vec4f(-b.y, b.x, b.w, -b.z) * a.z;
}

fn conjugate(rotation: vec4f) -> vec4f {
    return vec4f(-rotation.xyz, rotation.w);
}

fn rotate(rotation: vec4f, v: vec3f) -> vec3f {
    return compose(compose(rotation, vec4f(v, 0.0)), conjugate(rotation)).xyz;
}

fn normalize_rotation(rotation: vec4f) -> vec4f {
    let squared = dot(rotation.xyz, rotation.xyz) + rotation.w * rotation.w;
    return select(NO_ROTATION, rotation * (1.0 / sqrt(squared)), squared > 1e-30);
}

fn nlerp(a: vec4f, b: vec4f, t: f32) -> vec4f {
    return normalize_rotation(a + (b - a) * t);
}

fn axis_angle(axis: vec3f, turns: f32) -> vec4f {
    let half = circle(turns * 0.5);
    return vec4f(axis * half.y, half.x);
}

// `order` has two bits for each axis, the first lowest.
fn euler_rotation(order: u32, angles: vec3f) -> vec4f {
    var rotation = NO_ROTATION;
    for (var i = 0u; i < 3u; i++) {
        let axis = vec3f(vec3u((order >> (2u * i)) & 3u) == vec3u(0u, 1u, 2u));
        rotation = compose(rotation, axis_angle(axis, dot(angles, axis)));
    }
    return rotation;
}

// The rotation about `v` by as many turns as `v` is long.
fn from_rotation_vector(v: vec3f) -> vec4f {
    return axis_angle(normalize_or(v, vec3f(0.0)), magnitude(v));
}

// The shortest rotation that takes one unit vector to another. A half turn is about Z, as in 2D,
// and for Z itself about Y.
fn rotation_between(start: vec3f, end: vec3f) -> vec4f {
    let sum = start + end;
    let side = select(vec3f(-start.y, start.x, 0.0), vec3f(start.z, 0.0, -start.x), abs(start.z) > 0.7);
    let halfway = normalize_or(select(side, sum, dot(sum, sum) > 1e-8), side);
    return vec4f(cross(start, halfway), dot(start, halfway));
}

// A rotation's part about Z, as `add_roll` takes it.
fn twist_of(rotation: vec4f) -> vec2f {
    return vec2f(rotation.w * rotation.w - rotation.z * rotation.z, (rotation.w + rotation.w) * rotation.z);
}

// Unit axes. In a mirrored instance the handedness is -1, which reverses their Z.
struct Basis {
    rotation: vec4f,
    handedness: f32,
}

fn from_basis(basis: Basis, v: vec3f) -> vec3f {
    return rotate(basis.rotation, vec3f(v.xy, v.z * basis.handedness));
}

fn to_basis(basis: Basis, v: vec3f) -> vec3f {
    let rotated = rotate(conjugate(basis.rotation), v);
    return vec3f(rotated.xy, rotated.z * basis.handedness);
}

// A rotation vector, or a quaternion's vector part, as it is in axes of that handedness.
fn mirrored(turn: vec3f, handedness: f32) -> vec3f {
    return vec3f(turn.xy * handedness, turn.z);
}

// The axes after a rotation about themselves.
fn turn_basis(basis: Basis, by: vec4f) -> Basis {
    return Basis(compose(basis.rotation, vec4f(mirrored(by.xyz, basis.handedness), by.w)), basis.handedness);
}

fn axes_of(basis: Basis, scale: f32, origin: vec3f) -> Affine {
    let x = from_basis(basis, vec3f(scale, 0.0, 0.0));
    return Affine(x, from_basis(basis, vec3f(0.0, scale, 0.0)), from_basis(basis, vec3f(0.0, 0.0, scale)), origin);
}
