// Sprites as quads, pulled from storage in sorted order. Colour is premultiplied, so an additive
// sprite is an alpha one that hides nothing, and both go in one draw.

override MULTIPLIES: bool;

@group(0) @binding(1) var<storage> sprite_pages: array<SpritePage>;
@group(0) @binding(2) var<storage> order: array<u32>;
@group(0) @binding(3) var<storage> draws: Draws;
// Which side of the view's split is drawn: 1 the near, -1 the far, 0 both.
@group(0) @binding(4) var<uniform> side: vec4f;

struct Corner {
    @builtin(position) position: vec4f,
    // Place in the sprite (-1..1), radius in pixels, and distance onto the side that is drawn.
    @location(0) geometry: vec4f,
    @location(1) @interpolate(flat, either) color: vec4f,
    @location(2) @interpolate(flat, either) mask: u32,
}

@vertex
fn place_corner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Corner {
    var draw = draws.blended;
    if MULTIPLIES {
        draw = draws.multiplied;
    }
    let quad = instance * QUADS_PER_INSTANCE + vertex / 4u;
    let index = order[draw.first_sprite + min(quad, draw.sprites - 1u)];
    let page = &sprite_pages[index / PAGE_SIZE];
    let sprite = page.sprites[index % PAGE_SIZE];
    let centre = vec3f(sprite.x, sprite.y, sprite.z);
    let footprint = project(centre, sprite.radius);

    // Quads that the last instance has to spare, or wholly on the other side, get no area.
    let reach = (abs(lens.split.x) + abs(lens.split.y)) * sprite.radius;
    let is_drawn = quad < draw.sprites && plane_at(lens.split, centre) * side.x + reach >= 0.0;
    let is_far_edge = (vec2u(vertex) & vec2u(1u, 2u)) != vec2u(0u);
    let towards = select(vec2f(-1.0), vec2f(select(-1.0, 1.0, is_drawn)), is_far_edge);

    let pixel = snap(footprint.centre + footprint.radius * towards);
    let place = (pixel - footprint.centre) / footprint.radius;
    let in_view = centre + vec3f(place * sign(lens.pixel_scale) * sprite.radius, 0.0);
    let depth = plane_at(lens.depth_row, in_view) * footprint.inverse_w;

    var color = unpack_color(sprite.red_green, sprite.blue_alpha);
    color = vec4f(color.rgb * color.a, select(color.a, 0.0, page.material.blend == BLEND_ADDITIVE));
    return Corner(
        vec4f((pixel / lens.viewport - 0.5) * vec2f(2.0, -2.0), depth, 1.0),
        vec4f(place, footprint.radius.y, plane_at(lens.split, in_view) * side.x),
        color,
        page.material.mask,
    );
}

@fragment
fn shade_pixel(corner: Corner) -> @location(0) vec4f {
    // What lies exactly on the split belongs to the near side.
    let distance = corner.geometry.w;
    let is_drawn = distance > 0.0 || (distance == 0.0 && side.x >= 0.0);
    return corner.color * select(0.0, mask_at(corner.mask, corner.geometry.xy, corner.geometry.z), is_drawn);
}
