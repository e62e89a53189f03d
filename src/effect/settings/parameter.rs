//! What the game sets for each instance, and the other names that an effect gives its expressions.

use super::*;

kinds! {
    /// A value that the game sets for each instance, and that expressions read by its name.
    pub enum Parameter by default "number" {
        NumberParameter = "number",
        VectorParameter = "vector",
        ColorParameter = "color",
    }
}

settings! {
    /// A number that the game sets.
    pub struct NumberParameter checked by NumberParameter::check_range {
        /// Its value until it is set.
        default: f64 = 0.0, NAMED_NUMBER;
        /// A lower value is raised to this.
        min: Option<f64> = None, NAMED_NUMBER;
        /// A higher value is lowered to this.
        max: Option<f64> = None, NAMED_NUMBER;
        /// A note for people.
        comment: String = String::new();
    }

    /// A vector that the game sets.
    pub struct VectorParameter checked by VectorParameter::check_range {
        /// Its value until it is set.
        default: [f64; 3] = [0.0; 3], NAMED_NUMBER;
        /// A lower component is raised to this.
        min: Option<f64> = None, NAMED_NUMBER;
        /// A higher component is lowered to this.
        max: Option<f64> = None, NAMED_NUMBER;
        /// A note for people.
        comment: String = String::new();
    }

    /// A colour that the game sets. Expressions read it as linear RGBA.
    pub struct ColorParameter {
        /// Its value until it is set.
        default: Color = Color::WHITE;
        /// A note for people.
        comment: String = String::new();
    }
}

fn check_range(default: &[f64], min: Option<f64>, max: Option<f64>) -> Result<(), EffectError> {
    let range = min.unwrap_or(f64::MIN)..=max.unwrap_or(f64::MAX);
    if range.is_empty() {
        conflict("max", "this is below `min`")
    } else if !default.iter().all(|number| range.contains(number)) {
        conflict("default", "this must be between `min` and `max`")
    } else {
        Ok(())
    }
}

impl NumberParameter {
    fn check_range(&self) -> Result<(), EffectError> {
        check_range(&[self.default], self.min, self.max)
    }
}

impl VectorParameter {
    fn check_range(&self) -> Result<(), EffectError> {
        check_range(&self.default, self.min, self.max)
    }
}

impl Parameter {
    /// Its value until it is set.
    pub fn default_value(&self) -> Datum {
        match self {
            Self::NumberParameter(it) => it.default.into(),
            Self::VectorParameter(it) => it.default.into(),
            Self::ColorParameter(it) => it.default.into(),
        }
    }

    /// The value that it takes when it is set to `value`, or `None` if that has another type.
    pub fn held(&self, value: Datum) -> Option<Datum> {
        let [least, most] = self.range();
        let [r, g, b, a] = value.components().map(|number| number.clamp(least, most));
        (value.kind() == self.kind()).then(|| Datum::of(value.kind(), [r, g, b, a.min(1.0)]))
    }

    pub(crate) fn kind(&self) -> Kind {
        self.default_value().kind()
    }

    pub(crate) fn range(&self) -> [f64; 2] {
        let (&min, &max) = match self {
            Self::NumberParameter(it) => (&it.min, &it.max),
            Self::VectorParameter(it) => (&it.min, &it.max),
            Self::ColorParameter(_) => return [BRIGHTNESS.min, BRIGHTNESS.max],
        };
        [min.unwrap_or(NAMED_NUMBER.min), max.unwrap_or(NAMED_NUMBER.max)]
    }
}

/// The value of a parameter or an attribute.
///
/// Converts from a number, from three of them, and from a [`Color`] or its four linear channels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Datum {
    /// A number.
    Number(f64),
    /// A vector.
    Vector([f64; 3]),
    /// A colour.
    Color(Color),
}

impl Datum {
    pub(crate) fn of(kind: Kind, [x, y, z, w]: [f64; 4]) -> Self {
        match kind {
            Kind::Number => x.into(),
            Kind::Vector => [x, y, z].into(),
            Kind::Color => [x, y, z, w].into(),
        }
    }

    pub(crate) fn kind(self) -> Kind {
        match self {
            Self::Number(_) => Kind::Number,
            Self::Vector(_) => Kind::Vector,
            Self::Color(_) => Kind::Color,
        }
    }

    /// Its one, three or four numbers.
    pub fn numbers(&self) -> &[f64] {
        match self {
            Self::Number(number) => std::slice::from_ref(number),
            Self::Vector(vector) => vector,
            Self::Color(color) => &color.0,
        }
    }

    pub(crate) fn components(self) -> [f64; 4] {
        std::array::from_fn(|index| self.numbers().get(index).copied().unwrap_or(0.0))
    }
}

impl From<Color> for Datum {
    fn from(color: Color) -> Self {
        Self::Color(color)
    }
}

macro_rules! data_of {
    ($($number:ty),*) => {$(
        impl From<$number> for Datum {
            fn from(number: $number) -> Self {
                Self::Number(number.into())
            }
        }

        impl From<[$number; 3]> for Datum {
            fn from(vector: [$number; 3]) -> Self {
                Self::Vector(vector.map(Into::into))
            }
        }

        impl From<[$number; 4]> for Datum {
            fn from(channels: [$number; 4]) -> Self {
                Self::Color(Color(channels.map(Into::into)))
            }
        }
    )*};
}
data_of!(f32, f64, i32);

/// The names that every particle's expressions have.
pub(crate) const BUILT_IN_NAMES: [&str; 8] =
    ["time", "dt", "age", "life", "lifetime", "position", "velocity", "speed"];
/// Code can't do without these words. Those that WGSL only reserves are free.
const KEYWORDS: &str = "alias bool break case const continue continuing default else f32 false fn for \
    i32 if let loop quality random return struct switch true type u32 var vec2f vec3f vec4f while";

fn check_name(name: &str) -> Result<(), EffectError> {
    let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let cause = if !is_word || name.len() > MAX_NAME_BYTES {
        format!(
            "a name has up to {MAX_NAME_BYTES} English letters, digits and `_`, and begins with a letter"
        )
    } else if BUILT_IN_NAMES.into_iter().chain(KEYWORDS.split(' ')).any(|word| word == name)
        || name.starts_with("motes_")
    {
        format!("the name `{name}` has a meaning already")
    } else {
        return Ok(());
    };
    Err(EffectError::new(Problem::OutOfRange, cause))
}

/// Settings by the names that expressions know them by.
impl<T: Setting> Setting for BTreeMap<String, T> {
    fn schema(rule: &Rule, definitions: &mut Definitions) -> Json {
        json!({ "type": "object", "additionalProperties": T::schema(rule, definitions), "maxProperties": MAX_NAMES })
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        let object = json.as_object().ok_or_else(|| expected("an object of names", json))?;
        let entry = |(name, json): (&String, _)| {
            Ok((name.clone(), T::read(json).map_err(|error| error.under(name))?))
        };
        object.iter().map(entry).collect()
    }

    fn write(&self) -> Json {
        self.iter().map(|(name, setting)| (name, setting.write())).collect()
    }

    fn check(&self, rule: &Rule) -> Result<(), EffectError> {
        if self.len() > MAX_NAMES {
            let cause = format!("there may be at most {MAX_NAMES} names");
            return Err(EffectError::new(Problem::OutOfRange, cause));
        }
        self.iter().try_for_each(|(name, setting)| {
            check_name(name).and_then(|()| setting.check(rule)).map_err(|error| error.under(name))
        })
    }

    fn usage(&self) -> Usage {
        self.values().fold(Usage::default(), |sum, setting| sum + setting.usage())
    }
}

impl Effect {
    /// Adds a parameter.
    #[must_use]
    pub fn parameter(mut self, name: &str, parameter: impl Into<Parameter>) -> Self {
        self.parameters.insert(name.into(), parameter.into());
        self
    }

    pub(super) fn check_names(&self) -> Result<(), EffectError> {
        let keys = self.curves.usage().keys + self.gradients.usage().keys;
        check_length(
            "curves",
            keys,
            MAX_NAMED_KEYS,
            "keys in all curves and gradients, of which one with handles or a mix counts as 32",
        )?;
        let lists = [
            ("parameters", Vec::from_iter(self.parameters.keys())),
            ("curves", self.curves.keys().collect()),
            ("gradients", self.gradients.keys().collect()),
            ("paths", self.paths.keys().collect()),
        ];
        let check = |key: &str, names: &[&String], earlier: &[(&str, Vec<&String>)]| {
            let mut taken =
                earlier.iter().flat_map(|(list, all)| all.iter().map(move |it| (list, it)));
            taken.find(|(_, name)| names.contains(name)).map_or(Ok(()), |(list, name)| {
                conflict(name, &format!("this name is also among the `{list}`"))
                    .map_err(|error| error.under(key))
            })
        };
        (0..lists.len())
            .try_for_each(|index| check(lists[index].0, &lists[index].1, &lists[..index]))?;
        self.emitters.iter().enumerate().try_for_each(|(index, emitter)| {
            check("attributes", &Vec::from_iter(emitter.attributes.keys()), &lists)
                .and_then(|()| emitter.check_inherited_attributes(&self.emitters))
                .and_then(|()| emitter.check_paths(&self.paths))
                .map_err(|error| error.at(index).under("emitters"))
        })
    }
}
