//! A sub-emitter's slots. Each parent owns a group of them, from when it can first have children
//! until all of those must be dead. The host knows both times, so no count comes back from the GPU.

use std::collections::VecDeque;
use std::ops::Range;

use super::{Commons, Outcome, Step, Stream};
use crate::effect::Trigger;
use crate::program::Brood;
use crate::program::features::FEATURE_CARRIED;
use crate::program::records::{Kin, StepJob};
use crate::reference::mote::NEVER;
use crate::scene::notes::Surroundings;
use crate::scene::plan::Kernel;
use crate::scene::pool::Pool;
use crate::scene::ring::Ring;

#[derive(Clone, Default)]
pub(in crate::scene) struct Link {
    /// A parent's serial number, and that of the first slot of its group.
    pub(super) origins: (u64, u64),
    /// The parents before these serial numbers have been seen, and are to have slots.
    seen: u64,
    opened: u64,
    /// When those before a serial number are to have them.
    waiting: VecDeque<(i64, u64)>,
    /// The slots before these have been given their time to go, and counted if they were lost.
    expiring: u64,
    counted: u64,
}

impl Link {
    /// From now on, for the parents that there are already too.
    pub fn joining(parents: &Ring, own: &Ring) -> Self {
        let (parents, first) = (parents.stored(), own.stored().end);
        Self {
            origins: (parents.start, first),
            seen: parents.end,
            opened: parents.end,
            ..Self::default()
        }
    }

    /// For when the parents' lifetimes may have changed.
    pub fn stop_waiting(&mut self) {
        self.waiting.clear();
        self.opened = self.seen;
    }

    fn first_slot_of(&self, parent: u64, brood: &Brood) -> u64 {
        self.origins.1 + parent.saturating_sub(self.origins.0) * brood.group
    }

    /// Returns the first slot that is new, and how many the budget had no room for.
    fn open(
        &mut self,
        ring: &mut Ring,
        parents: &Ring,
        brood: &Brood,
        ticks: (i64, i64),
        pool: &mut Pool,
    ) -> (u64, u64) {
        let parents = parents.stored();
        if parents.end > std::mem::replace(&mut self.seen, parents.end) {
            self.waiting.push_back((ticks.0 + brood.earliest, parents.end));
        }
        while let Some(&(_, end)) = self.waiting.front().filter(|&&(due, _)| due <= ticks.1) {
            self.opened = end;
            self.waiting.pop_front();
        }
        let orphaned = self.first_slot_of(parents.start, brood);
        // Once the budget has left it so far behind that its next slots would be for events that
        // are over, it would never catch up. It empties, and goes on with the newest parents.
        ring.skip_to(orphaned.max(self.counted), pool);
        let (fresh, wanted) = (ring.stored().end, self.first_slot_of(self.opened, brood));
        let is_left_behind = fresh < self.counted && (is_prompt(brood) || fresh <= orphaned);
        if !is_left_behind {
            ring.extend_to(wanted, pool);
        }
        let lost = wanted.saturating_sub(ring.stored().end.max(self.counted));
        self.counted = self.counted.max(wanted);

        let (done, tick) = match is_prompt(brood) {
            true => (ring.stored().end, ticks.1),
            false => (ring.stored().end.min(orphaned), ticks.0),
        };
        if done > std::mem::replace(&mut self.expiring, done).max(ring.stored().start) {
            ring.expire_before(done, tick + brood.lasts);
        }
        (fresh, lost)
    }
}

/// Whether the event is in the very step in which the parent gets its slot.
fn is_prompt(brood: &Brood) -> bool {
    brood.trigger == Trigger::Birth && brood.depth == 1
}

impl Stream {
    /// For a job of these serial numbers: the offset of its first slot's parent, which may have
    /// wrapped, and that slot's place in its group.
    pub fn kinship(&self, serials: &Range<u64>, parents: Option<&Ring>) -> (u32, u32) {
        let origins = self.link.as_ref().map_or((0, self.old_group), |link| link.origins);
        let since_origin = Ring::base_of(serials) as i64 - origins.1 as i64;
        let group = i64::from(self.born_with.litter());
        let base = parents.map_or(0, |parents| Ring::base_of(&parents.stored()));
        let first_parent = origins.0 as i64 + since_origin.div_euclid(group) - base as i64;
        (first_parent as u32, since_origin.rem_euclid(group) as u32)
    }

    pub(super) fn spawn(&mut self, step: &Step, parent: &Self, commons: &mut Commons) -> Outcome {
        let (Some(link), Some(brood)) = (&mut self.link, &self.program.brood) else {
            return Outcome::default();
        };
        let (fresh, lost) =
            link.open(&mut self.ring, &parent.ring, brood, step.ticks, commons.pool);
        let stored = self.ring.stored();
        let first = if self.program.has(FEATURE_CARRIED) {
            stored.start
        } else if is_prompt(brood) {
            fresh
        } else {
            link.first_slot_of(parent.ring.stored().start, brood).min(fresh)
        };
        let serials = first.max(stored.start)..stored.end;
        if serials.is_empty() {
            return Outcome { lost, ..Outcome::default() };
        }

        let base = Ring::base_of(&serials);
        let (first_parent, skew) = self.kinship(&serials, Some(&parent.ring));
        let (key, stream) = (
            (brood.depth, Kernel::Spawn(self.program.births)),
            self.record_for(step, step.ticks.1),
        );
        let way_back = parent.way_back(step.motion).filter(|_| self.held.is_none());
        let parents = StepJob {
            stream: parent.record_for(step, step.ticks.1),
            notes: way_back.map_or(NEVER, |way| commons.plan.notes().push(&way)),
            ..StepJob::default()
        };
        let [_, pose] = self.birth_poses(step.motion, None);
        let kin = Kin {
            parent: commons.plan.add_parents(&parent.ring, parents),
            first_parent,
            skew,
            fresh: fresh.saturating_sub(base) as u32,
            speed: step.controls.speed,
            size: self.size_at_birth(&pose),
            size_per_parent: if stream.scale > 0.0 { stream.scale.recip() } else { 0.0 },
            parent_unit: parent.born_with.age_unit,
        };
        let own = Surroundings { alpha: 1.0, ..Surroundings::default() };
        let notes = self.note_births(&[pose; 2], own, step, commons);
        let job = StepJob { stream, kin, notes, ..StepJob::default() };
        let index = commons.plan.add_job(key, (&self.ring, serials.clone()), job);
        if brood.can_lose && !step.is_quiet {
            self.listen(index, (stream, &serials), step, commons);
        }
        Outcome { lost, ..Outcome::default() }
    }
}
