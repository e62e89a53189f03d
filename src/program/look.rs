//! How an emitter is drawn, as the kernels read it. The WGSL side is `shaders/look.wgsl`.

use glam::{UVec2, Vec2, Vec3};

use super::records::{shared_constants, shared_structs};
use super::rows::{Collider, Scalar};

shared_constants! {
    // What the slots of a draw job become.
    ROLE_SPRITE = 0;
    ROLE_CARD = 1;
    ROLE_STRIP = 2;
    ROLE_MESH = 3;
    ROLE_DECAL = 4;
    ROLE_LIGHT = 5;
    ROLE_NONE = 6;

    FACING_CAMERA = 0;
    FACING_CAMERA_POSITION = 1;
    FACING_UPRIGHT = 2;
    FACING_FREE = 3;
    FACING_ALONG = 4;
    FACING_ACROSS = 5;
    FACING_FLAT = 6;
    FACING_DECAL = 7;

    PLAYBACK_ONCE = 0;
    PLAYBACK_LOOP = 1;
    PLAYBACK_MIRROR = 2;

    // Shaders are compiled without the looks that nothing loaded has.
    LOOK_FOGGED = 1 << 0;
    LOOK_TEXTURE = 1 << 1;
    LOOK_FLIPBOOK = 1 << 2;
    LOOK_FRAME_BLEND = 1 << 3;
    LOOK_CLIP = 1 << 4;
    LOOK_SOFT = 1 << 5;
    LOOK_LIT = 1 << 6;
    LOOK_GLOSSY = 1 << 7;
    LOOK_NORMAL_MAP = 1 << 8;
    LOOK_SHADOWED = 1 << 9;
    LOOK_REFRACTS = 1 << 10;
    LOOK_DECAL = 1 << 11;
    LOOK_OCTAGON = 1 << 12;
    LOOK_CUSTOM = 1 << 13;
    LOOK_ON_TOP = 1 << 14;
    LOOK_TWO_SIDED = 1 << 15;
    LOOK_STRIP = 1 << 16;
    LOOK_MIRRORED = 1 << 17;
    LOOK_PER_STREAM = 1 << 18;
    LOOK_TRAIL = 1 << 19;
    LOOK_PAST_SIZE = 1 << 20;
    LOOK_PAST_COLOR = 1 << 21;
    LOOK_PAST_ALPHA = 1 << 22;
    LOOK_ALIGNED = 1 << 23;
    LOOK_TILTED = 1 << 24;
    // An aspect, a pivot or a stretch.
    LOOK_SHAPED = 1 << 25;
    LOOK_KEEP_SIZE = 1 << 26;
    LOOK_GROUND = 1 << 27;
    LOOK_BOUNDED = 1 << 28;
    // Emissive, or partly additive.
    LOOK_GLOWS = 1 << 29;
    LOOK_LIGHT = 1 << 30;
    // Its pixels aren't just its mask's.
    LOOK_MESH = 1 << 31;
}

/// Those that read the host's depth.
pub(crate) const READS_DEPTH: u32 = LOOK_SOFT | LOOK_DECAL | LOOK_REFRACTS;

shared_structs! {
    /// Where a sheet is in the atlas, and the size of each of its tiles.
    struct Patch {
        origin: UVec2,
        tile: UVec2,
    }

    /// A pair is a slope and an offset, unless it says otherwise.
    struct Look {
        texture: Patch,
        /// Of a lit or a refracting material.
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

        axis: Vec3,
        facing: u32,
        bounds: Vec3,
        axes: u32,
        bounds_extent: Vec3,
        /// Over the width. For a mesh, how far it reaches from its origin.
        thickness: f32,

        near: Vec2,
        far: Vec2,
        small: Vec2,
        large: Vec2,
        clip_scale: Vec2,
        clip_min: Vec2,
        clip_width: Vec2,

        tiles: UVec2,
        first_tile: u32,
        variants: u32,
        frames: u32,
        playback: u32,
        /// Negative if the animation takes the particle's life.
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

        /// A model among the cells, and the length in it of one whole texture.
        first_piece: u32,
        pieces: u32,
        texture_length: f32,

        repeats: f32,
        /// In age units: a trail's length, and the longest wait between two points that are joined.
        trail_length: u32,
        longest_gap: u32,
        /// Whether the particle's own rotation acts after its facing.
        turns: u32,
        _padding: [u32; 2],
    }
}
