//! An effect with the files that it needs, and no disk: in memory, as a ZIP file, or in a link.
//!
//! This crate is a part of the `motes` program and of the web app. Its API may change in any release.

#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

mod link;
mod paths;
#[cfg(test)]
mod tests;
mod zip_file;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use motes::Effect;
use motes::effect::{Assets, EffectError};

pub use self::link::MAX_LINK_LENGTH;
pub use self::paths::{file_name, has_extension};
pub use self::zip_file::{MAX_ARCHIVE_BYTES, MAX_ARCHIVE_FILES};

/// Files by their paths, which have forward slashes.
pub type Files = BTreeMap<String, Arc<[u8]>>;

/// Some files, of which one is the effect.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Archive {
    /// The effect's path. The names that it gives start at its folder.
    pub main: String,
    /// All files, the effect's own included.
    pub files: Files,
}

/// Why there is no archive or no link.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("it is damaged or cut short ({0})")]
    Damaged(String),
    #[error("it holds no effect, which is a .json file")]
    NoEffect,
    #[error("it holds several effects, of which none needs the others: {}", .0.join(", "))]
    SeveralEffects(Vec<String>),
    #[error("it has a file outside its own folder: {0}")]
    Outside(String),
    #[error("it exceeds the limit of {0}")]
    Limit(String),
}

impl Archive {
    /// Takes for the effect the one `.json` file that no other needs.
    pub fn of_files(files: Files) -> Result<Self, Error> {
        let mut archive = Self { main: String::new(), files };
        let effects = archive.files.keys().filter(|path| has_extension(path, "json"));
        let effects: Vec<_> = effects.cloned().collect();
        if effects.len() > zip_file::MAX_EFFECTS {
            return Err(Error::Limit(format!("{} effects", zip_file::MAX_EFFECTS)));
        }
        let mut roots = BTreeSet::from_iter(effects.clone());
        for effect in effects {
            archive.main = effect;
            archive
                .paths_in_use()
                .iter()
                .filter(|it| **it != archive.main)
                .for_each(|it| _ = roots.remove(it));
        }
        match Vec::from_iter(roots) {
            roots if roots.len() > 1 => Err(Error::SeveralEffects(roots)),
            mut roots => Ok(Self { main: roots.pop().ok_or(Error::NoEffect)?, ..archive }),
        }
    }

    /// The path of the file that the effect calls `name`.
    ///
    /// A browser hands over files without their folders. So a file that isn't at its place may lie beside the effect.
    pub fn find(&self, name: &str) -> Option<&str> {
        let beside = paths::resolve(&self.main, file_name(name));
        let at_its_place =
            self.files.get_key_value(&paths::resolve(&self.main, name)).map(|it| it.0);
        let found =
            at_its_place.or_else(|| self.files.keys().find(|it| it.eq_ignore_ascii_case(&beside)));
        found.map(String::as_str)
    }

    /// The content of the file that the effect calls `name`.
    pub fn get(&self, name: &str) -> Option<&Arc<[u8]>> {
        self.files.get(self.find(name)?)
    }

    /// Puts a file beside the effect, or over the only one of its name. Returns what the effect would call it.
    pub fn insert(&mut self, name: &str, content: Arc<[u8]>) -> String {
        let alike: Vec<_> = self.files.keys().filter(|path| file_name(path) == name).collect();
        let path =
            if let [only] = alike[..] { only.clone() } else { paths::resolve(&self.main, name) };
        let name = paths::name_for(&path, &self.main);
        self.files.insert(path, content);
        name
    }

    /// What the effect would call each file.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.files.keys().map(|path| paths::name_for(path, &self.main))
    }

    /// Reads the effect, with all of its assets that are here.
    pub fn effect(&self) -> Result<Effect, EffectError> {
        self.read(self.files.get(&self.main).map_or(&[], |it| it))
    }

    /// Reads another text in the effect's place.
    pub fn read(&self, text: &[u8]) -> Result<Effect, EffectError> {
        self.read_and_list(text, &mut BTreeSet::new())
    }

    /// `names` gets those of the files that were taken.
    fn read_and_list(
        &self,
        text: &[u8],
        names: &mut BTreeSet<String>,
    ) -> Result<Effect, EffectError> {
        let mut supply = |assets: &mut Assets, name: &str| {
            let content = self.get(name).filter(|_| names.insert(name.into()));
            content.map(|it| assets.insert(name, it.clone())).is_some()
        };
        let mut assets = Assets::only_in_memory();
        let mut effect = loop {
            match Effect::from_bytes(text, assets.clone()) {
                Err(error) if error.missing_file().is_some_and(|it| supply(&mut assets, it)) => {}
                result => break result?,
            }
        };
        // A glTF file names more files once it is there.
        while effect.missing_files().iter().filter(|it| supply(&mut effect.assets, it)).count() > 0
        {
        }
        Ok(effect)
    }

    /// The names that the effect gives to files here, and whether it could be read to its end.
    fn names_in_use(&self) -> (BTreeSet<String>, bool) {
        let (text, mut names) = (self.files.get(&self.main), BTreeSet::new());
        let is_sound = self.read_and_list(text.map_or(&[], |it| it), &mut names).is_ok();
        (names, is_sound)
    }

    /// The paths of the files that the effect reads.
    pub fn paths_in_use(&self) -> BTreeSet<String> {
        self.names_in_use().0.iter().filter_map(|name| self.find(name)).map(Into::into).collect()
    }

    /// Only what the effect needs, each file where a disk would have to have it. A faulty effect keeps all.
    pub fn tidied(&self) -> Self {
        let (names, is_sound) = self.names_in_use();
        let mut files = self.files.clone();
        files.retain(|path, _| !is_sound || *path == self.main);
        files.extend(
            names
                .iter()
                .filter_map(|it| Some((paths::resolve(&self.main, it), self.get(it)?.clone()))),
        );

        // What lies above the top folder needs a new one around everything.
        let climb = |path: &String| path.split('/').take_while(|step| *step == "..").count();
        let top = "effect/".repeat(files.keys().map(climb).max().unwrap_or(0));
        let files = files.into_iter().map(|(path, content)| (paths::resolve(&top, &path), content));
        Self { main: paths::resolve(&top, &self.main), files: files.collect() }
    }
}
