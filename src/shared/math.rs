//! The twin of `common/math.wesl`, and of the built-in functions that the simulation uses.

#![allow(clippy::approx_constant, clippy::excessive_precision, reason = "the shader's own digits")]

use glam::{IVec3, Mat3, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::{Affine, Decay};

pub fn dot(a: Vec3, b: Vec3) -> f32 {
    a.x * b.x + a.y * b.y + a.z * b.z
}

pub fn cross(a: Vec3, b: Vec3) -> Vec3 {
    a.yzx() * b.zxy() - a.zxy() * b.yzx()
}

pub fn mix(a: Vec3, b: Vec3, t: f32) -> Vec3 {
    a + (b - a) * t
}

pub fn saturate(x: f32) -> f32 {
    if x > 0.0 { x.min(1.0) } else { 0.0 }
}

/// WGSL's `sign`, which gives 0 for 0, unlike `signum`.
pub fn sign(x: f32) -> f32 {
    f32::from(x > 0.0) - f32::from(x < 0.0)
}

pub fn magnitude(v: Vec3) -> f32 {
    let squared = dot(v, v);
    if squared < 1e-30 { 0.0 } else { squared.sqrt() }
}

pub fn normalize_or(v: Vec3, fallback: Vec3) -> Vec3 {
    let squared = dot(v, v);
    if squared > 1e-30 { v * (1.0 / squared.sqrt()) } else { fallback }
}

pub fn side_of(axis: Vec3) -> Vec3 {
    let helper = if axis.x.abs() > 0.7 { Vec3::Z } else { Vec3::X };
    normalize_or(cross(helper, axis), helper)
}

pub fn align(v: Vec3, axis: Vec3) -> Vec3 {
    let side = side_of(axis);
    side * v.x + axis * v.y + cross(axis, side) * v.z
}

pub fn axes_of_triangle(u: Vec3, v: Vec3) -> Affine {
    let (x, z) = (normalize_or(u, Vec3::X), normalize_or(cross(u, v), Vec3::Z));
    Affine::new(glam::Mat3::from_cols(x, cross(z, x), z), Vec3::ZERO)
}

pub fn skin_at(position: Vec3) -> f32 {
    position.abs().max_element().max(4.0) * 1e-6
}

pub fn is_moving(velocity: Vec3, position: Vec3) -> bool {
    let least = skin_at(position) * 128.0;
    dot(velocity, velocity) > least * least
}

pub fn handedness_of(m: &Affine) -> f32 {
    if dot(cross(m.x.truncate(), m.y.truncate()), m.z.truncate()) < 0.0 { -1.0 } else { 1.0 }
}

pub fn add_roll(roll: Vec2, by: Vec2) -> Vec2 {
    let sum = roll.rotate(by);
    let squared = sum.length_squared();
    if squared > 1e-12 { sum * (1.0 / squared.sqrt()) } else { roll }
}

pub fn roll_of(pose: &Affine) -> Vec2 {
    let [x, y, z] = [pose.x, pose.y, pose.z].map(Vec4::truncate);
    let weight = saturate(normalize_or(z, Vec3::Y).z * 2.0);
    let cosine = normalize_or(y, Vec3::Y).y;
    let aside = (-cosine).max(0.0) * (1.0 - weight);
    let sine = normalize_or(x, Vec3::ZERO).y * handedness_of(pose) + aside;
    add_roll(Vec2::X, Vec2::new(cosine, sine) * weight + Vec2::X * (1.0 - weight))
}

pub fn transform_gradient(m: &Affine, gradient: Vec3) -> Vec3 {
    [m.x, m.y, m.z].map(|axis| dot(axis.truncate(), gradient)).into()
}

pub fn sane(v: [f32; 3]) -> Vec3 {
    v.map(|x| if x.abs() < 1e18 { x } else { 0.0 }).into()
}

pub fn invert(m: &Affine) -> Affine {
    let [x, y, z, origin] = [m.x, m.y, m.z, m.origin].map(Vec4::truncate);
    let rows = Mat3::from_cols(cross(y, z), cross(z, x), cross(x, y));
    let volume = dot(x, rows.x_axis);
    let linear = rows.transpose() * if volume.abs() > 1e-30 { 1.0 / volume } else { 0.0 };
    Affine::new(linear, -transform_vector(&Affine::new(linear, Vec3::ZERO), origin))
}

pub fn transform_vector(m: &Affine, v: Vec3) -> Vec3 {
    (m.x * v.x + m.y * v.y + m.z * v.z).truncate()
}

pub fn transform_point(m: &Affine, p: Vec3) -> Vec3 {
    transform_vector(m, p) + m.origin.truncate()
}

pub fn integers(whole: Vec3) -> IVec3 {
    (whole + 12582912.0).to_array().map(|x| x.to_bits().wrapping_sub(0x4b40_0000) as i32).into()
}

pub fn circle(turns: f32) -> Vec2 {
    let x = (turns - (turns + 0.5).floor()) * 3.1415927;
    let q = x * x;
    let sine_tail = -1.984127e-4 + q * (2.7557319e-6 + q * -2.4605e-8);
    let sine = x * (1.0 + q * (-0.16666667 + q * (8.333334e-3 + q * sine_tail)));
    let cosine_tail = -1.3888889e-3 + q * (2.4801587e-5 + q * (-2.755732e-7 + q * 2.06e-9));
    let cosine = 1.0 + q * (-0.5 + q * (4.1666668e-2 + q * cosine_tail));
    Vec2::new((cosine - sine) * (cosine + sine), 2.0 * (sine * cosine))
}

pub fn cube_root(x: f32) -> f32 {
    let safe = x.max(1e-18);
    let mut y = f32::from_bits(0x54a2_fa8c - safe.to_bits() / 3);
    for _ in 0..3 {
        y *= (4.0 - (safe * y) * (y * y)) * 0.33333334;
    }
    (x * (y * y)).min(1.0)
}

fn decay_series(x: f32) -> f32 {
    let tail = 1.3888889e-3 + x * (-1.984127e-4 + x * (2.4801587e-5 + x * -2.5e-6));
    0.5 + x * (-0.16666667 + x * (4.1666668e-2 + x * (-8.333334e-3 + x * tail)))
}

pub fn decay_over(x: f32) -> Decay {
    if x < 0.7 {
        let second = decay_series(x);
        let first = 1.0 - x * second;
        return Decay { kept: 1.0 - x * first, first, second };
    }
    let bounded = x.min(40.0);
    let halvings = (bounded * 1.442695).floor();
    let rest = bounded - halvings * 0.6931472;
    let halved = f32::from_bits((127 - halvings as u32) << 23);
    let kept = (1.0 - rest * (1.0 - rest * decay_series(rest))) * halved;
    let inverse = 1.0 / x;
    let first = (1.0 - kept) * inverse;
    Decay { kept, first, second: (1.0 - first) * inverse }
}

pub fn logarithm(x: f32) -> f32 {
    let exponent = x.to_bits().wrapping_sub(0x3f35_04f3) as i32 >> 23;
    let mantissa = f32::from_bits(x.to_bits().wrapping_sub((exponent << 23) as u32));
    let s = (mantissa - 1.0) * (1.0 / (mantissa + 1.0));
    let q = s * s;
    exponent as f32 * 0.6931472 + s * (2.0 + q * (0.6666667 + q * (0.4 + q * 0.2857143)))
}

pub fn multiply_high(a: u32, b: u32) -> u32 {
    ((u64::from(a) * u64::from(b)) >> 32) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn max_error(error_at: impl Fn(f32) -> f64) -> f64 {
        (0..=10_000).map(|i| error_at(i as f32 / 10_000.0).abs()).fold(0.0, f64::max)
    }

    #[test]
    fn the_polynomials_agree_with_the_standard_library() {
        let angle = |t| f64::from(t) * std::f64::consts::TAU;
        assert!(max_error(|t| f64::from(circle(t).x) - angle(t).cos()) < 6e-7);
        assert!(max_error(|t| f64::from(circle(t).y) - angle(t).sin()) < 6e-7);
        assert!(max_error(|t| f64::from(cube_root(t)) - f64::from(t).cbrt()) < 5e-7);
        assert!(max_error(|t| f64::from(logarithm(t + 1e-4)) - f64::from(t + 1e-4).ln()) < 2e-6);
        for scale in [0.01, 1.0, 50.0, 1e5] {
            let x = |t: f32| (t + 1e-2) * scale;
            let kept = |t| (-f64::from(x(t))).exp();
            let first = |t| (1.0 - kept(t)) / f64::from(x(t));
            let second = |t| (1.0 - first(t)) / f64::from(x(t));
            assert!(max_error(|t| f64::from(decay_over(x(t)).kept) - kept(t)) < 2e-7);
            assert!(max_error(|t| f64::from(decay_over(x(t)).first) / first(t) - 1.0) < 5e-7);
            assert!(max_error(|t| f64::from(decay_over(x(t)).second) / second(t) - 1.0) < 1e-6);
        }
    }

    #[test]
    fn short_floats_keep_twelve_bits_and_simple_numbers_exactly() {
        use crate::shared::{from_short, to_short};
        for exact in [0.0, 3.0 / 67_108_864.0, 0.25, 0.5, 1.0, 1.5, 5.0, 65520.0] {
            assert_eq!(from_short(to_short(exact)), exact);
        }
        assert_eq!(to_short(f32::INFINITY), 0xffff);
        let relative = |t: f32| f64::from(from_short(to_short(t + 1e-3)) / (t + 1e-3)) - 1.0;
        assert!(max_error(relative) <= 1.0 / 4096.0);
    }
}
