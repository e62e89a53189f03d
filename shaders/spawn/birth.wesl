// A particle's first state: a point in the shape, then its orientation, its offset and its launch.

import package::shared::emitter::{AIM_AWAY, AIM_BOTH, AIM_INWARD, AIM_TARGET, AIM_VECTOR, AXES_EFFECT, AXES_PARTICLE,
    AXES_WORLD};
import package::shared::particle::{STORES_ANGLES, ParticleState};
import package::shared::tables::{CHANNEL_CONE_TILT, CHANNEL_CONE_TURN, CHANNEL_SIDE, STAGE_BORN, STAGE_LAUNCHED,
    STAGE_PLACED, STAGE_UNPLACED};
import package::shared::variant::{FEATURE_COMPLEX_BIRTH, FEATURE_COMPLEX_LAUNCH, FEATURE_CUSTOM_BIRTH,
    FEATURE_DEFORMING_MESH, FEATURE_EXPRESSIONS, FEATURE_HOST_BIRTHS, FEATURE_MESH_SHAPE};
import package::common::bindings::emitter_params;
import package::common::custom::slots::given_vector;
import package::common::interpolate::spins_backwards;
import package::common::math::{UP, add_roll, align, circle, handedness_of, magnitude, multiply_high, normalize_or,
    side_of, skin_at, transform_point, transform_vector, upright};
import package::common::packing::{pack_color, to_short};
import package::common::particle::newborn;
import package::common::random::random;
import package::common::rotation::{NO_ROTATION, Basis, euler_rotation, from_basis, mirrored, rotate,
    rotation_between, to_basis, turn_basis};
import package::common::value::{Moment, at_birth, evaluate_vector, over_emitter, sample_bits, vector_at_birth};
import package::spawn::custom::custom_initialize;
import package::spawn::expressions::{evaluate_at_birth, lifetime_of};
import package::spawn::origin::Origin;
import package::spawn::shape::{ShapeSample, sample_shape};
import package::spawn::solids::tilted;

// The tick of the `n`-th of evenly spaced births. It is a 32.32 fixed-point sum, rounded up.
fn birth_tick(first: vec2u, interval: vec2u, n: u32) -> u32 {
    let fraction = first.x + interval.x * n;
    let carry = u32(fraction < first.x);
    return first.y + interval.y * n + multiply_high(interval.x, n) + carry + u32(fraction != 0u);
}

// This works in integers, so that no rounding decides who is alive. `share` is in 1.31 fixed point.
fn sample_lifetime(row: u32, moment: Moment, share: u32) -> u32 {
    let birth = &emitter_params[row].birth;
    let extra = multiply_high(birth.lifetime_span, sample_bits(birth.life, moment));
    return multiply_high((birth.lifetime + extra) << 1u, share);
}

// `outward` is in the world's axes, and `base` holds the axes that the particle starts from.
fn orient(row: u32, base: Basis, outward: vec3f, own: vec4f) -> vec4f {
    let axis = emitter_params[row].birth.outward_axis;
    var axes = base;
    if any(axis != vec3f(0.0)) {
        axes = turn_basis(base, rotation_between(axis, to_basis(base, outward)));
    }
    return turn_basis(axes, own).rotation;
}

// A billboard's roll is the sum of the turns about Z, so the emitter's aim has no part in it. To look
// outward is to point that way in the XY plane.
fn initial_roll(row: u32, origin: Origin, outward: vec3f, turns: f32) -> vec2f {
    let birth = &emitter_params[row].birth;
    var roll = select(add_roll(origin.roll, birth.roll), vec2f(1.0, 0.0), birth.is_upright != 0u);
    if any(birth.outward_axis.xy != vec2f(0.0)) && any(abs(outward.xy) > vec2f(1e-4)) {
        roll = add_roll(add_roll(vec2f(1.0, 0.0), outward.xy), vec2f(birth.outward_axis.x, -birth.outward_axis.y));
    }
    return add_roll(roll, circle(turns));
}

// The world's, the emitter's or the particle's axes, without any scale.
fn basis_of(row: u32, origin: Origin, orientation: vec4f, axes: u32) -> Basis {
    let handedness = select(handedness_of(origin.pose), 1.0, axes == AXES_WORLD);
    let of_emitter = turn_basis(Basis(origin.rotation, handedness), emitter_params[row].birth.rotation).rotation;
    return Basis(select(select(NO_ROTATION, orientation, axes == AXES_PARTICLE), of_emitter, axes == AXES_EFFECT), handedness);
}

// Takes a vector from the world's, the effect's or the particle's axes to the anchor's space.
fn along_axes(row: u32, origin: Origin, orientation: vec4f, axes: u32, v: vec3f, is_scaled: bool) -> vec3f {
    if axes == AXES_EFFECT && is_scaled {
        return transform_vector(origin.pose, rotate(emitter_params[row].birth.rotation, v));
    }
    return from_basis(basis_of(row, origin, orientation, axes), v) * select(1.0, origin.scale, is_scaled);
}

// One minus the cosine of an angle.
fn versine_at(turns: f32) -> f32 {
    let sine = circle(min(turns, 0.5) * 0.5).y;
    return (sine + sine) * sine;
}

// A direction in the launch cone or fan about `axis`. Both are in the launch's own axes, so that
// every particle's direction turns with those.
fn spread_about(row: u32, axis: vec3f, moment: Moment) -> vec3f {
    let launch = &emitter_params[row].birth.launch;
    let tilt = random(moment.identity, CHANNEL_CONE_TILT);
    let azimuth = random(moment.identity, CHANNEL_CONE_TURN);
    var versine = launch.versine + launch.versine_span * tilt;
    if FEATURE_COMPLEX_LAUNCH {
        let angles = launch.angles * over_emitter(launch.widening, moment);
        if any(launch.fan != vec3f(0.0)) {
            let around = circle(min(angles.x + (angles.y - angles.x) * tilt, 0.5));
            // A direction that is square to the plane has no nearest one in it, so any will do.
            let across = cross(launch.fan, axis);
            let side = normalize_or(select(side_of(launch.fan), across, dot(across, across) > 1e-8), UP);
            return cross(side, launch.fan) * around.x + side * select(around.y, -around.y, azimuth < 0.5);
        }
        if launch.widening.variation != 0u {
            let narrow = versine_at(angles.x);
            versine = narrow + (versine_at(angles.y) - narrow) * tilt;
        }
    }
    return align(tilted(versine, azimuth), axis);
}

// The direction of launch, scaled as the instance is along it.
fn launch_direction(row: u32, origin: Origin, particle: ParticleState, sampled: ShapeSample, moment: Moment) -> vec3f {
    let launch = &emitter_params[row].birth.launch;
    let is_inward = launch.aim == AIM_INWARD || (launch.aim == AIM_BOTH && random(moment.identity, CHANNEL_SIDE) < 0.5);
    var axis = select(sampled.outward, -sampled.outward, is_inward);
    var basis = Basis(emitter_params[row].birth.rotation, 1.0);
    var space = origin.pose;
    var is_given = launch.aim == AIM_VECTOR;
    var direction = launch.direction;
    if FEATURE_EXPRESSIONS && launch.direction_slot != 0u {
        direction = normalize_or(given_vector(direction, launch.direction_slot, moment.inputs), UP);
    }

    // Only a plain cone can be worked out in the effect's space. The rest need the world's axes.
    if FEATURE_COMPLEX_LAUNCH && (launch.aim >= AIM_TARGET || launch.axes != AXES_EFFECT
        || launch.towards_camera > 0.0 || launch.is_scaled == 0u || origin.is_shape_moved) {
        let position = particle.position;
        basis = basis_of(row, origin, particle.orientation, launch.axes);
        if launch.aim == AIM_VECTOR {
            axis = from_basis(basis, direction);
        } else if launch.aim == AIM_TARGET {
            axis = origin.target_point - position;
        } else if launch.aim == AIM_AWAY {
            let birth = &emitter_params[row].birth;
            axis = position - transform_point(origin.pose, given_vector(birth.position, birth.position_slot, moment.inputs));
            // At the emitter's very position, only rounding would give a direction.
            axis = select(vec3f(0.0), axis, magnitude(axis) > skin_at(position));
        } else {
            axis = select(sampled.facing, -sampled.facing, is_inward);
        }
        axis = normalize_or(axis, from_basis(basis, UP));
        axis = normalize_or(mix(axis, normalize_or(origin.camera - position, axis), launch.towards_camera), axis);
        space = upright(select(1.0, origin.scale, launch.is_scaled != 0u), vec3f(0.0));
        is_given &= launch.towards_camera == 0.0;
    }
    let spread = spread_about(row, select(to_basis(basis, axis), direction, is_given), moment);
    return transform_vector(space, from_basis(basis, spread));
}

fn initial_spin(row: u32, moment: Moment) -> vec3f {
    let spin = vector_at_birth(emitter_params[row].spin.rate, moment);
    return select(spin, -spin, spins_backwards(row, moment.identity));
}

// `born` is in the emitter's age units, and `share` is that of `sample_lifetime`.
fn give_birth(row: u32, origin: Origin, first_moment: Moment, born: u32, share: u32) -> ParticleState {
    let birth = &emitter_params[row].birth;
    var moment = first_moment;
    moment.inputs = origin.inputs;
    let drawn = sample_lifetime(row, moment, share);
    var particle = newborn(born, lifetime_of(row, origin, drawn, moment), moment.identity);
    particle.authored_0 = origin.authored[0];
    particle.authored_1 = origin.authored[1];
    particle.authored_2 = origin.authored[2];
    particle = evaluate_at_birth(row, STAGE_UNPLACED, origin, particle, moment, drawn);

    let sampled = sample_shape(row, origin.shape_pose, origin.sites, moment);
    particle.position = sampled.position;
    if FEATURE_EXPRESSIONS && birth.position_slot != 0u {
        particle.position += transform_vector(origin.shape_pose, given_vector(vec3f(0.0), birth.position_slot, moment.inputs));
    }

    if FEATURE_COMPLEX_BIRTH {
        var angles: vec3f;
        if STORES_ANGLES {
            angles = evaluate_vector(birth.angles, moment);
        } else {
            angles = vector_at_birth(birth.angles, moment);
        }
        let own = euler_rotation(birth.order, angles);
        let facing = normalize_or(sampled.facing, UP);
        let base = basis_of(row, origin, NO_ROTATION, AXES_EFFECT);
        let orientation = orient(row, base, facing, own);
        let offset = vector_at_birth(birth.offset, moment);
        particle.position += along_axes(row, origin, orientation, birth.offset_axes, offset, birth.offset_axes != AXES_WORLD);
        particle.orientation = orientation;
        if birth.is_upright != 0u {
            particle.orientation = orient(row, Basis(NO_ROTATION, base.handedness), facing, own);
        }
        particle.roll = initial_roll(row, origin, facing, angles.z);
        particle.course_axes = base.rotation;
        particle.spin = mirrored(initial_spin(row, moment), base.handedness);
        particle.rank = moment.rank;
        particle.angles = vec4f(angles, base.handedness);
        particle.path_point = origin.pose.origin;
    }
    particle = evaluate_at_birth(row, STAGE_PLACED, origin, particle, moment, drawn);

    let launch = &birth.launch;
    let speed = at_birth(launch.speed, moment);
    particle.velocity = launch_direction(row, origin, particle, sampled, moment) * (speed * origin.speed);
    if FEATURE_COMPLEX_BIRTH {
        let added = vector_at_birth(launch.velocity, moment) * origin.speed;
        particle.velocity += along_axes(row, origin, particle.orientation, launch.axes, added, launch.is_scaled != 0u);
        let carried = select(origin.velocity, origin.velocity + sampled.velocity, FEATURE_DEFORMING_MESH);
        particle.velocity += carried * at_birth(launch.inherited, moment);
    }
    if FEATURE_HOST_BIRTHS {
        particle.velocity += origin.launched;
    }
    particle = evaluate_at_birth(row, STAGE_LAUNCHED, origin, particle, moment, drawn);

    var size = origin.size;
    var tint = select(origin.tint, origin.tint * sampled.color, FEATURE_MESH_SHAPE);
    if FEATURE_CUSTOM_BIRTH {
        moment.stored = array(particle.latest_0, particle.latest_1);
        let changed = custom_initialize(row, origin.pose, origin.time, particle, moment);
        particle = changed.particle;
        size *= changed.size;
        tint *= changed.tint;
    }
    particle = evaluate_at_birth(row, STAGE_BORN, origin, particle, moment, drawn);
    particle.size_phase = (to_short(size) << 16u) | u32(moment.phase * 65535.0 + 0.5);
    particle.tint = pack_color(tint);
    return particle;
}
