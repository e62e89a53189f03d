//! Records a view's culling, which includes the compute rasteriser, and its draw arguments.

use super::buffer::Buffer;
use super::kernel::Binding::{Read, Texture, Uniform, Write};
use super::kernel::{Layout, Resource, begin, buffers, dispatch};
use super::shaders::Module;
use super::store::Store;
use super::view::CheckedView;
use super::{Context, PreparedView};
use crate::scene::DrawList;
use crate::scene::lens::Lens;

pub(super) struct Culler {
    layout: Layout,
    for_quads: wgpu::ComputePipeline,
    /// By whether there are alpha sprites to keep behind, then by whether there is depth to test.
    with_splats: [[wgpu::ComputePipeline; 2]; 2],
    cover: wgpu::ComputePipeline,
    arguments_layout: Layout,
    arguments: wgpu::ComputePipeline,
    entries: Buffer,
    jobs: Buffer,
    /// Stands in where there is no depth to test.
    no_depth: wgpu::Texture,
}

impl Culler {
    pub fn new(context: &mut Context) -> Self {
        let bindings = &[Uniform, Read, Read, Read, Read, Read, Write, Write, Write, Texture];
        let layout = Layout::compute(context, "motes cull", bindings);
        let arguments_layout = Layout::compute(context, "motes arguments", &[Read, Read, Write]);
        let mut cull = |splats, has_cover, tests_depth| {
            let switches =
                [("SPLATS", splats), ("HAS_COVER", has_cover), ("TESTS_DEPTH", tests_depth)];
            layout.kernel(context, Module::Cull, "cull", &switches)
        };
        Self {
            for_quads: cull(false, false, false),
            with_splats: [false, true]
                .map(|cover| [false, true].map(|depth| cull(true, cover, depth))),
            cover: layout.kernel(context, Module::Cull, "cover", &[]),
            arguments: arguments_layout.kernel(context, Module::Arguments, "arguments", &[]),
            layout,
            arguments_layout,
            entries: Buffer::storage(context, "motes pages to show"),
            jobs: Buffer::storage(context, "motes draw jobs"),
            no_depth: context.device.create_texture(&wgpu::TextureDescriptor {
                label: Some("motes no depth"),
                size: wgpu::Extent3d::default(),
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: wgpu::TextureFormat::Depth16Unorm,
                usage: wgpu::TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
                texture_binding_view_dimension: None,
            }),
        }
    }

    pub fn record(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        (store, list): (&Store, &DrawList),
        view: &CheckedView,
        prepared: &mut PreparedView,
        keys: &Buffer,
    ) {
        let pages = list.entries.len() as u32;
        if pages == 0 {
            return;
        }
        let lens = Lens { entries: pages, ..view.camera.lens };
        context.upload(encoder, &mut prepared.lens, &lens.to_bytes());
        context.upload(encoder, &mut self.entries, &list.entries);
        context.upload(encoder, &mut self.jobs, &list.jobs);
        encoder.clear_buffer(&prepared.tally, 0, None);

        let Store { particles, emitters, segments, .. } = store;
        let PreparedView { lens, sprites, tally, splats, .. } = &*prepared;
        let depth = view.depth.as_ref().filter(|_| *splats);
        let mut resources = buffers([
            lens,
            &self.entries,
            emitters,
            segments,
            particles,
            &self.jobs,
            sprites,
            keys,
            tally,
        ]);
        resources.push(Resource::Depth(depth.unwrap_or(&self.no_depth).clone()));

        let mut pass = begin(encoder, "motes cull");
        pass.set_bind_group(0, &context.bind(&self.layout, resources), &[0]);
        let has_cover = *splats && list.alpha > 0;
        if has_cover {
            dispatch(context, &mut pass, &self.cover, pages);
        }
        let with_splats = &self.with_splats[usize::from(has_cover)][usize::from(depth.is_some())];
        dispatch(context, &mut pass, if *splats { with_splats } else { &self.for_quads }, pages);
    }

    pub fn record_arguments(
        &self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        totals: &Buffer,
        view: &PreparedView,
    ) {
        let group =
            context.bind(&self.arguments_layout, buffers([totals, &view.tally, &view.draws]));
        let mut pass = begin(encoder, "motes arguments");
        pass.set_bind_group(0, &group, &[]);
        dispatch(context, &mut pass, &self.arguments, 1);
    }
}
