//! A grey image as a heightfield.

use super::limits::SAMPLES;
use super::{GeometryError, Grid};

/// How far apart a pixel's channels may be: JPEG leaves grey a little tinted.
const MOST_TINT: u16 = 4 * 257;

impl Grid {
    /// Black is 0 and white is 1, with no gamma between them.
    pub(crate) fn from_image_file(bytes: &[u8]) -> Result<Self, GeometryError> {
        let image = crate::assets::image::decode(bytes, SAMPLES.most as u64);
        let image = image.map_err(GeometryError::Malformed)?.into_rgb16();
        let height = |&image::Rgb([r, g, b]): &image::Rgb<u16>| {
            (r.abs_diff(g).max(b.abs_diff(g)) <= MOST_TINT).then(|| f32::from(g) / 65_535.0)
        };
        let coloured = || GeometryError::Invalid("expected a grey image, found colour".into());
        let values = image.pixels().map(height).collect::<Option<_>>().ok_or_else(coloured)?;
        Self::heights(image.dimensions().into(), values)
    }
}
