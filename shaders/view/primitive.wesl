// The bounds of a primitive. `src/shared/layout/view.rs` says what its fields hold for each role.

import package::shared::material::{ROLE_DECAL, ROLE_MESH, ROLE_RIBBON};
import package::shared::view::Primitive;

fn bounding_sphere(primitive: Primitive, role: u32) -> vec4f {
    if role == ROLE_RIBBON {
        return vec4f((primitive.a + primitive.c) * 0.5, distance(primitive.a, primitive.c) * 0.5 + max(length(primitive.b), length(primitive.d)));
    }
    if role == ROLE_MESH {
        return vec4f(primitive.a, length(primitive.b) * primitive.along.y);
    }
    let flat = max(length(primitive.b + primitive.c), length(primitive.b - primitive.c));
    return vec4f(primitive.a, flat + select(0.0, length(primitive.d), role == ROLE_DECAL));
}
