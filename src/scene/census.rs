//! Alive counts, bounds and losses: asked for in one frame and delivered in a later one.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::{Backend, DrawList, Losses, ReadbackQueue, Scene, Up, Work};
use crate::InstanceId;
use crate::shared::*;

/// The particles of a scene at the time of a [request](Scene::request_census).
#[derive(Clone, Debug, PartialEq)]
pub struct Census {
    update: u64,
    total: Population,
    instances: Arc<[(InstanceId, Population)]>,
}

/// The particles of one instance, or of all.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Population {
    /// How many are alive, hidden or not.
    pub alive: u32,
    /// The least and greatest corner of the box in the world that holds them, with their size.
    /// A mesh counts as the ball that holds it however it is turned.
    pub bounds: Option<[[f32; 3]; 2]>,
    /// How many a maximum count or the budget has cost so far, and children that had to make way.
    pub lost: u64,
    /// What has been lost so far, by cause.
    pub losses: Losses,
}

impl Population {
    fn new(alive: u32, bounds: Option<[[f32; 3]; 2]>, mut losses: Losses, found: Losses) -> Self {
        losses += found;
        Self { alive, bounds, lost: losses.particles(), losses }
    }
}

impl Census {
    /// How many updates the scene had had when this was asked for.
    pub fn update(&self) -> u64 {
        self.update
    }

    /// All instances together. The losses include those of instances that are gone.
    pub fn total(&self) -> Population {
        self.total
    }

    /// One instance, if it existed then.
    pub fn of(&self, instance: InstanceId) -> Option<Population> {
        let index = self.instances.binary_search_by_key(&instance, |&(id, _)| id).ok()?;
        let (known, population) = self.instances[index];
        known.1.is(instance.1).then_some(population)
    }
}

pub(crate) struct CensusRequest {
    pub list: DrawList,
    /// The instances that the list's jobs name as owners, with their anchors and losses.
    owners: Vec<(InstanceId, DVec3, Losses)>,
    update: u64,
    losses: Losses,
    up: Up,
    queue: ReadbackQueue,
}

impl CensusRequest {
    pub fn owners(&self) -> usize {
        self.owners.len()
    }

    pub fn deliver(&self, stats: &[InstanceStats]) {
        let mut readbacks = self.queue.open();
        let mut total = Population::new(0, None, self.losses, readbacks.losses.total);
        let population = |(&(id, anchor, losses), count): (&(_, DVec3, _), &InstanceStats)| {
            let corner = |bits: [u32; 3]| {
                Vec3::from(self.up.outward(
                    (anchor + Vec3::from(bits.map(unordered)).as_dvec3()).as_vec3().into(),
                ))
            };
            let (a, b) = (corner(count.least.map(|bits| !bits)), corner(count.greatest));
            let (least, greatest) = (a.min(b), a.max(b));
            let bounds = (count.alive > 0).then_some([least.into(), greatest.into()]);
            total.alive += count.alive;
            total.bounds = match (total.bounds, bounds) {
                (Some([low, high]), Some(_)) => {
                    Some([least.min(low.into()).into(), greatest.max(high.into()).into()])
                }
                (known, new) => known.or(new),
            };
            let found = readbacks.losses.by_instance.get(&id).copied().unwrap_or_default();
            (id, Population::new(count.alive, bounds, losses, found))
        };
        let instances = self.owners.iter().zip(stats).map(population).collect();
        readbacks.census = Some(Census { update: self.update, total, instances });
    }
}

/// Undoes `ordered` in `shaders/readback/stats.wesl`.
fn unordered(bits: u32) -> f32 {
    f32::from_bits(if bits >> 31 == 1 { bits & 0x7fff_ffff } else { !bits })
}

impl<B: Backend + ?Sized> Scene<B> {
    /// Asks for the particles to be counted as they are now. That costs a pass over them, and wakes
    /// the instances that sleep.
    ///
    /// On the GPU the answer comes some frames after the next [`prepare`](Scene::prepare) is
    /// submitted. Nothing waits for it.
    pub fn request_census(&mut self) {
        let world = &mut self.world;
        world.wake_where(|_| true);
        let instances = world.running.instances.iter();
        let request = CensusRequest {
            list: world.list_particles(),
            owners: instances.map(|it| (it.id, it.motion.anchor, it.losses)).collect(),
            update: world.updates,
            losses: world.running.losses,
            up: world.up,
            queue: world.queue.clone(),
        };
        world.plan.push(Work::Census(Arc::new(request)));
        self.backend.absorb(&mut world.plan);
    }

    /// The newest census that has arrived.
    pub fn census(&self) -> Option<Census> {
        self.world.queue.open().census.clone()
    }
}
