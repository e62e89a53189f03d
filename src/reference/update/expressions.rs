//! The twin of `update/expressions.wesl`.

use glam::Vec3;

use super::job::Job;
use crate::reference::common::{custom::Situation, interpolate::Leg};
use crate::shared::*;

impl Job<'_> {
    fn evaluate_at(
        &self,
        stage: u32,
        particle: &mut ParticleState,
        [position, velocity]: [Vec3; 2],
        age: u32,
        dt: f32,
    ) -> Vec<f32> {
        let (unit_seconds, mut slots) = (self.emitter.clock.unit_seconds, Vec::new());
        let time =
            self.job.time - particle.age(self.emitter).wrapping_sub(age) as f32 * unit_seconds;
        let to_effect = self.effect_space().to_effect;
        let situation =
            Situation { to_effect, position, velocity, age: age as f32 * unit_seconds, time, dt };
        let moment = particle.moment_in(&self.steps.data, self.emitter, age);
        self.tables.run_stage((self.emitter.row, stage), particle, moment, situation, &mut slots);
        slots
    }

    fn true_velocity(&self, particle: &ParticleState) -> Vec3 {
        let is_stored = self.emitter.attributes.intersects(Attributes::VELOCITIES);
        if is_stored { particle.velocities.end } else { particle.velocity }
    }

    /// Returns the slots, with the results for the forces.
    pub fn evaluate_in_flight(
        &self,
        mut particle: ParticleState,
        leg: Leg,
        is_birth: bool,
    ) -> Vec<f32> {
        let velocity = if is_birth { particle.velocity } else { self.true_velocity(&particle) };
        let seconds = (leg.end - leg.start) as f32 * self.emitter.clock.unit_seconds;
        let state = [particle.position + velocity * (0.5 * seconds), velocity];
        self.evaluate_at(
            STAGE_FLYING,
            &mut particle,
            state,
            leg.end - (leg.end - leg.start) / 2,
            seconds,
        )
    }

    pub fn evaluate_after_flight(&self, particle: &mut ParticleState) {
        let (leg, state) =
            (particle.leg(self.emitter), [particle.position, self.true_velocity(particle)]);
        let dt = leg.end.saturating_sub(leg.start) as f32 * self.emitter.clock.unit_seconds;
        self.evaluate_at(STAGE_FLOWN, particle, state, leg.end, dt);
    }
}
