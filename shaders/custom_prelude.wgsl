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
