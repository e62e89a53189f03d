use super::*;

/// A number or colour that changes as time goes from 0 to 1.
///
/// It holds its first key's value before that key and its last key's after. With no keys it is 1.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Curve<T = f64> {
    /// In order of time. Two keys at one time make a jump.
    pub keys: Vec<Key<T>>,
}

/// A point that a [`Curve`] passes through.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Key<T = f64> {
    /// From 0 to 1.
    pub time: f64,
    /// The curve's value at that time.
    pub value: T,
    /// How the curve passes through.
    pub tangent: Tangent,
}

choices! {
    /// How a [`Curve`] passes through a key.
    pub enum Tangent {
        /// Straight towards the keys on either side.
        Linear = "linear",
        /// Without a corner, and without overshooting. Level at the first and last key.
        Smooth = "smooth",
        /// Holding this key's value until the next key.
        Step = "step",
    }
}

impl Curve {
    /// The curve's greatest value. No curve overshoots its keys.
    pub(crate) fn peak(&self) -> f64 {
        self.keys.iter().map(|key| key.value).reduce(f64::max).unwrap_or(1.0)
    }
}

impl<T> Default for Curve<T> {
    fn default() -> Self {
        Self { keys: Vec::new() }
    }
}

impl<T> From<(f64, T)> for Key<T> {
    fn from((time, value): (f64, T)) -> Self {
        Self { time, value, tangent: Tangent::Linear }
    }
}

impl<T> From<(f64, T, Tangent)> for Key<T> {
    fn from((time, value, tangent): (f64, T, Tangent)) -> Self {
        Self { time, value, tangent }
    }
}

impl<T, K: Into<Key<T>>, const N: usize> From<[K; N]> for Curve<T> {
    fn from(keys: [K; N]) -> Self {
        keys.into_iter().collect()
    }
}

impl<T, K: Into<Key<T>>> FromIterator<K> for Curve<T> {
    fn from_iter<I: IntoIterator<Item = K>>(keys: I) -> Self {
        Self { keys: keys.into_iter().map(Into::into).collect() }
    }
}

impl<T: Setting> Setting for Key<T> {
    fn schema(rule: &Rule, definitions: &mut Definitions) -> Json {
        let parts = [
            f64::schema(&FRACTION, definitions),
            T::schema(rule, definitions),
            Tangent::schema(rule, definitions),
        ];
        json!({ "type": "array", "prefixItems": parts, "minItems": 2, "maxItems": 3 })
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        let (time, value, tangent) = match json.as_array().map(Vec::as_slice) {
            Some([time, value]) => (time, value, None),
            Some([time, value, tangent]) => (time, value, Some(tangent)),
            _ => {
                return Err(expected("a key as [time, value] or [time, value, tangent]", json));
            }
        };
        let tangent = tangent.map_or(Ok(Tangent::Linear), Tangent::read);
        Ok(Self {
            time: f64::read(time).map_err(|error| error.at(0))?,
            value: T::read(value).map_err(|error| error.at(1))?,
            tangent: tangent.map_err(|error| error.at(2))?,
        })
    }

    fn write(&self) -> Json {
        let tangent = (self.tangent != Tangent::Linear).then(|| self.tangent.write());
        [self.time.write(), self.value.write()].into_iter().chain(tangent).collect()
    }

    fn check(&self, rule: &Rule) -> Result<(), EffectError> {
        self.time.check(&FRACTION).map_err(|error| error.at(0))?;
        self.value.check(rule).map_err(|error| error.at(1))
    }
}

impl<T: Setting> Setting for Curve<T> {
    fn schema(rule: &Rule, definitions: &mut Definitions) -> Json {
        json!({ "title": "curve", "type": "array", "items": Key::<T>::schema(rule, definitions), "maxItems": MAX_KEYS })
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        Vec::read(json).map(|keys| Self { keys })
    }

    fn write(&self) -> Json {
        self.keys.write()
    }

    fn check(&self, rule: &Rule) -> Result<(), EffectError> {
        if self.keys.len() > MAX_KEYS {
            let cause = format!("a curve may have at most {MAX_KEYS} keys");
            return Err(EffectError::new(Problem::OutOfRange, cause));
        }
        self.keys.check(rule)?;
        match self.keys.windows(2).position(|pair| pair[0].time > pair[1].time) {
            Some(index) => {
                let cause = "this key is earlier than the one before it";
                Err(EffectError::new(Problem::Conflict, cause).at(index + 1))
            }
            None => Ok(()),
        }
    }

    fn usage(&self) -> Usage {
        Usage { keys: self.keys.len(), ..Usage::default() }
    }
}
