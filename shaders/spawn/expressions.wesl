// The expressions of a birth. Each is evaluated as soon as all that it reads is known.

import package::shared::particle::ParticleState;
import package::shared::tables::{STAGE_BORN, load_variation};
import package::shared::variant::{FEATURE_BIRTH_EXPRESSIONS, FEATURE_HOST_BIRTHS};
import package::common::bindings::emitter_params;
import package::common::custom::stage::{Situation, run_stage};
import package::common::math::invert;
import package::common::value::{Moment, factor_of, has_expressions};
import package::spawn::origin::Origin;

// `drawn` is the lifetime without its expression.
fn lifetime_of(row: u32, origin: Origin, drawn: u32, moment: Moment) -> u32 {
    let birth = &emitter_params[row].birth;
    if FEATURE_HOST_BIRTHS && origin.lifetime != 0u {
        return origin.lifetime;
    }
    if has_expressions(moment) && load_variation(birth.life.variation).slot != 0u {
        return min(u32(min(f32(drawn) * factor_of(birth.life, moment).x + 0.5, 2147483648.0)), birth.longest);
    }
    return drawn;
}

fn evaluate_at_birth(row: u32, stage: u32, origin: Origin, before: ParticleState, first_moment: Moment, drawn: u32) -> ParticleState {
    if !FEATURE_BIRTH_EXPRESSIONS {
        return before;
    }
    var moment = first_moment;
    moment.lifetime = f32(before.lifetime) * (f32(emitter_params[row].birth.age_unit) * (1.0 / 720000.0));
    let situation = Situation(invert(origin.home), before.position, before.velocity, 0.0, origin.time, 0.0);
    var particle = run_stage(row, stage, before, moment, situation);
    if stage != STAGE_BORN {
        particle.lifetime = lifetime_of(row, origin, drawn, moment);
    }
    particle.earlier_0 = particle.latest_0;
    particle.earlier_1 = particle.latest_1;
    return particle;
}
