// Calls an author's WGSL, which works in the effect's space.

// Only a fragment function has a texture.
fn motes_sample(uv: vec2f) -> vec4f {
    return vec4f(1.0);
}

fn for_custom(row: u32, to_effect: Affine, position: vec3f, velocity: vec3f, time: f32, moment: Moment) -> user_Particle {
    var parameters: vec4f;
    for (var i = 0u; i < 4u; i++) {
        parameters[i] = evaluate(emitters[row].parameters[i], moment);
    }
    return user_Particle(
        transform_point(to_effect, position),
        transform_vector(to_effect, velocity),
        moment.life * moment.lifetime,
        moment.lifetime,
        1.0,
        vec4f(1.0),
        time,
        parameters,
        moment.identity,
    );
}

struct Initialized {
    particle: Particle,
    size: f32,
    tint: vec4f,
}

fn initialize_customly(row: u32, pose: Affine, time: f32, born: Particle, newborn: Moment) -> Initialized {
    let units_a_second = 720000.0 * (1.0 / f32(emitters[row].birth.age_unit));
    var moment = newborn;
    moment.lifetime = f32(born.lifetime) * (1.0 / units_a_second);
    let changed = user_initialize(for_custom(row, invert(pose), born.position, born.velocity, time, moment));

    var particle = born;
    particle.position = transform_point(pose, sane(changed.position));
    particle.velocity = transform_vector(pose, sane(changed.velocity));
    let numbers = sane(vec3f(changed.lifetime, changed.size, changed.color.a));
    if numbers.x < moment.lifetime {
        particle.lifetime = min(u32(max(numbers.x, 0.0) * units_a_second + 0.5), born.lifetime);
    }
    return Initialized(particle, numbers.y, vec4f(sane(changed.color.rgb), numbers.z));
}
