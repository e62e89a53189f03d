//! The back end on wgpu: one file for each stage.
//!
//! Everything goes through the host's encoder, uploads too. Nothing here submits, polls or waits.

mod atlas;
mod bindings;
mod buffer;
mod capture;
mod compiler;
mod context;
mod cull;
mod download;
mod draw;
mod host_data;
mod indirect_args;
mod journal;
mod kernel;
mod light_map;
mod pipelines;
mod readback;
mod shaders;
mod shadow_maps;
pub(crate) mod sort;
mod specialize;
mod step;
mod store;
mod support;
#[cfg(test)]
mod tests;
mod upload;
mod varyings;
pub(crate) mod versions;
pub(crate) mod view;

#[cfg(feature = "internals")]
pub(crate) use buffer::Buffer;
pub(crate) use buffer::buffer_with;
pub(crate) use compiler::Compiler;
pub(crate) use context::Context;
pub(crate) use support::catch_errors;
pub(crate) use versions::texture;
use view::PreparedView;

use std::sync::Arc;

use self::cull::CullPass;
use self::draw::{DrawPass, Stage};
use self::journal::{Journal, Recording};
use self::readback::ReadbackPass;
use self::sort::{SortKind, Sorter};
use self::step::StepPass;
use self::store::Store;
use self::versions::is_known_lost;
use self::view::CheckedView;

use crate::scene::plan::Work;
use crate::scene::{DrawList, Engine, TableSizes, ViewInputs, World};
use crate::shared::*;
use crate::{Backend, Error, Options, Scene, Side, Targets, TargetsId, View};

const MAX_VIEWS: usize = 64;
/// Dropped work is recorded again in every frame. Beyond these, time stands still until some runs.
const MAX_DROPPED_FRAMES: u32 = 256;
const MAX_DROPPED_BYTES: usize = 128 << 20;

/// The back end that runs a [`Scene`] on the host's device: see [`Scene::on_gpu`].
pub struct Gpu {
    pub(crate) context: Context,
    pub(crate) store: Store,
    journal: Journal,
    /// How many times in a row `prepare` has found that earlier work was dropped.
    dropped_frames: u32,
    step_pass: StepPass,
    pub(crate) readback: ReadbackPass,
    cull_pass: CullPass,
    pub(crate) sorter: Sorter,
    draw_pass: DrawPass,

    pub(crate) views: Vec<PreparedView>,
    /// What each view draws. They are kept between frames only so that their memory is used again.
    lists: Vec<DrawList>,
}

impl Backend for Gpu {}

impl Engine for Gpu {
    fn check_tables(&self, sizes: TableSizes) -> Result<(), Error> {
        support::check_tables(&self.context.device, sizes)
    }
}

impl Scene<Gpu> {
    /// A scene on the host's device, to be drawn into render passes that have these targets.
    ///
    /// wgpu's default limits are enough, and no feature is needed.
    pub fn on_gpu(
        device: &wgpu::Device,
        targets: &Targets,
        options: &Options,
    ) -> Result<Self, Error> {
        support::check_device(device)?;
        Self::with_compiler(
            Compiler::new(device, options),
            SortKind::best_for(device),
            targets,
            options,
        )
    }

    pub(crate) fn with_compiler(
        compiler: Compiler,
        sort: SortKind,
        targets: &Targets,
        options: &Options,
    ) -> Result<Self, Error> {
        let context = Context::new(compiler);
        let world = World::new(
            options,
            support::max_particles(&context.device),
            Some(context.compiler.clone()),
        )?;
        for kernel in indirect_args::kernels().into_iter().chain([readback::stats_kernel()]) {
            context.compiler.compile(kernel, None).map_err(Error::Unsupported)?;
        }
        let sorter = Sorter::new(&context, sort).map_err(Error::Unsupported)?;
        let backend = catch_errors(&context.device.clone(), || Gpu {
            store: Store::new(&context),
            journal: Journal::new(&context),
            dropped_frames: 0,
            step_pass: StepPass::new(&context),
            readback: ReadbackPass::new(&context),
            cull_pass: CullPass::new(&context),
            sorter,
            draw_pass: DrawPass::new(&context),

            views: Vec::new(),
            lists: Vec::new(),
            context,
        });
        let mut scene = Self {
            _shallow: Default::default(),
            world,
            backend: backend.map_err(Error::Unsupported)?,
        };
        scene.add_targets(targets)?;
        Ok(scene)
    }

    /// Makes the pipelines for other targets, which a view then names in [`View::targets`].
    pub fn add_targets(&mut self, targets: &Targets) -> Result<TargetsId, Error> {
        let Context { device, compiler, .. } = &self.backend.context;
        targets.check(device)?;
        let (effects, all) = (self.world.effects(), self.world.loader.emitters());
        let index = compiler.add_targets(targets, &effects, &all);
        Ok(TargetsId(index.map_err(|cause| Error::argument("targets", cause))?, self.world.tag()))
    }

    /// Records the steps that are due, then culling and sorting for each view.
    ///
    /// Submit encoders in the order of these calls. One that is dropped instead costs only its
    /// picture, since the next call records its steps again. The views take the place of those of
    /// the last call.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        views: &[View],
    ) -> Result<(), Error> {
        let mut views = self.check_views(views)?;
        if is_known_lost(&self.backend.context.device) {
            self.world.plan.take();
            let Gpu { context, views: prepared, .. } = &mut self.backend;
            *prepared = views.iter().map(|_| PreparedView::new(context)).collect();
            return Ok(());
        }
        self.record_steps(encoder, &views);
        self.list_views(&mut views);
        let mut inputs = ViewInputs::default();
        let result = views.iter().enumerate().try_for_each(|(index, view)| {
            self.record_culling(encoder, index, view)?;
            self.record_sorting(encoder, index);
            if view.camera.uniforms.casts_shadows == 0 {
                inputs.add(
                    &self.world,
                    &self.backend.lists[index],
                    view.depth.is_some(),
                    view.color.is_some(),
                );
            }
            Ok(())
        });
        self.backend.context.end_frame(encoder);
        self.world.note_views(inputs);
        result
    }

    /// [`prepare`](Self::prepare) for a host that lends no encoder. Submit the result before the
    /// passes that draw.
    pub fn prepare_commands(&mut self, views: &[View]) -> Result<wgpu::CommandBuffer, Error> {
        let mut encoder = self.backend.context.encoder();
        self.prepare(&mut encoder, views)?;
        Ok(encoder.finish())
    }

    /// Draws the opaque meshes of the prepared view of that index, which write depth. Call it
    /// in the host's opaque pass, or in any before [`draw`](Self::draw).
    pub fn draw_meshes(&self, pass: &mut wgpu::RenderPass<'_>, view: usize) -> Result<(), Error> {
        self.backend.draw_pass.draw(pass, self.prepared(view)?, Stage::Opaque, Side::Both);
        Ok(())
    }

    /// Draws all else of that view into the host's pass, after its opaque things.
    ///
    /// It tests depth but doesn't write it, unless the targets are a shadow map. It sets the pass's
    /// pipeline, bind group 0 and index buffer, and leaves viewport and scissor to the host.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: usize) -> Result<(), Error> {
        self.draw_side(pass, view, Side::Both)
    }

    /// Draws what is on one side of the view's [`split`](View::split).
    pub fn draw_side(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        view: usize,
        side: Side,
    ) -> Result<(), Error> {
        self.backend.draw_pass.draw(pass, self.prepared(view)?, Stage::Transparent, side);
        Ok(())
    }

    /// Draws what lies between two of the view's [`slices`](View::slices). Slice 0 is beyond the first depth, and
    /// the last is nearer than them all.
    pub fn draw_slice(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        view: usize,
        slice: usize,
    ) -> Result<(), Error> {
        let prepared = self.prepared(view)?;
        crate::view::check_slice(slice, prepared.last_slice as usize)?;
        self.backend.draw_pass.draw_slice(pass, prepared, slice as u32);
        Ok(())
    }

    /// How many particles, segments and lights a prepared view had no room for. It has room to draw
    /// all that the pool can hold, but not for a light or a ribbon of its own for each as well.
    pub fn left_out(&self, view: usize) -> Result<u64, Error> {
        Ok(self.prepared(view)?.left_out)
    }

    /// The size of all the scene's buffers and textures on the device, those for uploads included.
    pub fn gpu_bytes(&self) -> u64 {
        let Gpu { context, store, views, .. } = &self.backend;
        let of_views =
            views.iter().flat_map(|view| view.halved.iter().chain([&view.light_map.texture]));
        let bytes =
            |texture: &wgpu::Texture| texture.format().theoretical_memory_footprint(texture.size());
        context.bytes()
            + store.atlases.iter().map(|it| &it.texture).chain(of_views).map(bytes).sum::<u64>()
    }

    fn prepared(&self, view: usize) -> Result<&PreparedView, Error> {
        let views = &self.backend.views;
        let missing =
            || Error::argument("view", format!("{view} is not among the {} prepared", views.len()));
        views.get(view).ok_or_else(missing)
    }

    pub(crate) fn check_views(&self, views: &[View]) -> Result<Vec<CheckedView>, Error> {
        if views.len() > MAX_VIEWS {
            return Err(Error::Limit(format!("at most {MAX_VIEWS} views can be prepared at once")));
        }
        let check = |view: &View| {
            let TargetsId(index, tag) = view.targets;
            if index > 0 {
                self.world.tag().check("view's targets", tag)?;
            }
            let targets = &self.backend.context.compiler.targets.lock()[index].clone();
            let blank = view.is_empty().then(|| view.blank());
            CheckedView::new(
                (blank.as_ref().unwrap_or(view), self.world.up),
                targets,
                &self.backend.context.device,
            )
        };
        views.iter().map(check).collect()
    }

    /// Records the steps that are due, and those of the sleepers that these views are about to see.
    pub(crate) fn record_steps(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        views: &[CheckedView],
    ) {
        self.world.watch(views.iter().map(|view| &view.camera));
        let mut work = self.take_back_dropped();
        work.append(&mut self.world.plan.take());
        let Gpu { context, store, journal, step_pass, readback, .. } = &mut self.backend;
        if work.is_empty() {
            return store.download_overruns(context, encoder);
        }
        let mut recording = Recording { store_before: store.clone(), work, kernels: Vec::new() };
        journal.begin(context, encoder);
        for work in &recording.work {
            match work {
                Work::Resize(pages) => store.resize(context, encoder, *pages),
                Work::Tables(tables) => {
                    store.download_overruns(context, encoder);
                    store.set_tables(context, encoder, tables.clone());
                }
                Work::Steps(steps) => step_pass.record(context, encoder, store, steps),
                Work::Save(saved) => store.save(context, encoder, saved),
                Work::Restore(saved) => store.restore(context, encoder, saved),
                Work::Capture(wanted) => capture::record(context, encoder, wanted),
                Work::Fill(first, data) => {
                    capture::copy(context, encoder, data, &store.grid_data, *first)
                }
                Work::Export(request) => readback.record_export(context, encoder, store, request),
                Work::Census(request) => {
                    readback.record_census(context, encoder, store, request.clone())
                }
            }
        }
        store.download_overruns(context, encoder);
        if !Arc::ptr_eq(&recording.store_before.tables, &store.tables) {
            recording.kernels = context.compiler.keep_only(&self.world.loader.emitters());
        }
        journal.end(context, encoder, recording);
    }

    /// Undoes the recordings that the host has dropped, and returns their work.
    fn take_back_dropped(&mut self) -> Vec<Work> {
        let Gpu { context, store, journal, dropped_frames, .. } = &mut self.backend;
        let (mut work, mut bytes) = (Vec::new(), 0);
        for mut recording in journal.take_missed() {
            if work.is_empty() {
                *store = recording.store_before;
            }
            work.append(&mut recording.work);
            context.compiler.kernels.lock().extend(recording.kernels);
        }
        // These would pile up, and nobody can ask for their results any more.
        let last_census = work.iter().rposition(|work| matches!(work, Work::Census(_)));
        let is_wanted = |(index, work): &(usize, Work)| match work {
            Work::Census(_) => Some(*index) == last_census,
            Work::Save(saved) => Arc::strong_count(saved) > 1,
            Work::Export(_) => false,
            _ => true,
        };
        let mut work: Vec<_> =
            work.into_iter().enumerate().filter(is_wanted).map(|it| it.1).collect();
        for work in &mut work {
            if let Work::Steps(steps) = work {
                steps.renew_depth(&self.world.running.camera);
                bytes += steps.bytes();
            }
        }
        *dropped_frames = if work.is_empty() { 0 } else { dropped_frames.saturating_add(1) };
        self.world.is_stalled = *dropped_frames >= MAX_DROPPED_FRAMES || bytes > MAX_DROPPED_BYTES;
        work
    }

    /// Works out what each view draws, and makes room for the sort that they share.
    pub(crate) fn list_views(&mut self, views: &mut [CheckedView]) {
        let Gpu { context, sorter, views: prepared, lists, .. } = &mut self.backend;
        prepared.resize_with(views.len(), || PreparedView::new(context));
        lists.resize_with(views.len(), DrawList::default);
        for (view, list) in views.iter_mut().zip(&mut *lists) {
            self.world.list_for(&mut view.camera, list);
            self.world.count_left_out(list);
        }
        if let Some(pages) = lists.iter().map(|list| list.entries.len() as u32).max() {
            let has_ties = lists.iter().any(|list| list.tie_bits > 0);
            sorter.fit(
                context,
                pages * PAGE_SIZE,
                (lists.iter().any(DrawList::needs_order), has_ties),
            );
        }
    }

    pub(crate) fn record_culling(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        index: usize,
        view: &CheckedView,
    ) -> Result<(), Error> {
        let Gpu { context, store, cull_pass, sorter, draw_pass, views, lists, .. } =
            &mut self.backend;
        let (prepared, list) = (&mut views[index], &lists[index]);
        prepared.fit(context, encoder, view, (store, list));
        cull_pass.record(context, encoder, (store, list), view, prepared, sorter);
        draw_pass.plan(context, encoder, (store, list), view, prepared).map_err(Error::Device)
    }

    pub(crate) fn record_sorting(&mut self, encoder: &mut wgpu::CommandEncoder, index: usize) {
        let Gpu { context, sorter, draw_pass, views, lists, .. } = &mut self.backend;
        let (view, list) = (&views[index], &lists[index]);
        if view.slots > 0 {
            sorter.record(
                context,
                encoder,
                view.slots,
                (list.needs_order(), list.tie_bits),
                &view.order,
            );
        }
        indirect_args::record(context, encoder, sorter.totals(), view);
        draw_pass.record_halved(encoder, view);
    }
}

impl std::fmt::Debug for Gpu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Gpu").finish_non_exhaustive()
    }
}
