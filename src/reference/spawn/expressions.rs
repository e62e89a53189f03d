//! The twin of `spawn/expressions.wesl`.

use super::birth::Spawner;
use crate::reference::common::{custom::Situation, value::Moment};
use crate::shared::*;

impl<'a> Spawner<'a> {
    /// The same birth, with the results that expressions have left in `slots`.
    pub fn with_results(&self, slots: &'a [f32], particle: &ParticleState) -> Self {
        let inputs = self.bindings.steps.data.inputs(self.origin.inputs);
        let stored = [particle.latest_0, particle.latest_1];
        Self { moment: Moment { inputs, stored, slots, ..self.moment }, ..*self }
    }

    pub fn lifetime_of(&self, drawn: u32) -> u32 {
        if self.origin.lifetime != 0 {
            return self.origin.lifetime;
        }
        self.bindings.tables.factor_of(self.birth.life, self.moment).map_or(drawn, |factor| {
            ((drawn as f32 * factor.x + 0.5).min(2147483648.0) as u32).min(self.birth.longest)
        })
    }

    pub fn evaluate_at_birth(
        &self,
        stage: u32,
        particle: &mut ParticleState,
        slots: &mut Vec<f32>,
        drawn: u32,
    ) {
        if !self.bindings.has(Features::BIRTH_EXPRESSIONS) {
            return;
        }
        let lifetime = particle.lifetime as f32 * (self.birth.age_unit as f32 * (1.0 / 720000.0));
        let moment = Moment { lifetime, ..self.with_results(&[], particle).moment };
        let situation = Situation {
            to_effect: invert(&self.origin.home),
            position: particle.position,
            velocity: particle.velocity,
            age: 0.0,
            time: self.origin.time,
            dt: 0.0,
        };
        self.bindings.tables.run_stage((self.row, stage), particle, moment, situation, slots);
        if stage != STAGE_BORN {
            particle.lifetime = self.with_results(slots, particle).lifetime_of(drawn);
        }
        (particle.earlier_0, particle.earlier_1) = (particle.latest_0, particle.latest_1);
    }
}
