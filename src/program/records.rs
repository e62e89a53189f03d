//! The pool's records and the tables of each step and view, which Rust and WGSL share byte for byte.
//! The WGSL side is `shaders/records.wgsl`.

use bytemuck::Zeroable;
use glam::{Mat3, UVec2, Vec2, Vec3, Vec4};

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
    NO_PAGE = u32::MAX;
    BLEND_ALPHA = 0;
    BLEND_ADDITIVE = 1;
    BLEND_MULTIPLY = 2;
    MASK_SOFT = 0;
    MASK_CIRCLE = 1;
    MASK_SQUARE = 2;
    MASK_LINE = 3;
    MASK_PIXEL = 4;
    POSE_UPRIGHT = 0;
    POSE_STILL = 1;
    POSE_MOVING = 2;
    DEPTH_NONE = 0;
    DEPTH_TEXTURE = 1;
    DEPTH_PIXELS = 2;
}

shared_structs! {
    /// What is stored of every particle. Most else about it is worked out from its identity.
    ///
    /// The state is that at the end of the last step or of its life, or in a stream that coasts,
    /// that at its birth or at the start of the coast, whichever is later.
    struct Particle {
        /// From its instance's anchor, in the world's axes.
        position: Vec3,
        /// On its stream's [`Clock`], in whose units `lifetime` is too.
        born: u32,
        velocity: Vec3,
        lifetime: u32,
        /// How far the last step took it.
        moved: Vec3,
        /// High half: the factor on its size, as a short float. Low: the emitter's phase.
        birth: u32,
    }

    /// A particle's place among its siblings, for even draws. Fractions have 32 bits.
    struct Rank {
        /// How far through its burst it is, counting itself.
        first: u32,
        /// One over the size of the burst.
        share: u32,
        /// How many bursts came before.
        burst: u32,
    }

    /// The companion of a particle that is turned, tinted or evenly drawn.
    struct Extra {
        orientation: Vec4,
        /// Turns a second about its own axes, before the curves over life.
        spin: Vec3,
        /// Its tint, as short floats.
        red_green: u32,
        rank: Rank,
        blue_alpha: u32,
    }

    /// The companion of a particle that things can happen to.
    struct History {
        /// Where it last struck a collider, and at what age.
        impact: Vec3,
        impact_age: u32,
        /// Its velocity after that, and the surface's packed normal.
        rebound: Vec3,
        normal: u32,
        /// Metres since its birth, before and after the last step.
        travelled: Vec2,
        /// The age at which it was killed. Its lifetime stays, since curves run over that.
        death: u32,
        /// High half: how it has shrunk near a goal, as a short float. Low: how often it has struck.
        shrink_impacts: u32,
    }

    /// The columns of a transform. The fourth component of each is padding.
    struct Affine {
        x: Vec4,
        y: Vec4,
        z: Vec4,
        origin: Vec4,
    }

    struct Material {
        blend: u32,
        mask: u32,
        looks: u32,
    }

    /// With x the drag rate times the time: exp(-x), (1 - kept) / x and (1 - first) / x.
    struct Decay {
        kept: f32,
        first: f32,
        second: f32,
    }

    /// One workgroup's work: a page of particles, and those of their companions or `NO_PAGE`.
    struct PageEntry {
        page: u32,
        extra: u32,
        history: u32,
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

    /// Forces of the form `dv/dt = acceleration - drag * v`.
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

    /// What it takes to find any particle of one emitter of one instance, and to work it out.
    struct Stream {
        slots: Slots,
        clock: Clock,
        coast: Coast,
        emitter: u32,
        key: u32,
        features: u32,
        is_coasting: u32,
        size: f32,
        size_span: f32,
        /// Multiplies the size of all.
        scale: f32,
        /// How long the stream has been lingering, which is added to every lifetime.
        grace: u32,
    }

    /// How a sub-emitter's slots belong to their parents.
    struct Kin {
        /// The parents' job.
        parent: u32,
        /// The parent of offset 0, as an offset that may have wrapped, and its place in the group.
        first_parent: u32,
        skew: u32,
        /// The first offset that is new in this step.
        fresh: u32,
        /// Factors on the children's speed, on their size, and on a size that they inherit.
        speed: f32,
        size: f32,
        size_per_parent: f32,
        /// Ticks in the parents' age unit.
        parent_unit: u32,
    }

    /// One stream's part in one kernel of a step. Points are from the instance's anchor.
    struct StepJob {
        stream: Stream,
        /// The emitter's position.
        home: Vec3,
        notes: u32,
        target_point: Vec3,
        noise_seed: u32,
        camera: Vec3,
        step: u32,
        /// The anchor itself, as the sum of two.
        anchor_high: Vec3,
        /// The low half of the instance's id.
        owner: u32,
        anchor_low: Vec3,
        /// The instance's.
        scale: f32,
        /// Where a crowd's words are, and its cells a metre.
        scratch: u32,
        inverse_cell: f32,
        /// The instance's clock in seconds.
        time: f32,
        kin: Kin,
        _padding: u32,
    }

    /// Evenly spaced births within a step.
    struct Batch {
        /// All there is to the pose of an instance that is upright and still.
        origin: Vec3,
        notes: u32,
        /// Ticks from the start of the step, as 32.32 fixed point with the fraction first.
        first_time: UVec2,
        interval: UVec2,
        /// How many births the dispatch has before this batch's.
        first_birth: u32,
        /// The page of the first birth, and the low half of its serial number.
        first_entry: u32,
        first_serial: u32,
        /// High half: the factor on their size, as a short float. Low: the kind of pose.
        scale_pose: u32,
        emitter: u32,
        key: u32,
        /// The stream's clock at the end of the step.
        now: u32,
        speed: f32,
        /// In 1.31 fixed point, and how it changes from one birth to the next.
        life_factor: u32,
        life_factor_step: u32,
        phase: f32,
        phase_step: f32,
    }

    /// One stream as it is shown.
    struct DrawJob {
        /// At the end of the last step.
        stream: Stream,
        tint: Vec4,
        /// The instance's anchor in view space.
        origin: Vec3,
        /// How far the time shown is behind the clock.
        lag: u32,
        /// In local space: how the emitter has moved since the step, and the rotation of that.
        carry: Affine,
        turn: Vec4,
        /// Which of the listed instances it belongs to.
        owner: u32,
        is_carried: u32,
        role: u32,
        /// Which of the view's draws it is in.
        group: u32,
        /// From the effect's space, for cards.
        pose: Affine,
        /// The emitter's position, and whether a ribbon goes on to its origin.
        home: Vec3,
        is_tied: u32,
        /// For a sub-emitter's ribbons: as in [`Kin`], with `NO_PAGE` for parents that aren't listed.
        parent: u32,
        first_parent: u32,
        skew: u32,
        /// The slots for each parent, or 0.
        litter: u32,
        first_card: u32,
        /// Of the pixels that it is drawn on, over the view's.
        resolution: f32,
        _padding: [u32; 2],
    }

    /// The camera that particles collide with. The names are those of a [`Lens`](crate::scene::lens::Lens).
    struct Eye {
        /// Planes in view space that face into the view.
        edges: [Vec4; 4],
        pixel_scale: Vec2,
        pixel_shift: Vec2,
        pixel_offset: Vec2,
        viewport: Vec2,
        /// For z and 1 alone.
        depth_row: Vec2,
        w_row: Vec2,
        origin: UVec2,
        /// Where its depth is, and for pixels, where among the notes.
        depth: u32,
        pixels: u32,
        /// What a pixel that shows nothing has.
        far_depth: f32,
        is_set: u32,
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
        /// The scene's obstacles and zones, among the notes.
        first_source: u32,
        sources: u32,
        eye: Eye,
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
