//! Records a census, and has its answer delivered whenever the GPU gets to it.

use std::sync::Arc;

use wgpu::BufferUsages as Usage;

use super::Context;
use super::buffer::Buffer;
use super::kernel::Binding::{Read, Uniform, Write};
use super::kernel::{Layout, begin, buffers, dispatch};
use super::shaders::Module;
use super::store::Store;
use crate::program::records::Dispatch;
use crate::scene::census::{CensusRequest, Headcount};

const PAGES_PER_GROUP: u32 = 64;

pub(super) struct Surveyor {
    layout: Layout,
    kernel: wgpu::ComputePipeline,
    uniform: Buffer,
    entries: Buffer,
    jobs: Buffer,
    headcounts: Buffer,
}

impl Surveyor {
    pub fn new(context: &mut Context) -> Self {
        let layout = Layout::compute(context, "motes survey", &[Uniform, Read, Read, Read, Read, Read, Write]);
        Self {
            kernel: layout.kernel(context, Module::Survey, "survey", &[]),
            layout,
            uniform: Buffer::uniform(context, "motes survey"),
            entries: Buffer::storage(context, "motes pages to count"),
            jobs: Buffer::storage(context, "motes survey jobs"),
            headcounts: Buffer::storage(context, "motes headcounts"),
        }
    }

    pub fn record(&mut self, context: &mut Context, encoder: &mut wgpu::CommandEncoder, store: &Store, request: Arc<CensusRequest>) {
        let pages = request.list.entries.len() as u32;
        let bytes = request.owners() * size_of::<Headcount>();
        context.upload(encoder, &mut self.uniform, &[Dispatch { entries: pages, ..Dispatch::default() }]);
        context.upload(encoder, &mut self.entries, &request.list.entries);
        context.upload(encoder, &mut self.jobs, &request.list.jobs);
        self.headcounts.reserve(context, bytes as u64);
        encoder.clear_buffer(&self.headcounts, 0, None);

        let Store { particles, emitters, segments, .. } = store;
        let Self { uniform, entries, jobs, headcounts, .. } = &*self;
        let resources = buffers([uniform, entries, emitters, segments, particles, jobs, headcounts]);
        let mut pass = begin(encoder, "motes survey");
        pass.set_bind_group(0, &context.bind(&self.layout, resources), &[0]);
        dispatch(context, &mut pass, &self.kernel, pages.div_ceil(PAGES_PER_GROUP));
        drop(pass);

        let answer = Buffer::new(context, "motes census", Usage::MAP_READ | Usage::COPY_DST, bytes as u64);
        encoder.copy_buffer_to_buffer(headcounts, 0, &answer, 0, bytes as u64);
        encoder.map_buffer_on_submit(&wgpu::Buffer::clone(&answer), wgpu::MapMode::Read, .., move |_| {
            // There is no answer from a lost device.
            if let Ok(mapped) = answer.get_mapped_range(..) {
                request.deliver(&bytemuck::pod_collect_to_vec(&mapped[..bytes]));
            }
        });
    }
}
