//! The twin of `common/rotation.wesl`.

use glam::{Mat3, Vec3, Vec4};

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
    let squared = dot3(rotation.truncate(), rotation.truncate()) + rotation.w * rotation.w;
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
    let halfway = normalize_or(start + end, side_of(start));
    cross3(start, halfway).extend(dot3(start, halfway))
}

pub fn axes_of(rotation: Vec4, scale: f32, origin: Vec3) -> Affine {
    let [x, y, z] = Vec3::AXES.map(|axis| rotate(rotation, axis * scale));
    Affine::new(Mat3::from_cols(x, y, z), origin)
}
