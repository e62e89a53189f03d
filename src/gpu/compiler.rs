//! Makes a scene's pipelines and keeps them. Any thread may do so, and no lock is held while the
//! driver compiles, so a frame never waits for a load.

use std::collections::HashMap;
use std::sync::atomic::AtomicU32;
use std::sync::{Arc, OnceLock};

use super::bindings::Layout;
use super::cull::CullPass;
use super::kernel::{CompiledKernel, KernelKey};
use super::pipelines::{Pipeline, PipelineId};
use super::step::StepPass;
use crate::compile::EmitterProgram;
use crate::scene::PipelineMaker;
use crate::shared::{Lock, Variant};
use crate::{Error, Options, Targets};

pub(crate) struct Compiler {
    pub device: wgpu::Device,
    /// See [`Options::exact_arithmetic`].
    pub is_exact: bool,
    pub(super) cache: Option<wgpu::PipelineCache>,
    /// Tests plant faults through these, to see that they are caught.
    pub edit_source: fn(String) -> String,
    pub edit_module: fn(&mut naga::Module),
    /// How many pipelines have been made, for the tests that hold that level.
    pub(super) made: AtomicU32,
    /// The parsed shaders, by `Root`.
    pub(super) roots: [OnceLock<naga::Module>; 5],
    pub(super) layouts: Lock<Vec<Arc<Layout>>>,
    pub(super) kernels: Lock<HashMap<KernelKey, CompiledKernel>>,
    pub(super) pipelines: Lock<HashMap<PipelineId, Pipeline>>,
    pub(super) targets: Lock<Vec<Targets>>,
}

impl Compiler {
    pub fn new(device: &wgpu::Device, options: &Options) -> Self {
        Self {
            device: device.clone(),
            is_exact: options.exact_arithmetic,
            cache: options.pipeline_cache.clone(),
            edit_source: |source| source,
            edit_module: |_| {},
            made: AtomicU32::new(0),
            roots: Default::default(),
            layouts: Lock::default(),
            kernels: Lock::default(),
            pipelines: Lock::default(),
            targets: Lock::default(),
        }
    }

    /// Lets go of what was made for custom code that none of these emitters has, since an editor
    /// makes much that is used once. Returns the kernels.
    pub(super) fn keep_only(
        &self,
        emitters: &[Arc<EmitterProgram>],
    ) -> Vec<(KernelKey, CompiledKernel)> {
        let codes = emitters.iter().flat_map(|emitter| &emitter.custom);
        let in_use: Vec<_> = codes.map(|code| code.fingerprint).chain([0]).collect();
        self.keep_pipelines_for(emitters, &in_use);
        self.kernels.lock().extract_if(|key, _| !in_use.contains(&key.variant.custom)).collect()
    }
}

impl PipelineMaker for Compiler {
    fn get_ready_to_step(
        &self,
        emitter: &EmitterProgram,
        steps: Option<Variant>,
    ) -> Result<(), Error> {
        StepPass::get_ready_for(self, emitter, steps)
            .map_err(|cause| Error::Device(format!("compiling for `{}`: {cause}", emitter.name)))
    }

    fn get_ready_to_draw(
        &self,
        effect: &[Arc<EmitterProgram>],
        all: &[Arc<EmitterProgram>],
    ) -> Result<(), Error> {
        let targets = self.targets.lock().clone();
        let mut each = targets.iter().enumerate();
        each.try_for_each(|targets| self.make_pipelines(targets, &[effect], all))
            .and_then(|()| CullPass::get_ready_for(self, &targets, all))
            .map_err(|cause| Error::Device(format!("compiling for drawing: {cause}")))
    }
}
