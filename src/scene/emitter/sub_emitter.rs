//! A sub-emitter's births. Unless the GPU counts them, each parent owns a group of slots, from when
//! it can first have children until all of those must be dead.

use std::collections::VecDeque;

use super::window::children_within;
use super::{EmitterInstance, Step};
use crate::compile::{EmitterProgram, SubEmitterLayout as Layout};
use crate::effect::{Resolved, Trigger};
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
        // Which parents are stored depends on surveys, so the slots are numbered from the very first.
        let origins = (0, first);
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

    /// Makes slots for the parents that are due, and returns the first that can have a birth in this
    /// step, and the first that is new.
    fn open(
        &mut self,
        ring: &mut Ring,
        parents: &Ring,
        program: &EmitterProgram,
        layout: &Layout,
        step: &mut Step,
    ) -> (u64, u64) {
        let is_prompt =
            layout.trigger == Trigger::Birth && layout.depth == 1 && !program.has(Attributes::ID);
        let parents = parents.stored();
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
        let is_left_behind = first_new < self.counted && (is_prompt || first_new <= orphaned);
        if !is_left_behind {
            ring.extend_to(wanted, &mut step.supply());
        }
        step.losses.births += wanted.saturating_sub(ring.stored().end.max(self.counted));
        self.counted = self.counted.max(wanted);

        let (done, tick) = match is_prompt {
            true => (ring.stored().end, step.end),
            false => (ring.stored().end.min(orphaned), step.start),
        };
        if done > std::mem::replace(&mut self.expiring, done).max(ring.stored().start) {
            // A trail ends with its particle.
            ring.expire_before(done, tick + if program.is_trail() { 0 } else { layout.lasts });
        }
        let first = if is_prompt { first_new } else { orphaned.min(first_new) };
        (first, first_new)
    }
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

    /// The factor on its `chance` that the host knows.
    fn share_of_events(&self, step: &Step) -> f64 {
        let of_chance = Resolved::of(&self.program.settings.emission.chance.factor);
        self.driven().share(&step.conditions) * self.driven().factor(of_chance, step.end)
    }

    /// Opens a window for the children of this step's events, and has the GPU count those.
    fn count_children(
        &mut self,
        layout: &Layout,
        parent: &Self,
        step: &mut Step,
    ) -> Option<Counting> {
        let (parents, window) = (parent.ring.stored(), self.window.as_mut()?);
        let chance = &self.program.settings.emission.chance;
        let (cohort, chance) =
            (window.largest_cohort(&parents), chance.range[1] * chance.over_emitter.peak());
        // A collider that moves can meet all the parents at once.
        let may_move =
            !step.is_settled || parent.program.has(Features::OBSTACLES | Features::VIEW_COLLIDERS);
        let is_swept =
            may_move && layout.trigger != Trigger::Birth && parent.program.has(Attributes::HISTORY);
        let cohort = if is_swept { parents.end - parents.start } else { cohort };
        window.source = parents.start;
        let within =
            |parents, steps| children_within(layout, chance.min(1.0), cohort, parents, steps);
        let mut counting = Counting {
            purpose: COUNT_CHILDREN,
            row: self.row,
            key: self.key,
            // The kernel's own product must not come out greater.
            chance: (chance * self.share_of_events(step) * 1.0001) as f32,
            ..self.open_window(parents.clone(), layout.lasts, step, within)?
        };
        if !parents.is_empty() {
            parent.count(&mut counting, layout.depth - 1, step);
        }
        Some(counting)
    }

    /// Returns how its births are counted, if they are.
    pub(super) fn spawn(&mut self, step: &mut Step, parent: &Self) -> Option<Counting> {
        let program = self.program.clone();
        let (link, layout) = (self.link.as_mut()?, program.sub_emitter.as_ref()?);
        let (counted, (first, first_new)) = match layout.is_counted {
            true => (
                Some(self.count_children(layout, parent, step)?),
                (self.window.as_ref()?.first_unsure(), u64::MAX),
            ),
            false => (None, link.open(&mut self.ring, &parent.ring, &program, layout, step)),
        };
        let stored = self.ring.stored();
        let first = if program.has(Features::PARENT_MOTION) { stored.start } else { first };
        let serials = first.max(stored.start)..stored.end;
        if serials.is_empty() {
            return counted;
        }

        let base = Ring::base_of(&serials);
        let (first_parent, first_in_group) = self.parent_link(&serials, Some(&parent.ring));
        let emitter = self.job_at(step.end, step).emitter;
        let undo = parent.undo_carry(step.motion).filter(|_| self.held.is_none());
        let data = undo.map_or(NEVER, |undo| step.context.plan.data().push(&undo));
        let parents = StepJob { data, ..parent.job_at(step.end, step) };
        let [_, pose] = self.birth_poses(step.motion, None);
        let link = ParentLink {
            parent: step.context.plan.add_lookup(&parent.ring, parents),
            first_parent,
            first_in_group,
            first_new: first_new.saturating_sub(base).min(NEVER.into()) as u32,
            speed: step.conditions.speed,
            size: self.size_at_birth(&pose),
            size_per_parent: if emitter.scale > 0.0 { emitter.scale.recip() } else { 0.0 },
            parent_unit: parent.born_with.age_unit,
        };
        let own = Surroundings { alpha: 1.0, ..Surroundings::default() };
        let data = self.push_births(&[pose; 2], own, None, step);
        let counting = counted.map_or(0, |counting| step.context.plan.data().push(&counting));
        let share = self.share_of_events(step) as f32;
        let job = StepJob { emitter, link, data, counting, share, ..StepJob::default() };
        let order = (layout.depth, Kernel::Spawn(self.program.births));
        let index = step.context.plan.add_job(order, &self.ring, serials.clone(), job);
        if layout.can_lose {
            self.listen(index, emitter, &serials, step);
        }
        counted
    }
}
