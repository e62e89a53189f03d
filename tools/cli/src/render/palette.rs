//! Choosing a few colours to stand for many: split the widest cluster, then settle by k-means.

use glam::{DVec3, U8Vec3, Vec3};

/// Six bits of each channel.
const BINS: usize = 1 << 18;
const SETTLING_ROUNDS: usize = 4;

pub struct Histogram {
    /// The sum of each bin's colours, and their number.
    bins: Vec<(DVec3, f64)>,
    /// Boyer and Moore's vote: the colour that most pixels have, if one does, and its lead.
    majority: ([u8; 3], u64),
}

/// A colour and its weight.
type Shade = (Vec3, f32);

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
        // By their plain numbers, a large backdrop would take the colours that small sparks need.
        let shade =
            |&(sum, count): &(DVec3, f64)| ((sum / count).as_vec3(), count.powf(0.6) as f32);
        let shades: Vec<Shade> = self.bins.iter().filter(|bin| bin.1 > 0.0).map(shade).collect();
        let mut colors = split(shades.clone(), most - 1);
        for _ in 0..SETTLING_ROUNDS {
            let mut clusters = vec![Vec::new(); colors.len()];
            shades.iter().for_each(|&shade| clusters[nearest(&colors, shade.0)].push(shade));
            colors = clusters.iter().filter(|it| !it.is_empty()).map(|it| mean(it)).collect();
        }
        let bytes = colors.iter().map(|color| color.round().as_u8vec3().into());
        [self.majority.0].into_iter().chain(bytes).collect()
    }
}

pub fn nearest(colors: &[Vec3], wanted: Vec3) -> usize {
    // Floats that aren't negative are in the order of their bits.
    let distance = |&index: &usize| colors[index].distance_squared(wanted).to_bits();
    (0..colors.len()).min_by_key(distance).unwrap_or(0)
}

fn split(shades: Vec<Shade>, most: usize) -> Vec<Vec3> {
    let measured = |shades: Vec<Shade>| {
        let middle = mean(&shades);
        let spread: Vec3 = shades.iter().map(|it| (it.0 - middle).powf(2.0) * it.1).sum();
        (spread, middle, shades)
    };
    let mut clusters = vec![measured(shades)];
    while clusters.len() < most {
        clusters.sort_by(|a, b| a.0.element_sum().total_cmp(&b.0.element_sum()));
        let Some((spread, middle, shades)) = clusters.last() else { break };
        let axis = spread.max_position();
        let (low, high): (Vec<_>, Vec<_>) = shades.iter().partition(|it| it.0[axis] < middle[axis]);
        if low.is_empty() || high.is_empty() {
            break;
        }
        clusters.pop();
        clusters.extend([low, high].map(measured));
    }
    clusters.into_iter().map(|(_, middle, _)| middle).collect()
}

fn mean(shades: &[Shade]) -> Vec3 {
    let weight: f32 = shades.iter().map(|shade| shade.1).sum();
    shades.iter().map(|shade| shade.0 * shade.1).sum::<Vec3>() / weight
}
