//! The twin of `spawn/schedule.wesl`.

use glam::UVec2;

use super::birth::{birth_tick, join_halves};
use crate::reference::update::collision::impact_log::logged_impacts;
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
    /// The sub-emitter's key, and the slot's place in its parent's group or among its event's children.
    pub key: u32,
    pub place: u32,
}

impl SubEmitterSchedule {
    pub fn sample_count(&self, seed: u32) -> u32 {
        self.count + multiply_high(self.count_span + 1, random_bits(seed, CHANNEL_CHILD_COUNT))
    }

    fn sample_delay(&self, seed: u32) -> u32 {
        self.delay + multiply_high(self.delay_span, random_bits(seed, CHANNEL_CHILD_DELAY))
    }

    pub fn event_count(&self, scratch: &[u32], emitter: &EmitterState, offset: u32) -> u32 {
        if self.trigger == ON_COLLISION { logged_impacts(scratch, emitter, offset) } else { 1 }
    }

    pub fn event_number(&self, parent: &ParticleState) -> u32 {
        if self.trigger == ON_COLLISION { parent.history.impacts.wrapping_sub(1) } else { 0 }
    }

    fn event_age(&self, emitter: &EmitterState, parent: &ParticleState) -> u32 {
        match self.trigger {
            ON_DEATH => parent.lifespan(emitter),
            ON_COLLISION => parent.impact.age,
            _ => 0,
        }
    }

    fn event_seed(&self, parent: &ParticleState, key: u32) -> u32 {
        hash((parent.identity ^ key).wrapping_add(self.event_number(parent)))
    }

    fn children_of_event(&self, emitter: &EmitterState, parent: &ParticleState, key: u32) -> u32 {
        let has_happened = self.event_number(parent) != NEVER
            && parent.is_recent(emitter, self.event_age(emitter, parent));
        if has_happened { self.sample_count(self.event_seed(parent, key)) } else { 0 }
    }

    pub fn slots_for_event(
        &self,
        counting: &Counting,
        emitter: &EmitterState,
        parent: &ParticleState,
    ) -> u32 {
        let is_lucky =
            random(self.event_seed(parent, counting.key), CHANNEL_CHANCE) < counting.chance;
        if is_lucky { self.children_of_event(emitter, parent, counting.key) } else { 0 }
    }

    pub fn due_of_event(&self, slot: ChildSlot, serial: u32) -> Option<DueBirth> {
        let ChildSlot { parent, parent_emitter: emitter, key, place: member } = slot;
        let (age, seed) = (self.event_age(emitter, parent), self.event_seed(parent, key));
        let count = Some(self.children_of_event(emitter, parent, key)).filter(|&it| member < it)?;
        let (share, life) = (share_of(count), parent.moment_at(emitter, age).life);
        let in_cycle = member * share;
        let wait = self.sample_delay(seed).wrapping_add(multiply_high(self.duration, in_cycle));
        let phase = if self.duration != 0 { fraction_of(in_cycle) } else { life };
        let burst = if self.trigger == ON_COLLISION { self.event_number(parent) } else { serial };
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
