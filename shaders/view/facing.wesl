// Works out which way a particle faces, as unit axes in view space with Z out of its front.

import package::shared::material::{FACING_ACROSS, FACING_ALONG, FACING_CAMERA, FACING_CAMERA_POSITION, FACING_DECAL,
    FACING_FLAT, FACING_FREE, FACING_UPRIGHT, MaterialFlags, has_tilt};
import package::shared::tables::Affine;
import package::common::math::{UP, normalize_or, side_of, transform_vector};
import package::common::rotation::{Basis, axes_of};
import package::view::bindings::view;
import package::view::build::Placed;
import package::view::screen::{direction_in_view, is_perspective, screen_back, screen_cross, screen_right, screen_up,
    towards_camera};

fn facing_along(normal: vec3f, up: vec3f) -> Affine {
    let x = normalize_or(screen_cross(up, normal), side_of(normal));
    return Affine(x, screen_cross(normal, x), normal, vec3f(0.0));
}

// Faces along `normal`, with the top towards the world's Y. Between the sines of `band` the normal
// comes too near Y for that, and the top turns to -Z.
fn facing_level(normal: vec3f, band: vec2f) -> Affine {
    let up = direction_in_view(UP);
    let north = direction_in_view(vec3f(0.0, 0.0, -1.0));
    let rise = dot(normal, up);
    let share = smoothstep(band.x, band.y, abs(rise));
    // Some normal must lie along the top. This moves it to the side, out of the way of plain arcs.
    let aside = share * (1.0 - share) * 4.0 * max(dot(normal, north) * sign(rise), 0.0);
    return facing_along(normal, mix(up, north, share) + direction_in_view(vec3f(1.0, 0.0, 0.0)) * aside);
}

fn particle_axes(basis: Basis) -> Affine {
    let axes = axes_of(basis, 1.0, vec3f(0.0));
    return Affine(direction_in_view(axes.x), direction_in_view(axes.y), direction_in_view(axes.z), vec3f(0.0));
}

fn facing_axes(facing: u32, placed: Placed, heading: vec3f, basis: Basis) -> Affine {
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
            return particle_axes(basis);
        }
        case FACING_DECAL: {
            let own = particle_axes(basis);
            return Affine(own.x, -own.z, own.y, vec3f(0.0));
        }
        case FACING_ALONG: {
            let x = normalize_or(heading, screen_right());
            let y = normalize_or(screen_cross(to_camera, x), side_of(x));
            return Affine(x, y, screen_cross(x, y), vec3f(0.0));
        }
        case FACING_ACROSS: {
            return facing_level(normalize_or(heading, to_camera), vec2f(0.999, 0.9999));
        }
        case FACING_FLAT: {
            return facing_level(placed.axis, vec2f(0.05, 0.5));
        }
        default: {
            return Affine(screen_right(), screen_up(), screen_back(), vec3f(0.0));
        }
    }
}

// The velocity within a sprite's plane. If that is parallel to the screen, it is the apparent one.
fn velocity_in_plane(facing: u32, axes: Affine, centre: vec3f, velocity: vec3f) -> vec3f {
    var in_plane = velocity - axes.z * dot(velocity, axes.z);
    if facing == FACING_CAMERA && is_perspective() {
        // This keeps its direction on the screen as the particle passes the camera.
        in_plane = (velocity * centre.z - centre * velocity.z) * (view.forward / max(abs(centre.z), 1e-4 * length(centre) + 1e-20));
    }
    // A velocity along the ray leaves only rounding error, which must not give a direction.
    return select(vec3f(0.0), in_plane - axes.z * dot(in_plane, axes.z), dot(in_plane, in_plane) > 1e-10 * dot(velocity, velocity));
}

// Rotates axes about their Z, by the angle whose cosine and sine are `by`.
fn rolled(axes: Affine, by: vec2f) -> Affine {
    return Affine(axes.x * by.x + axes.y * by.y, axes.y * by.x - axes.x * by.y, axes.z, axes.origin);
}

// Applies the particle's own rotation to the axes of its facing.
fn rotated(flags: MaterialFlags, facing: u32, axes: Affine, rotation: vec4f, roll: vec2f) -> Affine {
    if facing == FACING_FREE || facing == FACING_DECAL {
        return axes;
    }
    if has_tilt(flags) {
        let own = axes_of(Basis(rotation, 1.0), 1.0, vec3f(0.0));
        return Affine(transform_vector(axes, own.x), transform_vector(axes, own.y), transform_vector(axes, own.z), axes.origin);
    }
    return rolled(axes, roll);
}
