// What an author's WGSL can use. Its names and the author's all get the prefix `user_`, which keeps
// them apart from the engine's.

struct Particle {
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

fn random(particle: Particle, n: u32) -> f32 {
    return motes_random(particle.seed, n);
}

struct Pixel {
    uv: vec2f,
    color: vec4f,
    tint: vec4f,
    position: vec3f,
    age: f32,
    life: f32,
    parameters: vec4f,
    random: f32,
}

fn sample(pixel: Pixel, uv: vec2f) -> vec4f {
    return motes_sample(uv);
}
