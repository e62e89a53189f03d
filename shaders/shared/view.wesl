// Generated from `src/shared/layout/view.rs` by `tools/generate`.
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
}

// A plain sprite in view space. Its fields are scalars so that it packs into 24 bytes.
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
    parameters: vec4f,
    // Pixels times w in half a texture. Across a ribbon, in a unit of view space.
    density: vec2f,
    // A ribbon's texture coordinate at each end, or a mesh's piece and reach.
    along: vec2f,
    // Pairs of short floats: the fade at each end; additive and emissive; and the share of
    // life that is over, with the next frame's weight.
    fades: u32,
    glow: u32,
    life_and_blend: u32,
    age: f32,
}

// The most segments of a ribbon that are merged into one.
const MAX_MERGED_SEGMENTS = 8u;
// A view's primitives lie in up to this many buffers, called banks. That is enough for one
// to each particle of a full pool.
const MAX_BANKS = 3u;
// The occlusion grid has this many cells along each side of the viewport.
const OCCLUSION_SIDE = 32u;
// The fill budget's histogram has eight buckets to each doubling of the cost, from 1/16.
const FILL_BUCKETS = 320u;
const FIRST_BUCKET = 984u;
// The sort key of a slot that isn't drawn. Other keys run from the first drawn to the last.
const KEY_NOT_DRAWN = 0xffffffffu;
// The keys that a workgroup of the tiled sort takes.
const TILE_SIZE = 2048u;
// The invocations in a workgroup of the sort by runs.
const RUN_GROUP = 8u;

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
}
