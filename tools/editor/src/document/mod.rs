//! The effect that is open: its text, and its settings as JSON with every one spelt out.
//!
//! JSON and not the library's types, because the inspector goes by the schema, and because a file
//! or an edit may give settings that are no valid effect. What is inherited is filled in. Saving
//! makes the edits in the text.

mod carry;
pub mod clipboard;
mod draft;
mod emitters;
mod file;
mod folder;
mod history;
mod in_memory;
mod patch;
pub mod paths;
pub mod pointer;
mod rewrite;
mod sift;
mod source;
mod state;
mod switching;
mod syntax;
pub mod tiers;

use std::path::{Path, PathBuf};

use motes::Effect;
use motes::effect::{EffectError, Parent};
use serde_json::{Value as Json, json};

pub use self::draft::Draft;
pub use self::folder::Folder;
use self::history::History;
pub use self::state::State;
use crate::fault::Fault;

pub struct Document {
    pub history: History,
    /// As it was opened or saved. `None` for recovered work that no file holds.
    saved: Option<State>,
    path: Option<PathBuf>,
    /// What it is called while it has no file.
    name: String,
    /// The file's content when it was last read or written.
    on_disk: Vec<u8>,
}

impl Document {
    /// With one emitter. `path` is where it is to be saved.
    pub fn blank(path: Option<&Path>) -> Self {
        let mut empty = Self::of(Effect::default().to_json(), path);
        empty.add_emitter(None);
        Self::of(empty.state().text().expect("a new emitter is valid"), path)
    }

    /// With that emitter, in a preview that suits bright colours.
    pub fn of_template(emitter: &Json) -> Self {
        let preview = json!({ "eye": [0, 2.5, 6], "target": [0, 0.8, 0], "background": "#10141c", "bloom": 0.12, "tone_map": "soft" });
        let effect =
            Effect::from_json(&json!({ "emitters": [emitter], "preview": preview }).to_string());
        Self::of(effect.expect("a template is sound").to_json(), None)
    }

    /// With no emitter.
    pub fn empty() -> Self {
        Self::of(Effect::default().to_json(), None)
    }

    /// One that has no file yet, and nothing of its own.
    pub fn extending(parent: &str) -> Self {
        Self {
            saved: None,
            ..Self::of(format!("{:#}\n", json!({ "version": 1, "extends": parent })), None)
        }
    }

    /// A copy that has no file yet. Its assets stay built in.
    pub fn preset(name: &str) -> Result<Self, EffectError> {
        let file = format!("preset:/{}.json", name.to_lowercase());
        let mut effect = Effect::from_json(&json!({ "extends": file }).to_string())?;
        effect.extends = Parent::default();
        Ok(Self { name: name.into(), ..Self::of(effect.to_json(), None) })
    }

    fn of(text: String, path: Option<&Path>) -> Self {
        let path = path.map(paths::absolute);
        let folder =
            paths::absolute(path.as_deref().and_then(Path::parent).unwrap_or(".".as_ref()));
        let state = State::read(text, &Folder::OnDisk(folder));
        Self {
            history: History::new(state.clone()),
            saved: Some(state),
            path,
            on_disk: Vec::new(),
            name: "Untitled".into(),
        }
    }

    pub fn state(&self) -> &State {
        &self.history.present
    }

    pub fn settings(&self) -> &Json {
        &self.state().settings
    }

    pub fn settings_mut(&mut self) -> &mut Json {
        &mut self.history.present.settings
    }

    /// If not, only its text can be edited.
    pub fn has_settings(&self) -> bool {
        self.state().source.has_settings
    }

    pub fn set_text(&mut self, text: String) {
        self.history.present = State::read(text, self.folder());
    }

    /// Gives all that extends `old` another parent. That changes what the rest of the text means,
    /// so it is read anew.
    pub fn relink(&mut self, old: &str, new: &str) -> Result<(), Fault> {
        let follow = |json: &mut Json| {
            json.get_mut("extends")
                .into_iter()
                .filter(|it| *it == old)
                .for_each(|it| *it = new.into());
        };
        self.set_text(rewrite::edited(&self.state().text()?, |json| {
            follow(json);
            json.get_mut("emitters")
                .and_then(Json::as_array_mut)
                .into_iter()
                .flatten()
                .for_each(follow);
        }));
        Ok(())
    }

    /// Adds an emitter that extends `parent`, and returns its index. Only reading the text tells what it inherits.
    pub fn add_heir(&mut self, parent: &str) -> Result<usize, Fault> {
        let name = self.unused_name(parent.rsplit('#').next().unwrap_or_default());
        self.set_text(rewrite::edited(&self.state().text()?, |json| {
            let listed = json["emitters"].as_array().into_iter().flatten().cloned();
            json["emitters"] = listed.chain([json!({ "name": name, "extends": parent })]).collect();
        }));
        Ok(self.names().iter().position(|it| *it == name).unwrap_or_default())
    }

    /// The text as it would have to be in another folder.
    pub fn text_in(&self, folder: &Path) -> Result<String, Fault> {
        Ok(file::moved(&self.state().text()?, &paths::Move { from: self.folder(), to: folder }))
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn name(&self) -> String {
        self.path()
            .and_then(Path::file_name)
            .map_or(self.name.clone(), |name| name.to_string_lossy().into())
    }

    pub fn folder(&self) -> &Folder {
        &self.state().source.folder
    }

    pub fn has_unsaved_changes(&self) -> bool {
        Some(self.state()) != self.saved.as_ref()
    }
}

#[cfg(test)]
mod tests;
