//! Where an emitter's ribbons are broken, and what else the host knows of them.

use std::ops::Range;

use glam::{DVec3, Vec3};

use super::EmitterInstance;
use crate::compile::{Flow, to_ticks};
use crate::effect::{Collider, Emitter, Follow, Overflow, Space, Trigger};
use crate::scene::{Instance, PassData};
use crate::shared::*;

impl Instance {
    /// Breaks the ribbons and trails that a jump of the instance would stretch along its way.
    pub fn break_ribbons(&mut self) {
        for index in 0..self.emitters.len() {
            let emitter = &self.emitters[index];
            let own = followed(&emitter.program.settings);
            match self.source_of(emitter).map(|parent| followed(parent) == own) {
                None if own != Some(Follow::default()) => self.emitters[index].break_ribbon(),
                Some(false) => self.emitters[index].note_teleport(self.stepped_to),
                _ => {}
            }
        }
    }

    /// The settings of the particles that an emitter's are born along the way of.
    fn source_of(&self, emitter: &EmitterInstance) -> Option<&Emitter> {
        let is_life = emitter.layout()?.trigger == Trigger::Life;
        self.parent_of(emitter).filter(|_| is_life).map(|(_, parent)| &parent.program.settings)
    }

    /// Adds an emitter's `RibbonParams` and its teleports to a view's data, and returns where.
    pub fn push_ribbon_params(&self, emitter: &EmitterInstance, data: &mut PassData) -> u32 {
        let (program, born_with) = (&emitter.program, &emitter.born_with);
        let units = |ticks: i64| born_with.units(ticks).clamp(0, i32::MAX.into()) as u32;
        let is_child = born_with.slots_per_parent() != 0;
        let interval = emitter.interval(if is_child { 1.0 } else { self.controls.rate.into() });
        let timing = &program.timing;
        let is_replaced = interval > 0
            && (timing.duration, timing.overflow) == (None, Overflow::ReplaceOldest)
            && (is_child || emitter.schedule.is_running());
        // Steps run ahead, so a point is replaced up to a step before its successor is shown.
        let capped =
            |count| units(interval.saturating_mul(count as i64)).saturating_sub(born_with.step_age);

        let own_box = loop_box(&program.settings);
        let parents_box = self.source_of(emitter).and_then(loop_box);
        let ages = emitter.teleports.iter().rev().map(|tick| units(self.clock - tick));
        let ages: Vec<_> = ages.collect();
        let at = data.push(&RibbonParams {
            wrap_size: own_box.or(parents_box).unwrap_or_default(),
            is_parent_wrapped: (own_box.is_none() && parents_box.is_some()).into(),
            interval: units(interval),
            longest: units(program.lifetimes.longest + emitter.extra_lifetime_at(self.clock)),
            capped: timing.max_count.filter(|_| is_replaced).map_or(NEVER, capped),
            to_origin: program.settings.ribbon.iter().any(|ribbon| ribbon.to_origin).into(),
            teleports: ages.len() as u32,
            ..RibbonParams::default()
        });
        data.push_numbers(ages.iter());
        at
    }
}

/// Which of their emitter's movements particles go with, if any.
fn followed(emitter: &Emitter) -> Option<Follow> {
    (emitter.space == Space::Local).then(|| emitter.follow.clone())
}

fn loop_box(emitter: &Emitter) -> Option<Vec3> {
    emitter.colliders.iter().rev().find_map(|collider| match collider {
        Collider::Loop(room) => Some(DVec3::from(room.size.0).as_vec3()),
        _ => None,
    })
}

impl EmitterInstance {
    /// Makes the next particle begin a new ribbon.
    fn break_ribbon(&mut self) {
        self.break_ribbon_at(self.ring.stored().end);
    }

    pub(super) fn break_ribbon_at(&mut self, serial: u64) {
        if self.program.style.has(MaterialFlags::RIBBON) && self.breaks.back() != Some(&serial) {
            let first = self.ring.stored().start;
            self.breaks.drain(..self.breaks.partition_point(|&earlier| earlier <= first));
            self.breaks.push_back(serial);
        }
    }

    fn note_teleport(&mut self, tick: i64) {
        if self.program.style.has(MaterialFlags::RIBBON) && self.teleports.back() != Some(&tick) {
            let step = i64::from(self.born_with.step_age * self.born_with.age_unit);
            let forgotten =
                tick - step - self.program.lifetimes.longest - self.extra_lifetime_at(tick);
            self.teleports.drain(..self.teleports.partition_point(|&earlier| earlier < forgotten));
            self.teleports.push_back(tick);
        }
    }

    /// The ticks between births at this multiple of the rate, or 0 if they aren't evenly spaced.
    fn interval(&self, multiplier: f64) -> i64 {
        let timing = &self.program.timing;
        match (&timing.flow, timing.duration) {
            (Flow::Rate { per_second, curve, per_metre: 0.0 }, _)
                if curve.is_empty() && per_second * multiplier > 0.0 =>
            {
                to_ticks((per_second * multiplier).recip().min(1e7))
            }
            (&Flow::Count([_, most]), Some([shortest, _])) => shortest / most.max(1),
            _ => 0,
        }
    }

    /// The runs of serial numbers that are joined, each with whether more are still to join it.
    pub fn ribbons(&self) -> impl Iterator<Item = (Range<u64>, bool)> {
        let Range { mut start, end } = self.ring.stored();
        let breaks = self.breaks.iter().map(move |&serial| (serial.min(end), false));
        let ends = breaks.chain([(end, self.schedule.is_running())]);
        let ribbons = ends.map(move |(end, is_open)| {
            let ribbon = start..end;
            start = start.max(end);
            (ribbon, is_open)
        });
        ribbons.filter(|(ribbon, _)| !ribbon.is_empty())
    }
}
