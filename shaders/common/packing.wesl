// Packing floats, colours and normals into fewer bits.

import package::common::math::{UP, integers, normalize_or, small_floats};

fn floats(word: vec4u) -> vec4f {
    return bitcast<vec4f>(word);
}

// The bits that a float of a particle's state is kept as. GPUs differ in the sign of a zero and in
// what they make of subnormal numbers, so anything under 2^-50 becomes 0 long before that can matter.
fn stored_bits(x: f32) -> u32 {
    return select(bitcast<u32>(x), 0u, abs(x) < 8.881784e-16);
}

// A short float has 16 bits and no sign: 5 of exponent and 11 of mantissa, up to 65520. Below 2^-15
// it is subnormal, in steps of 2^-26, since a tiny alpha may belong to a bright colour.
// `pack2x16float` won't do, since it rounds as the driver likes and needs a capability.
const SHORT_BIAS = 111u << 23u;
const LEAST_NORMAL = 3.0517578e-5;

fn to_short(x: f32) -> u32 {
    let bounded = clamp(x, 0.0, 65520.0);
    let bits = bitcast<u32>(max(bounded, 0.5 * (bounded + LEAST_NORMAL)));
    return (bits - SHORT_BIAS + 0x800u) >> 12u;
}

fn from_short(short: u32) -> f32 {
    let normal = bitcast<f32>((short << 12u) + SHORT_BIAS);
    return min(normal, 2.0 * normal - LEAST_NORMAL);
}

fn pack_pair(a: f32, b: f32) -> u32 {
    return to_short(a) | (to_short(b) << 16u);
}

fn unpack_pair(pair: u32) -> vec2f {
    return vec2f(from_short(pair & 0xffffu), from_short(pair >> 16u));
}

fn pack_color(color: vec4f) -> vec2u {
    return vec2u(pack_pair(color.r, color.g), pack_pair(color.b, color.a));
}

fn unpack_color(pairs: vec2u) -> vec4f {
    return vec4f(unpack_pair(pairs.x), unpack_pair(pairs.y));
}

// Each axis gets ten bits.
fn pack_normal(normal: vec3f) -> u32 {
    let steps = bitcast<vec3u>(integers(floor(normal * 511.0 + 511.5)));
    return steps.x | (steps.y << 10u) | (steps.z << 20u);
}

fn unpack_normal(bits: u32) -> vec3f {
    return normalize_or(vec3f(vec3u(bits, bits >> 10u, bits >> 20u) & vec3u(1023u)) - 511.0, UP);
}

// Each axis gets nine bits, and they share an exponent of five.
fn pack_vector(v: vec3f) -> u32 {
    let reach = abs(v);
    let exponent = clamp(bitcast<u32>(max(max(reach.x, reach.y), reach.z)) >> 23u, 111u, 142u);
    let scaled = clamp(floor(v * bitcast<f32>((261u - exponent) << 23u) + 0.5), vec3f(-256.0), vec3f(255.0));
    let steps = bitcast<vec3u>(integers(scaled)) & vec3u(511u);
    return steps.x | (steps.y << 9u) | (steps.z << 18u) | ((exponent - 111u) << 27u);
}

fn unpack_vector(bits: u32) -> vec3f {
    let steps = bitcast<vec3i>(vec3u(bits) << vec3u(23u, 14u, 5u)) >> vec3u(23u);
    return vec3f(steps) * bitcast<f32>(((bits >> 27u) + 104u) << 23u);
}

fn unpack_bytes(pair: u32) -> vec2f {
    return small_floats(vec2u(pair, pair >> 8u) & vec2u(0xffu));
}
