//! The parameters of each kind of force. Points and axes are in the effect's space, and angles are
//! in whole turns.

use super::*;

layouts! {
    flags ForceKinds u64 FORCE is {
        ACCELERATION,
        GRAVITY,
        DRAG,
        THRUST,
        STEER,
        DRIFT,
        PACE,
        DISPLACE,
        JITTER,
        SPIRAL,
        VORTEX,
        ATTRACT,
        ZONES,
        TURBULENCE,
        FIELD,
        PATH,
    }

    /// One item in an emitter's list of forces.
    struct Force in param_table {
        /// A single flag.
        kind: ForceKinds,
        /// Where the record of that kind is in the parameter table.
        at: u32,
        _padding: u32,
    }

    /// An acceleration, a drift or a displacement.
    struct VectorForce in param_table {
        vector: Vector,
        /// One of `AXES_`.
        axes: u32,
    }

    /// Gravity, thrust, pace or zones.
    struct ScalarForce in param_table {
        amount: Scalar,
    }

    struct DragForce in param_table {
        wind: Vector,
        rate: Scalar,
        /// The share of the scene's wind that is added to `wind`.
        scene_wind: Scalar,
    }

    struct SteerForce in param_table {
        rate: Scalar,
        /// The way that the particle points, in its own axes.
        forward: Vec3,
    }

    struct PathForce in param_table {
        start: Scalar,
        speed: Scalar,
        /// Where the path is, in words from the emitter's inputs.
        path: u32,
        /// Without a speed, a particle goes the whole length in its lifetime.
        has_speed: u32,
    }

    /// Jitter, or a spiral.
    struct WobbleForce in param_table {
        distance: Scalar,
        /// New random points a second, or turns a second.
        rate: Scalar,
        /// For jitter: the world's axes, or the effect's if its particles turn with those.
        axes: u32,
    }

    struct VortexForce in param_table {
        /// The accelerations around the axis, towards it and along it.
        strength: Scalar,
        pull: Scalar,
        lift: Scalar,
        centre: Vec3,
        /// The slot of an expression that stands for `centre`, or 0.
        centre_slot: u32,
        /// One over the distance at which it has faded out, or 0 if it doesn't fade.
        inverse_radius: f32,
        axis: Vec3,
    }

    const {
        GOAL_POINT = 0,
        GOAL_LINE = 1,
        GOAL_EMITTER = 2,
        GOAL_TARGET = 3,
    }

    struct AttractForce in param_table {
        /// The acceleration towards the goal.
        strength: Scalar,
        /// The speed at which particles are moved towards it.
        speed: Scalar,
        /// Turns a second about `axis`.
        orbit: Scalar,
        point: Vec3,
        /// The slot of an expression that stands for `point`, or 0.
        point_slot: u32,
        /// One of `GOAL_`.
        goal: u32,
        /// For a line this goes from its start to its end. Otherwise it is a unit vector.
        axis: Vec3,
        /// The distance at which a particle has arrived.
        radius: f32,
        /// One over the distance within which particles shrink, or 0.
        inverse_shrink: f32,
        /// Whether particles hurry to arrive by the end of their lives.
        arrives: u32,
        kills: u32,
    }

    struct TurbulenceForce in param_table {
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
    }

    const {
        EDGE_ZERO = 0,
        EDGE_FADE = 1,
        EDGE_CLAMP = 2,
        EDGE_TILE = 3,
    }

    struct FieldForce in param_table {
        /// Takes a point from the effect's space to voxels.
        to_grid: Affine,
        /// Takes the field's vectors to the effect's space.
        to_effect: Affine,
        size: Vec3,
        /// Where its vectors are in the grid data.
        first_cell: u32,
        inverse_size: Vec3,
        /// The tightness as a drag rate. It is negative if the tightness varies.
        drag_rate: f32,
        strength: Scalar,
        tightness: Scalar,
        /// One of `EDGE_` for each axis.
        edges: UVec3,
        _padding: u32,
    }

    const {
        ZONE_WIND = 0,
        ZONE_GRAVITY = 1,
        ZONE_FIELD = 2,
    }

    /// A force that an emitter exerts on the particles of other instances.
    struct Zone {
        point: Vec3,
        kind: u32,
        vector: Vec3,
        /// How much is added to `vector` in the direction away from `point`.
        outward: f32,
        strength: Scalar,
        inverse_radius: f32,
        /// Where its `FieldForce` is in the parameter table.
        field: u32,
        _padding: [u32; 2],
    }
}
