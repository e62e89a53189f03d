//! Planning the steps of all instances together.
//!
//! This goes in rounds, so that the number of dispatches doesn't grow with the number of instances,
//! and a page that one instance frees is not in use later in the plan than another takes it.

use std::cmp::Reverse;
use std::ops::Range;

use super::emitter::StepContext;
use super::world::Running;
use super::{Instance, MAX_PLAN_BYTES, Pool, Work, World};
use crate::shared::*;

/// What the steps of one update may add to the plan. A fast effect can ask for 1,500 steps a frame.
const MAX_CATCH_UP_BYTES: usize = 128 << 20;

/// Stands for as many steps as an instance is behind.
const ALL_STEPS: u32 = u32::MAX;

impl World {
    /// Plans the steps that instances are owed though no time has passed, such as a new one's first.
    pub fn plan_owed_steps(&mut self) {
        self.plan_steps(|_, _| {});
    }

    /// Has these instances catch up, sleepers too. Whatever reads their particles calls this first.
    pub fn wake_where(&mut self, is_wanted: impl Fn(&Instance) -> bool) {
        let update = self.updates;
        self.plan_heeding(|instance| {
            if is_wanted(instance) {
                instance.wake(update);
            }
            0
        });
    }

    /// Lets a command come after the seek of a fresh instance, whose steps may still be put off. One
    /// that hasn't been sought takes its first step only once it has had its commands.
    #[inline]
    pub(super) fn begin_seek(&mut self, index: usize) {
        let instance = &self.running.instances[index];
        if instance.is_fresh && instance.clock > 0 {
            self.plan_some(index..index + 1, |_| 0, |_, _| {});
        }
    }

    /// Has an instance take the steps that it has put off before the next update, along with others.
    #[inline]
    pub(super) fn wake_soon(&mut self, index: usize) {
        let instance = &mut self.running.instances[index];
        self.has_woken |= instance.has_backlog();
        instance.wake(self.updates);
    }

    /// Has it take them now, in rounds of its own.
    pub(super) fn wake_now(&mut self, index: usize) {
        self.wake_soon(index);
        if self.running.instances[index].has_backlog() {
            self.plan_some(index..index + 1, |_| 0, |_, _| {});
        }
    }

    /// Calls `begin` on each instance, and steps it up to its clock unless that can be put off.
    pub(super) fn plan_steps(&mut self, begin: impl FnMut(&mut Instance, &mut Pool)) {
        self.plan_some(0..self.running.instances.len(), |_| 0, begin);
    }

    /// `heed` says for each instance how many of its put-off steps to take.
    pub fn plan_heeding(&mut self, heed: impl FnMut(&mut Instance) -> u32) {
        self.plan_some(0..self.running.instances.len(), heed, |_, _| {});
    }

    fn plan_some(
        &mut self,
        range: Range<usize>,
        mut heed: impl FnMut(&mut Instance) -> u32,
        mut begin: impl FnMut(&mut Instance, &mut Pool),
    ) {
        let step_seconds = self.step_seconds();
        if let Some(tables) = self.library.rebuild(&mut self.running.instances, step_seconds) {
            self.plan.push(Work::Tables(tables));
            self.refill_grids();
        }
        let Running { instances, pool, gravity, wind, camera, losses, lowest_priority, .. } =
            &mut self.running;
        self.plan.expect_depth(camera.depth.as_ref());
        let (plan, events, queue) = (&mut self.plan, &mut self.new_events, &self.queue);
        let (gravity, wind, lowest_priority, admitted) =
            (*gravity, *wind, *lowest_priority, Vec::new());
        let context = &mut StepContext {
            pool,
            plan,
            events,
            queue,
            camera,
            losses,
            gravity,
            wind,
            lowest_priority,
            admitted,
            up: self.up,
        };

        let (mut due, mut expected) = (Vec::new(), 0);
        for (instance, index) in instances[range.clone()].iter_mut().zip(range) {
            if std::mem::take(&mut instance.is_fresh) {
                let is_seek = instance.clock > 0;
                let may_sleep = self.sleeps && instance.can_sleep() && (is_seek || self.is_watched);
                if is_seek || may_sleep {
                    instance.fall_behind(may_sleep || self.catch_up_steps.is_some());
                }
            }
            begin(instance, context.pool);
            instance.announce(context);
            let granted = heed(instance);
            let steps = if instance.is_deferred() { granted } else { ALL_STEPS };
            if steps > 0 && (instance.is_behind() || instance.has_backlog()) {
                due.push((index, steps, instance.controls.priority));
                expected += instance.expected_growth();
            }
        }
        // Those that may have to give up pages go last.
        due.sort_by_key(|&(.., priority)| Reverse(priority));
        context.pool.expected = expected + u64::from(context.pool.taken());
        let dispatch = Dispatch {
            step_ticks: self.step_ticks,
            camera: context.camera.collision,
            ..Dispatch::default()
        };
        let mut granted = context.planned_bytes();
        while !due.is_empty() {
            take_round(instances, &mut due, context, dispatch);
            // The cost of a seek was checked when it was asked for.
            if due.iter().any(|&(index, ..)| instances[index].is_seeking()) {
                granted = context.planned_bytes();
            }
            if context.planned_bytes() > (granted + MAX_CATCH_UP_BYTES).min(MAX_PLAN_BYTES) {
                let late = due.iter().filter(|_| !self.keeps_backlog);
                let dropped = late.map(|&(index, ..)| instances[index].drop_backlog());
                context.losses.seconds += dropped.fold(0.0, f64::max);
                return;
            }
        }
    }
}

/// Each instance that is due takes a step, and stays due if it has more to take.
fn take_round(
    instances: &mut [Instance],
    due: &mut Vec<(usize, u32, i32)>,
    context: &mut StepContext,
    dispatch: Dispatch,
) {
    let capacity = context.pool.capacity();
    due.retain_mut(|(index, steps, _)| {
        let (before, rest) = instances.split_at_mut(*index);
        let Some((instance, after)) = rest.split_first_mut() else { return false };
        *steps -= u32::from(*steps != ALL_STEPS);
        instance.step(context, [before, after]) && *steps > 0
    });
    let parked = std::mem::take(&mut context.pool.parked);
    context.pool.give_back(parked);
    if context.pool.capacity() > capacity {
        context.plan.grow_pool(context.pool.capacity());
    }
    let sources = instances.iter().flat_map(Instance::sources);
    context.plan.end_round(dispatch, sources, context.camera.depth.as_ref());
}
