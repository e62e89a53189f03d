// The corners of cards and meshes.
//
// A card is drawn half a pixel larger all round, and fades to nothing over its outermost pixel. That
// is its anti-aliasing, and it leaves no pixel for rasterisers to disagree about.

@group(0) @binding(5) var<storage> cards: array<Card>;
@group(0) @binding(6) var<storage> emitters: array<Emitter>;
@group(0) @binding(7) var<storage> cells: array<vec4f>;

const NOWHERE = vec4f(2.0, 2.0, 0.0, 1.0);

struct Corner {
    @builtin(position) position: vec4f,
    // From the card's middle, and from there to its edge, each along its two axes.
    @location(0) offset_and_half: vec4f,
    // From its middle to where it has faded out; then how far along the texture, and its fade.
    @location(1) reach_along_fade: vec4f,
    @location(2) color: vec4f,
    // The point in view space and its w. The next two end in its pixel times that w.
    @location(3) in_view: vec4f,
    @location(4) right: vec4f,
    @location(5) up: vec4f,
    @location(6) normal: vec3f,
    @location(7) @interpolate(flat, either) density_and_glow: vec4f,
    @location(8) @interpolate(flat, either) life_blend_age: vec3f,
    @location(9) @interpolate(flat, either) parameters: vec4f,
    // The role in the top four bits, the mask in the next and the row; the looks, identity and tiles.
    @location(10) @interpolate(flat, either) facts: vec4u,
}

// With what is the same all over it.
fn corner_of(card: Card, head: PageHead) -> Corner {
    var corner: Corner;
    let glow = unpack_pair(card.glow);
    corner.density_and_glow = vec4f(card.density, select(glow.x, 1.0, head.material.blend == BLEND_ADDITIVE), glow.y);
    if (LOOKS & (LOOK_CUSTOM | LOOK_FRAME_BLEND)) != 0u {
        corner.life_blend_age = vec3f(unpack_pair(card.life_and_blend), card.age);
        corner.parameters = card.parameters;
    }
    corner.facts = vec4u((head.role << 28u) | (head.material.mask << 24u) | card.row, head.material.looks, card.identity, card.tiles);
    corner.color = unpack_color(card.colors.x, card.colors.y);
    corner.reach_along_fade.w = from_short(card.fades & 0xffffu);
    return corner;
}

fn on_screen(unplaced: Corner, scaled: vec2f, depth: f32, w: f32) -> Corner {
    var corner = unplaced;
    let is_in_front = shows(corner.facts.y, LOOK_ON_TOP | LOOK_DECAL) && lens.casts_shadows == 0u;
    let size = select(lens.viewport, 2.0 * ceil(0.5 * lens.viewport), IS_HALVED);
    corner.position = vec4f((scaled / size - 0.5 * w) * vec2f(2.0, -2.0), select(depth, w * f32(lens.is_reversed), is_in_front), w);
    corner.in_view.w = w;
    corner.right.w = scaled.x;
    corner.up.w = scaled.y;
    return corner;
}

fn placed_at(unplaced: Corner, point: vec3f, behind: f32) -> Corner {
    var corner = unplaced;
    corner.in_view = vec4f(point, 0.0);
    // A caster is moved back, or else half of it would lie in its own shadow.
    let moved = point - towards_eye(point) * select(0.0, behind, lens.casts_shadows != 0u);
    return on_screen(corner, scaled_pixel(moved), plane_at(lens.depth_row, moved), w_at(moved));
}

// `towards` is -1..1 along each axis.
fn rectangle_corner(card: Card, head: PageHead, towards: vec2f) -> Corner {
    var corner = corner_of(card, head);
    let w = w_at(card.a + card.b * towards.x + card.c * towards.y);
    let reach = 1.0 + saturate(0.5 * w / card.density);
    let offset = towards * reach;
    corner.offset_and_half = vec4f(offset, 1.0, 1.0);
    corner.reach_along_fade = vec4f(reach, 0.5 + 0.5 * offset.x, corner.reach_along_fade.w);
    corner.right = vec4f(unit_or(card.b, vec3f(0.0)), 0.0);
    corner.up = vec4f(unit_or(card.c, vec3f(0.0)), 0.0);
    corner.normal = card.d;
    let behind = min(length(card.b), length(card.c)) * f32(emitters[card.row].look.facing <= FACING_UPRIGHT);
    return placed_at(corner, card.a + card.b * offset.x + card.c * offset.y, behind);
}

fn strip_corner(card: Card, head: PageHead, towards: vec2f) -> Corner {
    var corner = corner_of(card, head);
    let is_end = towards.x > 0.0;
    let centre = select(card.a, card.c, is_end);
    let side = select(card.b, card.d, is_end);
    // Offsets are measured across the band as it is seen, and a mitred end is at a slant to that.
    let across = unit_or(cross(towards_eye(centre), card.c - card.a), vec3f(0.0));
    let half = max(abs(dot(side, across)), max(0.01 * length(side), 1e-20));
    // Both segments at a join must have the very same corners, or it has pinholes.
    let pixel = w_at(centre) / card.density.y;
    let grown = 1.0 + saturate(0.75 * pixel / max(length(cross(towards_eye(centre), side)), 1e-20));
    let reach = clamp(half + 0.5 * pixel, half, half * grown);
    let fades = unpack_pair(card.fades);
    corner.offset_and_half = vec4f(0.0, towards.y * half * grown, 1.0, half);
    corner.reach_along_fade = vec4f(1e12, reach, select(vec2f(card.along.x, fades.x), vec2f(card.along.y, fades.y), is_end));
    corner.color = select(corner.color, unpack_color(card.colors.z, card.colors.w), is_end);
    corner.right = vec4f(unit_or(card.c - card.a, vec3f(0.0)), 0.0);
    corner.up = vec4f(unit_or(side, vec3f(0.0)), 0.0);
    corner.normal = screen_cross(corner.right.xyz, corner.up.xyz);
    return placed_at(corner, centre + side * (towards.y * grown), length(side));
}

// A rectangle around its box. Each pixel finds its own point, from the centre and the inverse axes.
fn decal_corner(card: Card, head: PageHead, towards: vec2f) -> Corner {
    var corner = corner_of(card, head);
    corner.in_view = vec4f(card.a, 0.0);
    corner.right = vec4f(card.b / dot(card.b, card.b), 0.0);
    corner.up = vec4f(card.c / dot(card.c, card.c), 0.0);
    corner.normal = card.d / dot(card.d, card.d);
    let around = box_around(ball_around(card, ROLE_DECAL));
    return on_screen(corner, select(around.xy, around.zw, towards > vec2f(0.0)), 0.0, 1.0);
}

// `n` counts four corners row by row, or eight round the edge, two at each corner of the rectangle.
fn corner_direction(n: u32, is_octagon: bool) -> vec2f {
    if (LOOKS & LOOK_OCTAGON) == 0u {
        return select(vec2f(-1.0), vec2f(1.0), (vec2u(n) & vec2u(1u, 2u)) != vec2u(0u));
    }
    let whole = select(vec2f(-1.0), vec2f(1.0), vec2(n / 4u == 0u, (n + 2u) / 4u == 1u));
    let cuts_x = (n + 1u) % 4u < 2u;
    return whole * select(vec2f(1.0), vec2f(0.41421357), vec2(cuts_x, !cuts_x) & vec2(is_octagon));
}

fn nth_corner(vertex: u32, instance: u32) -> Corner {
    let corners = select(4u, 8u, (LOOKS & LOOK_OCTAGON) != 0u);
    let n = instance * QUADS_PER_INSTANCE + vertex / corners;
    let index = nth_drawn(n);
    let head = sprite_pages[index / PAGE_SIZE].head;
    let towards = corner_direction(vertex % corners, shows(head.material.looks, LOOK_OCTAGON));

    var corner: Corner;
    if head.role == ROLE_SPRITE {
        let plain = sprite_corner(n, towards > vec2f(0.0), (LOOKS & LOOK_OCTAGON) == 0u);
        corner.position = plain.position;
        corner.offset_and_half = plain.geometry;
        corner.color = plain.color;

    } else if n < draws[stroke.group].sprites {
        let card = cards[head.first_card + index % PAGE_SIZE];
        if (LOOKS & LOOK_STRIP) != 0u && head.role == ROLE_STRIP {
            corner = strip_corner(card, head, towards);
        } else if (LOOKS & LOOK_DECAL) != 0u && head.role == ROLE_DECAL {
            corner = decal_corner(card, head, towards);
        } else {
            corner = rectangle_corner(card, head, towards);
        }
    } else {
        corner.position = NOWHERE;
    }
    return corner;
}

@vertex
fn card_corner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Corner {
    return nth_corner(vertex, instance);
}

// Back faces are dropped here and not by their winding, which a mirror would reverse.
@vertex
fn mesh_corner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Corner {
    let index = nth_drawn(instance);
    let head = sprite_pages[index / PAGE_SIZE].head;
    let card = cards[head.first_card + index % PAGE_SIZE];
    let first_piece = emitters[card.row].look.first_piece;
    let piece = vec2u(cells[first_piece + u32(card.along.x)].xy);
    let at = first_piece + piece.x + 4u * min(vertex, piece.y - 1u);
    let axes = Affine(card.b, card.c, card.d, card.a);

    let plane = cells[at + 3u];
    let face = transform_vector(axes, plane.xyz);
    let frontness = dot(face, towards_eye(transform_point(axes, plane.xyz * -plane.w)));
    var corner = corner_of(card, head);
    if vertex >= piece.y || (frontness <= 0.0 && !shows(head.material.looks, LOOK_TWO_SIDED)) {
        corner.position = NOWHERE;
        return corner;
    }
    let normal = cells[at + 1u];
    let tangent = cells[at + 2u];
    corner.offset_and_half = vec4f(0.0, 1.0 - 2.0 * normal.w, 1.0, 1.0);
    corner.reach_along_fade = vec4f(1e12, 1e12, cells[at].w, corner.reach_along_fade.w);
    corner.normal = unit_or(transform_vector(axes, normal.xyz), face) * select(1.0, -1.0, frontness < 0.0);
    corner.right = vec4f(unit_or(transform_vector(axes, tangent.xyz), vec3f(0.0)), 0.0);
    corner.up = vec4f(unit_or(transform_vector(axes, cross(normal.xyz, tangent.xyz)), vec3f(0.0)) * tangent.w, 0.0);
    return placed_at(corner, transform_point(axes, cells[at].xyz), 0.0);
}
