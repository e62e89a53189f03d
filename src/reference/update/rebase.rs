//! The twin of `update/rebase.wesl`.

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

        let Rebase { transform, rotation } = self.read(self.job.data);
        particle.position = transform_point(&transform, particle.position + flown.moved);
        particle.velocity = transform_vector(&transform, flown.velocity);
        particle.orientation = normalize_rotation(compose(rotation, particle.orientation));
        self.store_particle(pool, here, particle);
    }
}
