//! Loading, replacing and unloading effects.

use std::sync::Arc;

use super::library::{Loaded, distinct, retired};
use super::world::{World, check_sources};
use super::{Backend, Instance, Scene, TableSizes};
use crate::compile::sheet::Format;
use crate::compile::{Atlas, MAX_ATLAS_BYTES, Program};
use crate::effect::Effect;
use crate::{EffectId, Error};

impl<B: Backend + ?Sized> Scene<B> {
    /// Checks an effect, reads its assets, and makes the pipelines that it needs.
    pub fn load(&mut self, effect: &Effect) -> Result<EffectId, Error> {
        let program = self.compile(effect)?;
        let World { library, running, .. } = &mut self.world;
        admit(&mut self.backend, library.programs().chain([&program]), &running.instances)?;
        let id = library.add(program);
        self.world.review_warnings();
        Ok(id)
    }

    /// Changes an effect while it plays.
    ///
    /// New particles follow the new settings. Live ones keep their lifetime, velocity and sampled
    /// size, and take on the new forces, curves, colour and material. Emitters are matched by name,
    /// and the particles of one that is gone live out their time as they were.
    pub fn replace(&mut self, id: EffectId, effect: &Effect) -> Result<(), Error> {
        let spawned = self.world.library.get(id)?.spawned;
        let program = Arc::new(self.compile(effect)?);
        let world = &mut self.world;
        world.plan_owed_steps();
        // The change is made to a copy, since it may yet be refused.
        let mut instances = world.running.instances.clone();
        for instance in instances.iter_mut().filter(|instance| instance.effect == id) {
            instance.replace_program(&program, world.running.camera.pose);
        }
        check_sources(instances.iter().map(Instance::source_count).sum())?;
        admit(&mut self.backend, world.library.programs().chain([&*program]), &instances)?;

        world.library.set(id, Loaded { program, spawned });

        world.running.pool.expected = instances.iter().map(Instance::expected_pages).sum();
        world.running.instances = instances;
        world.review_warnings();
        Ok(())
    }

    /// Removes an effect and all its instances at once, and frees what they held.
    pub fn unload(&mut self, id: EffectId) -> Result<(), Error> {
        self.world.library.remove(id)?;
        self.world.remove_where(|instance| instance.effect == id);
        self.world.running.pool.forget_peak();
        self.world.trim_pool();
        Ok(())
    }

    fn compile(&self, effect: &Effect) -> Result<Program, Error> {
        let effect = &effect.at_quality(self.world.quality)?;
        let (library, instances) = (&self.world.library, &self.world.running.instances);
        Ok(Program::new(effect, self.world.step_ticks, library.assets(instances))?)
    }
}

/// Asks the back end whether it can hold these effects and the emitters that the instances have retired,
/// and has it get ready for them.
pub(super) fn admit<'a>(
    backend: &mut (impl Backend + ?Sized),
    programs: impl Iterator<Item = &'a Program>,
    instances: &'a [Instance],
) -> Result<(), Error> {
    let effects: Vec<_> = programs.map(|program| &program.emitters[..]).collect();
    let emitters = distinct(
        effects.iter().copied().flatten().chain(retired(instances).map(|emitter| &emitter.program)),
    );
    let assets = distinct(emitters.iter().flat_map(|emitter| emitter.assets()));
    if !Format::ALL.into_iter().all(|format| Atlas::fits(format, &assets)) {
        let most = MAX_ATLAS_BYTES >> 20;
        let cause = format!("a scene's textures of one format may take at most {most} MiB");
        return Err(Error::Limit(cause));
    }
    backend.check_tables(TableSizes {
        emitters: emitters.len(),
        words: emitters.iter().map(|emitter| emitter.max_words()).sum(),
        cells: assets.iter().map(|asset| asset.cells.len()).sum(),
    })?;
    emitters.iter().try_for_each(|emitter| backend.get_ready_for(emitter, emitter.steps))?;
    retired(instances).try_for_each(|it| backend.get_ready_for(&it.program, it.variant()))?;
    // Each effect gets pipelines of its own too, so that it pays nothing for those that are unseen.
    backend.get_ready_to_draw(&effects, &emitters)
}
