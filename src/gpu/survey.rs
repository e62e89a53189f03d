//! Records the kernels that look at particles for the host: the census, and the inspection.

use std::sync::Arc;

use wgpu::BufferUsages as Usage;

use super::Context;
use super::buffer::Buffer;
use super::kernel::Binding::{Read, Uniform, Write};
use super::kernel::{Layout, begin, buffers, dispatch};
use super::shaders::Module;
use super::store::Store;
use crate::program::features::FOR_ALL;
use crate::program::records::{Dispatch, PAGE_SIZE};
use crate::reference::inspect::Inspection;
use crate::scene::DrawList;
use crate::scene::census::{CensusRequest, Headcount};

const PAGES_PER_GROUP: u32 = 64;

pub(super) struct Surveyor {
    layout: Layout,
    survey: wgpu::ComputePipeline,
    /// Made when first needed, since only tools and tests inspect.
    inspect: Option<wgpu::ComputePipeline>,
    uniform: Buffer,
    entries: Buffer,
    jobs: Buffer,
    findings: Buffer,
}

impl Surveyor {
    pub fn new(context: &mut Context) -> Self {
        let layout = Layout::compute(
            context,
            "motes survey",
            &[Uniform, Read, Read, Read, Read, Read, Write],
        );
        Self {
            survey: layout.kernel(context, Module::Survey, "survey", &[("FEATURES", FOR_ALL)]),
            inspect: None,
            layout,
            uniform: Buffer::uniform(context, "motes survey"),
            entries: Buffer::storage(context, "motes pages to count"),
            jobs: Buffer::storage(context, "motes survey jobs"),
            findings: Buffer::storage(context, "motes findings"),
        }
    }

    /// Starts a pass in which all is bound, with `bytes` of cleared findings to be written.
    fn begin<'a>(
        &mut self,
        context: &mut Context,
        encoder: &'a mut wgpu::CommandEncoder,
        store: &Store,
        list: &DrawList,
        bytes: usize,
    ) -> wgpu::ComputePass<'a> {
        let count = list.entries.len() as u32;
        context.upload(encoder, &mut self.uniform, &[Dispatch { count, ..Dispatch::default() }]);
        context.upload(encoder, &mut self.entries, &list.entries);
        context.upload(encoder, &mut self.jobs, &list.jobs);
        self.findings.reserve(context, bytes as u64);
        encoder.clear_buffer(&self.findings, 0, None);

        let Store { particles, emitters, words, .. } = store;
        let Self { uniform, entries, jobs, findings, .. } = &*self;
        let resources = buffers([uniform, entries, emitters, words, particles, jobs, findings]);
        let mut pass = begin(encoder, "motes survey");
        pass.set_bind_group(0, &context.bind(&self.layout, resources), &[0]);
        pass
    }

    /// Returns the buffer that will hold an inspection for each slot of the list.
    pub fn record_inspection(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        store: &Store,
        list: &DrawList,
    ) -> wgpu::Buffer {
        let bytes = list.entries.len() * PAGE_SIZE as usize * size_of::<Inspection>();
        let mut pass = self.begin(context, encoder, store, list, bytes);
        let kernel = self.inspect.get_or_insert_with(|| {
            self.layout.kernel(context, Module::Inspect, "inspect", &[("FEATURES", FOR_ALL)])
        });
        dispatch(context, &mut pass, kernel, list.entries.len() as u32);
        self.findings.clone()
    }

    /// The answer is delivered whenever the GPU gets to it.
    pub fn record_census(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        store: &Store,
        request: Arc<CensusRequest>,
    ) {
        let bytes = request.owners() * size_of::<Headcount>();
        let mut pass = self.begin(context, encoder, store, &request.list, bytes);
        let groups = (request.list.entries.len() as u32).div_ceil(PAGES_PER_GROUP);
        dispatch(context, &mut pass, &self.survey, groups);
        drop(pass);

        let answer =
            Buffer::new(context, "motes census", Usage::MAP_READ | Usage::COPY_DST, bytes as u64);
        encoder.copy_buffer_to_buffer(&self.findings, 0, &answer, 0, bytes as u64);
        encoder.map_buffer_on_submit(
            &wgpu::Buffer::clone(&answer),
            wgpu::MapMode::Read,
            ..,
            move |_| {
                // There is no answer from a lost device.
                if let Ok(mapped) = answer.get_mapped_range(..) {
                    request.deliver(&bytemuck::pod_collect_to_vec(&mapped[..bytes]));
                }
            },
        );
    }
}
