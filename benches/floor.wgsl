// The least that a step can cost: reading and writing the same bytes as the simulation does.

struct Particle {
    position: vec3f,
    age: u32,
    velocity: vec3f,
    lifetime: u32,
    moved: vec3f,
    birth: u32,
}

@group(0) @binding(0) var<storage, read_write> particles: array<Particle>;

@compute @workgroup_size(64)
fn step(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let slot = id.y * groups.x * 64u + id.x;
    let particle = &particles[slot];
    if particle.age <= particle.lifetime - 1u {
        let moved = particle.velocity * 0.016;
        particle.position += moved;
        particle.velocity = moved + 1.0;
        particle.moved = moved;
        particle.age += 1u;
    }
}
