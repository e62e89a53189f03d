//! The twin of `spawn/emit.wesl`.

use glam::{Mat3, Vec3};

use super::birth::{Spawner, birth_tick};
use crate::reference::common::{
    particle::Pool,
    value::{Moment, round_robin},
};
use crate::reference::update::job::Bindings;
use crate::shared::*;

fn place_on_beam(birth: &Birth, rank: BurstRank) -> Vec3 {
    let points = birth.segments + 1;
    let index = round_robin(rank, points * (birth.branches + 1));
    let along = ((index % points) as f32 * (1.0 / birth.segments as f32)).min(1.0);
    Vec3::new(along, (index / points) as f32, (rank.burst & 0xffff) as f32)
}

impl Bindings<'_> {
    fn rank_in(&self, batch: &Batch, n: u32) -> BurstRank {
        let Some(surroundings) = self.surroundings(batch.data) else { return BurstRank::SINGLE };
        let rank = surroundings.rank;
        match rank.share {
            NEVER => BurstRank { burst: rank.burst.wrapping_add(n), ..BurstRank::SINGLE },
            share => BurstRank { first: rank.first.wrapping_add(share.wrapping_mul(n)), ..rank },
        }
    }

    fn nth_birth(&self, batch: &Batch, n: u32) -> ParticleState {
        let birth = &self.tables.emitter_params[batch.row as usize].birth;
        let tick = birth_tick(batch.first_time, batch.interval, n);
        let t = tick as f32 * (1.0 / self.dispatch.step_ticks as f32);
        let lag = self.dispatch.step_ticks.wrapping_sub(tick);

        let pose = match batch.scale_pose & 0xffff {
            POSE_MOVING => self.pose_between(batch.data, t),
            POSE_STILL => self.read::<Affine>(batch.data),
            _ => Affine::new(Mat3::IDENTITY, batch.origin),
        };
        let mut origin = self.origin_at(&birth.shape, pose, batch.data, t);
        origin.time -= lag as f32 * (1.0 / 720000.0);
        (origin.speed, origin.size) = (batch.speed, from_short(batch.scale_pose >> 16));

        let identity = identify(batch.key, batch.first_serial.wrapping_add(n));
        let phase = saturate(batch.phase + batch.phase_step * n as f32);
        let mut moment =
            Moment { identity, phase, rank: self.rank_in(batch, n), ..Moment::default() };
        if self.has(Features::HOST_BIRTHS) {
            let Some(rank) = self.given_birth(batch, n, &mut origin) else {
                return ParticleState::newborn(batch.now.wrapping_sub(VACANT_AGE), 0, 0);
            };
            moment.rank = rank;
        }
        let mut place = Vec3::ZERO;
        if self.has(Features::BEAM) {
            place = place_on_beam(birth, moment.rank);
            moment.phase = place.x;
            origin.size *= if place.y == 0.0 { 1.0 } else { 0.6 * (1.0 - place.x) };
        }

        let spawner = Spawner { bindings: *self, row: batch.row, birth, origin: &origin, moment };
        let share = batch.life_factor.wrapping_add(batch.life_factor_step.wrapping_mul(n));
        let born = batch.now.wrapping_sub(lag / birth.age_unit);
        let mut particle = spawner.give_birth(born, share);
        particle.moved = place;
        particle
    }

    /// The first entry and the offset of a batch's first slot, and how many births there is room for.
    fn slots_for(&self, pool: &Pool, batch: &Batch) -> (u32, u32, u32) {
        let given = self.surroundings(batch.data).filter(|_| self.has(Features::COUNTED_BIRTHS));
        let Some(Surroundings { slots_job, earlier_births, .. }) = given else {
            return (batch.first_entry, batch.first_serial % PAGE_SIZE, NEVER);
        };
        let job = &self.steps.jobs[slots_job as usize];
        let (slots, counting) = (job.emitter.slots, self.read::<Counting>(job.counting));
        let first = counting.first_free(pool, slots);
        let room = counting.vacancies(pool).min(slots.end - first);
        (slots.first_entry, first + earlier_births, room.saturating_sub(earlier_births))
    }

    pub fn emit(&self, pool: &mut Pool) {
        let Dispatch { first, count, births, .. } = *self.dispatch;
        let batches = &self.steps.batches[first as usize..][..count as usize];
        let ends = batches.iter().skip(1).map(|next| next.first_birth).chain([births]);
        for (batch, end) in batches.iter().zip(ends) {
            let (first_entry, first, room) = self.slots_for(pool, batch);
            for n in 0..(end - batch.first_birth).min(room) {
                let mut particle = self.nth_birth(batch, n);
                let (serial, identity) = (batch.first_serial.wrapping_add(n), particle.identity);
                particle.id = StoredId { serial, identity, ..StoredId::default() };
                self.store_particle(pool, self.slot_at(first_entry, first + n), particle);
            }
        }
    }
}
