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

struct SpriteCorner {
    @builtin(position) position: vec4f,
    // Place in the sprite (-1..1), radius in pixels, and distance onto the side that is drawn.
    @location(0) geometry: vec4f,
    @location(1) @interpolate(flat, either) color: vec4f,
    @location(2) @interpolate(flat, either) mask: u32,
}

// The slot of the n-th of the draw. The last instance has some to spare, which get the last.
fn nth_drawn(n: u32) -> u32 {
    return order[draws[stroke.group].first_sprite + min(n, draws[stroke.group].sprites - 1u)];
}

fn sprite_corner(n: u32, is_far_edge: vec2<bool>) -> SpriteCorner {
    let index = nth_drawn(n);
    let page = &sprite_pages[index / PAGE_SIZE];
    let sprite = page.sprites[index % PAGE_SIZE];
    let centre = vec3f(sprite.x, sprite.y, sprite.z);
    let footprint = project(centre, sprite.radius);

    // Quads that are spare, or wholly on the other side, get no area.
    let reach = (abs(lens.split.x) + abs(lens.split.y)) * sprite.radius;
    let is_drawn = n < draws[stroke.group].sprites && plane_at(lens.split, centre) * stroke.side + reach >= 0.0;
    let towards = select(vec2f(-1.0), vec2f(select(-1.0, 1.0, is_drawn)), is_far_edge);

    let pixel = snap(footprint.centre + footprint.radius * towards);
    let place = (pixel - footprint.centre) / footprint.radius;
    let in_view = centre + vec3f(place * sign(lens.pixel_scale) * sprite.radius, 0.0);
    let depth = plane_at(lens.depth_row, in_view) * footprint.inverse_w;

    var color = unpack_color(sprite.red_green, sprite.blue_alpha);
    color = vec4f(color.rgb * color.a, select(color.a, 0.0, page.head.material.blend == BLEND_ADDITIVE));
    return SpriteCorner(
        vec4f((pixel / lens.viewport - 0.5) * vec2f(2.0, -2.0), depth, 1.0),
        vec4f(place, footprint.radius.y, plane_at(lens.split, in_view) * stroke.side),
        color,
        page.head.material.mask,
    );
}

// What lies exactly on the split belongs to the near side.
fn is_on_side(distance: f32) -> bool {
    return distance > 0.0 || (distance == 0.0 && stroke.side >= 0.0);
}

fn sprite_pixel(geometry: vec4f, color: vec4f, mask: u32) -> vec4f {
    return color * select(0.0, mask_at(mask, geometry.xy, geometry.z), is_on_side(geometry.w));
}
