//! The overrides that an effect or an emitter has for each quality.

use serde_json::{Value as Json, json};

use super::{Quality, merge};
use crate::effect::EffectError;
use crate::effect::format::jsonc::Document;
use crate::effect::format::schema::{Definitions, object};
use crate::effect::setting::{Object, Rule, Setting, expected};

/// Settings that replace an effect's or an emitter's own at some [`Quality`].
///
/// ```
/// use motes::effect::{Effect, Emitter, Quality, Tiers};
///
/// let tiers = Tiers::default().with(Quality::Medium, r#"{ "lifetime": 0.5 }"#)?;
/// let effect = Effect::default().emitter(Emitter::default().quality(tiers));
/// assert_eq!(effect.at_quality(Quality::Low)?.emitters[0].lifetime, 0.5.into());
/// # Ok::<(), motes::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tiers([Option<Box<Json>>; Quality::ALL.len()]);

impl Tiers {
    /// Gives a tier its overrides, as the text of a JSON object. `null` leaves it without any.
    pub fn with(mut self, tier: Quality, overrides: &str) -> Result<Self, EffectError> {
        self.set(tier, &Document::parse(overrides)?.to_value()?)?;
        Ok(self)
    }

    pub(super) fn get(&self, tier: Quality) -> Option<&Json> {
        self.0[tier as usize].as_deref()
    }

    fn set(&mut self, tier: Quality, json: &Json) -> Result<(), EffectError> {
        self.0[tier as usize] = match json {
            Json::Null => None,
            Json::Object(_) => Some(merge::normalize_numbers(json).into()),
            _ => return Err(expected("an object of settings", json)),
        };
        Ok(())
    }
}

impl Setting for Tiers {
    fn schema(_: &Rule, definitions: &mut Definitions) -> Json {
        let tier = |tier: Quality, help: &str| {
            let form =
                json!({ "title": "settings", "type": ["object", "null"], "description": help });
            (tier.name(), form)
        };
        let tiers = vec![
            tier(Quality::Low, "For low quality, on top of `medium`."),
            tier(Quality::Medium, "For medium and low quality, on top of `high`."),
            tier(Quality::High, "For every quality but ultra."),
            tier(Quality::Ultra, "For ultra quality alone."),
        ];
        let help = "Settings that replace an effect's or an emitter's own at some quality.";
        definitions.named("Tiers", |_| object(&[help], tiers))
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        Object::with_keys(json, &Quality::ALL.map(Quality::name))?;
        let mut tiers = Self::default();
        for tier in Quality::ALL {
            tiers.set(tier, &json[tier.name()]).map_err(|error| error.under(tier.name()))?;
        }
        Ok(tiers)
    }

    fn write(&self) -> Json {
        let entry = |tier: Quality| Some((tier.name(), self.get(tier)?.clone()));
        Quality::ALL.into_iter().filter_map(entry).collect()
    }
}
