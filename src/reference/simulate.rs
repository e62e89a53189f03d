//! The twin of `simulate.wgsl`.

use super::mote::Mote;
use super::store::{Context, Visit};
use crate::program::records::{NO_PAGE, Particle};

impl Context<'_> {
    pub fn simulate(&self, pool: &mut [Particle], scratch: &[u32], Visit { entry, offset }: Visit) {
        let mut mote = Mote::load(pool, self.stream, entry, offset);
        let leg = mote.leg(self.stream);
        if leg.start >= mote.lifespan(self.stream) {
            return;
        }
        self.step_mote(&mut mote, scratch, offset, leg);
        if entry.history == NO_PAGE {
            mote.particle.lifetime = mote.particle.lifetime.min(mote.history.death);
        }
        mote.store(pool, entry, offset);
    }
}
