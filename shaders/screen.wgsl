// View space as the screen shows it, whatever the projection's handedness.

fn screen_right() -> vec3f {
    return vec3f(sign(lens.pixel_scale.x), 0.0, 0.0);
}

fn screen_up() -> vec3f {
    return vec3f(0.0, -sign(lens.pixel_scale.y), 0.0);
}

fn screen_back() -> vec3f {
    return vec3f(0.0, 0.0, -lens.forward);
}

// The cross product by which right and up give back.
fn screen_cross(a: vec3f, b: vec3f) -> vec3f {
    return cross(a, b) * (screen_right().x * screen_up().y * screen_back().z);
}

fn is_perspective() -> bool {
    return lens.w_row.x != 0.0;
}

fn towards_eye(point: vec3f) -> vec3f {
    return select(screen_back(), unit_or(-point, screen_back()), is_perspective());
}

fn direction_in_view(world: vec3f) -> vec3f {
    return unit_or(lens.to_view * world, vec3f(0.0));
}

fn w_at(point: vec3f) -> f32 {
    return lens.w_row.x * point.z + lens.w_row.y;
}

// Its pixel times its w.
fn scaled_pixel(point: vec3f) -> vec2f {
    return lens.pixel_scale * point.xy + lens.pixel_shift * point.z + lens.pixel_offset;
}

// The point in view space that a pixel shows at that z.
fn unproject(pixel: vec2f, z: f32) -> vec3f {
    let w = lens.w_row.x * z + lens.w_row.y;
    return vec3f((pixel * w - lens.pixel_shift * z - lens.pixel_offset) / lens.pixel_scale, z);
}

// The point that a depth buffer's value stands for. At infinity it is merely very far.
fn point_of_depth(pixel: vec2f, depth: f32) -> vec3f {
    let base = unproject(pixel, 0.0);
    let slope = dot(lens.depth_row.xyz, unproject(pixel, 1.0) - base) - depth * lens.w_row.x;
    let z = (depth * lens.w_row.y - plane_at(lens.depth_row, base)) / slope;
    return unproject(pixel, select(1e12 * lens.forward, z, abs(slope) > 1e-20));
}

fn reaches(plane: vec4f, ball: vec4f) -> bool {
    return plane_at(plane, ball.xyz) + ball.w * length(plane.xyz) >= 0.0;
}

// `ball` is a centre and a radius.
fn is_in_view(ball: vec4f) -> bool {
    let w = vec4f(0.0, 0.0, lens.w_row);
    let x = vec4f(lens.pixel_scale.x, 0.0, lens.pixel_shift.x, lens.pixel_offset.x);
    let y = vec4f(0.0, lens.pixel_scale.y, lens.pixel_shift.y, lens.pixel_offset.y);
    return reaches(x, ball) && reaches(w * lens.viewport.x - x, ball)
        && reaches(y, ball) && reaches(w * lens.viewport.y - y, ball)
        && reaches(lens.depth_row, ball) && reaches(w - lens.depth_row, ball);
}

// The least and the greatest pixel of the viewport that a ball may cover.
fn box_around(ball: vec4f) -> vec4f {
    let depth = vec3f(0.0, 0.0, ball.w * lens.forward);
    let near = project(ball.xyz - depth, ball.w);
    let far = project(ball.xyz + depth, ball.w);
    let low = min(near.centre - near.radius, far.centre - far.radius) - 1.0;
    let high = max(near.centre + near.radius, far.centre + far.radius) + 1.0;
    let whole = vec4f(0.0, 0.0, lens.viewport);
    return select(whole, clamp(vec4f(low, high), vec4f(0.0), whole.zwzw), w_at(ball.xyz - depth) > 1e-12);
}
