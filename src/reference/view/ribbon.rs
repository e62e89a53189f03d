//! The twin of `view/ribbon.wesl`.

use super::present::{Slot, Stage};
use crate::shared::*;

const MAX_SKIPPED: u32 = 7;

/// What a particle is joined to.
#[derive(Clone, Copy, PartialEq)]
pub enum Joint {
    Offset(u32),
    Origin,
}

pub struct Ribbon<'a> {
    stage: &'a Stage<'a>,
    job: usize,
    pub begin: u32,
    pub count: u32,
    /// The parent's slot, if the parent is alive.
    pub parent: Option<Slot>,
    is_tied: bool,
    parent_age: u32,
}

fn convert_age(age: u32, unit: f32, new_unit: f32) -> u32 {
    let converted = (age as f32 + 2.0) * (unit / new_unit) * 1.000001 + 2.0;
    if unit == new_unit { age } else { converted.min(4e9) as u32 }
}

impl<'a> Ribbon<'a> {
    pub fn of(stage: &'a Stage<'a>, slot: Slot) -> Self {
        let job = stage.job(slot);
        let (Slots { begin, end, .. }, is_tied) = (job.emitter.slots, job.is_tied != 0);
        let (count, parent_age) = (end - begin, NEVER);
        let whole = Self { stage, job: slot.job, begin, count, parent: None, is_tied, parent_age };
        if job.slots_per_parent == 0 {
            return whole;
        }
        let place = job.first_in_group + slot.offset;
        let begin = slot.offset.wrapping_sub(place % job.slots_per_parent);
        let mut ribbon = Self { begin, count: job.slots_per_parent, is_tied: false, ..whole };
        let offset = job.first_parent.wrapping_add(place / job.slots_per_parent);
        let parents = stage.list.jobs.get(job.parent as usize).map(|job| &job.emitter);
        if let Some(parents) = parents.filter(|p| (p.slots.begin..p.slots.end).contains(&offset)) {
            let parent = stage.slot_at(job.parent as usize, offset);
            ribbon.parent = stage.age_at(parent).map(|_| parent);
            ribbon.is_tied = is_tied && ribbon.parent.is_some();
            let (unit, own_unit) = (parents.clock.unit_seconds, job.emitter.clock.unit_seconds);
            ribbon.parent_age = convert_age(stage.shown_age(parent), unit, own_unit);
        }
        ribbon
    }

    fn job(&self) -> &DrawJob {
        &self.stage.list.jobs[self.job]
    }

    pub fn slot(&self, offset: u32) -> Slot {
        self.stage.slot_at(self.job, offset)
    }

    fn shown_age(&self, offset: u32) -> u32 {
        self.stage.shown_age(self.slot(offset))
    }

    fn is_newest(&self, offset: u32) -> bool {
        self.job().slots_per_parent != 0
            || offset + 1 == self.begin + self.count
            || self.shown_age(offset + 1) >= 1 << 31
    }

    pub fn neighbour(&self, offset: u32, is_younger: bool) -> Option<Joint> {
        let params = self.stage.params(self.slot(offset));
        let (longest_gap, own_age) = (params.render.longest_gap, self.shown_age(offset));
        let is_orphan = own_age > self.parent_age;
        if is_orphan && params.material.flags.intersects(MaterialFlags::TRAIL) {
            return None;
        }
        let (mut place, mut has_wrapped) = (offset.wrapping_sub(self.begin), false);
        for _ in 0..=MAX_SKIPPED {
            place = place.wrapping_add_signed(if is_younger { 1 } else { -1 });
            if place >= self.count {
                if !self.job().emitter.features.intersects(Features::SLOT_REUSE) {
                    break;
                }
                (place, has_wrapped) = (if is_younger { 0 } else { self.count - 1 }, true);
            }
            let other = self.begin.wrapping_add(place);
            if let Some(age) = self.stage.age_at(self.slot(other)) {
                let (older, younger) = if is_younger { (own_age, age) } else { (age, own_age) };
                let gap = older.wrapping_sub(younger);
                if gap as i32 >= has_wrapped.into() && (age > self.parent_age) == is_orphan {
                    return (gap <= longest_gap).then_some(Joint::Offset(other));
                }
                break;
            }
        }
        let is_tied = self.is_tied && is_younger && !is_orphan;
        (is_tied && own_age <= longest_gap && self.is_newest(offset)).then_some(Joint::Origin)
    }

    /// The ages of the ribbon's oldest end and of its newest.
    pub fn ages(&self) -> [u32; 2] {
        let job = self.job();
        let params = self.stage.tables.params_of(&job.emitter);
        let longest = match params.render.trail_length {
            0 => params.birth.lifetime + params.birth.lifetime_span,
            length => length,
        };
        if job.slots_per_parent == 0 {
            let newest = Some(self.shown_age(self.begin + self.count - 1));
            let newest = newest.filter(|&age| !self.is_tied && age < 1 << 31).unwrap_or(0);
            return [self.shown_age(self.begin).min(longest), newest];
        }
        if params.schedule.trigger != ON_LIFE {
            return [0; 2];
        }
        let oldest = self.parent.map_or(longest, |parent| {
            let units =
                self.stage.job(parent).emitter.clock.unit_seconds / job.emitter.clock.unit_seconds;
            (self.stage.shown_age(parent) as f32 * units).min(longest as f32) as u32
        });
        [oldest, 0]
    }
}
