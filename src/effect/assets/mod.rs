use std::collections::BTreeMap;
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::limits::MAX_TEXT_BYTES;
use super::{EffectError, Problem, presets};
use crate::assets::field::{ImportOptions, Imported, VectorField};
use crate::assets::geometry::{self, GeometryError, Grid, Mesh};
use crate::assets::image::MAX_IMAGE_BYTES;
use crate::assets::text::decode_text;
use crate::assets::{Image, file};

/// Where the files that an effect names are found: in memory first, then on disk.
///
/// By default, relative paths start at the working directory. A name stands for whatever was last
/// inserted under it.
#[derive(Clone, Default, PartialEq)]
pub struct Assets {
    directory: PathBuf,
    effect_file: Option<PathBuf>,
    in_memory: BTreeMap<String, Asset>,
}

#[derive(Clone, PartialEq)]
enum Asset {
    File(Arc<[u8]>),
    Mesh(Arc<Mesh>),
    Grid(Arc<Grid>),
    Image(Arc<Image>),
}

impl Assets {
    /// Makes relative paths start at `directory`.
    pub fn set_directory(&mut self, directory: impl Into<PathBuf>) {
        self.directory = directory.into();
    }

    /// Provides a file's content, so that the disk isn't asked for `name`.
    pub fn insert(&mut self, name: impl Into<String>, bytes: impl Into<Arc<[u8]>>) {
        self.in_memory.insert(name.into(), Asset::File(bytes.into()));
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

    /// Reads the vector field that an effect calls `name`.
    pub fn field(&self, name: &str, options: &ImportOptions) -> Result<Imported, EffectError> {
        match self.held(name) {
            Some(Asset::File(bytes)) => {
                VectorField::parse(&bytes, options).map_err(|error| self.fault(name, error))
            }
            Some(other) => Err(self.fault(name, other.is_not("a vector field"))),
            None => {
                let path = self.plain_file(name).map_err(|error| self.fault(name, error))?;
                VectorField::open(path, options)
                    .map_err(|error| EffectError::new(Problem::Asset, error.to_string()))
            }
        }
    }

    /// Where `name` is looked for, unless it is in memory.
    pub(super) fn on_disk(&self, name: &str) -> Option<PathBuf> {
        self.held(name).is_none().then(|| self.path_of(name))
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.on_disk(name).is_none_or(|path| path.is_file())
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

    fn held(&self, name: &str) -> Option<Asset> {
        let built_in = || presets::content_of(name).map(|bytes| Asset::File(bytes.into()));
        self.in_memory.get(name).cloned().or_else(built_in)
    }

    fn path_of(&self, name: &str) -> PathBuf {
        // Effects saved on Windows must open everywhere.
        self.directory.join(name.replace('\\', "/"))
    }

    /// Reading a pipe or a device may never end.
    fn plain_file(&self, name: &str) -> io::Result<PathBuf> {
        let path = self.path_of(name);
        if path.metadata()?.is_file() {
            Ok(path)
        } else {
            Err(io::Error::other("it is not a file"))
        }
    }

    fn bytes(&self, name: &str, wanted: &str, limit: u64) -> Result<Arc<[u8]>, String> {
        let bytes = match self.held(name) {
            Some(Asset::File(bytes)) => file::check_size(bytes.len() as u64, limit).map(|()| bytes),
            Some(other) => return Err(other.is_not(wanted)),
            None => self.plain_file(name).and_then(|path| file::read(&path, limit)).map(Into::into),
        };
        bytes.map_err(|error| error.to_string())
    }

    fn fault(&self, name: &str, cause: impl Display) -> EffectError {
        let file = self.on_disk(name).unwrap_or_else(|| name.into());
        EffectError::new(Problem::Asset, format!("{}: {cause}", file.display()))
    }
}

impl Assets {
    /// Reads the mesh that an effect calls `name`.
    pub fn mesh(&self, name: &str) -> Result<Arc<Mesh>, EffectError> {
        match self.in_memory.get(name) {
            Some(Asset::Mesh(mesh)) => Ok(mesh.clone()),
            _ => self.read(name, "a mesh", geometry::MAX_FILE_BYTES, |bytes| {
                self.parse_mesh(name, bytes)
            }),
        }
    }

    /// An inserted heightfield, or a grey image.
    pub(crate) fn heights(&self, name: &str) -> Result<Arc<Grid>, EffectError> {
        match self.in_memory.get(name) {
            Some(Asset::Grid(grid)) if grid.holds_heights() => Ok(grid.clone()),
            _ => self.read(name, "a heightfield", MAX_IMAGE_BYTES, Grid::from_image_file),
        }
    }

    /// An inserted distance field, a `VF_F` file, or a mesh, which is baked at `resolution`.
    pub(crate) fn distances(&self, name: &str, resolution: u32) -> Result<Arc<Grid>, EffectError> {
        let bake = |mesh: &Mesh| Grid::from_mesh(mesh, resolution);
        match self.in_memory.get(name) {
            Some(Asset::Grid(grid)) if !grid.holds_heights() => Ok(grid.clone()),
            Some(Asset::Mesh(mesh)) => bake(mesh).map(Arc::new).map_err(|e| self.fault(name, e)),
            _ => self.read(name, "a distance field or a mesh", geometry::MAX_FILE_BYTES, |bytes| {
                if Grid::is_vf(bytes) {
                    Grid::from_vf(bytes)
                } else {
                    bake(&self.parse_mesh(name, bytes)?)
                }
            }),
        }
    }

    /// Reads the image that an effect calls `name`.
    pub fn image(&self, name: &str) -> Result<Arc<Image>, EffectError> {
        match self.in_memory.get(name) {
            Some(Asset::Image(image)) => Ok(image.clone()),
            _ => self.read(name, "an image", MAX_IMAGE_BYTES, Image::from_file_content),
        }
    }

    /// The names of the files that hold a glTF file's data, if that can be read.
    pub(super) fn buffers_of(&self, name: &str) -> Vec<String> {
        // Going by content would mean reading every field and image.
        let is_gltf = [".gltf", ".glb"].iter().any(|end| name.to_lowercase().ends_with(end));
        let bytes = is_gltf.then(|| self.bytes(name, "a mesh", geometry::MAX_FILE_BYTES).ok());
        let buffers = bytes.flatten().map(|bytes| geometry::buffer_files(&bytes));
        buffers.iter().flatten().map(|buffer| file::beside(name, buffer)).collect()
    }

    pub(crate) fn text(&self, name: &str) -> Result<String, EffectError> {
        let bytes = self.file(name, "text", MAX_TEXT_BYTES)?;
        decode_text(&bytes).map(Into::into).map_err(|error| self.fault(name, error))
    }

    fn read<T, E: Display>(
        &self,
        name: &str,
        wanted: &str,
        limit: u64,
        parse: impl FnOnce(&[u8]) -> Result<T, E>,
    ) -> Result<Arc<T>, EffectError> {
        parse(&self.file(name, wanted, limit)?)
            .map(Arc::new)
            .map_err(|error| self.fault(name, error))
    }

    fn parse_mesh(&self, name: &str, bytes: &[u8]) -> Result<Mesh, GeometryError> {
        Mesh::parse_with(bytes, &|buffer| {
            let buffer = file::beside(name, buffer);
            self.bytes(&buffer, "a file", geometry::MAX_FILE_BYTES).map(|bytes| bytes.to_vec())
        })
    }
}

impl Asset {
    fn is_not(&self, wanted: &str) -> String {
        let found = match self {
            Self::File(_) => "a file",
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

#[cfg(test)]
mod tests;
