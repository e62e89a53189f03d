//! From a file to a field: picks the format, then applies the import options.

mod fga;
mod vf;

#[cfg(not(web))]
use std::fs::File;
#[cfg(not(web))]
use std::io::Read;
#[cfg(not(web))]
use std::path::Path;

use super::vector_field::is_finite;
use super::{FieldError, FieldErrorKind, FieldWarning, ImportOptions, Imported, VectorField, grid};
use crate::assets::text::decode_text;
use crate::error::MAX_FIELD_BYTES;

/// Any header fits in this many bytes.
const HEAD_BYTES: usize = 4096;

impl VectorField {
    /// Reads an FGA or `.vf` file, whatever its name.
    ///
    /// # Errors
    ///
    /// If the file can't be read, and as for [`parse`](Self::parse). The message names the file.
    #[cfg(not(web))]
    pub fn open(path: impl AsRef<Path>, options: &ImportOptions) -> Result<Imported, FieldError> {
        let path = path.as_ref();
        let read = || {
            options.check_scales()?;
            // The file's bytes are dropped before the vectors are copied.
            let stored = StoredField::read(&read_within_limits(path)?)?;
            stored.import(options)
        };
        read().map_err(|error: FieldError| error.in_file(path))
    }

    /// Reads the contents of an FGA or `.vf` file.
    ///
    /// # Errors
    ///
    /// If the contents are malformed or over 2 GiB, a scale is out of range, or the result would
    /// not be a valid field (see [`new`](Self::new)).
    pub fn parse(bytes: &[u8], options: &ImportOptions) -> Result<Imported, FieldError> {
        options.check_scales()?;
        check_file_size(bytes.len() as u64)?;
        check_cell_count(bytes)?;
        StoredField::read(bytes)?.import(options)
    }
}

/// A field as its file states it. The dimensions are valid and match the number of vectors.
struct StoredField {
    pub dimensions: [u32; 3],
    /// The bounds are unchecked, because the options may replace them.
    pub bounds: [[f32; 3]; 2],
    pub bounds_line: Option<usize>,
    pub vectors: Vec<[f32; 3]>,
}

impl StoredField {
    fn read(bytes: &[u8]) -> Result<Self, FieldError> {
        if vf::is_vf(bytes) {
            return Ok(vf::read(bytes)?);
        }
        fga::read(&decode_text(bytes).map_err(|at| FieldErrorKind::Encoding.on_line(at.line))?)
    }

    fn import(mut self, options: &ImportOptions) -> Result<Imported, FieldError> {
        let warnings = self.zero_non_finite_vectors().into_iter().collect();
        Ok(Imported { field: self.convert(options)?, warnings })
    }

    fn zero_non_finite_vectors(&mut self) -> Option<FieldWarning> {
        let mut count = 0;
        for vector in self.vectors.iter_mut().filter(|v| !is_finite(v)) {
            *vector = [0.0; 3];
            count += 1;
        }
        (count > 0).then_some(FieldWarning::NonFiniteVectors { count })
    }

    fn convert(&self, options: &ImportOptions) -> Result<VectorField, FieldError> {
        let ImportOptions { order, axes, .. } = *options;
        let [min, max] = self.converted_bounds(options)?;
        let dimensions = axes.map_dimensions(self.dimensions);
        let mut vectors = Vec::with_capacity(self.vectors.len());
        vectors.extend(grid::cells(dimensions).map(|cell| {
            let source = axes.source_cell(cell, self.dimensions);
            let vector = self.vectors[order.index(source, self.dimensions)];
            axes.map_vector(scaled(vector, options.vector_scale))
        }));
        VectorField::new(dimensions, min, max, vectors)
    }

    fn converted_bounds(&self, options: &ImportOptions) -> Result<[[f32; 3]; 2], FieldError> {
        if let Some(corners) = options.bounds {
            return Ok(corners.map(|corner| corner.map(|value| value as f32)));
        }
        // Checked before conversion, so that the message quotes the file's own numbers and axis.
        let [min, max] = self.bounds;
        grid::check_bounds(min, max).map_err(|kind| match self.bounds_line {
            Some(line) => kind.on_line(line),
            None => kind.into(),
        })?;
        let corners = self.bounds.map(|corner| scaled(corner, options.bounds_scale));
        Ok(options.axes.map_bounds(corners))
    }
}

fn scaled(vector: [f32; 3], scale: f64) -> [f32; 3] {
    vector.map(|component| (f64::from(component) * scale) as f32)
}

#[cfg(not(web))]
fn read_within_limits(path: &Path) -> Result<Vec<u8>, FieldError> {
    let file = File::open(path).map_err(FieldErrorKind::Io)?;
    let size = file.metadata().map_err(FieldErrorKind::Io)?.len();
    check_file_size(size)?;
    // A pipe reports no size, so the read is capped too: one byte over is enough to refuse it.
    let (mut bytes, mut capped) = (Vec::new(), file.take(MAX_FIELD_BYTES + 1));
    (&mut capped).take(HEAD_BYTES as u64).read_to_end(&mut bytes).map_err(FieldErrorKind::Io)?;
    check_cell_count(&bytes)?;
    bytes.reserve_exact((size as usize).saturating_sub(bytes.len()));
    capped.read_to_end(&mut bytes).map_err(FieldErrorKind::Io)?;
    check_file_size(bytes.len() as u64)?;
    Ok(bytes)
}

/// Refuses too large a grid from its header alone. Other errors are ignored, since cutting the
/// file short may have caused them.
fn check_cell_count(bytes: &[u8]) -> Result<(), FieldError> {
    match StoredField::read(&bytes[..bytes.len().min(HEAD_BYTES)]) {
        Err(error) if matches!(error.kind(), FieldErrorKind::TooManyCells { .. }) => Err(error),
        _ => Ok(()),
    }
}

fn check_file_size(size: u64) -> Result<(), FieldErrorKind> {
    if size > MAX_FIELD_BYTES {
        return Err(FieldErrorKind::FileTooLarge);
    }
    Ok(())
}
