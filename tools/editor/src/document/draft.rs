//! Unsaved work, in the form in which it outlives the editor.

use std::path::PathBuf;

use serde_json::{Value as Json, json};

use super::{Document, Folder, History, State};
use crate::fault::Fault;

#[derive(Clone, PartialEq)]
pub struct Draft {
    state: State,
    path: Option<PathBuf>,
    name: String,
    /// What the file held when the edits began, to tell if it has changed since.
    on_disk: Vec<u8>,
}

impl Draft {
    pub fn to_json(&self) -> Result<Json, Fault> {
        Ok(json!({
            "name": self.name,
            "path": self.path.as_ref().map(|path| path.to_string_lossy()),
            "folder": self.state.source.folder.to_string_lossy(),
            "text": self.state.text()?,
            // One character for each byte, since the file may be in any encoding.
            "on_disk": self.on_disk.iter().map(|&byte| char::from(byte)).collect::<String>(),
        }))
    }

    pub fn from_json(json: &Json) -> Option<Self> {
        let on_disk = json["on_disk"].as_str()?.chars().map(|it| u8::try_from(it).ok());
        Some(Self {
            state: State::read(
                json["text"].as_str()?.into(),
                &Folder::OnDisk(json["folder"].as_str()?.into()),
            ),
            path: json["path"].as_str().map(Into::into),
            name: json["name"].as_str()?.into(),
            on_disk: on_disk.collect::<Option<_>>()?,
        })
    }

    pub fn title(&self) -> String {
        self.path.as_ref().map_or(self.name.clone(), |path| path.display().to_string())
    }

    /// What has become of its file meanwhile, in a sentence.
    pub fn news(&self) -> Option<&'static str> {
        match std::fs::read(self.path.as_ref()?) {
            Ok(content) if content != self.on_disk => Some("The file has changed on disk since."),
            Err(_) if !self.on_disk.is_empty() => Some("The file is gone."),
            _ => None,
        }
    }
}

impl Document {
    /// `None` while all is saved.
    pub fn draft(&self) -> Option<Draft> {
        self.has_unsaved_changes().then(|| Draft {
            state: self.state().clone(),
            path: self.path.clone(),
            name: self.name.clone(),
            on_disk: self.on_disk.clone(),
        })
    }

    /// The draft is a step on from what its file holds now, so undoing it shows that.
    pub fn recovered(Draft { state, path, name, on_disk }: Draft) -> Self {
        let saved = path.as_deref().and_then(|path| Self::open(path).ok()?.saved);
        let mut history = History::new(saved.clone().unwrap_or(state.clone()));
        history.step_to(state);
        Self { history, saved, path, name, on_disk }
    }
}
