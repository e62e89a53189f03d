//! How one setting is read from JSON, written and checked.

use serde_json::{Map, Value as Json, json};

pub(crate) use super::hints::{list, unknown};
use super::hints::{unknown_key, unknown_option};
use super::schema::Definitions;
use crate::effect::limits::CURVE_FACTOR;
use crate::effect::{Expression, Kind, Site};
use crate::error::{EffectError, PathStep, Problem};

pub(crate) trait Setting: Sized {
    /// What an expression that stands for it gives.
    const KIND: Kind = Kind::Number;

    fn read(json: &Json) -> Result<Self, EffectError>;

    fn write(&self) -> Json;

    fn schema(rule: &Rule, definitions: &mut Definitions) -> Json;

    /// Checking is separate from reading, because effects are also built in code.
    fn check(&self, _rule: &Rule) -> Result<(), EffectError> {
        Ok(())
    }

    fn usage(&self) -> Usage {
        Usage::default()
    }

    /// Adds the expressions that it has.
    fn list_sites<'a>(&'a mut self, _rule: &Rule, _sites: &mut Vec<Site<'a>>) {}
}

/// Has `list` add sites, and puts those one step further down.
pub(crate) fn list_under<'a>(
    step: impl Fn() -> PathStep,
    sites: &mut Vec<Site<'a>>,
    list: impl FnOnce(&mut Vec<Site<'a>>),
) {
    let first = sites.len();
    list(sites);
    sites[first..].iter_mut().for_each(|site| site.path.insert(0, step()));
}

/// Which features of `Value` occur anywhere in a setting. Shader variants are picked by it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    /// The number of values that need more than a plain range.
    pub values: usize,
    pub keys: usize,
    pub over_life: bool,
    pub over_emitter: bool,
    pub even: bool,
    pub flicker: bool,
    pub link: bool,
    pub expressions: bool,
}

impl std::ops::Add for Usage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            values: self.values + other.values,
            keys: self.keys + other.keys,
            over_life: self.over_life || other.over_life,
            over_emitter: self.over_emitter || other.over_emitter,
            even: self.even || other.even,
            flicker: self.flicker || other.flicker,
            link: self.link || other.link,
            expressions: self.expressions || other.expressions,
        }
    }
}

/// What a setting's numbers may be, and how they may vary.
#[derive(Clone, Copy)]
pub(crate) struct Rule {
    pub min: f64,
    pub max: f64,
    pub unit: &'static str,
    pub per_particle: bool,
    pub over_life: bool,
    pub is_whole: bool,
    /// The setting has no usable default, so it must be given.
    pub is_required: bool,
    /// The usual extensions, if the setting names a file.
    pub extensions: &'static [&'static str],
}

impl Rule {
    pub const NONE: Self = Self::new(f64::MIN, f64::MAX, "");

    pub const fn new(min: f64, max: f64, unit: &'static str) -> Self {
        Self {
            min,
            max,
            unit,
            per_particle: true,
            over_life: true,
            is_whole: false,
            is_required: false,
            extensions: &[],
        }
    }

    pub const fn file(extensions: &'static [&'static str]) -> Self {
        Self { extensions, ..Self::NONE }
    }

    /// The range and the unit, if there are any.
    pub fn limits(&self) -> Option<(Json, &'static str)> {
        (self.min > f64::MIN).then(|| ([self.min, self.max].write(), self.unit))
    }

    /// The rule for what multiplies such a setting.
    pub fn for_factors(&self) -> Self {
        Self::new(if self.min < 0.0 { -CURVE_FACTOR } else { 0.0 }, CURVE_FACTOR, "")
    }

    pub const fn whole(self) -> Self {
        Self { is_whole: true, ..self }
    }

    pub const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub const fn without_unit(self) -> Self {
        Self { unit: "", ..self }
    }

    /// The setting is read only at birth, so it has no curve over life.
    pub const fn at_birth(self) -> Self {
        Self { over_life: false, ..self }
    }

    /// The setting belongs to the emitter, so it has no range for particles to sample.
    pub const fn per_emitter(self) -> Self {
        Self { per_particle: false, ..self.at_birth() }
    }
}

impl Setting for f64 {
    fn schema(rule: &Rule, _: &mut Definitions) -> Json {
        let mut schema =
            json!({ "title": "number", "type": if rule.is_whole { "integer" } else { "number" } });
        if rule.limits().is_some() {
            (schema["minimum"], schema["maximum"]) = (rule.min.write(), rule.max.write());
        }
        schema
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        json.as_f64().ok_or_else(|| expected("a number", json))
    }

    fn write(&self) -> Json {
        let whole = *self as i64;
        if whole as f64 == *self { whole.into() } else { (*self).into() }
    }

    fn check(&self, rule: &Rule) -> Result<(), EffectError> {
        if rule.is_whole && self.fract() != 0.0 {
            return Err(expected("a whole number", &self.write()));
        }
        if (rule.min..=rule.max).contains(self) {
            return Ok(());
        }
        let Rule { min, max, unit, .. } = rule;
        let cause = format!("{self:?} is outside the range {min} to {max} {unit}");
        Err(EffectError::new(Problem::OutOfRange, cause.trim_end()))
    }
}

impl Setting for u32 {
    fn schema(rule: &Rule, _: &mut Definitions) -> Json {
        let [minimum, maximum] = [rule.min, rule.max].map(|limit| limit as u32);
        json!({ "title": "whole number", "type": "integer", "minimum": minimum, "maximum": maximum })
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        let number = f64::read(json)?;
        number.check(&Rule::new(0.0, u32::MAX.into(), ""))?;
        if number.fract() != 0.0 {
            return Err(expected("a whole number", json));
        }
        Ok(number as u32)
    }

    fn write(&self) -> Json {
        (*self).into()
    }

    fn check(&self, rule: &Rule) -> Result<(), EffectError> {
        f64::from(*self).check(rule)
    }
}

impl Setting for bool {
    fn schema(_: &Rule, _: &mut Definitions) -> Json {
        json!({ "title": "`true` or `false`", "type": "boolean" })
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        json.as_bool().ok_or_else(|| expected("true or false", json))
    }

    fn write(&self) -> Json {
        (*self).into()
    }
}

impl Setting for String {
    fn schema(rule: &Rule, _: &mut Definitions) -> Json {
        match rule.extensions {
            [] => json!({ "title": "text", "type": "string" }),
            extensions => json!({ "title": "file", "type": "string", "x-extensions": extensions }),
        }
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        json.as_str().map(Into::into).ok_or_else(|| expected("a string", json))
    }

    fn write(&self) -> Json {
        self.as_str().into()
    }
}

impl<T: Setting> Setting for Option<T> {
    fn schema(rule: &Rule, definitions: &mut Definitions) -> Json {
        T::schema(rule, definitions)
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        (!json.is_null()).then(|| T::read(json)).transpose()
    }

    fn write(&self) -> Json {
        self.as_ref().map_or(Json::Null, T::write)
    }

    fn check(&self, rule: &Rule) -> Result<(), EffectError> {
        self.as_ref().map_or(Ok(()), |setting| setting.check(rule))
    }

    fn usage(&self) -> Usage {
        self.as_ref().map(T::usage).unwrap_or_default()
    }

    fn list_sites<'a>(&'a mut self, rule: &Rule, sites: &mut Vec<Site<'a>>) {
        self.iter_mut().for_each(|setting| setting.list_sites(rule, sites));
    }
}

/// The methods that a `Vec` and an array of settings have in common.
macro_rules! list_methods {
    () => {
        fn write(&self) -> Json {
            self.iter().map(T::write).collect()
        }

        fn check(&self, rule: &Rule) -> Result<(), EffectError> {
            let mut items = self.iter().enumerate();
            items.try_for_each(|(index, item)| item.check(rule).map_err(|error| error.at(index)))
        }

        fn usage(&self) -> Usage {
            self.iter().fold(Usage::default(), |sum, item| sum + item.usage())
        }

        fn list_sites<'a>(&'a mut self, rule: &Rule, sites: &mut Vec<Site<'a>>) {
            for (index, item) in self.iter_mut().enumerate() {
                list_under(|| PathStep::Index(index), sites, |sites| item.list_sites(rule, sites));
            }
        }
    };
}

impl<T: Setting> Setting for Vec<T> {
    fn schema(rule: &Rule, definitions: &mut Definitions) -> Json {
        json!({ "type": "array", "items": T::schema(rule, definitions) })
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        let items = json.as_array().ok_or_else(|| expected("a list", json))?;
        let read = |(index, item)| T::read(item).map_err(|error| error.at(index));
        items.iter().enumerate().map(read).collect()
    }

    list_methods!();
}

impl<T: Setting, const N: usize> Setting for [T; N] {
    const KIND: Kind = Kind::Vector;

    fn schema(rule: &Rule, definitions: &mut Definitions) -> Json {
        json!({ "type": "array", "items": T::schema(rule, definitions), "minItems": N, "maxItems": N })
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        let wrong = || expected(&format!("a list of {N}"), json);
        json.as_array().ok_or_else(wrong)?;
        Vec::read(json)?.try_into().map_err(|_| wrong())
    }

    list_methods!();
}

/// Refuses a list under `key` that has more than `most` of `what`.
pub(crate) fn check_length(
    key: &str,
    length: usize,
    most: usize,
    what: &str,
) -> Result<(), EffectError> {
    if length <= most {
        return Ok(());
    }
    let cause = format!("there may be at most {most} {what}");
    Err(EffectError::new(Problem::OutOfRange, cause).under(key))
}

/// How messages name these forms.
pub(crate) const RANGE_FORM: &str = "a range as [min, max]";
pub(crate) const EXPRESSION_FORM: &str = "an expression that begins with `=`";

/// A JSON object that has no keys but known ones.
pub(crate) struct Object<'a>(&'a Map<String, Json>);

impl<'a> Object<'a> {
    pub fn with_keys(json: &'a Json, known: &[&str]) -> Result<Self, EffectError> {
        let wanted =
            || format!("an object with keys such as {}", list(&known[..known.len().min(4)]));
        let object = json.as_object().ok_or_else(|| expected(&wanted(), json))?;
        match object.keys().find(|key| !known.contains(&key.as_str())) {
            Some(key) => Err(unknown_key(key, known).under(key)),
            None => Ok(Self(object)),
        }
    }

    pub fn expression(&self, key: &str) -> Option<Expression> {
        Expression::read(self.0.get(key).filter(|json| Expression::is_one(json))?).ok()
    }

    /// Leaves `setting` as it is if the key is absent.
    pub fn read_into<T: Setting>(&self, key: &str, setting: &mut T) -> Result<(), EffectError> {
        self.read_with_forms(key, setting, &[])
    }

    /// `forms` are the others that the key may have, for the message.
    pub fn read_with_forms<T: Setting>(
        &self,
        key: &str,
        setting: &mut T,
        forms: &[&str],
    ) -> Result<(), EffectError> {
        if let Some(json) = self.0.get(key) {
            *setting = T::read(json).map_err(|error| error.or_forms(forms).under(key))?;
        }
        Ok(())
    }
}

/// Looks up a string among `words`, ignoring case.
pub(crate) fn choose<T: Copy>(json: &Json, words: &[(&str, T)]) -> Result<T, EffectError> {
    let known = || Vec::from_iter(words.iter().map(|&(word, _)| word));
    let given =
        json.as_str().ok_or_else(|| expected(&format!("one of {}", list(&known())), json))?;
    let found = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(given));
    found.map(|&(_, meaning)| meaning).ok_or_else(|| unknown_option(given, &known()))
}

/// Splits an object into what its `type` stands for and its other keys.
pub(crate) fn untag<T: Copy>(
    json: &Json,
    types: &[(&str, T)],
    default: Option<&str>,
) -> Result<(T, Json), EffectError> {
    let known = || list(&Vec::from_iter(types.iter().map(|&(word, _)| word)));
    let object = json
        .as_object()
        .ok_or_else(|| expected(&format!("an object whose `type` is one of {}", known()), json))?;
    let mut rest = object.clone();
    let Some(tag) = rest.shift_remove("type").or(default.map(Json::from)) else {
        let cause = format!("`type` is missing; expected one of {}", known());
        return Err(EffectError::new(Problem::Missing, cause));
    };
    Ok((choose(&tag, types).map_err(|error| error.under("type"))?, rest.into()))
}

pub(crate) fn tag(tag: &str, mut settings: Json) -> Json {
    if let Some(object) = settings.as_object_mut() {
        object.shift_insert(0, "type".into(), tag.into());
    }
    settings
}

pub(crate) fn expected(wanted: &str, found: &Json) -> EffectError {
    let found = match found {
        Json::Array(items) => format!("a list of {}", items.len()),
        Json::Object(_) => "an object".into(),
        other => other.to_string(),
    };
    EffectError::new(Problem::WrongType, format!("expected {wanted}, found {found}"))
}
