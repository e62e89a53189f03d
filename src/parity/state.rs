//! Comparing two pools, particle by particle.
//!
//! Both back ends follow one plan, so a particle's id decides its slot in both.

use std::fmt::Debug;

use glam::Vec3;

use super::report::Findings;
use super::{Check, Mismatch, Report, Tolerance};
use crate::Cpu;
use crate::headless::ParticleId;
use crate::program::records::Particle;
use crate::reference::present::Slot;
use crate::scene::{DrawList, World};

pub(super) struct Judge<'a> {
    world: &'a World,
    list: DrawList,
    actual: &'a Cpu,
    tolerance: &'a Tolerance,
}

impl<'a> Judge<'a> {
    pub fn new(world: &'a World, actual: &'a Cpu, tolerance: &'a Tolerance) -> Self {
        Self { world, list: world.list_all(), actual, tolerance }
    }

    pub fn compare(&self, expected: &Cpu, check: Check, report: &mut Report) {
        let stage = expected.stage(&self.list);
        let pair = |slot: Slot| (slot, &expected.pool[slot.in_pool], &self.actual.pool[slot.in_pool]);
        let pairs = || stage.slots().map(pair);
        let is_alive = |particle: &Particle| particle.age < particle.lifetime;
        report.steps = self.world.latest_step();
        report.particles = pairs().filter(|(_, _, actual)| is_alive(actual)).count() as u64;
        // As numbers, for the sign of a zero is left to the driver.
        if pairs().all(|(_, expected, actual)| expected == actual) {
            return;
        }
        report.bit_exact = false;

        let (extent, top_speed) = scales(pairs().map(|(_, expected, _)| expected));
        let is_single = check == Check::SingleStep;
        let allowed = if is_single { self.tolerance.single_step } else { self.tolerance.long_run };
        let mut findings = Findings::default();
        for (slot, expected, actual) in pairs() {
            let mismatch = |attribute: &str, expected: &dyn Debug, actual: &dyn Debug| Mismatch {
                check,
                step: self.world.latest_step(),
                particle: Some(ParticleId::of(&self.world.sources(None), slot)),
                attribute: attribute.into(),
                expected: format!("{expected:?}"),
                actual: format!("{actual:?}"),
            };
            if is_alive(expected) != is_alive(actual) {
                findings.fault(|| mismatch("alive", &is_alive(expected), &is_alive(actual)));
            }
            for (name, of) in WHOLE_NUMBERS.into_iter().filter(|(_, of)| of(expected) != of(actual)) {
                findings.fault(|| mismatch(name, &of(expected), &of(actual)));
            }
            // The phase is a rounded float, which hardware may round the other way.
            let [expected_phase, phase] = [expected, actual].map(|particle| particle.birth & 0xffff);
            if expected_phase.abs_diff(phase) > 1 {
                findings.fault(|| mismatch("emitter phase", &expected_phase, &phase));
            }
            let vectors = [
                ("position", expected.position, actual.position, extent),
                ("velocity", expected.velocity, actual.velocity, top_speed),
                ("last move", expected.moved, actual.moved, extent),
            ];
            let compared = &vectors[..if is_single { 3 } else { 1 }];
            if let Some((name, a, b, _)) = compared.iter().find(|&&(_, a, b, scale)| error(a, b, scale) > allowed) {
                findings.stray(|| mismatch(name, &a.to_array(), &b.to_array()));
            }
            if !is_single {
                report.position_error = report.position_error.max(error(expected.position, actual.position, extent));
            }
        }
        findings.conclude(pairs().count(), self.tolerance, report);
    }
}

type Reader = fn(&Particle) -> u32;

const WHOLE_NUMBERS: [(&str, Reader); 3] = [
    ("age in ticks", |particle| particle.age),
    ("lifetime in ticks", |particle| particle.lifetime),
    ("scale at birth", |particle| particle.birth >> 16),
];

/// Infinite where either is not a number.
pub(super) fn error(expected: Vec3, actual: Vec3, scale: f32) -> f32 {
    let error = expected.distance(actual) / scale;
    if error.is_nan() { f32::INFINITY } else { error }
}

/// The effect's extent, which is the diagonal of the box around its particles and its anchor, and
/// the greatest speed. Neither is zero.
fn scales<'a>(particles: impl Iterator<Item = &'a Particle>) -> (f32, f32) {
    let (mut low, mut high, mut speed) = (Vec3::ZERO, Vec3::ZERO, 1e-6f32);
    for particle in particles {
        (low, high) = (low.min(particle.position), high.max(particle.position));
        speed = speed.max(particle.velocity.length());
    }
    (low.distance(high).max(1e-6), speed)
}
