//! The twin of `update/rebase.wesl`.

use glam::Vec3;

use super::job::{Job, Visit};
use crate::reference::common::{analytic::analytic_flight, particle::Pool, rotation::*};
use crate::shared::*;

impl Job<'_> {
    pub fn rebase(&self, pool: &mut Pool, here: Visit) {
        let emitter = self.emitter;
        let mut particle = self.load_particle(pool, emitter, here);
        let age = particle.age(emitter);
        let elapsed = if age >= 0x8000_0000 { 0 } else { age.min(emitter.clock.since_rebase) };
        let seconds = elapsed as f32 * emitter.clock.unit_seconds;
        let flown = analytic_flight(emitter.force, particle.velocity, seconds);

        let Rebase { transform, rotation, roll, .. } = self.read(self.job.data);
        particle.position = transform_point(&transform, particle.position + flown.moved);
        let least = normalize_or(particle.velocity, Vec3::ZERO) * 1e-10;
        let is_kept = elapsed == 0 || magnitude(flown.velocity) > 1e-10;
        particle.velocity =
            transform_vector(&transform, if is_kept { flown.velocity } else { least });
        particle.velocities.end = transform_vector(&transform, particle.velocities.end);
        particle.heading = normalize_or(transform_vector(&transform, particle.heading), Vec3::ZERO);
        particle.course_axes = normalize_rotation(compose(rotation, particle.course_axes));
        particle.path_point = transform_point(&transform, particle.path_point);
        if self.params.schedule.inherits_rotation != 0 {
            particle.carrier.orientation =
                normalize_rotation(compose(rotation, particle.carrier.orientation));
            particle.carrier.roll = add_roll(particle.carrier.roll, roll);
        }
        particle.roll = add_roll(particle.roll, roll);
        particle.orientation = normalize_rotation(compose(rotation, particle.orientation));
        self.store_particle(pool, here, particle);
    }
}
