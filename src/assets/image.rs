//! Pictures in memory.

use super::Color;
use crate::error::{Error, check_range};

/// The longest side of an image, and so of a view, in pixels.
pub(crate) const MAX_IMAGE_SIDE: u32 = 16_384;
/// An 8K image fits. As floats, this many pixels take 1 GiB.
pub(super) const MAX_PIXELS: u64 = 1 << 26;

/// A picture in linear light with premultiplied alpha, row by row from the top.
#[derive(Clone, PartialEq)]
pub struct Image {
    size: [u32; 2],
    pixels: Vec<[f32; 4]>,
}

impl Image {
    /// A picture of one colour.
    pub fn new(size: [u32; 2], color: Color) -> Result<Self, Error> {
        Self::check_size(size)?;
        check_range("colour", color.0, 0.0..=1e4)?;
        Ok(Self { size, pixels: vec![premultiply(color); size[0] as usize * size[1] as usize] })
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Red, green, blue and alpha of each pixel.
    pub fn pixels(&self) -> &[[f32; 4]] {
        &self.pixels
    }

    /// The pixels, to be changed in place.
    pub fn pixels_mut(&mut self) -> &mut [[f32; 4]] {
        &mut self.pixels
    }

    /// The pixels as a PNG has them: sRGB bytes, clipped to white, and not premultiplied.
    ///
    /// Additive light over a transparent background gets just enough alpha to be kept.
    pub fn to_srgb8(&self) -> Vec<[u8; 4]> {
        let straight = |pixel: &[f32; 4]| {
            let alpha = f64::from(pixel.iter().fold(0.0, |most: f32, &x| most.max(x)).min(1.0));
            let [r, g, b, _] = pixel.map(|x| f64::from(x) / alpha.max(1e-9));
            Color([r, g, b, alpha]).to_srgb8()
        };
        self.pixels.iter().map(straight).collect()
    }

    /// What a file with this picture would store, as far as premultiplying has left that.
    pub(crate) fn to_channels(&self) -> Self {
        let stored = |&[r, g, b, a]: &[f32; 4]| {
            let [r, g, b] = [r, g, b]
                .map(|x| super::srgb::encode((x / a.max(1e-9)).clamp(0.0, 1.0).into()) as f32);
            [r, g, b, a]
        };
        Self::from_pixels(self.size, self.pixels.iter().map(stored))
    }

    pub(crate) fn check_size(size: [u32; 2]) -> Result<(), Error> {
        check_range("image size", size, 1.0..=MAX_IMAGE_SIDE.into())?;
        if u64::from(size[0]) * u64::from(size[1]) > MAX_PIXELS {
            return Err(Error::Limit(format!("an image may have at most {MAX_PIXELS} pixels")));
        }
        Ok(())
    }

    pub(crate) fn from_pixels(size: [u32; 2], pixels: impl Iterator<Item = [f32; 4]>) -> Self {
        Self { size, pixels: pixels.collect() }
    }

    pub(crate) fn from_srgb8(size: [u32; 2], bytes: impl Iterator<Item = [u8; 4]>) -> Self {
        let levels: [_; 256] = std::array::from_fn(|byte| Color::from_srgb8([byte as u8; 4]).0);
        let linear = |bytes: [u8; 4]| std::array::from_fn(|i| levels[usize::from(bytes[i])][i]);
        Self::from_pixels(size, bytes.map(linear).map(Color).map(premultiply))
    }
}

pub(crate) fn premultiply(Color([r, g, b, a]): Color) -> [f32; 4] {
    [r * a, g * a, b * a, a].map(|x| x as f32)
}

brief_debug!(Image: size);
