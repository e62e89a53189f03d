//! The twin of `emit.wgsl`.

use glam::Mat3;

use super::birth::birth_tick;
use super::math::{from_short, saturate};
use super::mote::{LONE, Mote, NEVER};
use super::random::identify;
use super::store::Bound;
use super::value::Moment;
use crate::program::records::*;

impl Bound<'_> {
    fn rank_in(&self, batch: &Batch, n: u32) -> Rank {
        self.surroundings(batch.notes).map_or(LONE, |around| match around.rank {
            Rank { share: NEVER, burst, .. } => Rank { burst: burst.wrapping_add(n), ..LONE },
            rank => Rank { first: rank.first.wrapping_add(rank.share.wrapping_mul(n)), ..rank },
        })
    }

    fn nth_birth(&self, batch: &Batch, n: u32) -> Mote {
        let (emitter, step_ticks) =
            (&self.tables.emitters[batch.emitter as usize], self.dispatch.step_ticks);
        let tick = birth_tick(batch.first_time, batch.interval, n);
        let t = tick as f32 * (1.0 / step_ticks as f32);

        let pose = match batch.scale_pose & 0xffff {
            POSE_MOVING => self.pose_between(batch.notes, t),
            POSE_STILL => self.note_affine(batch.notes),
            _ => Affine::new(Mat3::IDENTITY, batch.origin),
        };
        let mut origin = self.origin_at(emitter, pose, batch.notes, t);
        origin.time -= step_ticks.wrapping_sub(tick) as f32 * (1.0 / 720000.0);
        (origin.speed, origin.size) = (batch.speed, from_short(batch.scale_pose >> 16));

        let moment = Moment {
            identity: identify(batch.key, batch.first_serial.wrapping_add(n)),
            life: 0.0,
            phase: saturate(batch.phase + batch.phase_step * n as f32),
            lifetime: 0.0,
            rank: self.rank_in(batch, n),
        };
        let share = batch.life_factor.wrapping_add(batch.life_factor_step.wrapping_mul(n));
        let lifetime = self.draw_lifetime(&emitter.birth, moment, share);
        let born = batch.now.wrapping_sub(step_ticks.wrapping_sub(tick) / emitter.birth.age_unit);
        self.give_birth(batch.emitter, &origin, moment, born, lifetime)
    }

    pub fn emit(&self, pool: &mut [Particle]) {
        let Dispatch { first, count, births, .. } = *self.dispatch;
        let batches = &self.steps.batches[first as usize..][..count as usize];
        let ends = batches.iter().skip(1).map(|next| next.first_birth).chain([births]);
        for (batch, end) in batches.iter().zip(ends) {
            for n in 0..end - batch.first_birth {
                let offset = batch.first_serial % PAGE_SIZE + n;
                let entry = self.steps.entries[(batch.first_entry + offset / PAGE_SIZE) as usize];
                self.nth_birth(batch, n).store(pool, entry, offset);
            }
        }
    }
}
