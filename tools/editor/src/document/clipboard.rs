//! Emitters and settings as JSON text, which means the same in another window.

use motes::effect::for_each_asset;
use serde_json::{Value as Json, json};

use super::Document;
use super::paths::{absolute, name_for};
use super::syntax::Syntax;
use crate::form::{Form, effect_form, emitter_form, with_plain_numbers};

/// What an emitter may refer to by name.
const NAMED: [&str; 4] = ["parameters", "curves", "gradients", "paths"];

impl Document {
    /// Paths become absolute, since the text may go to an effect in another folder.
    pub fn copied(&self, mut json: Json) -> String {
        for_each_asset(&mut json, &mut |name| {
            if !name.is_empty() && !name.contains(':') && self.folder().archive().is_none() {
                *name = absolute(&self.folder().join(&*name)).to_string_lossy().into();
            }
        });
        format!("{json:#}")
    }

    pub fn pasted(&self, text: &str) -> Option<Json> {
        let wrapped = Syntax::parse(&format!("{{ \"it\": {text}\n}}"))?;
        let mut json = with_plain_numbers(&wrapped.root.to_json()["it"]);
        for_each_asset(&mut json, &mut |name| {
            if std::path::Path::new(name).is_absolute() {
                *name = name_for(name.as_ref(), self.folder());
            }
        });
        Some(json)
    }

    /// An effect of these emitters, their sub-emitters, and the names that they mention.
    pub fn excerpt(&self, heads: &[usize]) -> Json {
        let names = self.names();
        let alone = |index: usize| {
            let mut emitter = emitter_form().thinned(&self.emitters()[index]);
            emitter.as_object_mut().map(|it| it.shift_remove("extends"));
            emitter["name"] = names[index].as_str().into();
            emitter
        };
        let mut effect =
            json!({ "emitters": Vec::from_iter(self.families_of(heads).into_iter().map(alone)) });
        let (text, own) = (effect.to_string(), effect_form().thinned(self.settings()));
        let words: Vec<_> = text.split(|it: char| !it.is_alphanumeric() && it != '_').collect();
        for key in NAMED {
            let used = own[key]
                .as_object()
                .into_iter()
                .flatten()
                .filter(|(name, _)| words.contains(&name.as_str()));
            used.for_each(|(name, json)| effect[key][name] = json.clone());
        }
        effect
    }

    /// Adds one emitter, or those of an effect, under names that are free. Returns their indices.
    pub fn insert(&mut self, json: &Json) -> Option<Vec<usize>> {
        let emitters =
            json["emitters"].as_array().map_or(std::slice::from_ref(json), Vec::as_slice);
        let is_known = |key: &String| key == "extends" || emitter_form().setting(key).is_some();
        if emitters.is_empty()
            || !emitters.iter().all(|it| it.as_object().is_some_and(|it| it.keys().all(is_known)))
        {
            return None;
        }
        let first = self.emitters().len();
        for emitter in emitters {
            let mut emitter = emitter_form().filled(emitter);
            emitter["name"] = self
                .unused_name(
                    emitter["name"].as_str().filter(|it| !it.is_empty()).unwrap_or("emitter"),
                )
                .into();
            self.push(emitter, None);
        }
        let names = self.names();
        for emitter in &mut self.emitters_mut()[first..] {
            for reference in ["/emission/of", "/extends"] {
                let Some(name) = emitter.pointer_mut(reference).filter(|it| it.is_string()) else {
                    continue;
                };
                emitters
                    .iter()
                    .position(|it| it["name"] == *name)
                    .into_iter()
                    .for_each(|place| *name = names[first + place].as_str().into());
            }
        }
        for setting in NAMED.iter().filter_map(|key| effect_form().setting(key)) {
            let Some(own) = self.settings_mut()[&setting.key].as_object_mut() else { continue };
            for (name, json) in
                setting.form.filled(&json[&setting.key]).as_object().into_iter().flatten()
            {
                own.entry(name).or_insert_with(|| json.clone());
            }
        }
        Some((first..names.len()).collect())
    }
}

/// What a setting becomes when `json` is pasted on it, unless that is something else. A list takes an item, and a value a curve.
pub fn pasted_on(form: &Form, old: &Json, json: &Json) -> Option<Json> {
    let takes = |form: &Form| {
        let group = form.group_of(json);
        let is_known = |key: &String| {
            group.is_some_and(|it| it.setting(key).is_some() || (key == "type" && it.tag.is_some()))
        };
        let has_groups = !matches!(form, Form::Named(_) | Form::Overrides);
        let items_fit = |item: &Form| {
            json.as_array()
                .into_iter()
                .flatten()
                .all(|it| pasted_on(item, &Json::Null, it).is_some())
        };
        form.can_show(json)
            && json.as_object().is_none_or(|it| !has_groups || it.keys().all(is_known))
            && form.item_of(json).is_none_or(items_fit)
    };
    match (form, form.with_curves()) {
        _ if takes(form) => Some(form.filled(json)),
        (Form::List(item), _) if takes(item) => {
            Some(old.as_array()?.iter().cloned().chain([item.filled(json)]).collect())
        }
        (_, Some(way @ Form::Group(group)))
            if !old.is_null() && takes(&group.setting("over_life")?.form) =>
        {
            let mut value = way.adopt(old);
            value["over_life"] = json.clone();
            Some(value)
        }
        _ => None,
    }
}
