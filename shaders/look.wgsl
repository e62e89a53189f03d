// How an emitter is drawn. `src/program/look.rs` says what each part means.

const ROLE_SPRITE = 0u;
const ROLE_CARD = 1u;
const ROLE_STRIP = 2u;
const ROLE_MESH = 3u;
const ROLE_DECAL = 4u;
const ROLE_LIGHT = 5u;
const ROLE_NONE = 6u;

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

const LOOK_FOGGED = 1u << 0u;
const LOOK_TEXTURE = 1u << 1u;
const LOOK_FLIPBOOK = 1u << 2u;
const LOOK_FRAME_BLEND = 1u << 3u;
const LOOK_CLIP = 1u << 4u;
const LOOK_SOFT = 1u << 5u;
const LOOK_LIT = 1u << 6u;
const LOOK_GLOSSY = 1u << 7u;
const LOOK_NORMAL_MAP = 1u << 8u;
const LOOK_SHADOWED = 1u << 9u;
const LOOK_REFRACTS = 1u << 10u;
const LOOK_DECAL = 1u << 11u;
const LOOK_OCTAGON = 1u << 12u;
const LOOK_CUSTOM = 1u << 13u;
const LOOK_ON_TOP = 1u << 14u;
const LOOK_TWO_SIDED = 1u << 15u;
const LOOK_STRIP = 1u << 16u;
const LOOK_MIRRORED = 1u << 17u;
const LOOK_PER_STREAM = 1u << 18u;
const LOOK_TRAIL = 1u << 19u;
const LOOK_PAST_SIZE = 1u << 20u;
const LOOK_PAST_COLOR = 1u << 21u;
const LOOK_PAST_ALPHA = 1u << 22u;
const LOOK_ALIGNED = 1u << 23u;
const LOOK_TILTED = 1u << 24u;
const LOOK_SHAPED = 1u << 25u;
const LOOK_KEEP_SIZE = 1u << 26u;
const LOOK_GROUND = 1u << 27u;
const LOOK_BOUNDED = 1u << 28u;
const LOOK_GLOWS = 1u << 29u;
const LOOK_LIGHT = 1u << 30u;
const LOOK_MESH = 1u << 31u;

struct Patch {
    origin: vec2u,
    tile: vec2u,
}

struct Look {
    texture: Patch,
    normals: Patch,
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
    thickness: f32,

    near: vec2f,
    far: vec2f,
    small: vec2f,
    large: vec2f,
    clip_scale: vec2f,
    clip_min: vec2f,
    clip_width: vec2f,

    tiles: vec2u,
    first_tile: u32,
    variants: u32,
    frames: u32,
    playback: u32,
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

    first_piece: u32,
    pieces: u32,
    texture_length: f32,

    repeats: f32,
    trail_length: u32,
    longest_gap: u32,
    turns: u32,
}
