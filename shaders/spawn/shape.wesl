// Where in its emitter's shape a particle is born.

import package::shared::emitter::{SHAPE_BOX, SHAPE_LINE, SHAPE_PIECES, SHAPE_POINT, SHAPE_SPHERE};
import package::shared::tables::{CHANNEL_SHAPE_A, CHANNEL_SHAPE_B, CHANNEL_SHAPE_C, CHANNEL_SHAPE_FACE,
    CHANNEL_SHAPE_KEEP, SITE_WORDS, Site, unpack_site};
import package::shared::variant::{FEATURE_CONE_SHAPE, FEATURE_MESH_SHAPE, FEATURE_ROUNDED_SHAPE};
import package::common::bindings::{emitter_params, grid_data, pass_data};
import package::common::math::{UP, circle, cube_root, dot3, magnitude, multiply_high, normalize_or};
import package::common::random::{hash, random, random_bits};
import package::common::value::{Moment, at_birth, round_robin, vector_at_birth};

struct ShapeSample {
    position: vec3f,
    outward: vec3f,
}

// A direction about +Y. `versine` is one minus the cosine of its angle from the axis, which keeps
// its precision in narrow cones.
fn tilted(versine: f32, turns: f32) -> vec3f {
    let around = circle(turns) * sqrt(max(versine * (2.0 - versine), 0.0));
    return vec3f(around.x, 1.0 - versine, around.y);
}

// A point on the surface of the cube from -1 to 1. The pyramids under its faces have equal volumes.
fn on_cube(identity: u32) -> vec3f {
    let face = multiply_high(random_bits(identity, CHANNEL_SHAPE_FACE), 6u);
    let u = random(identity, CHANNEL_SHAPE_A);
    let v = random(identity, CHANNEL_SHAPE_B);
    let p = vec3f(select(-1.0, 1.0, face >= 3u), u + u - 1.0, v + v - 1.0);
    return select(select(p, p.zxy, face % 3u == 1u), p.yzx, face % 3u == 2u);
}

// The factor that takes a point on the cube to the rounded cube, found by Newton's method.
fn rounding_at(point: vec3f, roundness: f32) -> f32 {
    var scale = 1.0;
    for (var round = 0u; round < 5u; round++) {
        let beyond = max(abs(point) * scale - (1.0 - roundness), vec3f(0.0));
        let slope = dot3(normalize_or(beyond, vec3f(1.0)), abs(point));
        scale -= (magnitude(beyond) - roundness) * (1.0 / slope);
    }
    return scale;
}

// Rejection sampling keeps a direction by the share of its volume that rounding leaves. On average
// that is over half.
fn on_rounded_cube(first_identity: u32, roundness: f32) -> vec3f {
    var identity = first_identity;
    var point = on_cube(identity);
    if !FEATURE_ROUNDED_SHAPE {
        return point;
    }
    for (var attempt = 0u; roundness > 0.0; attempt++) {
        let scale = rounding_at(point, roundness);
        if attempt == 24u || random(identity, CHANNEL_SHAPE_KEEP) < (scale * scale) * scale {
            return point * scale;
        }
        identity = hash(identity + 1u);
        point = on_cube(identity);
    }
    return point;
}

// `extent` holds the radius at the top, the height, and the radius at the base.
fn in_cone(extent: vec3f, up: f32, across: vec2f) -> ShapeSample {
    let widest = max(max(extent.x, extent.z), 1e-20);
    let ends = extent.zx * (1.0 / widest);
    let cubes = (ends * ends) * ends;
    let radius = cube_root(cubes.x + (cubes.y - cubes.x) * up);
    // The height at which the cone has that radius, in a form that holds for a cylinder too.
    let whole = (ends.y + ends.x) * ends.y + ends.x * ends.x;
    let below = (radius + ends.x) * radius + ends.x * ends.x;
    let height = select(up, min(up * whole * (1.0 / below), 1.0), below > 1e-30) * extent.y;
    let flat = across * (radius * widest);
    let lean = across * (extent.x - extent.z);
    return ShapeSample(vec3f(flat.x, height, flat.y), normalize_or(vec3f(lean.x, extent.y, lean.y), UP));
}

// Sites that the host has given since the effect was loaded are in the pass's data.
struct Sites {
    first: u32,
    count: u32,
    are_from_host: bool,
}

fn site_at(sites: Sites, index: u32) -> Site {
    let at = sites.first + index * SITE_WORDS;
    if sites.are_from_host {
        return unpack_site(pass_data[at], pass_data[at + 1u], pass_data[at + 2u], pass_data[at + 3u]);
    }
    return unpack_site(grid_data[at], grid_data[at + 1u], grid_data[at + 2u], grid_data[at + 3u]);
}

fn on_mesh(sites: Sites, pick: f32, along: vec2f) -> ShapeSample {
    var index = 0u;
    for (var count = sites.count; count > 1u; count -= count / 2u) {
        let middle = index + count / 2u;
        index = select(index, middle, site_at(sites, middle - 1u).cumulative_share <= pick);
    }
    let site = site_at(sites, index);
    let folded = select(along, 1.0 - along, along.x + along.y > 1.0);
    let position = site.corner + site.u * folded.x + site.v * folded.y;
    let on_line = site.corner + site.u * along.x;
    return ShapeSample(select(position, on_line, all(site.v == vec3f(0.0))), site.outward);
}

fn sample_shape(row: u32, sites: Sites, moment: Moment) -> ShapeSample {
    let shape = &emitter_params[row].birth.shape;
    let a = random(moment.identity, CHANNEL_SHAPE_A);
    let b = random(moment.identity, CHANNEL_SHAPE_B);
    let c = random(moment.identity, CHANNEL_SHAPE_C);
    let turns = shape.arc_start + b * shape.arc;
    if shape.kind == SHAPE_POINT {
        return ShapeSample(vec3f(0.0), tilted(a + a, b));
    }
    let extent = vector_at_birth(shape.extent, moment);
    if FEATURE_MESH_SHAPE {
        let in_turn = (f32(round_robin(moment.rank, sites.count)) + 0.5) * (1.0 / f32(sites.count));
        let sampled = on_mesh(sites, select(c, in_turn, shape.kind == SHAPE_PIECES), vec2f(a, b));
        return ShapeSample(sampled.position * extent.x, select(sampled.outward, -sampled.outward, extent.x < 0.0));
    }

    // The shares of the length, area and volume that are nearer the middle than this particle.
    let hollow = min(at_birth(shape.hollow, moment), 1.0);
    let empty = vec3f(hollow, hollow * hollow, (hollow * hollow) * hollow);
    let share = empty + (1.0 - empty) * c;
    if shape.kind == SHAPE_SPHERE {
        let outward = tilted(a * shape.cap, turns);
        return ShapeSample(outward * (extent.x * cube_root(share.z)), outward);
    }
    if shape.kind == SHAPE_BOX {
        let surface = on_rounded_cube(moment.identity, shape.roundness) * extent;
        return ShapeSample(surface * cube_root(share.z), normalize_or(surface, UP));
    }
    let around = circle(turns);
    if shape.kind == SHAPE_LINE {
        return ShapeSample(vec3f(select(share.x, -share.x, a < 0.5) * extent.x, 0.0, 0.0), vec3f(0.0, around));
    }
    let across = around * sqrt(share.y);
    if FEATURE_CONE_SHAPE {
        return in_cone(extent, a, across);
    }
    return ShapeSample(vec3f(across.x, a + a - 1.0, across.y) * extent.xyx, vec3f(around.x, 0.0, around.y));
}
