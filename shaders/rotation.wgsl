// Quaternions, with the scalar last. Angles are in whole turns.

const NO_TURN = vec4f(0.0, 0.0, 0.0, 1.0);

// `b`, then `a`.
fn compose(a: vec4f, b: vec4f) -> vec4f {
    let half = b * a.w + vec4f(b.w, -b.z, b.y, -b.x) * a.x;
    return vec4f(grouped(half.xyz), grouped(half.www).x) + vec4f(b.z, b.w, -b.x, -b.y) * a.y + vec4f(-b.y, b.x, b.w, -b.z) * a.z;
}

fn undo(turn: vec4f) -> vec4f {
    return vec4f(-turn.xyz, turn.w);
}

fn rotate(turn: vec4f, v: vec3f) -> vec3f {
    return compose(compose(turn, vec4f(v, 0.0)), undo(turn)).xyz;
}

fn unit_turn(turn: vec4f) -> vec4f {
    let squared = inner(turn.xyz, turn.xyz) + turn.w * turn.w;
    return select(NO_TURN, turn * (1.0 / sqrt(squared)), squared > 1e-30);
}

fn blend_turns(a: vec4f, b: vec4f, t: f32) -> vec4f {
    return unit_turn(a + (b - a) * t);
}

fn turn_about(axis: vec3f, turns: f32) -> vec4f {
    let half = circle(turns * 0.5);
    return vec4f(axis * half.y, half.x);
}

// About `v`, by as many turns as it is long.
fn turn_by(v: vec3f) -> vec4f {
    return turn_about(unit_or(v, vec3f(0.0)), magnitude(v));
}

// The least turn that takes one unit vector to another.
fn turn_between(start: vec3f, end: vec3f) -> vec4f {
    let halfway = unit_or(start + end, side_of(start));
    return vec4f(outer(start, halfway), inner(start, halfway));
}

fn axes_of(turn: vec4f, scale: f32, origin: vec3f) -> Affine {
    let x = rotate(turn, vec3f(scale, 0.0, 0.0));
    return Affine(x, rotate(turn, vec3f(0.0, scale, 0.0)), rotate(turn, vec3f(0.0, 0.0, scale)), origin);
}
