//! Reading meshes and grids, in whichever format a file's content shows.

mod gltf;
mod grids;
mod obj;
mod polygon;

#[cfg(not(web))]
use std::path::Path;

use super::{GeometryError, Mesh, limits};
use crate::assets::file;

pub(crate) use gltf::buffer_files;

/// The limit holds for one file, and for all the buffers of a glTF file together.
pub(crate) const MAX_FILE_BYTES: u64 = 512 << 20;

/// Gives the content of a file that a glTF file names by a relative path, or says why it can't.
type BufferLoader<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, String>;

impl Mesh {
    /// Reads an OBJ, `.gltf` or `.glb` file. The buffers that glTF names are found beside it.
    #[cfg(not(web))]
    pub fn open(path: impl AsRef<Path>) -> Result<Self, GeometryError> {
        let path = path.as_ref();
        let read = |path: &Path| file::read(path, MAX_FILE_BYTES).map_err(|e| e.to_string());
        let folder = path.parent().unwrap_or(path);
        read(path)
            .map_err(GeometryError::Unreadable)
            .and_then(|bytes| {
                Self::parse_with(&bytes, &|name| read(&folder.join(name.replace('\\', "/"))))
            })
            .map_err(|error| GeometryError::InFile { path: path.into(), error: error.into() })
    }

    /// Reads the content of an OBJ file, or of a `.gltf` or `.glb` file that names no other file.
    pub fn parse(bytes: &[u8]) -> Result<Self, GeometryError> {
        Self::parse_with(bytes, &|_| {
            Err("it is a file of its own; use `Mesh::open` or `Assets`".into())
        })
    }

    pub(crate) fn parse_with(
        bytes: &[u8],
        load_buffer: BufferLoader,
    ) -> Result<Self, GeometryError> {
        if bytes.starts_with(gltf::BINARY_TAG) {
            return gltf::read_binary(bytes, load_buffer);
        }
        // Exporters write names and comments in their system's code page. Neither is read, so a
        // malformed byte there must not refuse the mesh.
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        if text.trim_start().starts_with('{') {
            gltf::read(text.as_bytes(), None, load_buffer)
        } else {
            obj::read(&text)
        }
    }
}
