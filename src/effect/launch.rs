use serde_json::{Value as Json, json};

use super::limits::{DISTANCE, HALF_ANGLE, SPEED};
use super::schema::{Definitions, any_of};
use super::setting::{Rule, Setting, choose};
use super::value::check_order;
use super::{EffectError, Problem, Value};

settings! {
    /// A particle's first velocity: a speed, in a cone about a direction.
    pub struct Launch {
        /// The cone's axis.
        direction: Direction = [0.0, 1.0, 0.0].into();
        /// The cone's half-angle, or the least and greatest angle from its axis.
        spread: Spread = 0.0.into(), HALF_ANGLE;
        /// The speed at birth.
        speed: Value = 0.0.into(), SPEED.at_birth();
    }
}

/// The axis of a launch cone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Direction {
    /// A vector of any length but zero, in the effect's space.
    Vector([f64; 3]),
    /// The way that the [`Shape`](super::Shape) calls outward.
    Outward,
    /// The opposite of outward.
    Inward,
    /// Outward for a random half of the particles, inward for the rest.
    Both,
    /// Towards the instance's [target](crate::Controls::target).
    Target,
}

const WORDS: [(&str, Direction); 4] = [
    ("outward", Direction::Outward),
    ("inward", Direction::Inward),
    ("both", Direction::Both),
    ("target", Direction::Target),
];

impl From<[f64; 3]> for Direction {
    fn from(vector: [f64; 3]) -> Self {
        Self::Vector(vector)
    }
}

impl Setting for Direction {
    fn schema(rule: &Rule, definitions: &mut Definitions) -> Json {
        let words = WORDS.map(|(word, _)| word);
        let title = format!("vector, `{}`", words.join("`, `"));
        any_of(&title, [<[f64; 3]>::schema(rule, definitions), json!({ "enum": words })])
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        if json.is_string() { choose(json, &WORDS) } else { Setting::read(json).map(Self::Vector) }
    }

    fn write(&self) -> Json {
        match self {
            Self::Vector(vector) => vector.write(),
            _ => WORDS.iter().find(|(_, meaning)| meaning == self).map(|&(word, _)| word).into(),
        }
    }

    fn check(&self, _: &Rule) -> Result<(), EffectError> {
        let Self::Vector(vector) = self else {
            return Ok(());
        };
        vector.check(&Rule { unit: "", ..DISTANCE })?;
        match glam::DVec3::from(*vector).try_normalize() {
            Some(_) => Ok(()),
            None => Err(EffectError::new(Problem::OutOfRange, "a direction can't be zero")),
        }
    }
}

/// The least and greatest angle from a cone's axis. Directions fill it evenly by solid angle.
///
/// Converts from a half-angle and from `[min, max]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread(pub [f64; 2]);

impl From<f64> for Spread {
    fn from(half_angle: f64) -> Self {
        Self([0.0, half_angle])
    }
}

impl From<[f64; 2]> for Spread {
    fn from(angles: [f64; 2]) -> Self {
        Self(angles)
    }
}

impl Setting for Spread {
    fn schema(rule: &Rule, definitions: &mut Definitions) -> Json {
        any_of(
            "number or `[min, max]`",
            [f64::schema(rule, definitions), <[f64; 2]>::schema(rule, definitions)],
        )
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        if json.is_array() {
            Setting::read(json).map(Self)
        } else {
            f64::read(json).map(Self::from)
        }
    }

    fn write(&self) -> Json {
        if self.0[0] == 0.0 { self.0[1].write() } else { self.0.write() }
    }

    fn check(&self, rule: &Rule) -> Result<(), EffectError> {
        self.0.iter().try_for_each(|angle| angle.check(rule))?;
        check_order(self.0[0], self.0[1])
    }
}
