//! What can go wrong with a field, and how it is worded.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// A `.vf` header can state no more, so every field can be written in either format.
pub(crate) const MAX_CELLS_PER_AXIS: u32 = u16::MAX as u32;
/// This is four times 256³, which is 768 MiB of vectors.
pub(crate) const MAX_CELLS: u64 = 1 << 26;
/// This leaves room for 256³ vectors printed at double precision.
pub(crate) const MAX_FIELD_BYTES: u64 = 2 << 30;

const USE_DECIMAL_POINTS: &str = "expected decimal points, since commas separate the numbers: export again in the C or an English locale";

/// A field could not be read or built. Its message gives the file, the line and the cause.
#[derive(Debug, thiserror::Error)]
pub struct FieldError {
    path: Option<PathBuf>,
    line: Option<usize>,
    kind: FieldErrorKind,
}

impl FieldError {
    /// The file, if the field was opened from one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The line of an FGA file that is at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// What went wrong.
    pub fn kind(&self) -> &FieldErrorKind {
        &self.kind
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        let path = Some(path.to_owned());
        Self { path, ..self }
    }

    pub(crate) fn map_kind(self, change: impl FnOnce(FieldErrorKind) -> FieldErrorKind) -> Self {
        let kind = change(self.kind);
        Self { kind, ..self }
    }
}

impl fmt::Display for FieldError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(f, "{}: ", path.display())?;
        }
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        self.kind.fmt(f)
    }
}

impl From<FieldErrorKind> for FieldError {
    fn from(kind: FieldErrorKind) -> Self {
        Self { path: None, line: None, kind }
    }
}

/// The cause of a [`FieldError`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FieldErrorKind {
    /// The file could not be read.
    #[error("cannot read the field: {0}")]
    Io(io::Error),

    /// The file is over the size limit.
    #[error("the file is too large; expected at most {} GiB", MAX_FIELD_BYTES >> 30)]
    FileTooLarge,

    /// The file is not a `.vf`, and is neither UTF-8 nor UTF-16 with a byte order mark.
    #[error("expected an FGA or .vf file, but {}", super::NOT_UTF8)]
    Encoding,

    /// An FGA file ends inside its header.
    #[error(
        "expected a header of 9 numbers (dimensions, minimum corner, maximum corner), found {found}"
    )]
    #[non_exhaustive]
    ShortHeader {
        /// How many numbers there are.
        found: usize,
    },

    /// Something other than a number stands in an FGA file.
    #[error(
        "expected a number, found {found:?}; an FGA file holds only numbers, commas and white space"
    )]
    #[non_exhaustive]
    NotANumber {
        /// The start of the text.
        found: String,
    },

    /// A number stops after its sign or inside its exponent.
    #[error("the number {found:?} is cut short; expected a digit next")]
    #[non_exhaustive]
    NumberCutShort {
        /// What is left of the number.
        found: String,
    },

    /// The file writes one and a half as `1,5`.
    #[error("{found:?} has a decimal comma; {USE_DECIMAL_POINTS}")]
    #[non_exhaustive]
    DecimalComma {
        /// The first such number.
        found: String,
    },

    /// The file has a fault that decimal commas would explain, and text that could be one.
    #[error("{symptom}. {found:?} on line {line} may have a decimal comma; {USE_DECIMAL_POINTS}")]
    #[non_exhaustive]
    PossibleDecimalComma {
        /// The fault.
        symptom: Box<FieldErrorKind>,
        /// The suspect text.
        found: String,
        /// The line that it is on.
        line: usize,
    },

    /// A dimension is zero, too large or not a whole number.
    #[error("expected a dimension, a whole number from 1 to {MAX_CELLS_PER_AXIS}, found {found}")]
    #[non_exhaustive]
    BadDimension {
        /// The dimension as given.
        found: String,
    },

    /// The grid is over the cell limit.
    #[error("a {} grid is too large; expected at most {MAX_CELLS} cells", size(.dimensions))]
    #[non_exhaustive]
    TooManyCells {
        /// The dimensions as given.
        dimensions: [u32; 3],
    },

    /// There are more or fewer values than the dimensions call for.
    #[error("expected {expected} values (3 for each cell of a {} grid), found {found}", size(.dimensions))]
    #[non_exhaustive]
    WrongCount {
        /// The dimensions as given.
        dimensions: [u32; 3],
        /// Three for each cell.
        expected: usize,
        /// How many vector components there are.
        found: usize,
    },

    /// The bounds are empty, inverted or not finite.
    #[error(
        "the bounds are {} on {axis}, from {min:?} to {max:?}; expected a minimum below the maximum",
        bounds_fault(*.min, *.max)
    )]
    #[non_exhaustive]
    BadBounds {
        /// The first axis at fault.
        axis: char,
        /// The minimum on that axis.
        min: f32,
        /// The maximum on that axis.
        max: f32,
    },

    /// A vector given in code, or scaled on import, is NaN or infinite.
    #[error("vector {index} is {vector:?}; expected finite components")]
    #[non_exhaustive]
    NonFiniteVector {
        /// Its place in the field, X fastest.
        index: usize,
        /// Its components.
        vector: [f32; 3],
    },

    /// An import scale is out of range.
    #[error("the {name} is {found}; expected {expected}")]
    #[non_exhaustive]
    BadScale {
        /// Which scale.
        name: &'static str,
        /// Its value.
        found: f64,
        /// What it may be.
        expected: &'static str,
    },

    /// A `.vf` file has one channel.
    #[error(
        "this is a signed distance field (VF_F, 1 channel), not a vector field; expected VF_V (3 channels)"
    )]
    NotAVectorField,

    /// A `.vf` file is of a kind or revision that isn't supported.
    #[error("this .vf file starts with {found:?}; expected \"VF_V\"")]
    #[non_exhaustive]
    UnsupportedVf {
        /// Its first four bytes.
        found: String,
    },

    /// A `.vf` file is longer or shorter than its header says, or ends inside it.
    #[error(
        "expected {expected} bytes (a 10-byte .vf header, then 12 for each cell), found {found}"
    )]
    #[non_exhaustive]
    WrongLength {
        /// The length that the header calls for.
        expected: usize,
        /// The length of the file.
        found: usize,
    },
}

impl FieldErrorKind {
    pub(crate) fn on_line(self, line: usize) -> FieldError {
        FieldError { line: Some(line), ..self.into() }
    }
}

/// Text that names no [`Edge`](crate::field::Edge), [`StorageOrder`](crate::field::StorageOrder) or
/// [`AxisMap`](crate::field::AxisMap). Its message lists what is valid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected}, found {found:?}")]
pub struct ParseOptionError {
    expected: &'static str,
    found: String,
}

impl ParseOptionError {
    pub(crate) fn new(expected: &'static str, found: &str) -> Self {
        let found = found.to_owned();
        Self { expected, found }
    }
}

fn size([x, y, z]: &[u32; 3]) -> String {
    format!("{x}x{y}x{z}")
}

fn bounds_fault(min: f32, max: f32) -> &'static str {
    if !(max - min).is_finite() {
        "not finite"
    } else if min == max {
        "empty"
    } else {
        "inverted"
    }
}
