//! Reading PNG, JPEG and TGA files, and writing PNG.

use std::io::{Cursor, Write};
#[cfg(not(web))]
use std::path::Path;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageEncoder, ImageFormat, ImageReader};

#[cfg(not(web))]
use super::AtomicFile;
use super::image::{MAX_PIXELS, premultiply};
use super::{Color, Image, file, srgb};
use crate::error::Error;

pub(crate) const MAX_IMAGE_BYTES: u64 = 512 << 20;

impl Image {
    /// Reads a PNG, JPEG or TGA file as sRGB, turned as its EXIF data says.
    #[cfg(not(web))]
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        file::read(path, MAX_IMAGE_BYTES)
            .map_err(|error| error.to_string())
            .and_then(|bytes| Self::from_file_content(&bytes))
            .map_err(|cause| Error::Image { path: path.into(), cause })
    }

    /// The content of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let (mut png, [width, height]) = (Vec::new(), self.size());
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
    #[cfg(not(web))]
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

    /// The pixels hold the file's four channels as they are stored.
    pub(crate) fn channels_of_file(bytes: &[u8]) -> Result<Self, String> {
        let image = decode(bytes, MAX_PIXELS)?.into_rgba16();
        let pixels = image.pixels().map(|pixel| pixel.0.map(|x| f32::from(x) / 65_535.0));
        Ok(Self::from_pixels([image.width(), image.height()], pixels))
    }

    pub(crate) fn from_file_content(bytes: &[u8]) -> Result<Self, String> {
        let image = decode(bytes, MAX_PIXELS)?;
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
}

/// The pixels of a PNG, JPEG or TGA file, turned as its EXIF data says, or why they can't be had.
pub(crate) fn decode(bytes: &[u8], max_pixels: u64) -> Result<DynamicImage, String> {
    let signed = [ImageFormat::Png, ImageFormat::Jpeg];
    let format = image::guess_format(bytes).ok().filter(|format| signed.contains(format));
    // TGA has no signature, so it is whatever is left.
    let reader = ImageReader::with_format(Cursor::new(bytes), format.unwrap_or(ImageFormat::Tga));
    let mut decoder = reader.into_decoder().map_err(|error| match format {
        Some(_) => error.to_string(),
        None => "expected a PNG, JPEG or TGA image".into(),
    })?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > max_pixels {
        return Err(format!("expected at most {max_pixels} pixels, found {width} by {height}"));
    }
    Image::check_size([width, height]).map_err(|error| error.to_string())?;
    // Viewers show a picture whose EXIF data is broken as it is stored.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder).map_err(|error| error.to_string())?;
    image.apply_orientation(orientation);
    Ok(image)
}
