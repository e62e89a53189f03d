//! What every stage needs: the device, shader modules, uploads and bind groups.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::Pod;
use wgpu::util::StagingBelt;

use super::buffer::Buffer;
use super::kernel::{Layout, Resource, UNIFORM_STRIDE, texture};
use super::shaders::Module;
use super::support::largest_binding;
use crate::program::CustomCode;

const STAGING_CHUNK: u64 = 128 << 10;

pub(crate) struct Context {
    pub device: wgpu::Device,
    /// Never used, but wgpu can't make an encoder once a device's queue is dropped.
    _queue: wgpu::Queue,
    pub largest_binding: u64,
    pub(super) buffer_bytes: Arc<AtomicU64>,
    /// Tests plant faults through this, to see that they are caught.
    pub edit_source: fn(String) -> String,
    pub counts: Counts,
    /// Stands in where there is no depth to read.
    pub(super) no_depth: wgpu::Texture,
    modules: HashMap<Module, wgpu::ShaderModule>,
    staging: Staging,
    bind_groups: Vec<KeptBindGroup>,
}

/// How often costly things have been done, for the tests that hold them level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub pipelines: u32,
    pub dispatches: u64,
}

struct Staging {
    belt: StagingBelt,
    /// The belt doesn't say how much it holds.
    chunks: Vec<wgpu::Buffer>,
    bytes_this_frame: u64,
    oversized_frames: u32,
    quiet_frames: u32,
}

struct KeptBindGroup {
    layout: wgpu::BindGroupLayout,
    resources: Vec<Resource>,
    group: wgpu::BindGroup,
    idle_frames: u32,
}

impl Context {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            device: device.clone(),
            _queue: device.queue(),
            largest_binding: largest_binding(device),
            buffer_bytes: Arc::default(),
            edit_source: |source| source,
            counts: Counts::default(),
            no_depth: texture(
                device,
                "motes no depth",
                [1, 1],
                wgpu::TextureFormat::Depth16Unorm,
                wgpu::TextureUsages::empty(),
                1,
            ),
            modules: HashMap::new(),
            staging: Staging::new(device),
            bind_groups: Vec::new(),
        }
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("motes") })
    }

    pub fn bytes(&self) -> u64 {
        self.buffer_bytes.load(Relaxed) + self.staging.bytes()
    }

    /// One with custom code is not kept, since an editor makes many that are used once.
    pub(super) fn module(
        &mut self,
        module: Module,
        custom: Option<&CustomCode>,
    ) -> wgpu::ShaderModule {
        let compile = || {
            let source = wgpu::ShaderSource::Wgsl((self.edit_source)(module.source(custom)).into());
            let label = format!("motes {module:?}");
            self.device
                .create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(&label), source })
        };
        if custom.is_some() {
            compile()
        } else {
            self.modules.entry(module).or_insert_with(compile).clone()
        }
    }

    /// Replaces a buffer's content. The copy is in the encoder and not on the queue, so that one
    /// buffer can serve several steps and views in one submission.
    pub fn upload<T: Pod>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        buffer: &mut Buffer,
        rows: &[T],
    ) {
        let bytes: &[u8] = bytemuck::cast_slice(rows);
        buffer.reserve(self, bytes.len() as u64);
        let Some(size) = wgpu::BufferSize::new(bytes.len() as u64) else {
            return;
        };
        let staging = &mut self.staging;
        let slice = staging.belt.allocate(size, wgpu::BufferSize::MIN.saturating_add(15));
        // Mapping fails only on a lost device, where nothing is run anyway.
        if let Ok(mut mapped) = slice.get_mapped_range_mut() {
            mapped.copy_from_slice(bytes);
        }
        encoder.copy_buffer_to_buffer(slice.buffer(), slice.offset(), buffer, 0, size.get());
        if !staging.chunks.contains(slice.buffer()) {
            staging.chunks.push(slice.buffer().clone());
        }
        staging.bytes_this_frame += size.get();
    }

    /// Uploads values so far apart that each can be bound by a dynamic offset.
    pub(super) fn upload_uniforms<T: Pod>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        buffer: &mut Buffer,
        values: impl Iterator<Item = T>,
    ) {
        let mut bytes = Vec::new();
        for value in values {
            bytes.extend_from_slice(bytemuck::bytes_of(&value));
            bytes.resize(bytes.len().next_multiple_of(UNIFORM_STRIDE as usize), 0u8);
        }
        self.upload(encoder, buffer, &bytes);
    }

    pub(super) fn bind(&mut self, layout: &Layout, resources: Vec<Resource>) -> wgpu::BindGroup {
        let is_same =
            |kept: &&mut KeptBindGroup| kept.layout == layout.group && kept.resources == resources;
        if let Some(kept) = self.bind_groups.iter_mut().find(is_same) {
            kept.idle_frames = 0;
            return kept.group.clone();
        }
        let group = layout.bind(&self.device, &resources);
        let layout = layout.group.clone();
        self.bind_groups.push(KeptBindGroup {
            layout,
            resources,
            group: group.clone(),
            idle_frames: 0,
        });
        group
    }

    /// Must come between the last upload into an encoder and its submission.
    pub fn flush_uploads(&mut self, encoder: &wgpu::CommandEncoder) {
        self.staging.belt.finish_and_recall_on_submit(encoder);
    }

    pub fn end_frame(&mut self, encoder: &wgpu::CommandEncoder) {
        /// On a fast display, only some frames have a step.
        const MOST_IDLE_FRAMES: u32 = 8;
        self.bind_groups.retain_mut(|kept| {
            kept.idle_frames += 1;
            kept.idle_frames <= MOST_IDLE_FRAMES
        });
        self.flush_uploads(encoder);
        if self.staging.has_long_been_oversized() {
            self.staging = Staging::new(&self.device);
        }
    }
}

impl Staging {
    fn new(device: &wgpu::Device) -> Self {
        let belt = StagingBelt::new(device.clone(), STAGING_CHUNK);
        Self { belt, chunks: Vec::new(), bytes_this_frame: 0, oversized_frames: 0, quiet_frames: 0 }
    }

    fn bytes(&self) -> u64 {
        self.chunks.iter().map(wgpu::Buffer::size).sum()
    }

    /// A belt never shrinks, and loading a field or prewarming can make it very large.
    fn has_long_been_oversized(&mut self) -> bool {
        const FRAMES_IN_FLIGHT: u64 = 4;
        let frame = std::mem::take(&mut self.bytes_this_frame);
        let enough = FRAMES_IN_FLIGHT * (frame + STAGING_CHUNK);
        self.oversized_frames = if self.bytes() > enough { self.oversized_frames + 1 } else { 0 };
        // Only starting afresh tells whether a few chunks are in flight or left from a busy frame.
        let may_have_spares = frame <= STAGING_CHUNK && self.bytes() > STAGING_CHUNK;
        self.quiet_frames = if may_have_spares { self.quiet_frames + 1 } else { 0 };
        self.oversized_frames > 16 || self.quiet_frames > 512
    }
}
