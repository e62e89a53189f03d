// Packing numbers into the bytes or the halves of a word, and back.

fn portable_pack_4x_i8(v: vec4i) -> u32 {
    return portable_pack_4x_u8(bitcast<vec4u>(v));
}

fn portable_pack_4x_u8(v: vec4u) -> u32 {
    return (v.x & 0xffu) | ((v.y & 0xffu) << 8u) | ((v.z & 0xffu) << 16u) | (v.w << 24u);
}

fn portable_pack_4x_i8_clamp(v: vec4i) -> u32 {
    return portable_pack_4x_i8(min(max(v, vec4i(-128)), vec4i(127)));
}

fn portable_pack_4x_u8_clamp(v: vec4u) -> u32 {
    return portable_pack_4x_u8(min(v, vec4u(255u)));
}

fn portable_unpack_4x_i8(bits: u32) -> vec4i {
    return bitcast<vec4i>(vec4u(bits << 24u, bits << 16u, bits << 8u, bits)) >> vec4u(24u);
}

fn portable_unpack_4x_u8(bits: u32) -> vec4u {
    return vec4u(bits, bits >> 8u, bits >> 16u, bits >> 24u) & vec4u(0xffu);
}

fn portable_dot_4_i8_packed(a: u32, b: u32) -> i32 {
    return dot(portable_unpack_4x_i8(a), portable_unpack_4x_i8(b));
}

fn portable_dot_4_u8_packed(a: u32, b: u32) -> u32 {
    return dot(portable_unpack_4x_u8(a), portable_unpack_4x_u8(b));
}

fn step_within(x: f32, least: f32, steps: f32) -> i32 {
    return i32(floor(0.5 + steps * min(max(x, least), 1.0)));
}

fn pack_bytes(v: vec4f, least: f32, steps: f32) -> u32 {
    let low = vec2i(step_within(v.x, least, steps), step_within(v.y, least, steps));
    return portable_pack_4x_i8(vec4i(low, step_within(v.z, least, steps), step_within(v.w, least, steps)));
}

fn pack_halves(v: vec2f, least: f32, steps: f32) -> u32 {
    return bitcast<u32>((step_within(v.x, least, steps) & 0xffff) | (step_within(v.y, least, steps) << 16u));
}

fn exact_pack_4x8_unorm(v: vec4f) -> u32 {
    return pack_bytes(v, 0.0, 255.0);
}

fn exact_pack_4x8_snorm(v: vec4f) -> u32 {
    return pack_bytes(v, -1.0, 127.0);
}

fn exact_pack_2x16_unorm(v: vec2f) -> u32 {
    return pack_halves(v, 0.0, 65535.0);
}

fn exact_pack_2x16_snorm(v: vec2f) -> u32 {
    return pack_halves(v, -1.0, 32767.0);
}

fn exact_unpack_4x8_unorm(bits: u32) -> vec4f {
    return vec4f(portable_unpack_4x_u8(bits)) / 255.0;
}

fn exact_unpack_4x8_snorm(bits: u32) -> vec4f {
    return max(vec4f(portable_unpack_4x_i8(bits)) / 127.0, vec4f(-1.0));
}

fn exact_unpack_2x16_unorm(bits: u32) -> vec2f {
    return vec2f(vec2u(bits & 0xffffu, bits >> 16u)) / 65535.0;
}

fn exact_unpack_2x16_snorm(bits: u32) -> vec2f {
    return max(vec2f(bitcast<vec2i>(vec2u(bits << 16u, bits)) >> vec2u(16u)) / 32767.0, vec2f(-1.0));
}

// Rounds to the nearest half float, or to the even one of two. The largest is 65,504.
fn to_half(x: f32) -> u32 {
    let bits = bitcast<u32>(min(abs(x), 65504.0));
    let normal = (bits - 0x38000000u + 0xfffu + ((bits >> 13u) & 1u)) >> 13u;
    let subnormal = bitcast<u32>(i32(round(min(abs(x), 1.0) * 16777216.0)));
    let size = select(normal, subnormal, bits < 0x38800000u);
    return size | select(0u, 0x8000u, (x < 0.0) & (size != 0u));
}

fn from_half(half: u32) -> f32 {
    let bits = half & 0x7fffu;
    let size = select(bitcast<f32>((bits << 13u) + 0x38000000u), f32(bits) * 5.9604645e-8, bits < 0x400u);
    return select(size, -size, (half & 0x8000u) != 0u);
}

fn portable_pack_2x16_float(v: vec2f) -> u32 {
    return to_half(v.x) | (to_half(v.y) << 16u);
}

fn portable_unpack_2x16_float(bits: u32) -> vec2f {
    return vec2f(from_half(bits), from_half(bits >> 16u));
}

fn portable_quantize_to_f16(x: f32) -> f32 {
    return from_half(to_half(x));
}
