//! The twin of `view/ribbon.wesl`.

use super::present::{Slot, Stage, shown_lifespan};
use crate::shared::*;

const MAX_SKIPPED: u32 = 7;

/// What a particle is joined to.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    Offset(u32),
    Origin,
}

pub struct Ribbon<'a> {
    pub stage: &'a Stage<'a>,
    job: usize,
    pub begin: u32,
    pub count: u32,
    /// The parent's slot, if the parent is alive.
    pub parent: Option<Slot>,
    is_tied: bool,
    parent_age: u32,
    pub params: RibbonParams,
}

fn convert_age(age: u32, unit: f32, new_unit: f32) -> u32 {
    let converted = (age as f32 + 2.0) * (unit / new_unit) * 1.000001 + 2.0;
    if unit == new_unit { age } else { converted.min(4e9) as u32 }
}

impl<'a> Ribbon<'a> {
    pub fn of(stage: &'a Stage<'a>, slot: Slot) -> Self {
        let mut ribbon = Self::uncapped(stage, slot);
        if ribbon.job().slots_per_parent == 0 || ribbon.parent.is_some() {
            ribbon.params.longest = ribbon.params.longest.min(ribbon.params.capped);
        }
        ribbon
    }

    fn uncapped(stage: &'a Stage<'a>, slot: Slot) -> Self {
        let job = stage.job(slot);
        let (Slots { begin, end, .. }, is_tied) = (job.emitter.slots, job.is_tied != 0);
        let (count, parent_age) = (end - begin, NEVER);
        let params = load_record(stage.list.data.words(), job.ribbon);
        let whole =
            Self { stage, job: slot.job, begin, count, parent: None, is_tied, parent_age, params };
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

    fn teleports_within(&self, age: u32) -> usize {
        let times = (self.job().ribbon + word_count::<RibbonParams>()) as usize;
        let times: &[u32] = bytemuck::cast_slice(&self.stage.list.data.words()[times..]);
        times[..self.params.teleports as usize].partition_point(|&time| time <= age)
    }

    pub fn point_lifespan(&self, slot: Slot) -> u32 {
        let mut lingering = self.stage.particle(slot);
        lingering.history.death = lingering.history.death.saturating_add(self.params.interval);
        shown_lifespan(self.stage.job(slot), &lingering)
    }

    /// Returns `None` unless the particle is a point of the ribbon.
    pub fn age_at(&self, offset: u32) -> Option<u32> {
        let slots = self.stage.job(self.slot(self.begin)).emitter.slots;
        let slot = (slots.begin..slots.end).contains(&offset).then(|| self.slot(offset))?;
        Some(self.stage.shown_age(slot)).filter(|&age| age < self.point_lifespan(slot))
    }

    pub fn neighbour(&self, offset: u32, is_younger: bool) -> Option<Link> {
        let params = self.stage.params(self.slot(offset));
        let (longest_gap, own_age) = (params.render.longest_gap, self.shown_age(offset));
        let is_orphan = own_age > self.parent_age;
        if is_orphan && params.material.flags.intersects(MaterialFlags::TRAIL) {
            return None;
        }
        let (mut place, mut has_wrapped) = (offset.wrapping_sub(self.begin), false);
        let teleports = self.teleports_within(own_age);
        for _ in 0..=MAX_SKIPPED {
            place = place.wrapping_add_signed(if is_younger { 1 } else { -1 });
            if place >= self.count {
                if !self.job().emitter.features.intersects(Features::SLOT_REUSE) {
                    break;
                }
                (place, has_wrapped) = (if is_younger { 0 } else { self.count - 1 }, true);
            }
            let other = self.begin.wrapping_add(place);
            if let Some(age) = self.age_at(other) {
                let (older, younger) = if is_younger { (own_age, age) } else { (age, own_age) };
                let gap = older.wrapping_sub(younger);
                if gap as i32 >= has_wrapped.into() && (age > self.parent_age) == is_orphan {
                    let is_joined = gap <= longest_gap && self.teleports_within(age) == teleports;
                    return is_joined.then_some(Link::Offset(other));
                }
                break;
            }
        }
        let is_tied = self.is_tied && is_younger && !is_orphan && teleports == 0;
        (is_tied && own_age <= longest_gap && self.is_newest(offset)).then_some(Link::Origin)
    }

    fn is_in_use(&self, offset: u32) -> bool {
        (self.job().emitter.slots.begin..self.job().emitter.slots.end).contains(&offset)
    }

    fn ends(&self) -> [u32; 2] {
        [self.begin, self.begin.wrapping_add(self.count - 1)]
    }

    /// The ages of the ribbon's oldest end and of its newest.
    pub fn easing_time(&self, gap: u32) -> u32 {
        let points = self.params.longest as f32 / gap.max(1) as f32;
        let flags = self.stage.tables.params_of(&self.job().emitter).material.flags;
        let is_whole = points >= 3.5 || flags.intersects(MaterialFlags::TRAIL);
        if is_whole { gap } else { (gap as f32 * (points * points / 12.25)) as u32 }
    }

    pub fn ages(&self, own_age: u32) -> [u32; 2] {
        let (job, RibbonParams { longest, interval, to_origin, .. }) = (self.job(), self.params);
        let [first, last] =
            self.ends().map(|end| if self.is_in_use(end) { self.shown_age(end) } else { NEVER });
        let easing = self.easing_time(interval);
        let (oldest, newest) = (longest.saturating_sub(easing), easing * (1 - to_origin));
        if job.slots_per_parent == 0 {
            let is_open = self.is_tied || last >= 1 << 31;
            return [first.min(oldest), if is_open { newest } else { last.max(newest) }];
        }
        if self.stage.tables.params_of(&job.emitter).schedule.trigger != ON_LIFE {
            return [0; 2];
        }
        let first = if last > first && last < 1 << 31 { NEVER } else { first };
        let of_parent = if own_age > self.parent_age { NEVER } else { self.parent_age };
        [first.min(oldest).min(of_parent), newest]
    }

    pub fn in_order_of_birth(&self, offset: u32) -> u32 {
        if !self.ends().into_iter().all(|end| self.is_in_use(end)) {
            return offset;
        }
        let age =
            |place| self.stage.particle(self.slot(self.begin + place)).age(&self.job().emitter);
        let (lap_age, mut oldest, mut count) = (age(0), 0, self.count);
        while count > 0 {
            let middle = oldest + count / 2;
            if age(middle) <= lap_age {
                (oldest, count) = (middle + 1, count - 1);
            }
            count /= 2;
        }
        self.begin + (offset - self.begin + oldest) % self.count
    }
}
