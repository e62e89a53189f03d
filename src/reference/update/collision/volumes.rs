//! The twin of `update/collision/volumes.wesl`.

use glam::Vec3;

use crate::reference::{common::interpolate::Leg, update::job::Job};
use crate::shared::*;

impl Job<'_> {
    pub fn cut_short(&self, particle: &mut ParticleState, leg: Leg, share: f32) {
        let age = leg.age_after((leg.end - leg.start) as f32 * share);
        if age < particle.history.death {
            let back = particle.locate(&self.steps.data, self.emitter, age);
            particle.history.death = age;
            particle.position += back.moved;
            particle.moved += back.moved;
            (particle.velocity, particle.velocities.end) = (back.velocity, back.velocity);
            if particle.impact.age > age {
                particle.impact.age = NEVER;
            }
        }
    }

    pub fn share_in_bounds(&self, particle: &ParticleState) -> f32 {
        let (collision, to_effect) = (&self.params.collision, self.effect_space().to_effect);
        let end = transform_point(&to_effect, particle.position) - collision.bounds;
        let beyond = end.abs() - collision.bounds_extent;
        let is_beyond = beyond.cmpgt(Vec3::ZERO);
        let outward = transform_vector(&to_effect, particle.moved) * end.map(sign);
        let overshoot = beyond * (1.0 / outward.max(Vec3::splat(1e-20)));
        let back = Vec3::select(is_beyond, overshoot, Vec3::ZERO);
        if is_beyond.any() { saturate(1.0 - back.max_element()) } else { 2.0 }
    }

    pub fn wrap_around(&self, particle: &mut ParticleState) {
        let collision = &self.params.collision;
        let (corner, size) = (self.job.camera + collision.wrap, collision.wrap_size);
        let laps = ((particle.position - corner) * (1.0 / size.max(Vec3::splat(1e-9)))).floor();
        let jump = Vec3::select(size.cmpgt(Vec3::ZERO), laps * size, Vec3::ZERO);
        particle.position -= jump;
        particle.impact.position -= jump;
    }
}
