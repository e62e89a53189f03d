use std::collections::HashMap;

use super::*;

/// A number or colour that may differ between particles and change with time.
///
/// Each particle draws from the range, and the curves multiply what it drew. Converts from a
/// constant, from `[min, max]` and from the text of an [`Expression`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Value<T = f64> {
    /// The two ends between which each particle draws.
    pub range: [T; 2],
    /// Multiplies the draw. With a range of 1, it stands for the whole value.
    pub factor: Option<Expression>,
    /// A factor over the particle's life.
    pub over_life: Curve<T>,
    /// A factor over the emission's duration, read at the particle's birth.
    pub over_emitter: Curve<T>,
    /// How a particle picks its place in the range.
    pub draw: Draw,
    /// For an even draw: the particles of a stream, or the bursts, in one sweep of the range.
    /// Negative sweeps the other way, and from a range each sweep picks its own length.
    pub cycle: Span,
    /// Values of one emitter that have the same name here share their random draw.
    pub link: String,
    /// How many times a second a particle draws again.
    pub flicker: f64,
}

choices! {
    /// How a particle picks its place in the range of a [`Value`].
    pub enum Draw {
        /// At random.
        Random = "random",
        /// In equal steps over a burst, or over a `cycle`. A lone particle gets the middle.
        Even = "even",
        /// For colours: at random, and separately for red, green, blue and alpha.
        Channels = "channels",
    }
}

impl<T> Value<T> {
    setter!(factor: Option<Expression> as Expression);
    setter!(over_life: Curve<T>);
    setter!(over_emitter: Curve<T>);
    setter!(link: String);
    setter!(flicker: f64);

    /// Makes the draw [even](Draw::Even), with this [`cycle`](field@Self::cycle) or 0 for none.
    #[must_use]
    pub fn even(self, cycle: impl Into<Span>) -> Self {
        Self { draw: Draw::Even, cycle: cycle.into(), ..self }
    }

    pub(crate) fn has_curves(&self) -> bool {
        !(self.over_life.keys.is_empty() && self.over_emitter.keys.is_empty())
    }

    /// Whether the value is sampled in some other way than once and at random.
    pub(crate) fn has_sampling_rule(&self) -> bool {
        self.draw == Draw::Even || self.flicker > 0.0
    }
}

impl<T: Copy + PartialEq> Value<T> {
    /// The value, if it is the same for every particle at all times.
    pub(crate) fn constant(&self) -> Option<T> {
        (!self.has_curves() && self.factor.is_none() && self.range[0] == self.range[1])
            .then_some(self.range[0])
    }

    fn check_sampling(&self, rule: &Rule, has_channels: bool) -> Result<(), EffectError> {
        self.cycle.check(&CYCLE).map_err(|error| error.under("cycle"))?;
        self.flicker.check(&FLICKER).map_err(|error| error.under("flicker"))?;
        let [shortest, longest] = self.cycle.0;
        let has_cycle = self.cycle != Span::default();
        if has_cycle && self.draw != Draw::Even {
            conflict("cycle", "this needs `\"draw\": \"even\"`")
        } else if has_cycle && shortest * longest <= 0.0 {
            conflict("cycle", "a range of cycles can't include 0")
        } else if self.draw == Draw::Channels && !has_channels {
            conflict("draw", "only a colour has channels")
        } else if self.flicker > 0.0 && (!rule.over_life || self.draw == Draw::Even) {
            conflict("flicker", "only a random value that acts in flight can flicker")
        } else {
            Ok(())
        }
    }
}

impl Value {
    pub(crate) fn is_zero(&self) -> bool {
        self.range == [0.0; 2]
    }

    /// The least and the greatest that a particle can have before the curves.
    pub(crate) fn ends(&self) -> [f64; 2] {
        self.ends_with(Resolved::of(&self.factor).bounds)
    }

    /// Its `range` times what its `factor` gives while all parameters have their defaults. That is
    /// known only in an effect [with estimates](Effect::with_estimates).
    pub fn usual_range(&self) -> [f64; 2] {
        self.ends_with(Resolved::of(&self.factor).usual)
    }

    pub(crate) fn ends_with(&self, factors: [f64; 2]) -> [f64; 2] {
        let products = self.range.map(|end| factors.map(|factor| end * factor));
        [f64::min, f64::max]
            .map(|pick| products.as_flattened().iter().copied().fold(products[0][0], pick))
    }

    /// An upper bound on every particle's value, provided that none is negative.
    pub(crate) fn peak(&self) -> f64 {
        self.ends()[1] * self.over_life.peak() * self.over_emitter.peak()
    }
}

impl Value<Color> {
    /// An upper bound on every particle's red, green and blue, while parameters have their defaults.
    pub(crate) fn brightest(&self) -> f64 {
        let most = |&Color([r, g, b, _]): &Color| r.max(g).max(b);
        let of_curve =
            |curve: &Curve<Color>| curve.keys.iter().map(|key| most(&key.value)).reduce(f64::max);
        let curves = [&self.over_life, &self.over_emitter].into_iter().filter_map(of_curve);
        most(&self.range[0]).max(most(&self.range[1]))
            * curves.product::<f64>()
            * Resolved::of(&self.factor).usual[1]
    }
}

impl<T> From<[T; 2]> for Value<T> {
    fn from(range: [T; 2]) -> Self {
        Self {
            range,
            factor: None,
            over_life: Curve::default(),
            over_emitter: Curve::default(),
            draw: Draw::Random,
            cycle: Span::default(),
            link: String::new(),
            flicker: 0.0,
        }
    }
}

impl From<f64> for Value {
    fn from(constant: f64) -> Self {
        [constant; 2].into()
    }
}

impl From<Color> for Value<Color> {
    fn from(constant: Color) -> Self {
        [constant; 2].into()
    }
}

impl From<&str> for Value {
    fn from(expression: &str) -> Self {
        Self::from(1.0).factor(expression)
    }
}

impl From<&str> for Value<Color> {
    fn from(expression: &str) -> Self {
        Self::from(Color::WHITE).factor(expression)
    }
}

/// What a [`Value`] can hold.
trait Quantity: Setting + Copy + PartialEq {
    const ONE: Self;
    const HAS_CHANNELS: bool;
    /// The schema's names for a value and a curve of this type.
    const TITLE: &str;
    const CURVE: &str;

    fn in_order(range: [Self; 2]) -> bool;
}

impl Quantity for f64 {
    const ONE: Self = 1.0;
    const HAS_CHANNELS: bool = false;
    const TITLE: &str = "value";
    const CURVE: &str = "Curve";

    fn in_order([min, max]: [Self; 2]) -> bool {
        min <= max
    }
}

impl Quantity for Color {
    const ONE: Self = Self::WHITE;
    const HAS_CHANNELS: bool = true;
    const TITLE: &str = "colour value";
    const CURVE: &str = "Ramp";

    fn in_order(_: [Self; 2]) -> bool {
        true
    }
}

/// Checks that values which share a `link` are also sampled in the same way.
pub(super) fn check_links(settings: &Json) -> Result<(), EffectError> {
    let (mut rules, mut unvisited) = (HashMap::new(), vec![settings]);
    while let Some(json) = unvisited.pop() {
        unvisited.extend(json.as_array().into_iter().flatten());
        unvisited.extend(json.as_object().into_iter().flat_map(Map::values));
        let Some(link) = json.get("link").and_then(Json::as_str) else { continue };
        let rule = (json["draw"] == "even", &json["cycle"], &json["flicker"]);
        if *rules.entry(link).or_insert(rule) != rule {
            let cause = format!(
                "values with the link `{link}` need the same `draw`, `cycle` and `flicker`"
            );
            return Err(EffectError::new(Problem::Conflict, cause));
        }
    }
    Ok(())
}

/// Reads all that `value` can be: a constant, a range or an expression.
fn read_plain<T: Quantity>(json: &Json) -> Result<Value<T>, EffectError> {
    match json.as_array() {
        Some(ends) if ends.len() == 2 => <[T; 2]>::read(json).map(Value::from),
        _ if Expression::is_one(json) => {
            Ok(Value::from([T::ONE; 2]).factor(Expression::read(json)?))
        }
        _ => T::read(json)
            .map(|constant| [constant; 2].into())
            .map_err(|error| error.or_forms(&[RANGE_FORM, EXPRESSION_FORM])),
    }
}

impl<T: Quantity> Setting for Value<T> {
    fn schema(rule: &Rule, definitions: &mut Definitions) -> Json {
        let mut forms = vec![T::schema(rule, definitions)];
        if rule.per_particle {
            forms.push(<[T; 2]>::schema(rule, definitions));
        }
        forms.push(Expression::schema(rule, definitions));
        let curve =
            definitions.named(T::CURVE, |definitions| Curve::<T>::schema(&Rule::NONE, definitions));
        let mut parts = vec![(
            "value",
            described(
                any_of("range", forms.clone()),
                "What each particle draws from.",
                T::ONE.write(),
            ),
        )];
        let mut add =
            |key, schema, help, default| parts.push((key, described(schema, help, default)));
        add(
            "factor",
            Expression::schema(rule, definitions),
            "An expression that multiplies the draw.",
            Json::Null,
        );
        if rule.over_life {
            add("over_life", curve.clone(), "A factor over the particle's life.", json!([]));
        }
        add("over_emitter", curve, "A factor over the emission's duration.", json!([]));
        if rule.per_particle {
            let cycle = definitions.named("Cycle", |d| Span::schema(&CYCLE, d));
            let (draw, link) = (Draw::schema(rule, definitions), String::schema(rule, definitions));
            add("draw", draw, "How a particle picks its place in the range.", Draw::Random.write());
            add("cycle", cycle, "For an even draw: the births or bursts in one sweep.", 0.into());
            add("link", link, "Values of one emitter with the same link share a draw.", "".into());
        }
        if rule.over_life {
            let flicker = f64::schema(&FLICKER, definitions);
            add("flicker", flicker, "How many times a second a particle draws again.", 0.into());
        }
        forms.push(object(&["A range, and curves that multiply it."], parts));
        let limit = match (rule.per_particle, rule.over_life) {
            (true, true) => "",
            (true, false) => " at birth",
            (false, _) => " of the emitter",
        };
        definitions.shared(any_of(&format!("{}{limit}", T::TITLE), forms), rule)
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        if !json.is_object() {
            return read_plain(json)
                .map_err(|error| error.or_forms(&["an object with `value` and curves"]));
        }
        let keys =
            ["value", "factor", "over_life", "over_emitter", "draw", "cycle", "link", "flicker"];
        let object = Object::with_keys(json, &keys)?;
        let plain = json.get("value").map_or(Ok([T::ONE; 2].into()), read_plain);
        let (mut value, mut factor): (Self, Option<Expression>) =
            (plain.map_err(|error| error.under("value"))?, None);
        object.read_into("factor", &mut factor)?;
        value.factor = value.factor.into_iter().chain(factor).reduce(|a, b| a.times(&b));
        object.read_into("over_life", &mut value.over_life)?;
        object.read_into("over_emitter", &mut value.over_emitter)?;
        object.read_into("draw", &mut value.draw)?;
        object.read_into("cycle", &mut value.cycle)?;
        object.read_into("link", &mut value.link)?;
        object.read_into("flicker", &mut value.flicker)?;
        Ok(value)
    }

    fn write(&self) -> Json {
        let [min, max] = self.range;
        let whole = self.factor.as_ref().filter(|_| self.range == [T::ONE; 2]);
        let range = if min == max { min.write() } else { self.range.write() };
        let range = whole.map_or(range, Expression::write);
        let entries = |value: &Self| {
            [
                ("factor", value.factor.clone().filter(|_| whole.is_none()).write()),
                ("over_life", value.over_life.write()),
                ("over_emitter", value.over_emitter.write()),
                ("draw", value.draw.write()),
                ("cycle", value.cycle.write()),
                ("link", value.link.write()),
                ("flicker", value.flicker.write()),
            ]
        };
        let defaults = entries(&self.range.into());
        let changed = entries(self).into_iter().filter(|entry| !defaults.contains(entry));
        let mut object: Map<_, _> = changed.map(|(key, json)| (key.into(), json)).collect();
        if object.is_empty() {
            return range;
        }
        if self.range != [T::ONE; 2] || whole.is_some() {
            object.shift_insert(0, "value".into(), range);
        }
        object.into()
    }

    fn check(&self, rule: &Rule) -> Result<(), EffectError> {
        self.range.iter().try_for_each(|end| end.check(rule))?;
        if !T::in_order(self.range) {
            return Err(out_of_order());
        }
        if !rule.per_particle && self.range[0] != self.range[1] {
            let cause = "this belongs to the emitter, so particles can't draw it from a range";
            return Err(EffectError::new(Problem::Conflict, cause));
        }
        if !rule.over_life && !self.over_life.keys.is_empty() {
            let cause = "this has no effect after a particle's birth, so it can't change over life";
            return Err(EffectError::new(Problem::Conflict, cause).under("over_life"));
        }
        self.check_sampling(rule, T::HAS_CHANNELS)?;
        self.factor.check(rule)?;
        let factors = rule.for_factors();
        self.over_life.check(&factors).map_err(|error| error.under("over_life"))?;
        self.over_emitter.check(&factors).map_err(|error| error.under("over_emitter"))
    }

    fn usage(&self) -> Usage {
        let own = Usage {
            values: usize::from(
                self.factor.is_some() || self.has_curves() || self.has_sampling_rule(),
            ),
            over_life: !self.over_life.keys.is_empty(),
            over_emitter: !self.over_emitter.keys.is_empty(),
            even: self.draw == Draw::Even,
            flicker: self.flicker > 0.0,
            link: !self.link.is_empty(),
            ..Usage::default()
        };
        own + self.factor.usage() + self.over_life.usage() + self.over_emitter.usage()
    }

    fn list_sites<'a>(&'a mut self, rule: &Rule, sites: &mut Vec<Site<'a>>) {
        let mut rule = *rule;
        if self.range != [T::ONE; 2] && rule.max > 1.0 {
            rule = rule.for_factors();
        }
        let kind = if T::HAS_CHANNELS { Kind::Color } else { Kind::Number };
        sites.extend(self.factor.as_mut().map(|factor| Site::new(factor, kind, &rule)));
    }
}
