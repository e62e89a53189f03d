//! Numbers on a regular grid.

use super::GeometryError;
use super::limits::{HEIGHTS, MAX_COORDINATE, SAMPLES};

/// A heightfield or a signed distance field: finite samples, X fastest, then Y, then Z.
#[derive(Clone, PartialEq)]
pub struct Grid {
    dimensions: [u32; 3],
    min: [f32; 3],
    max: [f32; 3],
    values: Vec<f32>,
}

impl Grid {
    /// Heights, in `nz` rows of `nx`. Rows run along +X and follow each other along +Z.
    pub fn heights([nx, nz]: [u32; 2], values: Vec<f32>) -> Result<Self, GeometryError> {
        check_samples(&[nx, nz], [nx, 1, nz], &values)?;
        let lowest = values.iter().copied().fold(f32::MAX, f32::min);
        let highest = values.iter().copied().fold(f32::MIN, f32::max);
        let (min, max) = ([-0.5, lowest, -0.5], [0.5, highest, 0.5]);
        Ok(Self { dimensions: [nx, 1, nz], min, max, values })
    }

    /// Distances in metres to a surface, negative inside it. The first sample is at `min` and the
    /// last at `max`.
    pub fn distances(
        dimensions: [u32; 3],
        min: [f32; 3],
        max: [f32; 3],
        values: Vec<f32>,
    ) -> Result<Self, GeometryError> {
        check_samples(&dimensions, dimensions, &values)?;
        let is_span =
            |(min, max): (f32, f32)| -MAX_COORDINATE <= min && min < max && max <= MAX_COORDINATE;
        if !min.into_iter().zip(max).all(is_span) {
            return Err(GeometryError::Invalid(format!(
                "the bounds are {min:?} to {max:?}; expected the first below the second on every \
                 axis, within ±{MAX_COORDINATE:e}"
            )));
        }
        Ok(Self { dimensions, min, max, values })
    }

    pub(crate) fn holds_heights(&self) -> bool {
        self.dimensions[1] == 1
    }

    /// A heightfield has the dimensions `[nx, 1, nz]`.
    pub(crate) fn dimensions(&self) -> [u32; 3] {
        self.dimensions
    }

    /// Heights span the unit square around the origin, from the lowest to the highest.
    pub(crate) fn min(&self) -> [f32; 3] {
        self.min
    }

    pub(crate) fn max(&self) -> [f32; 3] {
        self.max
    }

    pub(crate) fn values(&self) -> &[f32] {
        &self.values
    }
}

pub(super) fn sample_count(dimensions: [u32; 3]) -> Result<usize, GeometryError> {
    let count = dimensions.into_iter().fold(1, |count: usize, n| count.saturating_mul(n as usize));
    let limit = if dimensions[1] == 1 { HEIGHTS } else { SAMPLES };
    limit.check(count).map(|()| count)
}

fn check_samples(sides: &[u32], dimensions: [u32; 3], values: &[f32]) -> Result<(), GeometryError> {
    let invalid = |cause| Err(GeometryError::Invalid(cause));
    if sides.iter().any(|&side| side < 2) {
        return invalid(format!("expected at least 2 samples a side, found {sides:?}"));
    }
    let (expected, found) = (sample_count(dimensions)?, values.len());
    if found != expected {
        return invalid(format!("expected {expected} samples for {sides:?}, found {found}"));
    }
    match values.iter().position(|value| !value.is_finite()) {
        Some(index) => invalid(format!("sample {index} is {}; expected a number", values[index])),
        None => Ok(()),
    }
}

brief_debug!(Grid: dimensions, min, max);
