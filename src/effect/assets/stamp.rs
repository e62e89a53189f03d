//! Telling whether a name still stands for the same content, without decoding it.

use std::any::Any;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Weak};

use super::{Asset, Assets};

/// A larger file isn't stamped, so that one past its limit is still refused quickly.
const MAX_BYTES: u64 = 64 << 20;

#[derive(Clone)]
pub(crate) enum Stamp {
    /// A hash of a file, and of the buffers that it names. A time of saving can miss a change.
    Content(u64),
    Inserted(Weak<dyn Any + Send + Sync>),
}

impl PartialEq for Stamp {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Content(own), Self::Content(other)) => own == other,
            (Self::Inserted(own), Self::Inserted(other)) => own.ptr_eq(other),
            _ => false,
        }
    }
}

impl Assets {
    /// Only a mesh can name further files.
    pub(crate) fn stamp(&self, name: &str, may_be_mesh: bool) -> Option<Stamp> {
        let inserted: Arc<dyn Any + Send + Sync> = match self.in_memory.get(name).cloned() {
            Some(Asset::Field(field)) => field,
            Some(Asset::Mesh(mesh)) => mesh,
            Some(Asset::Grid(grid)) => grid,
            Some(Asset::Image(image)) => image,
            Some(Asset::File(_)) | None => {
                return self.hash_of(name, may_be_mesh).map(Stamp::Content);
            }
        };
        Some(Stamp::Inserted(Arc::downgrade(&inserted)))
    }

    fn hash_of(&self, name: &str, may_be_mesh: bool) -> Option<u64> {
        let (bytes, mut hasher) = (self.bytes(name, "", MAX_BYTES).ok()?, DefaultHasher::new());
        bytes.hash(&mut hasher);
        if may_be_mesh {
            #[cfg(feature = "importers")]
            for buffer in crate::assets::geometry::buffer_files(&bytes) {
                let buffer = crate::assets::file::beside(name, &buffer);
                self.bytes(&buffer, "", MAX_BYTES).ok()?.hash(&mut hasher);
            }
        }
        Some(hasher.finish())
    }
}
