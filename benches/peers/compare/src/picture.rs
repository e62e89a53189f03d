//! Whether two runs drew the same picture.
//!
//! Their random numbers differ, so pixels can't be compared. The light in large blocks can.

use anyhow::{Context, Result, ensure};
use image::RgbImage;

use crate::{repository::Repository, run::Run};

/// The side of a block in pixels: enough to average out where single particles land.
pub const BLOCK_SIZE: u32 = 40;
/// The largest [`difference`] between pictures that agree.
pub const BOUND: f64 = 0.10;

pub struct PictureCheck {
    pub name: &'static str,
    pub runs: [Run; 2],
}

impl PictureCheck {
    pub fn difference(&self, repository: &Repository) -> Result<f64> {
        let [first, second] = self.runs.map(|run| {
            let path = repository.picture(run);
            image::open(&path).with_context(|| format!("cannot read {}", path.display()))
        });
        // hanabi doesn't sort its smoke, which changes the hue but hardly the sum of the channels.
        let summed = if self.runs.contains(&Run::HanabiSmoke) { 3 } else { 1 };
        difference(&first?.into_rgb8(), &second?.into_rgb8(), summed).context(self.name)
    }
}

pub fn agree(difference: f64) -> bool {
    difference <= BOUND
}

/// The differences between blocks, summed, as a share of the brighter picture's light.
///
/// A picture that is a fifth dimmer scores 0.2, a black one 1, and one lit elsewhere up to 2.
/// So many channels are `summed` before they are compared.
fn difference(first: &RgbImage, second: &RgbImage, summed: usize) -> Result<f64> {
    ensure!(first.dimensions() == second.dimensions(), "the pictures differ in size");
    let (first, second) = (light_by_block(first), light_by_block(second));
    let light = f64::max(first.iter().sum(), second.iter().sum());
    ensure!(light > 0.0, "both pictures are black");
    let gaps: Vec<_> = first.iter().zip(&second).map(|(a, b)| a - b).collect();
    let mismatch: f64 = gaps.chunks(summed).map(|gaps| gaps.iter().sum::<f64>().abs()).sum();
    Ok(mismatch / light)
}

/// The linear light in each channel of each block.
fn light_by_block(picture: &RgbImage) -> Vec<f64> {
    let columns = picture.width().div_ceil(BLOCK_SIZE);
    let rows = picture.height().div_ceil(BLOCK_SIZE);
    let mut blocks = vec![[0.0; 3]; (columns * rows) as usize];
    for (x, y, pixel) in picture.enumerate_pixels() {
        let block = &mut blocks[(y / BLOCK_SIZE * columns + x / BLOCK_SIZE) as usize];
        for (light, channel) in block.iter_mut().zip(pixel.0) {
            *light += linear_from_srgb(channel);
        }
    }
    blocks.into_flattened()
}

fn linear_from_srgb(channel: u8) -> f64 {
    let encoded = f64::from(channel) / 255.0;
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;

    const ORANGE: [u8; 3] = [255, 200, 120];

    /// A disc of specks, at the size of the real pictures.
    fn plume(seed: u32, center_x: u32, color: [u8; 3]) -> RgbImage {
        let mut state = seed;
        RgbImage::from_fn(1280, 720, |x, y| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let inside = x.abs_diff(center_x).pow(2) + y.abs_diff(360).pow(2) < 170 * 170;
            Rgb(if inside && state > u32::MAX / 2 { color } else { [0; 3] })
        })
    }

    fn difference_from_plume(other: &RgbImage) -> f64 {
        difference(&plume(1, 640, ORANGE), other, 1).unwrap()
    }

    #[test]
    fn other_random_numbers_agree() {
        assert!(agree(difference_from_plume(&plume(2, 640, ORANGE))));
    }

    #[test]
    fn a_missing_plume_is_caught() {
        assert_eq!(difference_from_plume(&RgbImage::new(1280, 720)), 1.0);
    }

    #[test]
    fn a_plume_half_a_block_away_is_caught() {
        assert!(!agree(difference_from_plume(&plume(2, 660, ORANGE))));
    }

    #[test]
    fn a_plume_a_fifth_dimmer_is_caught() {
        let difference = difference_from_plume(&plume(1, 640, [231, 181, 108]));
        assert!((difference - 0.2).abs() < 0.01);
        assert!(!agree(difference));
    }

    #[test]
    fn another_color_is_caught() {
        assert!(!agree(difference_from_plume(&plume(1, 640, [120, 200, 255]))));
    }

    #[test]
    fn black_pictures_and_unequal_sizes_prove_nothing() {
        let black = RgbImage::new(80, 80);
        assert!(difference(&black, &black, 1).is_err());
        assert!(difference(&black, &plume(1, 640, ORANGE), 1).is_err());
    }
}
