//! A sub-emitter's slots. Each parent owns a group of them, from when it can first have children
//! until all of those must be dead. The host knows both times, so no count comes back from the GPU.

use std::collections::VecDeque;

use super::{EmitterInstance, Step};
use crate::compile::SubEmitterLayout as Layout;
use crate::effect::Trigger;
use crate::scene::plan::Kernel;
use crate::scene::{Ring, Serials};
use crate::shared::*;

#[derive(Clone, Default)]
pub(crate) struct ParentSlots {
    /// A parent's serial number, and that of the first slot of its group.
    pub(super) origins: (u64, u64),
    /// The parents before these serial numbers have been seen, and are to have slots.
    seen: u64,
    opened: u64,
    /// Each entry is a tick, at which the parents before its serial number get their slots.
    waiting: VecDeque<(i64, u64)>,
    /// The slots before these serial numbers have an expiry, and have had their losses counted.
    expiring: u64,
    counted: u64,
}

impl ParentSlots {
    /// Links a sub-emitter to parents that are already playing, those alive now included.
    pub fn joining(parents: &Ring, own: &Ring) -> Self {
        let (parents, first) = (parents.stored(), own.stored().end);
        let origins = (parents.start, first);
        Self { origins, seen: parents.end, opened: parents.end, ..Self::default() }
    }

    /// Gives all waiting parents their slots, since their lifetimes may have changed.
    pub fn stop_waiting(&mut self) {
        self.waiting.clear();
        self.opened = self.seen;
    }

    fn first_slot_of(&self, parent: u64, layout: &Layout) -> u64 {
        self.origins.1 + parent.saturating_sub(self.origins.0) * layout.slots_per_parent
    }

    /// Makes slots for the parents that are due, and returns the first that is new.
    fn open(&mut self, ring: &mut Ring, parents: Serials, layout: &Layout, step: &mut Step) -> u64 {
        if parents.end > std::mem::replace(&mut self.seen, parents.end) {
            self.waiting.push_back((step.start + layout.earliest, parents.end));
        }
        while let Some(&(_, end)) = self.waiting.front().filter(|&&(due, _)| due <= step.end) {
            self.opened = end;
            self.waiting.pop_front();
        }
        let orphaned = self.first_slot_of(parents.start, layout);
        // Once the budget has left the ring so far behind that its next slots would be for events
        // that are over, it would never catch up. It empties, and goes on with the newest parents.
        ring.skip_to(orphaned.max(self.counted), step.context.pool);
        let (first_new, wanted) = (ring.stored().end, self.first_slot_of(self.opened, layout));
        let is_left_behind =
            first_new < self.counted && (is_prompt(layout) || first_new <= orphaned);
        if !is_left_behind {
            ring.extend_to(wanted, step.context.pool);
        }
        step.losses.births += wanted.saturating_sub(ring.stored().end.max(self.counted));
        self.counted = self.counted.max(wanted);

        let (done, tick) = match is_prompt(layout) {
            true => (ring.stored().end, step.end),
            false => (ring.stored().end.min(orphaned), step.start),
        };
        if done > std::mem::replace(&mut self.expiring, done).max(ring.stored().start) {
            ring.expire_before(done, tick + layout.lasts);
        }
        first_new
    }
}

/// Whether the event is in the very step in which the parent gets its slot.
fn is_prompt(layout: &Layout) -> bool {
    layout.trigger == Trigger::Birth && layout.depth == 1
}

impl EmitterInstance {
    /// Returns the offset of the parent of a job's first slot, which may have wrapped, and that
    /// slot's place in its group. The job is for these serial numbers.
    pub fn parent_link(&self, serials: &Serials, parents: Option<&Ring>) -> (u32, u32) {
        let origins = self.link.as_ref().map_or((0, self.group_origin), |link| link.origins);
        let since_origin = Ring::base_of(serials) as i64 - origins.1 as i64;
        let group = i64::from(self.born_with.slots_per_parent());
        let base = parents.map_or(0, |parents| Ring::base_of(&parents.stored()));
        let first_parent = origins.0 as i64 + since_origin.div_euclid(group) - base as i64;
        (first_parent as u32, since_origin.rem_euclid(group) as u32)
    }

    /// The most age units from the birth of a particle that is shown until the step's end at `tick`.
    pub fn greatest_age(&self, tick: i64) -> u32 {
        let longest = self.program.lifetimes.longest + self.extra_lifetime_at(tick);
        (self.born_with.units(longest) + i64::from(self.born_with.step_age)).min(1 << 31) as u32
    }

    pub(super) fn spawn(&mut self, step: &mut Step, parent: &Self) {
        let (Some(link), Some(layout)) = (&mut self.link, &self.program.sub_emitter) else {
            return;
        };
        let first_new = link.open(&mut self.ring, parent.ring.stored(), layout, step);
        let stored = self.ring.stored();
        let first = if self.program.has(Features::PARENT_MOTION) {
            stored.start
        } else if is_prompt(layout) {
            first_new
        } else {
            link.first_slot_of(parent.ring.stored().start, layout).min(first_new)
        };
        let serials = first.max(stored.start)..stored.end;
        if serials.is_empty() {
            return;
        }

        let base = Ring::base_of(&serials);
        let (first_parent, first_in_group) = self.parent_link(&serials, Some(&parent.ring));
        let emitter = self.job_at(step.end, step).emitter;
        let undo = parent.undo_carry(step.motion).filter(|_| self.held.is_none());
        let data = undo.map_or(NEVER, |undo| step.context.plan.data().push(&undo));
        let parents = StepJob { data, ..parent.job_at(step.end, step) };
        let [_, pose] = self.birth_poses(step.motion, None);
        let link = ParentLink {
            parent: step.context.plan.add_parents(&parent.ring, parents),
            first_parent,
            first_in_group,
            first_new: first_new.saturating_sub(base) as u32,
            speed: step.controls.speed,
            size: self.size_at_birth(&pose),
            size_per_parent: if emitter.scale > 0.0 { emitter.scale.recip() } else { 0.0 },
            parent_unit: parent.born_with.age_unit,
        };
        let own = Surroundings { alpha: 1.0, ..Surroundings::default() };
        let data = self.push_births(&[pose; 2], own, None, step);
        let job = StepJob { emitter, link, data, ..StepJob::default() };
        let order = (layout.depth, Kernel::Spawn(self.program.births));
        let index = step.context.plan.add_job(order, &self.ring, serials.clone(), job);
        if layout.can_lose {
            self.listen(index, emitter, &serials, step);
        }
    }
}
