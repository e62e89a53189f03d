// What goes from a primitive's corners to its pixels. Every number that is passed on costs small
// primitives time, so `src/gpu/varyings.rs` fills these in for each pipeline with only those members
// of `Corner` that its pixels read.

import package::shared::material::MaterialFlags;
import package::draw::texture::Lookup;

// Members before `color` are interpolated, and so are those before `row` if there are ribbons or
// meshes. With everything in use they must fit the 15 locations that all devices have.
struct Corner {
    position: vec4f,
    // The offset from the primitive's centre along its two axes, and that at which it has faded out.
    offset: vec2f,
    reach: vec2f,
    in_view: vec3f,

    color: vec4f,
    fade: f32,
    // The texture coordinate along a ribbon or a mesh.
    along: f32,
    // Only ribbons have these: see `ribbon.wesl`. `ends` are the distances from their two ends.
    half_width: f32,
    weight: f32,
    times: vec2f,
    ends: vec2f,
    right: vec3f,
    up: vec3f,
    normal: vec3f,

    row: u32,
    identity: u32,
    flags: MaterialFlags,
    // The pixels in a unit of offset, times w.
    density: vec2f,
    // The least and the greatest `along` of a ribbon's segment.
    span: vec2f,
    // The column and the row of two tiles, a byte each.
    tiles: u32,
    texture: Lookup,
    normals: Lookup,
    // See `clip_at`.
    clip: vec3f,
    softness: f32,
    // A bit for each of the host's point lights that may reach it, or else its grid in the light map.
    lights: vec2u,
    // Pairs of short floats. `glow` is additive and emissive, `gains` diffuse and ambient, and
    // `roundness` curvature and backlight.
    glow: u32,
    life_and_blend: u32,
    gains: u32,
    roundness: u32,
    // Where its `material_values` are.
    values: u32,
    // Its index among the view's listed slots.
    slot: u32,
}

// These bits of `flags.y` are no material's. The first marks a billboard that is clear all round, and so large
// that its mask is sampled evenly. Its pixels needn't know how large they are.
const HAS_NO_EDGES = 0x80000000u;
const HAS_LIGHT_GRID = 0x40000000u;

struct Varyings {
    @builtin(position) position: vec4f,
}

fn pack_corner(corner: Corner) -> Varyings {
    var varyings: Varyings;
    varyings.position = corner.position;
    return varyings;
}

fn unpack_corner(varyings: Varyings) -> Corner {
    var unpacked: Corner;
    return unpacked;
}
