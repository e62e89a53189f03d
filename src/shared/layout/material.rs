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
        /// The triangles of another job's meshes, or the sides of its tubes, which are sorted one by one.
        ROLE_FACES = 7,
    }

    const {
        BLEND_ALPHA = 0,
        BLEND_ADDITIVE = 1,
        BLEND_MULTIPLY = 2,
        BLEND_SUBTRACT = 3,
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
        LAYERS,
        GRADIENT,
        /// The texture and the second sheet hold the light from six directions.
        SIX_WAY,
        MOTION_VECTORS,
        /// A layer or the fragment function reads the host's depth.
        SCENE_DEPTH,
        /// A mesh that writes depth for as long as it is opaque.
        SOLID,
        /// A ribbon that is drawn as a `MESH`, and so is no `RIBBON`.
        TUBE,
        /// Layers or a vertex function move a mesh's vertices.
        DISPLACEMENT,
        CUSTOM_VERTEX,
        /// The fragment function reads the texture for itself.
        CUSTOM_SAMPLES,
    }

    struct Material {
        flags: MaterialFlags,
        blend: u32,
        mask: u32,
    }

    const {
        /// The indices of a material's sheets. The second map of six-way lighting is in place of normals.
        TEXTURE_SHEET = 0,
        NORMALS_SHEET = 1,
        MOTION_SHEET = 2,
        FIRST_LAYER_SHEET = 3,
        MAX_SHEETS = 7,
        MAX_LAYERS = 6,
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
        /// The width of its border along each axis, and the index of its atlas.
        border: UVec2,
        format: u32,
        _padding: u32,
    }

    const {
        SOURCE_TEXTURE = 0,
        SOURCE_FRESNEL = 1,
        SOURCE_CONTACT = 2,

        USE_COLOR = 0,
        USE_ADD = 1,
        USE_MASK = 2,
        USE_DISTORT = 3,
        USE_DISSOLVE = 4,
        USE_DISPLACE = 5,
        USE_NONE = 6,

        /// The bits of a layer's `mapping`.
        MAPPING_MIRROR_U = 1,
        MAPPING_MIRROR_V = 2,
        MAPPING_CLAMP_U = 4,
        MAPPING_CLAMP_V = 8,
        MAPPING_POLAR = 16,
        /// The texture's channels are as they are stored, and not premultiplied.
        MAPPING_DATA = 32,
    }

    /// What is the same in a layer for all particles.
    struct LayerKind {
        source: u32,
        usage: u32,
        sheet: u32,
        mapping: u32,
    }

    struct LayerParams in param_table {
        kind: LayerKind,
        color: Vec4,
        color_span: Vec4,
        color_sampling: Scalar,
        /// The `tiling`, `offset` and `scroll` of U, and those of V.
        along_u: Vector,
        along_v: Vector,
        /// The two `levels`, and the `power`.
        levels: Vector,
        /// The `strength`, the `threshold` and the `edge`.
        amounts: Vector,
        rotation: Scalar,
    }

    /// A layer as one particle has it now. These lie in the view's `material_values`, and are followed
    /// by what custom code reads: see `VALUE_OF_`.
    struct LayerValues in material_values {
        kind: LayerKind,
        color: Vec4,
        /// The two columns that take a UV to the texture's, and what is added then.
        matrix: Vec4,
        offset: Vec2,
        /// The level that is black, and one over the distance from there to white.
        levels: Vec2,
        strength: f32,
        threshold: f32,
        edge: f32,
        power: f32,
    }

    const {
        /// In words after the layers. The state is the age, the life, the lifetime and the time.
        VALUE_OF_STATE = 0,
        VALUE_OF_PARAMETERS = 1,
        VALUE_OF_ATTRIBUTES = 2,
        VALUE_OF_INPUTS = 5,
    }

    struct RenderParams {
        sheets: [SheetParams; MAX_SHEETS as usize],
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

        /// The lengths on a mesh that one whole texture covers.
        texture_length: Vec2,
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
        /// The triangles of its largest piece, or the sides of a tube.
        faces: u32,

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
        motion_strength: f32,
        max_offset: f32,
        /// Where its `LayerParams` are, and how many words of `material_values` a particle has.
        first_layer: u32,
        layers: u32,
        value_words: u32,
        /// Which of a pipeline's custom functions are its own.
        code: u32,
        _padding: [u32; 2],
    }
}

impl MaterialFlags {
    /// The flags that read the host's depth.
    pub const READS_DEPTH: Self =
        Self::SOFT_EDGES.union(Self::DECAL).union(Self::REFRACTION).union(Self::SCENE_DEPTH);

    /// With these, a particle's colour doesn't tell how bright or how opaque its pixels are.
    pub const RESHAPED: Self =
        Self::CLIP.union(Self::CUSTOM_FRAGMENT).union(Self::LAYERS).union(Self::GRADIENT);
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
