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
    /// Eases the way to the next key, in place of the `tangent`. These are the X and Y of a Bézier
    /// curve's two handles, all from 0 to 1, as in CSS's `cubic-bezier`.
    pub handles: Option<[f64; 4]>,
    /// How colours are mixed from this key on. Until a key says otherwise, that is in linear light.
    pub mix: Option<Mix>,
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
        /// Leaving this key slowly, and speeding up until the next.
        EaseIn = "ease_in",
        /// Leaving this key quickly, and coming to rest at the next.
        EaseOut = "ease_out",
        /// Leaving this key slowly, and coming to rest at the next.
        EaseInOut = "ease_in_out",
    }
}

choices! {
    /// The space in which a ramp goes from one colour to the next.
    pub enum Mix {
        /// As light adds up.
        Light = "light",
        /// As most paint programs do, which is darker between two colours.
        Srgb = "srgb",
        /// In steps that look even.
        Oklab = "oklab",
    }
}

/// A way between two keys that no cubic gives is fitted with up to this many.
pub(crate) const MAX_FITTED_PIECES: usize = 32;

impl<T> Key<T> {
    setter!(handles: Option<[f64; 4]> as [f64; 4]);
    setter!(mix: Option<Mix> as Mix);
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
        (time, value, Tangent::Linear).into()
    }
}

impl<T> From<(f64, T, Tangent)> for Key<T> {
    fn from((time, value, tangent): (f64, T, Tangent)) -> Self {
        Self { time, value, tangent, handles: None, mix: None }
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
        let way = [Tangent::schema(rule, definitions), <[f64; 4]>::schema(&FRACTION, definitions)];
        let mix = (T::KIND == Kind::Color).then(|| Mix::schema(rule, definitions));
        let mut parts = vec![
            f64::schema(&FRACTION, definitions),
            T::schema(rule, definitions),
            json!({ "anyOf": Vec::from_iter(way.into_iter().chain(mix.clone())) }),
        ];
        parts.extend(mix);
        json!({ "type": "array", "maxItems": parts.len(), "prefixItems": parts, "minItems": 2 })
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        let most = 1 + usize::from(T::KIND == Kind::Color);
        let Some([time, value, rest @ ..]) =
            json.as_array().map(Vec::as_slice).filter(|it| it.len() <= 2 + most)
        else {
            return Err(expected("a key as [time, value] or [time, value, tangent]", json));
        };
        let time = f64::read(time).map_err(|error| error.at(0))?;
        let mut key = Self::from((time, T::read(value).map_err(|error| error.at(1))?));
        for (item, index) in rest.iter().zip(2..) {
            let is_mix = index == 3 || (rest.len() < most && Mix::read(item).is_ok());
            match item {
                _ if is_mix => Mix::read(item).map(|mix| key.mix = Some(mix)),
                Json::Array(_) => Setting::read(item).map(|handles| key.handles = Some(handles)),
                _ => Tangent::read(item).map(|tangent| key.tangent = tangent),
            }
            .map_err(|error| error.at(index))?;
        }
        Ok(key)
    }

    fn write(&self) -> Json {
        let tangent = (self.tangent != Tangent::Linear).then(|| self.tangent.write());
        let way = self.handles.map(|handles| handles.write()).or(tangent);
        let rest = way.into_iter().chain(self.mix.map(|mix| mix.write()));
        [self.time.write(), self.value.write()].into_iter().chain(rest).collect()
    }

    fn check(&self, rule: &Rule) -> Result<(), EffectError> {
        self.time.check(&FRACTION).map_err(|error| error.at(0))?;
        self.value.check(rule).map_err(|error| error.at(1))?;
        self.handles.check(&FRACTION).map_err(|error| error.at(2))?;
        let cause = match self {
            Self { handles: Some(_), .. } if self.tangent != Tangent::Linear => {
                "a key has `handles` or a `tangent`, not both"
            }
            Self { mix: Some(_), .. } if T::KIND != Kind::Color => "only colours have a `mix`",
            _ => return Ok(()),
        };
        Err(EffectError::new(Problem::Conflict, cause))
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
        let is_mixed = self.keys.iter().any(|key| key.mix.is_some());
        let pieces =
            |key: &Key<T>| if is_mixed || key.handles.is_some() { MAX_FITTED_PIECES } else { 1 };
        Usage { keys: self.keys.iter().map(pieces).sum(), ..Usage::default() }
    }
}
