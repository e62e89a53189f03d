//! Vector fields: grids of vectors that steer particles, and the files that hold them.
//!
//! Neither FGA nor `.vf` states its units, axes or storage order, and writers disagree on all
//! three. Nothing is guessed: a file is read as it is unless [`ImportOptions`] say otherwise.
//!
//! ```
//! use motes::field::{Edge, ImportOptions, VectorField};
//!
//! let fga = b"2,1,1, 0,0,0, 2,1,1, 10,0,0, 20,0,0";
//! let field = VectorField::parse(fga, &ImportOptions::default())?.field;
//! assert_eq!(field.sample([1.0, 0.5, 0.5], [Edge::Zero; 3]), [15.0, 0.0, 0.0]);
//! # Ok::<(), motes::field::FieldError>(())
//! ```

mod axes;
mod edge;
mod grid;
#[cfg(feature = "importers")]
mod import;
mod options;
mod sample;
mod vector_field;

pub use crate::error::{FieldError, FieldErrorKind, ParseOptionError};
pub use axes::{AxisMap, StorageOrder};
pub use edge::Edge;
pub use options::{FieldWarning, ImportOptions, Imported};
pub use vector_field::VectorField;
