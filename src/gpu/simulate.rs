//! Records the planned steps: one dispatch for each kernel variant in each round.

use super::Context;
use super::buffer::Buffer;
use super::kernel::Binding::{Read, Uniform, Write};
use super::kernel::{Layout, UNIFORM_STRIDE, begin, buffers, dispatch};
use super::shaders::Module;
use super::store::Store;
use crate::program::Variant;
use crate::scene::plan::Steps;

pub(super) struct Simulator {
    layout: Layout,
    kernels: [Option<wgpu::ComputePipeline>; Variant::COUNT],
    dispatches: Buffer,
    entries: Buffer,
    jobs: Buffer,
    batches: Buffer,
}

impl Simulator {
    pub fn new(context: &Context) -> Self {
        Self {
            layout: Layout::compute(context, "motes simulate", &[Uniform, Read, Read, Read, Write, Read, Read, Read]),
            kernels: Default::default(),
            dispatches: Buffer::uniform(context, "motes dispatches"),
            entries: Buffer::storage(context, "motes pages to step"),
            jobs: Buffer::storage(context, "motes step jobs"),
            batches: Buffer::storage(context, "motes births"),
        }
    }

    pub fn get_ready_for(&mut self, context: &mut Context, variant: Variant) -> &wgpu::ComputePipeline {
        self.kernels[variant.index()].get_or_insert_with(|| {
            let switches = [
                ("HAS_VARYING_DRAG", variant.varying_drag),
                ("HAS_TURBULENCE", variant.turbulence),
                ("HAS_FIELDS", variant.fields),
            ];
            self.layout.kernel(context, Module::Simulate, "simulate", &switches)
        })
    }

    pub fn record(&mut self, context: &mut Context, encoder: &mut wgpu::CommandEncoder, store: &Store, steps: &Steps) {
        let uniforms = steps.dispatches.iter().map(|&(_, uniform)| uniform);
        context.upload_uniforms(encoder, &mut self.dispatches, uniforms);
        context.upload(encoder, &mut self.entries, &steps.entries);
        context.upload(encoder, &mut self.jobs, &steps.jobs);
        context.upload(encoder, &mut self.batches, &steps.batches);
        let Store { particles, emitters, segments, cells, .. } = store;
        let Self { dispatches, entries, jobs, batches, .. } = &*self;
        let resources = buffers([dispatches, entries, emitters, segments, particles, jobs, batches, cells]);
        let group = context.bind(&self.layout, resources);

        let mut pass = begin(encoder, "motes simulate");
        for (&(variant, uniform), index) in steps.dispatches.iter().zip(0..) {
            pass.set_bind_group(0, &group, &[index * UNIFORM_STRIDE]);
            let kernel = self.get_ready_for(context, variant);
            dispatch(context, &mut pass, kernel, uniform.entries);
        }
    }
}
