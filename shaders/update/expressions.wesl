// The expressions of a step: those of forces halfway through it, and the rest at its end.

import package::shared::particle::{ParticleState, stores_velocities};
import package::shared::tables::{STAGE_FLOWN, STAGE_FLYING};
import package::common::custom::stage::{Situation, run_stage};
import package::common::interpolate::leg_of;
import package::common::particle::moment_at;
import package::update::job::{effect_space, job};
import package::update::travel::Span;

fn evaluate_at(stage: u32, particle: ParticleState, position: vec3f, velocity: vec3f, age: u32, dt: f32) -> ParticleState {
    let clock = job.emitter.clock;
    let time = job.time - f32(clock.now - particle.born - age) * clock.unit_seconds;
    let situation = Situation(effect_space().to_effect, position, velocity, f32(age) * clock.unit_seconds, time, dt);
    return run_stage(job.emitter.row, stage, particle, moment_at(job.emitter, particle, age), situation);
}

fn evaluate_in_flight(particle: ParticleState, span: Span) {
    let velocity = select(particle.velocity, particle.velocities.end, stores_velocities(job.emitter.attributes) && !span.is_birth);
    let age = span.leg.y - (span.leg.y - span.leg.x) / 2u;
    _ = evaluate_at(STAGE_FLYING, particle, particle.position + velocity * (0.5 * span.seconds), velocity, age, span.seconds);
}

// A particle that has been killed in the step ends it early.
fn evaluate_after_flight(particle: ParticleState) -> ParticleState {
    let leg = leg_of(job.emitter, particle);
    let velocity = select(particle.velocity, particle.velocities.end, stores_velocities(job.emitter.attributes));
    let dt = f32(leg.y - min(leg.x, leg.y)) * job.emitter.clock.unit_seconds;
    return evaluate_at(STAGE_FLOWN, particle, particle.position, velocity, leg.y, dt);
}
