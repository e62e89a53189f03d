//! An archive as text for a link's fragment: its ZIP file in base64url.
//!
//! Anyone can send a link and a click opens it, so it is held to far less than a file that the user picks.

use std::io::Cursor;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use image::{ImageFormat, ImageReader};

use crate::zip_file::damaged;
use crate::{Archive, Error};

/// With room for the page's address, this is within what every browser takes.
pub const MAX_LINK_LENGTH: usize = 60_000;
const MAX_BYTES: u64 = 4 << 20;
/// An image is compressed too, and each of its pixels takes 16 bytes once it is read.
const MAX_PIXELS: u64 = 2048 * 2048;

fn too_long() -> Error {
    Error::Limit(format!("{MAX_LINK_LENGTH} characters"))
}

impl Archive {
    /// It fails for all that [`from_link`](Self::from_link) would refuse.
    pub fn to_link(&self) -> Result<String, Error> {
        let tidy = self.tidied();
        // Packing a large file would take seconds, and be in vain.
        if tidy.files.values().map(|it| it.len() as u64).sum::<u64>() > MAX_BYTES {
            return Err(too_long());
        }
        let link = URL_SAFE_NO_PAD.encode(tidy.to_zip()?);
        Self::from_link(&link).map(|_| link)
    }

    /// Reads a link, which may have caught the punctuation of the sentence that it stood in.
    pub fn from_link(link: &str) -> Result<Self, Error> {
        let link =
            link.trim_end_matches(|it: char| !it.is_ascii_alphanumeric() && !"-_".contains(it));
        if link.len() > MAX_LINK_LENGTH {
            return Err(too_long());
        }
        let zip = URL_SAFE_NO_PAD.decode(link).map_err(|_| damaged("it is not base64"))?;
        let archive = Self::from_zip_within(&zip, MAX_BYTES)?;
        if archive.files.values().filter_map(|it| pixels_of(it)).sum::<u64>() > MAX_PIXELS {
            return Err(Error::Limit(format!("{MAX_PIXELS} pixels in all its images")));
        }
        Ok(archive)
    }
}

/// The library tells an image by its content, and takes what has no signature for TGA.
fn pixels_of(content: &[u8]) -> Option<u64> {
    let format = image::guess_format(content).unwrap_or(ImageFormat::Tga);
    let (width, height) =
        ImageReader::with_format(Cursor::new(content), format).into_dimensions().ok()?;
    Some(u64::from(width) * u64::from(height))
}
