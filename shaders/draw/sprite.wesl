// What every draw reads, and the shaders of plain sprites. Colour is premultiplied, so an additive
// sprite is an alpha one that hides nothing, and both go in one draw.

import package::shared::draw::{QUADS_PER_INSTANCE, DrawUniforms};
import package::shared::material::{BLEND_ADDITIVE, MASK_CIRCLE, MASK_SOFT, MASK_SQUARE};
import package::shared::particle::PAGE_SIZE;
import package::common::packing::unpack_color;
import package::view::bindings::{draws, order, sprite_pages, view};
import package::view::mask::{SPRITE_MARGIN, mask_at, sprite_shape};
import package::view::projection::{plane_at, project};

var<uniform> draw_uniforms: DrawUniforms;

const ONE_TRIANGLE_PIXELS = 6.0;

struct SpriteCorner {
    @builtin(position) position: vec4f,
    // xy: the position in the sprite, from -1 to 1. z: half its height in pixels, negated for a
    // square, or 0 for a soft dot. w: the distance from the split, positive on the side that is drawn.
    @location(0) geometry: vec4f,
    @location(1) @interpolate(flat, either) color: vec4f,
}

// The slot of the draw's n-th sprite. The last instance's spare quads get the last sprite's slot.
fn nth_drawn(n: u32) -> u32 {
    return order[draws[draw_uniforms.group].first_sprite + min(n, draws[draw_uniforms.group].sprites - 1u)];
}

fn sprite_corner(n: u32, is_far_edge: vec2<bool>) -> SpriteCorner {
    let index = nth_drawn(n);
    let page = &sprite_pages[index / PAGE_SIZE];
    let sprite = page.sprites[index % PAGE_SIZE];
    let centre = vec3f(sprite.x, sprite.y, sprite.z);
    let footprint = project(centre, sprite.radius);
    let shape = sprite_shape(footprint, page.head.material.mask);
    let pixel_size = 1.0 / (view.pixel_scale * footprint.inverse_w);

    // Quads that are spare, or wholly on the other side, get no area.
    let reach = dot(abs(view.split.xy), sprite.radius + SPRITE_MARGIN * abs(pixel_size));
    let is_drawn = n < draws[draw_uniforms.group].sprites && plane_at(view.split, centre) * draw_uniforms.side + reach >= 0.0;
    // The quad is made of whole pixels, so MSAA takes nothing from them and rasterisers meet no ties.
    let low = vec2f(shape.pixels.low);
    let size = vec2f(shape.pixels.high) - low;

    // A small sprite costs by its triangles, not its pixels, so it gets one triangle of twice its size.
    let is_triangle = all(size <= vec2f(ONE_TRIANGLE_PIXELS)) && all(low + 2.0 * size < view.viewport);
    let steps = select(vec2f(is_far_edge), 2.0 * vec2f(vec2(is_far_edge.x, is_far_edge.y && !is_far_edge.x)), is_triangle) * f32(is_drawn);
    let pixel = low + size * steps;
    let offset = pixel - footprint.centre;
    let in_view = centre + vec3f(offset * pixel_size, 0.0);
    let depth = plane_at(view.depth_row, in_view) * footprint.inverse_w;

    let color = unpack_color(vec2u(sprite.red_green, sprite.blue_alpha));
    return SpriteCorner(
        vec4f((pixel / view.viewport - 0.5) * vec2f(2.0, -2.0), depth, 1.0),
        vec4f(
            offset / shape.half,
            shape.half.y * (f32(shape.mask == MASK_CIRCLE) - f32(shape.mask == MASK_SQUARE)),
            plane_at(view.split, in_view) * draw_uniforms.side,
        ),
        vec4f(color.rgb, f32(page.head.material.blend != BLEND_ADDITIVE)) * (color.a * shape.fade),
    );
}

// What lies exactly on the split belongs to the near side.
fn is_on_side(distance: f32) -> bool {
    return distance > 0.0 || (distance == 0.0 && draw_uniforms.side >= 0.0);
}

fn sprite_pixel(geometry: vec4f, color: vec4f) -> vec4f {
    let mask = select(select(MASK_SOFT, MASK_SQUARE, geometry.z < 0.0), MASK_CIRCLE, geometry.z > 0.0);
    let half = max(abs(geometry.z), 0.5) * vec2f(abs(view.pixel_scale.x / view.pixel_scale.y), 1.0);
    return color * select(0.0, mask_at(mask, geometry.xy, half), is_on_side(geometry.w));
}

// These two entry points serve a draw that has only plain sprites.
@vertex
fn plain_corner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> SpriteCorner {
    return sprite_corner(instance * QUADS_PER_INSTANCE + vertex / 4u, (vec2u(vertex) & vec2u(1u, 2u)) != vec2u(0u));
}

@fragment
fn plain_pixel(corner: SpriteCorner) -> @location(0) vec4f {
    return sprite_pixel(corner.geometry, corner.color);
}
