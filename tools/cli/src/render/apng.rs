//! An animated PNG.

use std::io::BufWriter;
use std::path::Path;

use motes_preview::Draft;

use super::reel::Reel;
use crate::Result;

pub fn write(path: &Path, mut reel: Reel) -> Result {
    let (mut file, [width, height]) = (BufWriter::new(Draft::new(path)?), reel.size());
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.set_animated(reel.span.frames, 0)?;
    encoder.set_frame_delay(100, (reel.span.rate * 100.0).round() as u16)?;
    let mut writer = encoder.write_header()?;
    reel.play(|_, image| Ok(writer.write_image_data(image.to_srgb8().as_flattened())?))?;
    writer.finish()?;
    Ok(file.into_inner()?.publish()?)
}
