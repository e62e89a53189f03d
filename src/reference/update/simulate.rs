//! The twin of `update/simulate.wesl`.

use super::job::{Job, Visit};
use crate::reference::common::particle::Pool;
use crate::shared::*;

impl Job<'_> {
    pub fn simulate(&self, pool: &mut Pool, scratch: &[u32], here: Visit) {
        let mut particle = self.load_particle(pool, self.emitter, here);
        if particle.leg(self.emitter).start >= particle.lifespan(self.emitter) {
            return;
        }
        self.step_particle(&mut particle, scratch, here.offset);
        if !here.entry.attributes.contains(Attributes::HISTORY) {
            particle.lifetime = particle.lifetime.min(particle.history.death);
        }
        self.store_particle(pool, here, particle);
    }
}
