// WGSL says what these give for any operands, but not every back end sees to it.

fn portable_divide_i32(a: i32, b: i32) -> i32 {
    return a / select(b, 1, (b == 0) | ((a == -0x7fffffff - 1) & (b == -1)));
}

fn portable_divide_u32(a: u32, b: u32) -> u32 {
    return a / max(b, 1u);
}

fn portable_modulo_i32(a: i32, b: i32) -> i32 {
    return select(a - portable_divide_i32(a, b) * b, 0, b == 0);
}

fn portable_modulo_u32(a: u32, b: u32) -> u32 {
    return a % max(b, 1u);
}

// These two take signed numbers as well.
fn portable_shift_left(a: u32, places: u32) -> u32 {
    return a << (places & 31u);
}

fn portable_shift_right(a: u32, places: u32) -> u32 {
    return a >> (places & 31u);
}

fn portable_to_i32(x: f32) -> i32 {
    return i32(clamp(x, -2147483648.0, 2147483520.0));
}

fn portable_to_u32(x: f32) -> u32 {
    return u32(clamp(x, 0.0, 4294967040.0));
}
