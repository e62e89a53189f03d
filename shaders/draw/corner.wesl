// The vertex shaders of primitives, meshes included.
//
// A flat primitive is drawn half a pixel larger all round, and fades out over its outermost pixel.
// That is its anti-aliasing, and it leaves no pixel for rasterisers to disagree about.

import package::shared::draw::QUADS_PER_INSTANCE;
import package::shared::material::{BLEND_ADDITIVE, FACING_UPRIGHT, MATERIAL_CUSTOM_FRAGMENT, MATERIAL_DECAL,
    MATERIAL_FRAME_BLEND, MATERIAL_OCTAGON, MATERIAL_RIBBON, ROLE_DECAL, ROLE_RIBBON, ROLE_SPRITE, MaterialFlags,
    has_decal, has_octagon, has_on_top, has_two_sides};
import package::shared::particle::PAGE_SIZE;
import package::shared::tables::{MESH_PIECE_WORDS, MESH_VERTEX_WORDS, Affine, load_mesh_piece, load_mesh_vertex};
import package::shared::variant::PASS_HALF_RESOLUTION;
import package::shared::view::{PageHead, Primitive};
import package::common::bindings::emitter_params;
import package::common::math::{normalize_or, transform_point, transform_vector};
import package::common::packing::{from_short, unpack_color, unpack_pair};
import package::draw::ribbon::ribbon_corner;
import package::draw::sprite::{draw_uniforms, nth_drawn, sprite_corner};
import package::view::banks::primitive_at;
import package::view::bindings::{draws, sprite_pages, view};
import package::view::primitive::bounding_sphere;
import package::view::projection::plane_at;
import package::view::screen::{scaled_pixel, screen_bounds, towards_camera, w_at};

const NOWHERE = vec4f(2.0, 2.0, 0.0, 1.0);

struct Corner {
    @builtin(position) position: vec4f,
    // The offset from the primitive's centre, then its half extent, each along its two axes.
    @location(0) offset_and_half: vec4f,
    // The offset at which it has faded out, the texture coordinate along it, and its fade.
    @location(1) reach_along_fade: vec4f,
    @location(2) color: vec4f,
    // The point in view space and its w. `right.w` and `up.w` hold its pixel times that w.
    @location(3) in_view: vec4f,
    @location(4) right: vec4f,
    @location(5) up: vec4f,
    @location(6) normal: vec3f,
    @location(7) @interpolate(flat, either) density_and_glow: vec4f,
    @location(8) @interpolate(flat, either) life_blend_age: vec3f,
    @location(9) @interpolate(flat, either) parameters: vec4f,
    // x: the role in the top four bits, the mask in the next four, and the emitter's row. y: the
    // particle's identity. z: the two tiles.
    @location(10) @interpolate(flat, either) ids: vec3u,
    @location(11) @interpolate(flat, either) flags: MaterialFlags,
    // The distances from a ribbon's two ends, and the range of its segment's texture coordinate.
    @location(12) ends: vec4f,
}

// Makes a corner with the values that are the same all over the primitive.
fn corner_of(primitive: Primitive, head: PageHead) -> Corner {
    var corner: Corner;
    let glow = unpack_pair(primitive.glow);
    corner.density_and_glow = vec4f(primitive.density, select(glow.x, 1.0, head.material.blend == BLEND_ADDITIVE), glow.y);
    if MATERIAL_CUSTOM_FRAGMENT || MATERIAL_FRAME_BLEND {
        corner.life_blend_age = vec3f(unpack_pair(primitive.life_and_blend), primitive.age);
        corner.parameters = primitive.parameters;
    }
    corner.ids = vec3u((head.role << 28u) | (head.material.mask << 24u) | primitive.row, primitive.identity, primitive.tiles);
    corner.flags = head.material.flags;
    corner.color = unpack_color(primitive.colors.xy);
    corner.reach_along_fade.w = from_short(primitive.fades & 0xffffu);
    return corner;
}

fn on_screen(unplaced: Corner, scaled: vec2f, depth: f32, w: f32) -> Corner {
    var corner = unplaced;
    let is_in_front = (has_on_top(corner.flags) || has_decal(corner.flags)) && view.casts_shadows == 0u;
    let size = select(view.viewport, 2.0 * ceil(0.5 * view.viewport), PASS_HALF_RESOLUTION);
    corner.position = vec4f((scaled / size - 0.5 * w) * vec2f(2.0, -2.0), select(depth, w * f32(view.is_reversed), is_in_front), w);
    corner.in_view.w = w;
    corner.right.w = scaled.x;
    corner.up.w = scaled.y;
    return corner;
}

fn placed_at(unplaced: Corner, point: vec3f, behind: f32) -> Corner {
    var corner = unplaced;
    corner.in_view = vec4f(point, 0.0);
    // A shadow caster is moved back, or else half of it would lie in its own shadow.
    let moved = point - towards_camera(point) * select(0.0, behind, view.casts_shadows != 0u);
    return on_screen(corner, scaled_pixel(moved), plane_at(view.depth_row, moved), w_at(moved));
}

// `towards` is -1..1 along each axis.
fn rectangle_corner(primitive: Primitive, head: PageHead, towards: vec2f) -> Corner {
    var corner = corner_of(primitive, head);
    let w = w_at(primitive.a + primitive.b * towards.x + primitive.c * towards.y);
    let reach = 1.0 + saturate(0.5 * w / primitive.density);
    // With MSAA a pixel counts in full only if all its samples are inside.
    let offset = towards * (reach + (reach - 1.0) * f32(view.is_multisampled));
    corner.offset_and_half = vec4f(offset, 1.0, 1.0);
    corner.reach_along_fade = vec4f(reach, 0.5 + 0.5 * offset.x, corner.reach_along_fade.w);
    // A streak may reach out of the plane that it is lit as.
    corner.right = vec4f(normalize_or(primitive.b - primitive.d * dot(primitive.b, primitive.d), vec3f(0.0)), 0.0);
    corner.up = vec4f(normalize_or(primitive.c - primitive.d * dot(primitive.c, primitive.d), vec3f(0.0)), 0.0);
    corner.normal = primitive.d;
    let behind = min(length(primitive.b), length(primitive.c)) * f32(emitter_params[primitive.row].render.facing <= FACING_UPRIGHT);
    return placed_at(corner, primitive.a + primitive.b * offset.x + primitive.c * offset.y, behind);
}

// A decal is drawn as a rectangle around its box. Each pixel finds its own point in the box, from
// the centre and the inverse axes.
fn decal_corner(primitive: Primitive, head: PageHead, towards: vec2f) -> Corner {
    var corner = corner_of(primitive, head);
    corner.in_view = vec4f(primitive.a, 0.0);
    corner.right = vec4f(primitive.b / dot(primitive.b, primitive.b), 0.0);
    corner.up = vec4f(primitive.c / dot(primitive.c, primitive.c), 0.0);
    corner.normal = primitive.d / dot(primitive.d, primitive.d);
    let around = screen_bounds(bounding_sphere(primitive, ROLE_DECAL));
    return on_screen(corner, select(around.xy, around.zw, towards > vec2f(0.0)), 0.0, 1.0);
}

// `n` counts four corners row by row, or eight round the edge, two at each corner of the rectangle.
fn corner_direction(n: u32, is_octagon: bool) -> vec2f {
    if !MATERIAL_OCTAGON {
        return select(vec2f(-1.0), vec2f(1.0), (vec2u(n) & vec2u(1u, 2u)) != vec2u(0u));
    }
    let whole = select(vec2f(-1.0), vec2f(1.0), vec2(n / 4u == 0u, (n + 2u) / 4u == 1u));
    let cuts_x = (n + 1u) % 4u < 2u;
    return whole * select(vec2f(1.0), vec2f(0.41421357), vec2(cuts_x, !cuts_x) & vec2(is_octagon));
}

fn nth_corner(vertex: u32, instance: u32) -> Corner {
    let corners = select(4u, 8u, MATERIAL_OCTAGON);
    let n = instance * QUADS_PER_INSTANCE + vertex / corners;
    let index = nth_drawn(n);
    let head = sprite_pages[index / PAGE_SIZE].head;
    let towards = corner_direction(vertex % corners, has_octagon(head.material.flags));

    var corner: Corner;
    if head.role == ROLE_SPRITE {
        let plain = sprite_corner(n, towards > vec2f(0.0), !MATERIAL_OCTAGON);
        corner.position = plain.position;
        corner.offset_and_half = plain.geometry;
        corner.color = plain.color;
    } else if n < draws[draw_uniforms.group].sprites {
        let primitive = primitive_at(head.first_primitive + index % PAGE_SIZE);
        if MATERIAL_RIBBON && head.role == ROLE_RIBBON {
            corner = ribbon_corner(primitive, head, towards);
        } else if MATERIAL_DECAL && head.role == ROLE_DECAL {
            corner = decal_corner(primitive, head, towards);
        } else {
            corner = rectangle_corner(primitive, head, towards);
        }
    } else {
        corner.position = NOWHERE;
    }
    return corner;
}

@vertex
fn primitive_corner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Corner {
    return nth_corner(vertex, instance);
}

// Back faces are dropped here and not by their winding, which a mirror would reverse.
@vertex
fn mesh_corner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Corner {
    let index = nth_drawn(instance);
    let head = sprite_pages[index / PAGE_SIZE].head;
    let primitive = primitive_at(head.first_primitive + index % PAGE_SIZE);
    let first_piece = emitter_params[primitive.row].render.first_piece;
    let piece = load_mesh_piece(first_piece + u32(primitive.along.x) * MESH_PIECE_WORDS);
    let count = u32(piece.vertices);
    let own = load_mesh_vertex(first_piece + u32(piece.first_word) + min(vertex, count - 1u) * MESH_VERTEX_WORDS);
    let axes = Affine(primitive.b, primitive.c, primitive.d, primitive.a);

    let face = transform_vector(axes, own.plane.xyz);
    let frontness = dot(face, towards_camera(transform_point(axes, own.plane.xyz * -own.plane.w)));
    var corner = corner_of(primitive, head);
    if vertex >= count || (frontness <= 0.0 && !has_two_sides(head.material.flags)) {
        corner.position = NOWHERE;
        return corner;
    }
    corner.offset_and_half = vec4f(0.0, 1.0 - 2.0 * own.v, 1.0, 1.0);
    corner.reach_along_fade = vec4f(1e12, 1e12, own.u, corner.reach_along_fade.w);
    corner.normal = normalize_or(transform_vector(axes, own.normal), face) * select(1.0, -1.0, frontness < 0.0);
    corner.right = vec4f(normalize_or(transform_vector(axes, own.tangent), vec3f(0.0)), 0.0);
    corner.up = vec4f(normalize_or(transform_vector(axes, cross(own.normal, own.tangent)), vec3f(0.0)) * own.handedness, 0.0);
    return placed_at(corner, transform_point(axes, own.position), 0.0);
}
