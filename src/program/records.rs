//! The structs that Rust and WGSL share, byte for byte. The WGSL side is `shaders/records.wgsl`.

use bytemuck::Zeroable;
use glam::{Mat3, UVec2, UVec3, Vec3, Vec4};

use crate::effect::limits::MAX_FORCES_OF_A_KIND;

/// Slots in a page of the pool, and invocations in a workgroup that visits particles.
pub(crate) const PAGE_SIZE: u32 = 64;

/// Declares constants that the shaders also have, and lists them for the test that compares the two.
macro_rules! shared_constants {
    ($($name:ident = $value:expr;)*) => {
        $(pub(crate) const $name: u32 = $value;)*

        #[cfg(test)]
        pub(crate) const SHARED_CONSTANTS: &[(&str, u32)] = &[$((stringify!($name), $name)),*];
    };
}
pub(crate) use shared_constants;

/// Likewise for structs. Fields that start with `_` are padding, which WGSL leaves unsaid.
macro_rules! shared_structs {
    ($(
        $(#[doc = $doc:literal])*
        struct $name:ident { $( $(#[doc = $help:literal])* $field:ident: $type:ty, )* }
    )*) => {
        $(
            $(#[doc = $doc])*
            #[repr(C)]
            #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
            pub(crate) struct $name { $( $(#[doc = $help])* pub $field: $type, )* }
        )*

        #[cfg(test)]
        pub(crate) const SHARED_STRUCTS: &[$crate::program::records::Layout] = &[$((
            stringify!($name),
            size_of::<$name>(),
            &[$((stringify!($field), std::mem::offset_of!($name, $field))),*],
        )),*];
    };
}
pub(crate) use shared_structs;

/// A struct's name, size, and fields with their offsets.
#[cfg(test)]
pub(crate) type Layout = (&'static str, usize, &'static [(&'static str, usize)]);

shared_constants! {
    SHAPE_POINT = 0;
    SHAPE_SPHERE = 1;
    SHAPE_BOX = 2;
    SHAPE_CYLINDER = 3;
    AIM_VECTOR = 0;
    AIM_OUTWARD = 1;
    AIM_INWARD = 2;
    AIM_BOTH = 3;
    AIM_TARGET = 4;
    EDGE_ZERO = 0;
    EDGE_FADE = 1;
    EDGE_CLAMP = 2;
    EDGE_TILE = 3;
    BLEND_ALPHA = 0;
    BLEND_ADDITIVE = 1;
    BLEND_MULTIPLY = 2;
    MASK_SOFT = 0;
    MASK_CIRCLE = 1;
    MASK_SQUARE = 2;
}

shared_structs! {
    /// What is stored of a particle. All else about it is worked out from its identity.
    ///
    /// The state is that at the end of the last step, or in a stream that coasts, that at its birth
    /// or at the start of the coast, whichever is later.
    struct Particle {
        /// From its instance's anchor, in the world's axes.
        position: Vec3,
        /// On its stream's [`Clock`], in whose units `lifetime` is too.
        born: u32,
        velocity: Vec3,
        lifetime: u32,
        /// How far the last step took it.
        moved: Vec3,
        /// High half: the instance's scale at its birth, as a short float. Low: the emitter's phase.
        birth: u32,
    }

    /// The columns of a transform. The fourth component of each is padding.
    struct Affine {
        x: Vec4,
        y: Vec4,
        z: Vec4,
        origin: Vec4,
    }

    /// A cubic in the time since `start`, for four channels.
    struct Segment {
        value: Vec4,
        slope: Vec4,
        bend: Vec4,
        twist: Vec4,
        start: f32,
        is_curved: u32,
        _padding: [u32; 2],
    }

    /// A run of segments, and the times of its first and last key.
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
        curves: Curves,
        least: f32,
        span: f32,
    }

    /// With x the drag rate times the time: exp(-x), (1 - kept) / x and (1 - first) / x.
    struct Decay {
        kept: f32,
        first: f32,
        second: f32,
    }

    /// Drag whose rate varies. Constant drag is folded into the emitter.
    struct Drag {
        wind: Vec3,
        scene_wind: f32,
        rate: Scalar,
        _padding: [u32; 2],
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
        _padding: u32,
    }

    struct Field {
        /// From the effect's space to voxels.
        to_grid: Affine,
        /// For the field's vectors.
        to_effect: Affine,
        size: Vec3,
        first_cell: u32,
        inverse_size: Vec3,
        /// As a drag rate.
        tightness: f32,
        edges: UVec3,
        strength: Scalar,
        _padding: [u32; 3],
    }

    struct Material {
        blend: u32,
        mask: u32,
    }

    struct Emitter {
        position: Vec3,
        shape: u32,
        /// Half the shape's size.
        extent: Vec3,
        /// The share of the shape's volume that is empty.
        hollow: f32,
        direction: Vec3,
        aim: u32,
        /// This and the next, `drag` and `scene_wind` are the emitter's [`Steady`](super::Steady) forces.
        acceleration: Vec3,
        gravity: f32,
        color: Vec4,
        color_span: Vec4,
        color_curves: Curves,
        size_curves: Curves,
        speed: Scalar,
        /// One less the cosine of the least angle from the cone's axis.
        spread: f32,
        spread_span: f32,
        material: Material,

        drag: f32,
        scene_wind: f32,
        /// For `drag` over a whole step.
        step_decay: Decay,
        drag_count: u32,
        turbulence_count: u32,
        field_count: u32,
        _padding: [u32; 2],
        drags: [Drag; MAX_FORCES_OF_A_KIND],
        turbulences: [Turbulence; MAX_FORCES_OF_A_KIND],
        fields: [Field; MAX_FORCES_OF_A_KIND],
    }

    /// One workgroup's work.
    struct PageEntry {
        page: u32,
        job: u32,
    }

    /// A stream's slots. Offsets count from the first slot of its first page.
    struct Slots {
        first_entry: u32,
        /// The low half of the serial number that offset 0 has.
        first_serial: u32,
        begin: u32,
        end: u32,
    }

    /// Forces that are the same everywhere and for every particle: `dv/dt = acceleration - drag * v`.
    struct Coast {
        acceleration: Vec3,
        drag: f32,
    }

    /// A stream's time in its age units, which are ticks unless its particles live very long.
    struct Clock {
        /// Left to overflow, since only differences within a lifetime are taken.
        now: u32,
        /// The length of a step.
        step: u32,
        unit_seconds: f32,
        /// How long the stream has been coasting.
        coasted: u32,
    }

    /// One step of one stream's flight, or the settling that comes before it.
    struct StepJob {
        slots: Slots,
        clock: Clock,
        /// The coast that settling ends.
        coast: Coast,
        /// What settling adds to positions, when the instance's anchor moves.
        rebase: Vec3,
        emitter: u32,
        to_effect: Affine,
        to_world: Affine,
        key: u32,
        noise_seed: u32,
        step: u32,
        _padding: u32,
    }

    /// Evenly spaced births within a step.
    struct Batch {
        /// The instance at the start and at the end of the step.
        pose_before: Affine,
        pose_after: Affine,
        target_point: Vec3,
        speed: f32,
        /// Ticks from the start of the step, as 32.32 fixed point with the fraction first.
        first_time: UVec2,
        interval: UVec2,
        /// How many births the dispatch has before this batch's.
        first_birth: u32,
        /// Births at the batch's start that later ones have replaced within the step.
        skipped: u32,
        /// The page of the first birth that is kept, and the low half of its serial number.
        first_entry: u32,
        first_serial: u32,
        emitter: u32,
        key: u32,
        /// The stream's clock at the end of the step, and the ticks in its unit.
        now: u32,
        age_unit: u32,
        lifetime: u32,
        lifetime_span: u32,
        /// In 1.31 fixed point, and how it changes from one birth to the next.
        life_factor: u32,
        life_factor_step: u32,
        phase: f32,
        phase_step: f32,
        /// As a short float.
        scale: u32,
        is_moving: u32,
    }

    /// One stream as it is shown.
    struct DrawJob {
        slots: Slots,
        /// At the end of the last step.
        clock: Clock,
        coast: Coast,
        tint: Vec4,
        /// The instance's anchor in view space.
        origin: Vec3,
        emitter: u32,
        key: u32,
        /// How far the time shown is behind the clock.
        lag: u32,
        is_coasting: u32,
        size: f32,
        size_span: f32,
        /// Which of the listed instances it belongs to.
        owner: u32,
        _padding: [u32; 2],
    }

    /// What one kernel does in one step: a range of page entries, or of batches.
    struct Dispatch {
        gravity: Vec3,
        first: u32,
        wind: Vec3,
        count: u32,
        /// In all the batches.
        births: u32,
        step_ticks: u32,
        _padding: [u32; 2],
    }
}

impl Affine {
    pub fn new(linear: Mat3, origin: Vec3) -> Self {
        Self {
            x: linear.x_axis.extend(0.0),
            y: linear.y_axis.extend(0.0),
            z: linear.z_axis.extend(0.0),
            origin: origin.extend(0.0),
        }
    }

    /// A transform that has no inverse gets one that maps everything to the origin.
    pub fn inverse(linear: Mat3, origin: Vec3) -> Self {
        let inverse = linear.try_inverse().filter(Mat3::is_finite);
        inverse.map_or(Self::zeroed(), |inverse| Self::new(inverse, -(inverse * origin)))
    }
}

impl Slots {
    /// The lanes of the list's page `entry` that are in use, each with its offset.
    pub fn lanes_in_use(self, entry: u32) -> impl Iterator<Item = (u32, u32)> {
        let first = (entry - self.first_entry) * PAGE_SIZE;
        (self.begin.max(first)..self.end.min(first + PAGE_SIZE))
            .map(move |offset| (offset - first, offset))
    }
}
