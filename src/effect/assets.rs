use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{EffectError, Problem};
use crate::field::{ImportOptions, Imported, VectorField};

/// Where the files that an effect names are found: in memory first, then on disk.
///
/// By default, relative paths start at the working directory.
#[derive(Clone, Default, PartialEq)]
pub struct Assets {
    directory: PathBuf,
    effect_file: Option<PathBuf>,
    in_memory: BTreeMap<String, Arc<[u8]>>,
}

impl Assets {
    /// Makes relative paths start at `directory`.
    pub fn set_directory(&mut self, directory: impl Into<PathBuf>) {
        self.directory = directory.into();
    }

    /// Provides a file's content, so that the disk isn't asked for `name`.
    pub fn insert(&mut self, name: impl Into<String>, bytes: impl Into<Arc<[u8]>>) {
        self.in_memory.insert(name.into(), bytes.into());
    }

    pub(super) fn beside(effect_file: &Path) -> Self {
        Self {
            directory: effect_file.parent().map(Into::into).unwrap_or_default(),
            effect_file: Some(effect_file.into()),
            ..Self::default()
        }
    }

    pub(crate) fn effect_file(&self) -> Option<&Path> {
        self.effect_file.as_deref()
    }

    pub(crate) fn field(
        &self,
        name: &str,
        options: &ImportOptions,
    ) -> Result<Imported, EffectError> {
        let imported = match self.in_memory.get(name) {
            Some(bytes) => VectorField::parse(bytes, options).map_err(|e| format!("{name}: {e}")),
            // Effects saved on Windows must open everywhere.
            None => VectorField::open(self.directory.join(name.replace('\\', "/")), options)
                .map_err(|error| error.to_string()),
        };
        imported.map_err(|cause| EffectError::new(Problem::Asset, cause))
    }
}

impl std::fmt::Debug for Assets {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Assets")
            .field("directory", &self.directory)
            .field("in_memory", &self.in_memory.keys())
            .finish()
    }
}

pub(super) fn read_file(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(io::Error::other(format!("the file exceeds the limit of {} MiB", limit >> 20)));
    }
    Ok(bytes)
}
