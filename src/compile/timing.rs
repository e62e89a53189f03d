//! An emitter's times, in integers.

use super::Spline;
use crate::effect::{Burst, Emitter, Overflow, Resolved, Span, Trigger, Value};

/// Milliseconds, and the frames of every common display and step rate, are whole numbers of these.
pub(crate) const TICKS_PER_SECOND: i64 = 720_000;

pub(crate) fn to_ticks(seconds: f64) -> i64 {
    (seconds * TICKS_PER_SECOND as f64).round() as i64
}

pub(crate) fn to_seconds(ticks: i64) -> f64 {
    ticks as f64 / TICKS_PER_SECOND as f64
}

const DEFAULT_RATE: f64 = 10.0;

/// When an emitter gives birth. Each pair is a range, from which every cycle takes a sample.
#[derive(Clone, Debug)]
pub(crate) struct Timing {
    pub flow: Flow,
    pub delay: [i64; 2],
    /// This is `None` for a cycle without end.
    pub duration: Option<[i64; 2]>,
    pub period: Option<[i64; 2]>,
    /// The length of a cycle, if a rate loops without a pause. A sub-emitter has no events to send
    /// at each cycle, so it then has neither `duration` nor `period`, and only its curves repeat.
    pub loop_ticks: Option<i64>,
    pub max_count: Option<u64>,
    pub overflow: Overflow,
    /// Whether the GPU holds it to `max_count`, since the host can't tell who is alive.
    pub counts_living: bool,
    /// The most slots that it keeps for `max_count` particles, some of which may hold the dead.
    pub max_slots: Option<u64>,
    /// The expression that multiplies its births.
    pub factor: Resolved,
    pub bursts: Vec<TimedBurst>,
}

/// One of an emission's `bursts`.
#[derive(Clone, Debug)]
pub(crate) struct TimedBurst {
    pub time: i64,
    pub period: Option<i64>,
    pub count: [i64; 2],
    pub factor: Resolved,
}

impl TimedBurst {
    /// The first time from `earliest` on at which it comes in a cycle of that length.
    pub fn next(&self, earliest: i64, duration: Option<i64>) -> Option<i64> {
        let end = duration.unwrap_or(i64::MAX);
        if earliest <= self.time {
            return (self.time <= end).then_some(self.time);
        }
        let repeats = (earliest - self.time + self.period? - 1) / self.period?;
        Some(self.time + repeats * self.period?).filter(|&time| time < end)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Flow {
    Rate { per_second: f64, curve: Spline, per_metre: f64 },
    Count([i64; 2]),
}

impl Timing {
    pub fn new(emitter: &Emitter) -> Self {
        let emission = &emitter.emission;
        let ticks = |span: Span| span.0.map(to_ticks);
        let is_unset =
            emission.flow().is_none() && emission.per_metre == 0.0 && emission.bursts.is_empty();
        let is_event = emission.on.is_some_and(|trigger| trigger != Trigger::Life);
        let count = emission.count.or((is_unset && is_event).then_some(1.into()));

        let count = if emission.by_host { Some(0.into()) } else { count };
        let flow = count.map(|count| Flow::Count(count.0.map(|n| n as i64))).unwrap_or_else(|| {
            let [shortest, longest] = emitter.lifetime.range;
            let per_second = match (&emission.rate, &emission.population) {
                (Some(rate), _) => rate.range[0],
                (_, Some(alive)) if longest > 0.0 => alive.range[0] / shortest.midpoint(longest),
                _ if is_unset => DEFAULT_RATE,
                _ => 0.0,
            };
            let curve = emission.flow().map(|flow| Spline::new(&flow.over_emitter));
            let curve = curve.unwrap_or_default();
            Flow::Rate { per_second, curve, per_metre: emission.per_metre }
        });
        let duration = emission.cycle().map(ticks).or(count.map(|_| [0; 2]));
        let period = emission.period.map(ticks);
        let loop_ticks = period.filter(|_| count.is_none() && period == duration).map(|it| it[0]);
        let has_cycles = loop_ticks.is_none() || emission.on.is_none();
        let lifetime = &emitter.lifetime;
        let counts_living = emission.max_count.is_some()
            && (lifetime.constant().is_none() || emitter.can_kill())
            && (emitter.ribbon.is_none() && emission.linger.is_none())
            && !matches!(emission.on, Some(Trigger::Birth | Trigger::Death));
        let max_slots = |most: u64| match counts_living {
            false => most,
            // In any range of lifetimes at least half are alive on average, but kills have no bound.
            true if emission.on.is_none() && (emitter.can_kill() || lifetime.has_curves()) => {
                most + (15 * most).clamp(1 << 12, 1 << 19).max(most)
            }
            true => 2 * most + 8 * most.isqrt(),
        };
        let timed = |burst: &Burst| TimedBurst {
            time: to_ticks(burst.time),
            period: burst.period.map(to_ticks),
            count: burst.count.0.map(|count| count as i64),
            factor: Resolved::of(&burst.count_expression),
        };
        Self {
            bursts: emission.bursts.iter().map(timed).collect(),
            factor: Resolved::of(emission.factor()),
            counts_living,
            max_slots: emission.max_count.map(u64::from).map(max_slots),
            flow,
            delay: ticks(emission.delay),
            duration: duration.filter(|_| has_cycles),
            period: period.filter(|_| has_cycles),
            loop_ticks,
            max_count: emission.max_count.map(u64::from),
            overflow: emission.overflow,
        }
    }

    /// Whether births wait for the GPU to find room among the living.
    pub fn waits_on_gpu(&self) -> bool {
        self.counts_living && self.overflow == Overflow::Wait
    }

    pub fn is_endless(&self) -> bool {
        self.duration.is_none() || self.period.is_some()
    }

    /// An estimate of the most births that fall within `window` ticks.
    pub fn births_within(&self, window: i64) -> u64 {
        let times = |period: Option<i64>| {
            period.map_or(1.0, |period| (window as f64 / period as f64).ceil())
        };
        let of_burst = |burst: &TimedBurst| {
            burst.count[1] as f64
                * burst.factor.usual[1]
                * times(burst.period).max(times(self.period.map(|it| it[0])))
        };
        self.flow_within(window)
            .saturating_add(self.bursts.iter().map(of_burst).sum::<f64>() as u64)
    }

    fn flow_within(&self, window: i64) -> u64 {
        let per_cycle = match (&self.flow, self.duration) {
            (Flow::Rate { per_second, .. }, _) if self.loop_ticks.is_some() => {
                return (per_second * to_seconds(window) * self.factor.usual[1]).ceil() as u64;
            }
            (Flow::Rate { per_second, .. }, duration) => {
                per_second * to_seconds(duration.map_or(window, |[_, longest]| longest.min(window)))
            }
            (&Flow::Count([_, most]), Some([shortest, _])) if shortest > window => {
                most as f64 * window as f64 / shortest as f64
            }
            (&Flow::Count([_, most]), _) => most as f64,
        };
        let cycles = self.period.map_or(1.0, |[period, _]| (window as f64 / period as f64).ceil());
        ((per_cycle * self.factor.usual[1]).ceil() * cycles) as u64
    }

    pub fn peak(&self, window: i64) -> u64 {
        self.births_within(window).min(self.max_slots.unwrap_or(u64::MAX))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Lifetimes {
    /// The ticks in an age unit. It is 1, unless a life would then be too long for 31 bits.
    pub unit: u32,
    /// The shortest lifetime in age units, at the curve's highest point.
    pub least: u32,
    pub span: u32,
    /// Ticks after which a particle is surely dead.
    pub longest: i64,
    /// How much of that is only for other parameters than the defaults.
    pub slack: i64,
    curve: Spline,
    pub curve_peak: f64,
}

impl Lifetimes {
    /// A slot may be kept for `wait` ticks beyond a lifetime, and such ages must fit too.
    pub fn new(lifetime: &Value, wait: i64, step_ticks: u32) -> Self {
        const MAX_UNITS: i64 = (1 << 31) - (1 << 21);
        let curve_peak = lifetime.over_emitter.peak();
        let [least, most] = lifetime.range.map(|seconds| to_ticks(seconds * curve_peak));
        let [longest, usual] =
            [lifetime.ends(), lifetime.usual_range()].map(|ends| to_ticks(ends[1] * curve_peak));
        let fits = |unit: &u32| {
            step_ticks.is_multiple_of(*unit)
                && (most.max(longest) + wait) / i64::from(*unit) < MAX_UNITS
        };
        let unit = (1..step_ticks).find(fits).unwrap_or(step_ticks);
        let units = |ticks: i64| (ticks / i64::from(unit)).min(MAX_UNITS) as u32;
        Self {
            unit,
            least: units(least),
            span: units(most) - units(least),
            longest: longest + 2 * i64::from(unit - 1),
            slack: longest - usual,
            curve: Spline::new(&lifetime.over_emitter),
            curve_peak,
        }
    }

    /// What `longest` would be if no lifetime were over `seconds` before its curve. The kernels' floats
    /// may come out a little longer.
    pub fn longest_for(&self, seconds: f64) -> i64 {
        (to_ticks(seconds * self.curve_peak * 1.0001) + 2 * i64::from(self.unit)).min(self.longest)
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
