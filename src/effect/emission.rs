use super::limits::{BIRTH_RATE, CAPACITY, COUNT, PERIOD, SECONDS};
use super::{EffectError, Problem, Value};

settings! {
    /// When particles are born. With neither `rate` nor `count`, ten are born a second.
    pub struct Emission checked by Emission::check_schedule {
        /// Births a second, the first at the start.
        rate: Option<Value> = None, BIRTH_RATE;
        /// Births in one cycle, spread evenly over `duration`.
        count: Option<u32> = None, COUNT;
        /// How long a cycle lasts. Without it, a `rate` has no end and a `count` is born at once.
        duration: Option<f64> = None, SECONDS;
        /// The wait before the first cycle.
        delay: f64 = 0.0, SECONDS;
        /// The time from the start of one cycle to the start of the next. Without it there is one.
        period: Option<f64> = None, PERIOD;
        /// The most particles at a time. Each holds its place for the longest possible lifetime.
        max_count: Option<u32> = None, CAPACITY;
        /// What happens to a birth beyond `max_count`.
        overflow: Overflow = Overflow::ReplaceOldest;
    }
}

choices! {
    /// What a full emitter does. Either way, the particle that loses out is counted as lost.
    pub enum Overflow {
        /// The oldest particle makes way for the new one.
        ReplaceOldest = "replace_oldest",
        /// Nothing is born until there is room, and there is no backlog then.
        Wait = "wait",
    }
}

impl Emission {
    /// An emission of so many births a second.
    pub fn per_second(rate: impl Into<Value>) -> Self {
        Self::default().rate(rate.into())
    }

    fn check_schedule(&self) -> Result<(), EffectError> {
        let conflict = |key, cause| Err(EffectError::new(Problem::Conflict, cause).under(key));
        if self.rate.is_some() && self.count.is_some() {
            return conflict("count", "give `rate` or `count`, not both");
        }
        if self.max_count.is_none() && self.overflow != Overflow::default() {
            return conflict("overflow", "this needs a `max_count`");
        }
        match (self.period, self.duration) {
            (Some(_), None) if self.count.is_none() => {
                conflict("period", "a rate without a `duration` never ends, so it can't repeat")
            }
            (Some(period), Some(duration)) if period < duration => {
                conflict("period", "the period runs from start to start: at least the `duration`")
            }
            _ => Ok(()),
        }
    }
}
