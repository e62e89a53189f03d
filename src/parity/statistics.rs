//! Judging particles whose arithmetic isn't exact.
//!
//! One last bit can send a particle the other way round a collider, so some stray in each step, and in
//! the long run any number may. Each bound here fails right results less than once in 10^9 times, if
//! the particles that it counts are independent.

use std::collections::{BTreeMap, HashSet};

use glam::Vec4;

use super::Mismatch;

/// The logarithm of 10^9.
const SURPRISE: f64 = 20.8;

/// The particles that have strayed within one frame, over all frames so far.
#[derive(Debug, Default)]
pub(super) struct Strays {
    found: usize,
    /// How many a right adapter may have on average.
    expected: f64,
}

impl Strays {
    /// Adds a frame, and says whether there are too many now, by Bernstein's inequality.
    pub fn add(&mut self, found: usize, expected: f64) -> bool {
        (self.found, self.expected) = (self.found + found, self.expected + expected);
        let third = SURPRISE / 3.0;
        let margin = third + (third * third + 2.0 * SURPRISE * self.expected).sqrt();
        self.found as f64 > if self.expected > 0.0 { self.expected + margin } else { 0.0 }
    }
}

/// Which way the GPU's particles have strayed in the long run. Rounding favours no side, so for each
/// emitter that is a fair coin along each axis, and so is which back end has lost a particle.
#[derive(Default)]
pub(super) struct Signs {
    /// For each job, the sum of the signs and how many there are, and the first particle of them.
    tallies: BTreeMap<usize, (Vec4, Vec4, Mismatch)>,
    counted: HashSet<(usize, [u32; 3])>,
}

impl Signs {
    /// Particles with the same `fate` stray together, and count as one.
    pub fn add(
        &mut self,
        job: usize,
        fate: [u32; 3],
        signs: Vec4,
        mismatch: impl FnOnce() -> Mismatch,
    ) {
        if self.counted.insert((job, fate)) {
            let (sum, count, _) =
                self.tallies.entry(job).or_insert_with(|| (Vec4::ZERO, Vec4::ZERO, mismatch()));
            (*sum, *count) = (*sum + signs, *count + signs.abs());
        }
    }

    /// A particle of an emitter whose signs are too one-sided, by Hoeffding's inequality.
    pub fn bias(self) -> Option<Mismatch> {
        let limit = 2.0 * (SURPRISE as f32 + std::f32::consts::LN_2);
        let mut tallies = self.tallies.into_values();
        tallies
            .find_map(|(sum, count, first)| (sum * sum).cmpgt(count * limit).any().then_some(first))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parity::Check;
    use crate::shared::random;

    #[test]
    fn strays_pass_at_their_share_and_fail_at_three_times_it() {
        let fails_at = |share: f32| {
            let mut strays = Strays::default();
            let found = |frame| (0..500).filter(|&it| random(frame, it) < share).count();
            (0..400).any(|frame| strays.add(found(frame), 0.5))
        };
        assert!(!fails_at(1e-3) && fails_at(3e-3));
        assert!(Strays::default().add(1, 0.0));
    }

    #[test]
    fn a_fair_coin_passes_and_a_loaded_one_fails_unless_it_is_tossed_once() {
        let is_biased = |share: f32, fates: u32| {
            let mut signs = Signs::default();
            for particle in 0..2000 {
                let sign = if random(particle, 1) < share { Vec4::Y } else { -Vec4::Y };
                signs.add(0, [particle % fates; 3], sign, || {
                    Mismatch::new(Check::LongRun, 0, "", [&0, &0])
                });
            }
            signs.bias().is_some()
        };
        assert!(!is_biased(0.5, 2000) && is_biased(0.6, 2000) && !is_biased(1.0, 1));
    }
}
