//! The twin of `update/simulate.wesl`.

use super::job::{Job, Visit};
use crate::reference::common::particle::Pool;
use crate::scene::reports::Found;
use crate::shared::*;

impl Job<'_> {
    pub fn simulate(&self, pool: &mut Pool, scratch: &mut [u32], found: &mut Found, here: Visit) {
        let (mut particle, mut impacts) =
            (self.load_particle(pool, self.emitter, here), Vec::new());
        if particle.leg(self.emitter).start < particle.lifespan(self.emitter) {
            self.step_particle(&mut particle, scratch, here.offset, &mut impacts);
            if !here.entry.attributes.contains(Attributes::HISTORY) {
                particle.lifetime = particle.lifetime.min(particle.history.death);
            }
            self.store_particle(pool, here, particle);
        }
        if self.has(Features::IMPACT_LOG) {
            self.close_log(scratch, found, here.offset, &impacts);
        }
    }
}
