#[cfg(feature = "importers")]
mod import;
mod stamp;
#[cfg(all(test, feature = "importers"))]
mod tests;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use self::stamp::Stamp;
use super::limits::MAX_TEXT_BYTES;
use super::{EffectError, Problem, presets};
use crate::assets::field::{ImportOptions, Imported, VectorField};
use crate::assets::geometry::{Grid, Mesh};
use crate::assets::text::decode_text;
use crate::assets::{Image, file};

const NOT_INSERTED: &str = "it has not been inserted";

/// Calls a method of `import.rs`, or names the feature that has it.
macro_rules! import {
    ($assets:ident.$method:ident($name:ident $(, $option:ident)?)) => {{
        #[cfg(feature = "importers")]
        let imported = $assets.$method($name $(, $option)?);
        #[cfg(not(feature = "importers"))]
        let imported = {
            $(let _ = $option;)?
            let cause = "reading this file needs the Cargo feature `importers` of motes";
            Err(EffectError::new(Problem::Unsupported, format!("{}: {cause}", $name)))
        };
        imported
    }};
}

/// Where the files that an effect names are found: in memory first, then on disk.
///
/// By default, relative paths start at the working directory. A name stands for whatever was last
/// inserted under it.
#[derive(Clone, Default, PartialEq)]
pub struct Assets {
    directory: PathBuf,
    effect_file: Option<PathBuf>,
    in_memory: BTreeMap<String, Asset>,
    has_no_disk: bool,
}

#[derive(Clone, PartialEq)]
enum Asset {
    File(Arc<[u8]>),
    Field(Arc<VectorField>),
    Mesh(Arc<Mesh>),
    Grid(Arc<Grid>),
    Image(Arc<Image>),
}

impl Assets {
    /// Assets that never ask the disk, for a host with a file system of its own.
    /// [`Effect::from_bytes`](crate::Effect::from_bytes) shows how to fill them.
    pub fn only_in_memory() -> Self {
        Self { has_no_disk: true, ..Self::default() }
    }

    /// Makes relative paths start at `directory`.
    pub fn set_directory(&mut self, directory: impl Into<PathBuf>) {
        self.directory = directory.into();
    }

    /// Provides a file's content, so that the disk isn't asked for `name`.
    pub fn insert(&mut self, name: impl Into<String>, bytes: impl Into<Arc<[u8]>>) {
        self.in_memory.insert(name.into(), Asset::File(bytes.into()));
    }

    /// Provides a vector field in place of the file `name`. It is used as it is, whatever the
    /// effect's `import` says.
    pub fn insert_field(&mut self, name: impl Into<String>, field: impl Into<Arc<VectorField>>) {
        self.in_memory.insert(name.into(), Asset::Field(field.into()));
    }

    /// Provides a mesh in place of the file `name`.
    pub fn insert_mesh(&mut self, name: impl Into<String>, mesh: impl Into<Arc<Mesh>>) {
        self.in_memory.insert(name.into(), Asset::Mesh(mesh.into()));
    }

    /// Provides a heightfield or a distance field in place of the file `name`.
    pub fn insert_grid(&mut self, name: impl Into<String>, grid: impl Into<Arc<Grid>>) {
        self.in_memory.insert(name.into(), Asset::Grid(grid.into()));
    }

    /// Provides an image in place of the file `name`.
    pub fn insert_image(&mut self, name: impl Into<String>, image: impl Into<Arc<Image>>) {
        self.in_memory.insert(name.into(), Asset::Image(image.into()));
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

    /// Where `name` is looked for, unless it is in memory.
    pub(super) fn on_disk(&self, name: &str) -> Option<PathBuf> {
        (self.lacks(name) && self.has_disk()).then(|| self.path_of(name))
    }

    fn has_disk(&self) -> bool {
        !(self.has_no_disk || cfg!(web))
    }

    pub(super) fn has(&self, name: &str) -> bool {
        !self.lacks(name) || self.on_disk(name).is_some_and(|path| path.is_file())
    }

    pub(super) fn lacks(&self, name: &str) -> bool {
        self.find_in_memory(name).is_none()
    }

    /// A file's content. `wanted` says what the file should hold.
    pub(super) fn file(
        &self,
        name: &str,
        wanted: &str,
        limit: u64,
    ) -> Result<Arc<[u8]>, EffectError> {
        self.bytes(name, wanted, limit).map_err(|cause| self.fault(name, cause))
    }

    fn find_in_memory(&self, name: &str) -> Option<Asset> {
        let built_in = || presets::content_of(name).map(|bytes| Asset::File(bytes.into()));
        self.in_memory.get(name).cloned().or_else(built_in)
    }

    fn path_of(&self, name: &str) -> PathBuf {
        // Effects saved on Windows must open everywhere.
        self.directory.join(name.replace('\\', "/"))
    }

    /// Reading a pipe or a device may never end.
    fn plain_file(&self, name: &str) -> io::Result<PathBuf> {
        let path = self.on_disk(name).ok_or_else(|| io::Error::other(NOT_INSERTED))?;
        if path.metadata()?.is_file() {
            Ok(path)
        } else {
            Err(io::Error::other("it is not a file"))
        }
    }

    fn bytes(&self, name: &str, wanted: &str, limit: u64) -> Result<Arc<[u8]>, String> {
        let bytes = match self.find_in_memory(name) {
            Some(Asset::File(bytes)) => file::check_size(bytes.len() as u64, limit).map(|()| bytes),
            Some(other) => return Err(other.is_not(wanted)),
            None => self.plain_file(name).and_then(|path| file::read(&path, limit)).map(Into::into),
        };
        bytes.map_err(|error| error.to_string())
    }

    fn fault(&self, name: &str, cause: impl Display) -> EffectError {
        let file = self.on_disk(name).unwrap_or_else(|| name.into());
        let error = EffectError::new(Problem::Asset, format!("{}: {cause}", file.display()));
        error.for_want_of((!self.has_disk() && self.lacks(name)).then_some(name))
    }

    /// Reads the vector field that an effect calls `name`. `options` apply only to a file.
    pub fn field(&self, name: &str, options: &ImportOptions) -> Result<Imported, EffectError> {
        match self.in_memory.get(name) {
            Some(Asset::Field(field)) => {
                Ok(Imported { field: VectorField::clone(field), warnings: Vec::new() })
            }
            _ => import!(self.import_field(name, options)),
        }
    }

    /// Reads the mesh that an effect calls `name`.
    pub fn mesh(&self, name: &str) -> Result<Arc<Mesh>, EffectError> {
        match self.in_memory.get(name) {
            Some(Asset::Mesh(mesh)) => Ok(mesh.clone()),
            _ => import!(self.import_mesh(name)),
        }
    }

    /// An inserted heightfield, or a grey image.
    pub(crate) fn heights(&self, name: &str) -> Result<Arc<Grid>, EffectError> {
        match self.in_memory.get(name) {
            Some(Asset::Grid(grid)) if grid.holds_heights() => Ok(grid.clone()),
            _ => import!(self.import_heights(name)),
        }
    }

    /// An inserted distance field, a `VF_F` file, or a mesh, which is baked at `resolution`.
    pub(crate) fn distances(&self, name: &str, resolution: u32) -> Result<Arc<Grid>, EffectError> {
        match self.in_memory.get(name) {
            Some(Asset::Grid(grid)) if !grid.holds_heights() => Ok(grid.clone()),
            Some(Asset::Mesh(mesh)) => {
                Grid::from_mesh(mesh, resolution).map(Arc::new).map_err(|e| self.fault(name, e))
            }
            _ => import!(self.import_distances(name, resolution)),
        }
    }

    /// Reads the image that an effect calls `name`.
    pub fn image(&self, name: &str) -> Result<Arc<Image>, EffectError> {
        match self.in_memory.get(name) {
            Some(Asset::Image(image)) => Ok(image.clone()),
            _ => import!(self.import_image(name)),
        }
    }

    /// An image's four channels as they are stored, with no colour lost where its alpha is 0.
    pub(crate) fn channels(&self, name: &str) -> Result<Arc<Image>, EffectError> {
        match self.in_memory.get(name) {
            Some(Asset::Image(image)) => Ok(image.to_channels().into()),
            _ => import!(self.import_channels(name)),
        }
    }

    pub(crate) fn text(&self, name: &str) -> Result<String, EffectError> {
        let bytes = self.file(name, "text", MAX_TEXT_BYTES)?;
        decode_text(&bytes).map(Into::into).map_err(|error| self.fault(name, error))
    }
}

impl Asset {
    fn is_not(&self, wanted: &str) -> String {
        let found = match self {
            Self::File(_) => "a file",
            Self::Field(_) => "a vector field",
            Self::Mesh(_) => "a mesh",
            Self::Grid(grid) if grid.holds_heights() => "a heightfield",
            Self::Grid(_) => "a distance field",
            Self::Image(_) => "an image",
        };
        format!("expected {wanted}, but {found} was inserted under this name")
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
