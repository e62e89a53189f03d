// Generated from `src/shared/layout/tables.rs` by `tools/generate`.
import package::common::bindings::{grid_data, param_table, pass_data};
import package::common::packing::{stored_bits};

// Every random number is a hash of a particle's identity and a channel. A channel's number is
// part of what a seed means, so none may change. Values have their channels in their `Scalar`.
const CHANNEL_LIFETIME = 1u;
const CHANNEL_SIZE = 2u;
const CHANNEL_COLOR = 3u;
const CHANNEL_SPEED = 4u;
const CHANNEL_SHAPE_A = 5u;
const CHANNEL_SHAPE_B = 6u;
const CHANNEL_SHAPE_C = 7u;
const CHANNEL_SHAPE_FACE = 8u;
const CHANNEL_CONE_TILT = 9u;
const CHANNEL_CONE_TURN = 10u;
const CHANNEL_SIDE = 11u;
const CHANNEL_DITHER = 12u;
const CHANNEL_SHAPE_KEEP = 13u;
const CHANNEL_REVERSE = 14u;
const CHANNEL_COLLIDES = 15u;
const CHANNEL_CHILD_COUNT = 16u;
const CHANNEL_CHILD_DELAY = 17u;
const CHANNEL_CHANCE = 18u;
const CHANNEL_VARIANT = 19u;
const CHANNEL_FLIP = 20u;
// An author's WGSL has the channels from this one on.
const CHANNEL_CUSTOM = 0x10000u;

// Expressions read and write numbered slots, of one float each and four to a word. The first
// ones are a particle's state.
const SLOT_POSITION = 0u;
const SLOT_AGE = 3u;
const SLOT_VELOCITY = 4u;
const SLOT_LIFE = 7u;
const SLOT_LIFETIME = 8u;
const SLOT_TIME = 9u;
const SLOT_DT = 10u;
const FIRST_ATTRIBUTE_SLOT = 12u;
// The results that a particle stores, since views need them or they must not change.
const FIRST_STORED_SLOT = 24u;
// The results that last for one birth or one step.
const FIRST_RESULT_SLOT = 32u;
// An instance's inputs: its parameters, and the results that the host works out from them.
const FIRST_INPUT_SLOT = 64u;

// When expressions are evaluated.
// At a birth: before the particle has a position, before it has a velocity, and after that.
const STAGE_UNPLACED = 0u;
const STAGE_PLACED = 1u;
const STAGE_LAUNCHED = 2u;
// After an author's `initialize`.
const STAGE_BORN = 3u;
// Halfway through a step, and at its end.
const STAGE_FLYING = 4u;
const STAGE_FLOWN = 5u;
const STAGE_HOST = 6u;

// The columns of a transform.
struct Affine {
    x: vec3f,
    y: vec3f,
    z: vec3f,
    origin: vec3f,
}
const AFFINE_WORDS = 4u;
fn load_affine(at: u32) -> Affine { let w0 = pass_data[at + 0u]; let w1 = pass_data[at + 1u]; let w2 = pass_data[at + 2u]; let w3 = pass_data[at + 3u]; return Affine(bitcast<vec3f>(w0.xyz), bitcast<vec3f>(w1.xyz), bitcast<vec3f>(w2.xyz), bitcast<vec3f>(w3.xyz)); }

// A setting that is sampled from a range for each particle, and multiplied by curves.
struct Scalar {
    least: f32,
    span: f32,
    channel: u32,
    // Where its `Variation` is in the parameter table. The one at 0 changes nothing.
    variation: u32,
}

struct Vector {
    x: Scalar,
    y: Scalar,
    z: Scalar,
}

// A run of pieces in the parameter table, and the times of its first and last key.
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

// How a value is sampled from its range. All zeros means once, and at random.
struct SamplingRule {
    // Whether the particles of a burst are spread evenly over the range.
    is_even: u32,
    // The least and greatest number of bursts in an even sweep. Negative ones sweep backwards.
    cycle: array<i32, 2>,
    // How many times a second it is sampled anew.
    flicker: f32,
}

struct Variation {
    curves: Curves,
    rule: SamplingRule,
    // The slot of the expression that multiplies it, or 0.
    slot: u32,
}
const VARIATION_WORDS = 4u;
fn load_variation(at: u32) -> Variation { let w0 = param_table[at + 0u]; let w1 = param_table[at + 1u]; let w2 = param_table[at + 2u]; let w3 = param_table[at + 3u]; return Variation(Curves(Curve(w0.x, w0.y, bitcast<f32>(w0.z), bitcast<f32>(w0.w)), Curve(w1.x, w1.y, bitcast<f32>(w1.z), bitcast<f32>(w1.w))), SamplingRule(w2.x, array<i32, 2>(bitcast<i32>(w2.y), bitcast<i32>(w2.z)), bitcast<f32>(w2.w)), w3.x); }

// One cubic piece of a curve of numbers.
struct CurvePiece {
    // For the powers 0 to 3 of the time since `start`.
    coefficients: vec4f,
    start: f32,
    // The area under the curve before `start`.
    area: f32,
}
const CURVE_PIECE_WORDS = 2u;
fn load_curve_piece(at: u32) -> CurvePiece { let w0 = param_table[at + 0u]; let w1 = param_table[at + 1u]; return CurvePiece(bitcast<vec4f>(w0.xyzw), bitcast<f32>(w1.x), bitcast<f32>(w1.y)); }

// One piece of a colour ramp. Its `RampBend` follows it.
struct RampPiece {
    value: vec4f,
    slope: vec4f,
    start: f32,
    // Most pieces are straight, and their bend needn't be loaded.
    is_curved: u32,
}
const RAMP_PIECE_WORDS = 3u;
fn load_ramp_piece(at: u32) -> RampPiece { let w0 = param_table[at + 0u]; let w1 = param_table[at + 1u]; let w2 = param_table[at + 2u]; return RampPiece(bitcast<vec4f>(w0.xyzw), bitcast<vec4f>(w1.xyzw), bitcast<f32>(w2.x), w2.y); }

struct RampBend {
    quadratic: vec4f,
    cubic: vec4f,
}
const RAMP_BEND_WORDS = 2u;
fn load_ramp_bend(at: u32) -> RampBend { let w0 = param_table[at + 0u]; let w1 = param_table[at + 1u]; return RampBend(bitcast<vec4f>(w0.xyzw), bitcast<vec4f>(w1.xyzw)); }

// A vertex, edge or triangle of a mesh, on which particles are born.
struct Site {
    corner: vec3f,
    // The share of births that fall on this site and those before it.
    cumulative_share: f32,
    // The edges from `corner`. A vertex has neither, and an edge has only the first.
    u: vec3f,
    // These three are like `cumulative_share`, but count only a site's part along one axis.
    cumulative_x: f32,
    v: vec3f,
    cumulative_y: f32,
    // A normal has a length of 1. Any other direction, which stretches with the mesh, has 2.
    outward: vec3f,
    cumulative_z: f32,
}
const SITE_WORDS = 4u;
fn pack_site(value: Site) -> array<vec4u, 4> { return array(vec4u(stored_bits(value.corner.x), stored_bits(value.corner.y), stored_bits(value.corner.z), stored_bits(value.cumulative_share)), vec4u(stored_bits(value.u.x), stored_bits(value.u.y), stored_bits(value.u.z), stored_bits(value.cumulative_x)), vec4u(stored_bits(value.v.x), stored_bits(value.v.y), stored_bits(value.v.z), stored_bits(value.cumulative_y)), vec4u(stored_bits(value.outward.x), stored_bits(value.outward.y), stored_bits(value.outward.z), stored_bits(value.cumulative_z))); }
fn unpack_site(w0: vec4u, w1: vec4u, w2: vec4u, w3: vec4u) -> Site { return Site(bitcast<vec3f>(w0.xyz), bitcast<f32>(w0.w), bitcast<vec3f>(w1.xyz), bitcast<f32>(w1.w), bitcast<vec3f>(w2.xyz), bitcast<f32>(w2.w), bitcast<vec3f>(w3.xyz), bitcast<f32>(w3.w)); }

// The triangle that a site belongs to. These follow the sites of a mesh that has colours or
// deforms, and are followed by a `VertexLook` for each vertex if it has colours.
struct SiteLink {
    // The numbers of its vertices, the site's corner first, and then the end of its edge.
    vertices: vec3f,
    // The site's outward direction in the axes of `axes_of_triangle`.
    outward: vec4f,
}
const SITE_LINK_WORDS = 2u;
fn pack_site_link(value: SiteLink) -> array<vec4u, 2> { return array(vec4u(stored_bits(value.vertices.x), stored_bits(value.vertices.y), stored_bits(value.vertices.z), 0u), vec4u(stored_bits(value.outward.x), stored_bits(value.outward.y), stored_bits(value.outward.z), stored_bits(value.outward.w))); }
fn unpack_site_link(w0: vec4u, w1: vec4u) -> SiteLink { return SiteLink(bitcast<vec3f>(w0.xyz), bitcast<vec4f>(w1.xyzw)); }

struct VertexLook {
    color: vec4f,
    uv: vec4f,
}
const VERTEX_LOOK_WORDS = 2u;
fn pack_vertex_look(value: VertexLook) -> array<vec4u, 2> { return array(vec4u(stored_bits(value.color.x), stored_bits(value.color.y), stored_bits(value.color.z), stored_bits(value.color.w)), vec4u(stored_bits(value.uv.x), stored_bits(value.uv.y), stored_bits(value.uv.z), stored_bits(value.uv.w))); }
fn unpack_vertex_look(w0: vec4u, w1: vec4u) -> VertexLook { return VertexLook(bitcast<vec4f>(w0.xyzw), bitcast<vec4f>(w1.xyzw)); }

// A path among an emitter's inputs is one word with its length, whether it is closed and
// whether it is smooth. Evenly spaced points follow, with one more beyond each end.
const PATH_SEGMENTS = 128u;
const PATH_WORDS = 132u;

// How far what a tile shows reaches from its centre, where its edges are at 1. Y is up.
struct TileOutline {
    // Along X, Y, -X and -Y.
    sides: vec4f,
    // The greatest X - Y, X + Y, -X + Y and -X - Y.
    corners: vec4f,
}
const TILE_OUTLINE_WORDS = 2u;
fn load_tile_outline(at: u32) -> TileOutline { let w0 = grid_data[at + 0u]; let w1 = grid_data[at + 1u]; return TileOutline(bitcast<vec4f>(w0.xyzw), bitcast<vec4f>(w1.xyzw)); }

// One piece of a mesh that is drawn. Its numbers are whole, but stored as floats.
struct MeshPiece {
    // Where its vertices are, in words from the mesh's first piece.
    first_word: f32,
    vertices: f32,
}
const MESH_PIECE_WORDS = 1u;
fn load_mesh_piece(at: u32) -> MeshPiece { let w0 = grid_data[at + 0u]; return MeshPiece(bitcast<f32>(w0.x), bitcast<f32>(w0.y)); }

struct MeshVertex {
    position: vec3f,
    u: f32,
    normal: vec3f,
    v: f32,
    tangent: vec3f,
    handedness: f32,
    color: vec4f,
}
const MESH_VERTEX_WORDS = 4u;
fn load_mesh_vertex(at: u32) -> MeshVertex { let w0 = grid_data[at + 0u]; let w1 = grid_data[at + 1u]; let w2 = grid_data[at + 2u]; let w3 = grid_data[at + 3u]; return MeshVertex(bitcast<vec3f>(w0.xyz), bitcast<f32>(w0.w), bitcast<vec3f>(w1.xyz), bitcast<f32>(w1.w), bitcast<vec3f>(w2.xyz), bitcast<f32>(w2.w), bitcast<vec4f>(w3.xyzw)); }
