//! Records a view's culling, which includes the compute rasteriser, and its draw arguments.

use super::buffer::Buffer;
use super::kernel::Binding::{Read, Texture, Uniform, Write};
use super::kernel::{Layout, Resource, begin, buffers, dispatch};
use super::shaders::Module;
use super::store::Store;
use super::view::CheckedView;
use super::{Context, PreparedView};
use crate::program::features::FOR_ALL;
use crate::scene::DrawList;
use crate::scene::lens::Lens;

pub(super) struct Culler {
    layout: Layout,
    plain: Kernels,
    /// Made when an effect that needs them is loaded.
    elaborate: Option<Kernels>,
    arguments_layout: Layout,
    arguments: wgpu::ComputePipeline,
    entries: Buffer,
    jobs: Buffer,
}

struct Kernels {
    for_quads: wgpu::ComputePipeline,
    /// By whether there are alpha sprites to keep behind, then by whether there is depth to test.
    with_splats: [[wgpu::ComputePipeline; 2]; 2],
    cover: wgpu::ComputePipeline,
}

impl Kernels {
    fn new(context: &mut Context, layout: &Layout, features: u32) -> Self {
        let mut cull = |splats, has_cover, tests_depth| {
            let overrides = [
                ("FEATURES", features),
                ("SPLATS", splats),
                ("HAS_COVER", has_cover),
                ("TESTS_DEPTH", tests_depth),
            ];
            layout.kernel(context, Module::Cull, "cull", &overrides)
        };
        Self {
            for_quads: cull(0, 0, 0),
            with_splats: [0, 1].map(|cover| [0, 1].map(|depth| cull(1, cover, depth))),
            cover: layout.kernel(context, Module::Cull, "cover", &[("FEATURES", features)]),
        }
    }
}

impl Culler {
    pub fn new(context: &mut Context) -> Self {
        let bindings = &[Uniform, Read, Read, Read, Read, Read, Write, Write, Write, Texture];
        let layout = Layout::compute(context, "motes cull", bindings);
        let arguments_layout = Layout::compute(context, "motes arguments", &[Read, Read, Write]);
        Self {
            plain: Kernels::new(context, &layout, 0),
            elaborate: None,
            arguments: arguments_layout.kernel(context, Module::Arguments, "arguments", &[]),
            layout,
            arguments_layout,
            entries: Buffer::storage(context, "motes pages to show"),
            jobs: Buffer::storage(context, "motes draw jobs"),
        }
    }

    pub fn get_ready_for_elaborate(&mut self, context: &mut Context) {
        self.elaborate.get_or_insert_with(|| Kernels::new(context, &self.layout, FOR_ALL));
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

        let Store { particles, emitters, words, .. } = store;
        let PreparedView { lens, sprites, tally, splats, .. } = &*prepared;
        let depth = view.depth.as_ref().filter(|_| *splats);
        let mut resources = buffers([
            lens,
            &self.entries,
            emitters,
            words,
            particles,
            &self.jobs,
            sprites,
            keys,
            tally,
        ]);
        resources.push(Resource::Depth(depth.unwrap_or(&context.no_depth).clone()));

        let mut pass = begin(encoder, "motes cull");
        pass.set_bind_group(0, &context.bind(&self.layout, resources), &[0]);
        let kernels =
            self.elaborate.as_ref().filter(|_| list.is_elaborate()).unwrap_or(&self.plain);
        let has_cover = *splats && list.alpha > 0;
        if has_cover {
            dispatch(context, &mut pass, &kernels.cover, pages);
        }
        let with_splats =
            &kernels.with_splats[usize::from(has_cover)][usize::from(depth.is_some())];
        dispatch(context, &mut pass, if *splats { with_splats } else { &kernels.for_quads }, pages);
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
