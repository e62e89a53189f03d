// The vertex shaders of primitives. They work out all that is the same across a
// primitive, so that its pixels read no tables.
//
// A flat primitive is drawn half a pixel larger all round, and fades out over its outermost pixel.
// That is its anti-aliasing, and it leaves no pixel for rasterisers to disagree about.

import package::shared::draw::QUADS_PER_INSTANCE;
import package::shared::material::{FACING_UPRIGHT, MATERIAL_BILLBOARD, MATERIAL_CUTOUT, NORMALS_SHEET, ROLE_BILLBOARD,
    ROLE_DECAL, TEXTURE_SHEET, MaterialFlags, has_clip, has_custom_fragment, has_cutout, has_decal, has_flipbook,
    has_layers, has_lighting, has_mesh, has_normal_map, has_on_top, has_plain_sprite, has_refraction, has_ribbon,
    has_six_way, has_texture};
import package::shared::particle::PAGE_SIZE;
import package::shared::variant::PASS_HALF_RESOLUTION;
import package::shared::view::Primitive;
import package::common::bindings::emitter_params;
import package::common::math::{naturals, normalize_or, small_floats};
import package::common::packing::{from_short, pack_pair, unpack_color, unpack_pair};
import package::draw::cutout::{cut_corner, cutout_of, is_clear_all_round};
import package::draw::mesh::face_corner;
import package::draw::ribbon::ribbon_corner;
import package::draw::sprite::{draw_uniforms, nth_drawn, sprite_corner};
import package::draw::texture::lookup_of;
import package::draw::varyings::{HAS_LIGHT_GRID, HAS_NO_EDGES, Corner, Varyings, pack_corner};
import package::view::banks::primitive_at;
import package::view::bindings::{draws, environment, sprite_pages, view};
import package::view::light_culling::lights_near;
import package::view::primitive::{bounding_sphere, clip_at, is_even_billboard, is_reshaped, plane_of};
import package::view::projection::plane_at;
import package::view::screen::{has_no_near_plane, scaled_pixel, screen_back, screen_bounds, towards_camera, w_at};

const NOWHERE = vec4f(2.0, 2.0, 0.0, 1.0);
const MAX_MIP_ERROR = 1.0;

// One of a sprite's four vertices, or of its eight.
struct QuadVertex {
    // Which of the draw's sprites it belongs to.
    sprite: u32,
    // Its corner of the rectangle, at -1 or 1 along each axis.
    towards: vec2f,
    // The axis along which it moves if that corner is cut off.
    is_cut: vec2<bool>,
}

// Four vertices go row by row. Eight go round the edge, two at each corner of the rectangle.
fn quad_vertex(vertex: u32, instance: u32) -> QuadVertex {
    let first = instance * QUADS_PER_INSTANCE;
    if MATERIAL_CUTOUT && draws[draw_uniforms.group].corners > 6u {
        let n = vertex % 8u;
        let cuts_x = (n + 1u) % 4u < 2u;
        return QuadVertex(first + vertex / 8u, select(vec2f(-1.0), vec2f(1.0), vec2(n < 4u, (n + 2u) / 4u == 1u)), vec2(cuts_x, !cuts_x));
    }
    return QuadVertex(first + vertex / 4u, select(vec2f(-1.0), vec2f(1.0), (vec2u(vertex) & vec2u(1u, 2u)) != vec2u(0u)), vec2(false));
}

// Makes a corner with the values that are the same all over the primitive.
fn corner_of(primitive: Primitive, flags: MaterialFlags) -> Corner {
    let render = &emitter_params[primitive.row].render;
    var corner: Corner;
    corner.row = primitive.row;
    corner.identity = primitive.identity;
    corner.flags = flags;
    corner.density = primitive.density;
    corner.color = unpack_color(primitive.colors.xy);
    corner.fade = from_short(primitive.fades & 0xffffu);
    corner.glow = primitive.glow;
    corner.life_and_blend = primitive.life_and_blend;
    corner.values = primitive.values;
    corner.softness = max(render.softness * 2.0 * view.size_scale, 1e-20);
    if has_flipbook(flags) {
        // Floats divide exactly enough here, and far more quickly than integers.
        let tiles = small_floats(vec2u(primitive.tiles & 0xffffu, primitive.tiles >> 16u));
        let rows = floor((tiles + 0.5) / f32(render.tiles.x));
        let places = naturals(tiles + rows * (256.0 - f32(render.tiles.x)));
        corner.tiles = places.x | (places.y << 16u);
    }
    if has_clip(flags) {
        corner.clip = clip_at(primitive.row, corner.color.a);
    }
    if has_lighting(flags) || has_refraction(flags) || has_layers(flags) || has_custom_fragment(flags) {
        corner.roundness = pack_pair(render.curvature, render.backlight);
    }
    if has_lighting(flags) {
        corner.gains = pack_pair(render.diffuse, render.ambient);
    }
    return corner;
}

// By how many sRGB levels a texel may be off, for the picture to be off by at most `MAX_MIP_ERROR`.
fn leeway_of(corner: Corner) -> f32 {
    let brightest = max(max(corner.color.r, corner.color.g), max(corner.color.b, 1.0));
    // Faint layers add up, and so do their errors.
    let gain = max(brightest * (1.0 + unpack_pair(corner.glow).y) * corner.color.a * corner.fade, 0.25);
    return select(MAX_MIP_ERROR / max(gain, sqrt(gain)), 0.0, is_reshaped(corner.flags));
}

fn with_lookups(unfiltered: Corner, w: f32) -> Corner {
    var corner = unfiltered;
    let pixels = max(2.0 * corner.density / w, vec2f(1e-6));
    if has_texture(corner.flags) {
        corner.texture = lookup_of(corner.row, corner.flags, TEXTURE_SHEET, pixels, leeway_of(corner));
    }
    if has_normal_map(corner.flags) || has_six_way(corner.flags) {
        corner.normals = lookup_of(corner.row, corner.flags, NORMALS_SHEET, pixels, 0.0);
    }
    return corner;
}

fn with_lights(unlit: Corner, primitive: Primitive, role: u32) -> Corner {
    var corner = unlit;
    if has_lighting(corner.flags) && role == ROLE_BILLBOARD && primitive.along.y != 0.0 {
        corner.flags.y |= HAS_LIGHT_GRID;
        corner.lights = naturals(primitive.along);
    } else if has_lighting(corner.flags) {
        corner.lights = lights_near(bounding_sphere(primitive, role), select(vec3f(0.0), plane_of(primitive), role == ROLE_BILLBOARD));
    }
    return corner;
}

fn on_screen(unplaced: Corner, scaled: vec2f, depth: f32, w: f32) -> Corner {
    var corner = unplaced;
    let is_in_front = (has_on_top(corner.flags) || has_decal(corner.flags)) && view.casts_shadows == 0u;
    let size = select(view.viewport, 2.0 * ceil(0.5 * view.viewport), PASS_HALF_RESOLUTION);
    corner.position = vec4f((scaled / size - 0.5 * w) * vec2f(2.0, -2.0), select(depth, w * f32(view.is_reversed), is_in_front), w);
    return corner;
}

fn placed_at(unplaced: Corner, point: vec3f, behind: f32) -> Corner {
    var corner = unplaced;
    corner.in_view = point;
    // A shadow caster is moved back, or else half of it would lie in its own shadow.
    let moved = point - towards_camera(point) * select(0.0, behind, view.casts_shadows != 0u);
    var depth = plane_at(view.depth_row, moved);
    if has_no_near_plane() {
        depth = select(max(depth, 0.0), min(depth, w_at(moved)), view.is_reversed != 0u);
    }
    return on_screen(corner, scaled_pixel(moved), depth, w_at(moved));
}

// Makes a billboard's corner, apart from where it is.
fn billboard_corner(primitive: Primitive, flags: MaterialFlags) -> Corner {
    var corner = corner_of(primitive, flags);
    if is_even_billboard(primitive) {
        corner = with_lookups(corner, w_at(primitive.a));
    }
    // A streak may reach out of the plane that it is lit as.
    corner.right = normalize_or(primitive.b - primitive.d * dot(primitive.b, primitive.d), vec3f(0.0));
    corner.up = normalize_or(primitive.c - primitive.d * dot(primitive.c, primitive.d), vec3f(0.0));
    corner.normal = normalize_or(primitive.d, screen_back());
    return corner;
}

fn rectangle_corner(primitive: Primitive, flags: MaterialFlags, vertex: QuadVertex) -> Corner {
    var corner = billboard_corner(primitive, flags);
    var offset = vertex.towards;
    // An uneven one is judged by its far end, where it is smallest.
    let depth = abs(view.w_row.x) * (abs(primitive.b.z) + abs(primitive.c.z));
    let half_pixels = primitive.density / (w_at(primitive.a) + select(depth, 0.0, is_even_billboard(primitive)));
    if has_cutout(flags) {
        let cut = cutout_of(primitive, flags, half_pixels);
        offset = cut_corner(cut, vertex, half_pixels);
        corner.flags.y |= select(0u, HAS_NO_EDGES, is_clear_all_round(flags, cut, primitive.density / (w_at(primitive.a) + depth)));
    }
    let margin = saturate(0.5 * w_at(primitive.a + primitive.b * offset.x + primitive.c * offset.y) / primitive.density);
    // With MSAA a pixel counts in full only if all its samples are inside.
    corner.offset = offset + vertex.towards * margin * f32(1u + view.is_multisampled);
    corner.reach = 1.0 + margin;
    corner.along = 0.5 + 0.5 * corner.offset.x;
    let behind = min(length(primitive.b), length(primitive.c)) * f32(emitter_params[primitive.row].render.facing <= FACING_UPRIGHT);
    return placed_at(corner, primitive.a + primitive.b * corner.offset.x + primitive.c * corner.offset.y, behind);
}

// A decal is drawn as a rectangle around its box, with the pixel as its offset. Each pixel finds its
// own point in the box, from the centre and the inverse axes.
fn decal_corner(primitive: Primitive, flags: MaterialFlags, towards: vec2f) -> Corner {
    var corner = corner_of(primitive, flags);
    corner.in_view = primitive.a;
    corner.right = primitive.b / dot(primitive.b, primitive.b);
    corner.up = primitive.c / dot(primitive.c, primitive.c);
    corner.normal = primitive.d / dot(primitive.d, primitive.d);
    let around = screen_bounds(bounding_sphere(primitive, ROLE_DECAL));
    corner.offset = select(around.xy, around.zw, towards > vec2f(0.0));
    // Without the host's depth there is nothing to paint on.
    return on_screen(corner, corner.offset * f32(environment.depth_samples != 0u), 0.0, 1.0);
}

fn nth_corner(vertex: QuadVertex) -> Corner {
    let index = nth_drawn(vertex.sprite);
    let head = &sprite_pages[index / PAGE_SIZE].head;
    let flags = head.material.flags;
    var corner: Corner;
    if has_plain_sprite(flags) {
        let plain = sprite_corner(vertex.sprite, vertex.towards > vec2f(0.0));
        corner.position = plain.position;
        corner.flags = flags;
        corner.offset = plain.geometry.xy;
        corner.reach = plain.geometry.zw;
        corner.color = plain.color;
        let sprite = &sprite_pages[index / PAGE_SIZE].sprites[index % PAGE_SIZE];
        corner.in_view = vec3f(sprite.x, sprite.y, sprite.z);
    } else if has_mesh(flags) && vertex.sprite < draws[draw_uniforms.group].sprites {
        let face = sprite_pages[index / PAGE_SIZE].sprites[index % PAGE_SIZE];
        corner = face_corner(primitive_at(face.red_green), flags, face.blue_alpha, vertex.towards);
    } else if vertex.sprite < draws[draw_uniforms.group].sprites {
        let primitive = primitive_at(head.first_primitive + index % PAGE_SIZE);
        if has_ribbon(flags) {
            corner = ribbon_corner(primitive, flags, vertex.towards);
        } else if has_decal(flags) {
            corner = decal_corner(primitive, flags, vertex.towards);
        } else if MATERIAL_BILLBOARD {
            corner = rectangle_corner(primitive, flags, vertex);
        }
        corner = with_lights(corner, primitive, head.role);
    } else {
        corner.position = NOWHERE;
    }
    corner.slot = index;
    return corner;
}

@vertex
fn primitive_corner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Varyings {
    return pack_corner(nth_corner(quad_vertex(vertex, instance)));
}
