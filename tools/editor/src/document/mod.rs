//! The effect that is open, as JSON with every setting spelt out.
//!
//! JSON and not the library's types, because the inspector goes by the schema, and because an edit
//! may pass through states that are no valid effect. What is inherited is filled in, and the
//! library works out again what to leave out when the effect is saved.

mod carry;
mod emitters;
mod file;
mod history;
pub mod paths;

use std::path::{Path, PathBuf};

use motes::Effect;
use motes::effect::{Assets, Defaults, EffectError, Parent};
use serde_json::{Value as Json, json};

use self::history::History;
use crate::fault::Fault;
use crate::form::{effect_form, emitter_form};

pub struct Document {
    pub history: History,
    /// As it was opened or saved.
    saved: Json,
    /// Likewise, for what it and its emitters extend.
    original: Effect,
    path: Option<PathBuf>,
    /// What it is called while it has no file.
    name: String,
    /// Where relative paths start.
    folder: PathBuf,
    /// The file's content when it was last read or written.
    on_disk: Vec<u8>,
}

impl Document {
    /// With one emitter. `path` is where it is to be saved.
    pub fn blank(path: Option<&Path>) -> Self {
        let mut document = Self::of(Effect::default(), path);
        document.add_emitter(None);
        document.saved = document.settings().clone();
        document.history = History::new(document.saved.clone());
        document
    }

    /// A copy that has no file yet. Its assets stay built in.
    pub fn preset(name: &str) -> Result<Self, EffectError> {
        let file = format!("preset:/{}.json", name.to_lowercase());
        let mut effect = Effect::from_json(&json!({ "extends": file }).to_string())?;
        effect.extends = Parent::default();
        Ok(Self { name: name.into(), ..Self::of(effect, None) })
    }

    pub fn open(path: &Path) -> Result<Self, EffectError> {
        let document = Self::of(Effect::open(path)?, Some(path));
        Ok(Self { on_disk: std::fs::read(path).unwrap_or_default(), ..document })
    }

    fn of(original: Effect, path: Option<&Path>) -> Self {
        let (saved, path) = (spelt_out(&original), path.map(paths::absolute));
        let folder =
            paths::absolute(path.as_deref().and_then(Path::parent).unwrap_or(".".as_ref()));
        Self {
            history: History::new(saved.clone()),
            saved,
            original,
            path,
            folder,
            on_disk: Vec::new(),
            name: "Untitled".into(),
        }
    }

    /// Reads its file again, as a step that can be undone.
    pub fn reload(&mut self) -> Result<(), EffectError> {
        // A new effect has a path before it has a file.
        let Some(path) = self.path.as_ref().filter(|it| it.exists() || !self.on_disk.is_empty())
        else {
            return Ok(());
        };
        let mut fresh = Self::open(path)?;
        std::mem::swap(&mut fresh.history, &mut self.history);
        fresh.history.commit();
        fresh.history.present = fresh.saved.clone();
        fresh.history.commit();
        *self = fresh;
        Ok(())
    }

    pub fn settings(&self) -> &Json {
        &self.history.present
    }

    pub fn settings_mut(&mut self) -> &mut Json {
        &mut self.history.present
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn name(&self) -> String {
        self.path()
            .and_then(Path::file_name)
            .map_or(self.name.clone(), |name| name.to_string_lossy().into())
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn has_unsaved_changes(&self) -> bool {
        *self.settings() != self.saved
    }

    pub fn effect(&self) -> Result<Effect, Fault> {
        let mut json = self.settings().clone();
        let extends = json["extends"].take();
        let emitters = json["emitters"].as_array_mut().into_iter().flatten();
        let parents: Vec<_> = emitters.map(|emitter| emitter["extends"].take()).collect();
        drop_nulls(&mut json);

        let mut effect = read(&json, &self.folder)?;
        if self.original.extends.name() == extends.as_str() {
            effect.extends = self.original.extends.clone();
        }
        effect.defaults = self.original.defaults.clone();
        for (emitter, parent) in effect.emitters.iter_mut().zip(&parents) {
            let Some(name) = parent.as_str() else { continue };
            let mut known = self.original.emitters.iter().map(|emitter| &emitter.extends);
            let parent = known.find(|parent| parent.name() == Some(name));
            emitter.extends = parent.cloned().unwrap_or_else(|| Parent::emitter(name));
        }
        Ok(effect)
    }
}

fn read(json: &Json, folder: &Path) -> Result<Effect, Fault> {
    let mut assets = Assets::default();
    assets.set_directory(folder);
    Effect::from_json_with(&json.to_string(), assets).map_err(Fault::in_settings)
}

fn spelt_out(effect: &Effect) -> Json {
    let mut alone = effect.clone();
    (alone.extends, alone.defaults) = (Parent::default(), Defaults::default());
    alone.emitters.iter_mut().for_each(|emitter| emitter.extends = Parent::default());
    let written = json!(alone);

    let emitters = effect.emitters.iter().enumerate().map(|(index, emitter)| {
        let mut json = emitter_form().filled(&written["emitters"][index]);
        json["extends"] = emitter.extends.name().into();
        json
    });
    let mut json = effect_form().filled(&written);
    (json["emitters"], json["extends"]) = (emitters.collect(), effect.extends.name().into());
    json
}

/// In a tier, `null` is an override.
fn drop_nulls(json: &mut Json) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(drop_nulls),
        Json::Object(object) => {
            object.retain(|_, json| !json.is_null());
            object
                .iter_mut()
                .filter(|(key, _)| *key != "quality")
                .for_each(|(_, it)| drop_nulls(it));
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests;
