//! Records the planned steps: in each round, one dispatch for each kernel that has work.

use std::collections::HashMap;

use wgpu::BufferUsages as Usage;

use super::buffer::Buffer;
use super::kernel::Binding::{Read, Texture, Uniform, Write};
use super::kernel::{Layout, Resource, UNIFORM_STRIDE, begin, buffers, dispatch};
use super::shaders::Module;
use super::store::Store;
use super::{Context, catch_errors};
use crate::Error;
use crate::program::features::FEATURE_CROWD;
use crate::program::records::PAGE_SIZE;
use crate::program::{CustomCode, EmitterProgram, Variant};
use crate::scene::plan::{Kernel, Steps};
use crate::scene::reports::*;

pub(super) struct Simulator {
    layout: Layout,
    kernels: HashMap<Kernel, wgpu::ComputePipeline>,
    dispatches: Buffer,
    entries: Buffer,
    jobs: Buffer,
    batches: Buffer,
    notes: Buffer,
    scratch: Buffer,
}

impl Simulator {
    pub fn new(context: &mut Context) -> Self {
        let bindings = &[Uniform, Read, Read, Read, Write, Read, Read, Read, Write, Texture];
        Self {
            layout: Layout::compute(context, "motes simulate", bindings),
            kernels: HashMap::new(),
            dispatches: Buffer::uniform(context, "motes dispatches"),
            entries: Buffer::storage(context, "motes pages to step"),
            jobs: Buffer::storage(context, "motes step jobs"),
            batches: Buffer::storage(context, "motes births"),
            notes: Buffer::storage(context, "motes notes"),
            scratch: Buffer::storage(context, "motes scratch"),
        }
    }

    pub fn get_ready_for(
        &mut self,
        context: &mut Context,
        emitter: &EmitterProgram,
        steps: Option<Variant>,
    ) -> Result<(), Error> {
        let births = if emitter.brood.is_some() { Kernel::Spawn } else { Kernel::Emit };
        let kernels = [Kernel::Settle, births(emitter.births)]
            .into_iter()
            .chain(steps.map(Kernel::Simulate))
            .chain(Kernel::OF_CROWDS.into_iter().filter(|_| emitter.has(FEATURE_CROWD)))
            .chain(emitter.is_reported().then_some(Kernel::Report));
        for kernel in kernels.filter(|_| emitter.index.is_some()) {
            if !self.kernels.contains_key(&kernel) {
                let custom = emitter.custom.as_ref().filter(|_| kernel.variant().custom != 0);
                let made =
                    catch_errors(&context.device.clone(), || self.compile(context, kernel, custom));
                let refused =
                    |cause| Error::Device(format!("compiling for `{}`: {cause}", emitter.name));
                self.kernels.insert(kernel, made.map_err(refused)?);
            }
        }
        Ok(())
    }

    /// An editor makes much custom code that is used once. No step may be waiting.
    pub fn forget_code_but_for(&mut self, emitters: &[&EmitterProgram]) {
        let codes = || emitters.iter().flat_map(|emitter| &emitter.custom);
        self.kernels.retain(|kernel, _| {
            let custom = kernel.variant().custom;
            custom == 0 || codes().any(|code| code.fingerprint == custom)
        });
    }

    fn compile(
        &self,
        context: &mut Context,
        kernel: Kernel,
        custom: Option<&CustomCode>,
    ) -> wgpu::ComputePipeline {
        let (module, entry) = match kernel {
            Kernel::Settle => (Module::Upkeep, "settle"),
            Kernel::Emit(_) => (Module::Emit, "emit"),
            Kernel::Spawn(_) => (Module::Spawn, "spawn"),
            Kernel::ClearGrid => (Module::Simulate, "clear_grid"),
            Kernel::FillGrid => (Module::Simulate, "fill_grid"),
            Kernel::Jostle => (Module::Simulate, "jostle"),
            Kernel::Simulate(_) => (Module::Simulate, "simulate"),
            Kernel::Report => (Module::Upkeep, "report"),
        };
        let module = context.module(module, custom);
        self.layout.kernel_in(context, &module, entry, &[("FEATURES", kernel.variant().features)])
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
        context.upload(encoder, &mut self.entries, &steps.entries);
        context.upload(encoder, &mut self.jobs, &steps.jobs);
        context.upload(encoder, &mut self.batches, &steps.batches);
        context.upload(encoder, &mut self.notes, steps.notes.words());

        let loss_bytes = 4 * steps.jobs.len() as u64;
        let words = steps.crowd_end.max(steps.listeners.as_ref().map_or(0, |_| REPORTS_END));
        self.scratch.reserve(context, 4 * u64::from(words) + loss_bytes);
        if steps.listeners.is_some() {
            encoder.clear_buffer(&self.scratch, 0, Some(4));
            encoder.clear_buffer(&self.scratch, self.scratch.size() - loss_bytes, None);
        }
        self.record_dispatches(context, encoder, store, steps);
        if let Some(listeners) = &steps.listeners {
            let has_reports = steps.dispatches.iter().any(|&(kernel, _)| kernel == Kernel::Report);
            let report_bytes = 4 * u64::from(if has_reports { REPORTS_END } else { FIRST_REPORT });
            self.read_back(context, encoder, [report_bytes, loss_bytes], listeners.clone());
        }
    }

    fn record_dispatches(
        &self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        store: &Store,
        steps: &Steps,
    ) {
        let Store { particles, emitters, words, cells, .. } = store;
        let Self { dispatches, entries, notes, scratch, .. } = self;
        let mut pass = begin(encoder, "motes simulate");
        // With the jobs, and with the batches in their place.
        let mut groups = [None, None];
        for (&(kernel, uniform), index) in steps.dispatches.iter().zip(0..) {
            let (group, table, workgroups) = match kernel {
                Kernel::Emit(_) => {
                    (&mut groups[0], &self.batches, uniform.births.div_ceil(PAGE_SIZE))
                }
                _ => (&mut groups[1], &self.jobs, uniform.count),
            };
            let group = group.get_or_insert_with(|| {
                let mut resources = buffers([
                    dispatches, entries, emitters, words, particles, table, cells, notes, scratch,
                ]);
                resources.push(Resource::Texture(
                    steps.depth.as_ref().unwrap_or(&context.no_depth).clone(),
                ));
                context.bind(&self.layout, resources)
            });
            pass.set_bind_group(0, &*group, &[index * UNIFORM_STRIDE]);
            // A driver that refused a kernel has said so.
            if let Some(pipeline) = self.kernels.get(&kernel) {
                dispatch(context, &mut pass, pipeline, workgroups);
            }
        }
    }

    /// Copies both ends of the scratch. They are delivered whenever the GPU gets to them.
    fn read_back(
        &self,
        context: &Context,
        encoder: &mut wgpu::CommandEncoder,
        [head, tail]: [u64; 2],
        listeners: Listeners,
    ) {
        let answer =
            Buffer::new(context, "motes reports", Usage::MAP_READ | Usage::COPY_DST, head + tail);
        encoder.copy_buffer_to_buffer(&self.scratch, 0, &answer, 0, head);
        encoder.copy_buffer_to_buffer(
            &self.scratch,
            self.scratch.size() - tail,
            &answer,
            head,
            tail,
        );
        encoder.map_buffer_on_submit(
            &wgpu::Buffer::clone(&answer),
            wgpu::MapMode::Read,
            ..,
            move |_| {
                // There is no answer from a lost device.
                let Ok(mapped) = answer.get_mapped_range(..) else { return };
                let (head, tail) = mapped[..(head + tail) as usize].split_at(head as usize);
                let count: u32 = bytemuck::pod_read_unaligned(&head[..4]);
                let reports = head[4 * FIRST_REPORT as usize..].chunks_exact(size_of::<Report>());
                listeners.deliver(&Findings {
                    count,
                    reports: reports
                        .take(count as usize)
                        .map(bytemuck::pod_read_unaligned)
                        .collect(),
                    losses: tail.rchunks(4).map(bytemuck::pod_read_unaligned).collect(),
                });
            },
        );
    }
}
