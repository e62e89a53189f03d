// Generated from `src/shared/layout/forces.rs` by `tools/generate`.
import package::common::bindings::{param_table};
import package::shared::tables::{Affine, Scalar, Vector};

alias ForceKinds = vec2u;
override FORCE_ACCELERATION: bool; fn is_acceleration(flags: ForceKinds) -> bool { return FORCE_ACCELERATION && (flags[0] & 0x1u) != 0u; }
override FORCE_GRAVITY: bool; fn is_gravity(flags: ForceKinds) -> bool { return FORCE_GRAVITY && (flags[0] & 0x2u) != 0u; }
override FORCE_DRAG: bool; fn is_drag(flags: ForceKinds) -> bool { return FORCE_DRAG && (flags[0] & 0x4u) != 0u; }
override FORCE_THRUST: bool; fn is_thrust(flags: ForceKinds) -> bool { return FORCE_THRUST && (flags[0] & 0x8u) != 0u; }
override FORCE_STEER: bool; fn is_steer(flags: ForceKinds) -> bool { return FORCE_STEER && (flags[0] & 0x10u) != 0u; }
override FORCE_DRIFT: bool; fn is_drift(flags: ForceKinds) -> bool { return FORCE_DRIFT && (flags[0] & 0x20u) != 0u; }
override FORCE_PACE: bool; fn is_pace(flags: ForceKinds) -> bool { return FORCE_PACE && (flags[0] & 0x40u) != 0u; }
override FORCE_DISPLACE: bool; fn is_displace(flags: ForceKinds) -> bool { return FORCE_DISPLACE && (flags[0] & 0x80u) != 0u; }
override FORCE_JITTER: bool; fn is_jitter(flags: ForceKinds) -> bool { return FORCE_JITTER && (flags[0] & 0x100u) != 0u; }
override FORCE_SPIRAL: bool; fn is_spiral(flags: ForceKinds) -> bool { return FORCE_SPIRAL && (flags[0] & 0x200u) != 0u; }
override FORCE_VORTEX: bool; fn is_vortex(flags: ForceKinds) -> bool { return FORCE_VORTEX && (flags[0] & 0x400u) != 0u; }
override FORCE_ATTRACT: bool; fn is_attract(flags: ForceKinds) -> bool { return FORCE_ATTRACT && (flags[0] & 0x800u) != 0u; }
override FORCE_ZONES: bool; fn is_zones(flags: ForceKinds) -> bool { return FORCE_ZONES && (flags[0] & 0x1000u) != 0u; }
override FORCE_TURBULENCE: bool; fn is_turbulence(flags: ForceKinds) -> bool { return FORCE_TURBULENCE && (flags[0] & 0x2000u) != 0u; }
override FORCE_FIELD: bool; fn is_field(flags: ForceKinds) -> bool { return FORCE_FIELD && (flags[0] & 0x4000u) != 0u; }
override FORCE_PATH: bool; fn is_path(flags: ForceKinds) -> bool { return FORCE_PATH && (flags[0] & 0x8000u) != 0u; }

// One item in an emitter's list of forces.
struct Force {
    // A single flag.
    kind: ForceKinds,
    // Where the record of that kind is in the parameter table.
    at: u32,
}
const FORCE_WORDS = 1u;
fn load_force(at: u32) -> Force { let w0 = param_table[at + 0u]; return Force(w0.xy, w0.z); }

// An acceleration, a drift or a displacement.
struct VectorForce {
    vector: Vector,
    // One of `AXES_`.
    axes: u32,
}
const VECTOR_FORCE_WORDS = 4u;
fn load_vector_force(at: u32) -> VectorForce { let w0 = param_table[at + 0u]; let w1 = param_table[at + 1u]; let w2 = param_table[at + 2u]; let w3 = param_table[at + 3u]; return VectorForce(Vector(Scalar(bitcast<f32>(w0.x), bitcast<f32>(w0.y), w0.z, w0.w), Scalar(bitcast<f32>(w1.x), bitcast<f32>(w1.y), w1.z, w1.w), Scalar(bitcast<f32>(w2.x), bitcast<f32>(w2.y), w2.z, w2.w)), w3.x); }

// Gravity, thrust, pace or zones.
struct ScalarForce {
    amount: Scalar,
}
const SCALAR_FORCE_WORDS = 1u;
fn load_scalar_force(at: u32) -> ScalarForce { let w0 = param_table[at + 0u]; return ScalarForce(Scalar(bitcast<f32>(w0.x), bitcast<f32>(w0.y), w0.z, w0.w)); }

struct DragForce {
    wind: Vector,
    rate: Scalar,
    // The share of the scene's wind that is added to `wind`.
    scene_wind: Scalar,
}
const DRAG_FORCE_WORDS = 5u;
fn load_drag_force(at: u32) -> DragForce { let w0 = param_table[at + 0u]; let w1 = param_table[at + 1u]; let w2 = param_table[at + 2u]; let w3 = param_table[at + 3u]; let w4 = param_table[at + 4u]; return DragForce(Vector(Scalar(bitcast<f32>(w0.x), bitcast<f32>(w0.y), w0.z, w0.w), Scalar(bitcast<f32>(w1.x), bitcast<f32>(w1.y), w1.z, w1.w), Scalar(bitcast<f32>(w2.x), bitcast<f32>(w2.y), w2.z, w2.w)), Scalar(bitcast<f32>(w3.x), bitcast<f32>(w3.y), w3.z, w3.w), Scalar(bitcast<f32>(w4.x), bitcast<f32>(w4.y), w4.z, w4.w)); }

struct SteerForce {
    rate: Scalar,
    // The way that the particle points, in its own axes.
    forward: vec3f,
}
const STEER_FORCE_WORDS = 2u;
fn load_steer_force(at: u32) -> SteerForce { let w0 = param_table[at + 0u]; let w1 = param_table[at + 1u]; return SteerForce(Scalar(bitcast<f32>(w0.x), bitcast<f32>(w0.y), w0.z, w0.w), bitcast<vec3f>(w1.xyz)); }

struct PathForce {
    start: Scalar,
    speed: Scalar,
    // Where the path is, in words from the emitter's inputs.
    path: u32,
    // Without a speed, a particle goes the whole length in its lifetime.
    has_speed: u32,
}
const PATH_FORCE_WORDS = 3u;
fn load_path_force(at: u32) -> PathForce { let w0 = param_table[at + 0u]; let w1 = param_table[at + 1u]; let w2 = param_table[at + 2u]; return PathForce(Scalar(bitcast<f32>(w0.x), bitcast<f32>(w0.y), w0.z, w0.w), Scalar(bitcast<f32>(w1.x), bitcast<f32>(w1.y), w1.z, w1.w), w2.x, w2.y); }

// Jitter, or a spiral.
struct WobbleForce {
    distance: Scalar,
    // New random points a second, or turns a second.
    rate: Scalar,
    // For jitter: the world's axes, or the effect's if its particles turn with those.
    axes: u32,
}
const WOBBLE_FORCE_WORDS = 3u;
fn load_wobble_force(at: u32) -> WobbleForce { let w0 = param_table[at + 0u]; let w1 = param_table[at + 1u]; let w2 = param_table[at + 2u]; return WobbleForce(Scalar(bitcast<f32>(w0.x), bitcast<f32>(w0.y), w0.z, w0.w), Scalar(bitcast<f32>(w1.x), bitcast<f32>(w1.y), w1.z, w1.w), w2.x); }

struct VortexForce {
    // The accelerations around the axis, towards it and along it.
    strength: Scalar,
    pull: Scalar,
    lift: Scalar,
    centre: vec3f,
    // The slot of an expression that stands for `centre`, or 0.
    centre_slot: u32,
    // One over the distance at which it has faded out, or 0 if it doesn't fade.
    inverse_radius: f32,
    axis: vec3f,
}
const VORTEX_FORCE_WORDS = 5u;
fn load_vortex_force(at: u32) -> VortexForce { let w0 = param_table[at + 0u]; let w1 = param_table[at + 1u]; let w2 = param_table[at + 2u]; let w3 = param_table[at + 3u]; let w4 = param_table[at + 4u]; return VortexForce(Scalar(bitcast<f32>(w0.x), bitcast<f32>(w0.y), w0.z, w0.w), Scalar(bitcast<f32>(w1.x), bitcast<f32>(w1.y), w1.z, w1.w), Scalar(bitcast<f32>(w2.x), bitcast<f32>(w2.y), w2.z, w2.w), bitcast<vec3f>(w3.xyz), w3.w, bitcast<f32>(w4.x), bitcast<vec3f>(w4.yzw)); }

const GOAL_POINT = 0u;
const GOAL_LINE = 1u;
const GOAL_EMITTER = 2u;
const GOAL_TARGET = 3u;

struct AttractForce {
    // The acceleration towards the goal.
    strength: Scalar,
    // The speed at which particles are moved towards it.
    speed: Scalar,
    // Turns a second about `axis`.
    orbit: Scalar,
    point: vec3f,
    // The slot of an expression that stands for `point`, or 0.
    point_slot: u32,
    // One of `GOAL_`.
    goal: u32,
    // For a line this goes from its start to its end. Otherwise it is a unit vector.
    axis: vec3f,
    // The distance at which a particle has arrived.
    radius: f32,
    // One over the distance within which particles shrink, or 0.
    inverse_shrink: f32,
    // Whether particles hurry to arrive by the end of their lives.
    arrives: u32,
    kills: u32,
}
const ATTRACT_FORCE_WORDS = 6u;
fn load_attract_force(at: u32) -> AttractForce { let w0 = param_table[at + 0u]; let w1 = param_table[at + 1u]; let w2 = param_table[at + 2u]; let w3 = param_table[at + 3u]; let w4 = param_table[at + 4u]; let w5 = param_table[at + 5u]; return AttractForce(Scalar(bitcast<f32>(w0.x), bitcast<f32>(w0.y), w0.z, w0.w), Scalar(bitcast<f32>(w1.x), bitcast<f32>(w1.y), w1.z, w1.w), Scalar(bitcast<f32>(w2.x), bitcast<f32>(w2.y), w2.z, w2.w), bitcast<vec3f>(w3.xyz), w3.w, w4.x, bitcast<vec3f>(w4.yzw), bitcast<f32>(w5.x), bitcast<f32>(w5.y), w5.z, w5.w); }

struct TurbulenceForce {
    // Lattice cells a step, in 12.20 fixed point.
    scroll: vec3u,
    // Patterns a step, in 12.20 fixed point.
    evolve: u32,
    strength: Scalar,
    frequency: f32,
    // The first octave's weight, such that the sum of all has unit strength.
    gain: f32,
    roughness: f32,
    octaves: u32,
    seed: u32,
}
const TURBULENCE_FORCE_WORDS = 4u;
fn load_turbulence_force(at: u32) -> TurbulenceForce { let w0 = param_table[at + 0u]; let w1 = param_table[at + 1u]; let w2 = param_table[at + 2u]; let w3 = param_table[at + 3u]; return TurbulenceForce(w0.xyz, w0.w, Scalar(bitcast<f32>(w1.x), bitcast<f32>(w1.y), w1.z, w1.w), bitcast<f32>(w2.x), bitcast<f32>(w2.y), bitcast<f32>(w2.z), w2.w, w3.x); }

const EDGE_ZERO = 0u;
const EDGE_FADE = 1u;
const EDGE_CLAMP = 2u;
const EDGE_TILE = 3u;

struct FieldForce {
    // Takes a point from the effect's space to voxels.
    to_grid: Affine,
    // Takes the field's vectors to the effect's space.
    to_effect: Affine,
    size: vec3f,
    // Where its vectors are in the grid data.
    first_cell: u32,
    inverse_size: vec3f,
    // The tightness as a drag rate. It is negative if the tightness varies.
    drag_rate: f32,
    strength: Scalar,
    tightness: Scalar,
    // One of `EDGE_` for each axis.
    edges: vec3u,
}
const FIELD_FORCE_WORDS = 13u;
fn load_field_force(at: u32) -> FieldForce { let w0 = param_table[at + 0u]; let w1 = param_table[at + 1u]; let w2 = param_table[at + 2u]; let w3 = param_table[at + 3u]; let w4 = param_table[at + 4u]; let w5 = param_table[at + 5u]; let w6 = param_table[at + 6u]; let w7 = param_table[at + 7u]; let w8 = param_table[at + 8u]; let w9 = param_table[at + 9u]; let w10 = param_table[at + 10u]; let w11 = param_table[at + 11u]; let w12 = param_table[at + 12u]; return FieldForce(Affine(bitcast<vec3f>(w0.xyz), bitcast<vec3f>(w1.xyz), bitcast<vec3f>(w2.xyz), bitcast<vec3f>(w3.xyz)), Affine(bitcast<vec3f>(w4.xyz), bitcast<vec3f>(w5.xyz), bitcast<vec3f>(w6.xyz), bitcast<vec3f>(w7.xyz)), bitcast<vec3f>(w8.xyz), w8.w, bitcast<vec3f>(w9.xyz), bitcast<f32>(w9.w), Scalar(bitcast<f32>(w10.x), bitcast<f32>(w10.y), w10.z, w10.w), Scalar(bitcast<f32>(w11.x), bitcast<f32>(w11.y), w11.z, w11.w), w12.xyz); }

const ZONE_WIND = 0u;
const ZONE_GRAVITY = 1u;
const ZONE_FIELD = 2u;

// A force that an emitter exerts on the particles of other instances.
struct Zone {
    point: vec3f,
    kind: u32,
    vector: vec3f,
    // How much is added to `vector` in the direction away from `point`.
    outward: f32,
    strength: Scalar,
    inverse_radius: f32,
    // Where its `FieldForce` is in the parameter table.
    field: u32,
}
