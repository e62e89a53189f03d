// What an author's WGSL can use. The author sees these names without `user_`. That prefix is put on
// the author's own names too, which keeps them apart from the engine's.

import package::common::random::motes_random;
@if(!draw) import package::common::custom::hooks::motes_sample;
@if(draw) import package::draw::custom::motes_sample;

struct user_Particle {
    position: vec3f,
    velocity: vec3f,
    age: f32,
    lifetime: f32,
    size: f32,
    color: vec4f,
    time: f32,
    parameters: vec4f,
    seed: u32,
}

fn user_random(particle: user_Particle, n: u32) -> f32 {
    return motes_random(particle.seed, n);
}

struct user_Pixel {
    uv: vec2f,
    color: vec4f,
    tint: vec4f,
    position: vec3f,
    age: f32,
    life: f32,
    parameters: vec4f,
    random: f32,
    normal: vec3f,
    to_camera: vec3f,
    depth: f32,
    scene_depth: f32,
    layers: array<vec4f, 6>,
}

fn user_sample(pixel: user_Pixel, uv: vec2f) -> vec4f {
    return motes_sample(uv);
}
