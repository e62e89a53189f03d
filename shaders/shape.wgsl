// Where in its emitter's shape a particle is born.

struct Spot {
    position: vec3f,
    outward: vec3f,
}

// A direction about +Y. `drop` is 1 less the cosine of its angle from the axis, which keeps its
// precision in narrow cones.
fn tilted(drop: f32, turns: f32) -> vec3f {
    let around = circle(turns) * sqrt(max(drop * (2.0 - drop), 0.0));
    return vec3f(around.x, 1.0 - drop, around.y);
}

// A point on the surface of the cube from -1 to 1. The pyramids under its faces have equal volumes.
fn on_cube(identity: u32) -> vec3f {
    let face = multiply_high(random_bits(identity, CHANNEL_SHAPE_FACE), 6u);
    let u = random(identity, CHANNEL_SHAPE_A);
    let v = random(identity, CHANNEL_SHAPE_B);
    let p = vec3f(select(-1.0, 1.0, face >= 3u), u + u - 1.0, v + v - 1.0);
    return select(select(p, p.zxy, face % 3u == 1u), p.yzx, face % 3u == 2u);
}

// What a point on the cube is multiplied by to be on the rounded cube, by Newton's method.
fn rounding_at(point: vec3f, roundness: f32) -> f32 {
    var scale = 1.0;
    for (var round = 0u; round < 5u; round++) {
        let beyond = max(abs(point) * scale - (1.0 - roundness), vec3f(0.0));
        let slope = inner(unit_or(beyond, vec3f(1.0)), abs(point));
        scale -= (magnitude(beyond) - roundness) * (1.0 / slope);
    }
    return scale;
}

// A direction is kept as often as the rounding leaves of its volume, which is over half on average.
fn on_rounded_cube(first_identity: u32, roundness: f32) -> vec3f {
    var identity = first_identity;
    var point = on_cube(identity);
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
fn in_cone(extent: vec3f, up: f32, across: vec2f) -> Spot {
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
    return Spot(vec3f(flat.x, height, flat.y), unit_or(vec3f(lean.x, extent.y, lean.y), UP));
}

// Sites that the host has given since the effect was loaded are among the notes.
struct Sites {
    first: u32,
    count: u32,
    are_noted: bool,
}

fn site_word(sites: Sites, index: u32) -> vec4f {
    if sites.are_noted {
        return floats(notes[sites.first + index]);
    }
    return cells[sites.first + index];
}

// A site is a corner with its running share of the weight, two edges, and its outward direction.
fn on_mesh(sites: Sites, pick: f32, along: vec2f) -> Spot {
    var site = 0u;
    for (var count = sites.count; count > 1u; count -= count / 2u) {
        let middle = site + count / 2u;
        site = select(site, middle, site_word(sites, 4u * middle - 4u).w <= pick);
    }
    let u = site_word(sites, 4u * site + 1u).xyz;
    let v = site_word(sites, 4u * site + 2u).xyz;
    let folded = select(along, 1.0 - along, along.x + along.y > 1.0);
    let position = site_word(sites, 4u * site).xyz + u * folded.x + v * folded.y;
    let on_line = site_word(sites, 4u * site).xyz + u * along.x;
    return Spot(select(position, on_line, all(v == vec3f(0.0))), site_word(sites, 4u * site + 3u).xyz);
}

fn sample_shape(row: u32, sites: Sites, moment: Moment) -> Spot {
    let shape = &emitters[row].birth.shape;
    let a = random(moment.identity, CHANNEL_SHAPE_A);
    let b = random(moment.identity, CHANNEL_SHAPE_B);
    let c = random(moment.identity, CHANNEL_SHAPE_C);
    let turns = shape.arc_start + b * shape.arc;
    if shape.kind == SHAPE_POINT {
        return Spot(vec3f(0.0), tilted(a + a, b));
    }
    let extent = vector_at_birth(shape.extent, moment);
    if has(FEATURE_MESH) {
        let in_turn = (f32(turn_of(moment.rank, sites.count)) + 0.5) * (1.0 / f32(sites.count));
        let spot = on_mesh(sites, select(c, in_turn, shape.kind == SHAPE_PIECES), vec2f(a, b));
        return Spot(spot.position * extent.x, select(spot.outward, -spot.outward, extent.x < 0.0));
    }

    // The shares of the length, area and volume that are nearer the middle than this particle.
    let hollow = min(at_birth(shape.hollow, moment), 1.0);
    let empty = vec3f(hollow, hollow * hollow, (hollow * hollow) * hollow);
    let share = empty + (1.0 - empty) * c;
    if shape.kind == SHAPE_SPHERE {
        let outward = tilted(a * shape.cap, turns);
        return Spot(outward * (extent.x * cube_root(share.z)), outward);
    }
    if shape.kind == SHAPE_BOX {
        let surface = on_rounded_cube(moment.identity, shape.roundness) * extent;
        return Spot(surface * cube_root(share.z), unit_or(surface, UP));
    }
    let around = circle(turns);
    if shape.kind == SHAPE_LINE {
        return Spot(vec3f(select(share.x, -share.x, a < 0.5) * extent.x, 0.0, 0.0), vec3f(0.0, around));
    }
    let across = around * sqrt(share.y);
    if shape.kind == SHAPE_CONE {
        return in_cone(extent, a, across);
    }
    return Spot(vec3f(across.x, a + a - 1.0, across.y) * extent.xyx, vec3f(around.x, 0.0, around.y));
}
