//! Records a view's culling: cards, then plain sprites with the compute rasteriser, then the fill
//! budget.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::buffer::Buffer;
use super::dress::Dresser;
use super::kernel::Binding::{Read, Texture, Uniform, Write};
use super::kernel::{Layout, Resource, begin, buffers, dispatch};
use super::shaders::Module;
use super::store::Store;
use super::view::CheckedView;
use super::{Context, PreparedView};
use crate::program::EmitterProgram;
use crate::program::features::{FOR_ALL, SHOWN};
use crate::program::look::ROLE_SPRITE;
use crate::program::records::{BLEND_ADDITIVE, BLEND_ALPHA};
use crate::scene::DrawList;

pub(super) struct Culler {
    layout: Layout,
    kernels: HashMap<Kernel, wgpu::ComputePipeline>,
    dresser: Dresser,
    fill_layout: Layout,
    /// `cover_cards`, `weigh`, `ration` and `thin`.
    fill: Option<[wgpu::ComputePipeline; 4]>,
    entries: Buffer,
    jobs: Buffer,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Kernel {
    is_elaborate: bool,
    task: Task,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Task {
    Quads,
    Cover,
    Splats { has_cover: bool, tests_depth: bool },
}

impl Culler {
    pub fn new(context: &mut Context) -> Self {
        let bindings = &[Uniform, Read, Read, Read, Read, Read, Write, Write, Write, Texture];
        let for_fill = &[Uniform, Read, Read, Read, Write, Write, Write, Write];
        Self {
            layout: Layout::compute(context, "motes cull", bindings),
            kernels: HashMap::new(),
            dresser: Dresser::new(context),
            fill_layout: Layout::compute(context, "motes fill", for_fill),
            fill: None,
            entries: Buffer::storage(context, "motes pages to show"),
            jobs: Buffer::storage(context, "motes draw jobs"),
        }
    }

    /// Makes the kernels that any view of these emitters can need.
    pub fn get_ready_for(&mut self, context: &mut Context, emitters: &[Arc<EmitterProgram>]) {
        let styles = || emitters.iter().map(|emitter| &emitter.style);
        let adds = styles().any(|s| s.role == ROLE_SPRITE && s.material.blend == BLEND_ADDITIVE);
        let covers = styles().any(|style| style.material.blend == BLEND_ALPHA);
        let mut tasks = vec![Task::Quads];
        for has_cover in [false, true].into_iter().filter(|&has| adds && (covers || !has)) {
            tasks.extend([false, true].map(|tests_depth| Task::Splats { has_cover, tests_depth }));
            tasks.extend(has_cover.then_some(Task::Cover));
        }
        let kinds: BTreeSet<_> = emitters.iter().map(|emitter| emitter.has(SHOWN)).collect();
        for is_elaborate in kinds {
            for &task in &tasks {
                let kernel = Kernel { is_elaborate, task };
                self.kernels.entry(kernel).or_insert_with(|| kernel.compile(context, &self.layout));
            }
        }
        self.dresser.get_ready_for(context, emitters);
        self.fill.get_or_insert_with(|| {
            let entries = ["cover_cards", "weigh", "ration", "thin"];
            entries.map(|entry| self.fill_layout.kernel(context, Module::Fill, entry, &[]))
        });
    }

    /// A stream whose effect was replaced may store less than its heir, or more.
    fn kernel(&self, list: &DrawList, task: Task) -> Option<&wgpu::ComputePipeline> {
        let get = |is_elaborate| self.kernels.get(&Kernel { is_elaborate, task });
        get(list.is_elaborate()).or_else(|| get(true))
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
        context.upload(encoder, &mut self.entries, &list.entries);
        context.upload(encoder, &mut self.jobs, &list.jobs);
        encoder.clear_buffer(&prepared.tally, 0, None);

        let Store { particles, emitters, words, cells, .. } = store;
        let PreparedView { lens, sprites, cards, tally, splats, .. } = &*prepared;
        let (entries, jobs) = (&self.entries, &self.jobs);
        let mut pass = begin(encoder, "motes cull");
        if list.cards > 0 {
            let resources =
                buffers([lens, entries, emitters, words, particles, jobs, cards, keys, cells]);
            self.dresser.record(context, &mut pass, list, resources);
        }
        let for_fill = |context: &mut Context| {
            let resources = buffers([lens, entries, emitters, jobs, sprites, cards, keys, tally]);
            context.bind(&self.fill_layout, resources)
        };
        let has_cover = *splats && list.alpha > 0;
        if let Some([cover_cards, ..]) = self.fill.as_ref().filter(|_| has_cover && list.cards > 0)
        {
            pass.set_bind_group(0, &for_fill(context), &[0]);
            dispatch(context, &mut pass, cover_cards, pages);
        }

        let depth = view.depth_for_splats().filter(|_| *splats);
        let mut resources =
            buffers([lens, entries, emitters, words, particles, jobs, sprites, keys, tally]);
        resources.push(Resource::Texture(depth.unwrap_or(&context.no_depth).clone()));
        pass.set_bind_group(0, &context.bind(&self.layout, resources), &[0]);
        let task = if *splats {
            Task::Splats { has_cover, tests_depth: depth.is_some() }
        } else {
            Task::Quads
        };
        for task in has_cover.then_some(Task::Cover).into_iter().chain([task]) {
            self.kernel(list, task)
                .iter()
                .for_each(|kernel| dispatch(context, &mut pass, kernel, pages));
        }

        if let Some([_, weigh, ration, thin]) =
            self.fill.as_ref().filter(|_| view.camera.lens.fill_budget >= 0.0)
        {
            pass.set_bind_group(0, &for_fill(context), &[0]);
            for (kernel, groups) in [(weigh, pages), (ration, 1), (thin, pages)] {
                dispatch(context, &mut pass, kernel, groups);
            }
        }
    }
}

impl Kernel {
    fn compile(self, context: &mut Context, layout: &Layout) -> wgpu::ComputePipeline {
        let features = ("FEATURES", if self.is_elaborate { FOR_ALL } else { 0 });
        let switches = match self.task {
            Task::Cover => return layout.kernel(context, Module::Cull, "cover", &[features]),
            Task::Quads => [false; 3],
            Task::Splats { has_cover, tests_depth } => [true, has_cover, tests_depth],
        };
        let [splats, has_cover, tests_depth] = switches.map(u32::from);
        let overrides =
            [features, ("SPLATS", splats), ("HAS_COVER", has_cover), ("TESTS_DEPTH", tests_depth)];
        layout.kernel(context, Module::Cull, "cull", &overrides)
    }
}
