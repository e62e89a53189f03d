//! Records what comes after a view's sort: the arguments of its draws, and its list of lights.

use super::buffer::Buffer;
use super::kernel::Binding::{Read, Uniform, Write};
use super::kernel::{Layout, Resource, begin, buffers, dispatch};
use super::shaders::Module;
use super::{Context, PreparedView};

pub(super) struct Arguer {
    layout: Layout,
    arguments: wgpu::ComputePipeline,
    list_lights: wgpu::ComputePipeline,
    no_lights: Buffer,
}

impl Arguer {
    pub fn new(context: &mut Context) -> Self {
        let bindings = &[Uniform, Read, Read, Read, Write, Read, Read, Write];
        let layout = Layout::compute(context, "motes arguments", bindings);
        let [arguments, list_lights] = ["arguments", "list_lights"]
            .map(|entry| layout.kernel(context, Module::Arguments, entry, &[]));
        Self {
            layout,
            arguments,
            list_lights,
            no_lights: Buffer::storage(context, "motes no lights"),
        }
    }

    /// `totals` begins with how many keys were sorted.
    pub fn record(
        &self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        totals: &Buffer,
        view: &PreparedView,
    ) {
        if view.groups == 0 && view.lights.is_none() {
            return;
        }
        let PreparedView { lens, order, sprites, draws, cards, environment, .. } = view;
        let mut resources = buffers([lens, totals, order, sprites, draws, cards, environment]);
        let list = view.lights.as_ref().map_or(&*self.no_lights, |(buffer, _)| buffer);
        resources.push(Resource::Buffer(list.clone()));
        let mut pass = begin(encoder, "motes arguments");
        pass.set_bind_group(0, &context.bind(&self.layout, resources), &[0]);
        if view.groups > 0 {
            dispatch(context, &mut pass, &self.arguments, view.groups);
        }
        if let Some((_, most)) = view.lights {
            dispatch(context, &mut pass, &self.list_lights, most.div_ceil(64));
        }
    }
}
