//! Reading and saving the file, and what to ask before saving.

use std::path::Path;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use motes::Effect;
use motes::effect::{EffectError, Problem};
use serde_json::Value as Json;

use super::paths::{self, Move};
use super::rewrite::edited;
use super::source::Source;
use super::{Document, Folder, State};
use crate::disk;
use crate::fault::Fault;

impl Document {
    /// It fails only if the file can't be read or holds no text.
    pub fn open(path: &Path) -> Result<Self, EffectError> {
        let error = disk::open_effect(path).err().filter(|error| error.file() == Some(path));
        if let Some(error) = error.clone().filter(|it| it.problem() == Problem::Unreadable) {
            return Err(error);
        }
        let on_disk = std::fs::read(path).unwrap_or_default();
        let text = decode(&on_disk);
        match error {
            Some(error) if text.contains('\0') => Err(error),
            _ => Ok(Self { on_disk, ..Self::of(text, Some(path)) }),
        }
    }

    /// Reads its file again, as a step that can be undone.
    pub fn reload(&mut self) -> Result<(), EffectError> {
        // A new effect has a path before it has a file.
        let Some(path) = self.path.as_ref().filter(|it| it.exists() || !self.on_disk.is_empty())
        else {
            return Ok(());
        };
        let fresh = Self::open(path)?;
        self.history.step_to(fresh.history.present);
        (self.saved, self.on_disk) = (fresh.saved, fresh.on_disk);
        Ok(())
    }

    /// Lays the edits over parents that have changed, unless that brings more faults.
    pub fn follow_parents(&mut self) {
        let source = &self.state().source;
        if source.renewed().is_some_and(|fresh| fresh.faults.len() <= source.faults.len())
            && let Ok(text) = self.state().text()
        {
            let was_saved = !self.has_unsaved_changes();
            self.set_text(text);
            if was_saved {
                self.saved = Some(self.state().clone());
            }
        }
    }

    /// The library would refuse the file as it is, whatever its text.
    pub fn encoding_fault(&self) -> Option<Fault> {
        let is_malformed = UTF_8.decode(&self.on_disk).2;
        is_malformed.then(|| Fault::new("The file is not UTF-8. Saving converts it."))
    }

    pub fn has_changed_on_disk(&self) -> bool {
        self.path()
            .and_then(|path| std::fs::read(path).ok())
            .is_some_and(|content| content != self.on_disk)
    }

    /// What saving to `path` would destroy, in a sentence.
    pub fn loss_in_saving_to(&self, path: &Path) -> Option<&'static str> {
        if self.path() == Some(&paths::absolute(path)) {
            self.has_changed_on_disk()
                .then_some("Another program has changed the file since it was opened.")
        } else {
            path.is_file().then_some("A file of that name exists, and will be replaced.")
        }
    }

    /// Writes the file whole or not at all. It is then this document's.
    ///
    /// A text that has faults is saved with them, but no edit of settings spoils a sound one.
    pub fn save_to(&mut self, path: &Path) -> Result<(), Fault> {
        let sifted = self.state().sift(Ok);
        if let Some(fault) = sifted.faults.first().filter(|_| self.state().source.faults.is_empty())
        {
            return Err(fault.clone());
        }
        let path = paths::absolute(path);
        let real = |file: &Path| file.canonicalize().unwrap_or_else(|_| paths::absolute(file));
        if sifted.result.iter().flat_map(Effect::files).any(|file| real(&file) == real(&path)) {
            return Err(Fault::new(format!("The effect is built on {}.", path.display())));
        }
        self.follow_parents();
        let (from, to) = (self.folder().clone(), Folder::from(path.parent().unwrap_or(&path)));
        let moving = Move { from: &from, to: &to };
        let here = self.state().text()?;
        let text = moved(&here, &moving);
        let faults = |text: &String, folder| Source::read(text.clone(), folder).faults;
        if let Some(fault) = faults(&text, &to).pop().filter(|_| faults(&here, &from).is_empty()) {
            return Err(fault);
        }
        let bytes = encode_like(&text, &self.on_disk);
        disk::write_whole(&path, &bytes).map_err(Fault::new)?;

        let mut sources: Vec<(Arc<Source>, Arc<Source>)> = Vec::new();
        for state in self.history.states_mut().filter(|_| *from != *to) {
            let known = sources.iter().position(|(old, _)| Arc::ptr_eq(old, &state.source));
            let index = known.unwrap_or_else(|| {
                let new = State::read(moved(&state.source.text, &moving), &to).source;
                sources.push((state.source.clone(), new));
                sources.len() - 1
            });
            moving.effect(&mut state.settings);
            state.source = sources[index].1.clone();
        }
        (self.saved, self.path, self.on_disk) = (Some(self.state().clone()), Some(path), bytes);
        Ok(())
    }
}

pub(super) fn moved(text: &str, moving: &Move) -> String {
    edited(text, |json| {
        moving.effect(json);
        if let Some(Json::String(schema)) = json.get_mut("$schema") {
            moving.path(schema);
        }
    })
}

/// Text that is no Unicode is most likely from an old Windows editor.
pub(super) fn decode(bytes: &[u8]) -> String {
    match UTF_8.decode(bytes) {
        (text, _, false) => text.into(),
        _ => WINDOWS_1252.decode(bytes).0.into(),
    }
}

/// With the byte order mark that `earlier` has, and in the encoding that it stands for.
fn encode_like(text: &str, earlier: &[u8]) -> Vec<u8> {
    let (encoding, length) = Encoding::for_bom(earlier).unwrap_or((UTF_8, 0));
    let body = match encoding {
        it if it == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        it if it == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.as_bytes().to_vec(),
    };
    [&earlier[..length], &body].concat()
}
