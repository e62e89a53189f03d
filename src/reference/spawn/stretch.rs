//! The twin of `spawn/stretch.wesl`.

use glam::{Mat3, Vec3, Vec3Swizzles, Vec4};

use crate::shared::*;

const FLAT: f32 = 1e-6;
const THIN: f32 = 1e-4;
pub const EVEN: f32 = 1.005;

#[derive(Default)]
pub struct Stretch {
    pub axes: Affine,
    pub normals: Affine,
    pub spans: Vec3,
}

pub fn columns(m: &Affine) -> [Vec3; 3] {
    [m.x, m.y, m.z].map(Vec4::truncate)
}

pub fn from_columns([x, y, z]: [Vec3; 3]) -> Affine {
    Affine::new(Mat3::from_cols(x, y, z), Vec3::ZERO)
}

pub fn lengths(m: &Affine) -> Vec3 {
    columns(m).map(magnitude).into()
}

fn across_both(a: Vec3, b: Vec3) -> Vec3 {
    normalize_or(cross(a, b), side_of(normalize_or(if a == Vec3::ZERO { b } else { a }, Vec3::Y)))
}

pub fn stretch_of(m: &Affine, extent: Vec3, handedness: f32) -> Stretch {
    let lengths = lengths(m) * extent.abs();
    let longest = lengths.max_element();
    let is_flat = lengths.cmplt(Vec3::splat(longest * FLAT));
    let scale = Vec3::select(is_flat, Vec3::ZERO, extent * (1.0 / longest.max(1e-20)));
    let mut all = [0, 1, 2].map(|i| columns(m)[i] * scale[i]);
    for i in (0..3).filter(|&i| is_flat.test(i)) {
        all[i] = across_both(all[(i + 1) % 3], all[(i + 2) % 3]) * (handedness * THIN);
    }
    let ([x, y, z], axes) = (all, from_columns(all));
    let side = handedness_of(&axes);
    let normals = from_columns([cross(y, z) * side, cross(z, x) * side, cross(x, y) * side]);
    Stretch { axes, normals, spans: Vec3::from(!is_flat) }
}

fn greatest_gain(m: &Affine, reach: Vec3) -> f32 {
    let [x, y, z] = columns(m);
    let skew = Vec3::new(dot(y, z), dot(z, x), dot(x, y)).abs() * (reach.yzx() * reach.zxy());
    let squared_lengths = Vec3::new(dot(x, x), dot(y, y), dot(z, z));
    (squared_lengths * (reach * reach) + (skew.yzx() + skew.zxy())).max_element().sqrt()
}

impl Stretch {
    pub fn is_similarity(&self) -> bool {
        lengths(&self.axes).min_element() * EVEN >= greatest_gain(&self.axes, Vec3::ONE)
    }

    pub fn area_share(&self, normal: Vec3, reach: Vec3) -> f32 {
        let most = greatest_gain(&self.normals, reach * self.spans);
        let gain = magnitude(transform_vector(&self.normals, normal));
        if most > 0.0 { (gain * (EVEN * (1.0 / most))).min(1.0) } else { 1.0 }
    }
}
