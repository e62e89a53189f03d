// Leaves out the parts of a billboard that its texture or its mask makes clear. The picture is the
// same with or without this, so the reference has no twin of it.

import package::shared::material::{TEXTURE_SHEET, MaterialFlags, has_circle_mask, has_frame_blend, has_octagon,
    has_soft_mask, has_texture};
import package::shared::tables::{TILE_OUTLINE_WORDS, TileOutline, load_tile_outline};
import package::shared::view::Primitive;
import package::common::bindings::emitter_params;
import package::common::math::small_floats;
import package::draw::corner::QuadVertex;
import package::view::mask::LEAST_SOFT_RADIUS;

// Cutting the corners takes four more triangles, which pays from this many pixels to each edge.
const LEAST_CUT_PIXELS = 24.0;

// The outline of both its tiles, at the coarsest mip level that it may read.
fn outline_of_tiles(primitive: Primitive, flags: MaterialFlags, half_pixels: vec2f, whole: TileOutline) -> TileOutline {
    let render = &emitter_params[primitive.row].render;
    // Several taps would read a finer level than this, and reach less than half a pixel further.
    let texels = small_floats(render.sheets[TEXTURE_SHEET].tile) / max(2.0 * half_pixels, vec2f(1e-6));
    let level = u32(ceil(log2(max(max(texels.x, texels.y), 1.0))));
    if level >= render.outlined_levels {
        return whole;
    }
    let tiles = vec2u(primitive.tiles & 0xffffu, primitive.tiles >> 16u) + level * render.tiles.x * render.tiles.y;
    var cut = load_tile_outline(render.first_outline + tiles.x * TILE_OUTLINE_WORDS);
    if has_frame_blend(flags) {
        let next = load_tile_outline(render.first_outline + tiles.y * TILE_OUTLINE_WORDS);
        cut = TileOutline(max(cut.sides, next.sides), max(cut.corners, next.corners));
    }
    return cut;
}

// `half_pixels` is its size at the farthest point that chooses a mip level.
fn cutout_of(primitive: Primitive, flags: MaterialFlags, half_pixels: vec2f) -> TileOutline {
    let is_round = has_soft_mask(flags) || has_circle_mask(flags) || has_octagon(flags);
    let cut = TileOutline(vec4f(1.0), vec4f(select(2.0, 1.4142136, is_round)));
    if has_texture(flags) {
        return outline_of_tiles(primitive, flags, half_pixels, cut);
    }
    return cut;
}

fn is_clear_all_round(flags: MaterialFlags, cut: TileOutline, half_pixels: vec2f) -> bool {
    let is_inside = all(((1.0 - cut.sides) * half_pixels.xyxy) > vec4f(1.0));
    let is_soft = has_soft_mask(flags) && min(half_pixels.x, half_pixels.y) > LEAST_SOFT_RADIUS;
    return (is_inside || is_soft) && !has_circle_mask(flags) && !has_octagon(flags);
}

// A billboard's corner, from -1 to 1 along each axis.
fn cut_corner(cut: TileOutline, vertex: QuadVertex, half_pixels: vec2f) -> vec2f {
    let is_far = vertex.towards > vec2f(0.0);
    let sides = select(cut.sides.zw, cut.sides.xy, is_far);
    let corners = select(cut.corners.wz, cut.corners.xy, is_far.x);
    let is_large = min(half_pixels.x, half_pixels.y) >= LEAST_CUT_PIXELS;
    let cut_sides = min(sides, select(corners.x, corners.y, is_far.y) - sides.yx);
    return vertex.towards * select(sides, cut_sides, vertex.is_cut & vec2(is_large));
}
