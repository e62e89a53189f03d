// A particle's first state: a spot in the shape, then its orientation, its offset and its launch.

// Ticks from the start to the `n`-th of evenly spaced births: a 32.32 fixed-point sum, rounded up.
fn birth_tick(first: vec2u, interval: vec2u, n: u32) -> u32 {
    let fraction = first.x + interval.x * n;
    let carry = u32(fraction < first.x);
    return first.y + interval.y * n + multiply_high(interval.x, n) + carry + u32(fraction != 0u);
}

// In integers, so that no rounding decides who is alive. `share` is in 1.31 fixed point.
fn draw_lifetime(row: u32, moment: Moment, share: u32) -> u32 {
    let birth = &emitters[row].birth;
    let extra = multiply_high(birth.lifetime_span, draw_bits(birth.life, moment));
    return multiply_high((birth.lifetime + extra) << 1u, share);
}

fn turn_of_angles(row: u32, moment: Moment) -> vec4f {
    let angles = vector_at_birth(emitters[row].birth.angles, moment);
    var turn = NO_TURN;
    for (var i = 0u; i < 3u; i++) {
        let axis = vec3f(vec3u((emitters[row].birth.order >> (2u * i)) & 3u) == vec3u(0u, 1u, 2u));
        turn = compose(turn, turn_about(axis, inner(angles, axis)));
    }
    return turn;
}

// `outward` is in the world's axes, and `base` is the turn that the particle starts from.
fn orient(row: u32, base: vec4f, outward: vec3f, own: vec4f) -> vec4f {
    let look = emitters[row].birth.look;
    var turn = base;
    if any(look != vec3f(0.0)) {
        turn = compose(base, turn_between(look, rotate(undo(base), outward)));
    }
    return compose(turn, own);
}

// The effect's axes without their scale. Unlike `origin.turn`, they may be mirrored.
fn bare_axes(origin: Origin) -> Affine {
    let pose = origin.pose;
    let turned = axes_of(origin.turn, 1.0, vec3f(0.0));
    return Affine(unit_or(pose.x, turned.x), unit_or(pose.y, turned.y), unit_or(pose.z, turned.z), vec3f(0.0));
}

// A vector along the world's, the effect's or the particle's axes, in the anchor's space.
fn along_axes(row: u32, origin: Origin, orientation: vec4f, axes: u32, v: vec3f, is_scaled: bool) -> vec3f {
    var turned = v;
    if axes == AXES_PARTICLE {
        turned = rotate(orientation, v);
    } else if axes == AXES_EFFECT {
        turned = rotate(emitters[row].birth.rotation, v);
        if is_scaled {
            return transform_vector(origin.pose, turned);
        }
        turned = transform_vector(bare_axes(origin), turned);
    }
    return turned * select(1.0, origin.scale, is_scaled);
}

// One less the cosine.
fn drop_at(turns: f32) -> f32 {
    let sine = circle(min(turns, 0.5) * 0.5).y;
    return (sine + sine) * sine;
}

// A direction in the launch cone or fan about `axis`.
fn spread_about(row: u32, axis: vec3f, fan: vec3f, moment: Moment) -> vec3f {
    let launch = &emitters[row].birth.launch;
    let tilt = random(moment.identity, CHANNEL_CONE_TILT);
    let turn = random(moment.identity, CHANNEL_CONE_TURN);
    var drop = launch.drop + launch.drop_span * tilt;
    if has(FEATURE_ELABORATE) {
        let angles = launch.angles * over_emitter(launch.widening, moment);
        if any(launch.fan != vec3f(0.0)) {
            let around = circle(min(angles.x + (angles.y - angles.x) * tilt, 0.5));
            let side = unit_or(outer(fan, axis), side_of(axis));
            return axis * around.x + side * select(around.y, -around.y, turn < 0.5);
        }
        if launch.widening.variation != 0u {
            let narrow = drop_at(angles.x);
            drop = narrow + (drop_at(angles.y) - narrow) * tilt;
        }
    }
    return align(tilted(drop, turn), axis);
}

// Where the launch goes, as long as the instance's scale along it. `outward` is in the effect's space.
fn heading_of(row: u32, origin: Origin, mote: Mote, outward: vec3f, moment: Moment) -> vec3f {
    let launch = &emitters[row].birth.launch;
    let is_inward = launch.aim == AIM_INWARD || (launch.aim == AIM_BOTH && random(moment.identity, CHANNEL_SIDE) < 0.5);
    var axis = select(select(outward, -outward, is_inward), launch.direction, launch.aim == AIM_VECTOR);
    var fan = launch.fan;
    var axes = origin.pose;

    // All but a cone in the effect's space is worked out in the world's axes.
    if has(FEATURE_ELABORATE) && (launch.aim >= AIM_TARGET || launch.axes != AXES_EFFECT
        || launch.towards_camera > 0.0 || launch.is_scaled == 0u || origin.is_shape_moved) {
        let position = mote.particle.position;
        var basis = bare_axes(origin);
        if launch.axes != AXES_EFFECT {
            basis = axes_of(select(NO_TURN, mote.extra.orientation, launch.axes == AXES_PARTICLE), 1.0, vec3f(0.0));
        }
        fan = transform_vector(basis, fan);
        if launch.aim == AIM_VECTOR {
            axis = transform_vector(basis, axis);
        } else if launch.aim == AIM_TARGET {
            axis = origin.target_point - position;
        } else if launch.aim == AIM_AWAY {
            axis = position - transform_point(origin.pose, emitters[row].birth.position);
        } else {
            axis = transform_vector(origin.shape_pose, axis);
        }
        axis = unit_or(axis, UP);
        axis = unit_or(blend(axis, unit_or(origin.camera - position, axis), launch.towards_camera), axis);
        axes = upright(select(1.0, origin.scale, launch.is_scaled != 0u), vec3f(0.0));
    }
    return transform_vector(axes, spread_about(row, axis, fan, moment));
}

fn first_spin(row: u32, moment: Moment) -> vec3f {
    let spin = vector_at_birth(emitters[row].spin.rate, moment);
    return select(spin, -spin, spins_backwards(row, moment.identity));
}

// `lifetime` and `born` are in the stream's age units.
fn give_birth(row: u32, origin: Origin, moment: Moment, born: u32, lifetime: u32) -> Mote {
    let birth = &emitters[row].birth;
    var mote = plain_mote(Particle(vec3f(0.0), born, vec3f(0.0), lifetime, vec3f(0.0), 0u), moment.identity);

    let spot = sample_shape(row, origin.sites, moment);
    mote.particle.position = transform_point(origin.shape_pose, transform_point(birth.shape.to_effect, spot.position));
    let outward = unit_or(transform_vector(birth.shape.to_effect, spot.outward), spot.outward);

    if has(FEATURE_ELABORATE) {
        let own = turn_of_angles(row, moment);
        let facing = unit_or(transform_vector(origin.shape_pose, outward), UP);
        let orientation = orient(row, compose(origin.turn, birth.rotation), facing, own);
        let offset = vector_at_birth(birth.offset, moment);
        mote.particle.position += along_axes(row, origin, orientation, birth.offset_axes, offset, birth.offset_axes != AXES_WORLD);
        mote.extra.orientation = orientation;
        if birth.is_upright != 0u {
            mote.extra.orientation = orient(row, NO_TURN, facing, own);
        }
        mote.extra.spin = first_spin(row, moment);
        mote.extra.rank = moment.rank;
    }

    let launch = &birth.launch;
    let speed = at_birth(launch.speed, moment);
    mote.particle.velocity = heading_of(row, origin, mote, outward, moment) * (speed * origin.speed);
    if has(FEATURE_ELABORATE) {
        let added = vector_at_birth(launch.velocity, moment) * origin.speed;
        mote.particle.velocity += along_axes(row, origin, mote.extra.orientation, launch.axes, added, launch.is_scaled != 0u);
        mote.particle.velocity += origin.velocity * at_birth(launch.inherited, moment);
    }

    var size = origin.size;
    var tint = origin.tint;
    if has(FEATURE_CUSTOM_BIRTH) {
        let changed = initialize_customly(row, origin.pose, origin.time, mote.particle, moment);
        mote.particle = changed.particle;
        size *= changed.size;
        tint *= changed.tint;
    }
    mote.particle.birth = (to_short(size) << 16u) | u32(moment.phase * 65535.0 + 0.5);
    mote.extra.red_green = pack_pair(tint.r, tint.g);
    mote.extra.blue_alpha = pack_pair(tint.b, tint.a);
    return mote;
}
