//! Laying one object of settings over another.

use serde_json::{Map, Value as Json};

use crate::effect::setting::Setting;
use crate::effect::{EffectError, Problem};

/// A `null` inside a tier is an override still to be applied, so tiers are taken as they are.
const TIERS: &str = "quality";

pub(super) fn empty() -> Json {
    Map::new().into()
}

/// Objects of one `type` merge key by key, and anything else replaces. A `null` stays, to be taken
/// out by [`read`].
pub(super) fn merge(base: &mut Json, overlay: &Json) {
    let same_type = is_same_type(base, overlay);
    let (Some(entries), Some(changes), true) =
        (base.as_object_mut(), overlay.as_object(), same_type)
    else {
        return base.clone_from(overlay);
    };
    for (key, change) in changes {
        match (entries.entry(key).or_insert(Json::Null), change) {
            (Json::Object(tiers), Json::Object(changed)) if key == TIERS => {
                tiers.extend(changed.clone());
            }
            (entry, _) => merge(entry, change),
        }
    }
}

pub(super) fn merged(mut base: Json, overlay: &Json) -> Json {
    merge(&mut base, overlay);
    base
}

/// The overlay that turns `base` into exactly `target`, but for nulls.
pub(super) fn overlay_for(base: &Json, target: &Json) -> Json {
    let (Json::Object(before), Json::Object(after), true) =
        (base, target, is_same_type(base, target))
    else {
        return target.clone();
    };
    let mut overlay = after.clone();
    for (key, old) in before.iter().filter(|(_, old)| !old.is_null()) {
        let change = match (old, after.get(key)) {
            (_, None) => Json::Null,
            (Json::Object(old), Some(Json::Object(new))) if key == TIERS => {
                let unset = old.keys().map(|tier| (tier.clone(), Json::Null));
                unset.chain(new.clone()).collect()
            }
            (_, Some(new)) => overlay_for(old, new),
        };
        overlay.insert(key.clone(), change);
    }
    overlay.into()
}

fn is_same_type(base: &Json, overlay: &Json) -> bool {
    let is_base_type = |new| base["type"].as_str().is_some_and(|old| old.eq_ignore_ascii_case(new));
    overlay["type"].as_str().is_none_or(is_base_type)
}

/// Reads settings in which `null` stands for the built-in default.
pub(super) fn read<T: Setting>(json: &Json) -> Result<T, EffectError> {
    let mut plain = json.clone();
    let mut nulls = Vec::new();
    take_nulls(&mut plain, &mut Vec::new(), &mut nulls);
    let settings = T::read(&plain)?;
    // A misspelt key must not pass for one that is unset.
    for path in nulls {
        let probe = T::read(&only_null_at(&path, &plain));
        if let Some(error) = probe.err().filter(|error| error.problem() == Problem::UnknownKey) {
            return Err(error);
        }
    }
    Ok(settings)
}

/// Builds JSON with only this null and the `type`s above it, since rereading everything is slow.
fn only_null_at(path: &[String], json: &Json) -> Json {
    let Some((key, rest)) = path.split_first() else { return Json::Null };
    let tag = json.get("type").map(|tag| ("type", tag.clone()));
    tag.into_iter().chain([(key.as_str(), only_null_at(rest, &json[key]))]).collect()
}

fn take_nulls(json: &mut Json, path: &mut Vec<String>, nulls: &mut Vec<Vec<String>>) {
    /// This exceeds the number of settings, so any longer list has a misspelt key within it.
    const MAX_NULLS: usize = 1024;
    let Json::Object(object) = json else { return };
    object.retain(|key, value| {
        path.push(key.clone());
        if value.is_null() && nulls.len() < MAX_NULLS {
            nulls.push(path.clone());
        } else if key != TIERS {
            take_nulls(value, path, nulls);
        }
        path.pop();
        !value.is_null()
    });
}

/// Writes whole numbers without a point, as saving does, so that equal settings compare equal.
pub(super) fn normalize_numbers(json: &Json) -> Json {
    match json {
        Json::Number(number) => number.as_f64().map_or_else(|| json.clone(), |x| x.write()),
        Json::Array(items) => items.iter().map(normalize_numbers).collect(),
        Json::Object(object) => {
            object.iter().map(|(key, json)| (key, normalize_numbers(json))).collect()
        }
        _ => json.clone(),
    }
}
