// Quotients and roots that are correctly rounded, as Rust's are, and what follows from them.
//
// The hardware's own result is only a guess, which may be off by dozens of last places. What the
// guess leaves over is worked out in integers, where it is exact, and says how far to correct it.

const LARGEST = 1.7014118e38;
const SMALLEST = 7.5231638e-37;

// The one rule for an author's numbers: there is no infinity, no subnormal number and no -0.
fn exact_bound(x: f32) -> f32 {
    let held = clamp(x, -LARGEST, LARGEST);
    return select(held, 0.0, abs(held) < SMALLEST);
}

// Bits from anywhere may be those of a NaN, which no operation on floats can be trusted with.
fn exact_from_bits(bits: u32) -> f32 {
    return bitcast<f32>((bits & 0x80000000u) | min(bits & 0x7fffffffu, 0x7f000000u));
}

// Only signed numbers are rounded alike everywhere. Half of a large one rounds as the whole does.
fn exact_from_unsigned(n: u32) -> f32 {
    let is_large = n >= 0x80000000u;
    let rounded = f32(bitcast<i32>(select(n, (n >> 1u) | (n & 1u), is_large)));
    return bitcast<f32>(bitcast<u32>(rounded) + select(0u, 0x800000u, is_large));
}

fn rough_reciprocal(x: f32) -> f32 {
    return 1.0 / x;
}

fn rough_inverse_root(x: f32) -> f32 {
    return inverseSqrt(x);
}

// `x` must be within ±2^22.
fn nearest_integer(x: f32) -> i32 {
    return bitcast<i32>(x + 12582912.0) - 0x4b400000;
}

fn mantissa_of(bits: i32) -> i32 {
    return (bits & 0x7fffff) | 0x800000;
}

fn exponent_of(bits: i32) -> i32 {
    return (bits >> 23u) & 0xff;
}

// The quotient of two mantissas, which must be from 1 up to 2, as a mantissa.
fn divide_mantissas(top: i32, bottom: i32) -> i32 {
    let inverse = rough_reciprocal(f32(bottom));
    let guess = bitcast<i32>(f32(top) * inverse) - 0x3f000000;
    let rest = (top << 23u) - guess * bottom;
    let steps = nearest_integer(f32(rest - (bottom >> 1u)) * inverse);
    return guess + steps + i32(rest - steps * bottom > (bottom >> 1u));
}

// Zero over anything is 0. Anything else over zero is the largest number of its own sign.
fn exact_divide(a: f32, b: f32) -> f32 {
    let a_bits = bitcast<i32>(a);
    let b_bits = bitcast<i32>(b);
    let top = mantissa_of(a_bits);
    let bottom = mantissa_of(b_bits);
    let is_less = top < bottom;
    let exponent = exponent_of(a_bits) - exponent_of(b_bits) + select(126, 125, is_less);
    let size = (exponent << 23u) + divide_mantissas(select(top, top << 1u, is_less), bottom);
    let is_by_zero = exponent_of(b_bits) == 0;
    let is_negative = select(a_bits ^ b_bits, a_bits, is_by_zero) < 0;
    let held = bitcast<f32>(select(size, 0x7f000000, (exponent > 252) | is_by_zero));
    return select(select(held, -held, is_negative), 0.0, (exponent < 0) | (exponent_of(a_bits) == 0));
}

// The root of a number from 1 up to 4, as a mantissa.
fn root_of_mantissa(x: f32) -> i32 {
    let square = mantissa_of(bitcast<i32>(x)) << select(23u, 24u, x >= 2.0);
    let inverse = rough_inverse_root(x);
    let guess = bitcast<i32>(x * inverse) - 0x3f000000;
    let half_step = bitcast<f32>(bitcast<i32>(inverse) - (24i << 23u));
    let low = guess + nearest_integer(f32(square - guess * guess - guess) * half_step);
    return low + i32(square - low * low > low);
}

// A negative number has the root 0.
fn exact_sqrt(x: f32) -> f32 {
    let bits = bitcast<i32>(x);
    let mantissa = root_of_mantissa(bitcast<f32>(((bits & 0xffffff) ^ 0x800000) + 0x3f800000));
    return select(bitcast<f32>(((((bits >> 23u) + 125) >> 1u) << 23u) + mantissa), 0.0, bits < 0x800000);
}

fn exact_inverse_sqrt(x: f32) -> f32 {
    return 1.0 / sqrt(x);
}

fn exact_modulo(a: f32, b: f32) -> f32 {
    return a - b * trunc(a / b);
}

fn exact_fract(x: f32) -> f32 {
    return x - floor(x);
}

fn exact_fma(a: f32, b: f32, c: f32) -> f32 {
    return a * b + c;
}

fn exact_mix(a: f32, b: f32, t: f32) -> f32 {
    return a + (b - a) * t;
}

fn exact_smooth_step(low: f32, high: f32, x: f32) -> f32 {
    let t = saturate((x - low) / (high - low));
    return t * t * (3.0 - 2.0 * t);
}

// Some GPUs take the median, which differs where `low` is above `high`.
fn portable_clamp_f32(x: f32, low: f32, high: f32) -> f32 {
    return min(max(x, low), high);
}

// A built-in function that gives a struct has a replacement for each member.
fn portable_modf_fract(x: f32) -> f32 {
    return x - trunc(x);
}

fn portable_modf_whole(x: f32) -> f32 {
    return trunc(x);
}

fn portable_frexp_fract(x: f32) -> f32 {
    return select(bitcast<f32>((bitcast<u32>(x) & 0x807fffffu) | 0x3f000000u), 0.0, x == 0.0);
}

fn portable_frexp_exp(x: f32) -> i32 {
    return select(exponent_of(bitcast<i32>(x)) - 126, 0, x == 0.0);
}

fn power_of_two(exponent: i32) -> f32 {
    return bitcast<f32>((exponent + 127) << 23u);
}

fn exact_ldexp(x: f32, exponent: i32) -> f32 {
    let held = min(max(exponent, -252), 252);
    return x * power_of_two(held >> 1u) * power_of_two(held - (held >> 1u));
}
