//! Saving and restoring the running state.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::library::Loaded;
use super::losses::SavedLosses;
use super::plan::{SavedPool, Work};
use super::world::Running;
use super::{Backend, Scene};
use crate::shared::SceneTag;
use crate::{EffectId, Error};

/// A scene's instances and particles at one moment: see [`Scene::snapshot`].
///
/// On the GPU it holds a copy of the pool, which is freed when the last clone is dropped.
#[derive(Clone)]
pub struct Snapshot {
    running: Running,
    effects: BTreeMap<EffectId, Loaded>,
    pool: Arc<SavedPool>,
    tag: SceneTag,
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let instances = self.running.instances.len();
        f.debug_struct("Snapshot").field("instances", &instances).finish_non_exhaustive()
    }
}

impl<B: Backend + ?Sized> Scene<B> {
    /// Keeps the running state, for replays and rollback. Nothing is read back from the GPU.
    pub fn snapshot(&mut self) -> Snapshot {
        let world = &mut self.world;
        world.plan_owed_steps();
        let pool =
            Arc::new(SavedPool { losses: SavedLosses::of(&world.queue), ..SavedPool::default() });
        world.plan.push(Work::Save(pool.clone()));
        self.backend.absorb(&mut world.plan);
        let (running, effects) = (world.running.clone(), world.library.effects().clone());
        Snapshot { running, effects, pool, tag: world.tag() }
    }

    /// Goes back to a snapshot of this scene. The same commands then give the same bits again.
    ///
    /// Instances spawned since are gone, and their handles stay stale. The effects that were loaded
    /// are as they were then, and any loaded since stay.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        self.world.tag().check("snapshot", snapshot.tag)?;
        let programs: Vec<_> = snapshot.effects.values().map(|loaded| &*loaded.program).collect();
        self.admit(&programs, &snapshot.running.instances)?;
        let world = &mut self.world;
        world.running = snapshot.running.clone();
        snapshot.effects.clone().into_iter().for_each(|(id, loaded)| world.library.set(id, loaded));
        world.library.invalidate();
        world.new_events.clear();
        world.has_woken = false;
        world.review_warnings();
        world.plan.push(Work::Restore(snapshot.pool.clone()));
        self.backend.absorb(&mut world.plan);
        Ok(())
    }
}
