//! An emitter's times, in integers.

use super::Spline;
use crate::effect::{Emission, Overflow, Value};

/// Milliseconds, and the frames of every common display and step rate, are whole numbers of these.
pub(crate) const TICKS_PER_SECOND: i64 = 720_000;

pub(crate) fn to_ticks(seconds: f64) -> i64 {
    (seconds * TICKS_PER_SECOND as f64).round() as i64
}

pub(crate) fn to_seconds(ticks: i64) -> f64 {
    ticks as f64 / TICKS_PER_SECOND as f64
}

const DEFAULT_RATE: f64 = 10.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Timing {
    pub flow: Flow,
    pub delay: i64,
    /// `None` for a cycle without end.
    pub duration: Option<i64>,
    pub period: Option<i64>,
    pub max_count: Option<u64>,
    pub overflow: Overflow,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Flow {
    Rate { per_second: f64, curve: Spline },
    Count(u32),
}

impl Timing {
    pub fn new(emission: &Emission) -> Self {
        let rate = emission.rate.clone().unwrap_or(DEFAULT_RATE.into());
        let duration = emission.duration.map(to_ticks);
        let (flow, duration) = match emission.count {
            Some(count) => (Flow::Count(count), duration.or(Some(0))),
            None => {
                let curve = Spline::new(&rate.over_emitter);
                (Flow::Rate { per_second: rate.range[0], curve }, duration)
            }
        };
        Self {
            flow,
            delay: to_ticks(emission.delay),
            duration,
            period: emission.period.map(to_ticks),
            max_count: emission.max_count.map(u64::from),
            overflow: emission.overflow,
        }
    }

    pub fn is_endless(&self) -> bool {
        self.duration.is_none() || self.period.is_some()
    }

    /// About the most births that fall within `window` ticks.
    pub fn peak(&self, window: i64) -> u64 {
        let active = self.duration.map_or(window, |duration| duration.min(window));
        let per_cycle = match self.flow {
            Flow::Rate { per_second, .. } => per_second * to_seconds(active),
            Flow::Count(count) if self.duration == Some(0) => count.into(),
            Flow::Count(count) => {
                f64::from(count) * active as f64 / self.duration.unwrap_or(1) as f64
            }
        };
        let cycles = self.period.map_or(1.0, |period| (window as f64 / period as f64).ceil());
        ((per_cycle * cycles).ceil() as u64).min(self.max_count.unwrap_or(u64::MAX))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Lifetimes {
    /// Ticks in the unit that ages are counted in: 1, unless a life is too long for 31 bits of those.
    pub unit: u32,
    /// In age units, at the curve's highest point.
    pub least: u32,
    pub span: u32,
    /// Ticks after which a particle is surely dead.
    pub longest: i64,
    curve: Spline,
    curve_peak: f64,
}

impl Lifetimes {
    pub fn new(lifetime: &Value, step_ticks: u32) -> Self {
        const MOST_UNITS: i64 = (1 << 31) - (1 << 21);
        let keys = lifetime.over_emitter.keys.iter().map(|key| key.value);
        let curve_peak = keys.reduce(f64::max).unwrap_or(1.0);
        let [least, most] = lifetime.range.map(|seconds| to_ticks(seconds * curve_peak));
        let fits =
            |unit: &u32| step_ticks.is_multiple_of(*unit) && most / i64::from(*unit) < MOST_UNITS;
        let unit = (1..step_ticks).find(fits).unwrap_or(step_ticks);
        let [least_units, most_units] =
            [least, most].map(|ticks| (ticks / i64::from(unit)).min(MOST_UNITS) as u32);
        Self {
            unit,
            least: least_units,
            span: most_units - least_units,
            longest: most + 2 * i64::from(unit - 1),
            curve: Spline::new(&lifetime.over_emitter),
            curve_peak,
        }
    }

    /// The share of the full lifetime that a birth at `phase` gets, in 1.31 fixed point.
    pub fn factor(&self, phase: f64) -> u32 {
        const ONE: u32 = 1 << 31;
        if self.curve.is_empty() {
            return ONE;
        }
        ((self.curve.at(phase) / self.curve_peak * f64::from(ONE)).round() as u32).min(ONE)
    }
}
