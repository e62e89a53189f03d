//! What every stage needs: the device, and all that is kept from frame to frame.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use wgpu::BufferUsages as Usage;

use super::bindings::{KeptBindGroup, Layout};
use super::kernel::{CompiledKernel, KernelKey};
use super::shaders::Root;
use super::support::largest_binding;
use super::upload::Staging;

pub(crate) struct Context {
    pub device: wgpu::Device,
    /// The queue is never used, but wgpu can't make an encoder once a device's queue is dropped.
    _queue: Option<wgpu::Queue>,
    pub largest_binding: u64,
    pub(super) buffer_bytes: Arc<AtomicU64>,
    /// See [`Options::exact_arithmetic`](crate::Options::exact_arithmetic).
    pub is_exact: bool,
    /// Tests plant faults through these, to see that they are caught.
    pub edit_source: fn(String) -> String,
    pub edit_module: fn(&mut naga::Module),
    pub counts: Counts,
    pub(super) roots: HashMap<Root, naga::Module>,
    pub(super) kernels: HashMap<KernelKey, CompiledKernel>,
    pub(super) layouts: Vec<Arc<Layout>>,
    pub(super) bind_groups: Vec<KeptBindGroup>,
    /// Bound where a view has no texture to read: with one sample, and with several.
    pub(super) placeholders: [OnceLock<wgpu::Texture>; 2],
    pub(super) staging: Staging,
    /// It holds 1 while all earlier work has run: see `journal`.
    pub(super) baton: wgpu::Buffer,
}

/// How often costly things have been done, for the tests that hold them level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub pipelines: u32,
    pub dispatches: u64,
}

impl Context {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            device: device.clone(),
            _queue: super::versions::queue_of(device),
            largest_binding: largest_binding(device),
            buffer_bytes: Arc::default(),
            is_exact: true,
            edit_source: |source| source,
            edit_module: |_| {},
            counts: Counts::default(),
            roots: HashMap::new(),
            kernels: HashMap::new(),
            layouts: Vec::new(),
            placeholders: Default::default(),
            staging: Staging::default(),
            baton: super::buffer_with(
                device,
                "motes baton",
                Usage::COPY_SRC | Usage::COPY_DST,
                &[0; 4],
            ),
            bind_groups: Vec::new(),
        }
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("motes") })
    }

    pub fn bytes(&self) -> u64 {
        self.buffer_bytes.load(Relaxed)
    }

    pub fn end_frame(&mut self, encoder: &wgpu::CommandEncoder) {
        /// On a fast display, only some frames have a step.
        const MAX_IDLE_FRAMES: u32 = 8;
        let is_kept = |idle_frames: &mut u32| {
            *idle_frames += 1;
            *idle_frames <= MAX_IDLE_FRAMES
        };
        self.bind_groups.retain_mut(|kept| is_kept(&mut kept.idle_frames));
        self.staging.free().retain_mut(|(_, idle_frames)| is_kept(idle_frames));
        self.flush_uploads(encoder);
    }
}
