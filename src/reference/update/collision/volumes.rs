//! The twin of `update/collision/volumes.wesl`.

use glam::Vec3;

use crate::reference::{common::interpolate::Leg, update::job::Job};
use crate::shared::*;

pub fn cut_short(particle: &mut ParticleState, leg: Leg, share: f32) {
    let age = leg.age_after((leg.end - leg.start) as f32 * share);
    if age < particle.history.death {
        particle.history.death = age;
        particle.impact.age = particle.impact.age.min(age);
        particle.core.position -= particle.core.moved * (1.0 - share);
        particle.moved *= share;
    }
}

impl Job<'_> {
    pub fn apply_volumes(&self, particle: &mut ParticleState, leg: Leg) {
        let (collision, to_effect) = (&self.params.collision, self.effect_space().to_effect);
        let end = transform_point(&to_effect, particle.position) - collision.bounds;
        let beyond = end.abs() - collision.bounds_extent;
        let is_beyond = beyond.cmpgt(Vec3::ZERO);
        if is_beyond.any() {
            let outward = transform_vector(&to_effect, particle.moved) * end.map(sign);
            let overshoot = beyond * (1.0 / outward.max(Vec3::splat(1e-20)));
            let back = Vec3::select(is_beyond, overshoot, Vec3::ZERO);
            cut_short(particle, leg, saturate(1.0 - back.max_element()));
        }

        let (corner, size) = (self.job.camera + collision.wrap, collision.wrap_size);
        let laps = ((particle.position - corner) * (1.0 / size.max(Vec3::splat(1e-9)))).floor();
        let jump = Vec3::select(size.cmpgt(Vec3::ZERO), laps * size, Vec3::ZERO);
        particle.position -= jump;
        particle.impact.position -= jump;
    }
}
