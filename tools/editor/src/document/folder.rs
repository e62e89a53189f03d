//! Where the files that an effect names are: on disk, or in a browser's memory.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use motes::Effect;
use motes::effect::{Assets, EffectError};
use motes_archive::{Archive, has_extension};

use super::paths::name_for;

/// An effect may lie in a home directory, so only this much of its folder is looked through.
const MOST_ENTRIES: usize = 2000;
const DEEPEST: u32 = 2;

/// It derefs to its path, which is empty for one in memory.
#[derive(Clone, Debug)]
pub enum Folder {
    OnDisk(PathBuf),
    /// The archive lacks the effect's own file, since the document has that.
    InMemory(Arc<Archive>),
}

impl Folder {
    pub fn archive(&self) -> Option<&Arc<Archive>> {
        if let Self::InMemory(archive) = self { Some(archive) } else { None }
    }

    pub fn read(&self, text: &str) -> Result<Effect, EffectError> {
        match self {
            Self::OnDisk(_) => Effect::from_json_with(text, self.assets()),
            Self::InMemory(archive) => archive.read(text.as_bytes()),
        }
    }

    /// Another effect, by the name that one here has for it.
    pub fn open(&self, name: &str) -> Result<Effect, EffectError> {
        self.read(&serde_json::json!({ "extends": name }).to_string())
    }

    /// All its files.
    pub fn assets(&self) -> Assets {
        let mut assets = Assets::default();
        match self {
            Self::OnDisk(path) => assets.set_directory(path),
            Self::InMemory(archive) => archive
                .names()
                .zip(archive.files.values())
                .for_each(|(name, it)| assets.insert(name, it.clone())),
        }
        assets
    }

    /// The names of its files of these kinds.
    pub fn list(&self, extensions: &[String]) -> BTreeSet<String> {
        let is_wanted = |name: &String| extensions.iter().any(|it| has_extension(name, it));
        if let Self::InMemory(archive) = self {
            return archive.names().filter(is_wanted).collect();
        }
        let (mut folders, mut room, mut names) =
            (vec![(self.to_path_buf(), 0)], MOST_ENTRIES, BTreeSet::new());
        while let Some((inner, depth)) = folders.pop() {
            for path in
                inner.read_dir().into_iter().flatten().flatten().take(room).map(|it| it.path())
            {
                room -= 1;
                if let Some(name) = Some(name_for(&path, self)).filter(is_wanted) {
                    names.insert(name);
                } else if depth < DEEPEST && !name_for(&path, &inner).starts_with('.') {
                    folders.insert(0, (path, depth + 1));
                }
            }
        }
        names
    }
}

impl Deref for Folder {
    type Target = Path;

    fn deref(&self) -> &Path {
        if let Self::OnDisk(path) = self { path } else { Path::new("") }
    }
}

impl From<&Path> for Folder {
    fn from(path: &Path) -> Self {
        Self::OnDisk(path.into())
    }
}
