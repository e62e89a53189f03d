//! Choosing one of two settings that exclude each other switches the other off.
//!
//! Only the library knows which those are. So the emitter's other settings are reset on trial, until it is content.

use motes::Error;
use motes::effect::Problem;
use serde_json::{Value as Json, json};

use super::{Document, State, pointer};
use crate::form::{Group, emitter_form, ends, number};

/// These make an emitter what it is, and are never given up for another setting.
const KEPT: [&str; 7] =
    ["/name", "/extends", "/comment", "/enabled", "/quality", "/emission/on", "/emission/of"];

/// A setting that is in use, and its default.
struct Rival {
    pointer: String,
    default: Json,
}

impl Document {
    /// Puts right what the step from `before` has made contradictory in an emitter. Also returns the settings that were reset.
    pub fn settled(&self, index: usize, before: &Json, mut emitter: Json) -> (Json, Vec<String>) {
        let mut rivals = Vec::new();
        if !find_rivals(emitter_form(), "", [before, &emitter], &mut rivals)
            || self.state().has_conflict(index, before)
        {
            return (emitter, Vec::new());
        }
        self.complete(index, before, &mut emitter);
        let conflicts = |emitter: &Json| self.state().has_conflict(index, emitter);
        let without = |rivals: &[&Rival]| {
            let mut trial = emitter.clone();
            for Rival { pointer, default } in rivals {
                trial.pointer_mut(pointer).into_iter().for_each(|it| it.clone_from(default));
            }
            trial
        };
        let mut reset = Vec::new();
        if conflicts(&emitter) {
            // The innermost come first, so the least is lost.
            reset = match rivals.iter().find(|rival| !conflicts(&without(&[rival]))) {
                Some(rival) => vec![rival],
                None => rivals.iter().collect(),
            };
            if conflicts(&without(&reset)) {
                reset.clear();
            }
            for place in (0..reset.len()).rev() {
                let spared = reset.remove(place);
                if conflicts(&without(&reset)) {
                    reset.insert(place, spared);
                }
            }
        }
        (without(&reset), reset.iter().map(|rival| rival.pointer[1..].replace('/', ".")).collect())
    }

    /// Some settings mean nothing without another, which then comes with them.
    fn complete(&self, index: usize, before: &Json, emitter: &mut Json) {
        let is_new =
            |key: &str| before["emission"][key].is_null() && !emitter["emission"][key].is_null();
        let (repeats, has_parent) = (is_new("period"), is_new("on"));
        let needs_cycle =
            !has_emitter_curve(before) && has_emitter_curve(emitter) && emitter["beam"].is_null();
        if before["mesh"].is_null()
            && emitter["mesh"]["file"] == ""
            && emitter["mesh"]["shape"].is_null()
        {
            emitter["mesh"]["shape"] = json!({ "type": "sphere" });
        }
        let known = before["material"]["layers"].as_array().map_or(0, Vec::len);
        for layer in emitter
            .pointer_mut("/material/layers")
            .and_then(Json::as_array_mut)
            .into_iter()
            .flatten()
            .skip(known)
        {
            if layer["source"] == "texture" && layer["texture"] == "" {
                layer["texture"] = "preset:/noise.png".into();
                if layer["usage"] == "dissolve" {
                    layer["threshold"] = json!({ "over_life": [[0, 0], [1, 1]] });
                }
            }
        }
        *emitter = emitter_form().filled(emitter);
        let Some(emission) = emitter.get_mut("emission").filter(|it| it.is_object()) else {
            return;
        };
        if emission["duration"].is_null()
            && (repeats && emission["count"].is_null() || needs_cycle && emission["on"].is_null())
        {
            emission["duration"] =
                ends(&emission["period"]).map_or(1.into(), |[least, _]| number(least));
        }
        if let Some([_, longest]) = ends(&emission["duration"]).filter(|it| repeats && it[1] > 1.0)
        {
            emission["period"] = number(longest);
        }
        let family = self.families_of(&[index]);
        let stranger =
            self.names().into_iter().enumerate().find(|(other, _)| !family.contains(other));
        if let Some((_, name)) = stranger.filter(|_| has_parent && emission["of"] == "") {
            emission["of"] = name.into();
        } else if emission["on"].is_null() && !before["emission"]["on"].is_null() {
            emission["of"] = "".into();
        }
    }
}

impl State {
    fn has_conflict(&self, index: usize, emitter: &Json) -> bool {
        let mut settings = self.settings.clone();
        settings["emitters"][index] = emitter.clone();
        // It may be the emitter as it is at one quality, whose overrides are in it already.
        settings["emitters"][index]["quality"] = json!({});
        matches!(self.effect_of(settings), Err(Error::Effect(error))
            if matches!(error.problem(), Problem::Conflict | Problem::Missing) && error.path().starts_with(&format!("emitters[{index}]")))
    }
}

fn has_emitter_curve(json: &Json) -> bool {
    match json {
        Json::Array(items) => items.iter().any(has_emitter_curve),
        Json::Object(all) => {
            json["over_emitter"].get(0).is_some() || all.values().any(has_emitter_curve)
        }
        _ => false,
    }
}

/// Lists what is in use and hasn't changed. Returns whether the change is a choice, and not just another number.
fn find_rivals(
    group: &Group,
    at: &str,
    [before, after]: [&Json; 2],
    rivals: &mut Vec<Rival>,
) -> bool {
    let mut is_choice = before.get("type") != after.get("type");
    for setting in &group.settings {
        let (old, new, default) =
            (&before[&setting.key], &after[&setting.key], setting.form.filled(&setting.default));
        let pointer = pointer::child(at, &setting.key);
        if let Some(inner) = setting.form.group_of(new).filter(|_| old.is_object()) {
            is_choice |= find_rivals(inner, &pointer, [old, new], rivals);
        } else if old != new {
            is_choice |= *old == default || new.is_null() || ends(new).is_none();
        }
        if old == new
            && *new != default
            && !KEPT.iter().any(|kept| pointer::is_under(kept, &pointer))
        {
            rivals.push(Rival { pointer, default });
        }
    }
    is_choice
}
