//! The document at one moment: a text, and the settings that edits have since made of it.

use std::sync::Arc;

use motes::effect::Parent;
use motes::{Effect, Error};
use serde_json::Value as Json;

use super::sift::{Sifted, sift};
use super::source::{OF_THE_TEXT, Source};
use super::{Folder, pointer};
use crate::fault::Fault;
use crate::form::{effect_form, emitter_form};

#[derive(Clone, Debug)]
pub struct State {
    pub source: Arc<Source>,
    pub settings: Json,
    /// For each emitter, the one of the source that it is, or is a copy of.
    pub origins: Vec<Option<usize>>,
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|it| (&it.source.text, it.source.folder.archive()));
        (Arc::ptr_eq(&self.source, &other.source) || own == others)
            && (&self.origins, &self.settings) == (&other.origins, &other.settings)
    }
}

impl State {
    pub fn read(text: String, folder: &Folder) -> Self {
        let mut state = Self::of(Source::read(text, folder).into());
        // A fault that the settings don't show could never be found and mended in them.
        if !state.source.faults.is_empty() && state.sift(Ok).faults.is_empty() {
            Arc::get_mut(&mut state.source).expect("it is not shared yet").has_settings = false;
        }
        state
    }

    pub fn of(source: Arc<Source>) -> Self {
        let origins = (0..source.places.len()).map(Some).collect();
        Self { settings: source.settings.clone(), origins, source }
    }

    /// Gives `accept` the effect, without more and more of what is at fault until it takes it.
    pub fn sift<T>(&self, mut accept: impl FnMut(Effect) -> Result<T, Error>) -> Sifted<T> {
        let source = &*self.source;
        if source.effect.is_none() {
            return Sifted { result: None, faults: source.faults.clone(), aside: Vec::new() };
        }
        let is_of_text = |it: &&Fault| {
            OF_THE_TEXT.iter().any(|key| pointer::setting(&it.pointer) == (None, key.to_string()))
        };
        let mut faults: Vec<_> = source.faults.iter().filter(is_of_text).cloned().collect();
        let mut aside = Vec::new();
        let emitters = self
            .origins
            .iter()
            .enumerate()
            .filter_map(|(index, it)| Some((Some(index), Some((*it)?))));
        for (emitter, origin) in [(None, None)].into_iter().chain(emitters) {
            let [now, then] = [emitter, origin].map(|it| pointer::of_emitter(it) + "/extends");
            if source.broken_links.contains(&origin)
                && self.settings.pointer(&now) == source.settings.pointer(&then)
            {
                let of_link = source.faults.iter().filter(|fault| fault.pointer == then);
                faults.extend(of_link.map(|it| Fault { pointer: now.clone(), ..it.clone() }));
                aside.push(now);
            }
        }
        let mut sifted = sift(&self.settings, aside, |json| accept(self.effect_of(json)?));
        faults.append(&mut sifted.faults);
        Sifted {
            faults: if source.has_settings { faults } else { source.faults.clone() },
            ..sifted
        }
    }

    /// The settings are read as if they stood alone, and then get the links that saving goes by.
    pub(super) fn effect_of(&self, mut json: Json) -> Result<Effect, Error> {
        let take_link = |json: &mut Json| json.as_object_mut()?.shift_remove("extends");
        let (extends, mut parents) = (take_link(&mut json), Vec::new());
        for emitter in json.get_mut("emitters").and_then(Json::as_array_mut).into_iter().flatten() {
            parents.push(take_link(emitter).unwrap_or_default());
            *emitter = emitter_form().thinned(emitter);
        }
        let mut effect = self.source.folder.read(&effect_form().thinned(&json).to_string())?;

        let Some(original) = &self.source.effect else { return Ok(effect) };
        if original.extends.name() == extends.unwrap_or_default().as_str() {
            effect.extends = original.extends.clone();
        }
        effect.defaults = original.defaults.clone();
        for (emitter, parent) in effect.emitters.iter_mut().zip(&parents) {
            let Some(name) = parent.as_str() else { continue };
            let mut known = original.emitters.iter().map(|emitter| &emitter.extends);
            let parent = known.find(|parent| parent.name() == Some(name));
            emitter.extends = parent.cloned().unwrap_or_else(|| Parent::emitter(name));
        }
        Ok(effect)
    }
}
