// Where in its emitter's shape a particle is born, and which way is outward there.

import package::shared::emitter::{SHAPE_BOX, SHAPE_CONE, SHAPE_CYLINDER, SHAPE_LINE, SHAPE_POINT, SHAPE_SPHERE};
import package::shared::tables::{CHANNEL_SHAPE_A, CHANNEL_SHAPE_B, CHANNEL_SHAPE_C, CHANNEL_SHAPE_KEEP, Affine};
import package::shared::variant::{FEATURE_CONE_SHAPE, FEATURE_MESH_SHAPE, FEATURE_PATH_SHAPE, FEATURE_ROUNDED_SHAPE, FEATURE_UNEVEN_SHAPE};
import package::common::bindings::emitter_params;
import package::common::math::{UP, align, circle, handedness_of, magnitude, normalize_or, transform_gradient, transform_point,
    transform_vector};
import package::common::path::path_at;
import package::common::random::{hash, random};
import package::common::value::{Moment, at_birth, vector_at_birth};
import package::spawn::sites::{Sites, mesh_surface, on_mesh};
import package::spawn::solids::{Candidate, Solid, in_box, in_cone, in_cylinder, in_sphere, on_line, tilted};
import package::spawn::stretch::{Stretch, stretch_of};

// Hardly any shape keeps fewer than one candidate in eight.
const MAX_ATTEMPTS = 128u;

struct ShapeSample {
    position: vec3f,
    // Outward as a unit vector in the effect's space, and at any length in the world's axes.
    outward: vec3f,
    facing: vec3f,
    // How fast a mesh's surface moves there, and its colour.
    velocity: vec3f,
    color: vec4f,
}

// The shape as one particle has it. Only a box's proportions are part of its stretch, since its
// points are found on a cube. Of the other extents it matters only whether a height is 0.
fn solid_of(row: u32, pose: Affine, moment: Moment) -> Solid {
    let shape = &emitter_params[row].birth.shape;
    var solid: Solid;
    solid.extent = vector_at_birth(shape.extent, moment);
    solid.hollow = min(at_birth(shape.hollow, moment), 1.0);
    solid.depth = random(moment.identity, CHANNEL_SHAPE_C);
    solid.stretch.spans = vec3f(1.0);
    if FEATURE_UNEVEN_SHAPE {
        let own = shape.to_effect;
        let axes = Affine(transform_vector(pose, own.x), transform_vector(pose, own.y), transform_vector(pose, own.z), vec3f(0.0));
        let is_low = (shape.kind == SHAPE_CYLINDER || shape.kind == SHAPE_CONE) && solid.extent.y == 0.0;
        let extent = select(vec3f(1.0, f32(!is_low), 1.0), solid.extent, shape.kind == SHAPE_BOX);
        solid.stretch = stretch_of(axes, extent, shape.handedness * handedness_of(pose));
    }
    return solid;
}

// The extent holds the place along the path, the tube's radius, and 1 if outward is the tangent.
fn on_path(at: u32, solid: Solid, pick: vec2f) -> Candidate {
    let point = path_at(at, solid.extent.x);
    let tangent = normalize_or(point.velocity, UP);
    let around = circle(pick.y);
    let side = align(vec3f(around.x, 0.0, around.y), tangent);
    return Candidate(point.moved + side * (solid.extent.y * sqrt(pick.x)), select(side, tangent, solid.extent.z != 0.0), false, 1.0);
}

fn propose(row: u32, sites: Sites, solid: Solid, identity: u32, moment: Moment) -> Candidate {
    let kind = emitter_params[row].birth.shape.kind;
    let pick = vec2f(random(identity, CHANNEL_SHAPE_A), random(identity, CHANNEL_SHAPE_B));
    if FEATURE_MESH_SHAPE {
        return on_mesh(row, sites, solid, identity, pick, moment.rank);
    }
    if FEATURE_PATH_SHAPE {
        return on_path(moment.inputs + sites.first, solid, pick);
    }
    if FEATURE_CONE_SHAPE {
        return in_cone(row, solid, pick);
    }
    if FEATURE_ROUNDED_SHAPE || kind == SHAPE_BOX {
        return in_box(row, solid, identity, pick);
    }
    if kind == SHAPE_POINT {
        return Candidate(vec3f(0.0), tilted(pick.x + pick.x, pick.y), false, 1.0);
    }
    if kind == SHAPE_SPHERE {
        return in_sphere(row, solid, pick);
    }
    if kind == SHAPE_LINE {
        return on_line(solid, pick);
    }
    return in_cylinder(row, solid, pick);
}

// Stretching turns a vector away from the normal of a surface or a line. This turns it back.
fn with_true_normal(stretched: ShapeSample, is_line: bool, candidate: Candidate, stretch: Stretch, pose: Affine) -> ShapeSample {
    let facing = normalize_or(stretched.facing, vec3f(0.0));
    let line = normalize_or(stretch.axes.x, vec3f(0.0));
    let of_surface = transform_vector(stretch.normals, candidate.outward);
    let normal = normalize_or(select(of_surface, facing - line * dot(facing, line), is_line), facing);
    if magnitude(normal - facing) < 1e-5 {
        return stretched;
    }
    let outward = transform_gradient(stretch_of(pose, vec3f(1.0), 1.0).normals, normal);
    return ShapeSample(stretched.position, normalize_or(outward, stretched.outward), normal, stretched.velocity, stretched.color);
}

// `pose` takes the shape from the effect's space to the anchor's.
fn sample_shape(row: u32, pose: Affine, sites: Sites, moment: Moment) -> ShapeSample {
    let shape = &emitter_params[row].birth.shape;
    let solid = solid_of(row, pose, moment);
    var candidate: Candidate;
    if FEATURE_UNEVEN_SHAPE {
        var identity = moment.identity;
        for (var attempt = 0u; attempt < MAX_ATTEMPTS; attempt++) {
            candidate = propose(row, sites, solid, identity, moment);
            if random(identity, CHANNEL_SHAPE_KEEP) < candidate.chance {
                break;
            }
            identity = hash(identity + 1u);
        }
    } else {
        candidate = propose(row, sites, solid, moment.identity, moment);
    }
    let position = transform_point(pose, transform_point(shape.to_effect, candidate.position));
    let outward = normalize_or(transform_vector(shape.to_effect, candidate.outward), candidate.outward);
    let velocity = transform_vector(pose, transform_vector(shape.to_effect, mesh_surface.velocity));
    let stretched = ShapeSample(position, outward, transform_vector(pose, outward), velocity, mesh_surface.color);
    if FEATURE_UNEVEN_SHAPE && (candidate.is_normal || shape.kind == SHAPE_LINE) {
        return with_true_normal(stretched, shape.kind == SHAPE_LINE, candidate, solid.stretch, pose);
    }
    return stretched;
}
