// The triangles of a mesh and the sides of a tube, as kernels and draws both see them.

import package::shared::material::{MaterialFlags, has_clip, has_solid};
import package::shared::particle::NEVER;
import package::shared::tables::{MESH_PIECE_WORDS, MESH_VERTEX_WORDS, Affine, load_mesh_piece};
import package::shared::view::Primitive;
import package::common::bindings::emitter_params;
import package::common::math::{UP, circle, normalize_or, side_of, transform_point};
import package::common::packing::{unpack_color, unpack_pair};
import package::view::bindings::view;
import package::view::primitive::{clip_at, longest_axis};
import package::view::screen::{screen_cross, towards_camera};

// A clip whose edge is at least this steep is a cut, and doesn't make a mesh translucent.
const LEAST_CUT_SLOPE = 8.0;
// A tube's sides are counted from this direction in the world, along which few run.
const TUBE_REFERENCE = vec3f(0.6, 0.48, 0.64);

// Whether a mesh is drawn whole, and writes depth.
fn is_opaque(primitive: Primitive, flags: MaterialFlags) -> bool {
    var alpha = unpack_color(primitive.colors.xy).a;
    if has_clip(flags) {
        let clip = clip_at(primitive.row, alpha);
        alpha = select(0.0, clip.z, clip.y >= LEAST_CUT_SLOPE);
    }
    return has_solid(flags) && min(alpha, unpack_pair(primitive.fades).x) >= 0.999;
}

// Where a triangle's first vertex is in the grid data, or `NEVER` if the mesh's piece has fewer.
fn first_vertex(primitive: Primitive, triangle: u32) -> u32 {
    let first_piece = emitter_params[primitive.row].render.first_piece;
    let piece = load_mesh_piece(first_piece + u32(primitive.along.x) * MESH_PIECE_WORDS);
    return select(NEVER, first_piece + u32(piece.first_word) + 3u * triangle * MESH_VERTEX_WORDS, 3u * triangle < u32(piece.vertices));
}

fn mesh_axes(primitive: Primitive) -> Affine {
    return Affine(primitive.b, primitive.c, primitive.d, primitive.a);
}

// Takes a mesh's normal to view space, at any length. It holds for a mirrored or a flattened mesh too.
fn mesh_normal(primitive: Primitive, normal: vec3f) -> vec3f {
    let scale = 1.0 / longest_axis(primitive);
    let b = primitive.b * scale;
    let c = primitive.c * scale;
    let d = primitive.d * scale;
    return (cross(c, d) * normal.x + cross(d, b) * normal.y + cross(b, c) * normal.z) * select(1.0, -1.0, dot(cross(b, c), d) < 0.0);
}

// This is positive if the triangle's front is seen. Its winding wouldn't do, since a mirror reverses that.
fn frontness(primitive: Primitive, points: array<vec3f, 3>) -> f32 {
    let face = mesh_normal(primitive, normalize_or(cross(points[1] - points[0], points[2] - points[0]), vec3f(0.0)));
    return dot(face, towards_camera(transform_point(mesh_axes(primitive), points[0])));
}

// The unit vector from a tube's axis, so many turns round it.
fn around_tube(tangent: vec3f, turns: f32) -> vec3f {
    let axis = normalize_or(tangent, UP);
    let x = normalize_or(cross(axis, view.to_view * TUBE_REFERENCE), side_of(axis));
    let by = circle(turns);
    return x * by.x + screen_cross(axis, x) * by.y;
}

// How many turns round a tube's older and newer end a line along it is. Both segments at a joint have the
// same corners there, and each joins those that twist it least.
fn turns_on_tube(primitive: Primitive, side: f32) -> vec2f {
    let sides = f32(emitter_params[primitive.row].render.faces);
    let start = around_tube(primitive.b, 0.0);
    let twist = atan2(dot(start, around_tube(primitive.d, 0.25)), dot(start, around_tube(primitive.d, 0.0)) + 1e-9);
    return (side + vec2f(0.0, floor(twist * (sides / 6.2831855) + 0.5))) / sides;
}
