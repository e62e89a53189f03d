// Where in its emitter's shape a particle is born.

struct Spot {
    position: vec3f,
    outward: vec3f,
}

const UP = vec3f(0.0, 1.0, 0.0);

// A direction about +Y. `drop` is 1 less the cosine of its angle from the axis, which keeps its
// precision in narrow cones.
fn tilted(drop: f32, turns: f32) -> vec3f {
    let around = circle(turns) * sqrt(max(drop * (2.0 - drop), 0.0));
    return vec3f(around.x, 1.0 - drop, around.y);
}

// A point on the surface of the cube from -1 to 1. The pyramids under its faces have equal volumes.
fn on_cube(u: f32, v: f32, face: u32) -> vec3f {
    let p = vec3f(select(-1.0, 1.0, face >= 3u), u + u - 1.0, v + v - 1.0);
    return select(select(p, p.zxy, face % 3u == 1u), p.yzx, face % 3u == 2u);
}

fn sample_shape(emitter_row: u32, identity: u32) -> Spot {
    let emitter = &emitters[emitter_row];
    let a = random(identity, CHANNEL_SHAPE_A);
    let b = random(identity, CHANNEL_SHAPE_B);
    // The share of the volume that is nearer the middle than this particle.
    let share = emitter.hollow + (1.0 - emitter.hollow) * random(identity, CHANNEL_SHAPE_C);

    if emitter.shape == SHAPE_CYLINDER {
        let around = circle(b);
        let across = around * sqrt(share);
        let position = vec3f(across.x, a + a - 1.0, across.y) * emitter.extent;
        return Spot(position, vec3f(around.x, 0.0, around.y));
    }
    if emitter.shape == SHAPE_BOX {
        let face = multiply_high(random_bits(identity, CHANNEL_SHAPE_FACE), 6u);
        let surface = on_cube(a, b, face) * emitter.extent;
        return Spot(surface * cube_root(share), unit_or(surface, UP));
    }
    let outward = tilted(a + a, b);
    if emitter.shape == SHAPE_SPHERE {
        return Spot(outward * (emitter.extent.x * cube_root(share)), outward);
    }
    return Spot(vec3f(0.0), outward);
}
