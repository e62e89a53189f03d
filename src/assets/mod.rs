//! Vector fields, geometry, images and colours, and the files that hold them.

/// A `Debug` that shows only some fields, for a type whose others are too large to print.
macro_rules! brief_debug {
    ($name:ident $(<$lifetime:lifetime>)?: $($field:ident),*) => {
        impl std::fmt::Debug for $name $(<$lifetime>)? {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let mut fields = f.debug_struct(stringify!($name));
                fields $(.field(stringify!($field), &self.$field))* .finish_non_exhaustive()
            }
        }
    };
}
pub(crate) use brief_debug;

#[cfg(all(feature = "importers", not(web)))]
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

#[cfg(all(feature = "importers", not(web)))]
pub use self::atomic_file::AtomicFile;
pub use self::color::Color;
pub use self::image::Image;
