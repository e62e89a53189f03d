// Calls an author's WGSL, which works in the effect's space.

fn motes_random(seed: u32, n: u32) -> f32 {
    return random(seed, CHANNEL_CUSTOM + n);
}

// What can't be a particle's state becomes 0.
fn sane(v: vec3f) -> vec3f {
    let is_finite = (bitcast<vec3u>(v) & vec3u(0x7fffffffu)) < bitcast<vec3u>(vec3f(1e18));
    return select(vec3f(0.0), v, is_finite);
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

fn invert(m: Affine) -> Affine {
    let rows = Affine(outer(m.y, m.z), outer(m.z, m.x), outer(m.x, m.y), vec3f(0.0));
    let volume = inner(m.x, rows.x);
    let scale = select(0.0, 1.0 / volume, abs(volume) > 1e-30);
    let x = vec3f(rows.x.x, rows.y.x, rows.z.x) * scale;
    let y = vec3f(rows.x.y, rows.y.y, rows.z.y) * scale;
    let z = vec3f(rows.x.z, rows.y.z, rows.z.z) * scale;
    return Affine(x, y, z, -transform_vector(Affine(x, y, z, vec3f(0.0)), m.origin));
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
