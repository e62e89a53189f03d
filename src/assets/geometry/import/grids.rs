//! A grey image as a heightfield, and Unity's `.vf` as a distance field.

use super::limits::HEIGHTS;
use crate::assets::geometry::grid::sample_count;
use crate::assets::geometry::{GeometryError, Grid};

const VF_TAG: &[u8] = b"VF";
const VF_DISTANCE_TAG: &[u8] = b"VF_F";
/// How far apart a pixel's channels may be: JPEG leaves grey a little tinted.
const MAX_TINT: u16 = 4 * 257;

impl Grid {
    /// Black is 0 and white is 1, with no gamma between them.
    pub(crate) fn from_image_file(bytes: &[u8]) -> Result<Self, GeometryError> {
        let image = crate::assets::image_file::decode(bytes, HEIGHTS.most as u64);
        let image = image.map_err(GeometryError::Malformed)?.into_rgb16();
        let height = |&image::Rgb([r, g, b]): &image::Rgb<u16>| {
            (r.abs_diff(g).max(b.abs_diff(g)) <= MAX_TINT).then(|| f32::from(g) / 65_535.0)
        };
        let coloured = || GeometryError::Invalid("expected a grey image, found colour".into());
        let values = image.pixels().map(height).collect::<Option<_>>().ok_or_else(coloured)?;
        Self::heights(image.dimensions().into(), values)
    }

    /// Vector fields match too, so that they aren't reported as broken meshes.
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
}
