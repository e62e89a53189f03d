//! The part of a scene that is the same for every back end, and the loop that steps it.

use std::ops::Range;

use glam::Vec3;

use super::emitter::StepContext;
use super::instance::{Instance, Ownership};
use super::library::Library;
use super::warnings::Warnings;
use super::{Event, Losses, MAX_PLAN_BYTES, Options, Plan, Pool, ReadbackQueue, SceneCamera, Work};
use crate::compile::{EmitterProgram, TICKS_PER_SECOND, to_seconds};
use crate::effect::{Quality, limits::MAX_SECONDS};
use crate::error::{Error, check_range};
use crate::shared::*;

/// How many updates the pool must be half idle for before it shrinks.
const TRIM_INTERVAL: u64 = 300;

/// What the steps of one update may add to the plan. A fast effect can ask for 1,500 steps a frame.
const MAX_CATCH_UP_BYTES: usize = 128 << 20;

/// Limits the sources of zones and obstacles, since a particle that reacts to them visits them all.
pub(super) const MAX_SOURCES: usize = 256;

pub(super) fn check_sources(count: usize) -> Result<(), Error> {
    if count > MAX_SOURCES {
        let what = "effects and emitters with obstacles or zones";
        return Err(Error::Limit(format!("a scene holds at most {MAX_SOURCES} {what}")));
    }
    Ok(())
}

#[derive(Default)]
pub(crate) struct World {
    pub(super) step_ticks: u32,
    max_frame_time: f64,
    pub(super) quality: Quality,
    pub(super) library: Library,
    pub running: Running,
    pub(super) next_instance: u64,
    pub(super) updates: u64,
    /// The index after the last instance that was given a command. Hosts tend to go in order.
    likely_next: usize,
    /// The events that the last update published, and those that the next one will.
    pub(super) events: Vec<Event>,
    pub(super) new_events: Vec<Event>,
    pub queue: ReadbackQueue,
    pub plan: Plan,
    pub(super) warnings: Warnings,
    /// Whether no time passes, since the host keeps dropping the work.
    pub is_stalled: bool,
    /// Whether instances stay behind when the plan is full, for a caller that will have it done and
    /// come back. Otherwise they lose the time.
    pub keeps_backlog: bool,
}

/// What a snapshot holds, besides the particles.
#[derive(Clone, Default)]
pub(crate) struct Running {
    /// They are sorted by id, which is the order in which equal depths are drawn.
    pub instances: Vec<Instance>,
    pub pool: Pool,
    pub gravity: Vec3,
    pub wind: Vec3,
    pub camera: SceneCamera,
    pub losses: Losses,
}

impl World {
    /// `max_particles` is what the back end can hold.
    pub fn new(options: &Options, max_particles: u32) -> Result<Self, Error> {
        check_range("step rate", [options.step_rate], 1.0..=1000.0)?;
        check_range("longest frame time", [options.max_frame_time], 1e-3..=3600.0)?;
        let budget = options.max_particles.unwrap_or(max_particles);
        if budget > max_particles {
            let cause =
                format!("a budget of {budget} particles is over the limit of {max_particles}");
            return Err(Error::Limit(cause));
        }
        let (pool, gravity) = (Pool::new(budget.div_ceil(PAGE_SIZE)), Vec3::new(0.0, -9.81, 0.0));
        Ok(Self {
            step_ticks: (TICKS_PER_SECOND as f64 / f64::from(options.step_rate)).round() as u32,
            max_frame_time: options.max_frame_time,
            quality: options.quality,
            running: Running { pool, gravity, ..Running::default() },
            library: Library::new(),
            plan: Plan::new(max_particles),
            ..Self::default()
        })
    }

    pub fn tag(&self) -> SceneTag {
        self.library.tag
    }

    pub fn step_seconds(&self) -> f64 {
        to_seconds(self.step_ticks.into())
    }

    /// The emitters of the loaded effects, and those that only old particles still use.
    pub fn emitters(&self) -> impl Iterator<Item = &EmitterProgram> {
        self.library.emitters(&self.running.instances).map(|emitter| &**emitter)
    }

    pub fn max_frame_time(&self) -> f64 {
        self.max_frame_time
    }

    /// The number of the last step of the instance that has run longest.
    pub fn latest_step(&self) -> u64 {
        let latest = self.running.instances.iter().map(|instance| instance.stepped_to).max();
        latest.unwrap_or(0).max(0) as u64 / u64::from(self.step_ticks)
    }

    #[inline]
    pub(super) fn find(&self, id: InstanceId) -> Result<usize, Error> {
        self.tag().check("instance", id.1)?;
        let instances = &self.running.instances;
        let index = match instances.get(self.likely_next) {
            Some(next) if next.id == id => Some(self.likely_next),
            _ => instances.binary_search_by_key(&id, |instance| instance.id).ok(),
        };
        let is_held = |&index: &usize| instances[index].ownership != Ownership::Released;
        index.filter(is_held).ok_or(Error::StaleInstance(id))
    }

    /// Finds an instance and finishes its pending seek, so that a command applies after that.
    #[inline]
    pub(super) fn find_caught_up(&mut self, id: InstanceId) -> Result<usize, Error> {
        let index = self.find(id)?;
        let instance = &self.running.instances[index];
        if instance.clock > 0 && instance.is_behind() {
            self.catch_up(index..index + 1, |_| {});
        }
        self.likely_next = index + 1;
        Ok(index)
    }

    pub(super) fn update(&mut self, seconds: f64) {
        let passed = if self.is_stalled { 0.0 } else { seconds.min(self.max_frame_time) };
        let (dropped, mut too_fast) = ((seconds - passed).min(MAX_SECONDS), 0.0f64);
        let all = 0..self.running.instances.len();
        self.catch_up(all, |instance| too_fast = too_fast.max(instance.pass_time(passed, dropped)));
        self.running.losses.seconds += dropped + too_fast;
        self.remove_where(Instance::is_done);
        self.updates += 1;
        if self.updates.is_multiple_of(TRIM_INTERVAL) {
            self.trim_pool();
            self.queue.open().losses.by_instance.retain(|&id, _| self.find(id).is_ok());
        }
        self.events.clear();
        self.events.append(&mut self.new_events);
    }

    /// Plans the steps that instances are owed though no time has passed: a new one's first, and
    /// those of a seek. Whatever looks at particles calls this first.
    pub fn plan_owed_steps(&mut self) {
        self.catch_up(0..self.running.instances.len(), |_| {});
    }

    pub fn is_behind(&self) -> bool {
        self.running.instances.iter().any(Instance::is_behind)
    }

    /// Calls `begin` on each of these instances, and steps it up to its clock. This goes in rounds,
    /// so that the number of dispatches doesn't grow with the number of instances, and a page that
    /// one instance frees is not in use later in the plan than another takes it.
    fn catch_up(&mut self, range: Range<usize>, mut begin: impl FnMut(&mut Instance)) {
        let step_seconds = self.step_seconds();
        if let Some(tables) = self.library.rebuild(&mut self.running.instances, step_seconds) {
            self.plan.push(Work::Tables(tables));
        }
        let Running { instances, pool, gravity, wind, camera, losses } = &mut self.running;
        let (gravity, wind, step_ticks) = (*gravity, *wind, self.step_ticks);
        let dispatch =
            Dispatch { gravity, wind, step_ticks, camera: camera.collision, ..Dispatch::default() };
        let (mut capacity, depth) = (pool.capacity(), camera.depth.as_ref());
        self.plan.expect_depth(depth);
        let (plan, events, queue) = (&mut self.plan, &mut self.new_events, &self.queue);
        let admitted = Vec::new();
        let context =
            &mut StepContext { pool, plan, events, queue, camera, losses, gravity, wind, admitted };
        let mut end_round = |instances: &[Instance], context: &mut StepContext| {
            if context.pool.capacity() > capacity {
                capacity = context.pool.capacity();
                context.plan.grow_pool(capacity);
            }
            context.plan.end_round(dispatch, instances.iter().flat_map(Instance::sources), depth);
        };

        let (mut behind, mut granted) = (Vec::new(), context.planned_bytes());
        for index in range {
            begin(&mut instances[index]);
            if instances[index].step(context) {
                behind.push(index);
            }
        }
        end_round(instances, context);
        while !behind.is_empty() {
            // The cost of a seek was checked when it was asked for.
            if behind.iter().any(|&index| instances[index].is_seeking()) {
                granted = context.planned_bytes();
            }
            if context.planned_bytes() > (granted + MAX_CATCH_UP_BYTES).min(MAX_PLAN_BYTES) {
                if !self.keeps_backlog {
                    let dropped = behind.into_iter().map(|index| instances[index].drop_backlog());
                    context.losses.seconds += dropped.fold(0.0, f64::max);
                }
                return;
            }
            behind.retain(|&index| instances[index].step(context));
            end_round(instances, context);
        }
    }

    pub(super) fn remove_where(&mut self, is_removed: impl Fn(&Instance) -> bool) {
        let Running { instances, pool, .. } = &mut self.running;
        for mut instance in instances.extract_if(.., |instance| is_removed(instance)) {
            instance.clear(pool);
            pool.expected = pool.expected.saturating_sub(instance.expected_pages());
        }
    }

    pub(super) fn trim_pool(&mut self) {
        let Running { instances, pool, .. } = &mut self.running;
        pool.expected = instances.iter().map(Instance::expected_pages).sum();
        let emitters = instances.iter().flat_map(|instance| &instance.emitters);
        let top = emitters.filter_map(|emitter| emitter.ring.top_page()).max();
        let before = pool.capacity();
        pool.trim(top.map_or(0, |page| page + 1));
        if pool.capacity() != before {
            self.plan.push(Work::Resize(pool.capacity()));
        }
    }
}
