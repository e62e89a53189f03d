//! Settings that have three components.

use super::*;

/// A [`Value`] for each of X, Y and Z. Converts from three of them, from three numbers, and from
/// the text of an [`Expression`] for all three.
#[derive(Clone, Debug, PartialEq)]
pub struct Vector(pub [Value; 3]);

choices! {
    /// The axes along which a vector is measured.
    pub enum Basis {
        /// The world's, however the instance is turned or scaled.
        World = "world",
        /// The effect's, which turn and scale with the instance.
        Effect = "effect",
        /// The particle's own, as its `orientation` and `spin` have turned them.
        Particle = "particle",
    }
}

impl Vector {
    /// The vector, if it is the same for every particle at all times.
    pub(crate) fn constant(&self) -> Option<[f64; 3]> {
        let [x, y, z] = &self.0;
        Some([x.constant()?, y.constant()?, z.constant()?])
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.0.iter().all(Value::is_zero)
    }
}

impl Default for Vector {
    fn default() -> Self {
        [0.0; 3].into()
    }
}

impl<T: Into<Value>> From<[T; 3]> for Vector {
    fn from(each: [T; 3]) -> Self {
        Self(each.map(Into::into))
    }
}

impl From<&str> for Vector {
    fn from(expression: &str) -> Self {
        [expression; 3].into()
    }
}

impl Setting for Vector {
    fn schema(rule: &Rule, definitions: &mut Definitions) -> Json {
        let title = if rule.over_life { "3 × value" } else { "3 × value at birth" };
        any_of(
            title,
            [<[Value; 3]>::schema(rule, definitions), Expression::schema(rule, definitions)],
        )
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        if Expression::is_one(json) {
            return Ok(Expression::read(json)?.text().into());
        }
        Setting::read(json).map(Self).map_err(|error| error.or_forms(&[EXPRESSION_FORM]))
    }

    fn write(&self) -> Json {
        Some(Axes(self.0.clone()).write()).filter(Json::is_string).unwrap_or_else(|| self.0.write())
    }

    fn list_sites<'a>(&'a mut self, rule: &Rule, sites: &mut Vec<Site<'a>>) {
        list_axes(&mut self.0, rule, sites);
    }

    fn check(&self, rule: &Rule) -> Result<(), EffectError> {
        self.0.check(rule)
    }

    fn usage(&self) -> Usage {
        self.0.usage()
    }
}

fn list_axes<'a>(axes: &'a mut [impl Setting; 3], rule: &Rule, sites: &mut Vec<Site<'a>>) {
    let first = sites.len();
    axes.list_sites(rule, sites);
    Site::join_axes(sites, first);
}

/// One setting for each of X, Y and Z. Converts from a list of three, or from one for all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axes<T>(pub [T; 3]);

impl<T: Clone> From<T> for Axes<T> {
    fn from(all: T) -> Self {
        Self([all.clone(), all.clone(), all])
    }
}

impl<T> From<[T; 3]> for Axes<T> {
    fn from(each: [T; 3]) -> Self {
        Self(each)
    }
}

impl From<f64> for Axes<Value> {
    fn from(all: f64) -> Self {
        Value::from(all).into()
    }
}

impl From<&str> for Axes<Value> {
    fn from(expression: &str) -> Self {
        Value::from(expression).into()
    }
}

impl From<[f64; 3]> for Axes<Value> {
    fn from(each: [f64; 3]) -> Self {
        Self(each.map(Into::into))
    }
}

impl<T: Setting + Clone + PartialEq> Setting for Axes<T> {
    fn schema(rule: &Rule, definitions: &mut Definitions) -> Json {
        let one = T::schema(rule, definitions);
        let title = format!("{}, or three", one["title"].as_str().unwrap_or("one"));
        any_of(&title, [one, <[T; 3]>::schema(rule, definitions)])
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        match json.is_array() {
            true => {
                Setting::read(json).map(Self).map_err(|error| error.or_forms(&["one for all axes"]))
            }
            false => T::read(json)
                .map(Self::from)
                .map_err(|error| error.or_forms(&["a list of one for each axis"])),
        }
    }

    fn write(&self) -> Json {
        let [x, y, z] = &self.0;
        // A range for all would be read back as a list that is one short.
        Some(x.write()).filter(|all| x == y && x == z && !all.is_array()).unwrap_or(self.0.write())
    }

    fn list_sites<'a>(&'a mut self, rule: &Rule, sites: &mut Vec<Site<'a>>) {
        list_axes(&mut self.0, rule, sites);
    }

    fn check(&self, rule: &Rule) -> Result<(), EffectError> {
        self.0.check(rule)
    }

    fn usage(&self) -> Usage {
        self.0.usage()
    }
}

/// Refuses a vector that is to give a direction and has none.
pub(super) fn check_direction<V: Copy + Into<Option<[f64; 3]>>>(
    vector: &V,
) -> Result<(), EffectError> {
    let Some(vector) = (*vector).into() else { return Ok(()) };
    vector.check(&DISTANCE.without_unit())?;
    match glam::DVec3::from(vector).try_normalize() {
        Some(_) => Ok(()),
        None => Err(EffectError::new(Problem::OutOfRange, "a direction can't be zero")),
    }
}
