// Powers, logarithms and hyperbolic functions, from their series.

import package::exact::basic::{LARGEST, nearest_integer};

const LN_2 = 0.6931472;
const LOG2_E = 1.442695;

// e^x times 2^doublings, for an x within ±0.35 and a result that is a normal float.
fn grow(x: f32, doublings: f32) -> f32 {
    let tail = 8.333334e-3 + x * (1.3888889e-3 + x * 1.984127e-4);
    let series = 1.0 + x * (1.0 + x * (0.5 + x * (0.16666667 + x * (4.1666668e-2 + x * tail))));
    return bitcast<f32>(bitcast<i32>(series) + (nearest_integer(doublings) << 23u));
}

fn exact_exp2(x: f32) -> f32 {
    let held = clamp(x, -125.0, 127.0);
    let doublings = round(held);
    return grow((held - doublings) * LN_2, doublings);
}

fn exact_exp(x: f32) -> f32 {
    let held = clamp(x, -86.0, 88.1);
    let doublings = round(held * LOG2_E);
    // The first part of ln 2 has so few digits that its product is exact.
    return grow(held - doublings * 0.69140625 - doublings * 1.7409306e-3, doublings);
}

// The power of two that is nearest to a positive number.
fn octave_of(x: f32) -> i32 {
    return (bitcast<i32>(x) - 0x3f3504f3) >> 23u;
}

// The natural logarithm of a positive number over that power.
fn log_in_octave(x: f32) -> f32 {
    let mantissa = bitcast<f32>(((bitcast<i32>(x) - 0x3f3504f3) & 0x7fffff) + 0x3f3504f3);
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let q = s * s;
    return s * (2.0 + q * (0.6666667 + q * (0.4 + q * (0.2857143 + q * 0.22222222))));
}

fn exact_log2(x: f32) -> f32 {
    return select(-LARGEST, f32(octave_of(x)) + log_in_octave(x) * LOG2_E, x > 0.0);
}

fn exact_log(x: f32) -> f32 {
    return select(-LARGEST, f32(octave_of(x)) * LN_2 + log_in_octave(x), x > 0.0);
}

// WGSL has no power of a negative number, but many drivers square and cube one.
fn exact_pow(x: f32, y: f32) -> f32 {
    let size = exp2(y * log2(abs(x)));
    return select(size, -size, (x < 0.0) & (fract(y * 0.5) == 0.5));
}

fn exact_sinh(x: f32) -> f32 {
    return 0.5 * (exp(x) - exp(-x));
}

fn exact_cosh(x: f32) -> f32 {
    return 0.5 * (exp(x) + exp(-x));
}

fn exact_tanh(x: f32) -> f32 {
    return 1.0 - 2.0 / (exp(2.0 * x) + 1.0);
}

fn exact_asinh(x: f32) -> f32 {
    return sign(x) * log(abs(x) + sqrt(x * x + 1.0));
}

fn exact_acosh(x: f32) -> f32 {
    return log(x + sqrt((x - 1.0) * (x + 1.0)));
}

fn exact_atanh(x: f32) -> f32 {
    return 0.5 * log((1.0 + x) / (1.0 - x));
}
