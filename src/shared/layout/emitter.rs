//! An emitter's settings as the kernels read them. Points and axes are in the effect's space, and
//! angles are in whole turns.

use super::*;

layouts! {
    const {
        MAX_COLLIDERS = 16,
        MAX_ZONES = 4,
        MAX_PARAMETERS = 4,
        /// For custom code, in one invocation. Mesa 22 silently ends all loops after 65,535.
        MAX_LOOP_ROUNDS = 16_384,
    }

    const {
        AXES_WORLD = 0,
        AXES_EFFECT = 1,
        AXES_PARTICLE = 2,
    }

    const {
        SHAPE_POINT = 0,
        SHAPE_SPHERE = 1,
        SHAPE_BOX = 2,
        SHAPE_CYLINDER = 3,
        SHAPE_CONE = 4,
        SHAPE_LINE = 5,
        SHAPE_MESH_VERTICES = 6,
        SHAPE_MESH_EDGES = 7,
        SHAPE_MESH_SURFACE = 8,
        SHAPE_MESH_VOLUME = 9,
        SHAPE_PIECES = 10,
        SHAPE_IMAGE = 11,
        SHAPE_PATH = 12,
    }

    struct Shape {
        to_effect: Affine,
        /// Half a box's size. Other shapes have their radius, then their height or half of it.
        extent: Vector,
        hollow: Scalar,
        arc_start: f32,
        arc: f32,
        /// The angle that a sphere reaches down to, and one less its cosine.
        cap_angle: f32,
        cap: f32,
        roundness: f32,
        /// It is -1 if the shape's own scale mirrors it, and otherwise 1.
        handedness: f32,
        kind: u32,
        /// Where a mesh's sites are in the grid data, or a path in the emitter's inputs.
        first_site: u32,
        sites: u32,
        /// Where the picture is in the grid data. Its size is 0 if it gives no colours.
        first_texel: u32,
        picture: UVec2,
    }

    const {
        AIM_VECTOR = 0,
        AIM_OUTWARD = 1,
        AIM_INWARD = 2,
        AIM_BOTH = 3,
        AIM_TARGET = 4,
        AIM_AWAY = 5,
    }

    struct Launch {
        direction: Vec3,
        aim: u32,
        /// The normal of a fan's plane, or zero for a cone.
        fan: Vec3,
        axes: u32,
        speed: Scalar,
        velocity: Vector,
        /// The share of the emitter's velocity that particles take on.
        inherited: Scalar,
        /// Holds the curve that multiplies `angles`.
        widening: Scalar,
        angles: Vec2,
        /// One less the cosine of the least angle from the cone's axis.
        versine: f32,
        versine_span: f32,
        towards_camera: f32,
        is_scaled: u32,
        /// The slot of an expression that stands for `direction`, or 0.
        direction_slot: u32,
        _padding: u32,
    }

    struct Birth {
        shape: Shape,
        launch: Launch,
        /// The emitter's own rotation and position.
        rotation: Vec4,
        position: Vec3,
        /// The order of `angles`: two bits for each axis, the first lowest.
        order: u32,
        /// The particle's axis that points outward, or zero.
        outward_axis: Vec3,
        is_upright: u32,
        angles: Vector,
        offset: Vector,
        /// How the lifetime is sampled. Its `least` scales its curve to 1.31 fixed point.
        life: Scalar,
        /// In age units, at the curve's highest point.
        lifetime: u32,
        lifetime_span: u32,
        /// The ticks in an age unit.
        age_unit: u32,
        offset_axes: u32,
        /// The cosine and sine of the emitter's own rotation about Z.
        roll: Vec2,
        /// The slot of an expression that is added to `position`, or 0.
        position_slot: u32,
        /// The most age units that an expression can make of a lifetime.
        longest: u32,
        /// The segments of a beam and of each of its branches, and how many branches it has.
        segments: u32,
        branches: u32,
        _padding: [u32; 2],
    }

    const {
        ON_BIRTH = 0,
        ON_LIFE = 1,
        ON_COLLISION = 2,
        ON_DEATH = 3,
        FRAME_EFFECT = 0,
        FRAME_PARENT = 1,
        FRAME_SURFACE = 2,
    }

    /// When a sub-emitter gives birth. Times are in the parent's age units for `ON_LIFE`, and
    /// otherwise in the sub-emitter's own.
    struct SubEmitterSchedule {
        chance: Scalar,
        /// Births in a unit of time, as a fraction of 64 bits.
        rate: UVec2,
        /// The time between births, in 32.32 fixed point.
        interval: UVec2,
        trigger: u32,
        slots_per_parent: u32,
        count: u32,
        count_span: u32,
        delay: u32,
        delay_span: u32,
        /// `NEVER` if there is no end.
        duration: u32,
        /// Without an end to the `duration`, only the curves over the emitter repeat with this.
        period: u32,
        per_metre: f32,
        frame: u32,
        inherits_color: u32,
        inherits_size: u32,
        inherits_rotation: u32,
        inherits_scale: u32,
    }

    struct Spin {
        rate: Vector,
        acceleration: Vector,
        drag: Scalar,
    }

    const {
        COLLIDER_PLANE = 0,
        /// A box with a rounded skin. Balls and capsules are boxes with no volume.
        COLLIDER_SOLID = 1,
        /// The inside of a ball or a capsule.
        COLLIDER_HOLLOW = 2,
        /// The inside of a box.
        COLLIDER_ROOM = 3,
        COLLIDER_HEIGHTS = 4,
        COLLIDER_DISTANCES = 5,
        COLLIDER_VIEW = 6,
        COLLIDER_DEPTH = 7,
    }

    struct Response {
        bounce: Scalar,
        friction: Scalar,
        kills: u32,
    }

    struct Collider {
        to_local: Affine,
        /// Half the size of a solid's core, or a grid's samples a metre.
        extent: Vec3,
        /// The radius of a solid's skin, a grid's shortest stride, or the thickness of depth.
        radius: f32,
        size: UVec3,
        first_cell: u32,
        response: Response,
        kind: u32,
        /// How many surfaces it has. Each is swept by itself.
        faces: u32,
        /// The share of its height above a heightfield that a particle can safely move.
        safe_share: f32,
    }

    /// What becomes of a particle that has used up its bounces.
    const {
        SPENT_DIE = 0,
        SPENT_STICK = 1,
        SPENT_PASS = 2,
    }

    struct Collision {
        /// The centre of the box that particles die outside of.
        bounds: Vec3,
        /// The share of particles that collide at all.
        fraction: f32,
        bounds_extent: Vec3,
        /// The share of the sprite's width that is added to `radius`.
        size_share: f32,
        /// The least corner of the box that particles wrap around in, from the camera.
        wrap: Vec3,
        /// Particles further than this from the camera don't collide.
        cutoff_squared: f32,
        wrap_size: Vec3,
        tumble: f32,
        radius: Scalar,
        obstacles: Response,
        max_bounces: u32,
        spent: u32,
        /// Between particles: one more than the share of speed that is kept, and the `size_share`.
        self_bounce: f32,
        self_size_share: f32,
        _padding: [u32; 3],
    }

    /// The coefficients of motion under drag. With x the drag rate times the time, they are exp(-x),
    /// (1 - kept) / x and (1 - first) / x.
    struct Decay {
        kept: f32,
        first: f32,
        second: f32,
    }

    /// One row of the table of emitters, which all instances of an effect share.
    struct EmitterParams {
        color: Vec4,
        color_span: Vec4,
        color_curves: Curves,
        size_curves: Curves,
        /// These two say only how colour and size are sampled.
        color_sampling: Scalar,
        size_sampling: Scalar,
        growth: Scalar,
        alpha: Scalar,
        /// Where in the palette a particle's colour is. The palette is a gradient, or swatches.
        pick: Scalar,
        gradient: Curve,
        material: Material,

        /// The sum of the steady forces: see also `drag` and `scene_wind`.
        acceleration: Vec3,
        gravity: f32,
        /// The decay that `drag` gives over a whole step.
        step_decay: Decay,
        drag: f32,
        scene_wind: f32,
        /// The share of particles that spin backwards.
        reverse: f32,
        /// Whether each channel of the colour is sampled by itself.
        has_channels: u32,
        /// A mask of `REPORT_`.
        reports: u32,
        /// Where the list of the other forces is in the parameter table, and where the swatches are.
        first_force: u32,
        force_count: u32,
        first_swatch: u32,
        swatches: u32,
        collider_count: u32,
        zone_count: u32,
        /// How many of its forces pull towards a goal, and at least 1.
        pulls: f32,
        parameters: [Scalar; MAX_PARAMETERS as usize],
        _padding: u32,

        render: RenderParams,
        birth: Birth,
        spin: Spin,
        collision: Collision,
        colliders: [Collider; MAX_COLLIDERS as usize],
        zones: [Zone; MAX_ZONES as usize],
        schedule: SubEmitterSchedule,
        _tail: [u32; 2],
    }
}
