//! The twin of `spawn/schedule.wesl`.

use glam::UVec2;

use super::birth::{birth_tick, join_halves};
use crate::shared::*;

pub struct DueBirth {
    pub age: u32,
    pub wait: u32,
    pub phase: f32,
    pub rank: BurstRank,
    pub seed: u32,
}

/// A sub-emitter's slot, with the parent that owns it.
#[derive(Clone, Copy)]
pub struct ChildSlot<'a> {
    pub parent: &'a ParticleState,
    pub parent_emitter: &'a EmitterState,
    /// The sub-emitter's key, and the slot's place in its parent's group.
    pub key: u32,
    pub place: u32,
}

impl SubEmitterSchedule {
    fn sample_count(&self, seed: u32) -> u32 {
        self.count + multiply_high(self.count_span + 1, random_bits(seed, CHANNEL_CHILD_COUNT))
    }

    fn sample_delay(&self, seed: u32) -> u32 {
        self.delay + multiply_high(self.delay_span, random_bits(seed, CHANNEL_CHILD_DELAY))
    }

    pub fn due_of_event(&self, slot: ChildSlot, serial: u32) -> Option<DueBirth> {
        let ChildSlot { parent, parent_emitter: emitter, key, place } = slot;
        let (age, number) = match self.trigger {
            ON_DEATH => (parent.lifespan(emitter), 0),
            ON_COLLISION => (parent.impact.age, parent.history.impacts.checked_sub(1)?),
            _ => (0, 0),
        };
        let max_count = (self.count + self.count_span).max(1);
        let member = place % max_count;
        let seed = hash((parent.identity ^ key).wrapping_add(number));
        let count = self.sample_count(seed);
        let is_born = parent.is_recent(emitter, age) && member < count;
        if !is_born || number % (self.slots_per_parent / max_count) != place / max_count {
            return None;
        }
        let (share, life) = (share_of(count), parent.moment_at(emitter, age).life);
        let in_cycle = member * share;
        let wait = self.sample_delay(seed).wrapping_add(multiply_high(self.duration, in_cycle));
        let phase = if self.duration != 0 { fraction_of(in_cycle) } else { life };
        let burst = if self.trigger == ON_COLLISION { number } else { serial };
        let rank = BurstRank { first: (member + 1) * share, share, burst };
        Some(DueBirth { age, wait, phase, rank, seed })
    }

    fn births_by(&self, count: u32, elapsed: u32) -> u32 {
        let cycles =
            elapsed.checked_div(self.period).filter(|_| self.duration != NEVER).unwrap_or(0);
        let within = elapsed - cycles * self.period;
        let paced = ((u128::from(within) * u128::from(join_halves(self.rate))) >> 64) as u32 + 1;
        let in_cycle = if self.duration == 0 { count } else { paced.min(count) };
        cycles.wrapping_mul(count).wrapping_add(in_cycle)
    }

    fn paced_for(&self, count: u32) -> Self {
        if self.count_span == 0 {
            return *self;
        }
        let parts = count.max(1);
        let rate = join_halves(self.rate).wrapping_mul(parts.into());
        let interval = UVec2::new(self.duration % parts * share_of(parts), self.duration / parts);
        Self { rate: UVec2::new(rate as u32, (rate >> 32) as u32), interval, ..*self }
    }

    pub fn due_in_life(&self, slot: ChildSlot) -> Option<DueBirth> {
        let ChildSlot { parent, parent_emitter: emitter, key, place } = slot;
        let (leg, end) = (parent.leg(emitter), parent.lifespan(emitter));
        if leg.start >= end {
            return None;
        }
        let is_newborn = parent.age(emitter) < emitter.clock.step;
        let last_age = leg.end.min(end - 1);
        let seed = parent.identity ^ key;
        let (count, delay) = (self.sample_count(seed), self.sample_delay(seed));
        let (paced, metres) = (self.paced_for(count), parent.travelled);

        let births_at = |age: u32| age.checked_sub(delay).map_or(0, |t| paced.births_by(count, t));
        let [before, after] = if self.per_metre > 0.0 {
            metres.to_array().map(|metres| (metres * self.per_metre).min(1e9) as u32 + 1)
        } else {
            [leg.start, last_age].map(births_at)
        };
        let later_births = after.checked_sub(place + 1)? % self.slots_per_parent;
        let number = after - 1 - later_births;
        if !is_newborn && number < before {
            return None;
        }

        let cycle = number / count.max(1);
        let member = number - cycle * count;
        let age = if self.per_metre > 0.0 {
            let due = number as f32 * (1.0 / self.per_metre);
            let share = (due - metres.x) * (1.0 / (metres.y - metres.x).max(1e-20));
            leg.start + ((leg.end - leg.start) as f32 * saturate(share) + 0.5) as u32
        } else {
            let start = delay.wrapping_add(cycle.wrapping_mul(self.period));
            start.wrapping_add(birth_tick(UVec2::ZERO, paced.interval, member))
        };
        let age = age.max(leg.start + u32::from(!is_newborn)).min(last_age);

        let (share, life) = (share_of(count), parent.moment_at(emitter, age).life);
        let in_cycle = BurstRank { first: (member + 1).wrapping_mul(share), share, burst: cycle };
        let in_loop = age.wrapping_sub(delay).checked_rem(self.period);
        let in_loop = in_loop.map(|age| age as f32 * (1.0 / self.period as f32));
        let (phase, rank) = match self.duration {
            NEVER => (in_loop.unwrap_or(life), BurstRank { burst: number, ..BurstRank::SINGLE }),
            0 => (life, in_cycle),
            _ => (fraction_of(member.wrapping_mul(share)), in_cycle),
        };
        Some(DueBirth { age, wait: 0, phase, rank, seed: hash(seed.wrapping_add(number)) })
    }
}
