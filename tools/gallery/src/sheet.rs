//! Paints a grid of tiles, and packs it as a small PNG.

use glam::{Vec2, Vec3, Vec4};
use png::ColorType;

/// Fewer levels than a byte has halve the files, and filtering and overlap hide the steps.
const LEVELS: f32 = 63.0;

/// Colours in it are sRGB with straight alpha.
pub struct Sheet<T> {
    pub size: [u32; 2],
    pub pixels: Vec<T>,
}

impl<T: Copy> Sheet<T> {
    /// `paint` is given a tile's number and a point in it, from -1 to 1 with Y up.
    pub fn paint(tiles: [u32; 2], tile: [u32; 2], paint: impl Fn(u32, Vec2) -> T) -> Self {
        let size = [tiles[0] * tile[0], tiles[1] * tile[1]];
        let within =
            |pixel: u32, side: u32| ((pixel % side) as f32 + 0.5) / side as f32 * 2.0 - 1.0;
        let pixel = |index: u32| {
            let (x, y) = (index % size[0], index / size[0]);
            let point = Vec2::new(within(x, tile[0]), -within(y, tile[1]));
            paint(x / tile[0] + y / tile[1] * tiles[0], point)
        };
        Self { size, pixels: (0..size[0] * size[1]).map(pixel).collect() }
    }

    pub fn map<U>(&self, change: impl Fn(T) -> U) -> Sheet<U> {
        Sheet { size: self.size, pixels: self.pixels.iter().copied().map(change).collect() }
    }

    fn encode(&self, color: ColorType, bytes: &[u8], palette: &[[u8; 4]]) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.size[0], self.size[1]);
        encoder.set_color(color);
        if bytes.len() > self.pixels.len() * color.samples() {
            encoder.set_depth(png::BitDepth::Sixteen);
        }
        encoder.set_compression(png::Compression::Balanced);
        if color == ColorType::Indexed {
            encoder.set_palette(
                palette.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect::<Vec<_>>(),
            );
            encoder.set_trns(palette.iter().map(|entry| entry[3]).collect::<Vec<_>>());
        }
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(bytes));
        written.expect("there is a value for each pixel, and a Vec takes all that is written");
        file
    }
}

impl Sheet<f32> {
    /// White, with these values for alpha.
    pub fn to_mask(&self) -> Vec<u8> {
        let bytes = self.map(|alpha| [255, byte(alpha)]).pixels;
        self.encode(ColorType::GrayscaleAlpha, bytes.as_flattened(), &[])
    }

    /// Opaque greys, with all the levels of a byte.
    pub fn to_levels(&self) -> Vec<u8> {
        self.encode(ColorType::Grayscale, &self.map(byte).pixels, &[])
    }

    /// A mask in 16 bits, for a faint tail that bright colours would show as rings.
    pub fn to_deep_mask(&self) -> Vec<u8> {
        let bytes = self.map(|alpha| [u16::MAX, (alpha * 65_535.0) as u16].map(u16::to_be_bytes));
        self.encode(ColorType::GrayscaleAlpha, bytes.pixels.as_flattened().as_flattened(), &[])
    }

    /// The colours that `color` gives for these values from 0 to 1, at a byte a pixel.
    pub fn to_indexed(&self, color: impl Fn(f32) -> Vec4) -> Vec<u8> {
        let entry = |index: u8| color(f32::from(index) / LEVELS).to_array().map(byte);
        let palette: Vec<_> = (0..=LEVELS as u8).map(entry).collect();
        self.encode(ColorType::Indexed, &self.map(|x| level(x) as u8).pixels, &palette)
    }
}

impl Sheet<Vec2> {
    /// From -1 to 1, in red and green.
    pub fn to_vectors(&self) -> Vec<u8> {
        let bytes = self.map(|vector| (vector * 0.5 + 0.5).extend(0.0).to_array().map(byte)).pixels;
        self.encode(ColorType::Rgb, bytes.as_flattened(), &[])
    }

    /// Grey and alpha.
    pub fn to_grey(&self) -> Vec<u8> {
        let bytes = self.map(|pixel| pixel.to_array().map(coarse_byte)).pixels;
        self.encode(ColorType::GrayscaleAlpha, bytes.as_flattened(), &[])
    }
}

impl Sheet<Vec3> {
    pub fn to_normal_map(&self) -> Vec<u8> {
        let bytes = self.map(|normal| (normal * 0.5 + 0.5).to_array().map(coarse_byte)).pixels;
        self.encode(ColorType::Rgb, bytes.as_flattened(), &[])
    }
}

impl Sheet<Vec4> {
    pub fn to_color(&self) -> Vec<u8> {
        let bytes = self.map(|pixel| pixel.to_array().map(coarse_byte)).pixels;
        self.encode(ColorType::Rgba, bytes.as_flattened(), &[])
    }
}

fn level(value: f32) -> f32 {
    (value.clamp(0.0, 1.0) * LEVELS).round()
}

fn byte(value: f32) -> u8 {
    (value * 255.0).round() as u8
}

fn coarse_byte(value: f32) -> u8 {
    byte(level(value) / LEVELS)
}
