use super::*;

settings! {
    /// A particle's first velocity: a speed, in a cone about a direction.
    pub struct Launch {
        /// The cone's axis.
        direction: Direction | direction_expression = [0.0, 1.0, 0.0].into();
        /// The axes of `direction`, `fan` and `velocity`. Those of the effect include the emitter's
        /// `rotation`.
        axes: Basis = Basis::Effect;
        /// How far the cone's axis is turned towards the camera.
        towards_camera: f64 = 0.0, FRACTION;
        /// The cone's half-angle, or the least and greatest angle from its axis.
        spread: Spread = 0.0.into(), HALF_ANGLE;
        /// Flattens the cone to a fan in the plane that has this normal, such as `[0, 0, 1]` in 2D.
        fan: Option<[f64; 3]> = None => check_direction;
        /// The speed at birth. A curve over life acts as a `pace` force.
        speed: Value = 0.0.into(), SPEED => check_steady;
        /// Added to the velocity, with a value for each axis.
        velocity: Vector = Vector::default(), SPEED.at_birth();
        /// Whether the instance's scale multiplies the velocity.
        scaled: bool = true;
    }
}

fn check_steady(speed: &Value) -> Result<(), EffectError> {
    let cause = "the speed is drawn once; a `pace` force can flicker";
    if speed.flicker > 0.0 { Err(EffectError::new(Problem::Conflict, cause)) } else { Ok(()) }
}

/// The axis of a launch cone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Direction {
    /// A vector of any length but zero.
    Vector([f64; 3]),
    /// The way that the [`Shape`](super::Shape) calls outward.
    Outward,
    /// The opposite of outward.
    Inward,
    /// Outward for a random half of the particles, inward for the rest.
    Both,
    /// Towards the instance's [target](crate::Controls::target).
    Target,
    /// From the emitter's `position` through the place of birth, with the offset.
    Away,
}

const WORDS: [(&str, Direction); 5] = [
    ("outward", Direction::Outward),
    ("inward", Direction::Inward),
    ("both", Direction::Both),
    ("target", Direction::Target),
    ("away", Direction::Away),
];

impl From<[f64; 3]> for Direction {
    fn from(vector: [f64; 3]) -> Self {
        Self::Vector(vector)
    }
}

impl Setting for Direction {
    const KIND: Kind = Kind::Vector;

    fn schema(rule: &Rule, definitions: &mut Definitions) -> Json {
        let words = WORDS.map(|(word, _)| word);
        let title = format!("vector, `{}`", words.join("`, `"));
        any_of(&title, [<[f64; 3]>::schema(rule, definitions), json!({ "enum": words })])
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        if json.is_string() {
            return choose(json, &WORDS);
        }
        let words = || list(&WORDS.map(|(word, _)| word));
        Setting::read(json).map(Self::Vector).map_err(|error| error.or_forms(&[&words()]))
    }

    fn write(&self) -> Json {
        match self {
            Self::Vector(vector) => vector.write(),
            _ => WORDS.iter().find(|(_, meaning)| meaning == self).map(|&(word, _)| word).into(),
        }
    }

    fn check(&self, _: &Rule) -> Result<(), EffectError> {
        if let Self::Vector(vector) = self { check_direction(vector) } else { Ok(()) }
    }
}

/// The angles from a cone's axis. Directions fill it evenly by solid angle.
///
/// Converts from a half-angle and from `[min, max]`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spread {
    /// The least and the greatest.
    pub angles: [f64; 2],
    /// A factor on both over the emission's duration.
    pub over_emitter: Curve,
}

impl From<f64> for Spread {
    fn from(half_angle: f64) -> Self {
        [0.0, half_angle].into()
    }
}

impl From<[f64; 2]> for Spread {
    fn from(angles: [f64; 2]) -> Self {
        Self { angles, over_emitter: Curve::default() }
    }
}

fn read_angles(json: &Json) -> Result<Spread, EffectError> {
    if json.is_array() {
        <[f64; 2]>::read(json).map(Into::into)
    } else {
        f64::read(json).map(Into::into).map_err(|error| error.or_forms(&[RANGE_FORM]))
    }
}

impl Setting for Spread {
    fn schema(rule: &Rule, definitions: &mut Definitions) -> Json {
        let angles = Span::schema(rule, definitions);
        let curve = definitions.named("Curve", |d| <Curve>::schema(&Rule::NONE, d));
        let parts = vec![
            ("value", described(angles.clone(), "The half-angle, or a range of them.", 1.into())),
            ("over_emitter", described(curve, "A factor over the emission's duration.", json!([]))),
        ];
        let varying = object(&["Angles, and a curve that multiplies them."], parts);
        any_of("number, `[min, max]`, or that as `value` with `over_emitter`", [angles, varying])
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        if !json.is_object() {
            return read_angles(json)
                .map_err(|error| error.or_forms(&["an object with `value` and `over_emitter`"]));
        }
        let object = Object::with_keys(json, &["value", "over_emitter"])?;
        let angles = json.get("value").map_or(Ok(1.0.into()), read_angles);
        let mut spread = angles.map_err(|error| error.under("value"))?;
        object.read_into("over_emitter", &mut spread.over_emitter)?;
        Ok(spread)
    }

    fn write(&self) -> Json {
        let angles =
            if self.angles[0] == 0.0 { self.angles[1].write() } else { self.angles.write() };
        if self.over_emitter.keys.is_empty() {
            return angles;
        }
        json!({ "value": angles, "over_emitter": self.over_emitter.write() })
    }

    fn check(&self, rule: &Rule) -> Result<(), EffectError> {
        Span(self.angles).check(rule)?;
        let checked = self.over_emitter.check(&Rule::new(0.0, CURVE_FACTOR, ""));
        checked.map_err(|error| error.under("over_emitter"))
    }

    fn usage(&self) -> Usage {
        Value::from(1.0).over_emitter(self.over_emitter.clone()).usage()
    }
}
