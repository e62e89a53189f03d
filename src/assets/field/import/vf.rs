//! Unity's `.vf`: a tag, three `u16` dimensions, then `f32` components, all little-endian.

use super::{FieldErrorKind, StoredField, VectorField, grid};

const VECTOR_TAG: &[u8; 4] = b"VF_V";
const DISTANCE_TAG: &[u8; 4] = b"VF_F";
const HEADER_BYTES: usize = 10;
const UNIT_CUBE: [[f32; 3]; 2] = [[-0.5; 3], [0.5; 3]];

/// Unsupported tags match too, so that such files aren't reported as broken FGA.
pub(super) fn is_vf(bytes: &[u8]) -> bool {
    bytes.starts_with(b"VF")
}

pub(super) fn read(bytes: &[u8]) -> Result<StoredField, FieldErrorKind> {
    let wrong_length = |expected| FieldErrorKind::WrongLength { expected, found: bytes.len() };
    let (header, data) =
        bytes.split_first_chunk::<HEADER_BYTES>().ok_or_else(|| wrong_length(HEADER_BYTES))?;
    let [tag @ .., x0, x1, y0, y1, z0, z1] = *header;
    check_tag(&tag)?;

    let dimensions = [[x0, x1], [y0, y1], [z0, z1]].map(|n| u16::from_le_bytes(n).into());
    let data_bytes = grid::cell_count(dimensions)? * size_of::<[f32; 3]>();
    if data.len() != data_bytes {
        return Err(wrong_length(HEADER_BYTES + data_bytes));
    }
    let (components, _) = data.as_chunks::<4>();
    let (vectors, _) = components.as_chunks::<3>();
    Ok(StoredField {
        dimensions,
        bounds: UNIT_CUBE,
        bounds_line: None,
        vectors: vectors.iter().map(|v| v.map(f32::from_le_bytes)).collect(),
    })
}

fn check_tag(tag: &[u8; 4]) -> Result<(), FieldErrorKind> {
    match tag {
        VECTOR_TAG => Ok(()),
        DISTANCE_TAG => Err(FieldErrorKind::NotAVectorField),
        _ => {
            Err(FieldErrorKind::UnsupportedVf { found: String::from_utf8_lossy(tag).into_owned() })
        }
    }
}

impl VectorField {
    /// The field as a Unity `.vf` file. The format has no room for the bounds.
    pub fn to_vf(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(HEADER_BYTES + size_of_val(self.vectors()));
        bytes.extend(VECTOR_TAG);
        for cells in self.dimensions() {
            bytes.extend((cells as u16).to_le_bytes());
        }
        for component in self.vectors().as_flattened() {
            bytes.extend(component.to_le_bytes());
        }
        bytes
    }
}
