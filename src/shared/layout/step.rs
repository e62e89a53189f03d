//! What the host writes for the kernels of a step. Points are measured from the instance's anchor.

use super::*;

layouts! {
    /// The head of a pass's data. Loose records follow it, and then these tables.
    struct Sections in pass_data {
        entries: u32,
        entry_count: u32,
        jobs: u32,
        batches: u32,
        /// It is 0 if the host has dropped the work before these steps, which then do nothing.
        has_baton: u32,
        _padding: [u32; 3],
    }

    /// A page of particles, which is one workgroup's work.
    struct PageEntry in pass_data {
        page: u32,
        job: u32,
        attributes: Attributes,
        /// Where the numbers of the attributes' pages are in the pass's data, four to a word.
        attribute_pages: u32,
    }

    /// One lane of a page that small emitters share in a view. Such a page's entry has `NEVER` for
    /// its page and the first of its jobs, and its `attribute_pages` is where its lanes are.
    struct SharedLane in pass_data {
        page: u32,
        job: u32,
        offset: u32,
        attribute_pages: u32,
    }

    /// The slots that a job covers. Offsets count from the first slot of its first page.
    struct Slots {
        first_entry: u32,
        /// The low half of the serial number at offset 0.
        first_serial: u32,
        begin: u32,
        end: u32,
    }

    /// A force of the form `dv/dt = acceleration - drag * v`, under which motion has a closed form.
    struct LinearForce {
        acceleration: Vec3,
        drag: f32,
    }

    /// An emitter's time in age units, which are ticks unless its particles live very long.
    struct Clock {
        /// It is left to overflow, since only differences within a lifetime are taken.
        now: u32,
        /// The length of a step.
        step: u32,
        unit_seconds: f32,
        /// In analytic motion, the time since the last rebase.
        since_rebase: u32,
    }

    /// What it takes to find and work out the particles of one emitter of one instance.
    struct EmitterState {
        slots: Slots,
        clock: Clock,
        /// In analytic motion, the only force on the particles.
        force: LinearForce,
        features: Features,
        /// The index of its `EmitterParams`.
        row: u32,
        /// Seeds the particles' identities.
        key: u32,
        is_analytic: u32,
        size: f32,
        size_span: f32,
        /// Multiplies the size of every particle.
        scale: f32,
        /// How long the emitter has been lingering, which is added to every lifetime.
        extra_lifetime: u32,
        attributes: Attributes,
        /// Where the step's impacts are in the scratch, or 0 if only each particle's last is kept.
        impact_log: u32,
        /// Where its inputs are in the pass's data, or 0 if the kernels need none.
        inputs: u32,
    }

    /// How a sub-emitter's slots belong to their parents, each of which owns a group of them.
    struct ParentLink {
        /// The index of the parents' job.
        parent: u32,
        /// The offset of the parent of offset 0, which may have wrapped around.
        first_parent: u32,
        /// The place of offset 0 in its group.
        first_in_group: u32,
        /// The first offset that is new in this step.
        first_new: u32,
        /// Factors on the children's speed, on their size, and on a size that they inherit.
        speed: f32,
        size: f32,
        size_per_parent: f32,
        /// The ticks in the parents' age unit.
        parent_unit: u32,
    }

    /// One emitter instance's part in one kernel of a step.
    struct StepJob in pass_data {
        emitter: EmitterState,
        link: ParentLink,
        /// The emitter's position.
        home: Vec3,
        /// Where its record is in the pass's data: a `Rebase`, a `PosePair` for births, or else an
        /// `EffectSpace`, which the camera's follows if particles collide with the view. A job of
        /// parents has `NEVER`, or the `Affine` that undoes this step's move of their local space.
        data: u32,
        target_point: Vec3,
        noise_seed: u32,
        camera: Vec3,
        step: u32,
        /// The anchor is the sum of `anchor_high` and `anchor_low`.
        anchor_high: Vec3,
        /// The low half of the instance's id.
        owner: u32,
        anchor_low: Vec3,
        /// The instance's scale.
        scale: f32,
        /// For self-collision: where its grid is in the scratch, and one over a cell's width.
        scratch: u32,
        inverse_cell: f32,
        /// The instance's clock in seconds.
        time: f32,
        /// Where its `Counting` is in the pass's data, if it has one.
        counting: u32,
        gravity: Vec3,
        /// The share of a sub-emitter's births that thinning leaves.
        share: f32,
        wind: Vec3,
        _padding: u32,
    }

    /// What is counted in a step, and what for.
    const {
        COUNT_NOTHING = 0,
        /// Each parent's new children, which take the next free slots.
        COUNT_CHILDREN = 1,
        /// The living, of whom the oldest make way.
        COUNT_TO_REPLACE = 2,
        /// The living, so that the next step's births can wait for room.
        COUNT_TO_WAIT = 3,
        /// The living children of each parent, of whom the oldest make way.
        COUNT_IN_GROUPS = 4,
    }

    /// How an emitter's particles are counted in a step, where the host can't know their number.
    struct Counting in pass_data {
        purpose: u32,
        /// Where the counts are in the scratch, and for how many slots.
        tree: u32,
        leaves: u32,
        max_count: u32,
        /// The part of a page that holds the next free slot's serial number and the number of the
        /// living. It is `NEVER` if the host chooses the slots, and holds nothing yet if `is_new`.
        cursor: u32,
        is_new: u32,
        /// No birth gets a slot before the one that has this serial number.
        least_serial: u32,
        /// How many births of the step want a slot, where they wait for room.
        attempts: u32,
        /// The sub-emitter's row and key, and the greatest chance that an event has children.
        row: u32,
        key: u32,
        chance: f32,
        _padding: u32,
    }

    const {
        /// This is enough to come to rest in a corner. A particle that needs more loses the rest of
        /// its step.
        MAX_CONTACTS = 6,
        /// For each slot: how many impacts it had in the step, and then all but the last.
        IMPACT_LOG_WORDS = 1 + (MAX_CONTACTS - 1) * 4 * word_count::<Impact>(),
    }

    /// How much of its pose a batch has in the pass's data: none, an `Affine` or a `PosePair`.
    const {
        POSE_UPRIGHT = 0,
        POSE_STILL = 1,
        POSE_MOVING = 2,
    }

    /// Evenly spaced births within a step.
    struct Batch in pass_data {
        /// The position of an instance that is upright and still.
        origin: Vec3,
        /// Where its pose is in the pass's data.
        data: u32,
        /// Ticks from the start of the step, in 32.32 fixed point with the fraction first.
        first_time: UVec2,
        interval: UVec2,
        /// How many births the dispatch has before this batch's.
        first_birth: u32,
        /// The page of the first birth, and the low half of its serial number.
        first_entry: u32,
        first_serial: u32,
        /// High half: the factor on the particles' size, as a short float. Low half: one of `POSE_`.
        scale_pose: u32,
        row: u32,
        key: u32,
        /// The emitter's clock at the end of the step.
        now: u32,
        speed: f32,
        /// The factor on lifetimes in 1.31 fixed point, and its change from one birth to the next.
        life_factor: u32,
        life_factor_step: u32,
        phase: f32,
        phase_step: f32,
    }

    /// How stored particles are moved when their anchor moves, or their emitter in local space.
    struct Rebase in pass_data {
        transform: Affine,
        rotation: Vec4,
        roll: Vec2,
        _padding: [u32; 2],
    }

    /// A pose at the end of the step, and at its start.
    struct PosePair in pass_data {
        end: Affine,
        start: Affine,
    }

    /// What complex births know of their instance. It follows their `PosePair`.
    struct Surroundings in pass_data {
        /// The emitter's rotation at the start of the step and at its end.
        rotations: [Vec4; 2],
        target_point: Vec3,
        alpha: f32,
        camera: Vec3,
        time: f32,
        /// The emitter's velocity and scale.
        velocity: Vec3,
        scale: f32,
        /// The rank of the first birth.
        rank: BurstRank,
        /// Where the shape's own `PosePair` is, or 0 if the host doesn't move it.
        shape_poses: u32,
        /// Where the sites of a mesh from the host are. There is no such mesh if `sites` is 0.
        first_site: u32,
        sites: u32,
        /// For births that wait for room: the job of their slots, and the step's births before them.
        slots_job: u32,
        earlier_births: u32,
        /// As in `EmitterState`.
        inputs: u32,
        /// Where its `HostBirths` and its `Deformation` are, or 0.
        host_births: u32,
        deformation: u32,
        _padding: u32,
    }

    /// The records that the host has given for a batch.
    struct HostBirths in pass_data {
        /// Takes the host's world to the anchor's space.
        from_host: Affine,
        first: u32,
        /// How many of their births come before the batch's first.
        skipped: u32,
        /// No lifetime may be more age units than this.
        longest: u32,
        _padding: u32,
    }

    /// This is laid out as the host's shaders write it: see `docs/host-data.md`.
    struct HostBirth in pass_data {
        position: Vec3,
        size: f32,
        velocity: Vec3,
        lifetime: f32,
        normal: Vec4,
        color: Vec4,
        attributes: [Vec4; 3],
    }

    /// Where the vertices of a mesh are at two moments. Each vertex is a word.
    struct Deformation in pass_data {
        earlier: u32,
        later: u32,
        /// One over the seconds between the two.
        per_second: f32,
        is_z_up: u32,
        /// How far from the earlier to the later the step's start is, and how much further its end.
        share: Vec2,
        _padding: [u32; 2],
    }

    /// A beam at one moment, in the anchor's space.
    struct BeamState in pass_data {
        start: Vec3,
        sag: f32,
        end: Vec3,
        noise: f32,
        bends: f32,
        roughness: f32,
        /// How many times the noise has changed completely, and how far into the next change it is.
        changes: u32,
        change: f32,
        segments: f32,
        branch_length: f32,
        _padding: [u32; 2],
    }

    /// How the host's buffer or texture is copied. Each element becomes `padded` floats.
    struct CaptureParams {
        /// In floats: where the first element is in a buffer, and how far apart they are.
        first: u32,
        stride: u32,
        /// The floats that are read of each element.
        width: u32,
        padded: u32,
        elements: u32,
        words: u32,
    }

    /// The transforms between an effect's space and its anchor's.
    struct EffectSpace in pass_data {
        /// These two hold at the end of the step.
        to_world: Affine,
        to_effect: Affine,
        /// This holds at its start.
        was_to_effect: Affine,
    }

    /// An emitter with zones, or an effect's own zones and obstacles, as other instances meet it.
    struct Source in pass_data {
        space: EffectSpace,
        /// Its anchor is the sum of `anchor_high` and `anchor_low`.
        anchor_high: Vec3,
        row: u32,
        anchor_low: Vec3,
        phase: f32,
        owner: u32,
        /// Whether it is an effect's own, whose colliders are obstacles.
        is_scenery: u32,
        /// As in `EmitterState`.
        inputs: u32,
        _padding: u32,
    }

    /// Self-collision has two buckets in the scratch for each slot, and then the slot's change in
    /// velocity and in position.
    const {
        BUCKET_SIZE = 4,
        SCRATCH_PER_SLOT = 2 * BUCKET_SIZE + 6,
    }

    const {
        DEPTH_NONE = 0,
        DEPTH_TEXTURE = 1,
        DEPTH_PIXELS = 2,
    }

    /// The camera that particles collide with. `ViewUniforms` explains the projection's fields.
    struct CollisionCamera {
        /// Planes in view space that face into the view.
        edges: [Vec4; 4],
        pixel_scale: Vec2,
        pixel_shift: Vec2,
        pixel_offset: Vec2,
        viewport: Vec2,
        /// The coefficients of z and of 1.
        depth_row: Vec2,
        w_row: Vec2,
        origin: UVec2,
        /// One of `DEPTH_`. For `DEPTH_PIXELS`, `pixels` is where they are in the pass's data.
        depth: u32,
        pixels: u32,
        /// The depth of a pixel that shows nothing.
        far_depth: f32,
        is_set: u32,
        _padding: [u32; 2],
    }

    /// What one kernel does in one step.
    struct Dispatch {
        /// With `count`, the range of page entries or of batches.
        first: u32,
        count: u32,
        /// The births of all the batches.
        births: u32,
        step_ticks: u32,
        /// Where the scene's `Source`s are in the pass's data.
        first_source: u32,
        sources: u32,
        _padding: [u32; 2],
        camera: CollisionCamera,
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

impl EmitterState {
    /// The step of a particle's birth, if that is part of its identity.
    pub fn generation(&self, born: u32) -> Option<u32> {
        self.features.contains(Features::SLOT_REUSE).then(|| born / self.clock.step)
    }

    /// The twin of `name_of` in `common/particle.wesl`.
    pub fn name_of(&self, particle: &ParticleState, offset: u32) -> [u32; 2] {
        match self.attributes.contains(Attributes::ID) {
            true => [particle.id.serial, particle.id.generation],
            false => [offset, self.generation(particle.born).unwrap_or(0)],
        }
    }
}
