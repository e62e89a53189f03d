//! The twin of `common/packing.wesl`, and reading and writing records in buffers of words.

use bytemuck::Pod;
use glam::{UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};

use super::{integers, normalize_or, word_count};

const SHORT_BIAS: u32 = 111 << 23;
const LEAST_NORMAL: f32 = 1.0 / 32768.0;

/// A 16-bit float without a sign: 5 bits of exponent and 11 of mantissa, up to 65520. Below 2^-15
/// it is subnormal, in steps of 2^-26.
pub fn to_short(x: f32) -> u32 {
    let bounded = if x.is_nan() { 0.0 } else { x }.clamp(0.0, 65520.0);
    (bounded.max(0.5 * (bounded + LEAST_NORMAL)).to_bits() - SHORT_BIAS + 0x800) >> 12
}

pub fn from_short(short: u32) -> f32 {
    let normal = f32::from_bits((short << 12) + SHORT_BIAS);
    normal.min(2.0 * normal - LEAST_NORMAL)
}

pub fn pack_pair(a: f32, b: f32) -> u32 {
    to_short(a) | to_short(b) << 16
}

pub fn unpack_pair(pair: u32) -> Vec2 {
    Vec2::new(from_short(pair & 0xffff), from_short(pair >> 16))
}

pub fn pack_color(color: Vec4) -> UVec2 {
    UVec2::new(pack_pair(color.x, color.y), pack_pair(color.z, color.w))
}

pub fn unpack_color(pairs: UVec2) -> Vec4 {
    (unpack_pair(pairs.x), unpack_pair(pairs.y)).into()
}

pub fn pack_normal(normal: Vec3) -> u32 {
    let steps = integers((normal * 511.0 + 511.5).floor()).as_uvec3();
    steps.x | steps.y << 10 | steps.z << 20
}

pub fn unpack_normal(bits: u32) -> Vec3 {
    normalize_or((UVec3::new(bits, bits >> 10, bits >> 20) & 1023).as_vec3() - 511.0, Vec3::Y)
}

pub fn pack_vector(v: Vec3) -> u32 {
    let exponent = (v.abs().max_element().to_bits() >> 23).clamp(111, 142);
    let scaled = (v * f32::from_bits((261 - exponent) << 23) + 0.5).floor();
    let steps = integers(scaled.map(|x| x.clamp(-256.0, 255.0))).as_uvec3() & 511;
    steps.x | steps.y << 9 | steps.z << 18 | (exponent - 111) << 27
}

pub fn unpack_vector(bits: u32) -> Vec3 {
    let steps = [23, 14, 5].map(|shift| ((bits << shift) as i32 >> 23) as f32);
    Vec3::from(steps) * f32::from_bits(((bits >> 27) + 104) << 23)
}

/// The record that starts at the word `at`.
pub fn load_record<T: Pod>(words: &[impl Pod], at: u32) -> T {
    bytemuck::pod_read_unaligned(&bytemuck::cast_slice(&words[at as usize..])[..size_of::<T>()])
}

/// Appends a record, padded to whole words, and returns where it starts.
pub fn push_record<T: Pod>(words: &mut Vec<UVec4>, record: &T) -> u32 {
    let at = words.len();
    words.resize(at + word_count::<T>() as usize, UVec4::ZERO);
    let bytes = bytemuck::bytes_of(record);
    bytemuck::cast_slice_mut(&mut words[at..])[..bytes.len()].copy_from_slice(bytes);
    at as u32
}
