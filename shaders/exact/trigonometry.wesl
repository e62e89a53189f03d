// Sines and arcs, from their series.

import package::exact::basic::nearest_integer;

const PI = 3.1415927;

// The sine of an angle in radians, plus some quarter turns.
fn sine_after(angle: f32, quarters: i32) -> f32 {
    // Beyond 65,536 turns an angle has too few digits to say where in its turn it is.
    let held = clamp(angle, -1e12, 1e12);
    let near = held - trunc(held * 2.4285117e-6) * 411774.84;
    let count = round(near * 0.63661975);
    // The first parts of π / 2 have so few digits that their products are exact.
    let x = near - count * 1.5703125 - count * 4.8446655e-4 + count * 6.3975784e-7;
    let q = x * x;
    let sine = x + x * (q * (-0.16666667 + q * (8.333334e-3 + q * (-1.984127e-4 + q * 2.7557319e-6))));
    let cosine = 1.0 + q * (-0.5 + q * (4.1666668e-2 + q * (-1.3888889e-3 + q * 2.46e-5)));
    let quadrant = nearest_integer(count) + quarters;
    let value = select(sine, cosine, (quadrant & 1) != 0);
    return select(value, -value, (quadrant & 2) != 0);
}

fn exact_sin(x: f32) -> f32 {
    return sine_after(x, 0);
}

fn exact_cos(x: f32) -> f32 {
    return sine_after(x, 1);
}

fn exact_tan(x: f32) -> f32 {
    return sin(x) / cos(x);
}

// The angle of a slope from 0 to 1. A steep one is measured from the diagonal.
fn angle_of_slope(slope: f32) -> f32 {
    let is_steep = slope > 0.41421357;
    let x = select(slope, (slope - 1.0) / (slope + 1.0), is_steep);
    let q = x * x;
    let tail = 0.11111111 + q * (-0.09090909 + q * (0.07692308 + q * -0.058));
    return x + x * (q * (-0.33333334 + q * (0.2 + q * (-0.14285715 + q * tail)))) + select(0.0, 0.25 * PI, is_steep);
}

fn exact_atan2(y: f32, x: f32) -> f32 {
    let in_octant = angle_of_slope(min(abs(x), abs(y)) / max(abs(x), abs(y)));
    let in_quadrant = select(in_octant, 0.5 * PI - in_octant, abs(y) > abs(x));
    let in_half = select(in_quadrant, PI - in_quadrant, x < 0.0);
    return select(in_half, -in_half, y < 0.0);
}

fn exact_atan(x: f32) -> f32 {
    return atan2(x, 1.0);
}

fn exact_asin(x: f32) -> f32 {
    return atan2(x, sqrt((1.0 - x) * (1.0 + x)));
}

fn exact_acos(x: f32) -> f32 {
    return atan2(sqrt((1.0 - x) * (1.0 + x)), x);
}

fn exact_radians(x: f32) -> f32 {
    return x * 0.017453292;
}

fn exact_degrees(x: f32) -> f32 {
    return x * 57.29578;
}
