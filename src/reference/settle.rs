//! The twin of `settle.wgsl`.

use super::coast::coast_for;
use super::math::{transform_point, transform_vector};
use super::mote::Mote;
use super::rotation::{compose, unit_turn};
use super::store::{Context, Visit};
use crate::program::records::Particle;

impl Context<'_> {
    pub fn settle(&self, pool: &mut [Particle], Visit { entry, offset }: Visit) {
        let stream = self.stream;
        let mut mote = Mote::load(pool, stream, entry, offset);
        let age = mote.age(stream);
        let coasted = if age >= 0x8000_0000 { 0 } else { age.min(stream.clock.coasted) };
        let coast = coast_for(
            stream.coast,
            mote.particle.velocity,
            coasted as f32 * stream.clock.unit_seconds,
        );

        let (carry, turn) =
            (self.note_affine(self.job.notes), self.note_floats(self.job.notes + 4));
        mote.particle.position = transform_point(&carry, mote.particle.position + coast.moved);
        mote.particle.velocity = transform_vector(&carry, coast.velocity);
        mote.extra.orientation = unit_turn(compose(turn, mote.extra.orientation));
        mote.store(pool, entry, offset);
    }
}
