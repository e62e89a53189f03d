// The pool's records and the tables of each step and view. `src/program/records.rs` says what each
// field means, and a test holds the two layouts together.

const PAGE_SIZE = 64u;
const NO_PAGE = 0xffffffffu;

const BLEND_ALPHA = 0u;
const BLEND_ADDITIVE = 1u;
const BLEND_MULTIPLY = 2u;

const MASK_SOFT = 0u;
const MASK_CIRCLE = 1u;
const MASK_SQUARE = 2u;
const MASK_LINE = 3u;
const MASK_PIXEL = 4u;

const POSE_UPRIGHT = 0u;
const POSE_STILL = 1u;
const POSE_MOVING = 2u;

const DEPTH_NONE = 0u;
const DEPTH_TEXTURE = 1u;
const DEPTH_PIXELS = 2u;

struct Particle {
    position: vec3f,
    born: u32,
    velocity: vec3f,
    lifetime: u32,
    moved: vec3f,
    birth: u32,
}

struct Rank {
    first: u32,
    share: u32,
    burst: u32,
}

struct Extra {
    orientation: vec4f,
    spin: vec3f,
    red_green: u32,
    rank: Rank,
    blue_alpha: u32,
}

struct History {
    impact: vec3f,
    impact_age: u32,
    rebound: vec3f,
    normal: u32,
    travelled: vec2f,
    death: u32,
    shrink_impacts: u32,
}

struct Affine {
    x: vec3f,
    y: vec3f,
    z: vec3f,
    origin: vec3f,
}

struct Material {
    blend: u32,
    mask: u32,
    looks: u32,
}

struct Decay {
    kept: f32,
    first: f32,
    second: f32,
}

struct PageEntry {
    page: u32,
    extra: u32,
    history: u32,
    job: u32,
}

struct Slots {
    first_entry: u32,
    first_serial: u32,
    begin: u32,
    end: u32,
}

struct Coast {
    acceleration: vec3f,
    drag: f32,
}

struct Clock {
    now: u32,
    step: u32,
    unit_seconds: f32,
    coasted: u32,
}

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
    scale: f32,
    grace: u32,
}

struct Kin {
    parent: u32,
    first_parent: u32,
    skew: u32,
    fresh: u32,
    speed: f32,
    size: f32,
    size_per_parent: f32,
    parent_unit: u32,
}

struct StepJob {
    stream: Stream,
    home: vec3f,
    notes: u32,
    target_point: vec3f,
    noise_seed: u32,
    camera: vec3f,
    step: u32,
    anchor_high: vec3f,
    owner: u32,
    anchor_low: vec3f,
    scale: f32,
    scratch: u32,
    inverse_cell: f32,
    time: f32,
    kin: Kin,
}

struct Batch {
    origin: vec3f,
    notes: u32,
    first_time: vec2u,
    interval: vec2u,
    first_birth: u32,
    first_entry: u32,
    first_serial: u32,
    scale_pose: u32,
    emitter: u32,
    key: u32,
    now: u32,
    speed: f32,
    life_factor: u32,
    life_factor_step: u32,
    phase: f32,
    phase_step: f32,
}

struct DrawJob {
    stream: Stream,
    tint: vec4f,
    origin: vec3f,
    lag: u32,
    carry: Affine,
    turn: vec4f,
    owner: u32,
    is_carried: u32,
    role: u32,
    group: u32,
    pose: Affine,
    home: vec3f,
    is_tied: u32,
    parent: u32,
    first_parent: u32,
    skew: u32,
    litter: u32,
    first_card: u32,
    resolution: f32,
}

struct Eye {
    edges: array<vec4f, 4>,
    pixel_scale: vec2f,
    pixel_shift: vec2f,
    pixel_offset: vec2f,
    viewport: vec2f,
    depth_row: vec2f,
    w_row: vec2f,
    origin: vec2u,
    depth: u32,
    pixels: u32,
    far_depth: f32,
    is_set: u32,
}

struct Dispatch {
    gravity: vec3f,
    first: u32,
    wind: vec3f,
    count: u32,
    births: u32,
    step_ticks: u32,
    first_source: u32,
    sources: u32,
    eye: Eye,
}
