// The place that a particle is born from, at the moment of its birth.

struct Origin {
    // From the effect's space to the anchor's, and its rotation and scale alone.
    pose: Affine,
    turn: vec4f,
    scale: f32,
    // The same for the shape, where that has a place of its own.
    shape_pose: Affine,
    is_shape_moved: bool,
    sites: Sites,
    velocity: vec3f,
    target_point: vec3f,
    camera: vec3f,
    time: f32,
    // Factors on the particle's speed, size and colour.
    speed: f32,
    size: f32,
    tint: vec4f,
}

// Notes for births: the pose at the end of the step and at its start, then these.
const SURROUNDINGS = 8u;
const RANK_NOTE = 13u;
const SHAPE_POSES = 15u;

// Blends an axis without letting it shrink as it turns.
fn blend_axis(a: vec3f, b: vec3f, t: f32) -> vec3f {
    let before = magnitude(a);
    return unit_or(blend(a, b, t), vec3f(0.0)) * (before + (magnitude(b) - before) * t);
}

fn pose_between(at: u32, t: f32) -> Affine {
    let a = note_affine(at + 4u);
    let b = note_affine(at);
    return Affine(blend_axis(a.x, b.x, t), blend_axis(a.y, b.y, t), blend_axis(a.z, b.z, t), blend(a.origin, b.origin, t));
}

// `t` is how far through the step the birth is.
fn origin_at(row: u32, pose: Affine, at: u32, t: f32) -> Origin {
    var origin: Origin;
    origin.pose = pose;
    origin.shape_pose = pose;
    origin.turn = NO_TURN;
    origin.tint = vec4f(1.0);
    origin.sites = Sites(emitters[row].birth.shape.first_site, emitters[row].birth.shape.sites, false);
    if !has(FEATURE_ELABORATE) {
        return origin;
    }
    let first = at + SURROUNDINGS;
    origin.target_point = floats(notes[first]).xyz;
    origin.tint.a = floats(notes[first]).w;
    origin.camera = floats(notes[first + 1u]).xyz;
    origin.time = floats(notes[first + 1u]).w;
    origin.velocity = floats(notes[first + 2u]).xyz;
    origin.scale = floats(notes[first + 2u]).w;
    origin.turn = blend_turns(floats(notes[first + 3u]), floats(notes[first + 4u]), t);

    let shape = notes[first + 6u];
    if shape.y != 0u {
        origin.sites = Sites(shape.x, shape.y, true);
    }
    origin.is_shape_moved = shape.z != 0u;
    if origin.is_shape_moved {
        origin.shape_pose = pose_between(at + SHAPE_POSES, t);
    }
    return origin;
}
