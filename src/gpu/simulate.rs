//! Records the planned steps: in each round, one dispatch for each kernel that has work.

use super::Context;
use super::buffer::Buffer;
use super::kernel::Binding::{Read, Uniform, Write};
use super::kernel::{Layout, UNIFORM_STRIDE, begin, buffers, dispatch};
use super::shaders::Module;
use super::store::Store;
use crate::program::Variant;
use crate::program::records::PAGE_SIZE;
use crate::scene::plan::{Kernel, Steps};

pub(super) struct Simulator {
    layout: Layout,
    settle: wgpu::ComputePipeline,
    emit: wgpu::ComputePipeline,
    variants: [Option<wgpu::ComputePipeline>; Variant::COUNT],
    dispatches: Buffer,
    entries: Buffer,
    jobs: Buffer,
    batches: Buffer,
}

impl Simulator {
    pub fn new(context: &mut Context) -> Self {
        let layout = Layout::compute(
            context,
            "motes simulate",
            &[Uniform, Read, Read, Read, Write, Read, Read, Read],
        );
        Self {
            settle: layout.kernel(context, Module::Simulate, "settle", &[]),
            emit: layout.kernel(context, Module::Emit, "emit", &[]),
            variants: Default::default(),
            layout,
            dispatches: Buffer::uniform(context, "motes dispatches"),
            entries: Buffer::storage(context, "motes pages to step"),
            jobs: Buffer::storage(context, "motes step jobs"),
            batches: Buffer::storage(context, "motes births"),
        }
    }

    pub fn get_ready_for(
        &mut self,
        context: &mut Context,
        variant: Variant,
    ) -> &wgpu::ComputePipeline {
        self.variants[variant.index()].get_or_insert_with(|| {
            let switches = [
                ("HAS_VARYING_DRAG", variant.varying_drag),
                ("HAS_TURBULENCE", variant.turbulence),
                ("HAS_FIELDS", variant.fields),
            ];
            self.layout.kernel(context, Module::Simulate, "simulate", &switches)
        })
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
        let Store { particles, emitters, segments, cells, .. } = store;
        let Self { dispatches, entries, jobs, batches, .. } = &*self;
        let resources =
            buffers([dispatches, entries, emitters, segments, particles, jobs, batches, cells]);
        let group = context.bind(&self.layout, resources);

        let mut pass = begin(encoder, "motes simulate");
        for (&(kernel, uniform), index) in steps.dispatches.iter().zip(0..) {
            pass.set_bind_group(0, &group, &[index * UNIFORM_STRIDE]);
            let (pipeline, groups) = match kernel {
                Kernel::Settle => (&self.settle, uniform.count),
                Kernel::Emit => (&self.emit, uniform.births.div_ceil(PAGE_SIZE)),
                Kernel::Simulate(variant) => (self.get_ready_for(context, variant), uniform.count),
            };
            dispatch(context, &mut pass, pipeline, groups);
        }
    }
}
