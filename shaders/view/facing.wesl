// Works out which way a particle faces, as unit axes in view space with Z out of its front.

import package::shared::material::{FACING_ACROSS, FACING_ALONG, FACING_CAMERA, FACING_CAMERA_POSITION, FACING_DECAL,
    FACING_FLAT, FACING_FREE, FACING_UPRIGHT, MaterialFlags, has_tilt};
import package::shared::tables::Affine;
import package::common::math::{UP, normalize_or, side_of, transform_vector};
import package::common::rotation::axes_of;
import package::view::build::Placed;
import package::view::screen::{direction_in_view, screen_back, screen_cross, screen_right, screen_up, towards_camera};

fn facing_along(normal: vec3f, up: vec3f) -> Affine {
    let x = normalize_or(screen_cross(up, normal), side_of(normal));
    return Affine(x, screen_cross(normal, x), normal, vec3f(0.0));
}

fn particle_axes(rotation: vec4f) -> Affine {
    let axes = axes_of(rotation, 1.0, vec3f(0.0));
    return Affine(direction_in_view(axes.x), direction_in_view(axes.y), direction_in_view(axes.z), vec3f(0.0));
}

fn facing_axes(facing: u32, placed: Placed, velocity: vec3f, rotation: vec4f) -> Affine {
    let to_camera = towards_camera(placed.centre);
    switch facing {
        case FACING_CAMERA_POSITION: {
            return facing_along(to_camera, screen_up());
        }
        case FACING_UPRIGHT: {
            let x = normalize_or(screen_cross(placed.axis, to_camera), side_of(placed.axis));
            return Affine(x, placed.axis, screen_cross(x, placed.axis), vec3f(0.0));
        }
        case FACING_FREE: {
            return particle_axes(rotation);
        }
        case FACING_DECAL: {
            let own = particle_axes(rotation);
            return Affine(own.x, -own.z, own.y, vec3f(0.0));
        }
        case FACING_ALONG: {
            let x = normalize_or(velocity, screen_right());
            let y = normalize_or(screen_cross(to_camera, x), side_of(x));
            return Affine(x, y, screen_cross(x, y), vec3f(0.0));
        }
        case FACING_ACROSS: {
            return facing_along(normalize_or(velocity, to_camera), direction_in_view(UP));
        }
        case FACING_FLAT: {
            // On the ground, the sprite's top points north. On a wall, it points up.
            return facing_along(placed.axis, select(direction_in_view(UP), direction_in_view(vec3f(0.0, 0.0, -1.0)), abs(dot(placed.axis, direction_in_view(UP))) > 0.1));
        }
        default: {
            return Affine(screen_right(), screen_up(), screen_back(), vec3f(0.0));
        }
    }
}

// The velocity within a sprite's plane. If that is parallel to the screen, it is the apparent one.
fn velocity_in_plane(facing: u32, axes: Affine, centre: vec3f, velocity: vec3f) -> vec3f {
    let to_camera = towards_camera(centre);
    let ray = select(axes.z, to_camera / max(dot(to_camera, axes.z), 0.05), facing == FACING_CAMERA);
    let in_plane = velocity - ray * dot(velocity, axes.z);
    // A velocity along the ray leaves only rounding error, which must not give a direction.
    return select(vec3f(0.0), in_plane - axes.z * dot(in_plane, axes.z), dot(in_plane, in_plane) > 1e-10 * dot(velocity, velocity));
}

// Rotates axes about their Z, by the angle whose cosine and sine are `by`.
fn rolled(axes: Affine, by: vec2f) -> Affine {
    return Affine(axes.x * by.x + axes.y * by.y, axes.y * by.x - axes.x * by.y, axes.z, axes.origin);
}

// The cosine and sine of how far a particle has turned about its own Z, whatever way that points.
fn roll_of(rotation: vec4f) -> vec2f {
    let half = normalize(select(rotation.wz, rotation.yx, dot(rotation.wz, rotation.wz) < 1e-4));
    return vec2f(half.x * half.x - half.y * half.y, 2.0 * half.x * half.y);
}

// Applies the particle's own rotation to the axes of its facing.
fn rotated(flags: MaterialFlags, facing: u32, axes: Affine, rotation: vec4f) -> Affine {
    if facing == FACING_FREE || facing == FACING_DECAL {
        return axes;
    }
    if has_tilt(flags) {
        let own = axes_of(rotation, 1.0, vec3f(0.0));
        return Affine(transform_vector(axes, own.x), transform_vector(axes, own.y), transform_vector(axes, own.z), axes.origin);
    }
    return rolled(axes, roll_of(rotation));
}
