//! The field itself, valid by construction.

use std::array;

use super::{FieldError, FieldErrorKind, grid};

/// A box divided into voxels, with a finite vector at the centre of each.
#[derive(Clone, PartialEq)]
pub struct VectorField {
    dimensions: [u32; 3],
    min: [f32; 3],
    max: [f32; 3],
    vectors: Vec<[f32; 3]>,
}

impl VectorField {
    /// Makes a field from one vector for each voxel, X fastest.
    ///
    /// # Errors
    ///
    /// If a dimension is outside 1 to 65,535, there are over 2²⁶ voxels, the bounds are empty or
    /// inverted, the number of vectors is wrong, or any number is not finite.
    pub fn new(
        dimensions: [u32; 3],
        min: [f32; 3],
        max: [f32; 3],
        vectors: Vec<[f32; 3]>,
    ) -> Result<Self, FieldError> {
        let cells = grid::cell_count(dimensions)?;
        grid::check_bounds(min, max)?;
        if vectors.len() != cells {
            let (expected, found) = (3 * cells, 3 * vectors.len());
            return Err(FieldErrorKind::WrongCount { dimensions, expected, found }.into());
        }
        if let Some(index) = vectors.iter().position(|vector| !is_finite(vector)) {
            let vector = vectors[index];
            return Err(FieldErrorKind::NonFiniteVector { index, vector }.into());
        }
        Ok(Self { dimensions, min, max, vectors })
    }

    /// Makes a field by calling `vector_at` with the centre of each voxel.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn from_fn(
        dimensions: [u32; 3],
        min: [f32; 3],
        max: [f32; 3],
        vector_at: impl FnMut([f32; 3]) -> [f32; 3],
    ) -> Result<Self, FieldError> {
        let mut vectors = Vec::with_capacity(grid::cell_count(dimensions)?);
        grid::check_bounds(min, max)?;
        let centre = |cell: [u32; 3]| {
            array::from_fn(|axis| {
                let voxel_size = (max[axis] - min[axis]) / dimensions[axis] as f32;
                min[axis] + (cell[axis] as f32 + 0.5) * voxel_size
            })
        };
        vectors.extend(grid::cells(dimensions).map(centre).map(vector_at));
        Self::new(dimensions, min, max, vectors)
    }

    /// The number of voxels along X, Y and Z.
    pub fn dimensions(&self) -> [u32; 3] {
        self.dimensions
    }

    /// The lowest corner of the bounds.
    pub fn min(&self) -> [f32; 3] {
        self.min
    }

    /// The highest corner of the bounds.
    pub fn max(&self) -> [f32; 3] {
        self.max
    }

    /// The vectors, X fastest: voxel `(x, y, z)` is at `x + nx * (y + ny * z)`.
    pub fn vectors(&self) -> &[[f32; 3]] {
        &self.vectors
    }

    /// The mean of all the vectors.
    pub fn mean(&self) -> [f32; 3] {
        // An f32 sum would stop growing long before the end of a large field.
        array::from_fn(|axis| {
            let sum: f64 = self.vectors.iter().map(|v| f64::from(v[axis])).sum();
            (sum / self.vectors.len() as f64) as f32
        })
    }

    /// The length of the longest vector.
    pub fn max_magnitude(&self) -> f32 {
        let length_squared = |v: &[f32; 3]| v.iter().map(|&c| f64::from(c) * f64::from(c)).sum();
        let longest = self.vectors.iter().map(length_squared).fold(0.0, f64::max);
        longest.sqrt() as f32
    }
}

brief_debug!(VectorField: dimensions, min, max);

pub(super) fn is_finite(vector: &[f32; 3]) -> bool {
    vector.iter().all(|component| component.is_finite())
}
