//! Comparing the back ends' particles, as they are stored and as they are shown.
//!
//! Both follow one plan, so a particle's id decides its slot in both.

use glam::{Vec3, Vec4};

use super::report::{Findings, Values};
use super::{Check, Mismatch, Report, Tolerance};
use crate::ParticleId;
use crate::reference::readback::inspect::inspect;
use crate::reference::view::present::{Slot, Stage};
use crate::scene::World;
use crate::shared::*;

/// Compares the GPU's particles, which it holds, with the reference's.
pub(super) struct Checker<'a> {
    pub world: &'a World,
    pub stored: Stage<'a>,
    pub shown: &'a [Inspection],
    pub tolerance: &'a Tolerance,
}

/// One particle of one back end.
#[derive(Clone, Copy)]
struct Specimen {
    stored: ParticleState,
    shown: Option<Inspection>,
}

/// The magnitudes that differences are measured against. None of them is zero.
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
    fn integers(&self) -> [(&'static str, u32); 9] {
        let particle = self.stored;
        [
            ("alive", self.shown.is_some().into()),
            ("birth tick", particle.born),
            ("lifetime in ticks", particle.lifetime),
            ("age in ticks", self.shown.map_or(0, |shown| shown.age)),
            ("scale at birth", particle.size_phase >> 16),
            ("collisions", self.stored.history.impacts),
            ("age at death in ticks", particle.history.death),
            ("place in its burst", particle.rank.first),
            ("burst", particle.rank.burst),
        ]
    }

    /// The emitter's phase at birth is a rounded float, which hardware may round the other way.
    fn phase(&self) -> u32 {
        self.stored.size_phase & 0xffff
    }

    /// Returns each vector with its name and scale. The long run compares only the first.
    fn floats(&self, scales: Scales) -> [(&'static str, Vec4, f32); 17] {
        let (shown, particle) = (self.shown.unwrap_or_default(), self.stored);
        [
            ("position", shown.position.extend(0.0), scales.extent),
            ("velocity", shown.velocity.extend(0.0), scales.speed),
            ("size", Vec4::X * shown.size, scales.size),
            ("color", shown.color, scales.color),
            ("orientation", shown.orientation, 1.0),
            ("stored position", particle.position.extend(0.0), scales.extent),
            ("stored velocity", particle.velocity.extend(0.0), scales.speed),
            ("last move", particle.moved.extend(0.0), scales.extent),
            ("spin", particle.spin.extend(0.0), scales.spin),
            ("last impact", particle.impact.position.extend(0.0), scales.extent),
            ("rebound", particle.impact.rebound.extend(0.0), scales.speed),
            ("first velocity", particle.velocities.start.extend(0.0), scales.speed),
            ("last velocity", particle.velocities.end.extend(0.0), scales.speed),
            ("heading", particle.heading.extend(0.0), 1.0),
            ("roll", particle.roll.extend(0.0).extend(0.0), 1.0),
            ("course axes", particle.course_axes, 1.0),
            ("attachment", particle.attachment.point.extend(0.0), scales.extent),
        ]
    }

    /// Whether the two are equal to the bit, except in what WGSL leaves to the driver: the sign of
    /// a zero, and whether subnormal numbers, such as the end of a velocity's decay, become zero.
    fn is_same_as(&self, other: &Self) -> bool {
        let floats = || self.floats(Scales::MIN).into_iter().zip(other.floats(Scales::MIN));
        (self.stored, self.shown) == (other.stored, other.shown)
            || (self.integers(), self.phase()) == (other.integers(), other.phase())
                && floats().all(|((_, a, _), (_, b, _))| a.abs_diff_eq(b, 1e-30))
    }
}

impl Scales {
    const MIN: Self = Self { extent: 1e-6, speed: 1e-6, size: 1e-6, color: 1e-6, spin: 1e-6 };

    fn of(specimens: impl Iterator<Item = Specimen>) -> Self {
        let (mut scales, mut low, mut high) = (Self::MIN, Vec3::ZERO, Vec3::ZERO);
        for Specimen { stored, shown } in specimens {
            scales.spin = scales.spin.max(stored.spin.length());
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

impl Checker<'_> {
    pub fn compare(&self, reference: &Stage, check: Check, report: &mut Report) {
        let at = |stage: &Stage, slot, shown| Specimen { stored: stage.particle(slot), shown };
        let expected = |slot| at(reference, slot, inspect(reference, slot));
        let actual = |slot: Slot| at(&self.stored, slot, self.shown[slot.listed].if_alive());
        report.steps = self.world.latest_step();
        let is_particle = |slot: &Slot| {
            !reference.params(*slot).material.flags.intersects(MaterialFlags::TRAIL)
                && self.shown[slot.listed].if_alive().is_some()
        };
        report.particles = reference.slots().filter(is_particle).count() as u64;
        let owners = self.world.owners(reference.list);
        let without_twin = self.world.without_twin(reference.list);
        let uncompared = owners.iter().zip(&without_twin).filter(|&(_, &lacks)| lacks);
        report.uncompared.extend(uncompared.map(|(owner, _)| owner.emitter.to_string()));
        let slots = || reference.slots().filter(|slot| !without_twin[slot.job]);
        if slots().all(|slot| expected(slot).is_same_as(&actual(slot))) {
            return;
        }
        report.bit_exact = false;

        let scales = Scales::of(slots().map(expected));
        let is_long_run = check == Check::LongRun;
        let Tolerance { long_run, single_step, .. } = *self.tolerance;
        let allowed = if is_long_run { long_run } else { single_step };
        let mut findings = Findings::default();
        for slot in slots() {
            let (expected, actual) = (expected(slot), actual(slot));
            let mismatch = |name: &str, values: Values| Mismatch {
                particle: Some(ParticleId::of(reference, &owners, slot)),
                ..Mismatch::new(check, self.world.latest_step(), name, values)
            };
            // Floats decide, to within a few ticks, when children are born and collisions kill.
            let emitter = reference.job(slot).emitter;
            let is_exact = reference.params(slot).schedule.slots_per_parent == 0
                && !emitter.attributes.contains(Attributes::HISTORY)
                && !emitter.features.contains(Features::CUSTOM_BIRTH);
            let leeway = |name: &str| {
                let is_rounded = name.contains("tick") || name == "scale at birth";
                if is_exact || !is_rounded { 0 } else { self.tolerance.ticks }
            };
            let mut numbers = expected.integers().into_iter().zip(actual.integers());
            let differs = |&((name, a), (_, b)): &((&str, u32), (_, u32))| {
                (a.wrapping_sub(b) as i32).unsigned_abs() > leeway(name)
            };
            let phases = [expected, actual].map(|specimen| ("emitter phase", specimen.phase()));
            let is_off_phase = phases[0].1.abs_diff(phases[1].1) > 1 + leeway("tick");
            let difference = numbers.find(differs).or(is_off_phase.then_some(phases.into()));
            if let Some(((name, a), (_, b))) = difference {
                match is_exact {
                    true => findings.fault(|| mismatch(name, [&a, &b])),
                    false => findings.stray(|| mismatch(name, [&a, &b])),
                }
                continue;
            }
            let floats = expected.floats(scales).into_iter().zip(actual.floats(scales));
            for ((name, a, scale), (_, b, _)) in floats {
                let error = error(a, b, scale);
                if is_long_run {
                    report.position_error = report.position_error.max(error);
                }
                if error > allowed {
                    let [a, b] = [&a, &b].map(|value| components(name, value.as_ref()));
                    findings.stray(|| mismatch(name, [&a, &b]));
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
        "color" | "orientation" | "course axes" => all,
        _ => &all[..3],
    }
}

/// The distance between two values as a share of `scale`. It is infinite if either is NaN.
pub(super) fn error(expected: Vec4, actual: Vec4, scale: f32) -> f32 {
    let error = expected.distance(actual) / scale;
    if error.is_nan() { f32::INFINITY } else { error }
}
