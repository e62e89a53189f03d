//! The slow part of loading an effect, which needs no hold on the scene.

use std::sync::{Arc, Weak};

use crate::Error;
use crate::compile::{AssetCache, CustomCode, EmitterProgram, Program};
use crate::effect::{Effect, Quality};
use crate::shared::*;

/// Compiles effects for one scene, on any thread, while that scene plays on.
///
/// ```
/// # let mut scene = motes::Scene::on_cpu(&Default::default())?;
/// # let effect = motes::Effect::default();
/// let loader = scene.loader();
/// let loading = std::thread::spawn(move || loader.compile(&effect));
/// // Some frames later:
/// let id = scene.add(&loading.join().unwrap()?)?;
/// # Ok::<(), motes::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Loader {
    quality: Quality,
    step_ticks: u32,
    tag: SceneTag,
    pub(super) pipelines: Option<Arc<dyn PipelineMaker>>,
    assets: Arc<AssetCache>,
    emitters: Arc<Lock<Vec<Weak<EmitterProgram>>>>,
}

/// An effect with its assets read and its pipelines made: see [`Scene::add`](crate::Scene::add).
#[derive(Clone)]
pub struct CompiledEffect {
    pub(super) program: Arc<Program>,
    pub(super) tag: SceneTag,
}

/// The part of a back end that compiles. Asking for what it has made already is quick.
pub(crate) trait PipelineMaker: Send + Sync {
    /// Makes the kernels that an emitter needs, with this variant for its steps.
    fn get_ready_to_step(
        &self,
        emitter: &EmitterProgram,
        steps: Option<Variant>,
    ) -> Result<(), Error>;

    /// Makes what any view can need to draw an effect, alone or among `all` emitters.
    fn get_ready_to_draw(
        &self,
        effect: &[Arc<EmitterProgram>],
        all: &[Arc<EmitterProgram>],
    ) -> Result<(), Error>;
}

impl Loader {
    pub(super) fn new(
        quality: Quality,
        step_ticks: u32,
        tag: SceneTag,
        pipelines: Option<Arc<dyn PipelineMaker>>,
    ) -> Self {
        Self { quality, step_ticks, tag, pipelines, ..Self::default() }
    }

    /// Checks an effect, reads its assets, and makes the pipelines that it needs.
    pub fn compile(&self, effect: &Effect) -> Result<CompiledEffect, Error> {
        let compiled = self.read(effect, None)?;
        self.get_ready_for(&compiled.program, &self.emitters())?;
        Ok(compiled)
    }

    /// Does all but make the pipelines. If nothing has changed since `old` was read, that is the result.
    pub(super) fn read(
        &self,
        effect: &Effect,
        old: Option<&Arc<Program>>,
    ) -> Result<CompiledEffect, Error> {
        let effect = effect.at_quality(self.quality)?;
        if let Some(old) = old.filter(|old| old.is_made_of(&effect, &self.assets)) {
            return Ok(CompiledEffect { program: old.clone(), tag: self.tag });
        }
        let program = Program::new(&effect, self.step_ticks, &self.assets)?;
        let mut known = self.emitters.lock();
        known.retain(|emitter| emitter.strong_count() > 0);
        known.extend(program.emitters.iter().map(Arc::downgrade));
        Ok(CompiledEffect { program: Arc::new(program), tag: self.tag })
    }

    pub(super) fn get_ready_for(
        &self,
        program: &Program,
        all: &[Arc<EmitterProgram>],
    ) -> Result<(), Error> {
        program.emitters.iter().flat_map(|emitter| &emitter.custom).for_each(CustomCode::get_ready);
        let Some(pipelines) = &self.pipelines else { return Ok(()) };
        program.emitters.iter().try_for_each(|it| pipelines.get_ready_to_step(it, it.steps))?;
        pipelines.get_ready_to_draw(&program.emitters, all)
    }

    /// Every emitter that the scene has or may get: those of compiled effects and snapshots too.
    pub(crate) fn emitters(&self) -> Vec<Arc<EmitterProgram>> {
        self.emitters.lock().iter().filter_map(Weak::upgrade).collect()
    }
}

impl std::fmt::Debug for Loader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Loader").field("quality", &self.quality).finish_non_exhaustive()
    }
}

impl std::fmt::Debug for CompiledEffect {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let names: Vec<_> = self.program.emitters.iter().map(|emitter| &emitter.name).collect();
        f.debug_struct("CompiledEffect").field("emitters", &names).finish_non_exhaustive()
    }
}
