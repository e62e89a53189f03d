//! Comparing the back ends' particles, as they are stored and as they are shown.
//!
//! Both follow one plan, so a particle's id decides its slot in both.

use std::fmt::Debug;

use glam::{Vec3, Vec4};

use super::report::Findings;
use super::{Check, Mismatch, Report, Tolerance};
use crate::ParticleId;
use crate::program::features::{FEATURE_CUSTOM_BIRTH, FEATURE_HISTORY};
use crate::program::look::LOOK_TRAIL;
use crate::reference::inspect::{Inspection, inspect};
use crate::reference::mote::Mote;
use crate::reference::present::{Slot, Stage};
use crate::scene::World;

/// Holds the GPU's particles.
pub(super) struct Judge<'a> {
    pub world: &'a World,
    pub stored: Stage<'a>,
    pub shown: &'a [Inspection],
    pub tolerance: &'a Tolerance,
}

/// One particle of one back end.
#[derive(Clone, Copy)]
struct Specimen {
    stored: Mote,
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
    spin: f32,
}

impl Specimen {
    fn whole_numbers(&self) -> [(&'static str, u32); 9] {
        let Mote { particle, extra, history, .. } = self.stored;
        [
            ("alive", self.shown.is_some().into()),
            ("birth tick", particle.born),
            ("lifetime in ticks", particle.lifetime),
            ("age in ticks", self.shown.map_or(0, |shown| shown.age)),
            ("scale at birth", particle.birth >> 16),
            ("collisions", self.stored.impacts()),
            ("age at death in ticks", history.death),
            ("place in its burst", extra.rank.first),
            ("burst", extra.rank.burst),
        ]
    }

    /// A rounded float, which hardware may round the other way.
    fn phase(&self) -> u32 {
        self.stored.particle.birth & 0xffff
    }

    /// Each with its name and its scale. The long run compares only the first.
    fn floats(&self, scales: Scales) -> [(&'static str, Vec4, f32); 11] {
        let (shown, Mote { particle, extra, history, .. }) =
            (self.shown.unwrap_or_default(), self.stored);
        [
            ("position", shown.position.extend(0.0), scales.extent),
            ("velocity", shown.velocity.extend(0.0), scales.speed),
            ("size", Vec4::X * shown.size, scales.size),
            ("color", shown.color, scales.color),
            ("orientation", shown.orientation, 1.0),
            ("stored position", particle.position.extend(0.0), scales.extent),
            ("stored velocity", particle.velocity.extend(0.0), scales.speed),
            ("last move", particle.moved.extend(0.0), scales.extent),
            ("spin", extra.spin.extend(0.0), scales.spin),
            ("last impact", history.impact.extend(0.0), scales.extent),
            ("rebound", history.rebound.extend(0.0), scales.speed),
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
    const LEAST: Self = Self { extent: 1e-6, speed: 1e-6, size: 1e-6, color: 1e-6, spin: 1e-6 };

    fn of(specimens: impl Iterator<Item = Specimen>) -> Self {
        let (mut scales, mut low, mut high) = (Self::LEAST, Vec3::ZERO, Vec3::ZERO);
        for Specimen { stored: Mote { particle: stored, extra, .. }, shown } in specimens {
            scales.spin = scales.spin.max(extra.spin.length());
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
        let expected =
            |slot: Slot| Specimen { stored: reference.mote(slot), shown: inspect(reference, slot) };
        let actual = |slot: Slot| Specimen {
            stored: self.stored.mote(slot),
            shown: self.shown[slot.listed].if_alive(),
        };
        report.steps = self.world.latest_step();
        let is_particle = |slot: &Slot| {
            reference.emitter(*slot).material.looks & LOOK_TRAIL == 0
                && self.shown[slot.listed].if_alive().is_some()
        };
        report.particles = reference.slots().filter(is_particle).count() as u64;
        let (owners, without_twin) =
            (self.world.owners(reference.list), self.world.without_twin(reference.list));
        let uncompared = owners.iter().zip(&without_twin).filter(|&(_, &lacks)| lacks);
        report.uncompared.extend(uncompared.map(|(owner, _)| owner.emitter.to_string()));
        let slots = || reference.slots().filter(|slot| !without_twin[slot.job]);
        if slots().all(|slot| expected(slot).is_same_as(&actual(slot))) {
            return;
        }
        report.bit_exact = false;

        let scales = Scales::of(slots().map(expected));
        let mut findings = Findings::default();
        for slot in slots() {
            let (expected, actual) = (expected(slot), actual(slot));
            let mismatch = |attribute: &str, expected: &dyn Debug, actual: &dyn Debug| Mismatch {
                check,
                step: self.world.latest_step(),
                particle: Some(ParticleId::of(reference, &owners, slot)),
                attribute: attribute.into(),
                expected: format!("{expected:?}"),
                actual: format!("{actual:?}"),
            };
            // Floats decide when children are born and when collisions kill, to within a few ticks.
            let is_exact = reference.emitter(slot).litter.group == 0
                && reference.job(slot).stream.features & (FEATURE_HISTORY | FEATURE_CUSTOM_BIRTH)
                    == 0;
            let leeway = |name: &str| {
                let is_rounded = name.contains("tick") || name == "scale at birth";
                if is_exact || !is_rounded { 0 } else { self.tolerance.ticks }
            };
            let mut numbers = expected.whole_numbers().into_iter().zip(actual.whole_numbers());
            let differs = |&((name, a), (_, b)): &((&str, u32), (_, u32))| {
                (a.wrapping_sub(b) as i32).unsigned_abs() > leeway(name)
            };
            let phases = [expected, actual].map(|specimen| ("emitter phase", specimen.phase()));
            let is_off_phase = phases[0].1.abs_diff(phases[1].1) > 1 + leeway("tick");
            if let Some(((name, a), (_, b))) =
                numbers.find(differs).or(is_off_phase.then_some(phases.into()))
            {
                match is_exact {
                    true => findings.fault(|| mismatch(name, &a, &b)),
                    false => findings.stray(|| mismatch(name, &a, &b)),
                }
                continue;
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
        findings.conclude(slots().count(), self.tolerance, report);
    }
}

fn components<'a>(name: &str, all: &'a [f32; 4]) -> &'a [f32] {
    match name {
        "size" => &all[..1],
        "color" | "orientation" => all,
        _ => &all[..3],
    }
}

/// Infinite where either is not a number.
pub(super) fn error(expected: Vec4, actual: Vec4, scale: f32) -> f32 {
    let error = expected.distance(actual) / scale;
    if error.is_nan() { f32::INFINITY } else { error }
}
