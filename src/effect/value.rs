use serde_json::{Map, Value as Json};

use super::limits::CURVE_FACTOR;
use super::schema::{Definitions, any_of, object};
use super::setting::{Object, Rule, Setting};
use super::{Color, Curve, EffectError, Problem};

/// A number or colour that may differ between particles and change with time.
///
/// Each particle draws once from the range, and the curves multiply what it drew. Converts from a
/// constant and from `[min, max]`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Value<T = f64> {
    /// The two ends between which each particle draws, evenly.
    pub range: [T; 2],
    /// A factor over the particle's life.
    pub over_life: Curve<T>,
    /// A factor over the emission's duration, read at the particle's birth.
    pub over_emitter: Curve<T>,
}

impl<T> Value<T> {
    /// Sets [`over_life`](field@Self::over_life).
    #[must_use]
    pub fn over_life(self, curve: impl Into<Curve<T>>) -> Self {
        Self { over_life: curve.into(), ..self }
    }

    /// Sets [`over_emitter`](field@Self::over_emitter).
    #[must_use]
    pub fn over_emitter(self, curve: impl Into<Curve<T>>) -> Self {
        Self { over_emitter: curve.into(), ..self }
    }
}

impl<T: Copy + PartialEq> Value<T> {
    /// The value, if it is the same for every particle at all times.
    pub(crate) fn constant(&self) -> Option<T> {
        (self.key_count() == 0 && self.range[0] == self.range[1]).then_some(self.range[0])
    }

    pub(super) fn key_count(&self) -> usize {
        self.over_life.keys.len() + self.over_emitter.keys.len()
    }
}

impl<T> From<[T; 2]> for Value<T> {
    fn from(range: [T; 2]) -> Self {
        Self { range, over_life: Curve::default(), over_emitter: Curve::default() }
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

/// What a [`Value`] can hold.
trait Quantity: Setting + Copy + PartialEq {
    const ONE: Self;
    /// What the schema calls a value of it, and a curve.
    const TITLE: &str;
    const CURVE: &str;

    fn in_order(range: [Self; 2]) -> bool;
}

impl Quantity for f64 {
    const ONE: Self = 1.0;
    const TITLE: &str = "value";
    const CURVE: &str = "Curve";

    fn in_order([min, max]: [Self; 2]) -> bool {
        min <= max
    }
}

impl Quantity for Color {
    const ONE: Self = Self::WHITE;
    const TITLE: &str = "colour value";
    const CURVE: &str = "Ramp";

    fn in_order(_: [Self; 2]) -> bool {
        true
    }
}

fn read_range<T: Quantity>(json: &Json) -> Result<[T; 2], EffectError> {
    match json.as_array() {
        Some(ends) if ends.len() == 2 => Setting::read(json),
        _ => T::read(json).map(|constant| [constant; 2]),
    }
}

pub(super) fn check_order(min: f64, max: f64) -> Result<(), EffectError> {
    if min <= max { Ok(()) } else { Err(out_of_order()) }
}

fn out_of_order() -> EffectError {
    EffectError::new(Problem::Conflict, "a range is [min, max], and this one has the larger first")
}

impl<T: Quantity> Setting for Value<T> {
    fn schema(rule: &Rule, definitions: &mut Definitions) -> Json {
        let mut forms = vec![T::schema(rule, definitions)];
        if rule.per_particle {
            forms.push(<[T; 2]>::schema(rule, definitions));
        }
        let curve =
            definitions.named(T::CURVE, |definitions| Curve::<T>::schema(&Rule::NONE, definitions));
        let mut parts =
            vec![("value", any_of("range", forms.clone())), ("over_emitter", curve.clone())];
        parts.extend(rule.over_life.then_some(("over_life", curve)));
        forms.push(object(&["A range, and curves that multiply it."], parts));
        let limit = match (rule.per_particle, rule.over_life) {
            (true, true) => "",
            (true, false) => " at birth",
            (false, _) => " of the emitter",
        };
        any_of(&format!("{}{limit}", T::TITLE), forms)
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        if !json.is_object() {
            return read_range(json).map(Self::from);
        }
        let object = Object::with_keys(json, &["value", "over_life", "over_emitter"])?;
        let range = json.get("value").map_or(Ok([T::ONE; 2]), read_range);
        let mut value = Self::from(range.map_err(|error| error.under("value"))?);
        object.read_into("over_life", &mut value.over_life)?;
        object.read_into("over_emitter", &mut value.over_emitter)?;
        Ok(value)
    }

    fn write(&self) -> Json {
        let [min, max] = self.range;
        let range = if min == max { min.write() } else { self.range.write() };
        let curves = [("over_life", &self.over_life), ("over_emitter", &self.over_emitter)];
        let curves = curves.into_iter().filter(|(_, curve)| !curve.keys.is_empty());
        let mut object: Map<_, _> =
            curves.map(|(key, curve)| (key.into(), curve.write())).collect();
        if object.is_empty() {
            return range;
        }
        if self.range != [T::ONE; 2] {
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
        let lowest = if rule.min < 0.0 { -CURVE_FACTOR } else { 0.0 };
        let factors = Rule::new(lowest, CURVE_FACTOR, "");
        self.over_life.check(&factors).map_err(|error| error.under("over_life"))?;
        self.over_emitter.check(&factors).map_err(|error| error.under("over_emitter"))
    }
}

/// One setting for each of X, Y and Z. Converts from a list of three, or from one for all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axes<T>(pub [T; 3]);

impl<T: Copy> From<T> for Axes<T> {
    fn from(all: T) -> Self {
        Self([all; 3])
    }
}

impl<T> From<[T; 3]> for Axes<T> {
    fn from(each: [T; 3]) -> Self {
        Self(each)
    }
}

impl<T: Setting + Copy + PartialEq> Setting for Axes<T> {
    fn schema(rule: &Rule, definitions: &mut Definitions) -> Json {
        let one = T::schema(rule, definitions);
        let title = format!("{}, or three", one["title"].as_str().unwrap_or("one"));
        any_of(&title, [one, <[T; 3]>::schema(rule, definitions)])
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        if json.is_array() { Setting::read(json).map(Self) } else { T::read(json).map(Self::from) }
    }

    fn write(&self) -> Json {
        if self.0 == [self.0[0]; 3] { self.0[0].write() } else { self.0.write() }
    }

    fn check(&self, rule: &Rule) -> Result<(), EffectError> {
        self.0.check(rule)
    }
}
