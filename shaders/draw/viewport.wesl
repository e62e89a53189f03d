// One triangle over the whole viewport.

import package::view::bindings::view;

struct ViewportCorner {
    @builtin(position) position: vec4f,
    // The pixel isn't taken from `position`, which depends on where the host has put its viewport.
    @location(0) pixel: vec2f,
}

@vertex
fn cover_viewport(@builtin(vertex_index) index: u32) -> ViewportCorner {
    let across = vec2f(vec2u(index & 1u, index >> 1u)) * 2.0;
    return ViewportCorner(vec4f(across * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), across * view.viewport);
}

// It is blended by the maximum, so that subtracting leaves no negative light in a float target.
@fragment
fn black_pixel(corner: ViewportCorner) -> @location(0) vec4f {
    return vec4f(0.0);
}
