//! Lists of numbers out of a glTF file's buffers.

use std::borrow::Cow;

use super::document::{Accessor, Attributes, Document, Sparse, find};
use super::malformed;
use crate::assets::geometry::GeometryError;

/// The counts that accessors state must have passed [`super::budget::check`].
pub(super) struct Reader<'a> {
    pub document: &'a Document,
    pub buffers: &'a [Cow<'a, [u8]>],
}

#[derive(Clone, Copy)]
enum ComponentType {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl ComponentType {
    /// The type that has this code, and its size in bytes.
    fn of(code: u32) -> Result<(Self, usize), GeometryError> {
        Ok(match code {
            5120 => (Self::I8, 1),
            5121 => (Self::U8, 1),
            5122 => (Self::I16, 2),
            5123 => (Self::U16, 2),
            5125 => (Self::U32, 4),
            5126 => (Self::F32, 4),
            _ => return Err(malformed(format!("unknown component type {code}"))),
        })
    }
}

impl Reader<'_> {
    pub fn vectors<const N: usize>(&self, index: usize) -> Result<Vec<[f32; N]>, GeometryError> {
        let accessor = find(&self.document.accessors, index, "accessor")?;
        self.read(accessor, |kind, bytes| float(kind, accessor.normalized, bytes))
    }

    /// The `count` values of an attribute, if there is one of this name.
    pub fn attribute<const N: usize>(
        &self,
        attributes: &Attributes,
        name: &str,
        count: usize,
    ) -> Result<Option<Vec<[f32; N]>>, GeometryError> {
        let Some(&index) = attributes.get(name) else { return Ok(None) };
        let found = self.document.count(index)?;
        if found != count {
            return Err(malformed(format!("expected {count} values of {name}, found {found}")));
        }
        self.vectors(index).map(Some)
    }

    pub fn indices(&self, index: usize) -> Result<Vec<u32>, GeometryError> {
        let accessor = find(&self.document.accessors, index, "accessor")?;
        Ok(self.read::<_, 1>(accessor, |_, bytes| unsigned(bytes))?.into_flattened())
    }

    fn read<T: Copy + Default, const N: usize>(
        &self,
        accessor: &Accessor,
        number: impl Fn(ComponentType, &[u8]) -> T,
    ) -> Result<Vec<[T; N]>, GeometryError> {
        let expected = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let Accessor { shape, count, .. } = accessor;
        if *shape != expected {
            return Err(malformed(format!("expected an accessor of {expected}, found {shape}")));
        }
        let (kind, width) = ComponentType::of(accessor.component_type)?;
        let decode =
            |bytes: &[u8]| std::array::from_fn(|i| number(kind, &bytes[i * width..][..width]));
        let mut values: Vec<_> = match accessor.buffer_view {
            Some(view) => {
                self.elements(view, accessor.byte_offset, *count, N * width)?.map(decode).collect()
            }
            None => vec![[T::default(); N]; *count],
        };
        if let Some(Sparse { count: changed, indices, values: changes }) = &accessor.sparse {
            let outside = || malformed("a sparse accessor changes more than it has");
            let changed = Some(*changed).filter(|it| it <= count).ok_or_else(outside)?;
            let (_, index_width) = ComponentType::of(indices.component_type)?;
            let places =
                self.elements(indices.buffer_view, indices.byte_offset, changed, index_width)?;
            let changes =
                self.elements(changes.buffer_view, changes.byte_offset, changed, N * width)?;
            for (place, change) in places.zip(changes) {
                *values.get_mut(unsigned(place) as usize).ok_or_else(outside)? = decode(change);
            }
        }
        Ok(values)
    }

    /// Yields `count` elements of `width` bytes each.
    fn elements(
        &self,
        index: usize,
        offset: Option<usize>,
        count: usize,
        width: usize,
    ) -> Result<impl Iterator<Item = &[u8]>, GeometryError> {
        let view = find(&self.document.buffer_views, index, "buffer view")?;
        let stride = view.byte_stride.filter(|&it| it > 0).unwrap_or(width);
        let within_view = || {
            let start = view.byte_offset.unwrap_or(0);
            let buffer = self.buffers.get(view.buffer)?;
            let bytes = buffer.get(start..)?.get(..view.byte_length)?;
            let Some(last) = count.checked_sub(1) else { return Some(&[][..]) };
            bytes.get(offset.unwrap_or(0)..)?.get(..last.checked_mul(stride)?.checked_add(width)?)
        };
        let bytes = within_view().filter(|_| stride >= width);
        let bytes = bytes.ok_or_else(|| malformed(format!("buffer view {index} is too short")))?;
        Ok(bytes.chunks(stride).map(move |element| &element[..width]))
    }
}

fn unsigned(little_endian: &[u8]) -> u32 {
    little_endian.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte))
}

fn float(kind: ComponentType, normalized: bool, bytes: &[u8]) -> f32 {
    let bits = unsigned(bytes);
    let (number, most) = match kind {
        ComponentType::F32 => return f32::from_bits(bits),
        ComponentType::I8 => (f32::from(bits as i8), i8::MAX.into()),
        ComponentType::I16 => (f32::from(bits as i16), i16::MAX.into()),
        ComponentType::U8 => (bits as f32, u8::MAX.into()),
        ComponentType::U16 => (bits as f32, u16::MAX.into()),
        ComponentType::U32 => (bits as f32, u32::MAX as f32),
    };
    if normalized { f32::max(number / most, -1.0) } else { number }
}
