//! Meshes that particles are born on or drawn as, and grids of heights or distances that they
//! collide with.
//!
//! ```
//! use motes::geometry::Mesh;
//!
//! let quad = Mesh::parse(b"v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4")?;
//! assert_eq!(quad.triangles().len(), 2);
//!
//! let mut effect = motes::Effect::default();
//! effect.assets.insert_mesh("quad", quad);
//! # Ok::<(), motes::geometry::GeometryError>(())
//! ```

mod bake;
mod bvh;
mod grid;
#[cfg(feature = "importers")]
mod import;
mod limits;
mod links;
mod mesh;
mod model;
mod picture;
mod rays;
mod sites;
#[cfg(all(test, feature = "importers"))]
mod tests;
mod volume;
mod weld;

pub use crate::error::GeometryError;
pub use grid::Grid;
pub use mesh::Mesh;

#[cfg(feature = "importers")]
pub(crate) use import::{MAX_FILE_BYTES, buffer_files};
pub(crate) use links::Detail;
pub(crate) use model::ModelFacts;
pub(crate) use picture::Picture;
pub(crate) use sites::Part;
