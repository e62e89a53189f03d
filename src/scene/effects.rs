//! Loading, replacing and unloading effects.

use std::sync::Arc;

use super::library::{Loaded, distinct, retired};
use super::world::{World, check_sources};
use super::{Backend, CompiledEffect, Instance, Loader, Scene, TableSizes};
use crate::compile::sheet::Format;
use crate::compile::{Atlas, MAX_ATLAS_BYTES, Program};
use crate::effect::Effect;
use crate::{EffectId, Error};

impl<B: Backend + ?Sized> Scene<B> {
    /// Checks an effect, reads its assets, and makes the pipelines that it needs. That can take a
    /// second, which a [`Loader`] spends on another thread.
    pub fn load(&mut self, effect: &Effect) -> Result<EffectId, Error> {
        self.add(&self.world.loader.read(effect, None)?)
    }

    /// What compiles effects for this scene without holding it.
    pub fn loader(&self) -> Loader {
        self.world.loader.clone()
    }

    /// Loads what this scene's [`Loader`] has compiled, which is quick.
    pub fn add(&mut self, effect: &CompiledEffect) -> Result<EffectId, Error> {
        self.world.tag().check("compiled effect", effect.tag)?;
        self.admit(&[&effect.program], &[])?;
        let id = self.world.library.add(effect.program.clone());
        self.world.review_warnings();
        Ok(id)
    }

    /// Changes an effect while it plays.
    ///
    /// New particles follow the new settings. Live ones keep their lifetime, velocity and sampled
    /// size, and take on the new forces, curves, colour and material. Emitters are matched by name,
    /// and the particles of one that is gone live out their time as they were.
    pub fn replace(&mut self, id: EffectId, effect: &Effect) -> Result<(), Error> {
        let old = &self.world.library.get(id)?.program;
        self.replace_with(id, &self.world.loader.read(effect, Some(old))?)
    }

    /// [`replace`](Self::replace) with what this scene's [`Loader`] has compiled, which is quick.
    pub fn replace_with(&mut self, id: EffectId, effect: &CompiledEffect) -> Result<(), Error> {
        self.world.tag().check("compiled effect", effect.tag)?;
        let (old, program) = (self.world.library.get(id)?.clone(), effect.program.clone());
        if Arc::ptr_eq(&program, &old.program) || program.is_same_as(&old.program) {
            return Ok(());
        }
        self.world.wake_where(|instance| instance.effect == id);
        let World { running, .. } = &self.world;
        // The change is made to copies, since it may yet be refused.
        let (own, others): (Vec<_>, Vec<_>) =
            running.instances.iter().partition(|it| it.effect == id);
        let mut changed: Vec<_> = own.into_iter().cloned().collect();
        changed.iter_mut().for_each(|it| it.replace_program(&program, running.camera.pose));
        check_sources(others.into_iter().chain(&changed).map(Instance::source_count).sum())?;
        self.admit(&[&program], &changed)?;
        let world = &mut self.world;
        world.library.set(id, Loaded { program, ..old });
        let own = world.running.instances.iter_mut().filter(|instance| instance.effect == id);
        own.zip(changed).for_each(|(instance, changed)| *instance = changed);

        world.review_warnings();
        Ok(())
    }

    /// Removes an effect and all its instances at once, and frees what they held.
    pub fn unload(&mut self, id: EffectId) -> Result<(), Error> {
        self.world.library.remove(id)?;
        self.world.remove_where(|instance| instance.effect == id);
        self.world.running.grids.retain(|grid| grid.effect != id);
        self.world.running.pool.forget_peak();
        self.world.trim_pool();
        Ok(())
    }

    /// Asks the back end whether it can hold these programs and the emitters that these instances have
    /// retired, beside what the scene has, and has it get ready for them.
    pub(super) fn admit(&self, programs: &[&Program], instances: &[Instance]) -> Result<(), Error> {
        let World { library, running, loader, .. } = &self.world;
        let new = programs.iter().flat_map(|program| &program.emitters);
        let new = new.chain(retired(instances).map(|emitter| &emitter.program));
        let emitters = distinct(library.emitters(&running.instances).chain(new));
        let assets = distinct(emitters.iter().flat_map(|emitter| emitter.assets()));
        if !Format::ALL.into_iter().all(|format| Atlas::fits(format, &assets)) {
            let most = MAX_ATLAS_BYTES >> 20;
            let cause = format!("a scene's textures of one format may take at most {most} MiB");
            return Err(Error::Limit(cause));
        }
        self.backend.check_tables(TableSizes {
            emitters: emitters.len(),
            words: emitters.iter().map(|emitter| emitter.max_words()).sum(),
            cells: assets.iter().map(|asset| asset.cells.len()).sum(),
        })?;
        programs.iter().try_for_each(|program| loader.get_ready_for(program, &emitters))?;
        let Some(pipelines) = &loader.pipelines else { return Ok(()) };
        retired(instances).try_for_each(|it| pipelines.get_ready_to_step(&it.program, it.variant()))
    }
}
