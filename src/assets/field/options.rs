//! How to bring a file into our space: right-handed, Y up, metres.

use std::fmt;

use super::{AxisMap, FieldErrorKind, StorageOrder, VectorField};

const CENTIMETRE: f64 = 0.01;

/// What a field file doesn't say about itself. The default reads it as it is.
///
/// ```
/// let mut options = motes::field::ImportOptions::default();
/// options.axes = "x,z,-y".parse()?;
/// options.bounds_scale = 0.01;
/// # Ok::<(), motes::field::ParseOptionError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ImportOptions {
    /// The order in which the file lists its voxels.
    pub order: StorageOrder,
    /// Which of the file's axes each of ours comes from.
    pub axes: AxisMap,
    /// Multiplies the file's bounds. Must be positive.
    pub bounds_scale: f64,
    /// Multiplies every vector.
    pub vector_scale: f64,
    /// The minimum and maximum corners, in place of the file's, which then need not be valid.
    ///
    /// They are the imported field's own: `axes` and `bounds_scale` don't apply to them. A `.vf`
    /// has no bounds, and counts as having the unit cube centred on the origin.
    pub bounds: Option<[[f64; 3]; 2]>,
}

impl Default for ImportOptions {
    fn default() -> Self {
        Self {
            order: StorageOrder::XYZ,
            axes: AxisMap::IDENTITY,
            bounds_scale: 1.0,
            vector_scale: 1.0,
            bounds: None,
        }
    }
}

impl ImportOptions {
    /// The names that [`preset`](Self::preset) knows.
    pub const PRESETS: &[&str] =
        &["unreal", "unreal-export", "blender", "houdini", "vectorfields", "unity"];

    /// The options for a program's files, by one of the [`PRESETS`](Self::PRESETS) in any case.
    pub fn preset(name: &str) -> Option<Self> {
        let as_is = Self::default();
        let unreal = Self {
            axes: AxisMap::LEFT_HANDED_Z_UP,
            bounds_scale: CENTIMETRE,
            vector_scale: CENTIMETRE,
            ..as_is
        };
        Some(match name.to_ascii_lowercase().as_str() {
            "unreal" => unreal,
            "unreal-export" => Self { order: StorageOrder::ZYX, ..unreal },
            // The add-on converts units but keeps Blender's axes, so Unreal shows a mirror image.
            "blender" => Self { axes: AxisMap::RIGHT_HANDED_Z_UP, ..unreal },
            // Houdini's space is ours. This undoes its exporter, which leaves vectors in metres.
            "houdini" => Self { vector_scale: 1.0, ..unreal },
            // Formulas have neither units nor an up axis, so the script's coordinates are kept.
            "vectorfields" => Self { order: StorageOrder::ZXY, ..as_is },
            "unity" => Self { axes: AxisMap::LEFT_HANDED_Y_UP, ..as_is },
            _ => return None,
        })
    }

    pub(super) fn check_scales(&self) -> Result<(), FieldErrorKind> {
        if !(self.bounds_scale.is_finite() && self.bounds_scale > 0.0) {
            return Err(FieldErrorKind::BadScale {
                name: "bounds scale",
                found: self.bounds_scale,
                expected: "a finite number above 0 (an axis map mirrors a field)",
            });
        }
        if !self.vector_scale.is_finite() {
            return Err(FieldErrorKind::BadScale {
                name: "vector scale",
                found: self.vector_scale,
                expected: "a finite number",
            });
        }
        Ok(())
    }
}

/// A field that was read, and what its user should be told.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Imported {
    /// The field, with the import options applied.
    pub field: VectorField,
    /// What had to be mended.
    pub warnings: Vec<FieldWarning>,
}

/// A fault in a file that the import mended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FieldWarning {
    /// Vectors with a NaN or infinite component were set to zero.
    #[non_exhaustive]
    NonFiniteVectors {
        /// How many.
        count: usize,
    },
}

impl fmt::Display for FieldWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NonFiniteVectors { count } => {
                let noun = if *count == 1 { "vector" } else { "vectors" };
                write!(f, "{count} {noun} held nan or inf and became zero")
            }
        }
    }
}
