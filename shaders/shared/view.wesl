// Generated from `src/shared/layout/view.rs` by `tools/generate`.
import package::common::bindings::{pass_data};
import package::shared::material::{Material};
import package::shared::step::{EmitterState, Rebase};
import package::shared::tables::{Affine};

const FOG_NONE = 0u;
const FOG_LINEAR = 1u;
const FOG_EXPONENTIAL = 2u;
const FOG_SQUARED = 3u;

// A camera. For a point `p` in view space, `w = w_row · (p.z, 1)`. The point's pixel is
// `(pixel_scale * p.xy + pixel_shift * p.z + pixel_offset) / w`, and its depth is
// `depth_row · (p, 1) / w`.
struct ViewUniforms {
    // The translation is left out, since each job has it in its origin.
    to_view: mat3x3f,
    pixel_scale: vec2f,
    pixel_shift: vec2f,
    pixel_offset: vec2f,
    viewport: vec2f,
    depth_row: vec4f,
    // A plane in view space that is positive on the near side.
    split: vec4f,
    w_row: vec2f,
    // The viewport's corner in the host's textures.
    origin: vec2u,
    // Takes a sprite's size to its radius in view space.
    size_scale: f32,
    // The sign of z in front of the camera.
    forward: f32,
    is_reversed: u32,
    encodes_srgb: u32,
    // How many top bits of a sort key hold the draw group, and which group the lights are.
    group_bits: u32,
    light_group: u32,
    casts_shadows: u32,
    // The first primitive of the bank that a kernel is run for.
    first_primitive: u32,
    fog_color: vec3f,
    fog: u32,
    fog_start: f32,
    fog_density: f32,
    // In pixels. It is negative if there is no budget.
    fill_budget: f32,
    is_multisampled: u32,
    // The nearest of the view's slices. What lies beyond it isn't rasterised in compute.
    nearest_slice: f32,
    // The side of the pattern that translucent casters are dithered with, which is 4 or 1.
    shadow_dither: u32,
}

// One emitter instance as it is shown.
struct DrawJob {
    // Its state at the end of the last step.
    emitter: EmitterState,
    tint: vec4f,
    // The instance's anchor in view space.
    origin: vec3f,
    // How far the time shown is behind the emitter's clock.
    lag: u32,
    // In local space: how the emitter has moved since the step, if `is_carried`.
    carry: Rebase,
    // The index of its instance among those listed.
    owner: u32,
    is_carried: u32,
    role: u32,
    // Which of the view's draws it is in.
    group: u32,
    // Takes the effect's space to the anchor's. Only jobs with primitives have it.
    pose: Affine,
    // The emitter's position, and whether a ribbon goes on to it.
    home: vec3f,
    is_tied: u32,
    // For a sub-emitter's ribbons, as in `ParentLink`. `parent` is `NEVER` if it isn't listed.
    parent: u32,
    first_parent: u32,
    first_in_group: u32,
    // It is 0 for any other emitter.
    slots_per_parent: u32,
    first_primitive: u32,
    // The resolution that it is drawn at, as a share of the view's.
    resolution: f32,
    // Where its `RibbonParams` and its `TieRange` are in the pass's data, if it has them.
    ribbon: u32,
    ties: u32,
    // The instance's clock, in seconds.
    time: f32,
    // Where its slots' `material_values` begin.
    first_values: u32,
    // Whether the next job has its faces.
    has_faces: u32,
    // Where its `FrameMotion` is in the pass's data, if the view has motion vectors.
    motion: u32,
}

// What a job's particles have been through since the last frame, besides their own flight.
struct FrameMotion {
    // Undoes the carry of local space.
    back: Affine,
    seconds: f32,
}
const FRAME_MOTION_WORDS = 5u;
fn load_frame_motion(at: u32) -> FrameMotion { let w0 = pass_data[at + 0u]; let w1 = pass_data[at + 1u]; let w2 = pass_data[at + 2u]; let w3 = pass_data[at + 3u]; let w4 = pass_data[at + 4u]; return FrameMotion(Affine(bitcast<vec3f>(w0.xyz), bitcast<vec3f>(w1.xyz), bitcast<vec3f>(w2.xyz), bitcast<vec3f>(w3.xyz)), bitcast<f32>(w4.x)); }

// What the host knows of a job's ribbons. Times are in age units.
struct RibbonParams {
    // The size of the box that its points wrap around in, or else their parents do.
    wrap_size: vec3f,
    is_parent_wrapped: u32,
    // The usual time between two points, or 0 if there is none.
    interval: u32,
    // No point gets older than this, or than `capped` while `max_count` has others replace them.
    longest: u32,
    capped: u32,
    to_origin: u32,
    // How many teleports break them. The times since those follow this record, shortest first.
    teleports: u32,
}
const RIBBON_PARAMS_WORDS = 3u;
fn load_ribbon_params(at: u32) -> RibbonParams { let w0 = pass_data[at + 0u]; let w1 = pass_data[at + 1u]; let w2 = pass_data[at + 2u]; return RibbonParams(bitcast<vec3f>(w0.xyz), w0.w, w1.x, w1.y, w1.z, w1.w, w2.x); }

// The keys that a job's slots have for breaking ties in depth, from the oldest to the youngest.
struct TieRange {
    first: u32,
    last: u32,
    // How many low bits of an age are left out.
    shift: u32,
}
const TIE_RANGE_WORDS = 1u;
fn load_tie_range(at: u32) -> TieRange { let w0 = pass_data[at + 0u]; return TieRange(w0.x, w0.y, w0.z); }

// A plain sprite in view space. Its fields are scalars so that it packs into 24 bytes. A face has its
// middle here, and in place of a colour its primitive and its own number in that.
struct Sprite {
    x: f32,
    y: f32,
    z: f32,
    radius: f32,
    // Pairs of short floats.
    red_green: u32,
    blue_alpha: u32,
}

// What the slots of one listed page have in common.
struct PageHead {
    material: Material,
    role: u32,
    group: u32,
    first_primitive: u32,
    has_faces: u32,
}

struct SpritePage {
    head: PageHead,
    sprites: array<Sprite, 64>,
}

// Anything that is not a plain sprite, in view space. The four vectors are:
//
// | Role | `a` | `b` | `c` | `d` |
// | --- | --- | --- | --- | --- |
// | Billboard | Centre | To the right edge | To the top edge | Normal |
// | Decal | Centre | To the right edge | To the top edge | To the front of its box |
// | Mesh | Origin | X | Y | Z |
// | Ribbon | Older end | From there to the edge | Newer end | From there to the edge |
// | Tube | Older end | Its direction there, as long as its radius | Newer end | Likewise |
// | Light | Position | Colour | Radius in metres | |
struct Primitive {
    a: vec3f,
    row: u32,
    b: vec3f,
    key: u32,
    c: vec3f,
    identity: u32,
    d: vec3f,
    // This frame's tile in the low half, and the next frame's in the high.
    tiles: u32,
    // The colour at each end, as short floats.
    colors: vec4u,
    // A ribbon with curves has their two times at each end.
    times: vec4f,
    // Pixels times w in half a texture. For a ribbon, its width before any curves at each end,
    // as a share of the segment's, with the margin there in the low bits.
    density: vec2f,
    // A ribbon's texture coordinate at each end, a mesh's piece and its reach in its longest axis, or a billboard's first
    // cell in the light map and its columns and rows of those.
    along: vec2f,
    // Pairs of short floats: the fade at each end; additive and emissive; and the share of
    // life that is over, with the next frame's weight.
    fades: u32,
    glow: u32,
    life_and_blend: u32,
    // Where its `material_values` are.
    values: u32,
}

// The most segments of a ribbon that are merged into one.
const MAX_MERGED_SEGMENTS = 8u;
// A segment's margin is how far its ribbon goes on beyond it, in steps of which this many
// make half a pixel. It is a mask of low bits, and no margin counts further.
const FULL_MARGIN = 15u;
// A view's primitives lie in up to this many buffers, called banks. That is enough for one
// to each particle of a full pool.
const MAX_BANKS = 3u;
// The occlusion grid has this many cells along each side of the viewport.
const OCCLUSION_SIDE = 32u;
// Splats are cleared and resolved in square tiles of this many pixels, wherever there are any.
const SPLAT_TILE = 32u;
const MAX_SPLAT_TILES = 16384u;
// The fill budget's histogram has eight buckets to each doubling of the cost, from 1/16.
const FILL_BUCKETS = 320u;
const FIRST_BUCKET = 984u;
// The sort key of a slot that isn't drawn. Other keys run from the first drawn to the last.
const KEY_NOT_DRAWN = 0xffffffffu;
// The keys that a workgroup of the tiled sort takes.
const TILE_SIZE = 2048u;
// The invocations in a workgroup of the sort by runs.
const RUN_GROUP = 8u;
const GATHER_GROUP = 256u;

// One pass of the radix sort.
struct SortPass {
    shift: u32,
    digit_mask: u32,
    // How many keys there are before compaction.
    slots: u32,
    // The keys in one block, and how many blocks `slots` makes.
    block_size: u32,
    blocks: u32,
    is_first: u32,
    is_last: u32,
    // Only `rank_keys` reads the ties beside the keys.
    has_ties: u32,
}
