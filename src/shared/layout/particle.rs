//! What the pool stores of a particle.

use super::*;

layouts! {
    /// The pool is divided into pages. A page has a column for each word of its slots, so that
    /// neighbouring invocations read neighbouring memory.
    const {
        /// The slots in a page, and the invocations in a workgroup that visits particles.
        PAGE_SIZE = 64,
        PAGE_COLUMNS = word_count::<ParticleCore>(),
        /// A page's number has this many bits. Above them, a part of a page has its first lane and its
/// fold: how often the page is halved to give it. Slots go round and round in their part.
PAGE_BITS = 20,
FOLD_SHIFT = PAGE_BITS + 6,
/// A slot that holds no particle has one that was born so long ago, and lived for no time.
VACANT_AGE = 1 << 30,
/// Stands for an age that is never reached, or an index of nothing.
        NEVER = u32::MAX,
        /// The number 1 as a short float: see `to_short`.
        SHORT_ONE = 0x8000,
    }

    /// What every particle stores. Most other things about it follow from its identity.
    ///
    /// This is its state at the end of the last step, or of its life. In analytic motion it is the
    /// state at its birth or at the last rebase, whichever is later.
    struct ParticleCore packed {
        /// From the instance's anchor, in the world's axes.
        position: Vec3,
        /// The time of birth on the emitter's `Clock`, in whose units `lifetime` is too.
        born: u32,
        velocity: Vec3,
        lifetime: u32,
        /// How far the last step moved it. A point of a beam has its place on that instead.
        moved: Vec3,
        /// High half: a factor on its size, as a short float. Low half: the emitter's phase at birth.
        size_phase: u32,
    }

    /// A particle's place in its burst, which even sampling needs. Fractions have 32 bits.
    struct BurstRank {
        /// The fraction of the burst up to and including this particle.
        first: u32,
        /// One over the size of the burst. It is `NEVER` in continuous emission.
        share: u32,
        /// How many bursts came before.
        burst: u32,
    }

    /// A particle's latest impact on a collider.
    struct Impact packed {
        position: Vec3,
        age: u32,
        /// The velocity just after the impact.
        rebound: Vec3,
        /// The surface's normal: see `pack_normal`.
        normal: u32,
    }

    /// What colliders, kill volumes and attractors have done to a particle.
    struct History {
        /// The age at which it was killed. Its lifetime stays as it was, since curves run over that.
        death: u32,
        impacts: u32,
        /// The factor by which it has shrunk near a goal, as a short float.
        shrink: u32,
        /// The velocity at the start of the last impact's step, less the mean velocity from then
        /// until the impact: see `pack_vector`.
        bend: u32,
    }

    /// How fast a particle really moved at the start of the last step and at its end, whatever
    /// moved it. `ParticleCore::velocity` is only the part that forces act on.
    struct Velocities packed {
        start: Vec3,
        end: Vec3,
    }

    /// Where a particle has stuck to a collider.
    struct Attachment {
        /// In the space of the collider's instance.
        point: Vec3,
        /// The low half of that instance's id, or `NEVER`.
        owner: u32,
    }

    /// Who a particle is, where the GPU has chosen its slot or an ancestor's.
struct StoredId {
/// These two are those of its `ParticleId`.
serial: u32,
generation: u32,
identity: u32,
/// The low half of the serial number of its parent's slot.
parent: u32,
}

/// How a particle's parent was turned and how large it was, when it last carried the particle.
struct Carrier {
    orientation: Vec4,
    roll: Vec2,
    /// It is 0 until then.
    size: f32,
    /// The factor on the particle's size, over the parent's size.
    share: f32,
}

/// A particle as the kernels work on it. An attribute is stored only by emitters that use it,
    /// and has its default in all others.
    attributes {
        /// A quaternion in the world's axes.
        ORIENTATION orientation: Vec4 = Vec4::W,
        /// Turns a second about its own axes, before the curves over life.
        SPIN spin: Vec3 = Vec3::ZERO,
        /// The cosine and sine of the angle that it is rolled by as a billboard. No such angle
        /// follows from `orientation` without a jump somewhere.
        ROLL roll: Vec2 = Vec2::X,
        /// A factor on its colour, as four short floats.
        TINT tint: UVec2 = UVec2::splat(SHORT_ONE << 16 | SHORT_ONE),
        RANK rank: BurstRank = BurstRank::SINGLE,
        IMPACT impact: Impact = Impact::default(),
        HISTORY history: History = History { death: NEVER, impacts: 0, shrink: SHORT_ONE, bend: 0 },
        /// The metres that it has gone since its birth, before and after the last step.
        TRAVELLED travelled: Vec2 = Vec2::ZERO,
        VELOCITIES velocities: Velocities = Velocities::default(),
        /// The direction that it last moved in, or zero.
        HEADING heading: Vec3 = Vec3::ZERO,
        /// A quaternion whose Y follows its course without twisting. Spirals wind about that.
        COURSE_AXES course_axes: Vec4 = Vec4::W,
        ATTACHMENT attachment: Attachment = Attachment { point: Vec3::ZERO, owner: NEVER },
        ID id: StoredId = StoredId::default(),
        CARRIER carrier: Carrier = Carrier::default(),
        /// The angles that are part of its orientation, in turns, and its instance's handedness.
        ANGLES angles: Vec4 = Vec4::W,
        /// The point of a path that it was last carried by.
        PATH_POINT path_point: Vec3 = Vec3::ZERO,
        /// The attributes that an author has declared.
        AUTHORED_0 authored_0: Vec4 = Vec4::ZERO,
        AUTHORED_1 authored_1: Vec4 = Vec4::ZERO,
        AUTHORED_2 authored_2: Vec4 = Vec4::ZERO,
        /// The stored results of expressions at the end of the last step, and at its start.
        LATEST_0 latest_0: Vec4 = Vec4::ZERO,
        LATEST_1 latest_1: Vec4 = Vec4::ZERO,
        EARLIER_0 earlier_0: Vec4 = Vec4::ZERO,
        EARLIER_1 earlier_1: Vec4 = Vec4::ZERO,
    }
}

/// The size of a page of the pool.
pub const PAGE_WORDS: u32 = PAGE_COLUMNS * PAGE_SIZE;

impl BurstRank {
    /// The rank of a particle that belongs to no burst.
    pub const SINGLE: Self = Self { first: NEVER, share: NEVER, burst: 0 };
}

impl Attributes {
    pub const AUTHORED: [Self; 3] = [Self::AUTHORED_0, Self::AUTHORED_1, Self::AUTHORED_2];
    pub const LATEST: [Self; 2] = [Self::LATEST_0, Self::LATEST_1];
    pub const EARLIER: [Self; 2] = [Self::EARLIER_0, Self::EARLIER_1];

    /// Those that so few emitters have that no shared kernel should pay for them.
    pub const RARE: Self = Self::CARRIER.union(Self::ANGLES).union(Self::PATH_POINT);

    /// Those that only expressions write.
    pub fn of_expressions() -> Self {
        Self::AUTHORED.into_iter().chain(Self::LATEST).chain(Self::EARLIER).collect()
    }

    /// Where the word of the set's bit `bit` is: which of its pages, and which column of that.
    pub fn place_of(self, bit: u32) -> (u32, u32) {
        let column = (self.bits() & ((1 << bit) - 1)).count_ones();
        (column / PAGE_COLUMNS, column % PAGE_COLUMNS)
    }

    /// How many pages these attributes take for each page of particles.
    pub fn pages(self) -> u32 {
        self.bits().count_ones().div_ceil(PAGE_COLUMNS)
    }
}

/// Lets the reference write `particle.position`, as the shaders do.
impl std::ops::Deref for ParticleState {
    type Target = ParticleCore;

    fn deref(&self) -> &ParticleCore {
        &self.core
    }
}

impl std::ops::DerefMut for ParticleState {
    fn deref_mut(&mut self) -> &mut ParticleCore {
        &mut self.core
    }
}
