//! Lists of numbers out of a glTF file's buffers.

use std::borrow::Cow;

use gltf_json::accessor::{ComponentType, sparse::Sparse};
use gltf_json::{Accessor, Index, buffer::View};

use super::{Document, find, malformed, valid};
use crate::assets::geometry::GeometryError;
use crate::assets::geometry::limits::{TRIANGLES, VERTICES};

pub(super) struct Reader<'a> {
    pub document: &'a Document,
    pub buffers: &'a [Cow<'a, [u8]>],
}

impl Reader<'_> {
    pub fn vectors<const N: usize>(
        &self,
        index: Index<Accessor>,
    ) -> Result<Vec<[f32; N]>, GeometryError> {
        let accessor = find(&self.document.accessors, index, "accessor")?;
        VERTICES.check(size(accessor.count.0))?;
        self.read(accessor, |kind, bytes| float(kind, accessor.normalized, bytes))
    }

    pub fn indices(&self, index: Index<Accessor>) -> Result<Vec<u32>, GeometryError> {
        let accessor = find(&self.document.accessors, index, "accessor")?;
        TRIANGLES.check(size(accessor.count.0) / 3)?;
        Ok(self.read::<_, 1>(accessor, |_, bytes| unsigned(bytes))?.into_flattened())
    }

    fn read<T: Copy + Default, const N: usize>(
        &self,
        accessor: &Accessor,
        number: impl Fn(ComponentType, &[u8]) -> T,
    ) -> Result<Vec<[T; N]>, GeometryError> {
        let found = valid(accessor.type_, "accessor type")?.multiplicity();
        if found != N {
            return Err(malformed(format!("expected an accessor of {N} components, not {found}")));
        }
        let kind = valid(accessor.component_type, "component type")?.0;
        let (count, width) = (size(accessor.count.0), kind.size());
        let decode =
            |bytes: &[u8]| std::array::from_fn(|i| number(kind, &bytes[i * width..][..width]));
        let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
        let mut values: Vec<_> = match accessor.buffer_view {
            Some(view) => self.elements(view, offset, count, N * width)?.map(decode).collect(),
            None => vec![[T::default(); N]; count],
        };
        if let Some(Sparse { count: changed, indices, values: changes, .. }) = &accessor.sparse {
            let outside = || malformed("a sparse accessor changes more than it has");
            let changed = Some(size(changed.0)).filter(|&it| it <= count).ok_or_else(outside)?;
            let index_width = valid(indices.component_type, "component type")?.0.size();
            let places =
                self.elements(indices.buffer_view, indices.byte_offset.0, changed, index_width)?;
            let changes =
                self.elements(changes.buffer_view, changes.byte_offset.0, changed, N * width)?;
            for (place, change) in places.zip(changes) {
                *values.get_mut(unsigned(place) as usize).ok_or_else(outside)? = decode(change);
            }
        }
        Ok(values)
    }

    /// Yields `count` elements of `width` bytes each.
    fn elements(
        &self,
        index: Index<View>,
        offset: u64,
        count: usize,
        width: usize,
    ) -> Result<impl Iterator<Item = &[u8]>, GeometryError> {
        let view = find(&self.document.buffer_views, index, "buffer view")?;
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&it| it > 0).unwrap_or(width);
        let within_view = || {
            let start = size(view.byte_offset.map_or(0, |offset| offset.0));
            let buffer = self.buffers.get(view.buffer.value())?;
            let bytes = buffer.get(start..)?.get(..size(view.byte_length.0))?;
            let Some(last) = count.checked_sub(1) else { return Some(&[][..]) };
            bytes.get(size(offset)..)?.get(..last.checked_mul(stride)?.checked_add(width)?)
        };
        let bytes = within_view().filter(|_| stride >= width);
        let bytes = bytes.ok_or_else(|| malformed(format!("buffer view {index} is too short")))?;
        Ok(bytes.chunks(stride).map(move |element| &element[..width]))
    }
}

fn size(number: u64) -> usize {
    number.try_into().unwrap_or(usize::MAX)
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
