//! When one emitter of one instance gives birth. It is all in integers, so births don't drift,
//! and it makes no difference how time is cut into intervals.

use super::emitter::Driven;
use crate::compile::{Flow, TICKS_PER_SECOND, Timing};
use crate::shared::*;

/// Rates are counted in millionths of a birth a second.
const RATE_SCALE: f64 = 1e6;
const MAX_BIRTHS: f64 = 1e9;

#[derive(Clone, Debug, Default)]
pub(crate) struct Schedule {
    /// When the running cycle began, or the next begins. `None` once there is no more to come.
    cycle_start: Option<i64>,
    is_running: bool,
    /// The running cycle's length, and its count under the rate multiplier that it began with.
    duration: Option<i64>,
    count: u64,
    /// The running cycle's births so far.
    born: u64,
    /// The credit still to be earned before the next birth.
    debt: u64,
    /// How far through its duration the latest cycle has come.
    pub phase: f64,
    /// The bursts since the last stop, for even sampling. Under a rate, each birth is a burst.
    bursts: u32,
    /// The emitter instance's random key, and how many numbers have been sampled with it.
    key: u32,
    samples: u32,
    /// The tick of the latest birth that was due, whether or not it found room.
    pub last_birth: Option<i64>,
}

/// What the instance adds to the emitter's own rate.
#[derive(Clone, Copy)]
pub(crate) struct Drive<'a> {
    /// The factors on its rate or count, and on its `bursts`.
    pub multiplier: f64,
    pub of_bursts: f64,
    pub driven: Driven<'a>,
    /// The emitter's speed, in metres a second.
    pub speed: f64,
}

/// Evenly spaced births. Each tick earns `gain` of credit and each birth costs `cost`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Births {
    pub count: u64,
    from: i64,
    debt: u64,
    gain: u64,
    cost: u64,
    /// The phase at `from`, and its change in a tick.
    phase: (f64, f64),
    pub siblings: Siblings,
}

/// The burst that the first of some births belongs to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Siblings {
    pub burst: u32,
    pub size: u32,
    /// How many of the burst's particles came before.
    pub earlier: u32,
    /// The share of the births that there would be if the emitter stood still.
    pub unmoved: f32,
}

pub(crate) enum Happening {
    /// A cycle is joined to the one before if it begins as that one ends.
    CycleStart {
        is_joined: bool,
    },
    Births(Births),
}

/// `(credit << 32) / gain`, without the cost of a 128-bit division where it can be spared.
fn fixed_point(credit: u64, gain: u64) -> u64 {
    match gain >> 32 {
        0 => ((credit / gain) << 32) | (((credit % gain) << 32) / gain),
        _ => ((u128::from(credit) << 32) / u128::from(gain)) as u64,
    }
}

impl Births {
    /// Ticks from `origin` to the first birth, and between births, in 32.32 fixed point. Both are
    /// rounded down and the kernel rounds their sum up, so a birth on a whole tick stays on it.
    pub fn times_since(&self, origin: i64) -> (u64, u64) {
        let interval = if self.count > 1 { fixed_point(self.cost, self.gain) } else { 0 };
        ((((self.from - origin) as u64) << 32) + fixed_point(self.debt, self.gain), interval)
    }

    pub fn phase_of(&self, birth: u64) -> f64 {
        if self.phase.1 == 0.0 {
            return self.phase.0;
        }
        let ticks = (self.debt as f64 + birth as f64 * self.cost as f64) / self.gain as f64;
        self.phase.0 + self.phase.1 * ticks
    }

    pub fn tick_of(&self, birth: u64) -> i64 {
        let credit = u128::from(self.debt) + u128::from(birth) * u128::from(self.cost);
        match u64::try_from(credit) {
            Ok(credit) => self.from + credit.div_ceil(self.gain) as i64,
            Err(_) => self.from + credit.div_ceil(self.gain.into()) as i64,
        }
    }
}

impl Schedule {
    pub fn new(key: u32) -> Self {
        Self { key, ..Self::default() }
    }

    pub fn start(&mut self, timing: &Timing, tick: i64) {
        (self.cycle_start, self.is_running) = (Some(tick + self.sample(timing.delay)), false);
        self.phase = 0.0;
    }

    pub fn stop(&mut self) {
        (self.cycle_start, self.is_running, self.bursts) = (None, false, 0);
    }

    pub fn is_active(&self) -> bool {
        self.cycle_start.is_some()
    }

    /// Whether the emitter is within a cycle.
    pub fn is_running(&self) -> bool {
        self.is_running
    }

    /// When a cycle next begins or ends.
    pub fn next_change(&self) -> Option<i64> {
        Some(self.cycle_start? + if self.is_running { self.duration? } else { 0 })
    }

    /// What `phase` will be at a tick that is before the next change.
    pub fn phase_at(&self, tick: i64) -> f64 {
        match self.cycle_start.zip(self.duration).filter(|&(_, ticks)| self.is_running && ticks > 0)
        {
            Some((start, ticks)) => (tick - start) as f64 * (1.0 / ticks as f64),
            None => self.phase,
        }
    }

    fn sample(&mut self, [min, max]: [i64; 2]) -> i64 {
        if min == max {
            return min;
        }
        self.samples = self.samples.wrapping_add(1);
        let bits = random_bits(!self.key, self.samples);
        min + ((i128::from(max - min + 1) * i128::from(bits)) >> 32) as i64
    }

    /// Returns the births of a burst that is no part of its rate or count.
    pub fn burst(&mut self, count: u32, tick: i64) -> Births {
        let siblings = Siblings { burst: self.bursts, size: count, earlier: 0, unmoved: 1.0 };
        self.bursts = self.bursts.wrapping_add(1);
        self.last_birth = self.last_birth.max((count > 0).then_some(tick));
        let phase = (self.phase, 0.0);
        Births { count: count.into(), from: tick, gain: 1, phase, siblings, ..Births::default() }
    }

    /// Reports what happens after `from`, up to and including `to`.
    pub fn advance(
        &mut self,
        timing: &Timing,
        (from, to): (i64, i64),
        drive: Drive,
        mut report: impl FnMut(Happening),
    ) {
        let mut last_end = None;
        while let Some(start) = self.cycle_start.filter(|&start| start <= to) {
            // A cycle's very first tick is its own, and any other is that of the stretch that ends with it.
            let mut earliest = if self.is_running { from + 1 - start } else { 0 };
            if !self.is_running {
                let is_joined = last_end == Some(start);
                self.begin_cycle(timing, drive.multiplier, is_joined);
                report(Happening::CycleStart { is_joined });
            }
            let end = self.duration.map(|duration| start + duration).filter(|&end| end <= to);
            let (mut since, until) = (from.max(start), end.unwrap_or(to));
            loop {
                let next = timing
                    .bursts
                    .iter()
                    .filter_map(|burst| burst.next(earliest, self.duration))
                    .min();
                let next = next.filter(|&time| start + time <= until);
                let tick = next.map_or(until, |time| start + time);
                let births = self.births(&timing.flow, start, (since, tick), drive);
                if births.count > 0 {
                    self.last_birth = Some(births.tick_of(births.count - 1));
                    report(Happening::Births(births));
                }
                let duration = self.duration;
                for burst in timing
                    .bursts
                    .iter()
                    .filter(|it| next.is_some() && it.next(earliest, duration) == next)
                {
                    let count = self.sample(burst.count) as f64
                        * drive.of_bursts
                        * drive.driven.factor(burst.factor, tick);
                    report(Happening::Births(
                        self.burst(count.round().min(MAX_BIRTHS) as u32, tick),
                    ));
                }
                if tick == until {
                    break;
                }
                (since, earliest) = (tick, tick + 1 - start);
            }
            if end.is_none() {
                return;
            }
            (self.is_running, last_end) = (false, end);
            self.bursts = self.bursts.wrapping_add(matches!(timing.flow, Flow::Count(_)).into());
            self.cycle_start = timing.period.map(|period| start + self.sample(period));
        }
    }

    fn begin_cycle(&mut self, timing: &Timing, multiplier: f64, is_joined: bool) {
        (self.is_running, self.born, self.phase) = (true, 0, 0.0);
        // A rate goes on from where it was. A count has paid its debt by the end of its cycle.
        self.debt = if is_joined { self.debt } else { 0 };
        self.duration = timing.duration.map(|duration| self.sample(duration));
        if let Flow::Count(count) = timing.flow {
            self.count = (self.sample(count) as f64 * multiplier).round().min(MAX_BIRTHS) as u64;
        }
    }

    fn births(&mut self, flow: &Flow, start: i64, (from, to): (i64, i64), drive: Drive) -> Births {
        let per_tick =
            self.duration.filter(|&ticks| ticks > 0).map_or(0.0, |ticks| 1.0 / ticks as f64);
        let phase = (from - start) as f64 * per_tick;
        self.phase = (to - start) as f64 * per_tick;
        let mut siblings = Siblings { burst: self.bursts, size: 1, earlier: 0, unmoved: 1.0 };
        let (gain, cost) = match flow {
            Flow::Count(_) => {
                (siblings.size, siblings.earlier) = (self.count as u32, self.born as u32);
                (self.count, self.duration.unwrap_or(0) as u64)
            }
            Flow::Rate { per_second, curve, per_metre } => {
                let steady = per_second * curve.at((phase + self.phase) / 2.0);
                let rate = steady + per_metre * drive.speed;
                if rate > steady {
                    siblings.unmoved = (steady / rate) as f32;
                }
                let gain = ((rate * drive.multiplier).min(MAX_BIRTHS) * RATE_SCALE + 0.5) as i64;
                (gain as u64, TICKS_PER_SECOND as u64 * RATE_SCALE as u64)
            }
        };
        let (debt, phase) = (self.debt, (phase, per_tick));
        let mut births = Births { count: 0, from, debt, gain, cost, phase, siblings };
        if gain == 0 || cost == 0 {
            return Births { count: gain, ..births };
        }
        let earned = u128::from(gain) * (to - from) as u128;
        // A birth that falls on the very end of a cycle would be the next cycle's first.
        let is_end = self.duration == Some(to - start);
        if let Some(spare) = earned.checked_sub(u128::from(self.debt) + u128::from(is_end)) {
            let whole = u64::try_from(spare)
                .map_or_else(|_| (spare / u128::from(cost)) as u64, |spare| spare / cost);
            births.count = whole + 1;
        }
        let owed = u128::from(self.debt) + u128::from(births.count) * u128::from(cost);
        self.debt = (owed - earned) as u64;
        self.born += births.count;
        if matches!(flow, Flow::Rate { .. }) {
            self.bursts = self.bursts.wrapping_add(births.count as u32);
        }
        births
    }
}
