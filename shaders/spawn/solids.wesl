// Points in spheres, boxes, cylinders, cones and lines.
//
// A transform keeps a volume evenly filled, but not a surface, whose points are therefore kept by
// chance. A solid with flat axes is sampled as the figure that it has in the others.

import package::shared::tables::CHANNEL_SHAPE_FACE;
import package::shared::variant::{FEATURE_ROUNDED_SHAPE, FEATURE_UNEVEN_SHAPE};
import package::common::bindings::emitter_params;
import package::common::math::{UP, circle, cube_root, magnitude, multiply_high, normalize_or};
import package::common::random::random_bits;
import package::spawn::stretch::{Stretch, area_share};

// A point in the shape's own space, and the chance that it is kept.
struct Candidate {
    position: vec3f,
    outward: vec3f,
    // Whether `outward` is a surface's normal. Otherwise it is stretched as the shape is.
    is_normal: bool,
    chance: f32,
}

// A solid as one particle has it.
struct Solid {
    extent: vec3f,
    hollow: f32,
    // The share of the solid that is nearer to its middle than the particle.
    depth: f32,
    stretch: Stretch,
}

// A direction about +Y. `versine` is one minus the cosine of its angle from the axis, which keeps
// its precision in narrow cones.
fn tilted(versine: f32, turns: f32) -> vec3f {
    let around = circle(turns) * sqrt(max(versine * (2.0 - versine), 0.0));
    return vec3f(around.x, 1.0 - versine, around.y);
}

// How far the particle is from the middle to the outside, in a figure of so many dimensions.
fn radial_share(hollow: f32, depth: f32, dimensions: f32) -> f32 {
    let empty = vec3f(hollow, hollow * hollow, (hollow * hollow) * hollow);
    let share = empty + (1.0 - empty) * depth;
    return select(select(sqrt(share.y), share.x, dimensions == 1.0), cube_root(share.z), dimensions == 3.0);
}

fn is_surface(solid: Solid) -> bool {
    return FEATURE_UNEVEN_SHAPE && solid.hollow == 1.0;
}

// One end of a line that reaches so far forwards and backwards, picked by those lengths.
fn either_end(reach: vec2f, pick: f32) -> f32 {
    return select(reach.x, -reach.y, pick * (reach.x + reach.y) >= reach.x);
}

// A point on the shape's arc about Y, or if X or Z is flat, an end of the line that is left of it.
fn on_arc(row: u32, spans: vec3f, pick: f32) -> vec2f {
    let shape = &emitter_params[row].birth.shape;
    if FEATURE_UNEVEN_SHAPE && spans.x != spans.z {
        let short_by = clamp(spans.z * 0.25 + (vec2f(0.0, 0.5) - shape.arc), vec2f(0.0), vec2f(0.25));
        return vec2f(spans.x, -spans.z) * either_end(vec2f(circle(short_by.x).x, circle(short_by.y).x), pick);
    }
    return circle(shape.arc_start + pick * shape.arc);
}

fn in_sphere(row: u32, solid: Solid, pick: vec2f) -> Candidate {
    let shape = &emitter_params[row].birth.shape;
    let spans = solid.stretch.spans;
    let dimensions = spans.x + spans.y + spans.z;
    var outward = tilted(pick.x * shape.cap, shape.arc_start + pick.y * shape.arc);
    if FEATURE_UNEVEN_SHAPE && dimensions < 3.0 {
        var polar = circle(select(pick.x * shape.cap_angle, min(shape.cap_angle, 0.25), spans.y == 0.0));
        if spans.x + spans.z == 0.0 {
            polar = vec2f(either_end(vec2f(1.0, max(shape.cap - 1.0, 0.0)), pick.x), 0.0);
        }
        let around = on_arc(row, spans, pick.y) * polar.y;
        outward = vec3f(around.x, polar.x * spans.y, around.y);
    }
    let position = outward * (solid.extent.x * radial_share(solid.hollow, solid.depth, dimensions));
    if is_surface(solid) {
        return Candidate(position, outward, true, area_share(solid.stretch, normalize_or(outward, UP), vec3f(1.0)));
    }
    return Candidate(position, outward, false, 1.0);
}

// A point on the surface of the cube from -1 to 1. The pyramids under its faces have equal volumes.
fn on_cube(identity: u32, pick: vec2f) -> vec3f {
    let face = multiply_high(random_bits(identity, CHANNEL_SHAPE_FACE), 6u);
    let p = vec3f(select(-1.0, 1.0, face >= 3u), pick + pick - 1.0);
    return select(select(p, p.zxy, face % 3u == 1u), p.yzx, face % 3u == 2u);
}

// The factor that takes a point on the cube to the rounded cube, found by Newton's method.
fn rounding_at(point: vec3f, roundness: f32) -> f32 {
    var scale = 1.0;
    for (var round = 0u; round < 5u; round++) {
        let beyond = max(abs(point) * scale - (1.0 - roundness), vec3f(0.0));
        let slope = dot(normalize_or(beyond, vec3f(1.0)), abs(point));
        scale -= (magnitude(beyond) - roundness) * (1.0 / slope);
    }
    return scale;
}

fn in_box(row: u32, solid: Solid, identity: u32, pick: vec2f) -> Candidate {
    let roundness = emitter_params[row].birth.shape.roundness;
    // A full box with sharp corners stays even when it is pressed flat.
    let spans = select(solid.stretch.spans, vec3f(1.0), solid.hollow == 0.0 && roundness == 0.0);
    let dimensions = spans.x + spans.y + spans.z;
    var point = on_cube(identity, pick) * spans;
    var normal = trunc(point);
    var chance = 1.0;
    if FEATURE_UNEVEN_SHAPE && all(normal == vec3f(0.0)) {
        // The faces across a flat axis are no part of the outline.
        return Candidate(vec3f(0.0), UP, false, 0.0);
    }
    if FEATURE_ROUNDED_SHAPE && roundness > 0.0 {
        // A direction is kept by the share of its pyramid that rounding leaves.
        let scale = rounding_at(point, roundness);
        let shares = select(vec3f(1.0), vec3f(scale), spans != vec3f(0.0));
        chance = (shares.x * shares.y) * shares.z;
        point *= scale;
        normal = normalize_or(max(abs(point) - (1.0 - roundness), vec3f(0.0)) * sign(point), normal);
    }
    if is_surface(solid) {
        // A pyramid's base is in proportion to its volume over its height.
        chance *= area_share(solid.stretch, normal, vec3f(1.0)) * (1.0 / dot(point, normal));
    }
    let surface = point * solid.extent;
    return Candidate(surface * radial_share(solid.hollow, solid.depth, dimensions), normalize_or(surface, UP), false, chance);
}

fn in_cylinder(row: u32, solid: Solid, pick: vec2f) -> Candidate {
    let spans = solid.stretch.spans;
    let around = on_arc(row, spans, pick.y);
    let across = around * radial_share(solid.hollow, solid.depth, spans.x + spans.z);
    let position = vec3f(across.x, pick.x + pick.x - 1.0, across.y) * solid.extent.xyx;
    let outward = vec3f(around.x, 0.0, around.y);
    if is_surface(solid) && spans.x + spans.z > 0.0 {
        return Candidate(position, outward, true, area_share(solid.stretch, outward, vec3f(1.0, 0.0, 1.0)));
    }
    return Candidate(position, outward, false, 1.0);
}

// The radius below which a cone has the share `up` of its births, and the share of its height there.
// `ends` are its radii, the base's first. Births go by a `power` of the radius, from 0 to 2.
fn level_in_cone(ends: vec2f, up: f32, power: f32) -> vec2f {
    if power < 1.0 && ends.x != ends.y {
        return vec2f(ends.x + (ends.y - ends.x) * up, up);
    }
    if power < 2.0 && ends.x != ends.y {
        let squares = ends * ends;
        let radius = sqrt(squares.x + (squares.y - squares.x) * up);
        return vec2f(radius, min(up * (ends.x + ends.y) * (1.0 / max(radius + ends.x, 1e-30)), 1.0));
    }
    let cubes = (ends * ends) * ends;
    let radius = cube_root(cubes.x + (cubes.y - cubes.x) * up);
    // The height at which the cone has that radius, in a form that holds for a cylinder too.
    let whole = (ends.y + ends.x) * ends.y + ends.x * ends.x;
    let below = (radius + ends.x) * radius + ends.x * ends.x;
    return vec2f(radius, select(up, min(up * whole * (1.0 / below), 1.0), below > 1e-30));
}

// The extent holds the radius at the top, the height, and the radius at the base.
fn in_cone(row: u32, solid: Solid, pick: vec2f) -> Candidate {
    let extent = solid.extent;
    let spans = solid.stretch.spans;
    let widest = max(max(extent.x, extent.z), 1e-20);
    var radii = extent.zx;
    var hollow = solid.hollow;
    if spans.y == 0.0 {
        // A flat cone is a disc, with the hole that its narrow end has.
        hollow *= select(min(radii.x, radii.y) * (1.0 / widest), 1.0, radii.x == radii.y);
        radii = vec2f(widest);
    }
    let level = level_in_cone(radii * (1.0 / widest), pick.x, spans.x + spans.z - f32(hollow == 1.0));
    let around = on_arc(row, spans, pick.y);
    let across = around * radial_share(hollow, solid.depth, spans.x + spans.z);
    let flat = across * (level.x * widest);
    let lean = across * (extent.x - extent.z);
    var chance = 1.0;
    if hollow == 1.0 {
        let slope = radii.x - radii.y;
        let height = select(extent.y, 1.0, slope == 0.0);
        let normal = vec3f(around.x * height, slope, around.y * height) * select(0.70710677, 1.0, slope == 0.0);
        chance = area_share(solid.stretch, normal, vec3f(height, abs(slope), height));
    }
    let outward = normalize_or(vec3f(lean.x, extent.y, lean.y), UP);
    return Candidate(vec3f(flat.x, level.y * extent.y, flat.y), outward, false, chance);
}

fn on_line(solid: Solid, pick: vec2f) -> Candidate {
    let share = radial_share(solid.hollow, solid.depth, 1.0);
    return Candidate(vec3f(select(share, -share, pick.x < 0.5) * solid.extent.x, 0.0, 0.0), vec3f(0.0, circle(pick.y)), false, 1.0);
}
