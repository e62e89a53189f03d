// The corners of meshes and tubes, whether they are drawn whole or face by face.

import package::shared::material::{LAYER_VALUES_WORDS, ROLE_MESH, ROLE_RIBBON, SOURCE_TEXTURE, USE_DISPLACE,
    MaterialFlags, has_custom_vertex, has_displacement, has_layers, has_tube, has_two_sides, load_layer_values};
import package::shared::particle::{NEVER, PAGE_SIZE};
import package::shared::tables::{MESH_VERTEX_WORDS, MeshVertex, load_mesh_vertex};
import package::shared::view::Primitive;
import package::common::bindings::emitter_params;
import package::common::math::{normalize_or, transform_point, transform_vector};
import package::common::packing::{unpack_color, unpack_pair};
import package::draw::corner::{NOWHERE, corner_of, placed_at, with_lights, with_lookups};
import package::draw::custom::custom_offset;
import package::draw::layers::{layer_texels, layer_texture, level_of};
import package::draw::sprite::nth_drawn;
import package::draw::varyings::{Corner, Varyings, pack_corner};
import package::view::banks::primitive_at;
import package::view::bindings::{sprite_pages, view};
import package::view::mesh_geometry::{around_tube, first_vertex, frontness, is_opaque, mesh_axes, mesh_normal,
    turns_on_tube};
import package::view::primitive::{bounding_sphere, is_even_within};
import package::view::screen::{screen_back, w_at};

// How far layers and a vertex function move a vertex.
fn vertex_offset(primitive: Primitive, flags: MaterialFlags, vertex: MeshVertex) -> vec3f {
    let render = &emitter_params[primitive.row].render;
    let uv = vec2f(vertex.u, vertex.v);
    var offset = vec3f(0.0);
    for (var i = 0u; has_layers(flags) && i < render.layers; i++) {
        let layer = load_layer_values(primitive.values + i * LAYER_VALUES_WORDS);
        if layer.kind.source == SOURCE_TEXTURE && (layer.kind.usage == USE_DISPLACE || has_custom_vertex(flags)) {
            layer_texels[i] = layer_texture(primitive.row, layer, uv, vec2f(1e6));
            offset += vertex.normal * select(0.0, level_of(layer, layer_texels[i]) * layer.strength, layer.kind.usage == USE_DISPLACE);
        }
    }
    if has_custom_vertex(flags) {
        offset += custom_offset(primitive, vertex);
    }
    return offset * min(render.max_offset / max(length(offset), 1e-20), 1.0);
}

fn triangle_corner(primitive: Primitive, flags: MaterialFlags, triangle: u32, which: u32) -> Corner {
    var corner: Corner;
    corner.position = NOWHERE;
    let first = first_vertex(primitive, triangle);
    if first == NEVER {
        return corner;
    }
    var points: array<vec3f, 3>;
    var point: vec3f;
    for (var i = 0u; i < 3u; i++) {
        let vertex = load_mesh_vertex(first + i * MESH_VERTEX_WORDS);
        points = array(points[1], points[2], vertex.position);
        if has_displacement(flags) {
            points[2] += vertex_offset(primitive, flags, vertex);
        }
        point = select(point, points[2], i == which);
    }
    let front = frontness(primitive, points);
    if front <= 0.0 && !has_two_sides(flags) {
        return corner;
    }

    corner = corner_of(primitive, flags);
    if is_even_within(primitive.a, bounding_sphere(primitive, ROLE_MESH).w) {
        corner = with_lookups(corner, w_at(primitive.a));
    }
    corner = with_lights(corner, primitive, ROLE_MESH);
    let own = load_mesh_vertex(first + which * MESH_VERTEX_WORDS);
    let axes = mesh_axes(primitive);
    corner.color = vec4f(corner.color.rgb * own.color.rgb, corner.color.a);
    corner.fade *= own.color.a;
    corner.offset = vec2f(0.0, 1.0 - 2.0 * own.v);
    corner.reach = vec2f(1e12);
    corner.along = own.u;
    corner.normal = normalize_or(mesh_normal(primitive, own.normal), screen_back()) * select(1.0, -1.0, front < 0.0);
    corner.right = normalize_or(transform_vector(axes, own.tangent), vec3f(0.0));
    corner.up = normalize_or(transform_vector(axes, cross(own.normal, own.tangent)), vec3f(0.0)) * own.handedness;
    return placed_at(corner, transform_point(axes, point), 0.0);
}

fn tube_corner(primitive: Primitive, flags: MaterialFlags, side: u32, towards: vec2f) -> Corner {
    var corner = with_lights(corner_of(primitive, flags), primitive, ROLE_RIBBON);
    let end = u32(towards.x > 0.0);
    let tangent = select(primitive.b, primitive.d, end == 1u);
    let turns = turns_on_tube(primitive, f32(side) + f32(towards.y > 0.0))[end];
    corner.normal = around_tube(tangent, fract(turns));
    corner.up = -around_tube(tangent, fract(turns) + 0.25);
    let textures = primitive.along.y - primitive.along.x;
    corner.right = normalize_or(select(tangent, -tangent, textures < 0.0), vec3f(0.0));
    corner.color = unpack_color(select(primitive.colors.xy, primitive.colors.zw, end == 1u));
    corner.fade = unpack_pair(primitive.fades)[end] * saturate(primitive.density[end]);
    corner.offset = vec2f(0.0, 1.0 - 2.0 * turns);
    corner.reach = vec2f(1e12);
    corner.along = primitive.along[end];
    let lengths = vec2f(distance(primitive.a, primitive.c) / max(abs(textures), 1e-6), 3.1415927 * (length(primitive.b) + length(primitive.d)));
    corner.density = lengths * (0.5 * abs(view.pixel_scale.y));
    return placed_at(corner, select(primitive.a, primitive.c, end == 1u) + corner.normal * length(tangent), 0.0);
}

// A triangle is drawn as a quad that has two of its corners in one place.
fn face_corner(primitive: Primitive, flags: MaterialFlags, face: u32, towards: vec2f) -> Corner {
    if has_tube(flags) {
        return tube_corner(primitive, flags, face, towards);
    }
    return triangle_corner(primitive, flags, face, select(u32(towards.x > 0.0), 2u, towards.y > 0.0));
}

@vertex
fn mesh_corner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let index = nth_drawn(instance);
    let head = sprite_pages[index / PAGE_SIZE].head;
    let primitive = primitive_at(head.first_primitive + index % PAGE_SIZE);
    var corner: Corner;
    corner.position = NOWHERE;
    if head.has_faces == 0u || is_opaque(primitive, head.material.flags) {
        corner = triangle_corner(primitive, head.material.flags, vertex / 3u, vertex % 3u);
    }
    corner.slot = index;
    return pack_corner(corner);
}
