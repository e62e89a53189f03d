//! An effect as it is at one quality.

use std::fmt;
use std::str::FromStr;

use serde_json::Value as Json;

use super::Tiers;
use super::merge::{self, merged};
use crate::effect::setting::{Rule, Setting, choose, expected, unknown};
use crate::effect::settings::check_emitter_count;
use crate::effect::{Effect, EffectError, Emitter, Problem};
use crate::error::conflict;

/// How much an effect may cost. Effects and emitters say in their [`Tiers`] what that changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Quality {
    /// Takes the overrides of `high`, then `medium`, then `low`.
    Low,
    /// Takes the overrides of `high`, then `medium`.
    Medium,
    /// Takes the overrides of `high`.
    #[default]
    High,
    /// Takes the overrides of `ultra` alone.
    Ultra,
}

impl Quality {
    pub(super) const ALL: [Self; 4] = [Self::Low, Self::Medium, Self::High, Self::Ultra];

    pub(super) fn name(self) -> &'static str {
        ["low", "medium", "high", "ultra"][self as usize]
    }

    /// The tiers whose overrides hold at this quality, in the order in which they are applied.
    fn tiers(self) -> &'static [Self] {
        match self {
            Self::Low => &[Self::High, Self::Medium, Self::Low],
            Self::Medium => &[Self::High, Self::Medium],
            Self::High => &[Self::High],
            Self::Ultra => &[Self::Ultra],
        }
    }
}

impl FromStr for Quality {
    type Err = EffectError;

    fn from_str(word: &str) -> Result<Self, EffectError> {
        choose(&word.into(), &Self::ALL.map(|quality| (quality.name(), quality)))
    }
}

impl fmt::Display for Quality {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Effect {
    /// The effect with the overrides for `quality` applied, and no tiers left.
    ///
    /// A scene does this when it loads an effect. A fault in any tier is an error.
    pub fn at_quality(&self, quality: Quality) -> Result<Self, EffectError> {
        self.validate()?;
        self.with_tiers(quality.tiers())
    }

    pub(in crate::effect) fn check_at_every_quality(&self) -> Result<(), EffectError> {
        self.check(&Rule::NONE)?;
        // These two qualities together apply every tier.
        for quality in [Quality::Low, Quality::Ultra] {
            if quality.tiers().iter().any(|&tier| self.has_tier(tier)) {
                self.with_tiers(quality.tiers())?;
            }
        }
        Ok(())
    }

    fn has_tier(&self, tier: Quality) -> bool {
        let of_emitters = self.emitters.iter().map(|emitter| &emitter.quality);
        of_emitters.chain([&self.quality]).any(|tiers| tiers.get(tier).is_some())
    }

    /// Checks after each step, so that the tier that brought a fault is the one that is blamed.
    fn with_tiers(&self, tiers: &[Quality]) -> Result<Self, EffectError> {
        let mut effect = self.clone().quality(Tiers::default());
        effect.emitters.iter_mut().for_each(|emitter| emitter.quality = Tiers::default());
        for &tier in tiers.iter().filter(|&&tier| self.has_tier(tier)) {
            let in_tier = |error: EffectError| error.under(tier.name()).under("quality");
            for (index, (emitter, own)) in
                effect.emitters.iter_mut().zip(&self.emitters).enumerate()
            {
                if let Some(overrides) = own.quality.get(tier) {
                    override_emitter(emitter, overrides)
                        .map_err(|error| in_tier(error).at(index).under("emitters"))?;
                }
            }
            if let Some(overrides) = self.quality.get(tier) {
                effect = effect.overridden(overrides).map_err(in_tier)?;
            }
            effect.check(&Rule::NONE).map_err(|error| match error.split_emitter() {
                (error, Some(index)) => in_tier(error).at(index).under("emitters"),
                (error, None) => in_tier(error),
            })?;
        }
        Ok(effect)
    }

    fn overridden(mut self, overrides: &Json) -> Result<Self, EffectError> {
        refuse_keys(overrides, &["extends", "defaults", "quality"])?;
        let mut overrides = overrides.clone();
        match overrides.as_object_mut().and_then(|object| object.shift_remove("emitters")) {
            Some(Json::Array(entries)) => {
                check_emitter_count(entries.len())?;
                let mut done = vec![false; self.emitters.len()];
                for (index, entry) in entries.into_iter().enumerate() {
                    self.override_by_name(entry, &mut done)
                        .map_err(|error| error.at(index).under("emitters"))?;
                }
            }
            Some(other) => return Err(expected("a list", &other).under("emitters")),
            None => {}
        }
        let emitters = std::mem::take(&mut self.emitters);
        let settings = merge::read(&merged(self.write(), &overrides))?;
        let Self { extends, defaults, assets, .. } = self;
        Ok(Self { emitters, extends, defaults, assets, ..settings })
    }

    fn override_by_name(&mut self, mut entry: Json, done: &mut [bool]) -> Result<(), EffectError> {
        let Some(name) = entry.as_object_mut().and_then(|object| object.shift_remove("name"))
        else {
            return Err(EffectError::new(Problem::Missing, "expected an object with a `name`"));
        };
        let name = String::read(&name).map_err(|error| error.under("name"))?;
        let names = Emitter::names(&self.emitters);
        let unknown = || unknown(Problem::OutOfRange, "emitter", &name, &names).under("name");
        let index = names.iter().position(|known| *known == name).ok_or_else(unknown)?;
        if std::mem::replace(&mut done[index], true) {
            return conflict("name", &format!("`{name}` is listed twice"));
        }
        override_emitter(&mut self.emitters[index], &entry)
    }
}

fn override_emitter(emitter: &mut Emitter, overrides: &Json) -> Result<(), EffectError> {
    refuse_keys(overrides, &["name", "extends", "quality"])?;
    let settings: Emitter = merge::read(&merged(emitter.write(), overrides))?;
    *emitter = settings.extends(emitter.extends.clone());
    emitter.check(&Rule::NONE)
}

fn refuse_keys(overrides: &Json, keys: &[&str]) -> Result<(), EffectError> {
    let given = keys.iter().find(|key| overrides.get(key).is_some());
    given.map_or(Ok(()), |key| conflict(key, &format!("`{key}` is the same at every quality")))
}
