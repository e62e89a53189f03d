//! Pictures in memory and as files.

use std::io::{Cursor, Write};
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageEncoder, ImageFormat, ImageReader};

use super::file::AtomicFile;
use super::{Color, srgb};
use crate::error::{Error, check_range};

/// The longest side of an image, and so of a view, in pixels.
pub(crate) const MAX_VIEW_SIDE: u32 = 16_384;
pub(crate) const MAX_IMAGE_BYTES: u64 = 512 << 20;
/// An 8K image fits. As floats, this many pixels take 1 GiB.
const MOST_PIXELS: u64 = 1 << 26;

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

    /// Reads a PNG, JPEG or TGA file as sRGB.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        crate::assets::file::read(path, MAX_IMAGE_BYTES)
            .map_err(|error| error.to_string())
            .and_then(|bytes| Self::from_file_content(&bytes))
            .map_err(|cause| Error::Image { path: path.into(), cause })
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Red, green, blue and alpha of each pixel.
    pub fn pixels(&self) -> &[[f32; 4]] {
        &self.pixels
    }

    /// The same, to be changed.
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

    /// The content of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let (mut png, [width, height]) = (Vec::new(), self.size);
        image::codecs::png::PngEncoder::new(&mut png)
            .write_image(
                self.to_srgb8().as_flattened(),
                width,
                height,
                image::ExtendedColorType::Rgba8,
            )
            .expect("the size is within PNG's limits, and a Vec takes all that is written");
        png
    }

    /// Writes a PNG file, whole or not at all, and makes its folder if need be.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let write = || {
            path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            let mut draft = AtomicFile::new(path)?;
            draft.file.write_all(&self.to_png())?;
            draft.publish(true)
        };
        write().map_err(|error| Error::Image { path: path.into(), cause: error.to_string() })
    }

    pub(crate) fn check_size(size: [u32; 2]) -> Result<(), Error> {
        check_range("image size", size, 1.0..=MAX_VIEW_SIDE.into())?;
        if u64::from(size[0]) * u64::from(size[1]) > MOST_PIXELS {
            return Err(Error::Limit(format!("an image may have at most {MOST_PIXELS} pixels")));
        }
        Ok(())
    }

    pub(crate) fn from_file_content(bytes: &[u8]) -> Result<Self, String> {
        let image = decode(bytes, MOST_PIXELS)?;
        let size = [image.width(), image.height()];
        if image.color().bytes_per_pixel() == image.color().channel_count() {
            return Ok(Self::from_srgb8(size, image.into_rgba8().pixels().map(|pixel| pixel.0)));
        }
        let linear = |pixel: &image::Rgba<u16>| {
            let [r, g, b, a] = pixel.0.map(|x| f64::from(x) / 65_535.0);
            premultiply(Color([srgb::decode(r), srgb::decode(g), srgb::decode(b), a]))
        };
        Ok(Self::from_pixels(size, image.into_rgba16().pixels().map(linear)))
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

/// The pixels of a PNG, JPEG or TGA file as they are stored, or why they can't be had.
pub(crate) fn decode(bytes: &[u8], most_pixels: u64) -> Result<DynamicImage, String> {
    let signed = [ImageFormat::Png, ImageFormat::Jpeg];
    let format = image::guess_format(bytes).ok().filter(|format| signed.contains(format));
    // TGA has no signature, so it is whatever is left.
    let reader = ImageReader::with_format(Cursor::new(bytes), format.unwrap_or(ImageFormat::Tga));
    let decoder = reader.into_decoder().map_err(|error| match format {
        Some(_) => error.to_string(),
        None => "expected a PNG, JPEG or TGA image".into(),
    })?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > most_pixels {
        return Err(format!("expected at most {most_pixels} pixels, found {width} by {height}"));
    }
    Image::check_size([width, height]).map_err(|error| error.to_string())?;
    DynamicImage::from_decoder(decoder).map_err(|error| error.to_string())
}

pub(crate) fn premultiply(Color([r, g, b, a]): Color) -> [f32; 4] {
    [r * a, g * a, b * a, a].map(|x| x as f32)
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Image").field("size", &self.size).finish_non_exhaustive()
    }
}
