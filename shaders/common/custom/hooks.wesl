// The default hooks, which change nothing. An author's function of the same name replaces one.

import package::common::custom::prelude::{user_Particle, user_Pixel};

fn user_force(particle: user_Particle) -> vec3f {
    return vec3f(0.0);
}

fn user_initialize(particle: user_Particle) -> user_Particle {
    return particle;
}

// These two call the `fragment` and the `vertex` of whichever of a pipeline's codes has that number.
fn user_motes_shade(code: u32, pixel: user_Pixel) -> vec4f {
    return pixel.color;
}

fn user_motes_displace(code: u32, pixel: user_Pixel) -> vec3f {
    return vec3f(0.0);
}

// Stands for an emitter's expressions. `stage` is one of `STAGE_`.
fn user_motes_evaluate(stage: u32) {}

// Only a fragment function has a texture.
@if(!draw) fn motes_sample(uv: vec2f) -> vec4f {
    return vec4f(1.0);
}

// Only a step has all the slots. A draw can read some.
@if(!step && !draw) fn motes_read(slot: u32) -> f32 {
    return 0.0;
}

@if(!step) fn motes_write(slot: u32, number: f32) {}

@if(!step) fn motes_path(slot: u32, share: f32) -> vec3f {
    return vec3f(0.0);
}

@if(!step) fn motes_seed() -> u32 {
    return 0u;
}
