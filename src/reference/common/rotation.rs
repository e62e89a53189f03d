//! The twin of `common/rotation.wesl`.

use glam::{Mat3, Vec2, Vec3, Vec4};

use crate::shared::*;

pub const NO_ROTATION: Vec4 = Vec4::W;

pub fn compose(a: Vec4, b: Vec4) -> Vec4 {
    b * a.w
        + Vec4::new(b.w, -b.z, b.y, -b.x) * a.x
        + Vec4::new(b.z, b.w, -b.x, -b.y) * a.y
        + Vec4::new(-b.y, b.x, b.w, -b.z) * a.z
}

pub fn conjugate(rotation: Vec4) -> Vec4 {
    (-rotation).with_w(rotation.w)
}

pub fn rotate(rotation: Vec4, v: Vec3) -> Vec3 {
    compose(compose(rotation, v.extend(0.0)), conjugate(rotation)).truncate()
}

pub fn normalize_rotation(rotation: Vec4) -> Vec4 {
    let squared = dot(rotation.truncate(), rotation.truncate()) + rotation.w * rotation.w;
    if squared > 1e-30 { rotation * (1.0 / squared.sqrt()) } else { NO_ROTATION }
}

pub fn nlerp(a: Vec4, b: Vec4, t: f32) -> Vec4 {
    normalize_rotation(a + (b - a) * t)
}

pub fn axis_angle(axis: Vec3, turns: f32) -> Vec4 {
    let half = circle(turns * 0.5);
    (axis * half.y).extend(half.x)
}

pub fn from_rotation_vector(v: Vec3) -> Vec4 {
    axis_angle(normalize_or(v, Vec3::ZERO), magnitude(v))
}

pub fn rotation_between(start: Vec3, end: Vec3) -> Vec4 {
    let (sum, Vec3 { x, y, z }) = (start + end, start);
    let side = if z.abs() > 0.7 { Vec3::new(z, 0.0, -x) } else { Vec3::new(-y, x, 0.0) };
    let halfway = normalize_or(if dot(sum, sum) > 1e-8 { sum } else { side }, side);
    cross(start, halfway).extend(dot(start, halfway))
}

pub fn twist_of(rotation: Vec4) -> Vec2 {
    let (w, z) = (rotation.w, rotation.z);
    Vec2::new(w * w - z * z, (w + w) * z)
}

#[derive(Clone, Copy)]
pub struct Basis {
    pub rotation: Vec4,
    pub handedness: f32,
}

pub fn from_basis(basis: Basis, v: Vec3) -> Vec3 {
    rotate(basis.rotation, v.with_z(v.z * basis.handedness))
}

pub fn to_basis(basis: Basis, v: Vec3) -> Vec3 {
    let rotated = rotate(conjugate(basis.rotation), v);
    rotated.with_z(rotated.z * basis.handedness)
}

pub fn mirrored(turn: Vec3, handedness: f32) -> Vec3 {
    (turn * handedness).with_z(turn.z)
}

pub fn turn_basis(basis: Basis, by: Vec4) -> Basis {
    let by = mirrored(by.truncate(), basis.handedness).extend(by.w);
    Basis { rotation: compose(basis.rotation, by), ..basis }
}

pub fn axes_of(basis: Basis, scale: f32, origin: Vec3) -> Affine {
    let [x, y, z] = Vec3::AXES.map(|axis| from_basis(basis, axis * scale));
    Affine::new(Mat3::from_cols(x, y, z), origin)
}

pub fn euler_rotation(order: u32, angles: Vec3) -> Vec4 {
    let axes = [0, 2, 4].map(|shift| (order >> shift & 3) as usize);
    axes.map(|axis| axis_angle(Vec3::AXES[axis], angles[axis]))
        .into_iter()
        .fold(NO_ROTATION, compose)
}
