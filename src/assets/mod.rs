//! Vector fields, geometry, images and colours, and the files that hold them.

mod color;
pub mod field;
pub(crate) mod file;
pub mod geometry;
pub(crate) mod image;
pub(crate) mod srgb;
pub(crate) mod text;

pub use self::color::Color;
pub use self::image::Image;
