//! Vector fields, geometry, images and colours, and the files that hold them.

#[cfg(feature = "importers")]
mod atomic_file;
mod color;
pub mod field;
pub(crate) mod file;
pub mod geometry;
pub(crate) mod image;
#[cfg(feature = "importers")]
pub(crate) mod image_file;
pub(crate) mod srgb;
pub(crate) mod text;

#[cfg(feature = "importers")]
pub use self::atomic_file::AtomicFile;
pub use self::color::Color;
pub use self::image::Image;
