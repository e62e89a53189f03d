//! What makes a grid valid, and how to walk one.

use crate::error::{FieldErrorKind, MAX_CELLS, MAX_CELLS_PER_AXIS};

/// The number of cells, if the dimensions are within the limits.
pub(super) fn cell_count(dimensions: [u32; 3]) -> Result<usize, FieldErrorKind> {
    for cells in dimensions {
        if !(1..=MAX_CELLS_PER_AXIS).contains(&cells) {
            let found = cells.to_string();
            return Err(FieldErrorKind::BadDimension { found });
        }
    }
    let cells: u64 = dimensions.into_iter().map(u64::from).product();
    if cells > MAX_CELLS {
        return Err(FieldErrorKind::TooManyCells { dimensions });
    }
    Ok(cells as usize)
}

/// Checks that the box has a finite, positive size, which sampling divides by.
pub(super) fn check_bounds(min: [f32; 3], max: [f32; 3]) -> Result<(), FieldErrorKind> {
    for ((min, max), axis) in min.into_iter().zip(max).zip(['x', 'y', 'z']) {
        if !(min < max && (max - min).is_finite()) {
            return Err(FieldErrorKind::BadBounds { axis, min, max });
        }
    }
    Ok(())
}

/// Every cell's coordinates, X fastest.
pub(super) fn cells([nx, ny, nz]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..nz).flat_map(move |z| (0..ny).flat_map(move |y| (0..nx).map(move |x| [x, y, z])))
}
