// A particle's first state. Times are in integers, so that no rounding decides who is alive.

// Ticks from the start of the step to a batch's `n`-th birth: a 32.32 fixed-point sum, rounded up.
fn birth_tick(first: vec2u, interval: vec2u, n: u32) -> u32 {
    let fraction = first.x + interval.x * n;
    let carry = u32(fraction < first.x);
    return first.y + interval.y * n + multiply_high(interval.x, n) + carry + u32(fraction != 0u);
}

// Blends an axis without letting it shrink as it turns.
fn blend_axis(a: vec3f, b: vec3f, t: f32) -> vec3f {
    let before = sqrt(inner(a, a));
    return unit_or(blend(a, b, t), vec3f(0.0)) * (before + (sqrt(inner(b, b)) - before) * t);
}

fn blend_poses(a: Affine, b: Affine, t: f32) -> Affine {
    return Affine(
        blend_axis(a.x, b.x, t),
        blend_axis(a.y, b.y, t),
        blend_axis(a.z, b.z, t),
        blend(a.origin, b.origin, t),
    );
}

// Turns `v` so that what was +Y points along the unit vector `axis`.
fn align(v: vec3f, axis: vec3f) -> vec3f {
    let helper = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), abs(axis.x) > 0.7);
    let side = unit_or(outer(helper, axis), helper);
    return side * v.x + axis * v.y + outer(axis, side) * v.z;
}

fn launch_axis(emitter_row: u32, identity: u32, outward: vec3f) -> vec3f {
    let aim = emitters[emitter_row].aim;
    let heads = random(identity, CHANNEL_SIDE) < 0.5;
    let is_inward = aim == AIM_INWARD || (aim == AIM_BOTH && heads);
    return select(select(outward, -outward, is_inward), emitters[emitter_row].direction, aim == AIM_VECTOR);
}

// The batch's `n`-th particle at the moment of its birth.
fn give_birth(batch_index: u32, n: u32, identity: u32) -> Particle {
    let batch = &batches[batch_index];
    let emitter = &emitters[batch.emitter];

    let tick = birth_tick(batch.first_time, batch.interval, n);
    var pose = batch.pose_after;
    if batch.is_moving != 0u {
        pose = blend_poses(batch.pose_before, pose, f32(tick) * (1.0 / f32(dispatch.step_ticks)));
    }

    var particle: Particle;
    let spot = sample_shape(batch.emitter, identity);
    particle.position = transform_point(pose, emitter.position + spot.position);

    let phase = saturate(batch.phase + batch.phase_step * f32(n));
    particle.birth = (batch.scale << 16u) | u32(phase * 65535.0 + 0.5);

    let drop = emitter.spread + emitter.spread_span * random(identity, CHANNEL_CONE_TILT);
    let in_cone = tilted(drop, random(identity, CHANNEL_CONE_TURN));
    var heading: vec3f;
    if emitter.aim == AIM_TARGET {
        let to_target = unit_or(batch.target_point - particle.position, UP);
        heading = align(in_cone, to_target) * from_short(batch.scale);
    } else {
        let axis = launch_axis(batch.emitter, identity, spot.outward);
        heading = transform_vector(pose, align(in_cone, axis));
    }
    let speed = evaluate(emitter.speed, Moment(identity, 0.0, phase), CHANNEL_SPEED);
    particle.velocity = heading * (speed * batch.speed);

    let extra = multiply_high(batch.lifetime_span, random_bits(identity, CHANNEL_LIFETIME));
    let life_factor = batch.life_factor + batch.life_factor_step * n;
    particle.lifetime = multiply_high((batch.lifetime + extra) << 1u, life_factor);
    particle.born = batch.now - (dispatch.step_ticks - tick) / batch.age_unit;
    return particle;
}
