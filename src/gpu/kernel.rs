//! Compute pipelines: making them, keeping them, and dispatching them.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::bindings::{Layout, Resources};
use super::shaders::Root;
use super::{Compiler, Context, catch_errors};
use crate::compile::CustomCode;
use crate::shared::Variant;

/// One variant of a compute entry point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct KernelKey {
    root: Root,
    entry: &'static str,
    pub variant: Variant,
}

pub(super) type CompiledKernel = (wgpu::ComputePipeline, Arc<Layout>);

impl Root {
    pub(super) fn kernel(self, entry: &'static str, variant: Variant) -> KernelKey {
        KernelKey { root: self, entry, variant }
    }
}

impl Compiler {
    /// Makes a kernel unless it is there already, so that no frame has to wait for it.
    pub(super) fn compile(
        &self,
        key: KernelKey,
        custom: Option<&CustomCode>,
    ) -> Result<(), String> {
        if self.kernels.lock().contains_key(&key) {
            return Ok(());
        }
        let KernelKey { root, entry, variant } = key;
        let kernel = catch_errors(&self.device, || {
            let (module, layout) = self.shader(
                root,
                &[entry],
                variant,
                (custom.filter(|_| variant.custom != 0), None),
            );
            let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(&format!("motes {entry}")),
                layout: Some(&layout.pipeline),
                module: &module,
                entry_point: Some(entry),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &[],
                    zero_initialize_workgroup_memory: false,
                },
                cache: self.cache.as_ref(),
            });
            (pipeline, layout)
        })?;
        self.made.fetch_add(1, Relaxed);
        self.kernels.lock().insert(key, kernel);
        Ok(())
    }

    /// The leanest kernel that is made already and can do the work of `wanted`, or else that itself.
    pub(super) fn leanest(&self, wanted: KernelKey) -> KernelKey {
        let kernels = self.kernels.lock();
        let able = kernels
            .keys()
            .filter(|key| key.entry == wanted.entry && key.variant.covers(wanted.variant));
        able.copied().min_by_key(|key| key.variant).unwrap_or(wanted)
    }
}

impl Context {
    /// `uniform` picks the value of the kernel's uniform buffer. More workgroups than fit one
    /// dimension are folded into rows, which `group_index` in the shader undoes.
    pub(super) fn dispatch(
        &mut self,
        pass: &mut wgpu::ComputePass,
        key: KernelKey,
        (resources, uniform): (&Resources, u32),
        groups: u32,
    ) {
        // A browser warns of an empty dispatch.
        if groups == 0 {
            return;
        }
        let (pipeline, layout) =
            self.compiler.kernels.lock().get(&key).cloned().expect("loading makes every kernel");
        let rows = groups.div_ceil(65_535);
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &self.bind(&layout, resources), layout.offsets(uniform).as_slice());
        pass.dispatch_workgroups(groups.div_ceil(rows), rows, 1);
        self.dispatches += 1;
    }
}

pub(super) fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
) -> wgpu::ComputePass<'a> {
    encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
        label: Some(label),
        timestamp_writes: None,
    })
}
