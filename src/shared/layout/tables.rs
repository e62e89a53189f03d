//! Values that vary, and the records of curves and meshes.

use super::*;

layouts! {
    /// Every random number is a hash of a particle's identity and a channel. A channel's number is
    /// part of what a seed means, so none may change. Values have their channels in their `Scalar`.
    const {
        CHANNEL_LIFETIME = 1,
        CHANNEL_SIZE = 2,
        CHANNEL_COLOR = 3,
        CHANNEL_SPEED = 4,
        CHANNEL_SHAPE_A = 5,
        CHANNEL_SHAPE_B = 6,
        CHANNEL_SHAPE_C = 7,
        CHANNEL_SHAPE_FACE = 8,
        CHANNEL_CONE_TILT = 9,
        CHANNEL_CONE_TURN = 10,
        CHANNEL_SIDE = 11,
        CHANNEL_DITHER = 12,
        CHANNEL_SHAPE_KEEP = 13,
        CHANNEL_REVERSE = 14,
        CHANNEL_COLLIDES = 15,
        CHANNEL_CHILD_COUNT = 16,
        CHANNEL_CHILD_DELAY = 17,
        CHANNEL_CHANCE = 18,
        CHANNEL_VARIANT = 19,
        CHANNEL_FLIP = 20,
        /// An author's WGSL has the channels from this one on.
        CHANNEL_CUSTOM = 0x10000,
    }

    /// Expressions read and write numbered slots, of one float each and four to a word. The first
    /// ones are a particle's state.
    const {
        SLOT_POSITION = 0,
        SLOT_AGE = 3,
        SLOT_VELOCITY = 4,
        SLOT_LIFE = 7,
        SLOT_LIFETIME = 8,
        SLOT_TIME = 9,
        SLOT_DT = 10,
        FIRST_ATTRIBUTE_SLOT = 12,
        /// The results that a particle stores, since views need them or they must not change.
        FIRST_STORED_SLOT = 24,
        /// The results that last for one birth or one step.
        FIRST_RESULT_SLOT = 32,
        /// An instance's inputs: its parameters, and the results that the host works out from them.
        FIRST_INPUT_SLOT = 64,
    }

    /// When expressions are evaluated.
    const {
        /// At a birth: before the particle has a position, before it has a velocity, and after that.
        STAGE_UNPLACED = 0,
        STAGE_PLACED = 1,
        STAGE_LAUNCHED = 2,
        /// After an author's `initialize`.
        STAGE_BORN = 3,
        /// Halfway through a step, and at its end.
        STAGE_FLYING = 4,
        STAGE_FLOWN = 5,
        STAGE_HOST = 6,
    }

    /// The columns of a transform.
    struct Affine in pass_data {
        x: Vec4 as Vec3,
        y: Vec4 as Vec3,
        z: Vec4 as Vec3,
        origin: Vec4 as Vec3,
    }

    /// A setting that is sampled from a range for each particle, and multiplied by curves.
    struct Scalar {
        least: f32,
        span: f32,
        channel: u32,
        /// Where its `Variation` is in the parameter table. The one at 0 changes nothing.
        variation: u32,
    }

    struct Vector {
        x: Scalar,
        y: Scalar,
        z: Scalar,
    }

    /// A run of pieces in the parameter table, and the times of its first and last key.
    struct Curve {
        first: u32,
        count: u32,
        start: f32,
        end: f32,
    }

    struct Curves {
        over_life: Curve,
        over_emitter: Curve,
    }

    /// How a value is sampled from its range. All zeros means once, and at random.
    struct SamplingRule {
        /// Whether the particles of a burst are spread evenly over the range.
        is_even: u32,
        /// The least and greatest number of bursts in an even sweep. Negative ones sweep backwards.
        cycle: [i32; 2],
        /// How many times a second it is sampled anew.
        flicker: f32,
    }

    struct Variation in param_table {
        curves: Curves,
        rule: SamplingRule,
        /// The slot of the expression that multiplies it, or 0.
        slot: u32,
    }

    /// One cubic piece of a curve of numbers.
    struct CurvePiece in param_table {
        /// For the powers 0 to 3 of the time since `start`.
        coefficients: Vec4,
        start: f32,
        /// The area under the curve before `start`.
        area: f32,
        _padding: [u32; 2],
    }

    /// One piece of a colour ramp. Its `RampBend` follows it.
    struct RampPiece in param_table {
        value: Vec4,
        slope: Vec4,
        start: f32,
        /// Most pieces are straight, and their bend needn't be loaded.
        is_curved: u32,
        _padding: [u32; 2],
    }

    struct RampBend in param_table {
        quadratic: Vec4,
        cubic: Vec4,
    }

    /// A vertex, edge or triangle of a mesh, on which particles are born.
    struct Site packed {
        corner: Vec3,
        /// The share of births that fall on this site and those before it.
        cumulative_share: f32,
        /// The edges from `corner`. A vertex has neither, and an edge has only the first.
        u: Vec3,
        /// These three are like `cumulative_share`, but count only a site's part along one axis.
        cumulative_x: f32,
        v: Vec3,
        cumulative_y: f32,
        /// A normal has a length of 1. Any other direction, which stretches with the mesh, has 2.
        outward: Vec3,
        cumulative_z: f32,
    }

    /// The triangle that a site belongs to. These follow the sites of a mesh that has colours or
    /// deforms, and are followed by a `VertexLook` for each vertex if it has colours.
    struct SiteLink packed {
        /// The numbers of its vertices, the site's corner first, and then the end of its edge.
        vertices: Vec3,
        _padding: u32,
        /// The site's outward direction in the axes of `axes_of_triangle`.
        outward: Vec4,
    }

    struct VertexLook packed {
        color: Vec4,
        uv: Vec4,
    }

    /// A path among an emitter's inputs is one word with its length, whether it is closed and
    /// whether it is smooth. Evenly spaced points follow, with one more beyond each end.
    const {
        PATH_SEGMENTS = 128,
        PATH_WORDS = PATH_SEGMENTS + 4,
    }

    /// How far what a tile shows reaches from its centre, where its edges are at 1. Y is up.
    struct TileOutline in grid_data {
        /// Along X, Y, -X and -Y.
        sides: Vec4,
        /// The greatest X - Y, X + Y, -X + Y and -X - Y.
        corners: Vec4,
    }

    /// One piece of a mesh that is drawn. Its numbers are whole, but stored as floats.
    struct MeshPiece in grid_data {
        /// Where its vertices are, in words from the mesh's first piece.
        first_word: f32,
        vertices: f32,
    }

    struct MeshVertex in grid_data {
        position: Vec3,
        u: f32,
        normal: Vec3,
        v: f32,
        tangent: Vec3,
        handedness: f32,
        color: Vec4,
    }
}

impl Affine {
    pub fn new(linear: Mat3, origin: Vec3) -> Self {
        let [x, y, z, origin] =
            [linear.x_axis, linear.y_axis, linear.z_axis, origin].map(|column| column.extend(0.0));
        Self { x, y, z, origin }
    }

    /// A transform that has no inverse gets one that maps everything to the origin.
    pub fn inverse(linear: Mat3, origin: Vec3) -> Self {
        let inverse = linear.try_inverse().filter(Mat3::is_finite);
        inverse.map_or(Self::default(), |inverse| Self::new(inverse, -(inverse * origin)))
    }
}
