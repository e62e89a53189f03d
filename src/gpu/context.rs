//! What every stage needs: the device, and all that is kept from frame to frame.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use wgpu::BufferUsages as Usage;

use super::Compiler;
use super::bindings::KeptBindGroup;
use super::ledger::Ledger;
use super::support::largest_binding;
use super::upload::Staging;

pub(crate) struct Context {
    pub device: wgpu::Device,
    /// The queue is never used, but wgpu can't make an encoder once a device's queue is dropped.
    _queue: Option<wgpu::Queue>,
    pub largest_binding: u64,
    pub(super) ledger: Arc<Ledger>,
    pub compiler: Arc<Compiler>,
    /// How many dispatches have been recorded, for the tests that hold that level.
    pub(super) dispatches: u64,
    pub(super) bind_groups: Vec<KeptBindGroup>,
    /// Bound where a view has no texture to read: with one sample, with several, and an array.
    pub(super) placeholders: [OnceLock<wgpu::Texture>; 3],
    pub(super) staging: Staging,
    /// It holds 1 while all earlier work has run: see `journal`.
    pub(super) baton: wgpu::Buffer,
}

impl Context {
    pub fn new(compiler: Compiler) -> Self {
        let device = &compiler.device.clone();
        Self {
            device: device.clone(),
            _queue: super::versions::queue_of(device),
            largest_binding: largest_binding(device),
            ledger: Arc::default(),
            compiler: Arc::new(compiler),
            dispatches: 0,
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
        self.ledger.bytes.load(Relaxed)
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
        self.ledger.destroy_after(encoder);
    }
}
