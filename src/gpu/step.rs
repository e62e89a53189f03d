//! Records the planned steps: in each round, one dispatch for each kernel that has work.

use super::bindings::{Resource, buffers};
use super::buffer::Buffer;
use super::kernel::{KernelKey, begin};
use super::shaders::Root;
use super::store::Store;
use super::{Compiler, Context};

use crate::compile::EmitterProgram;
use crate::scene::host_data::HostData;
use crate::scene::plan::{Kernel, Steps};
use crate::scene::reports::*;
use crate::shared::*;

fn key_of(kernel: Kernel) -> KernelKey {
    let entry = match kernel {
        Kernel::Rebase => "rebase",
        Kernel::Unfold => "unfold",
        Kernel::Vacate => "vacate",
        Kernel::Emit(_) => "emit",
        Kernel::Spawn(_) => "spawn",
        Kernel::ClearGrid => "clear_grid",
        Kernel::FillGrid => "fill_grid",
        Kernel::SelfCollide => "self_collide",
        Kernel::Simulate(_) => "simulate",
        Kernel::ClearCounts => "clear_counts",
        Kernel::Count => "count_slots",
        Kernel::Survey => "survey",
        Kernel::Report => "report",
    };
    Root::Step.kernel(entry, kernel.variant())
}

pub(super) struct StepPass {
    dispatches: Buffer,
    data: Buffer,
    scratch: Buffer,
}

impl StepPass {
    pub fn new(context: &Context) -> Self {
        Self {
            dispatches: Buffer::uniform(context, "motes dispatches"),
            data: Buffer::storage(context, "motes step data"),
            scratch: Buffer::storage(context, "motes scratch"),
        }
    }

    pub fn get_ready_for(
        compiler: &Compiler,
        emitter: &EmitterProgram,
        steps: Option<Variant>,
    ) -> Result<(), String> {
        let births = if emitter.sub_emitter.is_some() { Kernel::Spawn } else { Kernel::Emit };
        let mut kernels = vec![Kernel::Rebase, births(emitter.births)];
        kernels.extend(steps.map(Kernel::Simulate));
        kernels.extend(emitter.is_reported().then_some(Kernel::Report));
        kernels.extend((emitter.fold > 0).then_some(Kernel::Unfold));
        kernels.extend(emitter.is_counted().then_some(Kernel::Vacate));
        if emitter.is_counted() || emitter.timing.counts_living {
            kernels.extend([Kernel::ClearCounts, Kernel::Count, Kernel::Survey]);
        }
        kernels.extend(emitter.frees_early.then_some(Kernel::Survey));
        if emitter.has(Features::SELF_COLLISION) {
            kernels.extend(Kernel::OF_SELF_COLLISION);
        }
        if emitter.has(Features::HOST_BIRTHS | Features::DEFORMING_MESH) {
            compiler.compile(super::capture::of_buffers(), None)?;
        }
        if emitter.live_grids().count() > 0 {
            compiler.compile(super::capture::of_textures(), None)?;
        }
        let mut kernels = kernels.into_iter().filter(|_| emitter.index.is_some());
        kernels.try_for_each(|kernel| compiler.compile(key_of(kernel), emitter.custom.as_ref()))
    }

    pub fn record(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        store: &Store,
        steps: &Steps,
    ) {
        let uniforms = steps.dispatches.iter().map(|&(_, uniform)| uniform);
        context.upload_uniforms(encoder, &mut self.dispatches, uniforms);
        let Steps { data, entries, jobs, batches, .. } = steps;
        context.upload_pass_data(encoder, &mut self.data, (data, entries), (jobs, batches));
        for (capture, at) in &data.captured {
            super::capture::copy(
                context,
                encoder,
                &HostData::Captured(capture.clone()),
                &self.data,
                *at,
            );
        }
        let has_baton = std::mem::offset_of!(Sections, has_baton) as u64;
        encoder.copy_buffer_to_buffer(&context.baton, 0, &self.data, has_baton, 4);

        let found_bytes =
            steps.listeners.as_ref().map_or(0, |_| size_of::<Found>() * steps.jobs.len()) as u64;
        let words = steps.scratch_end.max(steps.listeners.as_ref().map_or(0, |_| REPORTS_END));
        self.scratch.reserve(context, 4 * u64::from(words) + found_bytes);
        if steps.listeners.is_some() {
            encoder.clear_buffer(&self.scratch, 0, Some(4));
            encoder.clear_buffer(&self.scratch, self.scratch.size() - found_bytes, None);
        }

        let Self { dispatches, data, scratch } = &*self;
        let own = buffers([("dispatch", dispatches), ("pass_data", data), ("scratch", scratch)]);
        let mut resources = [own, store.resources()].concat();
        resources.push(("camera_depth", Resource::first_layer(steps.depth.as_ref())));
        let mut pass = begin(encoder, "motes step");
        for (&(kernel, uniform), index) in steps.dispatches.iter().zip(0..) {
            let is_births = matches!(kernel, Kernel::Emit(_));
            let groups = if is_births { uniform.births.div_ceil(PAGE_SIZE) } else { uniform.count };
            context.dispatch(&mut pass, key_of(kernel), (&resources, index), groups);
        }
        drop(pass);

        let Some(listeners) = steps.listeners.clone() else { return };
        let has_reports = steps.dispatches.iter().any(|&(kernel, _)| kernel == Kernel::Report);
        let head = 4 * u64::from(if has_reports { REPORTS_END } else { FIRST_REPORT });
        // The reports are at the start of the scratch, and the findings at its end.
        let parts = [(&**scratch, 0, head), (scratch, scratch.size() - found_bytes, found_bytes)];
        context.download_results(encoder, &parts, move |bytes| {
            let (head, tail) = bytes.split_at(head as usize);
            let count: u32 = bytemuck::pod_read_unaligned(&head[..4]);
            let reports = head[4 * FIRST_REPORT as usize..].chunks_exact(size_of::<Report>());
            listeners.deliver(&Findings {
                count,
                reports: reports.take(count as usize).map(bytemuck::pod_read_unaligned).collect(),
                by_job: bytemuck::pod_collect_to_vec(&Vec::<u32>::from_iter(
                    tail.rchunks(4).map(bytemuck::pod_read_unaligned),
                )),
            });
        });
    }
}
