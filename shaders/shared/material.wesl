// Generated from `src/shared/layout/material.rs` by `tools/generate`.
import package::common::bindings::{param_table};
import package::shared::emitter::{Collider};
import package::shared::tables::{Scalar, Vector, Curve};

// What the slots of a draw job become.
// A square that faces the camera, which needs no `Primitive`.
const ROLE_SPRITE = 0u;
const ROLE_BILLBOARD = 1u;
const ROLE_RIBBON = 2u;
const ROLE_MESH = 3u;
const ROLE_DECAL = 4u;
const ROLE_LIGHT = 5u;
const ROLE_NONE = 6u;
// The triangles of another job's meshes, or the sides of its tubes, which are sorted one by one.
const ROLE_FACES = 7u;

const BLEND_ALPHA = 0u;
const BLEND_ADDITIVE = 1u;
const BLEND_MULTIPLY = 2u;
const BLEND_SUBTRACT = 3u;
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
override MATERIAL_LAYERS: bool; fn has_layers(flags: MaterialFlags) -> bool { return MATERIAL_LAYERS && (flags[1] & 0x40000u) != 0u; }
override MATERIAL_GRADIENT: bool; fn has_gradient(flags: MaterialFlags) -> bool { return MATERIAL_GRADIENT && (flags[1] & 0x80000u) != 0u; }
// The texture and the second sheet hold the light from six directions.
override MATERIAL_SIX_WAY: bool; fn has_six_way(flags: MaterialFlags) -> bool { return MATERIAL_SIX_WAY && (flags[1] & 0x100000u) != 0u; }
override MATERIAL_MOTION_VECTORS: bool; fn has_motion_vectors(flags: MaterialFlags) -> bool { return MATERIAL_MOTION_VECTORS && (flags[1] & 0x200000u) != 0u; }
// A layer or the fragment function reads the host's depth.
override MATERIAL_SCENE_DEPTH: bool; fn has_scene_depth(flags: MaterialFlags) -> bool { return MATERIAL_SCENE_DEPTH && (flags[1] & 0x400000u) != 0u; }
// A mesh that writes depth for as long as it is opaque.
override MATERIAL_SOLID: bool; fn has_solid(flags: MaterialFlags) -> bool { return MATERIAL_SOLID && (flags[1] & 0x800000u) != 0u; }
// A ribbon that is drawn as a `MESH`, and so is no `RIBBON`.
override MATERIAL_TUBE: bool; fn has_tube(flags: MaterialFlags) -> bool { return MATERIAL_TUBE && (flags[1] & 0x1000000u) != 0u; }
// Layers or a vertex function move a mesh's vertices.
override MATERIAL_DISPLACEMENT: bool; fn has_displacement(flags: MaterialFlags) -> bool { return MATERIAL_DISPLACEMENT && (flags[1] & 0x2000000u) != 0u; }
override MATERIAL_CUSTOM_VERTEX: bool; fn has_custom_vertex(flags: MaterialFlags) -> bool { return MATERIAL_CUSTOM_VERTEX && (flags[1] & 0x4000000u) != 0u; }
// The fragment function reads the texture for itself.
override MATERIAL_CUSTOM_SAMPLES: bool; fn has_custom_samples(flags: MaterialFlags) -> bool { return MATERIAL_CUSTOM_SAMPLES && (flags[1] & 0x8000000u) != 0u; }

struct Material {
    flags: MaterialFlags,
    blend: u32,
    mask: u32,
}

// The indices of a material's sheets. The second map of six-way lighting is in place of normals.
const TEXTURE_SHEET = 0u;
const NORMALS_SHEET = 1u;
const MOTION_SHEET = 2u;
const FIRST_LAYER_SHEET = 3u;
const MAX_SHEETS = 7u;
const MAX_LAYERS = 6u;
const MAX_LEVELS = 13u;
const ATLAS_SIDE_BITS = 13u;

struct SheetParams {
    // The size of each tile at level 0.
    tile: vec2u,
    // Where each mip level is in the atlas: from the low bits up, its column, row and layer.
    levels: array<u32, 13>,
    // How much each differs from the next, in sRGB levels.
    contrasts: array<f32, 13>,
    // The width of its border along each axis, and the index of its atlas.
    border: vec2u,
    format: u32,
}

const SOURCE_TEXTURE = 0u;
const SOURCE_FRESNEL = 1u;
const SOURCE_CONTACT = 2u;
const USE_COLOR = 0u;
const USE_ADD = 1u;
const USE_MASK = 2u;
const USE_DISTORT = 3u;
const USE_DISSOLVE = 4u;
const USE_DISPLACE = 5u;
const USE_NONE = 6u;
// The bits of a layer's `mapping`.
const MAPPING_MIRROR_U = 1u;
const MAPPING_MIRROR_V = 2u;
const MAPPING_CLAMP_U = 4u;
const MAPPING_CLAMP_V = 8u;
const MAPPING_POLAR = 16u;
// The texture's channels are as they are stored, and not premultiplied.
const MAPPING_DATA = 32u;

// What is the same in a layer for all particles.
struct LayerKind {
    source: u32,
    usage: u32,
    sheet: u32,
    mapping: u32,
}

struct LayerParams {
    kind: LayerKind,
    color: vec4f,
    color_span: vec4f,
    color_sampling: Scalar,
    // The `tiling`, `offset` and `scroll` of U, and those of V.
    along_u: Vector,
    along_v: Vector,
    // The two `levels`, and the `power`.
    levels: Vector,
    // The `strength`, the `threshold` and the `edge`.
    amounts: Vector,
    rotation: Scalar,
}
const LAYER_PARAMS_WORDS = 17u;
fn load_layer_params(at: u32) -> LayerParams { let w0 = param_table[at + 0u]; let w1 = param_table[at + 1u]; let w2 = param_table[at + 2u]; let w3 = param_table[at + 3u]; let w4 = param_table[at + 4u]; let w5 = param_table[at + 5u]; let w6 = param_table[at + 6u]; let w7 = param_table[at + 7u]; let w8 = param_table[at + 8u]; let w9 = param_table[at + 9u]; let w10 = param_table[at + 10u]; let w11 = param_table[at + 11u]; let w12 = param_table[at + 12u]; let w13 = param_table[at + 13u]; let w14 = param_table[at + 14u]; let w15 = param_table[at + 15u]; let w16 = param_table[at + 16u]; return LayerParams(LayerKind(w0.x, w0.y, w0.z, w0.w), bitcast<vec4f>(w1.xyzw), bitcast<vec4f>(w2.xyzw), Scalar(bitcast<f32>(w3.x), bitcast<f32>(w3.y), w3.z, w3.w), Vector(Scalar(bitcast<f32>(w4.x), bitcast<f32>(w4.y), w4.z, w4.w), Scalar(bitcast<f32>(w5.x), bitcast<f32>(w5.y), w5.z, w5.w), Scalar(bitcast<f32>(w6.x), bitcast<f32>(w6.y), w6.z, w6.w)), Vector(Scalar(bitcast<f32>(w7.x), bitcast<f32>(w7.y), w7.z, w7.w), Scalar(bitcast<f32>(w8.x), bitcast<f32>(w8.y), w8.z, w8.w), Scalar(bitcast<f32>(w9.x), bitcast<f32>(w9.y), w9.z, w9.w)), Vector(Scalar(bitcast<f32>(w10.x), bitcast<f32>(w10.y), w10.z, w10.w), Scalar(bitcast<f32>(w11.x), bitcast<f32>(w11.y), w11.z, w11.w), Scalar(bitcast<f32>(w12.x), bitcast<f32>(w12.y), w12.z, w12.w)), Vector(Scalar(bitcast<f32>(w13.x), bitcast<f32>(w13.y), w13.z, w13.w), Scalar(bitcast<f32>(w14.x), bitcast<f32>(w14.y), w14.z, w14.w), Scalar(bitcast<f32>(w15.x), bitcast<f32>(w15.y), w15.z, w15.w)), Scalar(bitcast<f32>(w16.x), bitcast<f32>(w16.y), w16.z, w16.w)); }

// A layer as one particle has it now. These lie in the view's `material_values`, and are followed
// by what custom code reads: see `VALUE_OF_`.
struct LayerValues {
    kind: LayerKind,
    color: vec4f,
    // The two columns that take a UV to the texture's, and what is added then.
    matrix: vec4f,
    offset: vec2f,
    // The level that is black, and one over the distance from there to white.
    levels: vec2f,
    strength: f32,
    threshold: f32,
    edge: f32,
    power: f32,
}
const LAYER_VALUES_WORDS = 5u;
fn load_layer_values(at: u32) -> LayerValues { let w0 = material_values[at + 0u]; let w1 = material_values[at + 1u]; let w2 = material_values[at + 2u]; let w3 = material_values[at + 3u]; let w4 = material_values[at + 4u]; return LayerValues(LayerKind(w0.x, w0.y, w0.z, w0.w), bitcast<vec4f>(w1.xyzw), bitcast<vec4f>(w2.xyzw), bitcast<vec2f>(w3.xy), bitcast<vec2f>(w3.zw), bitcast<f32>(w4.x), bitcast<f32>(w4.y), bitcast<f32>(w4.z), bitcast<f32>(w4.w)); }

// In words after the layers. The state is the age, the life, the lifetime and the time.
const VALUE_OF_STATE = 0u;
const VALUE_OF_PARAMETERS = 1u;
const VALUE_OF_ATTRIBUTES = 2u;
const VALUE_OF_INPUTS = 5u;

struct RenderParams {
    sheets: array<SheetParams, 7>,
    scale: Vector,
    first_frame: Scalar,
    frame_speed: Scalar,
    gradient: Curve,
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
    // The lengths on a mesh that one whole texture covers.
    texture_length: vec2f,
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
    // The triangles of its largest piece, or the sides of a tube.
    faces: u32,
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
    motion_strength: f32,
    max_offset: f32,
    // Where its `LayerParams` are, and how many words of `material_values` a particle has.
    first_layer: u32,
    layers: u32,
    value_words: u32,
    // Which of a pipeline's custom functions are its own.
    code: u32,
}
