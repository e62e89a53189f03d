//! Numbers on a regular grid.

use super::GeometryError;
use super::limits::{MAX_COORDINATE, SAMPLES};

const VF_TAG: &[u8] = b"VF";
const VF_DISTANCE_TAG: &[u8] = b"VF_F";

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

    /// Takes in vector fields too, so that they aren't reported as broken meshes.
    pub(crate) fn is_vf(bytes: &[u8]) -> bool {
        bytes.starts_with(VF_TAG)
    }

    /// Unity's `VF_F` has no bounds. Its voxels are taken for cubes, so that distances hold in
    /// every direction, in a box around the origin whose longest side is 1.
    pub(crate) fn from_vf(bytes: &[u8]) -> Result<Self, GeometryError> {
        let malformed = |cause: &str| GeometryError::Malformed(cause.into());
        let content = bytes.strip_prefix(VF_DISTANCE_TAG);
        let content = content.ok_or_else(|| malformed("expected a distance field, tagged VF_F"))?;
        let (&[x0, x1, y0, y1, z0, z1], data) =
            content.split_first_chunk().ok_or_else(|| malformed("the file is cut short"))?;
        let dimensions = [[x0, x1], [y0, y1], [z0, z1]].map(|n| u16::from_le_bytes(n).into());
        let (expected, found) = (sample_count(dimensions)? * size_of::<f32>(), data.len());
        if found != expected {
            return Err(malformed(&format!("expected {expected} bytes of data, found {found}")));
        }
        let longest = dimensions.into_iter().fold(1, u32::max) as f32;
        let max = dimensions.map(|count| (count as f32 - 1.0) / (2.0 * longest));
        let values = data.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        Self::distances(dimensions, max.map(|x| -x), max, values)
    }

    pub(crate) fn holds_heights(&self) -> bool {
        self.dimensions[1] == 1
    }
}

impl Grid {
    /// For heights, `[nx, 1, nz]`.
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
    SAMPLES.check(count).map(|()| count)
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

impl std::fmt::Debug for Grid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Grid")
            .field("dimensions", &self.dimensions)
            .field("min", &self.min)
            .field("max", &self.max)
            .finish_non_exhaustive()
    }
}
