//! Comparing pictures by their worst region. A mean over all pixels would hide a missing spark.

use std::path::{Path, PathBuf};

use glam::Vec4;

use super::{Check, Mismatch};
use crate::assets::srgb;
use crate::{Error, Image};

/// A region's side in pixels.
const REGION: usize = 4;

/// Two pictures, and where they differ most.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    expected: Image,
    actual: Image,
    /// The greatest mean difference in one channel over any 4×4 pixels, in sRGB levels of 0 to 255.
    /// Above white, 1% more light counts as about one level.
    pub worst_region: f32,
    /// The top left pixel of that region.
    pub at: [u32; 2],
    /// How far each pixel may differ before that counts. It is empty if none may.
    leeway: Vec<Vec4>,
}

impl Comparison {
    /// Compares two pictures of one size.
    pub fn new(expected: Image, actual: Image) -> Result<Self, Error> {
        if expected.size() != actual.size() {
            let ([a, b], [c, d]) = (expected.size(), actual.size());
            let problem = format!("expected {a}x{b} pixels, found {c}x{d}");
            return Err(Error::argument("image", problem));
        }
        let differences: Vec<_> = differences(&expected, &actual).collect();
        let [width, height] = expected.size().map(|side| side as usize);
        let (across, down) = (REGION.min(width), REGION.min(height));
        let (mut worst_region, mut at) = (0.0, [0; 2]);
        for top in 0..=height - down {
            for left in 0..=width - across {
                let rows = (top..top + down).map(|y| &differences[y * width + left..][..across]);
                let mean = rows.flatten().sum::<Vec4>().max_element() / (across * down) as f32;
                if mean > worst_region {
                    (worst_region, at) = (mean, [left as u32, top as u32]);
                }
            }
        }
        Ok(Self { expected, actual, worst_region, at, leeway: Vec::new() })
    }

    /// The picture that is taken to be right.
    pub fn expected(&self) -> &Image {
        &self.expected
    }

    /// The picture that is judged.
    pub fn actual(&self) -> &Image {
        &self.actual
    }

    /// Compares a picture with what was drawn on a target, which may be one of half floats.
    pub(super) fn on_target(
        mut expected: Image,
        mut actual: Image,
        leeway: Vec<Vec4>,
        is_coarse: bool,
    ) -> Result<Self, Error> {
        // A half float stops growing when what is added is under 1/2048 of it, and the compute
        // rasteriser's sums stop at 16,384. No screen shows more, so brighter light isn't compared.
        let brightest = if is_coarse { 1.0 } else { 16_384.0 };
        let pixels = expected.pixels_mut().iter_mut().chain(actual.pixels_mut());
        pixels.flatten().filter(|it| **it > brightest).for_each(|channel| *channel = brightest);
        Self::beyond(expected, actual, leeway)
    }

    fn beyond(expected: Image, actual: Image, leeway: Vec<Vec4>) -> Result<Self, Error> {
        let mut judged = actual.clone();
        for ((judged, &expected), &leeway) in
            judged.pixels_mut().iter_mut().zip(expected.pixels()).zip(&leeway)
        {
            let (expected, gap) =
                (Vec4::from(expected), Vec4::from(*judged) - Vec4::from(expected));
            *judged = Vec4::select(
                gap.abs().cmple(leeway),
                expected,
                Vec4::from(*judged) - leeway.copysign(gap),
            )
            .into();
        }
        Ok(Self { actual, leeway, ..Self::new(expected, judged)? })
    }

    /// Compares each of the two pictures with the golden PNG at `path`, after rounding it as saving
    /// would. Each pixel has the leeway that it had in this comparison.
    #[cfg(not(web))]
    pub fn to_golden(&self, path: impl AsRef<Path>) -> Result<[Self; 2], Error> {
        let golden = Image::open(path)?;
        let [expected, actual] = [&self.expected, &self.actual].map(|picture| {
            let rounded = Image::from_srgb8(picture.size(), picture.to_srgb8().into_iter());
            Self::beyond(golden.clone(), rounded, self.leeway.clone())
        });
        Ok([expected?, actual?])
    }

    /// A picture of the differences, amplified so that 16 levels show as full brightness.
    pub fn difference(&self) -> Image {
        let amplify = |levels: Vec4| {
            let shown = levels.truncate().max(glam::Vec3::splat(levels.w)) / 16.0;
            shown.map(|x| srgb::decode(x.min(1.0).into()) as f32).extend(1.0).into()
        };
        let pixels = differences(&self.expected, &self.actual).map(amplify);
        Image::from_pixels(self.expected.size(), pixels)
    }

    /// Writes `NAME.expected.png`, `NAME.actual.png` and `NAME.difference.png`. Returns the paths.
    #[cfg(not(web))]
    pub fn save(&self, directory: impl AsRef<Path>, name: &str) -> Result<[PathBuf; 3], Error> {
        let paths = ["expected", "actual", "difference"]
            .map(|kind| directory.as_ref().join(format!("{name}.{kind}.png")));
        let images = [&self.expected, &self.actual, &self.difference()];
        for (image, path) in images.into_iter().zip(&paths) {
            image.save(path)?;
        }
        Ok(paths)
    }

    pub(super) fn mismatch(&self, step: u64, tolerance: f32) -> Mismatch {
        Mismatch {
            check: Check::Image,
            step,
            particle: None,
            attribute: format!("the region at pixel {}, {}", self.at[0], self.at[1]),
            expected: format!("a difference of at most {tolerance} levels"),
            actual: format!("{:.2}", self.worst_region),
        }
    }
}

fn differences<'a>(a: &'a Image, b: &'a Image) -> impl Iterator<Item = Vec4> + 'a {
    a.pixels().iter().zip(b.pixels()).map(|(&a, &b)| {
        if a == b {
            return Vec4::ZERO;
        }
        let difference = (levels(a) - levels(b)).abs();
        Vec4::select(difference.is_nan_mask(), Vec4::splat(255.0), difference)
    })
}

fn levels([r, g, b, a]: [f32; 4]) -> Vec4 {
    /// The slope of the sRGB curve at white, where the logarithm takes over.
    const SLOPE: f32 = 1.055 / 2.4;
    let encode = |x: f32| {
        if x > 1.0 { 1.0 + SLOPE * x.ln() } else { srgb::encode(x.into()) as f32 }
    };
    Vec4::new(encode(r), encode(g), encode(b), a) * 255.0
}
