// Generated from `src/shared/layout/step.rs` by `tools/generate`.
import package::common::bindings::{pass_data};
import package::shared::particle::{BurstRank, Attributes};
import package::shared::tables::{Affine};
import package::shared::variant::{Features};

// The head of a pass's data. Loose records follow it, and then these tables.
struct Sections {
    entries: u32,
    entry_count: u32,
    jobs: u32,
    batches: u32,
    // It is 0 if the host has dropped the work before these steps, which then do nothing.
    has_baton: u32,
}
const SECTIONS_WORDS = 2u;
fn load_sections(at: u32) -> Sections { let w0 = pass_data[at + 0u]; let w1 = pass_data[at + 1u]; return Sections(w0.x, w0.y, w0.z, w0.w, w1.x); }

// A page of particles, which is one workgroup's work.
struct PageEntry {
    page: u32,
    job: u32,
    attributes: Attributes,
    // Where the numbers of the attributes' pages are in the pass's data, four to a word.
    attribute_pages: u32,
}
const PAGE_ENTRY_WORDS = 1u;
fn load_page_entry(at: u32) -> PageEntry { let w0 = pass_data[at + 0u]; return PageEntry(w0.x, w0.y, w0.z, w0.w); }

// One lane of a page that small emitters share in a view. Such a page's entry has `NEVER` for
// its page and the first of its jobs, and its `attribute_pages` is where its lanes are.
struct SharedLane {
    page: u32,
    job: u32,
    offset: u32,
    attribute_pages: u32,
}
const SHARED_LANE_WORDS = 1u;
fn load_shared_lane(at: u32) -> SharedLane { let w0 = pass_data[at + 0u]; return SharedLane(w0.x, w0.y, w0.z, w0.w); }

// The slots that a job covers. Offsets count from the first slot of its first page.
struct Slots {
    first_entry: u32,
    // The low half of the serial number at offset 0.
    first_serial: u32,
    begin: u32,
    end: u32,
}

// A force of the form `dv/dt = acceleration - drag * v`, under which motion has a closed form.
struct LinearForce {
    acceleration: vec3f,
    drag: f32,
}

// An emitter's time in age units, which are ticks unless its particles live very long.
struct Clock {
    // It is left to overflow, since only differences within a lifetime are taken.
    now: u32,
    // The length of a step.
    step: u32,
    unit_seconds: f32,
    // In analytic motion, the time since the last rebase.
    since_rebase: u32,
}

// What it takes to find and work out the particles of one emitter of one instance.
struct EmitterState {
    slots: Slots,
    clock: Clock,
    // In analytic motion, the only force on the particles.
    force: LinearForce,
    features: Features,
    // The index of its `EmitterParams`.
    row: u32,
    // Seeds the particles' identities.
    key: u32,
    is_analytic: u32,
    size: f32,
    size_span: f32,
    // Multiplies the size of every particle.
    scale: f32,
    // How long the emitter has been lingering, which is added to every lifetime.
    extra_lifetime: u32,
    attributes: Attributes,
    // Where the step's impacts are in the scratch, or 0 if only each particle's last is kept.
    impact_log: u32,
    // Where its inputs are in the pass's data, or 0 if the kernels need none.
    inputs: u32,
}

// How a sub-emitter's slots belong to their parents, each of which owns a group of them.
struct ParentLink {
    // The index of the parents' job.
    parent: u32,
    // The offset of the parent of offset 0, which may have wrapped around.
    first_parent: u32,
    // The place of offset 0 in its group.
    first_in_group: u32,
    // The first offset that is new in this step.
    first_new: u32,
    // Factors on the children's speed, on their size, and on a size that they inherit.
    speed: f32,
    size: f32,
    size_per_parent: f32,
    // The ticks in the parents' age unit.
    parent_unit: u32,
}

// One emitter instance's part in one kernel of a step.
struct StepJob {
    emitter: EmitterState,
    link: ParentLink,
    // The emitter's position.
    home: vec3f,
    // Where its record is in the pass's data: a `Rebase`, a `PosePair` for births, or else an
    // `EffectSpace`, which the camera's follows if particles collide with the view. A job of
    // parents has `NEVER`, or the `Affine` that undoes this step's move of their local space.
    data: u32,
    target_point: vec3f,
    noise_seed: u32,
    camera: vec3f,
    step: u32,
    // The anchor is the sum of `anchor_high` and `anchor_low`.
    anchor_high: vec3f,
    // The low half of the instance's id.
    owner: u32,
    anchor_low: vec3f,
    // The instance's scale.
    scale: f32,
    // For self-collision: where its grid is in the scratch, and one over a cell's width.
    scratch: u32,
    inverse_cell: f32,
    // The instance's clock in seconds.
    time: f32,
    // Where its `Counting` is in the pass's data, if it has one.
    counting: u32,
    gravity: vec3f,
    // The share of a sub-emitter's births that thinning leaves.
    share: f32,
    wind: vec3f,
}
const STEP_JOB_WORDS = 16u;
fn load_step_job(at: u32) -> StepJob { let w0 = pass_data[at + 0u]; let w1 = pass_data[at + 1u]; let w2 = pass_data[at + 2u]; let w3 = pass_data[at + 3u]; let w4 = pass_data[at + 4u]; let w5 = pass_data[at + 5u]; let w6 = pass_data[at + 6u]; let w7 = pass_data[at + 7u]; let w8 = pass_data[at + 8u]; let w9 = pass_data[at + 9u]; let w10 = pass_data[at + 10u]; let w11 = pass_data[at + 11u]; let w12 = pass_data[at + 12u]; let w13 = pass_data[at + 13u]; let w14 = pass_data[at + 14u]; let w15 = pass_data[at + 15u]; return StepJob(EmitterState(Slots(w0.x, w0.y, w0.z, w0.w), Clock(w1.x, w1.y, bitcast<f32>(w1.z), w1.w), LinearForce(bitcast<vec3f>(w2.xyz), bitcast<f32>(w2.w)), w3.xy, w3.z, w3.w, w4.x, bitcast<f32>(w4.y), bitcast<f32>(w4.z), bitcast<f32>(w4.w), w5.x, w5.y, w5.z, w5.w), ParentLink(w6.x, w6.y, w6.z, w6.w, bitcast<f32>(w7.x), bitcast<f32>(w7.y), bitcast<f32>(w7.z), w7.w), bitcast<vec3f>(w8.xyz), w8.w, bitcast<vec3f>(w9.xyz), w9.w, bitcast<vec3f>(w10.xyz), w10.w, bitcast<vec3f>(w11.xyz), w11.w, bitcast<vec3f>(w12.xyz), bitcast<f32>(w12.w), w13.x, bitcast<f32>(w13.y), bitcast<f32>(w13.z), w13.w, bitcast<vec3f>(w14.xyz), bitcast<f32>(w14.w), bitcast<vec3f>(w15.xyz)); }

// What is counted in a step, and what for.
const COUNT_NOTHING = 0u;
// Each parent's new children, which take the next free slots.
const COUNT_CHILDREN = 1u;
// The living, of whom the oldest make way.
const COUNT_TO_REPLACE = 2u;
// The living, so that the next step's births can wait for room.
const COUNT_TO_WAIT = 3u;
// The living children of each parent, of whom the oldest make way.
const COUNT_IN_GROUPS = 4u;

// How an emitter's particles are counted in a step, where the host can't know their number.
struct Counting {
    purpose: u32,
    // Where the counts are in the scratch, and for how many slots.
    tree: u32,
    leaves: u32,
    max_count: u32,
    // The part of a page that holds the next free slot's serial number and the number of the
    // living. It is `NEVER` if the host chooses the slots, and holds nothing yet if `is_new`.
    cursor: u32,
    is_new: u32,
    // No birth gets a slot before the one that has this serial number.
    least_serial: u32,
    // How many births of the step want a slot, where they wait for room.
    attempts: u32,
    // The sub-emitter's row and key, and the greatest chance that an event has children.
    row: u32,
    key: u32,
    chance: f32,
}
const COUNTING_WORDS = 3u;
fn load_counting(at: u32) -> Counting { let w0 = pass_data[at + 0u]; let w1 = pass_data[at + 1u]; let w2 = pass_data[at + 2u]; return Counting(w0.x, w0.y, w0.z, w0.w, w1.x, w1.y, w1.z, w1.w, w2.x, w2.y, bitcast<f32>(w2.z)); }

// This is enough to come to rest in a corner. A particle that needs more loses the rest of
// its step.
const MAX_CONTACTS = 6u;
// For each slot: how many impacts it had in the step, and then all but the last.
const IMPACT_LOG_WORDS = 41u;

// How much of its pose a batch has in the pass's data: none, an `Affine` or a `PosePair`.
const POSE_UPRIGHT = 0u;
const POSE_STILL = 1u;
const POSE_MOVING = 2u;

// Evenly spaced births within a step.
struct Batch {
    // The position of an instance that is upright and still.
    origin: vec3f,
    // Where its pose is in the pass's data.
    data: u32,
    // Ticks from the start of the step, in 32.32 fixed point with the fraction first.
    first_time: vec2u,
    interval: vec2u,
    // How many births the dispatch has before this batch's.
    first_birth: u32,
    // The page of the first birth, and the low half of its serial number.
    first_entry: u32,
    first_serial: u32,
    // High half: the factor on the particles' size, as a short float. Low half: one of `POSE_`.
    scale_pose: u32,
    row: u32,
    key: u32,
    // The emitter's clock at the end of the step.
    now: u32,
    speed: f32,
    // The factor on lifetimes in 1.31 fixed point, and its change from one birth to the next.
    life_factor: u32,
    life_factor_step: u32,
    phase: f32,
    phase_step: f32,
}
const BATCH_WORDS = 5u;
fn load_batch(at: u32) -> Batch { let w0 = pass_data[at + 0u]; let w1 = pass_data[at + 1u]; let w2 = pass_data[at + 2u]; let w3 = pass_data[at + 3u]; let w4 = pass_data[at + 4u]; return Batch(bitcast<vec3f>(w0.xyz), w0.w, w1.xy, w1.zw, w2.x, w2.y, w2.z, w2.w, w3.x, w3.y, w3.z, bitcast<f32>(w3.w), w4.x, w4.y, bitcast<f32>(w4.z), bitcast<f32>(w4.w)); }

// How stored particles are moved when their anchor moves, or their emitter in local space.
struct Rebase {
    transform: Affine,
    rotation: vec4f,
    roll: vec2f,
}
const REBASE_WORDS = 6u;
fn load_rebase(at: u32) -> Rebase { let w0 = pass_data[at + 0u]; let w1 = pass_data[at + 1u]; let w2 = pass_data[at + 2u]; let w3 = pass_data[at + 3u]; let w4 = pass_data[at + 4u]; let w5 = pass_data[at + 5u]; return Rebase(Affine(bitcast<vec3f>(w0.xyz), bitcast<vec3f>(w1.xyz), bitcast<vec3f>(w2.xyz), bitcast<vec3f>(w3.xyz)), bitcast<vec4f>(w4.xyzw), bitcast<vec2f>(w5.xy)); }

// A pose at the end of the step, and at its start.
struct PosePair {
    end: Affine,
    start: Affine,
}
const POSE_PAIR_WORDS = 8u;
fn load_pose_pair(at: u32) -> PosePair { let w0 = pass_data[at + 0u]; let w1 = pass_data[at + 1u]; let w2 = pass_data[at + 2u]; let w3 = pass_data[at + 3u]; let w4 = pass_data[at + 4u]; let w5 = pass_data[at + 5u]; let w6 = pass_data[at + 6u]; let w7 = pass_data[at + 7u]; return PosePair(Affine(bitcast<vec3f>(w0.xyz), bitcast<vec3f>(w1.xyz), bitcast<vec3f>(w2.xyz), bitcast<vec3f>(w3.xyz)), Affine(bitcast<vec3f>(w4.xyz), bitcast<vec3f>(w5.xyz), bitcast<vec3f>(w6.xyz), bitcast<vec3f>(w7.xyz))); }

// What complex births know of their instance. It follows their `PosePair`.
struct Surroundings {
    // The emitter's rotation at the start of the step and at its end.
    rotations: array<vec4f, 2>,
    target_point: vec3f,
    alpha: f32,
    camera: vec3f,
    time: f32,
    // The emitter's velocity and scale.
    velocity: vec3f,
    scale: f32,
    // The rank of the first birth.
    rank: BurstRank,
    // Where the shape's own `PosePair` is, or 0 if the host doesn't move it.
    shape_poses: u32,
    // Where the sites of a mesh from the host are. There is no such mesh if `sites` is 0.
    first_site: u32,
    sites: u32,
    // For births that wait for room: the job of their slots, and the step's births before them.
    slots_job: u32,
    earlier_births: u32,
    // As in `EmitterState`.
    inputs: u32,
    // Where its `HostBirths` and its `Deformation` are, or 0.
    host_births: u32,
    deformation: u32,
}
const SURROUNDINGS_WORDS = 8u;
fn load_surroundings(at: u32) -> Surroundings { let w0 = pass_data[at + 0u]; let w1 = pass_data[at + 1u]; let w2 = pass_data[at + 2u]; let w3 = pass_data[at + 3u]; let w4 = pass_data[at + 4u]; let w5 = pass_data[at + 5u]; let w6 = pass_data[at + 6u]; let w7 = pass_data[at + 7u]; return Surroundings(array<vec4f, 2>(bitcast<vec4f>(w0.xyzw), bitcast<vec4f>(w1.xyzw)), bitcast<vec3f>(w2.xyz), bitcast<f32>(w2.w), bitcast<vec3f>(w3.xyz), bitcast<f32>(w3.w), bitcast<vec3f>(w4.xyz), bitcast<f32>(w4.w), BurstRank(w5.x, w5.y, w5.z), w5.w, w6.x, w6.y, w6.z, w6.w, w7.x, w7.y, w7.z); }

// The records that the host has given for a batch.
struct HostBirths {
    // Takes the host's world to the anchor's space.
    from_host: Affine,
    first: u32,
    // How many of their births come before the batch's first.
    skipped: u32,
    // No lifetime may be more age units than this.
    longest: u32,
}
const HOST_BIRTHS_WORDS = 5u;
fn load_host_births(at: u32) -> HostBirths { let w0 = pass_data[at + 0u]; let w1 = pass_data[at + 1u]; let w2 = pass_data[at + 2u]; let w3 = pass_data[at + 3u]; let w4 = pass_data[at + 4u]; return HostBirths(Affine(bitcast<vec3f>(w0.xyz), bitcast<vec3f>(w1.xyz), bitcast<vec3f>(w2.xyz), bitcast<vec3f>(w3.xyz)), w4.x, w4.y, w4.z); }

// This is laid out as the host's shaders write it: see `docs/host-data.md`.
struct HostBirth {
    position: vec3f,
    size: f32,
    velocity: vec3f,
    lifetime: f32,
    normal: vec4f,
    color: vec4f,
    attributes: array<vec4f, 3>,
}
const HOST_BIRTH_WORDS = 7u;
fn load_host_birth(at: u32) -> HostBirth { let w0 = pass_data[at + 0u]; let w1 = pass_data[at + 1u]; let w2 = pass_data[at + 2u]; let w3 = pass_data[at + 3u]; let w4 = pass_data[at + 4u]; let w5 = pass_data[at + 5u]; let w6 = pass_data[at + 6u]; return HostBirth(bitcast<vec3f>(w0.xyz), bitcast<f32>(w0.w), bitcast<vec3f>(w1.xyz), bitcast<f32>(w1.w), bitcast<vec4f>(w2.xyzw), bitcast<vec4f>(w3.xyzw), array<vec4f, 3>(bitcast<vec4f>(w4.xyzw), bitcast<vec4f>(w5.xyzw), bitcast<vec4f>(w6.xyzw))); }

// Where the vertices of a mesh are at two moments. Each vertex is a word.
struct Deformation {
    earlier: u32,
    later: u32,
    // One over the seconds between the two.
    per_second: f32,
    is_z_up: u32,
    // How far from the earlier to the later the step's start is, and how much further its end.
    share: vec2f,
}
const DEFORMATION_WORDS = 2u;
fn load_deformation(at: u32) -> Deformation { let w0 = pass_data[at + 0u]; let w1 = pass_data[at + 1u]; return Deformation(w0.x, w0.y, bitcast<f32>(w0.z), w0.w, bitcast<vec2f>(w1.xy)); }

// A beam at one moment, in the anchor's space.
struct BeamState {
    start: vec3f,
    sag: f32,
    end: vec3f,
    noise: f32,
    bends: f32,
    roughness: f32,
    // How many times the noise has changed completely, and how far into the next change it is.
    changes: u32,
    change: f32,
    segments: f32,
    branch_length: f32,
}
const BEAM_STATE_WORDS = 4u;
fn load_beam_state(at: u32) -> BeamState { let w0 = pass_data[at + 0u]; let w1 = pass_data[at + 1u]; let w2 = pass_data[at + 2u]; let w3 = pass_data[at + 3u]; return BeamState(bitcast<vec3f>(w0.xyz), bitcast<f32>(w0.w), bitcast<vec3f>(w1.xyz), bitcast<f32>(w1.w), bitcast<f32>(w2.x), bitcast<f32>(w2.y), w2.z, bitcast<f32>(w2.w), bitcast<f32>(w3.x), bitcast<f32>(w3.y)); }

// How the host's buffer or texture is copied. Each element becomes `padded` floats.
struct CaptureParams {
    // In floats: where the first element is in a buffer, and how far apart they are.
    first: u32,
    stride: u32,
    // The floats that are read of each element.
    width: u32,
    padded: u32,
    elements: u32,
    words: u32,
}

// The transforms between an effect's space and its anchor's.
struct EffectSpace {
    // These two hold at the end of the step.
    to_world: Affine,
    to_effect: Affine,
    // This holds at its start.
    was_to_effect: Affine,
}
const EFFECT_SPACE_WORDS = 12u;
fn load_effect_space(at: u32) -> EffectSpace { let w0 = pass_data[at + 0u]; let w1 = pass_data[at + 1u]; let w2 = pass_data[at + 2u]; let w3 = pass_data[at + 3u]; let w4 = pass_data[at + 4u]; let w5 = pass_data[at + 5u]; let w6 = pass_data[at + 6u]; let w7 = pass_data[at + 7u]; let w8 = pass_data[at + 8u]; let w9 = pass_data[at + 9u]; let w10 = pass_data[at + 10u]; let w11 = pass_data[at + 11u]; return EffectSpace(Affine(bitcast<vec3f>(w0.xyz), bitcast<vec3f>(w1.xyz), bitcast<vec3f>(w2.xyz), bitcast<vec3f>(w3.xyz)), Affine(bitcast<vec3f>(w4.xyz), bitcast<vec3f>(w5.xyz), bitcast<vec3f>(w6.xyz), bitcast<vec3f>(w7.xyz)), Affine(bitcast<vec3f>(w8.xyz), bitcast<vec3f>(w9.xyz), bitcast<vec3f>(w10.xyz), bitcast<vec3f>(w11.xyz))); }

// An emitter with zones, or an effect's own zones and obstacles, as other instances meet it.
struct Source {
    space: EffectSpace,
    // Its anchor is the sum of `anchor_high` and `anchor_low`.
    anchor_high: vec3f,
    row: u32,
    anchor_low: vec3f,
    phase: f32,
    owner: u32,
    // Whether it is an effect's own, whose colliders are obstacles.
    is_scenery: u32,
    // As in `EmitterState`.
    inputs: u32,
}
const SOURCE_WORDS = 15u;
fn load_source(at: u32) -> Source { let w0 = pass_data[at + 0u]; let w1 = pass_data[at + 1u]; let w2 = pass_data[at + 2u]; let w3 = pass_data[at + 3u]; let w4 = pass_data[at + 4u]; let w5 = pass_data[at + 5u]; let w6 = pass_data[at + 6u]; let w7 = pass_data[at + 7u]; let w8 = pass_data[at + 8u]; let w9 = pass_data[at + 9u]; let w10 = pass_data[at + 10u]; let w11 = pass_data[at + 11u]; let w12 = pass_data[at + 12u]; let w13 = pass_data[at + 13u]; let w14 = pass_data[at + 14u]; return Source(EffectSpace(Affine(bitcast<vec3f>(w0.xyz), bitcast<vec3f>(w1.xyz), bitcast<vec3f>(w2.xyz), bitcast<vec3f>(w3.xyz)), Affine(bitcast<vec3f>(w4.xyz), bitcast<vec3f>(w5.xyz), bitcast<vec3f>(w6.xyz), bitcast<vec3f>(w7.xyz)), Affine(bitcast<vec3f>(w8.xyz), bitcast<vec3f>(w9.xyz), bitcast<vec3f>(w10.xyz), bitcast<vec3f>(w11.xyz))), bitcast<vec3f>(w12.xyz), w12.w, bitcast<vec3f>(w13.xyz), bitcast<f32>(w13.w), w14.x, w14.y, w14.z); }

// Self-collision has two buckets in the scratch for each slot, and then the slot's change in
// velocity and in position.
const BUCKET_SIZE = 4u;
const SCRATCH_PER_SLOT = 14u;

const DEPTH_NONE = 0u;
const DEPTH_TEXTURE = 1u;
const DEPTH_PIXELS = 2u;

// The camera that particles collide with. `ViewUniforms` explains the projection's fields.
struct CollisionCamera {
    // Planes in view space that face into the view.
    edges: array<vec4f, 4>,
    pixel_scale: vec2f,
    pixel_shift: vec2f,
    pixel_offset: vec2f,
    viewport: vec2f,
    // The coefficients of z and of 1.
    depth_row: vec2f,
    w_row: vec2f,
    origin: vec2u,
    // One of `DEPTH_`. For `DEPTH_PIXELS`, `pixels` is where they are in the pass's data.
    depth: u32,
    pixels: u32,
    // The depth of a pixel that shows nothing.
    far_depth: f32,
    is_set: u32,
}

// What one kernel does in one step.
struct Dispatch {
    // With `count`, the range of page entries or of batches.
    first: u32,
    count: u32,
    // The births of all the batches.
    births: u32,
    step_ticks: u32,
    // Where the scene's `Source`s are in the pass's data.
    first_source: u32,
    sources: u32,
    camera: CollisionCamera,
}
