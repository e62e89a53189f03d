// Evaluates the expressions of one stage for a particle.

import package::shared::particle::ParticleState;
import package::shared::tables::Affine;
import package::common::custom::budget::has_overrun;
import package::common::custom::hooks::user_motes_evaluate;
import package::common::custom::slots::{scope, scope_inputs, scope_seed};
import package::common::math::{transform_point, transform_vector};
import package::common::value::Moment;

// What expressions know of a particle besides its moment.
struct Situation {
    to_effect: Affine,
    // These two are in the anchor's space.
    position: vec3f,
    velocity: vec3f,
    age: f32,
    time: f32,
    dt: f32,
}

// Returns the particle with its attributes and stored results as the stage leaves them.
fn run_stage(row: u32, stage: u32, before: ParticleState, moment: Moment, situation: Situation) -> ParticleState {
    scope = array(
        vec4f(transform_point(situation.to_effect, situation.position), situation.age),
        vec4f(transform_vector(situation.to_effect, situation.velocity), moment.life),
        vec4f(moment.lifetime, situation.time, situation.dt, 0.0),
        before.authored_0,
        before.authored_1,
        before.authored_2,
        before.latest_0,
        before.latest_1,
    );
    scope_seed = moment.identity;
    scope_inputs = moment.inputs;
    user_motes_evaluate(stage);
    // A setting must have some value, so a result that was cut short is used. The host is still told.
    _ = has_overrun(row);

    var particle = before;
    particle.authored_0 = scope[3];
    particle.authored_1 = scope[4];
    particle.authored_2 = scope[5];
    particle.latest_0 = scope[6];
    particle.latest_1 = scope[7];
    return particle;
}
