// What every draw reads, and a plain sprite's corners. Colour is premultiplied, so an additive
// sprite is an alpha one that hides nothing, and both go in one draw.

struct Stroke {
    // Which side of the view's split is drawn: 1 the near, -1 the far, 0 both.
    side: f32,
    group: u32,
}

@group(0) @binding(1) var<storage> sprite_pages: array<SpritePage>;
@group(0) @binding(2) var<storage> order: array<u32>;
@group(0) @binding(3) var<storage> draws: array<Draw>;
@group(0) @binding(4) var<uniform> stroke: Stroke;

const ONE_TRIANGLE_PIXELS = 6.0;

struct SpriteCorner {
    @builtin(position) position: vec4f,
    // Place in the sprite (-1..1); a circle's radius in pixels, or 0 for a soft dot and -1 for a
    // square; and distance onto the side that is drawn.
    @location(0) geometry: vec4f,
    @location(1) @interpolate(flat, either) color: vec4f,

}

// The slot of the n-th of the draw. The last instance has some to spare, which get the last.
fn nth_drawn(n: u32) -> u32 {
    return order[draws[stroke.group].first_sprite + min(n, draws[stroke.group].sprites - 1u)];
}

fn sprite_corner(n: u32, is_far_edge: vec2<bool>, may_be_one: bool) -> SpriteCorner {
    let index = nth_drawn(n);
    let page = &sprite_pages[index / PAGE_SIZE];
    let sprite = page.sprites[index % PAGE_SIZE];
    let centre = vec3f(sprite.x, sprite.y, sprite.z);
    let footprint = project(centre, sprite.radius);

    // Quads that are spare, or wholly on the other side, get no area.
    let reach = (abs(lens.split.x) + abs(lens.split.y)) * sprite.radius;
    let is_drawn = n < draws[stroke.group].sprites && plane_at(lens.split, centre) * stroke.side + reach >= 0.0;
    let mask = page.head.material.mask;
    let low = snap(footprint.centre - footprint.radius);
    let size = snap(footprint.centre + footprint.radius) - low;

    // A small sprite costs by its triangles and not by its pixels, so it gets one that is twice its
    // size. That needs a mask that is empty outside the sprite, and edges that MSAA doesn't smooth.
    let is_small = all(size < vec2f(ONE_TRIANGLE_PIXELS)) && all(low + 2.0 * size < lens.viewport);
    let is_one = may_be_one && is_small && (mask == MASK_SOFT || (mask == MASK_SQUARE && lens.is_multisampled == 0u));
    let steps = select(vec2f(is_far_edge), 2.0 * vec2f(vec2(is_far_edge.x, is_far_edge.y && !is_far_edge.x)), is_one) * f32(is_drawn);
    let pixel = low + size * steps;
    let place = (pixel - footprint.centre) / footprint.radius;
    let in_view = centre + vec3f(place * sign(lens.pixel_scale) * sprite.radius, 0.0);
    let depth = plane_at(lens.depth_row, in_view) * footprint.inverse_w;

    var color = unpack_color(sprite.red_green, sprite.blue_alpha);
    color = vec4f(color.rgb * color.a, select(color.a, 0.0, page.head.material.blend == BLEND_ADDITIVE));
    return SpriteCorner(
        vec4f((pixel / lens.viewport - 0.5) * vec2f(2.0, -2.0), depth, 1.0),
        vec4f(
            select(place, (steps + steps - 1.0) * f32(is_one), mask == MASK_SQUARE),
            select(-f32(mask == MASK_SQUARE), footprint.radius.y, mask == MASK_CIRCLE),
            plane_at(lens.split, in_view) * stroke.side,
        ),
        color,
    );
}

// What lies exactly on the split belongs to the near side.
fn is_on_side(distance: f32) -> bool {
    return distance > 0.0 || (distance == 0.0 && stroke.side >= 0.0);
}

fn sprite_pixel(geometry: vec4f, color: vec4f) -> vec4f {
    let mask = select(select(MASK_SOFT, MASK_SQUARE, geometry.z < 0.0), MASK_CIRCLE, geometry.z > 0.0);
    let is_inside = mask != MASK_SQUARE || max(geometry.x, geometry.y) < 1.0;
    return color * select(0.0, mask_at(mask, geometry.xy, geometry.z), is_inside && is_on_side(geometry.w));
}
