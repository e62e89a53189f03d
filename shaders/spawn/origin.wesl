// The place that a particle is born from, at the moment of its birth.

import package::shared::step::{POSE_PAIR_WORDS, load_pose_pair, load_surroundings};
import package::shared::tables::Affine;
import package::shared::variant::{FEATURE_COMPLEX_BIRTH, FEATURE_MOVABLE_SHAPE};
import package::common::bindings::emitter_params;
import package::common::math::{UP, handedness_of, magnitude, normalize_or, roll_of};
import package::common::rotation::{NO_ROTATION, Basis, axes_of, nlerp, rotation_between, to_basis, turn_basis};
import package::spawn::sites::Sites;

struct Origin {
    // The transform from the effect's space to the anchor's, and its rotation and scale alone.
    pose: Affine,
    rotation: vec4f,
    scale: f32,
    // What `pose` was before an event or the host moved it.
    home: Affine,
    // The roll that billboards start from.
    roll: vec2f,
    // The shape's transform, which differs from `pose` if `is_shape_moved`.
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
    // What the host adds to its velocity, and the lifetime that the host gives it, or 0.
    launched: vec3f,
    lifetime: u32,
    // What expressions start from: the instance's inputs, and the parent's attributes.
    inputs: u32,
    authored: array<vec4f, 3>,
}

// Interpolates an axis without letting it shrink as it rotates.
fn lerp_axis(a: vec3f, b: vec3f, t: f32) -> vec3f {
    let before = magnitude(a);
    return normalize_or(mix(a, b, t), vec3f(0.0)) * (before + (magnitude(b) - before) * t);
}

fn pose_between(at: u32, t: f32) -> Affine {
    let a = load_pose_pair(at).start;
    let b = load_pose_pair(at).end;
    return Affine(lerp_axis(a.x, b.x, t), lerp_axis(a.y, b.y, t), lerp_axis(a.z, b.z, t), mix(a.origin, b.origin, t));
}

// `t` is how far through the step the birth is.
fn origin_at(row: u32, pose: Affine, at: u32, t: f32) -> Origin {
    var origin: Origin;
    origin.pose = pose;
    origin.home = pose;
    origin.shape_pose = pose;
    origin.rotation = NO_ROTATION;
    origin.tint = vec4f(1.0);
    origin.sites = Sites(emitter_params[row].birth.shape.first_site, emitter_params[row].birth.shape.sites, false, 0u, t);
    if !FEATURE_COMPLEX_BIRTH {
        return origin;
    }
    let given = load_surroundings(at + POSE_PAIR_WORDS);
    origin.target_point = given.target_point;
    origin.tint.a = given.alpha;
    origin.camera = given.camera;
    origin.inputs = given.inputs;
    origin.time = given.time;
    origin.velocity = given.velocity;
    origin.scale = given.scale;
    origin.roll = roll_of(pose);
    origin.rotation = nlerp(given.rotations[0], given.rotations[1], t);
    if given.sites != 0u {
        origin.sites = Sites(given.first_site, given.sites, true, 0u, t);
    }
    origin.sites.deformation = given.deformation;
    if FEATURE_MOVABLE_SHAPE && given.shape_poses != 0u {
        origin.is_shape_moved = true;
        origin.shape_pose = pose_between(given.shape_poses, t);
    }
    return origin;
}

// The origin with other axes, which have its scale.
fn with_rotation(before: Origin, rotation: vec4f) -> Origin {
    var origin = before;
    origin.rotation = rotation;
    origin.pose = axes_of(Basis(rotation, handedness_of(before.pose)), origin.scale, before.pose.origin);
    origin.shape_pose = origin.pose;
    origin.roll = roll_of(origin.pose);
    return origin;
}

// The origin's rotation after the least turn that points its Y along a unit vector.
fn facing_surface(origin: Origin, normal: vec3f) -> vec4f {
    let own = Basis(origin.rotation, handedness_of(origin.pose));
    return turn_basis(own, rotation_between(UP, to_basis(own, normal))).rotation;
}
