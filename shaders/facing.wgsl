// Which way a particle faces: unit axes in view space, with Z out of its front.

fn facing_along(normal: vec3f, up: vec3f) -> Affine {
    let x = unit_or(screen_cross(up, normal), side_of(normal));
    return Affine(x, screen_cross(normal, x), normal, vec3f(0.0));
}

fn own_axes(turn: vec4f) -> Affine {
    let axes = axes_of(turn, 1.0, vec3f(0.0));
    return Affine(direction_in_view(axes.x), direction_in_view(axes.y), direction_in_view(axes.z), vec3f(0.0));
}

fn face(facing: u32, placed: Placed, velocity: vec3f, turn: vec4f) -> Affine {
    let eye = towards_eye(placed.centre);
    switch facing {
        case FACING_CAMERA_POSITION: {
            return facing_along(eye, screen_up());
        }
        case FACING_UPRIGHT: {
            let x = unit_or(screen_cross(placed.axis, eye), side_of(placed.axis));
            return Affine(x, placed.axis, screen_cross(x, placed.axis), vec3f(0.0));
        }
        case FACING_FREE: {
            return own_axes(turn);
        }
        case FACING_DECAL: {
            let own = own_axes(turn);
            return Affine(own.x, -own.z, own.y, vec3f(0.0));
        }
        case FACING_ALONG: {
            let x = unit_or(velocity, screen_right());
            let y = unit_or(screen_cross(eye, x), side_of(x));
            return Affine(x, y, screen_cross(x, y), vec3f(0.0));
        }
        case FACING_ACROSS: {
            return facing_along(unit_or(velocity, eye), direction_in_view(UP));
        }
        case FACING_FLAT: {
            // Seen from above, north is up. On a wall, up is.
            return facing_along(placed.axis, select(direction_in_view(UP), direction_in_view(vec3f(0.0, 0.0, -1.0)), abs(dot(placed.axis, direction_in_view(UP))) > 0.1));
        }
        default: {
            return Affine(screen_right(), screen_up(), screen_back(), vec3f(0.0));
        }
    }
}

// The velocity within a sprite's plane. Parallel to the screen, that is as it is seen to move.
fn drift_within(facing: u32, axes: Affine, centre: vec3f, velocity: vec3f) -> vec3f {
    let eye = towards_eye(centre);
    let ray = select(axes.z, eye / max(dot(eye, axes.z), 0.05), facing == FACING_CAMERA);
    let drift = velocity - ray * dot(velocity, axes.z);
    // What is left of a velocity along the ray is rounding.
    return select(vec3f(0.0), drift - axes.z * dot(drift, axes.z), dot(drift, drift) > 1e-10 * dot(velocity, velocity));
}

// About Z, by the angle of that cosine and sine.
fn rolled(axes: Affine, by: vec2f) -> Affine {
    return Affine(axes.x * by.x + axes.y * by.y, axes.y * by.x - axes.x * by.y, axes.z, axes.origin);
}

// The cosine and sine of how far a particle has turned about its own Z, whatever way that points.
fn roll_of(turn: vec4f) -> vec2f {
    let half = normalize(select(turn.wz, turn.yx, dot(turn.wz, turn.wz) < 1e-4));
    return vec2f(half.x * half.x - half.y * half.y, 2.0 * half.x * half.y);
}

// With the particle's own rotation on top.
fn turned(looks: u32, facing: u32, axes: Affine, turn: vec4f) -> Affine {
    if facing == FACING_FREE || facing == FACING_DECAL {
        return axes;
    }
    if shows(looks, LOOK_TILTED) {
        let own = axes_of(turn, 1.0, vec3f(0.0));
        return Affine(transform_vector(axes, own.x), transform_vector(axes, own.y), transform_vector(axes, own.z), axes.origin);
    }
    return rolled(axes, roll_of(turn));
}
