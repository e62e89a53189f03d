use super::*;

settings! {
    /// When particles are born. With no `rate`, `count`, `population`, `per_metre` or `bursts`, ten
    /// are born a second, or one for each event.
    pub struct Emission checked by Emission::check_schedule {
        /// Births a second, the first at the start.
        rate: Option<Value> as Value = None, BIRTH_RATE;
        /// Births in one cycle or event, spread evenly over `duration`.
        count: Option<Span> as Span | count_expression = None, COUNT;
        /// In place of a `rate`: how many are to be alive at a time, given their mean lifetime.
        population: Option<Value> as Value = None, POPULATION;
        /// Births for each metre that the emitter or parent moves, on top of any rate.
        per_metre: f64 = 0.0, DENSITY;
        /// More births, each at its own time in a cycle.
        bursts: Vec<Burst> = Vec::new();
        /// Particles are born only where the host [says](crate::Scene::emit), `count` at each place.
        by_host: bool = false;
        /// How far alpha is lowered to make up for the births that `per_metre` adds to the rate.
        dilute: f64 = 0.0, FRACTION;
        /// How long a cycle lasts. Without it, a `rate` has no end and a `count` is born at once.
        duration: Option<Span> as Span = None, SECONDS;
        /// The wait before the first cycle, or after the event.
        delay: Span = Span::default(), SECONDS;
        /// The time from the start of one cycle to the start of the next. Without it there is one.
        period: Option<Span> as Span = None, PERIOD;
        /// The most particles at a time, or for a sub-emitter, of each parent. Only the living count,
        /// except in a `ribbon` or with `linger`, where each does for the longest lifetime.
        max_count: Option<u32> = None, CAPACITY;
        /// What happens to a birth beyond `max_count`.
        overflow: Overflow = Overflow::ReplaceOldest;
        /// No particle dies of age while the camera sees a ball of this radius about the emitter.
        linger: Option<f64> = None, LENGTH;
        /// Makes this a sub-emitter: the event in a parent particle's life that gives birth.
        on: Option<Trigger> = None;
        /// The name of the emitter whose particles are the parents.
        of: String = String::new();
        /// The share of events that have children.
        chance: Value = 1.0.into(), FRACTION.per_emitter();
        /// Fewer particles are born the further the instance is from the camera.
        thinning: Option<Thinning> = None;
    }

    /// Particles that are born at once, on top of any rate.
    pub struct Burst {
        /// The time from the start of the cycle.
        time: f64 = 0.0, SECONDS;
        /// How many are born.
        count: Span | count_expression = 10.into(), COUNT;
        /// It comes again after this time, until the cycle ends.
        period: Option<f64> = None, PERIOD;
    }

    /// How births thin out with the instance's distance from the
    /// [camera](crate::Scene::set_camera). Particles that are alive live out their time.
    pub struct Thinning {
        /// All births are made up to the first distance, and only `least` of them from the second.
        distance: Span = [20.0, 100.0].into(), LENGTH;
        /// The share of births that is left far away. At 0 the emitter is off there.
        least: f64 = 0.0, FRACTION;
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

choices! {
    /// The event that a sub-emitter's particles come of. They start at its place and time.
    pub enum Trigger {
        /// The parent is born.
        Birth = "birth",
        /// The parent lives. The schedule runs from its birth until its death, wherever it is.
        Life = "life",
        /// The parent strikes a collider. Resting and sliding don't count.
        Collision = "collision",
        /// The parent dies of age, on a collider or on arrival.
        Death = "death",
    }
}

impl Thinning {
    pub(crate) fn share_at(&self, distance: f64) -> f64 {
        let [near, far] = self.distance.0;
        let gone =
            if distance >= far { 1.0 } else { (distance - near).max(0.0) / (far - near).max(1e-9) };
        1.0 - gone * (1.0 - self.least)
    }
}

impl Emission {
    /// An emission of so many births a second.
    pub fn per_second(rate: impl Into<Value>) -> Self {
        Self::default().rate(rate)
    }

    /// The `rate`, or the `population` that stands for one.
    pub(crate) fn flow(&self) -> Option<&Value> {
        self.rate.as_ref().or(self.population.as_ref())
    }

    pub(crate) fn has_count(&self) -> bool {
        self.count.is_some() || self.count_expression.is_some()
    }

    /// The expression that multiplies its births.
    pub(crate) fn factor(&self) -> &Option<Expression> {
        self.flow().map_or(&self.count_expression, |flow| &flow.factor)
    }

    /// How long a cycle lasts, if it has an end. One of nothing but bursts ends with the last.
    pub(crate) fn cycle(&self) -> Option<Span> {
        let has_end = self.flow().is_none()
            && self.per_metre == 0.0
            && !self.has_count()
            && self.bursts.iter().all(|burst| burst.period.is_none());
        let last = self.bursts.iter().map(|burst| burst.time).reduce(f64::max);
        self.duration.or(last.filter(|_| has_end).map(Span::from))
    }

    fn check_bursts(&self) -> Result<(), EffectError> {
        check_length("bursts", self.bursts.len(), MAX_BURSTS, "bursts")?;
        let end =
            self.cycle().or(self.has_count().then(Span::default)).map_or(MAX_SECONDS, |it| it.0[1]);
        match self.bursts.iter().position(|burst| burst.time > end) {
            Some(index) => conflict("time", "this is after the end of the `duration`")
                .map_err(|it| it.at(index).under("bursts")),
            None if self.on.is_some() && !self.bursts.is_empty() => {
                conflict("bursts", "a sub-emitter has a `count` and a `delay` for that")
            }
            None => Ok(()),
        }
    }

    fn check_by_host(&self) -> Result<(), EffectError> {
        let Self { by_host, count, max_count, linger, .. } = *self;
        if by_host && *self != (Self { by_host, count, max_count, linger, ..Self::default() }) {
            return conflict(
                "by_host",
                "this goes only with a plain `count`, `max_count` and `linger`",
            );
        }
        Ok(())
    }

    fn check_schedule(&self) -> Result<(), EffectError> {
        self.check_by_host()?;
        self.check_bursts()?;
        if self.rate.is_some() && self.population.is_some() {
            return conflict("population", "give `rate` or `population`, not both");
        }
        if self.has_count() && (self.flow().is_some() || self.per_metre > 0.0) {
            return conflict("count", "give `count` or a `rate`, `population` or `per_metre`");
        }
        if self.dilute > 0.0 && (self.per_metre == 0.0 || self.flow().is_none()) {
            return conflict("dilute", "this needs both `per_metre` and a `rate` or `population`");
        }
        if self.max_count.is_none() && self.overflow != Overflow::default() {
            return conflict("overflow", "this needs a `max_count`");
        }
        match (self.period, self.cycle()) {
            (Some(_), None) if !self.has_count() => {
                conflict("period", "a rate without a `duration` never ends, so it can't repeat")
            }
            (Some(period), Some(duration)) if period.0[0] < duration.0[1] => {
                conflict("period", "the period runs from start to start: at least the `duration`")
            }
            _ => match self.on {
                Some(trigger) => self.check_sub_emitter(trigger),
                None if !self.of.is_empty() => missing("`of` needs an `on`"),
                None if self.chance.constant() != Some(1.0) => {
                    conflict("chance", "only a sub-emitter has events to take a share of")
                }
                None => Ok(()),
            },
        }
    }

    fn check_sub_emitter(&self, trigger: Trigger) -> Result<(), EffectError> {
        let varies = |span: Option<Span>| span.is_some_and(|span| !span.is_constant());
        if self.of.is_empty() {
            missing("`on` needs an `of`: the name of the parent emitter")
        } else if self.overflow == Overflow::Wait {
            conflict("overflow", "events can't wait")
        } else if self.linger.is_some() {
            conflict("linger", "a sub-emitter has no place of its own to be seen at")
        } else if varies(self.duration) || varies(self.period) {
            conflict("duration", "a sub-emitter's `duration` and `period` can't be ranges")
        } else if self.factor().is_some() {
            let key = if self.has_count() { "count" } else { "rate" };
            conflict(
                key,
                "a sub-emitter keeps room for a known number; give the expression to `chance`",
            )
        } else if self.flow().is_some_and(Value::has_curves) {
            conflict("rate", "a sub-emitter's rate is steady; give the curve to `chance`")
        } else if trigger == Trigger::Life {
            self.check_per_metre()
        } else if self.period.is_some() || self.per_metre > 0.0 {
            conflict("on", "`period` and `per_metre` need `life`")
        } else if self.flow().is_some() && self.duration.is_none() {
            conflict("rate", "after an event, a rate needs a `duration`; or give a `count`")
        } else {
            Ok(())
        }
    }

    fn check_per_metre(&self) -> Result<(), EffectError> {
        let is_timed =
            self.flow().is_some() || self.duration.is_some() || self.delay != Span::default();
        if self.per_metre > 0.0 && is_timed {
            conflict("per_metre", "a sub-emitter goes by distance or by time, not by both")
        } else if self.per_metre > 0.0 && self.max_count.is_none() {
            conflict("per_metre", "this needs a `max_count`: how many each parent has room for")
        } else {
            Ok(())
        }
    }
}
