//! An effect's text, and all that could be read from it.

use std::path::PathBuf;

use motes::Effect;
use motes::effect::{Defaults, EffectError, Parent, Problem};
use serde_json::{Map, Value as Json, json};

use super::sift::{sift, without};
use super::syntax::Syntax;
use super::{Folder, pointer};
use crate::fault::Fault;
use crate::form::{effect_form, emitter_form, merge};

/// These say how the file is put together. They are no settings, so only the text has them.
pub const OF_THE_TEXT: [&str; 5] = ["version", "defaults", "omit", "order", "emitters"];

#[derive(Debug)]
pub struct Source {
    pub text: String,
    /// Where relative paths start.
    pub folder: Folder,
    /// Without what is at fault. `None` if nothing could be read.
    pub effect: Option<Effect>,
    /// Every setting spelt out, with what is inherited and with what is at fault.
    pub settings: Json,
    /// For each emitter, its place in the text's list, unless it is only inherited.
    pub places: Vec<Option<usize>>,
    /// The keys [of the text](OF_THE_TEXT) that were set aside, wholly or in part.
    pub unread: Map<String, Json>,
    /// Their pointers count emitters as `settings` does.
    pub faults: Vec<Fault>,
    /// The emitters whose `extends` was set aside, and `None` for the effect's own.
    pub broken_links: Vec<Option<usize>>,
    /// If not, the faults can only be mended in the text.
    pub has_settings: bool,
}

impl Source {
    pub fn read(text: String, folder: &Folder) -> Self {
        let error = folder.read(&text).err().filter(|error| error.file().is_none());
        let is_text_bad =
            |it: &EffectError| matches!(it.problem(), Problem::Syntax | Problem::Unreadable);
        let syntax = Syntax::parse(&text).filter(|_| !error.as_ref().is_some_and(is_text_bad));
        let mut source = Self {
            text,
            folder: folder.clone(),
            effect: None,
            settings: spelt_out(&Effect::default()),
            places: Vec::new(),
            unread: Map::new(),
            faults: Vec::new(),
            broken_links: Vec::new(),
            has_settings: false,
        };
        match syntax {
            Some(syntax) => source.take_in(&syntax),
            None => source.faults.extend(error.map(|error| {
                let (line, text) = (error.line(), error.to_string());
                Fault {
                    line,
                    ..Fault::new(line.and(text.split_once(": ")).map_or(&*text, |it| it.1))
                }
            })),
        }
        source
    }

    fn take_in(&mut self, syntax: &Syntax) {
        let written = syntax.root.to_json();
        let sifted = sift(&written, Vec::new(), |mut json| {
            // A file with a parent needs no emitters, even while the parent is set aside.
            if written["extends"].is_string() && written.get("emitters").is_none() {
                json["emitters"] = json!([]);
            }
            Ok(self.folder.read(&json.to_string())?)
        });
        self.faults = sifted.faults;
        for fault in &mut self.faults {
            fault.line = Some(line_at(&self.text, syntax.offset_of(&fault.pointer)));
        }
        let Some(effect) = sifted.result else { return };
        self.places = places(&effect, &without(&written, "", &sifted.aside));
        (self.settings, self.effect, self.has_settings) = (spelt_out(&effect), Some(effect), true);

        let emitter_at = |place| self.places.iter().position(|&it| it == Some(place));
        let lacks_parent = sifted.aside.iter().any(|it| it == "/extends");
        for (place, key) in sifted.aside.iter().map(|it| pointer::setting(it)) {
            let emitter = place.and_then(emitter_at);
            let value = &place.map_or(&written, |place| &written["emitters"][place])[&key];
            if place.is_none() && OF_THE_TEXT.contains(&&*key) {
                self.has_settings &=
                    key == "defaults" || (lacks_parent && ["omit", "order"].contains(&&*key));
                self.unread.insert(key, value.clone());
                continue;
            }
            self.broken_links.extend((key == "extends").then_some(emitter));
            self.has_settings &= match &*key {
                "extends" => value.is_string(),
                "preview" => place.is_some() || value.is_object(),
                _ => true,
            };
            let (form, settings) = match emitter {
                Some(index) => (emitter_form(), &mut self.settings["emitters"][index]),
                None => (effect_form(), &mut self.settings),
            };
            merge(&mut settings[&key], value);
            *settings = form.filled(settings);
        }
        for fault in &mut self.faults {
            if let Some(place) = pointer::setting(&fault.pointer).0 {
                fault.pointer = pointer::moved(&fault.pointer, Some(place), emitter_at(place));
            }
        }
    }

    /// Where the text gives a setting, unless its emitter is only inherited.
    pub fn line_of(&self, setting: &str) -> Option<usize> {
        let emitter = pointer::setting(setting).0;
        let place = emitter.map_or(Some(None), |index| self.places.get(index)?.map(Some))?;
        let at = pointer::moved(setting, emitter, place);
        Some(line_at(&self.text, Syntax::parse(&self.text)?.offset_of(&at)))
    }

    /// The parents that couldn't be read, whose saving may mend it.
    pub fn unread_files(&self) -> Vec<PathBuf> {
        let links = self.broken_links.iter().filter_map(|&emitter| {
            self.settings.pointer(&pointer::of_emitter(emitter))?.get("extends")
        });
        let names = links.chain(self.unread.get("defaults")).filter_map(Json::as_str);
        let named =
            names.map(|name| self.folder.join(name.rsplit_once('#').map_or(name, |it| it.0)));
        named.chain(self.faults.iter().filter_map(|fault| fault.file.clone())).collect()
    }

    /// The text as it reads now, if a parent has changed since.
    pub fn renewed(&self) -> Option<Self> {
        let fresh = Self::read(self.text.clone(), &self.folder);
        (fresh.settings != self.settings || fresh.faults != self.faults).then_some(fresh)
    }
}

fn line_at(text: &str, offset: usize) -> usize {
    text[..offset].matches('\n').count() + 1
}

/// For each of the effect's emitters, its place in the list of a file that gives the effect.
pub fn places(effect: &Effect, file: &Json) -> Vec<Option<usize>> {
    let entries = file["emitters"].as_array().into_iter().flatten();
    let mut names: Vec<_> =
        entries.map(|it| Some(it["name"].as_str().unwrap_or_default())).collect();
    let place = |name: &str| {
        let place = names.iter().position(|&it| it == Some(name))?;
        names[place].take().and(Some(place))
    };
    effect.emitters.iter().map(|emitter| &*emitter.name).map(place).collect()
}

pub fn spelt_out(effect: &Effect) -> Json {
    let mut alone = effect.clone();
    (alone.extends, alone.defaults) = (Parent::default(), Defaults::default());
    alone.emitters.iter_mut().for_each(|emitter| emitter.extends = Parent::default());
    let mut written = json!(alone);
    written.as_object_mut().map(|it| it.shift_remove("version"));

    for (index, emitter) in effect.emitters.iter().enumerate() {
        let json = &mut written["emitters"][index];
        *json = emitter_form().filled(json);
        json["extends"] = emitter.extends.name().into();
    }
    written["extends"] = effect.extends.name().into();
    effect_form().filled(&written)
}
