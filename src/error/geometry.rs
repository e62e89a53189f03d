//! What can go wrong with a mesh or a grid, and how it is worded.

use std::path::PathBuf;

/// A mesh or a grid could not be read, built or sampled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GeometryError {
    /// One of the other errors, in a file.
    #[error("{}: {error}", path.display())]
    #[non_exhaustive]
    InFile {
        /// The file that was opened.
        path: PathBuf,
        /// What is wrong with it.
        error: Box<GeometryError>,
    },
    /// A file could not be read.
    #[error("{0}")]
    Unreadable(String),
    /// A file breaks the rules of its format.
    #[error("{0}")]
    Malformed(String),
    /// A file needs something that isn't read, such as Draco compression.
    #[error("{0}")]
    Unsupported(String),
    /// The numbers don't make a mesh or a grid.
    #[error("{0}")]
    Invalid(String),
    /// A limit is exceeded.
    #[error("too many {what}; expected at most {most}")]
    #[non_exhaustive]
    TooMany {
        /// What was counted, such as `triangles`.
        what: &'static str,
        /// The limit.
        most: usize,
    },
    /// The mesh has none of what was asked for: edges, area or volume.
    #[error("the mesh has no {0}")]
    Empty(&'static str),
    /// The mesh has holes, so it has no inside.
    #[error("the mesh is not closed, so it has no volume")]
    NotClosed,
}
