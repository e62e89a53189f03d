//! Records the kernels that look at particles for the host: the census, the inspection and the export.

use std::sync::Arc;

use super::Context;
use super::bindings::{Resource, Resources, buffers};
use super::buffer::Buffer;
use super::kernel::{KernelKey, begin};
use super::shaders::Root;
use super::store::Store;
use crate::Error;
use crate::compile::for_all_emitters;
use crate::scene::DrawList;
use crate::scene::census::CensusRequest;
use crate::scene::export::ExportRequest;
use crate::shared::*;

const PAGES_PER_GROUP: u32 = 64;

pub(super) fn stats_kernel() -> KernelKey {
    Root::View.kernel("gather_stats", for_all_emitters())
}

pub(super) fn export_kernels() -> [KernelKey; 3] {
    ["count_exports", "sum_exports", "write_exports"]
        .map(|entry| Root::View.kernel(entry, for_all_emitters()))
}

pub(crate) struct ReadbackPass {
    data: Buffer,
    jobs: Buffer,
    results: Buffer,
}

impl ReadbackPass {
    pub fn new(context: &Context) -> Self {
        let labels = ["motes read-back data", "motes read-back jobs", "motes results"];
        let [data, jobs, results] = labels.map(|label| Buffer::storage(context, label));
        Self { data, jobs, results }
    }

    /// Returns the resources for kernels that go over the list, with `bytes` of cleared results.
    fn upload(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        (store, list): (&Store, &DrawList),
        bytes: usize,
    ) -> Resources {
        context.upload_pass_data(encoder, &mut self.data, (&list.data, &list.entries), (&[], &[]));
        context.upload(encoder, &mut self.jobs, &list.jobs);
        self.results.reserve(context, bytes as u64);
        encoder.clear_buffer(&self.results, 0, None);
        let inputs = buffers([("pass_data", &self.data), ("draw_jobs", &self.jobs)]);
        let outputs =
            buffers(["stats", "inspections", "page_counts"].map(|name| (name, &self.results)));
        [inputs, outputs, store.resources()].concat()
    }

    pub fn record_export(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        store: &Store,
        request: &ExportRequest,
    ) {
        let pages = request.list.entries.len();
        let mut resources = self.upload(context, encoder, (store, &request.list), 4 * pages);
        resources.push(("exported", Resource::Buffer(request.buffer.clone())));
        let (mut pass, groups) =
            (begin(encoder, "motes export"), (pages as u32).div_ceil(PAGES_PER_GROUP));
        for (kernel, groups) in export_kernels().into_iter().zip([groups, 1, groups]) {
            context.dispatch(&mut pass, kernel, (&resources, 0), groups);
        }
    }

    /// Returns the buffer that will hold an inspection for each slot of the list. Only tools and
    /// tests inspect, so the kernel is made when it is first needed.
    pub fn record_inspection(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        (store, list): (&Store, &DrawList),
    ) -> Result<wgpu::Buffer, Error> {
        let (kernel, pages) =
            (Root::View.kernel("inspect", for_all_emitters()), list.entries.len());
        context.compiler.compile(kernel, None).map_err(Error::Device)?;
        let bytes = pages * PAGE_SIZE as usize * size_of::<Inspection>();
        let resources = self.upload(context, encoder, (store, list), bytes);
        context.dispatch(
            &mut begin(encoder, "motes inspection"),
            kernel,
            (&resources, 0),
            pages as u32,
        );
        context.flush_uploads(encoder);
        Ok(wgpu::Buffer::clone(&self.results))
    }

    pub fn record_census(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        store: &Store,
        request: Arc<CensusRequest>,
    ) {
        let bytes = request.owners() * size_of::<InstanceStats>();
        let groups = (request.list.entries.len() as u32).div_ceil(PAGES_PER_GROUP);
        let resources = self.upload(context, encoder, (store, &request.list), bytes);
        context.dispatch(
            &mut begin(encoder, "motes census"),
            stats_kernel(),
            (&resources, 0),
            groups,
        );
        let deliver = move |bytes: &[u8]| request.deliver(&bytemuck::pod_collect_to_vec(bytes));
        context.download_results(encoder, &[(&self.results, 0, bytes as u64)], deliver);
    }
}
