//! Assets that have to be read from a file's bytes.

use std::fmt::Display;
use std::sync::Arc;

use super::{Asset, Assets};
use crate::assets::field::{ImportOptions, Imported, VectorField};
use crate::assets::geometry::{GeometryError, Grid, MAX_FILE_BYTES, Mesh, buffer_files};
use crate::assets::image_file::MAX_IMAGE_BYTES;
use crate::assets::{Image, file};
use crate::error::{EffectError, Problem};

type Result<T, E = EffectError> = std::result::Result<T, E>;

impl Assets {
    pub(super) fn import_field(&self, name: &str, options: &ImportOptions) -> Result<Imported> {
        match self.find_in_memory(name) {
            Some(Asset::File(bytes)) => {
                VectorField::parse(&bytes, options).map_err(|error| self.fault(name, error))
            }
            Some(other) => Err(self.fault(name, other.is_not("a vector field"))),
            #[cfg(web)]
            None => Err(self.fault(name, super::NOT_INSERTED)),
            #[cfg(not(web))]
            None => {
                let path = self.plain_file(name).map_err(|error| self.fault(name, error))?;
                VectorField::open(path, options)
                    .map_err(|error| EffectError::new(Problem::Asset, error.to_string()))
            }
        }
    }

    pub(super) fn import_mesh(&self, name: &str) -> Result<Arc<Mesh>> {
        self.read(name, "a mesh", MAX_FILE_BYTES, |bytes| self.parse_mesh(name, bytes))
    }

    pub(super) fn import_heights(&self, name: &str) -> Result<Arc<Grid>> {
        self.read(name, "a heightfield", MAX_IMAGE_BYTES, Grid::from_image_file)
    }

    pub(super) fn import_distances(&self, name: &str, resolution: u32) -> Result<Arc<Grid>> {
        self.read(name, "a distance field or a mesh", MAX_FILE_BYTES, |bytes| {
            if Grid::is_vf(bytes) {
                return Grid::from_vf(bytes);
            }
            Grid::from_mesh(&self.parse_mesh(name, bytes)?, resolution)
        })
    }

    pub(super) fn import_image(&self, name: &str) -> Result<Arc<Image>> {
        self.read(name, "an image", MAX_IMAGE_BYTES, Image::from_file_content)
    }

    pub(super) fn import_channels(&self, name: &str) -> Result<Arc<Image>> {
        self.read(name, "an image", MAX_IMAGE_BYTES, Image::channels_of_file)
    }

    /// The names of the files that hold a glTF file's data, if that file can be read.
    pub(in crate::effect) fn buffers_of(&self, name: &str) -> Vec<String> {
        // Going by content would mean reading every field and image.
        let is_gltf = [".gltf", ".glb"].iter().any(|end| name.to_lowercase().ends_with(end));
        let bytes = is_gltf.then(|| self.bytes(name, "a mesh", MAX_FILE_BYTES).ok());
        let buffers = bytes.flatten().map(|bytes| buffer_files(&bytes));
        buffers.iter().flatten().map(|buffer| file::beside(name, buffer)).collect()
    }

    fn read<T, E: Display>(
        &self,
        name: &str,
        wanted: &str,
        limit: u64,
        parse: impl FnOnce(&[u8]) -> Result<T, E>,
    ) -> Result<Arc<T>> {
        let parsed = parse(&self.file(name, wanted, limit)?);
        parsed.map(Arc::new).map_err(|error| self.fault(name, error))
    }

    fn parse_mesh(&self, name: &str, bytes: &[u8]) -> Result<Mesh, GeometryError> {
        Mesh::parse_with(bytes, &|buffer| {
            let buffer = file::beside(name, buffer);
            self.bytes(&buffer, "a file", MAX_FILE_BYTES).map(|bytes| bytes.to_vec())
        })
    }
}
