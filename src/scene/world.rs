//! The part of a scene that is the same for every back end, and the loop that steps it.

use std::ops::Range;

use glam::Vec3;

use super::camera::Watcher;
use super::instance::{Instance, State, Tenure};
use super::library::Library;
use super::plan::{Plan, Work};
use super::pool::Pool;
use super::reports::{Mailbox, REPORTS_END};
use super::stream::Commons;
use super::{Event, InstanceId, MOST_PLAN_BYTES, Options};
use crate::Error;
use crate::error::check_range;
use crate::program::features::{FEATURE_OBSTACLES, FEATURE_ZONES};
use crate::program::records::{Dispatch, PAGE_SIZE, Particle};
use crate::program::{EmitterProgram, TICKS_PER_SECOND, to_seconds};

/// How many updates the pool must be half idle for before it shrinks.
const TRIM_INTERVAL: u64 = 300;

/// What the steps of one update may add to the plan. A fast effect can ask for 1,500 steps a frame.
const MOST_CATCH_UP_BYTES: usize = 128 << 20;

/// Few enough instances to stay in the cache from being fetched until they step.
const FETCHED_TOGETHER: usize = 64;

/// Each particle that heeds them goes through them all.
pub(super) const MOST_SOURCES: usize = 256;

pub(crate) struct World {
    pub(super) step_ticks: u32,
    pub(super) max_frame_time: f64,
    pub(super) quality: crate::effect::Quality,
    pub(super) budget_pages: u32,
    /// In words of scratch, which may be as large as the largest pool.
    crowd_limit: u32,
    /// In bytes of plan. It leaves room for the round's other work, within one binding.
    birth_limit: usize,
    pub(super) library: Library,
    pub(super) running: Running,
    pub(super) next_instance: u64,
    pub(super) updates: u64,
    /// Where the instance after the last one that was given a command is. Hosts tend to go in order.
    likely_next: usize,
    /// Those of the last update, and those since.
    pub(super) events: [Vec<Event>; 2],
    pub(super) mailbox: Mailbox,
    pub plan: Plan,
}

/// What a snapshot holds, besides the particles.
#[derive(Clone)]
pub(super) struct Running {
    /// In order of id, which is the order in which equal depths are drawn.
    pub instances: Vec<Instance>,
    pub pool: Pool,
    pub gravity: Vec3,
    pub wind: Vec3,
    pub camera: Watcher,
    pub lost: u64,
}

impl World {
    /// `most_particles` is what the back end can hold.
    pub fn new(options: &Options, most_particles: u32) -> Result<Self, Error> {
        check_range("step rate", [options.step_rate], 1.0..=1000.0)?;
        check_range("longest frame time", [options.max_frame_time], 1e-3..=3600.0)?;
        let budget = options.max_particles.unwrap_or(most_particles);
        if budget > most_particles {
            let cause =
                format!("a budget of {budget} particles is over the limit of {most_particles}");
            return Err(Error::Limit(cause));
        }
        let budget_pages = budget.div_ceil(PAGE_SIZE);
        Ok(Self {
            step_ticks: (TICKS_PER_SECOND as f64 / f64::from(options.step_rate)).round() as u32,
            max_frame_time: options.max_frame_time,
            quality: options.quality,
            budget_pages,
            crowd_limit: (most_particles * (size_of::<Particle>() as u32 / 4))
                .saturating_sub(REPORTS_END + (1 << 20)),
            birth_limit: most_particles as usize * size_of::<Particle>() / 4 * 3,
            library: Library::default(),
            running: Running {
                instances: Vec::new(),
                pool: Pool::new(budget_pages),
                gravity: Vec3::new(0.0, -9.81, 0.0),
                wind: Vec3::ZERO,
                camera: Watcher::default(),
                lost: 0,
            },
            next_instance: 0,
            updates: 0,
            likely_next: 0,
            events: Default::default(),
            mailbox: Mailbox::default(),
            plan: Plan::default(),
        })
    }

    pub fn step_seconds(&self) -> f64 {
        to_seconds(self.step_ticks.into())
    }

    /// Those of the loaded effects, and those that only old particles still use.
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
        let instances = &self.running.instances;
        let guess = Some(self.likely_next)
            .filter(|&at| instances.get(at).is_some_and(|next| next.id == id));
        let index =
            guess.or_else(|| instances.binary_search_by_key(&id, |instance| instance.id).ok());
        index
            .filter(|&index| instances[index].tenure != Tenure::Released)
            .ok_or(Error::StaleInstance(id))
    }

    /// Finishes the instance's seek, if it has one pending, so that what follows applies after it.
    #[inline]
    pub(super) fn find_settled(&mut self, id: InstanceId) -> Result<usize, Error> {
        let index = self.find(id)?;
        let instance = &self.running.instances[index];
        if instance.clock > 0 && instance.is_behind() {
            self.catch_up(index..index + 1, |_| {});
        }
        self.likely_next = index + 1;
        Ok(index)
    }

    /// The same, for a command that changes what is born.
    pub(super) fn find_awake(&mut self, id: InstanceId) -> Result<usize, Error> {
        let index = self.find_settled(id)?;
        self.running.instances[index].wake(&mut self.running.pool);
        Ok(index)
    }

    pub(super) fn wake_all(&mut self) {
        let Running { instances, pool, .. } = &mut self.running;
        instances.iter_mut().for_each(|instance| instance.wake(pool));
    }

    pub(super) fn update(&mut self, seconds: f64) {
        let seconds = seconds.min(self.max_frame_time);
        self.catch_up(0..self.running.instances.len(), |instance| instance.pass_time(seconds));
        self.remove_where(|instance| {
            instance.tenure != Tenure::Kept && instance.state == State::Finished
        });
        self.updates += 1;
        if self.updates.is_multiple_of(TRIM_INTERVAL) {
            self.trim_pool();
            self.mailbox.open().replaced.retain(|&id, _| self.find(id).is_ok());
        }
        self.events.swap(0, 1);
        self.events[1].clear();
    }

    /// Plans the steps that instances are owed though no time has passed: a new one's first, and
    /// those of a seek. Whatever looks at particles calls this first.
    pub fn settle(&mut self) {
        self.catch_up(0..self.running.instances.len(), |_| {});
    }

    /// Works in rounds, so that the number of dispatches doesn't grow with the number of instances,
    /// and a page that one instance frees is not in use later in the plan than another takes it.
    fn catch_up(&mut self, range: Range<usize>, mut first: impl FnMut(&mut Instance)) {
        let step_seconds = self.step_seconds();
        if let Some(tables) = self.library.rebuild(&mut self.running.instances, step_seconds) {
            self.plan.push(Work::Tables(tables));
        }
        let Running { instances, pool, gravity, wind, camera, lost } = &mut self.running;
        let (gravity, wind, depth) = (*gravity, *wind, camera.depth.as_ref());
        let dispatch = Dispatch {
            gravity,
            wind,
            step_ticks: self.step_ticks,
            eye: camera.eye,
            ..Dispatch::default()
        };
        let mut capacity = pool.capacity();
        self.plan.expect_depth(depth);
        let mut commons = Commons {
            pool,
            plan: &mut self.plan,
            events: &mut self.events[1],
            mailbox: &self.mailbox,
            camera,
            lost,
            gravity,
            wind,
            crowd_limit: self.crowd_limit,
            birth_limit: self.birth_limit,
            admitted: Vec::new(),
        };
        let mut end_round = |instances: &[Instance], commons: &mut Commons| {
            if commons.pool.capacity() > capacity {
                capacity = commons.pool.capacity();
                commons.plan.grow_pool(capacity);
            }
            let heeded =
                if commons.plan.has(FEATURE_OBSTACLES | FEATURE_ZONES) { instances } else { &[] };
            let sources: Vec<_> =
                heeded.iter().flat_map(Instance::sources).take(MOST_SOURCES).collect();
            commons.plan.end_round(dispatch, &sources, depth);
        };
        let step = |instance: &mut Instance, commons: &mut Commons| {
            if instance.is_behind() {
                instance.step(commons);
            }
            instance.is_behind()
        };

        let planned = |commons: &Commons| commons.plan.bytes() + size_of_val(&commons.events[..]);
        let (mut behind, mut granted) = (Vec::new(), planned(&commons));
        for start in range.clone().step_by(FETCHED_TOGETHER) {
            let some = start..range.end.min(start + FETCHED_TOGETHER);
            // Most that are at rest doze, and for them this would only be a second pass.
            if !instances[start].motion.is_at_rest() {
                instances[some.clone()].iter().for_each(Instance::fetch);
            }
            for index in some {
                first(&mut instances[index]);
                if step(&mut instances[index], &mut commons) {
                    behind.push(index);
                }
            }
        }
        end_round(instances, &mut commons);
        while !behind.is_empty() {
            // A seek was weighed when it was asked for.
            if behind.iter().any(|&index| instances[index].is_seeking()) {
                granted = planned(&commons);
            }
            if planned(&commons) > (granted + MOST_CATCH_UP_BYTES).min(MOST_PLAN_BYTES) {
                return behind.into_iter().for_each(|index| instances[index].drop_backlog());
            }
            behind.retain(|&index| step(&mut instances[index], &mut commons));
            end_round(instances, &mut commons);
        }
    }

    pub(super) fn remove_where(&mut self, doomed: impl Fn(&Instance) -> bool) {
        let Running { instances, pool, .. } = &mut self.running;
        instances.retain_mut(|instance| {
            let is_doomed = doomed(instance);
            if is_doomed {
                instance.clear(pool);
                pool.expected = pool.expected.saturating_sub(instance.expected_pages());
            }
            !is_doomed
        });
    }

    pub(super) fn trim_pool(&mut self) {
        let Running { instances, pool, .. } = &mut self.running;
        pool.expected = instances.iter().map(Instance::expected_pages).sum();
        let streams = instances.iter().flat_map(|instance| &instance.streams);
        let top =
            streams.filter_map(|stream| stream.ring.top_page()).max().map_or(0, |page| page + 1);
        let before = pool.capacity();
        pool.trim(top);
        if pool.capacity() != before {
            self.plan.push(Work::Resize(pool.capacity()));
        }
    }
}
