//! When one emitter of one instance gives birth. All in integers, so births don't drift, and it
//! makes no difference how time is cut into intervals.

use crate::program::{Flow, TICKS_PER_SECOND, Timing};

/// Rates are counted in millionths of a birth a second.
const RATE_SCALE: f64 = 1e6;
const MOST_BIRTHS: f64 = 1e9;

#[derive(Clone, Debug, Default)]
pub(super) struct Schedule {
    /// When the running cycle began, or the next begins. `None` once there is no more to come.
    cycle_start: Option<i64>,
    is_running: bool,
    /// The running cycle's count, with the instance's rate multiplier as it was at the start.
    count: u64,
    /// The credit still to be earned before the next birth.
    debt: u64,
    /// How far through its duration the latest cycle has come.
    pub phase: f64,
}

/// Evenly spaced births. Each tick earns `gain` of credit and each birth costs `cost`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Births {
    pub count: u64,
    from: i64,
    debt: u64,
    gain: u64,
    cost: u64,
    /// The phase at `from`, and its change in a tick.
    phase: (f64, f64),
}

pub(super) enum Happening {
    CycleStart,
    Births(Births),
}

impl Births {
    pub fn at_once(count: u64, tick: i64, phase: f64) -> Self {
        Self { count, from: tick, debt: 0, gain: 1, cost: 0, phase: (phase, 0.0) }
    }

    /// Ticks from `origin` to the first birth, and between births, in 32.32 fixed point. Both are
    /// rounded down and the kernel rounds their sum up, so a birth on a whole tick stays on it.
    pub fn times_since(&self, origin: i64) -> (u64, u64) {
        let ticks = |credit: u64| ((u128::from(credit) << 32) / u128::from(self.gain)) as u64;
        let interval = if self.count > 1 { ticks(self.cost) } else { 0 };
        ((((self.from - origin) as u64) << 32) + ticks(self.debt), interval)
    }

    fn ticks_until(&self, birth: u64) -> f64 {
        (self.debt as f64 + birth as f64 * self.cost as f64) / self.gain as f64
    }

    pub fn phase_of(&self, birth: u64) -> f64 {
        self.phase.0 + self.phase.1 * self.ticks_until(birth)
    }

    pub fn tick_of(&self, birth: u64) -> i64 {
        let credit = u128::from(self.debt) + u128::from(birth) * u128::from(self.cost);
        self.from + credit.div_ceil(self.gain.into()) as i64
    }
}

impl Schedule {
    pub fn starting_at(tick: i64) -> Self {
        Self { cycle_start: Some(tick), ..Self::default() }
    }

    pub fn stop(&mut self) {
        (self.cycle_start, self.is_running) = (None, false);
    }

    pub fn is_active(&self) -> bool {
        self.cycle_start.is_some()
    }

    /// Reports what happens after `from`, up to and including `to`.
    pub fn advance(
        &mut self,
        timing: &Timing,
        (from, to): (i64, i64),
        multiplier: f64,
        mut report: impl FnMut(Happening),
    ) {
        while let Some(start) = self.cycle_start.filter(|&start| start <= to) {
            if !self.is_running {
                self.begin_cycle(timing, multiplier);
                report(Happening::CycleStart);
            }
            let end = timing.duration.map(|duration| start + duration).filter(|&end| end <= to);
            let births =
                self.births(timing, start, (from.max(start), end.unwrap_or(to)), multiplier);
            if births.count > 0 {
                report(Happening::Births(births));
            }
            if end.is_none() {
                return;
            }
            self.is_running = false;
            self.cycle_start = timing.period.map(|period| start + period);
        }
    }

    fn begin_cycle(&mut self, timing: &Timing, multiplier: f64) {
        (self.is_running, self.debt, self.phase) = (true, 0, 0.0);
        if let Flow::Count(count) = timing.flow {
            self.count = (f64::from(count) * multiplier).round().min(MOST_BIRTHS) as u64;
        }
    }

    fn births(
        &mut self,
        timing: &Timing,
        start: i64,
        (from, to): (i64, i64),
        multiplier: f64,
    ) -> Births {
        let per_tick =
            timing.duration.filter(|&ticks| ticks > 0).map_or(0.0, |ticks| 1.0 / ticks as f64);
        let phase = (from - start) as f64 * per_tick;
        self.phase = (to - start) as f64 * per_tick;
        let (gain, cost) = match (&timing.flow, timing.duration) {
            (Flow::Count(_), None | Some(0)) => return Births::at_once(self.count, start, 0.0),
            (Flow::Count(_), Some(duration)) => (self.count, duration as u64),
            (Flow::Rate { per_second, curve }, _) => {
                let rate = per_second * multiplier * curve.at((phase + self.phase) / 2.0);
                let gain = (rate.min(MOST_BIRTHS) * RATE_SCALE + 0.5) as u64;
                (gain, TICKS_PER_SECOND as u64 * RATE_SCALE as u64)
            }
        };
        let mut births =
            Births { count: 0, from, debt: self.debt, gain, cost, phase: (phase, per_tick) };
        if gain == 0 {
            return births;
        }
        let earned = u128::from(gain) * (to - from) as u128;
        // A birth that falls on the very end of a cycle would be the next cycle's first.
        let is_end = timing.duration == Some(to - start);
        if let Some(spare) = earned.checked_sub(u128::from(self.debt) + u128::from(is_end)) {
            births.count = (spare / u128::from(cost)) as u64 + 1;
        }
        let owed = u128::from(self.debt) + u128::from(births.count) * u128::from(cost);
        self.debt = (owed - earned) as u64;
        births
    }
}
