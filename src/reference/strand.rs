//! The twin of `strand.wgsl`.

use super::present::{Slot, Stage};
use crate::program::features::FEATURE_REUSED;
use crate::program::look::LOOK_TRAIL;
use crate::program::records::DrawJob;
use crate::program::rows::ON_LIFE;

const MOST_SKIPPED: u32 = 7;

/// What a particle is joined to.
#[derive(Clone, Copy, PartialEq)]
pub enum Joint {
    Offset(u32),
    Origin,
}

pub struct Strand<'a> {
    stage: &'a Stage<'a>,
    job: usize,
    pub begin: u32,
    pub count: u32,
    /// If it is alive.
    pub parent: Option<Slot>,
    is_tied: bool,
    parent_age: u32,
}

fn rounded_up(age: u32, unit: f32, new_unit: f32) -> u32 {
    let converted = (age as f32 + 2.0) * (unit / new_unit) * 1.000001 + 2.0;
    if unit == new_unit { age } else { converted.min(4e9) as u32 }
}

impl<'a> Strand<'a> {
    pub fn of(stage: &'a Stage<'a>, slot: Slot) -> Self {
        let job = stage.job(slot);
        let (slots, is_tied) = (job.stream.slots, job.is_tied != 0);
        let whole = Self {
            stage,
            job: slot.job,
            begin: slots.begin,
            count: slots.end - slots.begin,
            parent: None,
            is_tied,
            parent_age: u32::MAX,
        };
        if job.litter == 0 {
            return whole;
        }
        let place = job.skew + slot.offset;
        let begin = slot.offset.wrapping_sub(place % job.litter);
        let mut strand = Self { begin, count: job.litter, is_tied: false, ..whole };
        let offset = job.first_parent.wrapping_add(place / job.litter);
        let parents = stage.list.jobs.get(job.parent as usize).map(|job| &job.stream);
        if let Some(parents) = parents.filter(|p| (p.slots.begin..p.slots.end).contains(&offset)) {
            let parent = stage.slot_at(job.parent as usize, offset);
            strand.parent = stage.age_at(parent).map(|_| parent);
            strand.is_tied = is_tied && strand.parent.is_some();
            let [unit, own_unit] = [parents, &job.stream].map(|stream| stream.clock.unit_seconds);
            strand.parent_age = rounded_up(stage.shown_age(parent), unit, own_unit);
        }
        strand
    }

    fn job(&self) -> &DrawJob {
        &self.stage.list.jobs[self.job]
    }

    pub fn slot(&self, offset: u32) -> Slot {
        self.stage.slot_at(self.job, offset)
    }

    fn raw_age(&self, offset: u32) -> u32 {
        self.stage.shown_age(self.slot(offset))
    }

    fn is_newest(&self, offset: u32) -> bool {
        self.job().litter != 0
            || offset + 1 == self.begin + self.count
            || self.raw_age(offset + 1) >= 1 << 31
    }

    pub fn neighbour(&self, offset: u32, is_younger: bool) -> Option<Joint> {
        let emitter = self.stage.emitter(self.slot(offset));
        let (longest_gap, own_age) = (emitter.look.longest_gap, self.raw_age(offset));
        let is_orphan = own_age > self.parent_age;
        if is_orphan && emitter.material.looks & LOOK_TRAIL != 0 {
            return None;
        }
        let (mut place, mut has_wrapped) = (offset.wrapping_sub(self.begin), false);
        for _ in 0..=MOST_SKIPPED {
            place = place.wrapping_add_signed(if is_younger { 1 } else { -1 });
            if place >= self.count {
                if self.job().stream.features & FEATURE_REUSED == 0 {
                    break;
                }
                (place, has_wrapped) = (if is_younger { 0 } else { self.count - 1 }, true);
            }
            let other = self.begin.wrapping_add(place);
            if let Some(age) = self.stage.age_at(self.slot(other)) {
                let gap =
                    if is_younger { own_age.wrapping_sub(age) } else { age.wrapping_sub(own_age) };
                if gap as i32 >= has_wrapped.into() && (age > self.parent_age) == is_orphan {
                    return (gap <= longest_gap).then_some(Joint::Offset(other));
                }
                break;
            }
        }
        let is_tied = self.is_tied && is_younger && !is_orphan;
        (is_tied && own_age <= longest_gap && self.is_newest(offset)).then_some(Joint::Origin)
    }

    /// Of its two ends: the oldest, then the newest.
    pub fn ages(&self) -> [u32; 2] {
        let job = self.job();
        let emitter = self.stage.tables.emitter_of(&job.stream);
        let longest = match emitter.look.trail_length {
            0 => emitter.birth.lifetime + emitter.birth.lifetime_span,
            length => length,
        };
        if job.litter == 0 {
            let newest = Some(self.raw_age(self.begin + self.count - 1));
            let newest = newest.filter(|&age| !self.is_tied && age < 1 << 31).unwrap_or(0);
            return [self.raw_age(self.begin).min(longest), newest];
        }
        if emitter.litter.trigger != ON_LIFE {
            return [0; 2];
        }
        let oldest = self.parent.map_or(longest, |parent| {
            let units =
                self.stage.job(parent).stream.clock.unit_seconds / job.stream.clock.unit_seconds;
            (self.stage.shown_age(parent) as f32 * units).min(longest as f32) as u32
        });
        [oldest, 0]
    }
}
