//! Ordered dither between the two colours of a palette that mix best.
//!
//! Error diffusion was the alternative. In an animation its grain crawls, and compresses badly.

use glam::{U8Vec3, Vec3};

const CACHE_BITS: u32 = 18;
/// How much the grain of a mixture counts against it, beside the error of its mean.
const GRAIN: f32 = 0.03;
/// A colour that is further off than this, in levels, shows as specks even in a small share.
const SPECK: f32 = 18.0;

pub struct Dither {
    colors: Vec<Vec3>,
    /// The mixtures of recent colours, by a hash.
    cache: Vec<Option<([u8; 3], Mixture)>>,
}

#[derive(Clone, Copy)]
struct Mixture {
    indices: [u8; 2],
    /// How many of 64 pixels take the second.
    share: u8,
}

impl Dither {
    pub fn new(palette: &[[u8; 3]]) -> Self {
        let colors = palette.iter().map(|&color| U8Vec3::from(color).as_vec3()).collect();
        Self { colors, cache: vec![None; 1 << CACHE_BITS] }
    }

    pub fn indices(&mut self, pixels: &[[u8; 4]], width: usize) -> Vec<u8> {
        let index = |(at, &[r, g, b, _]): (usize, &[u8; 4])| {
            let Mixture { indices, share } = self.cached([r, g, b]);
            indices[usize::from(bayer(at % width, at / width) < share)]
        };
        pixels.iter().enumerate().map(index).collect()
    }

    fn cached(&mut self, color @ [r, g, b]: [u8; 3]) -> Mixture {
        let hash = u32::from_le_bytes([r, g, b, 0]).wrapping_mul(0x9e37_79b1) >> (32 - CACHE_BITS);
        let known = self.cache[hash as usize].filter(|entry| entry.0 == color);
        let entry = known.unwrap_or_else(|| (color, self.mixture(U8Vec3::from(color).as_vec3())));
        self.cache[hash as usize] = Some(entry);
        entry.1
    }

    fn mixture(&self, wanted: Vec3) -> Mixture {
        let first = nearest(&self.colors, wanted);
        let error = wanted - self.colors[first];
        let mut best = (error.length_squared(), first, 0.0);
        let reach = SPECK.max(2.5 * error.length());
        for (second, &color) in self.colors.iter().enumerate() {
            let step = color - self.colors[first];
            if step.length_squared() > reach * reach {
                continue;
            }
            let share = (error.dot(step) / step.length_squared().max(1.0)).clamp(0.0, 1.0);
            let grain = share * (1.0 - share) * step.length_squared();
            let cost = (error - step * share).length_squared() + GRAIN * grain;
            if cost < best.0 {
                best = (cost, second, share);
            }
        }
        Mixture { indices: [first as u8, best.1 as u8], share: (best.2 * 64.0).round() as u8 }
    }
}

fn nearest(colors: &[Vec3], wanted: Vec3) -> usize {
    // Floats that aren't negative are in the order of their bits.
    let distance = |&index: &usize| colors[index].distance_squared(wanted).to_bits();
    (0..colors.len()).min_by_key(distance).unwrap_or(0)
}

/// A pixel's rank among 8 by 8.
fn bayer(x: usize, y: usize) -> u8 {
    (0..3).fold(0, |rank, bit| rank << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1)) as u8
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::palette::Histogram;

    #[test]
    fn few_colours_keep_the_means_of_a_ramp_and_leave_the_background_plain() {
        let color = |x: usize| match (x / 8) as u8 {
            step @ 0..64 => [100 + 2 * step, 40 + step, 30, 255],
            _ => [17, 18, 35, 255],
        };
        let (width, mut histogram) = (1600, Histogram::default());
        let pixels: Vec<_> = (0..8 * width).map(|at| color(at % width)).collect();
        histogram.add(&pixels);
        let palette = histogram.palette(20);
        assert_eq!(palette.len(), 20);
        let indices = Dither::new(&palette).indices(&pixels, width);
        let block = |x: usize| (0..64).map(move |at| at / 8 * width + x + at % 8);
        // The ends of the ramp lie beyond the outermost colours.
        for x in (5 * 8..59 * 8).step_by(8) {
            let red: f32 = block(x).map(|at| f32::from(palette[indices[at] as usize][0])).sum();
            assert!((red / 64.0 - f32::from(color(x)[0])).abs() < 0.6, "{red} at {x}");
        }
        assert!(block(800).all(|at| palette[indices[at] as usize] == [17, 18, 35]));
    }
}
