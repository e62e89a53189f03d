// Generated from `src/shared/layout/material.rs` by `tools/generate`.
import package::shared::emitter::{Collider};
import package::shared::tables::{Scalar};

// What the slots of a draw job become.
// A square that faces the camera, which needs no `Primitive`.
const ROLE_SPRITE = 0u;
const ROLE_BILLBOARD = 1u;
const ROLE_RIBBON = 2u;
const ROLE_MESH = 3u;
const ROLE_DECAL = 4u;
const ROLE_LIGHT = 5u;
const ROLE_NONE = 6u;

const BLEND_ALPHA = 0u;
const BLEND_ADDITIVE = 1u;
const BLEND_MULTIPLY = 2u;
const MASK_SOFT = 0u;
const MASK_CIRCLE = 1u;
const MASK_SQUARE = 2u;
const MASK_LINE = 3u;
const MASK_PIXEL = 4u;
const FACING_CAMERA = 0u;
const FACING_CAMERA_POSITION = 1u;
const FACING_UPRIGHT = 2u;
const FACING_FREE = 3u;
const FACING_ALONG = 4u;
const FACING_ACROSS = 5u;
const FACING_FLAT = 6u;
const FACING_DECAL = 7u;
const PLAYBACK_ONCE = 0u;
const PLAYBACK_LOOP = 1u;
const PLAYBACK_MIRROR = 2u;

// What drawing an emitter takes. A shader is compiled with the flags of all that it draws.
alias MaterialFlags = vec2u;
override MATERIAL_FOG: bool; fn has_fog(flags: MaterialFlags) -> bool { return MATERIAL_FOG && (flags[0] & 0x1u) != 0u; }
override MATERIAL_TEXTURE: bool; fn has_texture(flags: MaterialFlags) -> bool { return MATERIAL_TEXTURE && (flags[0] & 0x2u) != 0u; }
override MATERIAL_FLIPBOOK: bool; fn has_flipbook(flags: MaterialFlags) -> bool { return MATERIAL_FLIPBOOK && (flags[0] & 0x4u) != 0u; }
override MATERIAL_FRAME_BLEND: bool; fn has_frame_blend(flags: MaterialFlags) -> bool { return MATERIAL_FRAME_BLEND && (flags[0] & 0x8u) != 0u; }
override MATERIAL_CLIP: bool; fn has_clip(flags: MaterialFlags) -> bool { return MATERIAL_CLIP && (flags[0] & 0x10u) != 0u; }
override MATERIAL_SOFT_EDGES: bool; fn has_soft_edges(flags: MaterialFlags) -> bool { return MATERIAL_SOFT_EDGES && (flags[0] & 0x20u) != 0u; }
override MATERIAL_LIGHTING: bool; fn has_lighting(flags: MaterialFlags) -> bool { return MATERIAL_LIGHTING && (flags[0] & 0x40u) != 0u; }
override MATERIAL_GLOSS: bool; fn has_gloss(flags: MaterialFlags) -> bool { return MATERIAL_GLOSS && (flags[0] & 0x80u) != 0u; }
override MATERIAL_NORMAL_MAP: bool; fn has_normal_map(flags: MaterialFlags) -> bool { return MATERIAL_NORMAL_MAP && (flags[0] & 0x100u) != 0u; }
override MATERIAL_SHADOWS: bool; fn has_shadows(flags: MaterialFlags) -> bool { return MATERIAL_SHADOWS && (flags[0] & 0x200u) != 0u; }
override MATERIAL_REFRACTION: bool; fn has_refraction(flags: MaterialFlags) -> bool { return MATERIAL_REFRACTION && (flags[0] & 0x400u) != 0u; }
override MATERIAL_DECAL: bool; fn has_decal(flags: MaterialFlags) -> bool { return MATERIAL_DECAL && (flags[0] & 0x800u) != 0u; }
override MATERIAL_OCTAGON: bool; fn has_octagon(flags: MaterialFlags) -> bool { return MATERIAL_OCTAGON && (flags[0] & 0x1000u) != 0u; }
override MATERIAL_CUSTOM_FRAGMENT: bool; fn has_custom_fragment(flags: MaterialFlags) -> bool { return MATERIAL_CUSTOM_FRAGMENT && (flags[0] & 0x2000u) != 0u; }
override MATERIAL_ON_TOP: bool; fn has_on_top(flags: MaterialFlags) -> bool { return MATERIAL_ON_TOP && (flags[0] & 0x4000u) != 0u; }
override MATERIAL_TWO_SIDES: bool; fn has_two_sides(flags: MaterialFlags) -> bool { return MATERIAL_TWO_SIDES && (flags[0] & 0x8000u) != 0u; }
override MATERIAL_RIBBON: bool; fn has_ribbon(flags: MaterialFlags) -> bool { return MATERIAL_RIBBON && (flags[0] & 0x10000u) != 0u; }
override MATERIAL_MIRRORED_TEXTURE: bool; fn has_mirrored_texture(flags: MaterialFlags) -> bool { return MATERIAL_MIRRORED_TEXTURE && (flags[0] & 0x20000u) != 0u; }
// The texture spans the whole ribbon, not each segment.
override MATERIAL_STRETCHED_TEXTURE: bool; fn has_stretched_texture(flags: MaterialFlags) -> bool { return MATERIAL_STRETCHED_TEXTURE && (flags[0] & 0x40000u) != 0u; }
override MATERIAL_TRAIL: bool; fn has_trail(flags: MaterialFlags) -> bool { return MATERIAL_TRAIL && (flags[0] & 0x80000u) != 0u; }
// A trail keeps the size, colour or alpha that its particle had at each point.
override MATERIAL_PAST_SIZE: bool; fn has_past_size(flags: MaterialFlags) -> bool { return MATERIAL_PAST_SIZE && (flags[0] & 0x100000u) != 0u; }
override MATERIAL_PAST_COLOR: bool; fn has_past_color(flags: MaterialFlags) -> bool { return MATERIAL_PAST_COLOR && (flags[0] & 0x200000u) != 0u; }
override MATERIAL_PAST_ALPHA: bool; fn has_past_alpha(flags: MaterialFlags) -> bool { return MATERIAL_PAST_ALPHA && (flags[0] & 0x400000u) != 0u; }
// The sprite is rolled to the way that it moves.
override MATERIAL_ALIGNMENT: bool; fn has_alignment(flags: MaterialFlags) -> bool { return MATERIAL_ALIGNMENT && (flags[0] & 0x800000u) != 0u; }
// The particle's whole rotation acts on the sprite, not only its roll.
override MATERIAL_TILT: bool; fn has_tilt(flags: MaterialFlags) -> bool { return MATERIAL_TILT && (flags[0] & 0x1000000u) != 0u; }
// An aspect, a pivot or a stretch.
override MATERIAL_SHAPING: bool; fn has_shaping(flags: MaterialFlags) -> bool { return MATERIAL_SHAPING && (flags[0] & 0x2000000u) != 0u; }
override MATERIAL_KEEP_SIZE: bool; fn has_keep_size(flags: MaterialFlags) -> bool { return MATERIAL_KEEP_SIZE && (flags[0] & 0x4000000u) != 0u; }
override MATERIAL_GROUND: bool; fn has_ground(flags: MaterialFlags) -> bool { return MATERIAL_GROUND && (flags[0] & 0x8000000u) != 0u; }
override MATERIAL_BOUNDS: bool; fn has_bounds(flags: MaterialFlags) -> bool { return MATERIAL_BOUNDS && (flags[0] & 0x10000000u) != 0u; }
// The material is emissive, or partly additive.
override MATERIAL_GLOW: bool; fn has_glow(flags: MaterialFlags) -> bool { return MATERIAL_GLOW && (flags[0] & 0x20000000u) != 0u; }
// The particles are lights too.
override MATERIAL_LIGHT: bool; fn has_light(flags: MaterialFlags) -> bool { return MATERIAL_LIGHT && (flags[0] & 0x40000000u) != 0u; }
override MATERIAL_MESH: bool; fn has_mesh(flags: MaterialFlags) -> bool { return MATERIAL_MESH && (flags[0] & 0x80000000u) != 0u; }
// A band's curves of width, or of colour and glow, aren't straight lines, so each pixel
// evaluates them.
override MATERIAL_CURVED_WIDTH: bool; fn has_curved_width(flags: MaterialFlags) -> bool { return MATERIAL_CURVED_WIDTH && (flags[1] & 0x1u) != 0u; }
override MATERIAL_CURVED_COLOR: bool; fn has_curved_color(flags: MaterialFlags) -> bool { return MATERIAL_CURVED_COLOR && (flags[1] & 0x2u) != 0u; }
// Some of those run over a particle's life, as a trail's do only with `history`.
override MATERIAL_CURVED_LIFE: bool; fn has_curved_life(flags: MaterialFlags) -> bool { return MATERIAL_CURVED_LIFE && (flags[1] & 0x4u) != 0u; }
// It is drawn from a `Sprite`, and has no primitive.
override MATERIAL_PLAIN_SPRITE: bool; fn has_plain_sprite(flags: MaterialFlags) -> bool { return MATERIAL_PLAIN_SPRITE && (flags[1] & 0x8u) != 0u; }
override MATERIAL_BILLBOARD: bool; fn has_billboard(flags: MaterialFlags) -> bool { return MATERIAL_BILLBOARD && (flags[1] & 0x10u) != 0u; }
override MATERIAL_ADDITIVE: bool; fn has_additive(flags: MaterialFlags) -> bool { return MATERIAL_ADDITIVE && (flags[1] & 0x20u) != 0u; }
override MATERIAL_SOFT_MASK: bool; fn has_soft_mask(flags: MaterialFlags) -> bool { return MATERIAL_SOFT_MASK && (flags[1] & 0x40u) != 0u; }
override MATERIAL_CIRCLE_MASK: bool; fn has_circle_mask(flags: MaterialFlags) -> bool { return MATERIAL_CIRCLE_MASK && (flags[1] & 0x80u) != 0u; }
// Some of the billboard is clear, and is left out of its triangles.
override MATERIAL_CUTOUT: bool; fn has_cutout(flags: MaterialFlags) -> bool { return MATERIAL_CUTOUT && (flags[1] & 0x100u) != 0u; }
// Its texture may be squeezed, or its pixels differ in size.
override MATERIAL_DISTORTION: bool; fn has_distortion(flags: MaterialFlags) -> bool { return MATERIAL_DISTORTION && (flags[1] & 0x200u) != 0u; }
// Which atlas has the texture, and the normal map if not that for colour.
override MATERIAL_GREY_TEXTURE: bool; fn has_grey_texture(flags: MaterialFlags) -> bool { return MATERIAL_GREY_TEXTURE && (flags[1] & 0x400u) != 0u; }
override MATERIAL_COLOR_TEXTURE: bool; fn has_color_texture(flags: MaterialFlags) -> bool { return MATERIAL_COLOR_TEXTURE && (flags[1] & 0x800u) != 0u; }
override MATERIAL_DEEP_TEXTURE: bool; fn has_deep_texture(flags: MaterialFlags) -> bool { return MATERIAL_DEEP_TEXTURE && (flags[1] & 0x1000u) != 0u; }
override MATERIAL_DEEP_NORMALS: bool; fn has_deep_normals(flags: MaterialFlags) -> bool { return MATERIAL_DEEP_NORMALS && (flags[1] & 0x2000u) != 0u; }
// The filter reaches round from one side of a tile to the other.
override MATERIAL_WRAP_U: bool; fn has_wrap_u(flags: MaterialFlags) -> bool { return MATERIAL_WRAP_U && (flags[1] & 0x4000u) != 0u; }
override MATERIAL_WRAP_V: bool; fn has_wrap_v(flags: MaterialFlags) -> bool { return MATERIAL_WRAP_V && (flags[1] & 0x8000u) != 0u; }
// Its particles, or their parents, are the points of a beam.
override MATERIAL_BEAM: bool; fn has_beam(flags: MaterialFlags) -> bool { return MATERIAL_BEAM && (flags[1] & 0x10000u) != 0u; }
// Its particles' angles change over their lives.
override MATERIAL_TURNING: bool; fn has_turning(flags: MaterialFlags) -> bool { return MATERIAL_TURNING && (flags[1] & 0x20000u) != 0u; }

struct Material {
    flags: MaterialFlags,
    blend: u32,
    mask: u32,
}

// The indices of a material's two sheets.
const TEXTURE_SHEET = 0u;
const NORMALS_SHEET = 1u;
const MAX_LEVELS = 13u;
const ATLAS_SIDE_BITS = 13u;

struct SheetParams {
    // The size of each tile at level 0.
    tile: vec2u,
    // Where each mip level is in the atlas: from the low bits up, its column, row and layer.
    levels: array<u32, 13>,
    // How much each differs from the next, in sRGB levels.
    contrasts: array<f32, 13>,
}

struct RenderParams {
    // The texture, and the normal map of a lit or a refracting material.
    sheets: array<SheetParams, 2>,
    aspect: Scalar,
    pivot_x: Scalar,
    pivot_y: Scalar,
    stretch: Scalar,
    additive: Scalar,
    emissive: Scalar,
    light_radius: Scalar,
    light_intensity: Scalar,
    ground: Collider,
    axis: vec3f,
    facing: u32,
    bounds: vec3f,
    axes: u32,
    bounds_extent: vec3f,
    // A decal's depth, or how far a mesh reaches from its origin.
    thickness: f32,
    // The slope and offset of each fade, by distance or by size in pixels.
    near: vec2f,
    far: vec2f,
    small: vec2f,
    large: vec2f,
    // The slope and offset of each part of the clip, by the particle's alpha.
    clip_scale: vec2f,
    clip_min: vec2f,
    clip_width: vec2f,
    tiles: vec2u,
    first_tile: u32,
    variants: u32,
    frames: u32,
    playback: u32,
    // It is negative if the animation takes the particle's life.
    frame_rate: f32,
    flip: f32,
    stretch_offset: f32,
    min_pixels: f32,
    towards_camera: f32,
    sort_bias: f32,
    fill_cost: f32,
    softness: f32,
    refraction: f32,
    diffuse: f32,
    ambient: f32,
    backlight: f32,
    curvature: f32,
    roughness: f32,
    metallic: f32,
    // Where a mesh's pieces are in the grid data.
    first_piece: u32,
    pieces: u32,
    // The length on the mesh that one whole texture covers.
    texture_length: f32,
    repeats: f32,
    // The longest time between two points that are joined, in age units.
    longest_gap: u32,
    // Whether the particle's own rotation acts after its facing.
    is_rotated: u32,
    // What a ribbon leaves to its pixels: its growth in a whole life as a share of its size, and
    // whether its palette is.
    growth_share: f32,
    follows_palette: u32,
    // Where the texture's `TileOutline`s are in the grid data, and how many levels have them.
    first_outline: u32,
    outlined_levels: u32,
    // The mean alpha of the texture and the mask, weighted by that alpha.
    opacity: f32,
}
