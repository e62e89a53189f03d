// The tables that the host fills in. `src/program/records.rs` says what each field means, and a
// test holds the two layouts together.

const PAGE_SIZE = 64u;
const MAX_FORCES = 8u;

const SHAPE_POINT = 0u;
const SHAPE_SPHERE = 1u;
const SHAPE_BOX = 2u;
const SHAPE_CYLINDER = 3u;

const AIM_VECTOR = 0u;
const AIM_OUTWARD = 1u;
const AIM_INWARD = 2u;
const AIM_BOTH = 3u;
const AIM_TARGET = 4u;

const EDGE_ZERO = 0u;
const EDGE_FADE = 1u;
const EDGE_CLAMP = 2u;
const EDGE_TILE = 3u;

const BLEND_ALPHA = 0u;
const BLEND_ADDITIVE = 1u;
const BLEND_MULTIPLY = 2u;

const MASK_SOFT = 0u;
const MASK_CIRCLE = 1u;
const MASK_SQUARE = 2u;

struct Particle {
    position: vec3f,
    born: u32,
    velocity: vec3f,
    lifetime: u32,
    moved: vec3f,
    birth: u32,
}

struct Affine {
    x: vec3f,
    y: vec3f,
    z: vec3f,
    origin: vec3f,
}

struct Segment {
    value: vec4f,
    slope: vec4f,
    bend: vec4f,
    twist: vec4f,
    start: f32,
    is_curved: u32,
}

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

struct Decay {
    kept: f32,
    first: f32,
    second: f32,
}

struct Drag {
    wind: vec3f,
    scene_wind: f32,
    rate: Scalar,
}

struct Turbulence {
    scroll: vec3u,
    evolve: u32,
    strength: Scalar,
    frequency: f32,
    gain: f32,
    roughness: f32,
    octaves: u32,
    seed: u32,
}

struct Field {
    to_grid: Affine,
    to_effect: Affine,
    size: vec3f,
    first_cell: u32,
    inverse_size: vec3f,
    tightness: f32,
    edges: vec3u,
    strength: Scalar,
}

struct Material {
    blend: u32,
    mask: u32,
}

struct Emitter {
    position: vec3f,
    shape: u32,
    extent: vec3f,
    hollow: f32,
    direction: vec3f,
    aim: u32,
    acceleration: vec3f,
    gravity: f32,
    color: vec4f,
    color_span: vec4f,
    color_curves: Curves,
    size_curves: Curves,
    speed: Scalar,
    spread: f32,
    spread_span: f32,
    material: Material,
    drag: f32,
    scene_wind: f32,
    step_decay: Decay,
    drag_count: u32,
    turbulence_count: u32,
    field_count: u32,
    drags: array<Drag, MAX_FORCES>,
    turbulences: array<Turbulence, MAX_FORCES>,
    fields: array<Field, MAX_FORCES>,
}

struct PageEntry {
    page: u32,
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

struct StepJob {
    slots: Slots,
    clock: Clock,
    coast: Coast,
    rebase: vec3f,
    emitter: u32,
    to_effect: Affine,
    to_world: Affine,
    key: u32,
    noise_seed: u32,
    step: u32,
}

struct Batch {
    pose_before: Affine,
    pose_after: Affine,
    target_point: vec3f,
    speed: f32,
    first_time: vec2u,
    interval: vec2u,
    first_birth: u32,
    skipped: u32,
    first_entry: u32,
    first_serial: u32,
    emitter: u32,
    key: u32,
    now: u32,
    age_unit: u32,
    lifetime: u32,
    lifetime_span: u32,
    life_factor: u32,
    life_factor_step: u32,
    phase: f32,
    phase_step: f32,
    scale: u32,
    is_moving: u32,
}

struct DrawJob {
    slots: Slots,
    clock: Clock,
    coast: Coast,
    tint: vec4f,
    origin: vec3f,
    emitter: u32,
    key: u32,
    lag: u32,
    is_coasting: u32,
    size: f32,
    size_span: f32,
    owner: u32,
}

struct Dispatch {
    gravity: vec3f,
    first: u32,
    wind: vec3f,
    count: u32,
    births: u32,
    step_ticks: u32,
}
