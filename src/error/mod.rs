//! Every typed error, and the wording of its message.

mod effect;
mod field;
mod geometry;

use std::path::PathBuf;

pub use effect::{EffectError, Problem};
pub use field::*;
pub use geometry::GeometryError;

pub(crate) use effect::{PathStep, conflict, missing};

use crate::shared::{EffectId, InstanceId, SceneTag};

/// Why a call was refused. A refused call changes nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An effect, or a file that it names, is at fault.
    #[error(transparent)]
    Effect(#[from] EffectError),
    /// A vector field is at fault.
    #[error(transparent)]
    Field(#[from] FieldError),
    /// A mesh or a grid is at fault.
    #[error(transparent)]
    Geometry(#[from] GeometryError),
    /// The effect has been unloaded.
    #[error("{0:?} is not loaded")]
    StaleEffect(EffectId),
    /// The instance has been released or removed, or has finished after being fired.
    #[error("{0:?} no longer exists")]
    StaleInstance(InstanceId),
    /// The instance's effect has no such parameter.
    #[error("{0}")]
    UnknownParameter(String),
    /// A parameter was given a value of another type than its own.
    #[error("the parameter `{name}` is {expected}, and was given {found}")]
    #[non_exhaustive]
    ParameterType {
        /// The parameter's name.
        name: String,
        /// Its type, such as `a colour`.
        expected: &'static str,
        /// The type of the value.
        found: &'static str,
    },
    /// An argument can't be used.
    #[error("{name}: {cause}")]
    #[non_exhaustive]
    Argument {
        /// What the argument is, such as `transform`.
        name: &'static str,
        /// What is wrong with it.
        cause: String,
    },
    /// The request is beyond a limit of the library or of the device.
    #[error("{0}")]
    Limit(String),
    /// The device lacks something that motes needs.
    #[error("the device can't run motes: {0}")]
    Unsupported(String),
    /// No adapter was found.
    #[error("no GPU adapter was found: {0}")]
    NoAdapter(String),
    /// The device failed, or could not be opened.
    #[error("the device failed: {0}")]
    Device(String),
    /// An image could not be read or written.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Image {
        /// The image's file.
        path: PathBuf,
        /// What went wrong.
        cause: String,
    },
}

impl Error {
    pub(crate) fn argument(name: &'static str, cause: impl Into<String>) -> Self {
        Self::Argument { name, cause: cause.into() }
    }
}

impl SceneTag {
    /// Refuses a handle, which is called `name`, unless it is from this scene.
    pub(crate) fn check(self, name: &'static str, handle: Self) -> Result<(), Error> {
        if self.is(handle) {
            Ok(())
        } else {
            Err(Error::argument(name, "it belongs to another scene"))
        }
    }
}

/// A file is in neither of the encodings that motes reads.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {NOT_UTF8}")]
pub(crate) struct EncodingError {
    pub line: usize,
}

const NOT_UTF8: &str = "the text is not UTF-8, or UTF-16 with a byte order mark; save it as UTF-8";

impl EncodingError {
    pub fn in_effect(self) -> EffectError {
        EffectError::new(Problem::Encoding, NOT_UTF8).on_line(self.line)
    }
}

/// Refuses a number outside `range`, which NaN always is.
pub(crate) fn check_range(
    name: &'static str,
    numbers: impl IntoIterator<Item = impl Into<f64>>,
    range: std::ops::RangeInclusive<f64>,
) -> Result<(), Error> {
    let outside = numbers.into_iter().map(Into::into).find(|number| !range.contains(number));
    outside.map_or(Ok(()), |number| {
        let cause = format!("{number:?} is outside the range {} to {}", range.start(), range.end());
        Err(Error::argument(name, cause))
    })
}
