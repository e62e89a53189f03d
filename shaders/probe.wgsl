// How far a point is from a collider, and which way is out.

@group(0) @binding(9) var camera_depth: texture_2d<f32>;

const FAR = 1e18;

// In the collider's own space.
struct Probe {
    distance: f32,
    normal: vec3f,
    // How far a particle may go before it must look again. Convex solids need no limit.
    stride: f32,
    // How deep it may slide into a hollow before it is lifted out.
    slack: f32,
}

fn flat(distance: f32, normal: vec3f) -> Probe {
    return Probe(distance, normal, FAR, 0.0);
}

// A box with a rounded skin. Balls and capsules are boxes with no volume.
fn probe_solid(point: vec3f, extent: vec3f, radius: f32) -> Probe {
    let outside = point - clamp(point, -extent, extent);
    if any(outside != vec3f(0.0)) {
        return flat(magnitude(outside) - radius, unit_or(outside, UP));
    }
    let depths = abs(point) - extent;
    let depth = max(depths.x, max(depths.y, depths.z));
    let is_nearest = vec3(depths.x == depth && depths.y != depth, depths.y == depth, depths.z > max(depths.x, depths.y));
    return flat(depth - radius, select(vec3f(0.0), select(vec3f(1.0), vec3f(-1.0), point < vec3f(0.0)), is_nearest));
}

fn probe_wall(point: vec3f, extent: vec3f, face: u32) -> Probe {
    let axis = vec3f(vec3u(face % 3u) == vec3u(0u, 1u, 2u));
    let normal = select(axis, -axis, face >= 3u);
    return flat(inner(point, normal) + inner(extent, axis), normal);
}

fn probe_heights(collider: Collider, point: vec3f) -> Probe {
    let ground = ground_under(collider, point);
    let normal = ground.xyz;
    let height = point.y - ground.w;
    return Probe(height * normal.y, normal, max(height * collider.caution, collider.radius), collider.radius * 0.1);
}

fn probe_distances(collider: Collider, point: vec3f) -> Probe {
    let last = vec3f(collider.size - 1u);
    let at = point * collider.extent;
    let inside = clamp(at, vec3f(0.0), last);
    let corner = min(floor(inside), last - 1.0);
    let cell = bitcast<vec3u>(integers(corner));
    let t = inside - corner;
    let layer = collider.size.x * collider.size.y;
    let index = cell.z * layer + cell.y * collider.size.x + cell.x;
    let near = sample_layer(collider.first_cell, index, collider.size.x, t.xy);
    let far = sample_layer(collider.first_cell, index + layer, collider.size.x, t.xy);
    let value = blend(near, far, t.z);
    let normal = unit_or(vec3f(value.yz, far.x - near.x) * collider.extent, UP);

    // Beyond the grid, the solid is at least as far as the grid's edge is.
    let beyond = (at - inside) * (1.0 / collider.extent);
    let distance = select(value.x, max(value.x, 0.0) + magnitude(beyond), any(at != inside));
    let clear = max(value.x, magnitude(beyond));
    return Probe(distance, normal, max(clear, collider.radius), collider.radius * 0.1);
}

fn depth_at(pixel: vec2u) -> f32 {
    let eye = &dispatch.eye;
    if eye.depth == DEPTH_TEXTURE {
        return textureLoad(camera_depth, eye.origin + pixel, 0).x;
    }
    let index = pixel.y * naturals(eye.viewport).x + pixel.x;
    return floats(notes[eye.pixels + index / 4u])[index % 4u];
}

// The point in view space that a pixel shows, or one very far away.
fn shown_at(wanted: vec2f) -> vec3f {
    let eye = &dispatch.eye;
    let pixel = clamp(wanted, vec2f(0.0), eye.viewport - 1.0);
    let depth = depth_at(naturals(pixel));
    if depth == eye.far_depth {
        return vec3f(FAR);
    }
    let z = (eye.depth_row.y - depth * eye.w_row.y) * (1.0 / (depth * eye.w_row.x - eye.depth_row.x));
    let w = eye.w_row.x * z + eye.w_row.y;
    return vec3f(((pixel + 0.5) * w - eye.pixel_shift * z - eye.pixel_offset) * (1.0 / eye.pixel_scale), z);
}

// Of the two neighbours along an axis, the one that is on the same surface.
fn tangent_at(pixel: vec2f, here: vec3f, axis: vec2f) -> vec3f {
    let ahead = shown_at(pixel + axis) - here;
    let behind = here - shown_at(pixel - axis);
    let is_ahead = (abs(ahead.z) < abs(behind.z) && any(ahead != vec3f(0.0))) || all(behind == vec3f(0.0));
    let tangent = select(behind, ahead, is_ahead);
    return select(vec3f(axis, 0.0), unit_or(tangent, vec3f(axis, 0.0)), abs(tangent.z) < 1e12);
}

// Only what the camera sees is there, and it is `thickness` deep.
fn probe_depth(point: vec3f, thickness: f32) -> Probe {
    let eye = &dispatch.eye;
    let nothing = Probe(FAR, UP, thickness, 0.0);
    let w = eye.w_row.x * point.z + eye.w_row.y;
    let pixel = floor((eye.pixel_scale * point.xy + eye.pixel_shift * point.z + eye.pixel_offset) * (1.0 / w));
    if !(w > 0.0 && all(pixel >= vec2f(0.0)) && all(pixel < eye.viewport)) {
        return nothing;
    }
    let here = shown_at(pixel);
    if here.z == FAR {
        return nothing;
    }
    let across = outer(tangent_at(pixel, here, vec2f(1.0, 0.0)), tangent_at(pixel, here, vec2f(0.0, 1.0)));
    let to_camera = select(-here, vec3f(0.0, 0.0, eye.depth_row.x * (0.5 - eye.far_depth)), eye.w_row.x == 0.0);
    let normal = unit_or(select(across, -across, inner(across, to_camera) < 0.0), UP);
    let distance = inner(point - here, normal);
    if distance < -thickness {
        return nothing;
    }
    return Probe(distance, normal, thickness, w * (1.0 / abs(eye.pixel_scale.y)));
}

fn probe(collider: Collider, face: u32, point: vec3f) -> Probe {
    if has(FEATURE_GRIDS) && collider.kind == COLLIDER_HEIGHTS {
        return probe_heights(collider, point);
    }
    if has(FEATURE_GRIDS) && collider.kind == COLLIDER_DISTANCES {
        return probe_distances(collider, point);
    }
    if has(FEATURE_VIEW) && collider.kind == COLLIDER_DEPTH {
        return probe_depth(point, collider.radius);
    }
    if has(FEATURE_VIEW) && collider.kind == COLLIDER_VIEW {
        let edge = dispatch.eye.edges[face];
        return flat(inner(edge.xyz, point) + edge.w, edge.xyz);
    }
    if collider.kind == COLLIDER_PLANE {
        return flat(point.y, UP);
    }
    if collider.kind == COLLIDER_ROOM {
        return probe_wall(point, collider.extent, face);
    }
    let solid = probe_solid(point, collider.extent, collider.radius);
    if collider.kind == COLLIDER_HOLLOW {
        return Probe(-solid.distance, -solid.normal, collider.radius, collider.radius * 0.02);
    }
    return solid;
}
