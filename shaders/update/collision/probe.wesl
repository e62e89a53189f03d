// How far a point is from a collider, and which way is out.

import package::shared::emitter::{COLLIDER_DEPTH, COLLIDER_DISTANCES, COLLIDER_HEIGHTS, COLLIDER_HOLLOW, COLLIDER_PLANE,
    COLLIDER_ROOM, COLLIDER_VIEW, Collider};
import package::shared::step::DEPTH_TEXTURE;
import package::shared::variant::{FEATURE_GRID_COLLIDERS, FEATURE_VIEW_COLLIDERS};
import package::common::bindings::pass_data;
import package::common::grid::{ground_under, sample_layer};
import package::common::math::{UP, integers, magnitude, naturals, normalize_or};
import package::common::packing::floats;
import package::update::job::dispatch;

var camera_depth: texture_2d<f32>;

const FAR = 1e18;

// The surface nearest to a point, in the collider's own space.
struct Probe {
    distance: f32,
    normal: vec3f,
    // How far a particle may go before it must probe again. Convex solids need no limit.
    stride: f32,
    // How deep a particle may slide into a hollow before it is lifted out.
    slack: f32,
}

fn convex_probe(distance: f32, normal: vec3f) -> Probe {
    return Probe(distance, normal, FAR, 0.0);
}

// A box with a rounded skin. Balls and capsules are boxes with no volume.
fn probe_solid(point: vec3f, extent: vec3f, radius: f32) -> Probe {
    let outside = point - clamp(point, -extent, extent);
    if any(outside != vec3f(0.0)) {
        return convex_probe(magnitude(outside) - radius, normalize_or(outside, UP));
    }
    let depths = abs(point) - extent;
    let depth = max(depths.x, max(depths.y, depths.z));
    let is_nearest = vec3(depths.x == depth && depths.y != depth, depths.y == depth, depths.z > max(depths.x, depths.y));
    return convex_probe(depth - radius, select(vec3f(0.0), select(vec3f(1.0), vec3f(-1.0), point < vec3f(0.0)), is_nearest));
}

fn probe_wall(point: vec3f, extent: vec3f, face: u32) -> Probe {
    let axis = vec3f(vec3u(face % 3u) == vec3u(0u, 1u, 2u));
    let normal = select(axis, -axis, face >= 3u);
    return convex_probe(dot(point, normal) + dot(extent, axis), normal);
}

fn probe_heights(collider: Collider, point: vec3f) -> Probe {
    let ground = ground_under(collider, point);
    let normal = ground.xyz;
    let height = point.y - ground.w;
    return Probe(height * normal.y, normal, max(height * collider.safe_share, collider.radius), collider.radius * 0.1);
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
    let value = mix(near, far, t.z);
    let normal = normalize_or(vec3f(value.yz, far.x - near.x) * collider.extent, UP);

    // Beyond the grid, the solid is at least as far as the grid's edge is.
    let beyond = (at - inside) * (1.0 / collider.extent);
    let distance = select(value.x, max(value.x, 0.0) + magnitude(beyond), any(at != inside));
    let clear = max(value.x, magnitude(beyond));
    return Probe(distance, normal, max(clear, collider.radius), collider.radius * 0.1);
}

fn depth_at(pixel: vec2u) -> f32 {
    let camera = &dispatch.camera;
    if camera.depth == DEPTH_TEXTURE {
        return textureLoad(camera_depth, camera.origin + pixel, 0).x;
    }
    let index = pixel.y * naturals(camera.viewport).x + pixel.x;
    return floats(pass_data[camera.pixels + index / 4u])[index % 4u];
}

// The point in view space that a pixel shows. It is at `FAR` if the pixel shows nothing.
fn visible_point(wanted: vec2f) -> vec3f {
    let camera = &dispatch.camera;
    let pixel = clamp(wanted, vec2f(0.0), camera.viewport - 1.0);
    let depth = depth_at(naturals(pixel));
    if depth == camera.far_depth {
        return vec3f(FAR);
    }
    let z = (camera.depth_row.y - depth * camera.w_row.y) * (1.0 / (depth * camera.w_row.x - camera.depth_row.x));
    let w = camera.w_row.x * z + camera.w_row.y;
    return vec3f(((pixel + 0.5) * w - camera.pixel_shift * z - camera.pixel_offset) * (1.0 / camera.pixel_scale), z);
}

// The tangent along a screen axis, towards whichever neighbour is on the same surface.
fn tangent_at(pixel: vec2f, here: vec3f, axis: vec2f) -> vec3f {
    let ahead = visible_point(pixel + axis) - here;
    let behind = here - visible_point(pixel - axis);
    let is_ahead = (abs(ahead.z) < abs(behind.z) && any(ahead != vec3f(0.0))) || all(behind == vec3f(0.0));
    let tangent = select(behind, ahead, is_ahead);
    return select(vec3f(axis, 0.0), normalize_or(tangent, vec3f(axis, 0.0)), abs(tangent.z) < 1e12);
}

// Only the surfaces that the camera sees collide, and they are `thickness` deep.
fn probe_depth(point: vec3f, thickness: f32) -> Probe {
    let camera = &dispatch.camera;
    let nothing = Probe(FAR, UP, thickness, 0.0);
    let w = camera.w_row.x * point.z + camera.w_row.y;
    let pixel = floor((camera.pixel_scale * point.xy + camera.pixel_shift * point.z + camera.pixel_offset) * (1.0 / w));
    if !(w > 0.0 && all(pixel >= vec2f(0.0)) && all(pixel < camera.viewport)) {
        return nothing;
    }
    let here = visible_point(pixel);
    if here.z == FAR {
        return nothing;
    }
    let across = cross(tangent_at(pixel, here, vec2f(1.0, 0.0)), tangent_at(pixel, here, vec2f(0.0, 1.0)));
    let to_camera = select(-here, vec3f(0.0, 0.0, camera.depth_row.x * (0.5 - camera.far_depth)), camera.w_row.x == 0.0);
    let normal = normalize_or(select(across, -across, dot(across, to_camera) < 0.0), UP);
    let distance = dot(point - here, normal);
    if distance < -thickness {
        return nothing;
    }
    return Probe(distance, normal, thickness, w * (1.0 / abs(camera.pixel_scale.y)));
}

fn probe(collider: Collider, face: u32, point: vec3f) -> Probe {
    if FEATURE_GRID_COLLIDERS && collider.kind == COLLIDER_HEIGHTS {
        return probe_heights(collider, point);
    }
    if FEATURE_GRID_COLLIDERS && collider.kind == COLLIDER_DISTANCES {
        return probe_distances(collider, point);
    }
    if FEATURE_VIEW_COLLIDERS && collider.kind == COLLIDER_DEPTH {
        return probe_depth(point, collider.radius);
    }
    if FEATURE_VIEW_COLLIDERS && collider.kind == COLLIDER_VIEW {
        let edge = dispatch.camera.edges[face];
        return convex_probe(dot(edge.xyz, point) + edge.w, edge.xyz);
    }
    if collider.kind == COLLIDER_PLANE {
        return convex_probe(point.y, UP);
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
