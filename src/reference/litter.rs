//! The twin of `litter.wgsl`.

use glam::UVec2;

use super::birth::birth_tick;
use super::math::{multiply_high, saturate};
use super::mote::{LONE, Mote, NEVER};
use super::random::*;
use crate::program::records::{Rank, Stream};
use crate::program::rows::{Litter, ON_COLLISION, ON_DEATH};

pub struct Due {
    pub age: u32,
    pub wait: u32,
    pub phase: f32,
    pub rank: Rank,
    pub seed: u32,
}

pub fn share_of(count: u32) -> u32 {
    NEVER / count.max(1)
}

impl Litter {
    fn draw_count(&self, seed: u32) -> u32 {
        self.count + multiply_high(self.count_span + 1, random_bits(seed, CHANNEL_LITTER_COUNT))
    }

    fn draw_delay(&self, seed: u32) -> u32 {
        self.delay + multiply_high(self.delay_span, random_bits(seed, CHANNEL_LITTER_DELAY))
    }

    pub(super) fn due_of_event(
        &self,
        stream: &Stream,
        parent: &Mote,
        serial: u32,
        key: u32,
        place: u32,
    ) -> Option<Due> {
        let (age, number) = match self.trigger {
            ON_DEATH => (parent.lifespan(stream), 0),
            ON_COLLISION => (parent.history.impact_age, parent.impacts().checked_sub(1)?),
            _ => (0, 0),
        };
        let most = (self.count + self.count_span).max(1);
        let member = place % most;
        let seed = hash((parent.identity ^ key).wrapping_add(number));
        let count = self.draw_count(seed);
        if !(parent.is_recent(stream, age)
            && member < count
            && number % (self.group / most) == place / most)
        {
            return None;
        }
        let share = share_of(count);
        let wait = self.draw_delay(seed).wrapping_add(multiply_high(self.duration, member * share));
        let phase = if self.duration != 0 {
            fraction_of(member * share)
        } else {
            parent.moment_at(stream, age).life
        };
        let burst = if self.trigger == ON_COLLISION { number } else { serial };
        Some(Due {
            age,
            wait,
            phase,
            rank: Rank { first: (member + 1) * share, share, burst },
            seed,
        })
    }

    fn births_by(&self, count: u32, elapsed: u32) -> u32 {
        let cycles = elapsed.checked_div(self.period).unwrap_or(0);
        let within = elapsed - cycles * self.period;
        let rate = u128::from(self.rate.y) << 32 | u128::from(self.rate.x);
        let paced = ((u128::from(within) * rate) >> 64) as u32 + 1;
        cycles.wrapping_mul(count).wrapping_add(if self.duration == 0 {
            count
        } else {
            paced.min(count)
        })
    }

    fn paced_for(&self, count: u32) -> Self {
        if self.count_span == 0 {
            return *self;
        }
        let parts = count.max(1);
        let rate =
            (u64::from(self.rate.y) << 32 | u64::from(self.rate.x)).wrapping_mul(parts.into());
        Self {
            rate: UVec2::new(rate as u32, (rate >> 32) as u32),
            interval: UVec2::new(self.duration % parts * share_of(parts), self.duration / parts),
            ..*self
        }
    }

    pub(super) fn due_in_life(
        &self,
        stream: &Stream,
        parent: &Mote,
        key: u32,
        place: u32,
    ) -> Option<Due> {
        let (leg, end) = (parent.leg(stream), parent.lifespan(stream));
        if leg.start >= end {
            return None;
        }
        let is_newborn = parent.age(stream) < stream.clock.step;
        let last_age = leg.end.min(end - 1);
        let (count, delay) =
            (self.draw_count(parent.identity ^ key), self.draw_delay(parent.identity ^ key));
        let (paced, metres) = (self.paced_for(count), parent.history.travelled);

        let [had, has] = if self.per_metre > 0.0 {
            metres.to_array().map(|metres| (metres * self.per_metre).min(1e9) as u32 + 1)
        } else {
            [leg.start, last_age]
                .map(|age| age.checked_sub(delay).map_or(0, |time| paced.births_by(count, time)))
        };
        let number = has.wrapping_sub(1).wrapping_sub(has.checked_sub(place + 1)? % self.group);
        if !is_newborn && number < had {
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

        let (share, life) = (share_of(count), parent.moment_at(stream, age).life);
        let in_cycle = Rank { first: (member + 1).wrapping_mul(share), share, burst: cycle };
        let (phase, rank) = match self.duration {
            NEVER => (life, Rank { burst: number, ..LONE }),
            0 => (life, in_cycle),
            _ => (fraction_of(member.wrapping_mul(share)), in_cycle),
        };
        Some(Due {
            age,
            wait: 0,
            phase,
            rank,
            seed: hash((parent.identity ^ key).wrapping_add(number)),
        })
    }
}
