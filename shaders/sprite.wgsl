// What a view makes of a particle, and which pixels it covers. The quads, the compute rasteriser
// and the CPU reference all go by these functions, and so cover the same pixels.

// `src/scene/lens.rs` says what each field means.
struct Lens {
    to_view: mat3x3f,
    pixel_scale: vec2f,
    pixel_shift: vec2f,
    pixel_offset: vec2f,
    viewport: vec2f,
    depth_row: vec4f,
    split: vec4f,
    w_row: vec2f,
    origin: vec2u,
    size_scale: f32,
    forward: f32,
    is_reversed: u32,
    encodes_srgb: u32,
    entries: u32,
    group_bits: u32,
    light_group: u32,
    casts_shadows: u32,
    fog_color: vec3f,
    fog: u32,
    fog_start: f32,
    fog_density: f32,
    fill_budget: f32,
    is_multisampled: u32,
}

const FOG_NONE = 0u;
const FOG_LINEAR = 1u;
const FOG_EXPONENTIAL = 2u;
const FOG_SQUARED = 3u;

@group(0) @binding(0) var<uniform> lens: Lens;

// In view space. The fields are scalars so that it packs into 24 bytes.
struct Sprite {
    x: f32,
    y: f32,
    z: f32,
    radius: f32,
    red_green: u32,
    blue_alpha: u32,
}

struct PageHead {
    material: Material,
    role: u32,
    group: u32,
    first_card: u32,
}

struct SpritePage {
    head: PageHead,
    sprites: array<Sprite, PAGE_SIZE>,
}

// Sort keys, which run from what is drawn first to what is drawn last.
const KEY_NOT_DRAWN = 0xffffffffu;

fn depth_key(z: f32) -> u32 {
    let bits = bitcast<u32>(z * lens.forward);
    let is_negative = bits > 0x80000000u;
    return select(0x7fffffffu - (bits & 0x7fffffffu), bits, is_negative);
}

// A view with several draws gives up the last bits of depth to keep them apart.
fn key_in(group: u32, z: f32) -> u32 {
    return min(((group << (31u - lens.group_bits)) << 1u) | (depth_key(z) >> lens.group_bits), KEY_NOT_DRAWN - 1u);
}

// A sprite on the screen, in pixels from the viewport's top left.
struct Footprint {
    centre: vec2f,
    radius: vec2f,
    inverse_w: f32,
}

fn project(centre: vec3f, radius: f32) -> Footprint {
    let inverse_w = 1.0 / (lens.w_row.x * centre.z + lens.w_row.y);
    let scaled = lens.pixel_scale * centre.xy + lens.pixel_shift * centre.z + lens.pixel_offset;
    return Footprint(scaled * inverse_w, abs(lens.pixel_scale) * (radius * inverse_w), inverse_w);
}

// Moves an edge into the viewport and onto an odd multiple of 1/256 pixel. Rasterisers hold those
// exactly, and none is a pixel's centre, where their rules for ties differ.
fn snap(edge: vec2f) -> vec2f {
    return (clamp(floor(edge * 128.0), vec2f(0.0), lens.viewport * 128.0 - 1.0) + 0.5) * 0.0078125;
}

fn plane_at(plane: vec4f, point: vec3f) -> f32 {
    return inner(plane.xyz, point) + plane.w;
}

// How much of a pixel a mask covers. `place` is -1..1 across the sprite, `radius` in pixels.
fn mask_at(mask: u32, place: vec2f, radius: f32) -> f32 {
    let squared = place.x * place.x + place.y * place.y;
    let soft = max(1.0 - squared, 0.0);
    let circle = saturate((1.0 - sqrt(squared)) * radius + 0.5);
    return select(select(1.0, circle, mask == MASK_CIRCLE), soft * soft, mask == MASK_SOFT);
}

// How much of a point's own colour comes through the fog.
fn clarity_at(point: vec3f) -> f32 {
    let away = select(point.z * lens.forward, length(point), lens.w_row.x != 0.0) / (2.0 * lens.size_scale);
    let thickness = max(away - lens.fog_start, 0.0) * lens.fog_density;
    return select(exp(-select(thickness, thickness * thickness, lens.fog == FOG_SQUARED)), saturate(1.0 - thickness), lens.fog == FOG_LINEAR);
}

fn encode_srgb(linear: vec3f) -> vec3f {
    let curved = 1.055 * pow(linear, vec3f(0.41666666)) - 0.055;
    return select(curved, linear * 12.92, linear <= vec3f(0.0031308));
}
