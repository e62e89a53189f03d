//! A document whose files are in memory, as in a browser.

use std::sync::Arc;

use motes_archive::{Archive, Files, file_name, has_extension};

use super::{Document, Folder, History, State, file};
use crate::fault::Fault;

impl Document {
    pub fn of_archive(mut archive: Archive) -> Self {
        let text = file::decode(&archive.files.remove(&archive.main).unwrap_or_default());
        let name = file_name(&archive.main);
        let name =
            name[..name.len() - if has_extension(name, "json") { ".json".len() } else { 0 }].into();
        Self::beginning_with(State::read(text, &Folder::InMemory(archive.into())), name)
    }

    /// A new document, which has only its text, among these files.
    pub fn among(self, archive: Archive) -> Self {
        let text = self.state().source.text.clone();
        Self::beginning_with(State::read(text, &Folder::InMemory(archive.into())), self.name)
    }

    fn beginning_with(state: State, name: String) -> Self {
        Self {
            history: History::new(state.clone()),
            saved: Some(state),
            path: None,
            on_disk: Vec::new(),
            name,
        }
    }

    /// What no system takes in a file's name is left out.
    pub fn set_name(&mut self, name: &str) {
        let name = name.replace(|it: char| it.is_control() || r#"/\:*?"<>|"#.contains(it), "");
        self.name = Some(name.trim().trim_start_matches('.'))
            .filter(|it| !it.is_empty())
            .unwrap_or("Untitled")
            .into();
    }

    /// It is an edit like any other. Returns the files' names, each with whether the effect already asked for it and has it anew.
    pub fn add_files(&mut self, files: Files) -> Result<Vec<(String, bool)>, Fault> {
        let old = self.folder().archive().cloned().unwrap_or_default();
        let mut new = Archive::clone(&old);
        let names: Vec<_> =
            files.into_iter().map(|(name, content)| new.insert(&name, content)).collect();
        let text = self.state().text()?;
        let in_use = self.with_text(&new, &text).paths_in_use();
        let is_supplied = |name: &str| {
            old.get(name) != new.get(name) && new.find(name).is_some_and(|it| in_use.contains(it))
        };
        let names = names.into_iter().map(|name| (name.clone(), is_supplied(&name))).collect();
        self.history.present = State::read(text, &Folder::InMemory(new.into()));
        Ok(names)
    }

    /// One of its states, with the files that it needs.
    pub fn to_archive(&self, state: &State) -> Result<Archive, Fault> {
        let others = state.source.folder.archive().cloned().unwrap_or_default();
        Ok(self.with_text(&others, &state.text()?).tidied())
    }

    fn with_text(&self, others: &Archive, text: &str) -> Archive {
        let folder = others.main.strip_suffix(file_name(&others.main)).unwrap_or_default();
        // It may extend a file of its own name.
        let suffixes =
            (1..).map(|count| if count == 1 { String::new() } else { format!("-{count}") });
        let mut names = suffixes.map(|suffix| format!("{}{suffix}.json", self.name));
        let main =
            folder.to_owned() + &names.find(|it| others.find(it).is_none()).unwrap_or_default();
        let mut files = others.files.clone();
        files.insert(main.clone(), Arc::from(text.as_bytes()));
        Archive { main, files }
    }
}
