// An emitter's settings. `src/program/rows.rs` says what each field means.

const MAX_FORCES = 24u;
const MAX_TURBULENCES = 8u;
const MAX_FIELDS = 12u;
const MAX_COLLIDERS = 16u;
const MAX_ZONES = 4u;

const SHAPE_POINT = 0u;
const SHAPE_SPHERE = 1u;
const SHAPE_BOX = 2u;
const SHAPE_CYLINDER = 3u;
const SHAPE_CONE = 4u;
const SHAPE_LINE = 5u;
const SHAPE_MESH = 6u;
const SHAPE_PIECES = 7u;

const AIM_VECTOR = 0u;
const AIM_OUTWARD = 1u;
const AIM_INWARD = 2u;
const AIM_BOTH = 3u;
const AIM_TARGET = 4u;
const AIM_AWAY = 5u;

const AXES_WORLD = 0u;
const AXES_EFFECT = 1u;
const AXES_PARTICLE = 2u;

const EDGE_ZERO = 0u;
const EDGE_FADE = 1u;
const EDGE_CLAMP = 2u;
const EDGE_TILE = 3u;

const FORCE_ACCELERATION = 0u;
const FORCE_GRAVITY = 1u;
const FORCE_DRAG = 2u;
const FORCE_THRUST = 3u;
const FORCE_STEER = 4u;
const FORCE_DRIFT = 5u;
const FORCE_DISPLACE = 6u;
const FORCE_PACE = 7u;
const FORCE_JITTER = 8u;
const FORCE_SPIRAL = 9u;
const FORCE_VORTEX = 10u;
const FORCE_ATTRACT = 11u;
const FORCE_ZONES = 12u;

const GOAL_POINT = 0u;
const GOAL_LINE = 1u;
const GOAL_EMITTER = 2u;
const GOAL_TARGET = 3u;

const ZONE_WIND = 0u;
const ZONE_GRAVITY = 1u;
const ZONE_FIELD = 2u;

const COLLIDER_PLANE = 0u;
const COLLIDER_SOLID = 1u;
const COLLIDER_HOLLOW = 2u;
const COLLIDER_ROOM = 3u;
const COLLIDER_HEIGHTS = 4u;
const COLLIDER_DISTANCES = 5u;
const COLLIDER_VIEW = 6u;
const COLLIDER_DEPTH = 7u;

const SPENT_DIE = 0u;
const SPENT_STICK = 1u;
const SPENT_PASS = 2u;

const ON_BIRTH = 0u;
const ON_LIFE = 1u;
const ON_COLLISION = 2u;
const ON_DEATH = 3u;

const FRAME_EFFECT = 0u;
const FRAME_PARENT = 1u;
const FRAME_SURFACE = 2u;

const REPORT_COLLISION = 1u;
const REPORT_DEATH = 2u;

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
    variation: u32,
}

struct Vector {
    x: Scalar,
    y: Scalar,
    z: Scalar,
}

struct Shape {
    to_effect: Affine,
    extent: Vector,
    hollow: Scalar,
    arc_start: f32,
    arc: f32,
    cap: f32,
    roundness: f32,
    kind: u32,
    first_site: u32,
    sites: u32,
}

struct Launch {
    direction: vec3f,
    aim: u32,
    fan: vec3f,
    axes: u32,
    speed: Scalar,
    velocity: Vector,
    inherited: Scalar,
    widening: Scalar,
    angles: vec2f,
    drop: f32,
    drop_span: f32,
    towards_camera: f32,
    is_scaled: u32,
}

struct Birth {
    shape: Shape,
    launch: Launch,
    rotation: vec4f,
    position: vec3f,
    order: u32,
    look: vec3f,
    is_upright: u32,
    angles: Vector,
    offset: Vector,
    life: Scalar,
    lifetime: u32,
    lifetime_span: u32,
    age_unit: u32,
    offset_axes: u32,
}

struct Litter {
    chance: Scalar,
    rate: vec2u,
    interval: vec2u,
    trigger: u32,
    group: u32,
    count: u32,
    count_span: u32,
    delay: u32,
    delay_span: u32,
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

struct Force {
    point: vec3f,
    kind: u32,
    axis: vec3f,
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
    grip: f32,
    edges: vec3u,
    strength: Scalar,
    tightness: Scalar,
}

struct Zone {
    point: vec3f,
    kind: u32,
    vector: vec3f,
    outward: f32,
    strength: Scalar,
    inverse_reach: f32,
    field: u32,
}

struct Response {
    bounce: Scalar,
    friction: Scalar,
    kills: u32,
}

struct Collider {
    to_local: Affine,
    extent: vec3f,
    radius: f32,
    size: vec3u,
    first_cell: u32,
    response: Response,
    kind: u32,
    faces: u32,
    caution: f32,
}

struct Collision {
    bounds: vec3f,
    fraction: f32,
    bounds_extent: vec3f,
    size_share: f32,
    wrap: vec3f,
    cutoff_squared: f32,
    wrap_size: vec3f,
    tumble: f32,
    radius: Scalar,
    obstacles: Response,
    max_bounces: u32,
    spent: u32,
    crowd_bounce: f32,
    crowd_share: f32,
}

struct Emitter {
    color: vec4f,
    color_span: vec4f,
    color_curves: Curves,
    size_curves: Curves,
    color_draw: Scalar,
    size_draw: Scalar,
    growth: Scalar,
    pick: Scalar,
    gradient: Curve,
    material: Material,
    first_swatch: u32,

    acceleration: vec3f,
    gravity: f32,
    step_decay: Decay,
    drag: f32,
    scene_wind: f32,
    reverse: f32,
    has_channels: u32,
    reports: u32,
    force_count: u32,
    turbulence_count: u32,
    field_count: u32,
    collider_count: u32,
    zone_count: u32,
    swatches: u32,
    parameters: array<Scalar, 4>,

    look: Look,
    birth: Birth,
    litter: Litter,
    spin: Spin,
    collision: Collision,
    forces: array<Force, MAX_FORCES>,
    turbulences: array<Turbulence, MAX_TURBULENCES>,
    fields: array<Field, MAX_FIELDS>,
    colliders: array<Collider, MAX_COLLIDERS>,
    zones: array<Zone, MAX_ZONES>,
}
