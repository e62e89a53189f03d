//! What is sorted, and the right answer.

/// Depths, as the bits of an `f32`, each with the index of its particle.
#[derive(PartialEq)]
pub struct Pairs {
    pub keys: Vec<u32>,
    pub indices: Vec<u32>,
}

impl Pairs {
    /// Depths from 10 to 50 metres. The `kernels` benchmark of motes sorts the very same ones.
    pub fn random_depths(count: u32) -> Self {
        let mut state: u32 = 1;
        let next_key = |_| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let depth = 10.0 + (state >> 8) as f32 / 16_777_216.0 * 40.0;
            depth.to_bits()
        };
        Self { keys: (0..count).map(next_key).collect(), indices: (0..count).collect() }
    }

    pub fn stably_sorted(&self) -> Self {
        let mut pairs: Vec<_> = self.keys.iter().zip(&self.indices).collect();
        pairs.sort_by_key(|&(key, _)| key);
        let (keys, indices) = pairs.into_iter().unzip();
        Self { keys, indices }
    }
}
