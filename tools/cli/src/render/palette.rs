//! Choosing a few colours to stand for many, by Wu's quantiser.

use glam::{DVec3, U8Vec3};
use quantette::deps::palette::Srgb;
use quantette::wu::{BinnerU8x3, WuU8x3};
use quantette::{PaletteCounts, PaletteSize};

/// Six bits of each channel.
const BINS: usize = 1 << 18;
/// The quantiser adds up the weights of all bins in a `u32`.
const MOST_WEIGHT: f64 = (u32::MAX as usize / BINS) as f64;

pub struct Histogram {
    /// The sum of each bin's colours, and their number.
    bins: Vec<(DVec3, f64)>,
    /// Boyer and Moore's vote: the colour that most pixels have, if one does, and its lead.
    majority: ([u8; 3], u64),
}

impl Default for Histogram {
    fn default() -> Self {
        Self { bins: vec![(DVec3::ZERO, 0.0); BINS], majority: ([0; 3], 0) }
    }
}

impl Histogram {
    pub fn add(&mut self, pixels: &[[u8; 4]]) {
        for &[r, g, b, _] in pixels {
            let color = [r, g, b];
            let bin =
                &mut self.bins[color.iter().fold(0, |bin, &x| bin << 6 | usize::from(x >> 2))];
            *bin = (bin.0 + U8Vec3::from(color).as_dvec3(), bin.1 + 1.0);
            self.majority = match self.majority {
                (leader, lead) if leader == color || lead == 0 => (color, lead + 1),
                (leader, lead) => (leader, lead - 1),
            };
        }
    }

    /// At most so many colours. A plain background is among them exactly, so it needs no dither.
    pub fn palette(&self, most: usize) -> Vec<[u8; 3]> {
        let entry = |&(sum, count): &(DVec3, f64)| {
            let mean: [u8; 3] = (sum / count).round().as_u8vec3().into();
            // By plain counts, a large backdrop would take the colours that small sparks need.
            (Srgb::from(mean), count.powf(0.6).min(MOST_WEIGHT).round() as u32)
        };
        let (colors, weights) = self.bins.iter().filter(|bin| bin.1 > 0.0).map(entry).unzip();
        let weighted = PaletteCounts::new(colors, weights).expect("the weights fit in a u32");
        let chosen = WuU8x3::run_palette_counts(&weighted, BinnerU8x3::<64, 64, 64>::new())
            .map(|wu| wu.palette(PaletteSize::from_usize_clamped(most - 1)));
        [self.majority.0].into_iter().chain(chosen.into_iter().flatten().map(Into::into)).collect()
    }
}
