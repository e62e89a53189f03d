//! The part of a scene that is the same for every back end.

use std::sync::Arc;

use glam::Vec3;

use super::grids::LiveGrid;
use super::instance::{Instance, Ownership, SKIP_INTERVAL};
use super::library::Library;
use super::warnings::Warnings;
use super::{
    Event, Loader, Losses, Options, PipelineMaker, Plan, Pool, ReadbackQueue, SceneCamera, Up, Work,
};
use crate::compile::{EmitterProgram, TICKS_PER_SECOND, to_seconds};
use crate::effect::limits::MAX_SECONDS;
use crate::error::{Error, check_range};
use crate::shared::*;

/// How many updates the pool must be half idle for before it shrinks.
const TRIM_INTERVAL: u64 = 300;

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
    pub up: Up,
    pub loader: Loader,
    pub(super) library: Library,
    pub running: Running,
    pub(super) next_instance: u64,
    pub updates: u64,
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
    /// Whether instances may sleep, and whether the last `prepare` had views that they could sleep by.
    pub sleeps: bool,
    pub is_watched: bool,
    pub catch_up_steps: Option<u32>,
    /// Whether a command waits for an instance to catch up.
    pub(super) has_woken: bool,
}

/// What a snapshot holds, besides the particles.
#[derive(Clone, Default)]
pub(crate) struct Running {
    /// They are sorted by id, which is the order in which equal depths are drawn.
    pub instances: Vec<Instance>,
    pub pool: Pool,
    pub gravity: Vec3,
    pub wind: Vec3,
    /// The strongest gravity and wind that there have been, which bound where particles can be.
    pub strongest: [f64; 2],
    pub has_gravity_tilted: bool,
    pub camera: SceneCamera,
    /// No instance has ever had a lower priority.
    pub lowest_priority: i32,
    pub losses: Losses,
    pub(super) grids: Vec<LiveGrid>,
}

impl Running {
    pub(super) fn note_weather(&mut self) {
        self.has_gravity_tilted |= [self.gravity.x, self.gravity.z] != [0.0; 2];
        for (strongest, now) in self.strongest.iter_mut().zip([self.gravity, self.wind]) {
            *strongest = strongest.max(now.length().into());
        }
    }
}

impl World {
    /// `max_particles` is what the back end can hold.
    pub fn new(
        options: &Options,
        max_particles: u32,
        pipelines: Option<Arc<dyn PipelineMaker>>,
    ) -> Result<Self, Error> {
        check_range("step rate", [options.step_rate], 1.0..=1000.0)?;
        check_range("longest frame time", [options.max_frame_time], 1e-3..=3600.0)?;
        check_range("catch-up steps", options.catch_up_steps, 1.0..=1e9)?;
        let budget = options.max_particles.unwrap_or(max_particles);
        if budget > max_particles {
            let cause =
                format!("a budget of {budget} particles is over the limit of {max_particles}");
            return Err(Error::Limit(cause));
        }
        let (pool, gravity) = (Pool::new(budget.div_ceil(PAGE_SIZE)), Vec3::new(0.0, -9.81, 0.0));
        let step_ticks = (TICKS_PER_SECOND as f64 / f64::from(options.step_rate)).round() as u32;
        let library = Library::new();
        // Only a GPU has a `prepare` to put steps off until.
        let has_prepare = pipelines.is_some();
        Ok(Self {
            step_ticks,
            sleeps: options.sleep && has_prepare,
            catch_up_steps: options.catch_up_steps.filter(|_| has_prepare),
            max_frame_time: options.max_frame_time,
            up: options.up,
            loader: Loader::new(options.quality, step_ticks, library.tag, pipelines),
            running: Running {
                pool,
                gravity,
                strongest: [gravity.length().into(), 0.0],
                ..Running::default()
            },
            library,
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

    /// The emitters of each loaded effect.
    pub fn effects(&self) -> Vec<&[Arc<EmitterProgram>]> {
        self.library.programs().map(|program| &program.emitters[..]).collect()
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

    /// Finds an instance for a command.
    #[inline]
    pub(super) fn find_to_command(&mut self, id: InstanceId) -> Result<usize, Error> {
        let index = self.find(id)?;
        self.begin_seek(index);
        self.likely_next = index + 1;
        Ok(index)
    }

    pub(super) fn update(&mut self, seconds: f64) {
        if std::mem::take(&mut self.has_woken) {
            self.plan_owed_steps();
        }
        let passed = if self.is_stalled { 0.0 } else { seconds.min(self.max_frame_time) };
        let (dropped, mut too_fast) = ((seconds - passed).min(MAX_SECONDS), 0.0f64);
        let updates = self.updates;
        self.plan_steps(|instance, pool| {
            too_fast = too_fast.max(instance.pass_time(passed, dropped));
            // Sleepers take turns to let go of what they no longer need.
            if instance.is_asleep() && (updates + instance.id.0).is_multiple_of(SKIP_INTERVAL) {
                instance.skip_ahead(pool);
            }
        });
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

    /// Whether views can be listed with what the back end has been given so far.
    pub fn is_recorded(&self) -> bool {
        self.plan.is_empty() && self.library.tables().is_some()
    }

    /// Whether steps are due that wait for nothing but room in the plan.
    pub fn is_behind(&self) -> bool {
        self.running
            .instances
            .iter()
            .any(|instance| instance.is_behind() && !instance.is_deferred())
    }

    pub(super) fn remove_where(&mut self, is_removed: impl Fn(&Instance) -> bool) {
        let Running { instances, pool, .. } = &mut self.running;
        for mut instance in instances.extract_if(.., |instance| is_removed(instance)) {
            instance.clear(pool);
        }
    }

    pub(super) fn trim_pool(&mut self) {
        let Running { instances, pool, .. } = &mut self.running;
        pool.expected = instances.iter().map(Instance::expected_pages).sum();
        let before = pool.capacity();
        pool.trim();
        if pool.capacity() != before {
            self.plan.push(Work::Resize(pool.capacity()));
        }
    }
}
