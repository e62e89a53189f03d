// Vectors, transforms, and series that are cheaper than the exact built-in functions.

import package::shared::emitter::Decay;
import package::shared::tables::Affine;

const UP = vec3f(0.0, 1.0, 0.0);
const TAU = 6.2831855;

// A square so small may be subnormal, which some drivers take for 0.
fn magnitude(v: vec3f) -> f32 {
    let squared = dot(v, v);
    return select(sqrt(squared), 0.0, squared < 1e-30);
}

fn normalize_or(v: vec3f, fallback: vec3f) -> vec3f {
    let squared = dot(v, v);
    return select(fallback, v * (1.0 / sqrt(squared)), squared > 1e-30);
}

// Some unit vector at right angles to another.
fn side_of(axis: vec3f) -> vec3f {
    let helper = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), abs(axis.x) > 0.7);
    return normalize_or(cross(helper, axis), helper);
}

// Rotates `v` so that what was +Y points along the unit vector `axis`.
fn align(v: vec3f, axis: vec3f) -> vec3f {
    let side = side_of(axis);
    return side * v.x + axis * v.y + cross(axis, side) * v.z;
}

// Unit axes with X along a triangle's first edge, and Z along its normal.
fn axes_of_triangle(u: vec3f, v: vec3f) -> Affine {
    let x = normalize_or(u, vec3f(1.0, 0.0, 0.0));
    let z = normalize_or(cross(u, v), vec3f(0.0, 0.0, 1.0));
    return Affine(x, cross(z, x), z, vec3f(0.0));
}

// The distance within which a particle counts as touching. It grows with the rounding error.
fn skin_at(position: vec3f) -> f32 {
    let reach = abs(position);
    return max(max(reach.x, reach.y), max(reach.z, 4.0)) * 1e-6;
}

// Whether a velocity is more than rounding could give a particle at that position.
fn is_moving(velocity: vec3f, position: vec3f) -> bool {
    let least = skin_at(position) * 128.0;
    return dot(velocity, velocity) > least * least;
}

// -1 for a transform that mirrors, and otherwise 1.
fn handedness_of(m: Affine) -> f32 {
    return select(1.0, -1.0, dot(cross(m.x, m.y), m.z) < 0.0);
}

// Adds angles that are given as a cosine and a sine. `by` may have any length, and 0 adds nothing.
fn add_roll(roll: vec2f, by: vec2f) -> vec2f {
    let sum = vec2f(roll.x * by.x - roll.y * by.y, roll.x * by.y + roll.y * by.x);
    let squared = sum.x * sum.x + sum.y * sum.y;
    return select(roll, sum * (1.0 / sqrt(squared)), squared > 1e-12);
}

// The roll of a pose, after its heading and pitch. No roll is continuous over all poses, so this one
// fades out as Z turns away from the world's, and aiming alone never gives any.
fn roll_of(pose: Affine) -> vec2f {
    let weight = saturate(normalize_or(pose.z, UP).z * 2.0);
    let cosine = normalize_or(pose.y, UP).y;
    // A pose that is upside down fades to the side, and not straight through the origin.
    let sine = normalize_or(pose.x, vec3f(0.0)).y * handedness_of(pose) + max(-cosine, 0.0) * (1.0 - weight);
    return add_roll(vec2f(1.0, 0.0), vec2f(cosine, sine) * weight + vec2f(1.0 - weight, 0.0));
}

fn upright(scale: f32, origin: vec3f) -> Affine {
    return Affine(vec3f(scale, 0.0, 0.0), vec3f(0.0, scale, 0.0), vec3f(0.0, 0.0, scale), origin);
}

// Multiplies by the transpose, which takes a gradient back to the space that `m` maps from.
fn transform_gradient(m: Affine, gradient: vec3f) -> vec3f {
    return vec3f(dot(m.x, gradient), dot(m.y, gradient), dot(m.z, gradient));
}

fn transform_vector(m: Affine, v: vec3f) -> vec3f {
    return m.x * v.x + m.y * v.y + m.z * v.z;
}

fn transform_point(m: Affine, p: vec3f) -> vec3f {
    return transform_vector(m, p) + m.origin;
}

fn invert(m: Affine) -> Affine {
    let rows = Affine(cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y), vec3f(0.0));
    let volume = dot(m.x, rows.x);
    let scale = select(0.0, 1.0 / volume, abs(volume) > 1e-30);
    let x = vec3f(rows.x.x, rows.y.x, rows.z.x) * scale;
    let y = vec3f(rows.x.y, rows.y.y, rows.z.y) * scale;
    let z = vec3f(rows.x.z, rows.y.z, rows.z.z) * scale;
    return Affine(x, y, z, -transform_vector(Affine(x, y, z, vec3f(0.0)), m.origin));
}

// Replaces NaN, infinity and absurdly large numbers with 0.
fn sane(v: vec3f) -> vec3f {
    let is_finite = (bitcast<vec3u>(v) & vec3u(0x7fffffffu)) < bitcast<vec3u>(vec3f(1e18));
    return select(vec3f(0.0), v, is_finite);
}

// Converts whole numbers within ±2^22 to integers by reading the mantissa. The built-in conversion
// saturates, which costs a software adapter some fifty instructions.
fn integers(whole: vec3f) -> vec3i {
    return bitcast<vec3i>(whole + 12582912.0) - 0x4b400000;
}

// Rounds numbers that aren't negative down to integers.
fn naturals(x: vec2f) -> vec2u {
    return bitcast<vec2u>(integers(vec3f(floor(x), 0.0)).xy);
}

// The cosine and sine of an angle in turns, from series for half the angle, which is then doubled.
fn circle(turns: f32) -> vec2f {
    let x = (turns - floor(turns + 0.5)) * 3.1415927;
    let q = x * x;
    let sine_tail = -1.984127e-4 + q * (2.7557319e-6 + q * -2.4605e-8);
    let sine = x * (1.0 + q * (-0.16666667 + q * (8.333334e-3 + q * sine_tail)));
    let cosine_tail = -1.3888889e-3 + q * (2.4801587e-5 + q * (-2.755732e-7 + q * 2.06e-9));
    let cosine = 1.0 + q * (-0.5 + q * (4.1666668e-2 + q * cosine_tail));
    return vec2f((cosine - sine) * (cosine + sine), 2.0 * (sine * cosine));
}

// `x` must be in 0..1. Newton's method on the reciprocal root needs no division.
fn cube_root(x: f32) -> f32 {
    let safe = max(x, 1e-18);
    var y = bitcast<f32>(0x54a2fa8cu - bitcast<u32>(safe) / 3u);
    y *= (4.0 - (safe * y) * (y * y)) * 0.33333334;
    y *= (4.0 - (safe * y) * (y * y)) * 0.33333334;
    y *= (4.0 - (safe * y) * (y * y)) * 0.33333334;
    return min(x * (y * y), 1.0);
}

// (exp(-x) - 1 + x) / x², for x in 0..0.7.
fn decay_series(x: f32) -> f32 {
    let tail = 1.3888889e-3 + x * (-1.984127e-4 + x * (2.4801587e-5 + x * -2.5e-6));
    return 0.5 + x * (-0.16666667 + x * (4.1666668e-2 + x * (-8.333334e-3 + x * tail)));
}

// The coefficients of motion under drag, where x is the rate times the time.
fn decay_over(x: f32) -> Decay {
    if x < 0.7 {
        let second = decay_series(x);
        let first = 1.0 - x * second;
        return Decay(1.0 - x * first, first, second);
    }
    let bounded = min(x, 40.0);
    let halvings = floor(bounded * 1.442695);
    let rest = bounded - halvings * 0.6931472;
    let halved = bitcast<f32>((127 - integers(vec3f(halvings)).x) << 23u);
    let kept = (1.0 - rest * (1.0 - rest * decay_series(rest))) * halved;
    let inverse = 1.0 / x;
    let first = (1.0 - kept) * inverse;
    return Decay(kept, first, (1.0 - first) * inverse);
}

// The natural logarithm of a positive number, from its exponent and a series for its mantissa.
fn logarithm(x: f32) -> f32 {
    let exponent = bitcast<i32>(bitcast<u32>(x) - 0x3f3504f3u) >> 23u;
    let mantissa = bitcast<f32>(bitcast<i32>(x) - (exponent << 23u));
    let s = (mantissa - 1.0) * (1.0 / (mantissa + 1.0));
    let q = s * s;
    return f32(exponent) * 0.6931472 + s * (2.0 + q * (0.6666667 + q * (0.4 + q * 0.2857143)));
}

// The upper 32 bits of a 64-bit product.
fn multiply_high(a: u32, b: u32) -> u32 {
    let low = (a & 0xffffu) * (b & 0xffffu);
    let middle = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
    let other = (a & 0xffffu) * (b >> 16u) + (middle & 0xffffu);
    return (a >> 16u) * (b >> 16u) + (middle >> 16u) + (other >> 16u);
}

// Numbers so small convert more quickly as signed ones.
fn small_floats(numbers: vec2u) -> vec2f {
    return vec2f(bitcast<vec2i>(numbers));
}
