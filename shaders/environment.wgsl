// The host's scene around a view, in view space. `src/scene/environment.rs` says what each field means.

const MOST_LAMPS = 64u;

struct Lamp {
    position: vec3f,
    reach: f32,
    color: vec3f,
    is_shadowed: u32,
}

struct Environment {
    to_world: Affine,
    to_shadow: array<vec4f, 4>,
    ambient: array<vec4f, 6>,
    shadow_size: vec2f,
    shadow_origin: vec2u,
    shadow_slope: f32,
    lamp_count: u32,
    depth_samples: u32,
    has_color: u32,
    most_lights: u32,
    lamps: array<Lamp, MOST_LAMPS>,
}
