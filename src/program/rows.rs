//! An emitter's settings as the kernels read them. The WGSL side is `shaders/rows.wgsl`.
//!
//! Angles are in whole turns, and a place is in the effect's space.

use glam::{UVec2, UVec3, Vec2, Vec3, Vec4};

use super::look::Look;
use super::records::{Affine, Decay, Material, shared_constants, shared_structs};
use crate::effect::limits;

shared_constants! {
    MAX_FORCES = limits::MAX_FORCES as u32;
    MAX_TURBULENCES = limits::MAX_FORCES_OF_A_KIND as u32;
    MAX_FIELDS = (limits::MAX_FORCES_OF_A_KIND + limits::MAX_ZONES) as u32;
    MAX_COLLIDERS = limits::MAX_COLLIDERS as u32;
    MAX_ZONES = limits::MAX_ZONES as u32;

    SHAPE_POINT = 0;
    SHAPE_SPHERE = 1;
    SHAPE_BOX = 2;
    SHAPE_CYLINDER = 3;
    SHAPE_CONE = 4;
    SHAPE_LINE = 5;
    SHAPE_MESH = 6;
    SHAPE_PIECES = 7;

    AIM_VECTOR = 0;
    AIM_OUTWARD = 1;
    AIM_INWARD = 2;
    AIM_BOTH = 3;
    AIM_TARGET = 4;
    AIM_AWAY = 5;

    AXES_WORLD = 0;
    AXES_EFFECT = 1;
    AXES_PARTICLE = 2;

    EDGE_ZERO = 0;
    EDGE_FADE = 1;
    EDGE_CLAMP = 2;
    EDGE_TILE = 3;

    FORCE_ACCELERATION = 0;
    FORCE_GRAVITY = 1;
    FORCE_DRAG = 2;
    FORCE_THRUST = 3;
    FORCE_STEER = 4;
    FORCE_DRIFT = 5;
    FORCE_DISPLACE = 6;
    FORCE_PACE = 7;
    FORCE_JITTER = 8;
    FORCE_SPIRAL = 9;
    FORCE_VORTEX = 10;
    FORCE_ATTRACT = 11;
    FORCE_ZONES = 12;

    GOAL_POINT = 0;
    GOAL_LINE = 1;
    GOAL_EMITTER = 2;
    GOAL_TARGET = 3;

    ZONE_WIND = 0;
    ZONE_GRAVITY = 1;
    ZONE_FIELD = 2;

    COLLIDER_PLANE = 0;
    COLLIDER_SOLID = 1;
    COLLIDER_HOLLOW = 2;
    COLLIDER_ROOM = 3;
    COLLIDER_HEIGHTS = 4;
    COLLIDER_DISTANCES = 5;
    COLLIDER_VIEW = 6;
    COLLIDER_DEPTH = 7;

    SPENT_DIE = 0;
    SPENT_STICK = 1;
    SPENT_PASS = 2;

    ON_BIRTH = 0;
    ON_LIFE = 1;
    ON_COLLISION = 2;
    ON_DEATH = 3;

    FRAME_EFFECT = 0;
    FRAME_PARENT = 1;
    FRAME_SURFACE = 2;

    REPORT_COLLISION = 1;
    REPORT_DEATH = 2;
}

shared_structs! {
    /// A run of segments among the words, and the times of its first and last key.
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

    struct Scalar {
        least: f32,
        span: f32,
        channel: u32,
        /// Where its two curves and its rule for drawing are among the words. 0 has none of them.
        variation: u32,
    }

    struct Vector {
        x: Scalar,
        y: Scalar,
        z: Scalar,
    }

    struct Shape {
        to_effect: Affine,
        /// Half a box's size. Otherwise the radius, then the height or half of it.
        extent: Vector,
        hollow: Scalar,
        arc_start: f32,
        arc: f32,
        /// One less the cosine of how far down a sphere goes.
        cap: f32,
        roundness: f32,
        kind: u32,
        first_site: u32,
        sites: u32,
        _padding: u32,
    }

    struct Launch {
        direction: Vec3,
        aim: u32,
        /// Zero for a cone.
        fan: Vec3,
        axes: u32,
        speed: Scalar,
        velocity: Vector,
        inherited: Scalar,
        /// Holds the curve that multiplies `angles`.
        widening: Scalar,
        angles: Vec2,
        /// One less the cosine of the least angle from the cone's axis.
        drop: f32,
        drop_span: f32,
        towards_camera: f32,
        is_scaled: u32,
        _padding: [u32; 2],
    }

    struct Birth {
        shape: Shape,
        launch: Launch,
        /// The emitter's own.
        rotation: Vec4,
        position: Vec3,
        /// Two bits for the axis of each turn, the first lowest.
        order: u32,
        /// Zero if particles don't look outward.
        look: Vec3,
        is_upright: u32,
        angles: Vector,
        offset: Vector,
        /// How the lifetime is drawn. `least` takes its curve to 1.31 fixed point.
        life: Scalar,
        /// In age units, at the curve's highest point.
        lifetime: u32,
        lifetime_span: u32,
        /// Ticks in one of those.
        age_unit: u32,
        offset_axes: u32,
    }

    /// A sub-emitter's schedule: in its parent's age units during life, and otherwise in its own.
    struct Litter {
        chance: Scalar,
        /// Births a unit as a fraction of 64 bits, and units a birth in 32.32 fixed point.
        rate: UVec2,
        interval: UVec2,
        trigger: u32,
        /// Slots for each parent.
        group: u32,
        count: u32,
        count_span: u32,
        delay: u32,
        delay_span: u32,
        /// All bits set if there is no end.
        duration: u32,
        period: u32,
        per_metre: f32,
        frame: u32,
        inherits_color: u32,
        inherits_size: u32,
    }

    struct Spin {
        rate: Vector,
        acceleration: Vector,
        drag: Scalar,
    }

    /// Any force but the steady ones, turbulence and fields. `lower/forces.rs` shows what each
    /// kind keeps where.
    struct Force {
        point: Vec3,
        kind: u32,
        axis: Vec3,
        /// Or an attraction's goal.
        axes: u32,
        vector: Vector,
        amount: Scalar,
        second: Scalar,
        radius: f32,
        inverse_reach: f32,
        arrives: u32,
        kills: u32,
    }

    struct Turbulence {
        /// Lattice cells a step, in 12.20 fixed point.
        scroll: UVec3,
        /// Patterns a step, in 12.20 fixed point.
        evolve: u32,
        strength: Scalar,
        frequency: f32,
        /// The first octave's weight, such that the sum of all has unit strength.
        gain: f32,
        roughness: f32,
        octaves: u32,
        seed: u32,
        _padding: [u32; 3],
    }

    struct Field {
        /// From the effect's space to voxels.
        to_grid: Affine,
        /// For the field's vectors.
        to_effect: Affine,
        size: Vec3,
        first_cell: u32,
        inverse_size: Vec3,
        /// The tightness as a drag rate. Negative if it varies.
        grip: f32,
        edges: UVec3,
        strength: Scalar,
        tightness: Scalar,
        _padding: u32,
    }

    struct Zone {
        point: Vec3,
        kind: u32,
        vector: Vec3,
        outward: f32,
        strength: Scalar,
        inverse_reach: f32,
        /// Among the emitter's fields.
        field: u32,
        _padding: [u32; 2],
    }

    struct Response {
        bounce: Scalar,
        friction: Scalar,
        kills: u32,
    }

    struct Collider {
        to_local: Affine,
        /// Half a solid's core, or a grid's samples a metre.
        extent: Vec3,
        /// Of a solid's skin. For a grid the least stride, and for depth the thickness.
        radius: f32,
        size: UVec3,
        first_cell: u32,
        response: Response,
        kind: u32,
        /// How many surfaces it has that are each swept alone.
        faces: u32,
        /// The share of its height above a heightfield that a particle can safely go.
        caution: f32,
    }

    struct Collision {
        bounds: Vec3,
        fraction: f32,
        bounds_extent: Vec3,
        /// Of the sprite's full width, as is `crowd_share`.
        size_share: f32,
        /// The least corner of the box that particles loop in, from the camera.
        wrap: Vec3,
        cutoff_squared: f32,
        wrap_size: Vec3,
        tumble: f32,
        radius: Scalar,
        obstacles: Response,
        max_bounces: u32,
        spent: u32,
        /// One more than the share of speed that is kept.
        crowd_bounce: f32,
        crowd_share: f32,
        _padding: [u32; 3],
    }

    struct Emitter {
        color: Vec4,
        color_span: Vec4,
        color_curves: Curves,
        size_curves: Curves,
        /// Only how they are drawn.
        color_draw: Scalar,
        size_draw: Scalar,
        growth: Scalar,
        pick: Scalar,
        gradient: Curve,
        material: Material,
        /// A palette's pixels among the words.
        first_swatch: u32,

        /// This and the next, `drag` and `scene_wind` are the [`Steady`](super::Steady) forces.
        acceleration: Vec3,
        gravity: f32,
        /// For `drag` over a whole step.
        step_decay: Decay,
        drag: f32,
        scene_wind: f32,
        /// The share that spin backwards.
        reverse: f32,
        has_channels: u32,
        reports: u32,
        force_count: u32,
        turbulence_count: u32,
        /// Those of its zones come after these.
        field_count: u32,
        collider_count: u32,
        zone_count: u32,
        swatches: u32,
        parameters: [Scalar; limits::MAX_PARAMETERS],
        _padding: [u32; 2],

        look: Look,

        birth: Birth,
        litter: Litter,
        spin: Spin,
        collision: Collision,
        forces: [Force; MAX_FORCES as usize],
        turbulences: [Turbulence; MAX_TURBULENCES as usize],
        fields: [Field; MAX_FIELDS as usize],
        colliders: [Collider; MAX_COLLIDERS as usize],
        zones: [Zone; MAX_ZONES as usize],
    }
}

impl Emitter {
    pub fn forces(&self) -> &[Force] {
        &self.forces[..self.force_count as usize]
    }
}
