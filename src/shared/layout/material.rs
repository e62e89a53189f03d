//! How an emitter is drawn.

use super::*;

layouts! {
    /// What the slots of a draw job become.
    const {
        /// A square that faces the camera, which needs no `Primitive`.
        ROLE_SPRITE = 0,
        ROLE_BILLBOARD = 1,
        ROLE_RIBBON = 2,
        ROLE_MESH = 3,
        ROLE_DECAL = 4,
        ROLE_LIGHT = 5,
        ROLE_NONE = 6,
    }

    const {
        BLEND_ALPHA = 0,
        BLEND_ADDITIVE = 1,
        BLEND_MULTIPLY = 2,
        MASK_SOFT = 0,
        MASK_CIRCLE = 1,
        MASK_SQUARE = 2,
        MASK_LINE = 3,
        MASK_PIXEL = 4,
        FACING_CAMERA = 0,
        FACING_CAMERA_POSITION = 1,
        FACING_UPRIGHT = 2,
        FACING_FREE = 3,
        FACING_ALONG = 4,
        FACING_ACROSS = 5,
        FACING_FLAT = 6,
        FACING_DECAL = 7,
        PLAYBACK_ONCE = 0,
        PLAYBACK_LOOP = 1,
        PLAYBACK_MIRROR = 2,
    }

    /// What drawing an emitter takes. A shader is compiled with the flags of all that it draws.
    flags MaterialFlags u64 MATERIAL has {
        FOG,
        TEXTURE,
        FLIPBOOK,
        FRAME_BLEND,
        CLIP,
        SOFT_EDGES,
        LIGHTING,
        GLOSS,
        NORMAL_MAP,
        SHADOWS,
        REFRACTION,
        DECAL,
        OCTAGON,
        CUSTOM_FRAGMENT,
        ON_TOP,
        TWO_SIDES,
        RIBBON,
        MIRRORED_TEXTURE,
        /// The texture spans the whole ribbon, not each segment.
        STRETCHED_TEXTURE,
        TRAIL,
        /// A trail keeps the size, colour or alpha that its particle had at each point.
        PAST_SIZE,
        PAST_COLOR,
        PAST_ALPHA,
        /// The sprite is rolled to the way that it moves.
        ALIGNMENT,
        /// The particle's whole rotation acts on the sprite, not only its roll.
        TILT,
        /// An aspect, a pivot or a stretch.
        SHAPING,
        KEEP_SIZE,
        GROUND,
        BOUNDS,
        /// The material is emissive, or partly additive.
        GLOW,
        /// The particles are lights too.
        LIGHT,
        MESH,
        /// A band's curves of width, or of colour and glow, aren't straight lines, so each pixel
        /// evaluates them.
        CURVED_WIDTH,
        CURVED_COLOR,
        /// Some of those run over a particle's life, as a trail's do only with `history`.
        CURVED_LIFE,
        /// It is drawn from a `Sprite`, and has no primitive.
        PLAIN_SPRITE,
        BILLBOARD,
        ADDITIVE,
        SOFT_MASK,
        CIRCLE_MASK,
        /// Some of the billboard is clear, and is left out of its triangles.
        CUTOUT,
        /// Its texture may be squeezed, or its pixels differ in size.
        DISTORTION,
        /// Which atlas has the texture, and the normal map if not that for colour.
        GREY_TEXTURE,
        COLOR_TEXTURE,
        DEEP_TEXTURE,
        DEEP_NORMALS,
        /// The filter reaches round from one side of a tile to the other.
        WRAP_U,
        WRAP_V,
        /// Its particles, or their parents, are the points of a beam.
        BEAM,
        /// Its particles' angles change over their lives.
        TURNING,
    }

    struct Material {
        flags: MaterialFlags,
        blend: u32,
        mask: u32,
    }

    const {
        /// The indices of a material's two sheets.
        TEXTURE_SHEET = 0,
        NORMALS_SHEET = 1,
        MAX_LEVELS = 13,
        ATLAS_SIDE_BITS = 13,
    }

    struct SheetParams {
        /// The size of each tile at level 0.
        tile: UVec2,
        /// Where each mip level is in the atlas: from the low bits up, its column, row and layer.
        levels: [u32; MAX_LEVELS as usize],
        /// How much each differs from the next, in sRGB levels.
        contrasts: [f32; MAX_LEVELS as usize],
    }

    struct RenderParams {
        /// The texture, and the normal map of a lit or a refracting material.
        sheets: [SheetParams; 2],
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
        /// A decal's depth, or how far a mesh reaches from its origin.
        thickness: f32,

        /// The slope and offset of each fade, by distance or by size in pixels.
        near: Vec2,
        far: Vec2,
        small: Vec2,
        large: Vec2,
        /// The slope and offset of each part of the clip, by the particle's alpha.
        clip_scale: Vec2,
        clip_min: Vec2,
        clip_width: Vec2,

        tiles: UVec2,
        first_tile: u32,
        variants: u32,
        frames: u32,
        playback: u32,
        /// It is negative if the animation takes the particle's life.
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

        /// Where a mesh's pieces are in the grid data.
        first_piece: u32,
        pieces: u32,
        /// The length on the mesh that one whole texture covers.
        texture_length: f32,

        repeats: f32,
        /// The longest time between two points that are joined, in age units.
        longest_gap: u32,
        /// Whether the particle's own rotation acts after its facing.
        is_rotated: u32,
        /// What a ribbon leaves to its pixels: its growth in a whole life as a share of its size, and
        /// whether its palette is.
        growth_share: f32,
        follows_palette: u32,

        /// Where the texture's `TileOutline`s are in the grid data, and how many levels have them.
        first_outline: u32,
        outlined_levels: u32,
        /// The mean alpha of the texture and the mask, weighted by that alpha.
        opacity: f32,
        _padding: [u32; 2],
    }
}

impl MaterialFlags {
    /// The flags that read the host's depth.
    pub const READS_DEPTH: Self = Self::SOFT_EDGES.union(Self::DECAL).union(Self::REFRACTION);
    /// The flags that matter only until a primitive is built.
    pub const OF_GEOMETRY: Self = Self::ALIGNMENT
        .union(Self::TILT)
        .union(Self::SHAPING)
        .union(Self::KEEP_SIZE)
        .union(Self::GROUND)
        .union(Self::BOUNDS)
        .union(Self::BEAM)
        .union(Self::TURNING)
        .union(Self::LIGHT);
}
