//! What a scene was asked for and could not do, by cause.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::{Backend, DrawList, ReadbackQueue, Scene, World};
use crate::InstanceId;

/// What has been lost so far, by cause: see [`Scene::losses`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Losses {
    /// Particles that were not born, since the [budget](crate::Options::max_particles) was spent.
    pub births: u64,
    /// Children that found no slot, since there were far more events than expected, and ribbons that
    /// made way for those of their parent's later collisions.
    pub children: u64,
    /// Slots that were given up, with any particles in them, to instances of higher
    /// [priority](crate::Controls::priority).
    pub evicted: u64,
    /// Steps of single particles in which they passed through each other, for lack of scratch space.
    pub self_collisions: u64,
    /// The most particles, segments and lights that any one view has had no room for. Only a whole
    /// scene has this.
    pub left_out: u64,
    /// Time that was passed to [`update`](Scene::update) and not played.
    pub seconds: f64,
    /// Particles that an emitter's own `max_count` turned away or replaced. Its author asked for
    /// that, so it has no [message](Self::messages).
    pub capped: u64,
}

impl Losses {
    /// A sentence for each cause that has cost anything.
    pub fn messages(&self) -> Vec<String> {
        let counts = [
            (self.births, "particles were not born, for lack of room in the pool"),
            (
                self.children,
                "children had no room, in a surge of events or in a ribbon without `max_count`",
            ),
            (self.evicted, "particles made way for those of instances of higher priority"),
            (self.self_collisions, "steps of particles had no self-collision, for lack of room"),
            (self.left_out, "particles were left out of a view, for lack of room"),
        ];
        let counts = counts.into_iter().filter(|&(count, _)| count > 0);
        let time = (self.seconds > 0.0).then(|| format!("{:.3} s were not played", self.seconds));
        counts.map(|(count, what)| format!("{count} {what}")).chain(time).collect()
    }

    pub(super) fn particles(&self) -> u64 {
        self.births + self.children + self.evicted + self.capped
    }
}

impl std::ops::AddAssign for Losses {
    fn add_assign(&mut self, other: Self) {
        self.births += other.births;
        self.children += other.children;
        self.evicted += other.evicted;
        self.self_collisions += other.self_collisions;
        self.left_out = self.left_out.max(other.left_out);
        self.seconds += other.seconds;
        self.capped += other.capped;
    }
}

/// The losses that only a back end can count.
#[derive(Clone, Default)]
pub(super) struct FoundLosses {
    pub by_instance: BTreeMap<InstanceId, Losses>,
    pub total: Losses,
}

impl FoundLosses {
    pub fn add(&mut self, instance: InstanceId, losses: Losses) {
        *self.by_instance.entry(instance).or_default() += losses;
        self.total += losses;
    }
}

/// The found losses of a snapshot. They arrive late, so a back end saves and restores them when it
/// has delivered those of the steps before.
#[derive(Clone, Default)]
pub(crate) struct SavedLosses {
    queue: ReadbackQueue,
    saved: Arc<OnceLock<FoundLosses>>,
}

impl SavedLosses {
    pub(super) fn of(queue: &ReadbackQueue) -> Self {
        Self { queue: queue.clone(), saved: Arc::default() }
    }

    pub fn save(&self) {
        self.saved.get_or_init(|| self.queue.open().losses.clone());
    }

    pub fn restore(&self) {
        self.queue.open().losses = self.saved.get().cloned().unwrap_or_default();
    }
}

impl World {
    pub fn count_left_out(&mut self, list: &DrawList) {
        self.running.losses += Losses { left_out: list.left_out, ..Losses::default() };
    }
}

impl<B: Backend + ?Sized> Scene<B> {
    /// All that has been lost so far, by instances that are gone too. What the GPU counts is
    /// known some frames late.
    pub fn losses(&self) -> Losses {
        let mut losses = self.world.running.losses;
        losses += self.world.queue.open().losses.total;
        losses
    }
}
