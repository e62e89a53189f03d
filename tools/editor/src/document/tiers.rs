//! An emitter as it is at one quality, so that a tier is edited like the emitter itself.

use motes::effect::Quality;
use serde_json::Value as Json;

use crate::form::{Form, emitter_form, merge, without_nulls};

fn overridden(mut emitter: Json, tier: Quality) -> Json {
    let (tiers, extends) = (emitter["quality"].take(), emitter["extends"].take());
    tiers
        .get(tier.to_string())
        .into_iter()
        .filter(|it| it.is_object())
        .for_each(|it| merge(&mut emitter, it));
    let mut emitter = emitter_form().filled(&without_nulls(&emitter));
    (emitter["quality"], emitter["extends"]) = (tiers, extends);
    emitter
}

/// What the tier's overrides are laid over.
pub fn below(emitter: &Json, tier: Quality) -> Json {
    match tier {
        Quality::Low => at(emitter, Quality::Medium),
        Quality::Medium => at(emitter, Quality::High),
        _ => emitter.clone(),
    }
}

pub fn at(emitter: &Json, tier: Quality) -> Json {
    overridden(below(emitter, tier), tier)
}

/// The emitter with the overrides that make it `edited` at that tier.
pub fn with(emitter: &Json, tier: Quality, edited: &Json) -> Json {
    let mut overrides =
        Form::Group(emitter_form().clone()).difference(&below(emitter, tier), edited);
    overrides
        .as_object_mut()
        .into_iter()
        .for_each(|it| it.retain(|key, _| !["name", "extends", "quality"].contains(&key.as_str())));
    let mut emitter = emitter.clone();
    emitter["quality"][tier.to_string()] =
        Some(overrides).filter(|it| it.as_object().is_some_and(|it| !it.is_empty())).into();
    emitter
}
