//! Comparing the back ends' particles, as they are stored and as they are shown.
//!
//! Both follow one plan, so a particle's id decides its slot in both.

use std::fmt::Debug;

use glam::{Vec3, Vec4};

use super::report::Findings;
use super::{Check, Mismatch, Report, Tolerance};
use crate::headless::ParticleId;
use crate::program::records::Particle;
use crate::reference::inspect::{Inspection, inspect};
use crate::reference::present::{Slot, Stage};
use crate::scene::World;

/// Holds the GPU's particles.
pub(super) struct Judge<'a> {
    pub world: &'a World,
    pub stored: &'a [Particle],
    pub shown: &'a [Inspection],
    pub tolerance: &'a Tolerance,
}

/// One particle of one back end.
#[derive(Clone, Copy)]
struct Specimen {
    stored: Particle,
    shown: Option<Inspection>,
}

/// What differences are measured against. None is zero.
#[derive(Clone, Copy)]
struct Scales {
    /// The diagonal of the box around the particles and their anchors.
    extent: f32,
    speed: f32,
    size: f32,
    color: f32,
}

impl Specimen {
    fn whole_numbers(&self) -> [(&'static str, u32); 5] {
        [
            ("alive", self.shown.is_some().into()),
            ("birth tick", self.stored.born),
            ("lifetime in ticks", self.stored.lifetime),
            ("age in ticks", self.shown.map_or(0, |shown| shown.age)),
            ("scale at birth", self.stored.birth >> 16),
        ]
    }

    /// A rounded float, which hardware may round the other way.
    fn phase(&self) -> u32 {
        self.stored.birth & 0xffff
    }

    /// Each with its name and its scale. The long run compares only the first.
    fn floats(&self, scales: Scales) -> [(&'static str, Vec4, f32); 7] {
        let shown = self.shown.unwrap_or_default();
        [
            ("position", shown.position.extend(0.0), scales.extent),
            ("velocity", shown.velocity.extend(0.0), scales.speed),
            ("size", Vec4::X * shown.size, scales.size),
            ("color", shown.color, scales.color),
            ("stored position", self.stored.position.extend(0.0), scales.extent),
            ("stored velocity", self.stored.velocity.extend(0.0), scales.speed),
            ("last move", self.stored.moved.extend(0.0), scales.extent),
        ]
    }

    /// To the bit, but for what WGSL leaves to the driver: the sign of a zero, and whether numbers
    /// too small for a normal float, such as the end of a velocity's decay, become zero.
    fn is_same_as(&self, other: &Self) -> bool {
        let floats = || self.floats(Scales::LEAST).into_iter().zip(other.floats(Scales::LEAST));
        (self.stored, self.shown) == (other.stored, other.shown)
            || (self.whole_numbers(), self.phase()) == (other.whole_numbers(), other.phase())
                && floats().all(|((_, a, _), (_, b, _))| a.abs_diff_eq(b, 1e-30))
    }
}

impl Scales {
    const LEAST: Self = Self { extent: 1e-6, speed: 1e-6, size: 1e-6, color: 1e-6 };

    fn of(specimens: impl Iterator<Item = Specimen>) -> Self {
        let (mut scales, mut low, mut high) = (Self::LEAST, Vec3::ZERO, Vec3::ZERO);
        for Specimen { stored, shown } in specimens {
            let shown = shown.unwrap_or_default();
            low = low.min(stored.position).min(shown.position);
            high = high.max(stored.position).max(shown.position);
            scales.speed = scales.speed.max(stored.velocity.length()).max(shown.velocity.length());
            scales.size = scales.size.max(shown.size);
            scales.color = scales.color.max(shown.color.max_element());
        }
        Self { extent: low.distance(high).max(scales.extent), ..scales }
    }
}

impl Judge<'_> {
    pub fn compare(&self, reference: &Stage, check: Check, report: &mut Report) {
        let expected = |slot: Slot| Specimen {
            stored: reference.pool[slot.in_pool],
            shown: inspect(reference, slot),
        };
        let actual = |slot: Slot| Specimen {
            stored: self.stored[slot.in_pool],
            shown: self.shown[slot.listed].if_alive(),
        };
        report.steps = self.world.latest_step();
        report.particles = self.shown.iter().filter_map(|shown| shown.if_alive()).count() as u64;
        if reference.slots().all(|slot| expected(slot).is_same_as(&actual(slot))) {
            return;
        }
        report.bit_exact = false;

        let scales = Scales::of(reference.slots().map(expected));
        let mut findings = Findings::default();
        for slot in reference.slots() {
            let (expected, actual) = (expected(slot), actual(slot));
            let mismatch = |attribute: &str, expected: &dyn Debug, actual: &dyn Debug| Mismatch {
                check,
                step: self.world.latest_step(),
                particle: Some(ParticleId::of(&self.world.sources(None), slot)),
                attribute: attribute.into(),
                expected: format!("{expected:?}"),
                actual: format!("{actual:?}"),
            };
            for ((name, a), (_, b)) in
                expected.whole_numbers().into_iter().zip(actual.whole_numbers())
            {
                if a != b {
                    findings.fault(|| mismatch(name, &a, &b));
                }
            }
            if expected.phase().abs_diff(actual.phase()) > 1 {
                findings.fault(|| mismatch("emitter phase", &expected.phase(), &actual.phase()));
            }
            for ((name, a, scale), (_, b, _)) in
                expected.floats(scales).into_iter().zip(actual.floats(scales))
            {
                let (error, is_long_run) = (error(a, b, scale), check == Check::LongRun);
                let allowed =
                    if is_long_run { self.tolerance.long_run } else { self.tolerance.single_step };
                if is_long_run {
                    report.position_error = report.position_error.max(error);
                }
                if error > allowed {
                    findings.stray(|| {
                        mismatch(
                            name,
                            &components(name, &a.to_array()),
                            &components(name, &b.to_array()),
                        )
                    });
                }
                if is_long_run || error > allowed {
                    break;
                }
            }
        }
        findings.conclude(reference.slots().count(), self.tolerance, report);
    }
}

fn components<'a>(name: &str, all: &'a [f32; 4]) -> &'a [f32] {
    match name {
        "size" => &all[..1],
        "color" => all,
        _ => &all[..3],
    }
}

/// Infinite where either is not a number.
pub(super) fn error(expected: Vec4, actual: Vec4, scale: f32) -> f32 {
    let error = expected.distance(actual) / scale;
    if error.is_nan() { f32::INFINITY } else { error }
}
