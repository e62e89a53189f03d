// Generated from `src/shared/layout/draw.rs` by `tools/generate`.
import package::shared::tables::{Affine};

// An instance of a draw is a run of this many quads. An index buffer for every quad would
// be as large as the sprites, and instances of one quad leave most of a GPU idle. Longer
// runs gain a GPU nothing, and cost a software adapter a third more.
const QUADS_PER_INSTANCE = 128u;
// A view may have so many of each kind.
const MAX_LIGHTS = 64u;
const MAX_SHADOWED_LIGHTS = 16u;
const MAX_SHADOW_MAPS = 48u;
// The first map's layer is bound by itself, which suits every back end. Two arrays are bound besides.
const SHADOW_TEXTURES = 3u;
// The nodes along a cell of the light map, and the cells in a row of that.
const LIGHT_CELL_SIDE = 8u;
const LIGHT_MAP_COLUMNS = 128u;

// The indirect arguments of one draw group, which is a run of the sorted order. A mesh has no
// indices, and its draw reads the first four fields as its own arguments.
struct Draw {
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    base_vertex: u32,
    first_instance: u32,
    // The part of the order that is drawn.
    first_sprite: u32,
    sprites: u32,
    // The host writes how many indices each sprite takes, and how many sprites make an instance.
    corners: u32,
    run: u32,
}

struct DrawUniforms {
    // Which side of the view's split is drawn: 1 for the near, -1 for the far, 0 for both.
    side: f32,
    group: u32,
}

// A part of a billboard's grid in the light map.
struct LightCell {
    // A bit for each point light that reaches it.
    lights: vec2u,
    primitive: u32,
    // Its column in the grid, and in the next byte its row.
    place: u32,
}

// What culling must know of the target.
struct TargetUniforms {
    // Whether its colour has fewer bits than whole floats.
    is_coarse: u32,
    // The samples of the depth that splats are tested against.
    depth_samples: u32,
}

// One of the host's lights, in view space.
struct HostLight {
    // For a directional light, the direction towards it.
    position: vec3f,
    // In metres. It is 0 for a directional light.
    reach: f32,
    color: vec3f,
    // Its first shadow map in the low half, and the end of them in the high.
    maps: u32,
    // A plane that gives the root of a spot's strength, from the direction towards the light.
    cone: vec4f,
}

// A cascade, a face of a cube, or all of a light's shadow.
struct ShadowMap {
    // The rows that give its texel, its depth and its w.
    rows: array<vec4f, 4>,
    size: vec2f,
    origin: vec2f,
    // One over the size of its texture.
    texel_size: vec2f,
    // One over the bias, negative for reversed depth.
    slope: f32,
    // Which of the `SHADOW_TEXTURES` it is in, and from bit 8 its layer. On the CPU, where its depths begin.
    place: u32,
}

// The host's scene around a view, in view space.
struct Environment {
    to_world: Affine,
    ambient: array<vec4f, 6>,
    // One over the size of each atlas and of the light map. Asking
    // a texture for it would slow every pixel.
    texel_sizes: array<vec4f, 4>,
    // For motion vectors: the rows that give a point's UV times w, and its w, now and a frame ago.
    to_uv: array<vec4f, 3>,
    to_previous_uv: array<vec4f, 3>,
    // Whether all shadow maps can be read in `prepare`.
    is_shadow_finished: u32,
    shadowed_count: u32,
    sun_count: u32,
    lamp_count: u32,
    // The samples of the host's depth, or 0 if there is none to read.
    depth_samples: u32,
    has_color: u32,
    // How many lights the host's list of particle lights has room for.
    list_capacity: u32,
    // How many cells soft billboards share for their light. It is 0 if all are lit by the pixel.
    light_cells: u32,
    motion_threshold: f32,
    // The directional lights, the point and spot lights, and those of any kind that have shadow maps.
    suns: array<HostLight, 64>,
    lamps: array<HostLight, 64>,
    shadowed: array<HostLight, 16>,
    shadow_maps: array<ShadowMap, 48>,
}
