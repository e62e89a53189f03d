//! Comparing the back ends' particles, as they are stored and as they are shown.
//!
//! Both follow one plan, so a particle's id decides its slot in both.

use std::collections::HashSet;

use glam::Vec4;

use super::report::Values;
use super::specimen::{Scales, Specimen, components, error};
use super::statistics::{Signs, Strays};
use super::{Check, Mismatch, Report, Tolerance};
use crate::ParticleId;
use crate::reference::readback::inspect::inspect;
use crate::reference::view::present::{Slot, Stage};
use crate::scene::World;
use crate::scene::reports::Owner;
use crate::shared::*;

/// Compares the GPU's particles, which it holds, with the reference's.
pub(super) struct Checker<'a> {
    pub world: &'a World,
    pub stored: Stage<'a>,
    pub shown: &'a [Inspection],
    pub owners: &'a [Owner],
    pub tolerance: &'a Tolerance,
}

/// The reference's particle in a slot, and the GPU's.
type Pair = (Slot, [Specimen; 2]);

impl Checker<'_> {
    /// Compares with the reference's steps from the GPU's previous state.
    pub fn compare_step(&self, reference: &Stage, strays: &mut Strays, report: &mut Report) {
        report.steps = self.world.latest_step();
        let is_particle = |slot: &Slot| {
            !reference.params(*slot).material.flags.intersects(MaterialFlags::TRAIL)
                && self.shown[slot.listed].if_alive().is_some()
        };
        report.particles = reference.slots().filter(is_particle).count() as u64;
        let unknown = self.owners.iter().zip(self.world.read_depth_texture(reference.list));
        report
            .uncompared
            .extend(unknown.filter(|it| it.1).map(|(owner, _)| owner.emitter.to_string()));

        let mut differing = self.differing(reference).peekable();
        let expected_strays = f64::from(self.tolerance.strays) * reference.slots().count() as f64;
        if differing.peek().is_none() {
            strays.add(0, expected_strays);
            return;
        }
        report.bit_exact = false;
        let (scales, have_twins) = (self.scales(reference), self.world.have_twins(reference.list));
        let (mut first, mut fates) = (None, HashSet::new());
        for pair in differing {
            let is_exact = self.tolerance.exact && !have_twins[pair.0.job];
            let Some(mismatch) = self.difference(&pair, scales, is_exact) else { continue };
            if is_exact || self.is_decided_by_integers(pair.0, &mismatch.attribute) {
                return report.note(|| mismatch);
            }
            fates.insert((pair.0.job, self.fate_of(&pair)));
            first.get_or_insert(mismatch);
        }
        let is_too_many = strays.add(fates.len(), expected_strays);
        if let Some(first) = first.filter(|_| is_too_many) {
            report.note(|| first);
        }
    }

    /// Compares with the reference's own run since the start.
    pub fn compare_run(&self, reference: &Stage, report: &mut Report) {
        let (extent, mut signs) = (self.scales(reference).extent, Signs::default());
        for pair @ (slot, specimens) in self.differing(reference) {
            let [a, b] = specimens.map(|it| it.shown.map(|shown| shown.position));
            let mut gap = Vec4::W * (f32::from(b.is_some()) - f32::from(a.is_some()));
            if let Some((a, b)) = a.zip(b) {
                gap = ((b - a) / extent).extend(0.0);
                report.position_error = report.position_error.max(error(gap, Vec4::ZERO, 1.0));
            }
            if gap.length() <= self.tolerance.long_run {
                continue;
            }
            let mismatch = || match a.zip(b) {
                Some((a, b)) => {
                    self.mismatch(Check::LongRun, slot, "position", [&a.to_array(), &b.to_array()])
                }
                None => self.mismatch(Check::LongRun, slot, "alive", [&a.is_some(), &b.is_some()]),
            };
            if self.tolerance.strays == 0.0 || gap.is_nan() {
                return report.note(mismatch);
            }
            let clear =
                gap.map(|x| if x.abs() > 0.5 * self.tolerance.long_run { x.signum() } else { 0.0 });
            signs.add(slot.job, self.fate_of(&pair), clear, mismatch);
        }
        if let Some(first) = signs.bias() {
            report.note(|| first);
        }
    }

    fn pairs<'b>(&'b self, reference: &'b Stage) -> impl Iterator<Item = Pair> + 'b {
        let is_unknown = self.world.read_depth_texture(reference.list);
        reference.slots().filter(move |slot| !is_unknown[slot.job]).map(|slot| {
            let expected =
                Specimen { stored: reference.particle(slot), shown: inspect(reference, slot) };
            let actual = Specimen {
                stored: self.stored.particle(slot),
                shown: self.shown[slot.listed].if_alive(),
            };
            (slot, [expected, actual])
        })
    }

    fn differing<'b>(&'b self, reference: &'b Stage) -> impl Iterator<Item = Pair> + 'b {
        self.pairs(reference).filter(|(_, [expected, actual])| !expected.is_same_as(actual))
    }

    fn scales(&self, reference: &Stage) -> Scales {
        Scales::of(self.pairs(reference).map(|(_, [expected, _])| expected))
    }

    /// The children of one parent share its fate, and so do particles that are in one place.
    fn fate_of(&self, &(slot, [expected, _]): &Pair) -> [u32; 3] {
        let serial = self.stored.job(slot).emitter.slots.first_serial.wrapping_add(slot.offset);
        match serial.checked_div(self.stored.params(slot).schedule.slots_per_parent) {
            Some(parent) => [parent; 3],
            None => expected.stored.position.to_array().map(f32::to_bits),
        }
    }

    /// Floats decide when children are born and collisions kill, and what an initialiser does.
    fn is_decided_by_integers(&self, slot: Slot, name: &str) -> bool {
        let emitter = &self.stored.job(slot).emitter;
        (name == "alive" || name.contains("tick") || name.contains("burst"))
            && self.stored.params(slot).schedule.slots_per_parent == 0
            && !emitter.attributes.contains(Attributes::HISTORY)
            && !emitter.features.contains(Features::CUSTOM_BIRTH)
    }

    /// The first number of a particle that is beyond its bound.
    fn difference(
        &self,
        &(slot, [expected, actual]): &Pair,
        scales: Scales,
        is_exact: bool,
    ) -> Option<Mismatch> {
        let mismatch =
            |name, values: Values| Some(self.mismatch(Check::SingleStep, slot, name, values));
        for ((name, a), (_, b)) in expected.integers().into_iter().zip(actual.integers()) {
            let leeway = match name {
                _ if is_exact || self.is_decided_by_integers(slot, name) => 0,
                "scale at birth" | "emitter phase" => 1 + self.tolerance.ticks,
                _ => self.tolerance.ticks * u32::from(name.contains("tick")),
            };
            if (a.wrapping_sub(b) as i32).unsigned_abs() > leeway {
                return mismatch(name, [&a, &b]);
            }
        }
        for ((name, a, scale), (_, b, _)) in
            expected.floats(scales).into_iter().zip(actual.floats(scales))
        {
            if if is_exact { a != b } else { error(a, b, scale) > self.tolerance.single_step } {
                return mismatch(
                    name,
                    [&components(name, a.as_ref()), &components(name, b.as_ref())],
                );
            }
        }
        is_exact.then(|| mismatch("stored state", [&expected.stored, &actual.stored])).flatten()
    }

    fn mismatch(&self, check: Check, slot: Slot, name: &str, values: Values) -> Mismatch {
        let particle = Some(ParticleId::of(&self.stored, self.owners, slot));
        Mismatch { particle, ..Mismatch::new(check, self.world.latest_step(), name, values) }
    }
}
