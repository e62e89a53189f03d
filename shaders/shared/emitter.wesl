// Generated from `src/shared/layout/emitter.rs` by `tools/generate`.
import package::shared::forces::{Zone};
import package::shared::material::{Material, RenderParams};
import package::shared::tables::{Affine, Scalar, Vector, Curve, Curves};

const MAX_COLLIDERS = 16u;
const MAX_ZONES = 4u;
const MAX_PARAMETERS = 4u;
// For custom code, in one invocation. Mesa 22 silently ends all loops after 65,535.
const MAX_LOOP_ROUNDS = 16384u;

const AXES_WORLD = 0u;
const AXES_EFFECT = 1u;
const AXES_PARTICLE = 2u;

const SHAPE_POINT = 0u;
const SHAPE_SPHERE = 1u;
const SHAPE_BOX = 2u;
const SHAPE_CYLINDER = 3u;
const SHAPE_CONE = 4u;
const SHAPE_LINE = 5u;
const SHAPE_MESH_VERTICES = 6u;
const SHAPE_MESH_EDGES = 7u;
const SHAPE_MESH_SURFACE = 8u;
const SHAPE_MESH_VOLUME = 9u;
const SHAPE_PIECES = 10u;
const SHAPE_IMAGE = 11u;
const SHAPE_PATH = 12u;

struct Shape {
    to_effect: Affine,
    // Half a box's size. Other shapes have their radius, then their height or half of it.
    extent: Vector,
    hollow: Scalar,
    arc_start: f32,
    arc: f32,
    // The angle that a sphere reaches down to, and one less its cosine.
    cap_angle: f32,
    cap: f32,
    roundness: f32,
    // It is -1 if the shape's own scale mirrors it, and otherwise 1.
    handedness: f32,
    kind: u32,
    // Where a mesh's sites are in the grid data, or a path in the emitter's inputs.
    first_site: u32,
    sites: u32,
    // Where the picture is in the grid data. Its size is 0 if it gives no colours.
    first_texel: u32,
    picture: vec2u,
}

const AIM_VECTOR = 0u;
const AIM_OUTWARD = 1u;
const AIM_INWARD = 2u;
const AIM_BOTH = 3u;
const AIM_TARGET = 4u;
const AIM_AWAY = 5u;

struct Launch {
    direction: vec3f,
    aim: u32,
    // The normal of a fan's plane, or zero for a cone.
    fan: vec3f,
    axes: u32,
    speed: Scalar,
    velocity: Vector,
    // The share of the emitter's velocity that particles take on.
    inherited: Scalar,
    // Holds the curve that multiplies `angles`.
    widening: Scalar,
    angles: vec2f,
    // One less the cosine of the least angle from the cone's axis.
    versine: f32,
    versine_span: f32,
    towards_camera: f32,
    is_scaled: u32,
    // The slot of an expression that stands for `direction`, or 0.
    direction_slot: u32,
}

struct Birth {
    shape: Shape,
    launch: Launch,
    // The emitter's own rotation and position.
    rotation: vec4f,
    position: vec3f,
    // The order of `angles`: two bits for each axis, the first lowest.
    order: u32,
    // The particle's axis that points outward, or zero.
    outward_axis: vec3f,
    is_upright: u32,
    angles: Vector,
    offset: Vector,
    // How the lifetime is sampled. Its `least` scales its curve to 1.31 fixed point.
    life: Scalar,
    // In age units, at the curve's highest point.
    lifetime: u32,
    lifetime_span: u32,
    // The ticks in an age unit.
    age_unit: u32,
    offset_axes: u32,
    // The cosine and sine of the emitter's own rotation about Z.
    roll: vec2f,
    // The slot of an expression that is added to `position`, or 0.
    position_slot: u32,
    // The most age units that an expression can make of a lifetime.
    longest: u32,
    // The segments of a beam and of each of its branches, and how many branches it has.
    segments: u32,
    branches: u32,
}

const ON_BIRTH = 0u;
const ON_LIFE = 1u;
const ON_COLLISION = 2u;
const ON_DEATH = 3u;
const FRAME_EFFECT = 0u;
const FRAME_PARENT = 1u;
const FRAME_SURFACE = 2u;

// When a sub-emitter gives birth. Times are in the parent's age units for `ON_LIFE`, and
// otherwise in the sub-emitter's own.
struct SubEmitterSchedule {
    chance: Scalar,
    // Births in a unit of time, as a fraction of 64 bits.
    rate: vec2u,
    // The time between births, in 32.32 fixed point.
    interval: vec2u,
    trigger: u32,
    slots_per_parent: u32,
    count: u32,
    count_span: u32,
    delay: u32,
    delay_span: u32,
    // `NEVER` if there is no end.
    duration: u32,
    // Without an end to the `duration`, only the curves over the emitter repeat with this.
    period: u32,
    per_metre: f32,
    frame: u32,
    inherits_color: u32,
    inherits_size: u32,
    inherits_rotation: u32,
    inherits_scale: u32,
}

struct Spin {
    rate: Vector,
    acceleration: Vector,
    drag: Scalar,
}

const COLLIDER_PLANE = 0u;
// A box with a rounded skin. Balls and capsules are boxes with no volume.
const COLLIDER_SOLID = 1u;
// The inside of a ball or a capsule.
const COLLIDER_HOLLOW = 2u;
// The inside of a box.
const COLLIDER_ROOM = 3u;
const COLLIDER_HEIGHTS = 4u;
const COLLIDER_DISTANCES = 5u;
const COLLIDER_VIEW = 6u;
const COLLIDER_DEPTH = 7u;

struct Response {
    bounce: Scalar,
    friction: Scalar,
    kills: u32,
}

struct Collider {
    to_local: Affine,
    // Half the size of a solid's core, or a grid's samples a metre.
    extent: vec3f,
    // The radius of a solid's skin, a grid's shortest stride, or the thickness of depth.
    radius: f32,
    size: vec3u,
    first_cell: u32,
    response: Response,
    kind: u32,
    // How many surfaces it has. Each is swept by itself.
    faces: u32,
    // The share of its height above a heightfield that a particle can safely move.
    safe_share: f32,
}

// What becomes of a particle that has used up its bounces.
const SPENT_DIE = 0u;
const SPENT_STICK = 1u;
const SPENT_PASS = 2u;

struct Collision {
    // The centre of the box that particles die outside of.
    bounds: vec3f,
    // The share of particles that collide at all.
    fraction: f32,
    bounds_extent: vec3f,
    // The share of the sprite's width that is added to `radius`.
    size_share: f32,
    // The least corner of the box that particles wrap around in, from the camera.
    wrap: vec3f,
    // Particles further than this from the camera don't collide.
    cutoff_squared: f32,
    wrap_size: vec3f,
    tumble: f32,
    radius: Scalar,
    obstacles: Response,
    max_bounces: u32,
    spent: u32,
    // Between particles: one more than the share of speed that is kept, and the `size_share`.
    self_bounce: f32,
    self_size_share: f32,
}

// The coefficients of motion under drag. With x the drag rate times the time, they are exp(-x),
// (1 - kept) / x and (1 - first) / x.
struct Decay {
    kept: f32,
    first: f32,
    second: f32,
}

// One row of the table of emitters, which all instances of an effect share.
struct EmitterParams {
    color: vec4f,
    color_span: vec4f,
    color_curves: Curves,
    size_curves: Curves,
    // These two say only how colour and size are sampled.
    color_sampling: Scalar,
    size_sampling: Scalar,
    growth: Scalar,
    alpha: Scalar,
    // Where in the palette a particle's colour is. The palette is a gradient, or swatches.
    pick: Scalar,
    gradient: Curve,
    material: Material,
    // The sum of the steady forces: see also `drag` and `scene_wind`.
    acceleration: vec3f,
    gravity: f32,
    // The decay that `drag` gives over a whole step.
    step_decay: Decay,
    drag: f32,
    scene_wind: f32,
    // The share of particles that spin backwards.
    reverse: f32,
    // Whether each channel of the colour is sampled by itself.
    has_channels: u32,
    // A mask of `REPORT_`.
    reports: u32,
    // Where the list of the other forces is in the parameter table, and where the swatches are.
    first_force: u32,
    force_count: u32,
    first_swatch: u32,
    swatches: u32,
    collider_count: u32,
    zone_count: u32,
    // How many of its forces pull towards a goal, and at least 1.
    pulls: f32,
    parameters: array<Scalar, 4>,
    render: RenderParams,
    birth: Birth,
    spin: Spin,
    collision: Collision,
    colliders: array<Collider, 16>,
    zones: array<Zone, 4>,
    schedule: SubEmitterSchedule,
}
