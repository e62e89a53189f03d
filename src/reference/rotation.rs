//! The twin of `rotation.wgsl`.

use glam::{Mat3, Vec3, Vec4};

use super::math::{circle, inner, magnitude, outer, side_of, unit_or};
use crate::program::records::Affine;

pub const NO_TURN: Vec4 = Vec4::W;

pub fn compose(a: Vec4, b: Vec4) -> Vec4 {
    b * a.w
        + Vec4::new(b.w, -b.z, b.y, -b.x) * a.x
        + Vec4::new(b.z, b.w, -b.x, -b.y) * a.y
        + Vec4::new(-b.y, b.x, b.w, -b.z) * a.z
}

pub fn undo(turn: Vec4) -> Vec4 {
    (-turn).with_w(turn.w)
}

pub fn rotate(turn: Vec4, v: Vec3) -> Vec3 {
    compose(compose(turn, v.extend(0.0)), undo(turn)).truncate()
}

pub fn unit_turn(turn: Vec4) -> Vec4 {
    let squared = inner(turn.truncate(), turn.truncate()) + turn.w * turn.w;
    if squared > 1e-30 { turn * (1.0 / squared.sqrt()) } else { NO_TURN }
}

pub fn blend_turns(a: Vec4, b: Vec4, t: f32) -> Vec4 {
    unit_turn(a + (b - a) * t)
}

pub fn turn_about(axis: Vec3, turns: f32) -> Vec4 {
    let half = circle(turns * 0.5);
    (axis * half.y).extend(half.x)
}

pub fn turn_by(v: Vec3) -> Vec4 {
    turn_about(unit_or(v, Vec3::ZERO), magnitude(v))
}

pub fn turn_between(start: Vec3, end: Vec3) -> Vec4 {
    let halfway = unit_or(start + end, side_of(start));
    outer(start, halfway).extend(inner(start, halfway))
}

pub fn axes_of(turn: Vec4, scale: f32, origin: Vec3) -> Affine {
    let [x, y, z] = Vec3::AXES.map(|axis| rotate(turn, axis * scale));
    Affine::new(Mat3::from_cols(x, y, z), origin)
}
