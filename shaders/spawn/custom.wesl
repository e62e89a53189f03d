// Calls an author's WGSL, which works in the effect's space.

import package::shared::emitter::MAX_PARAMETERS;
import package::shared::particle::ParticleState;
import package::shared::tables::Affine;
import package::common::bindings::emitter_params;
import package::common::custom::budget::has_overrun;
import package::common::custom::hooks::user_initialize;
import package::common::custom::prelude::user_Particle;
import package::common::math::{invert, sane, transform_point, transform_vector};
import package::common::value::{Moment, evaluate};

fn custom_particle(row: u32, to_effect: Affine, position: vec3f, velocity: vec3f, time: f32, moment: Moment) -> user_Particle {
    var parameters: vec4f;
    for (var i = 0u; i < MAX_PARAMETERS; i++) {
        // Direct3D's FXC refuses `parameters[i] = …`.
        let value = evaluate(emitter_params[row].parameters[i], moment);
        parameters = select(parameters, vec4f(value), vec4u(0u, 1u, 2u, 3u) == vec4u(i));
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
    particle: ParticleState,
    // Factors on the particle's size and colour.
    size: f32,
    tint: vec4f,
}

fn custom_initialize(row: u32, pose: Affine, time: f32, born: ParticleState, first_moment: Moment) -> Initialized {
    let units_per_second = 720000.0 * (1.0 / f32(emitter_params[row].birth.age_unit));
    var moment = first_moment;
    moment.lifetime = f32(born.lifetime) * (1.0 / units_per_second);
    let given = custom_particle(row, invert(pose), born.position, born.velocity, time, moment);
    let changed = user_initialize(given);
    if has_overrun(row) {
        return Initialized(born, 1.0, vec4f(1.0));
    }

    var particle = born;
    particle.position = transform_point(pose, sane(changed.position));
    particle.velocity = transform_vector(pose, sane(changed.velocity));
    let numbers = sane(vec3f(changed.lifetime, changed.size, changed.color.a));
    if numbers.x < moment.lifetime {
        particle.lifetime = min(u32(max(numbers.x, 0.0) * units_per_second + 0.5), born.lifetime);
    }
    return Initialized(particle, numbers.y, vec4f(sane(changed.color.rgb), numbers.z));
}
