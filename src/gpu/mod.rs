//! The back end on wgpu: one file for each stage.
//!
//! Everything goes through the host's encoder, uploads too. Nothing here submits, polls or waits.

mod buffer;
mod context;
mod cull;
mod draw;
mod kernel;
pub(crate) mod shaders;
mod simulate;
pub(crate) mod sort;
mod store;
mod support;
mod survey;
mod targets;
#[cfg(test)]
mod tests;
mod view;

#[cfg(any(test, feature = "internals"))]
pub(crate) use buffer::Buffer;
pub(crate) use context::Context;
pub(crate) use support::catch_errors;
pub use targets::{Targets, TargetsId};
pub(crate) use view::PreparedView;

use self::cull::Culler;
use self::draw::{Painter, Pipelines};
use self::simulate::Simulator;
use self::sort::{SortKind, Sorter};
use self::store::Store;
use self::survey::Surveyor;
use self::view::CheckedView;
use crate::program::features::SHOWN;
use crate::program::{EmitterProgram, Variant};
use crate::scene::plan::Work;
use crate::scene::{DrawList, Engine, TableSizes, World};
use crate::{Backend, Error, Options, Scene, Side, View};

const MOST_VIEWS: usize = 64;

/// The back end that runs a [`Scene`] on the host's device: see [`Scene::on_gpu`].
pub struct Gpu {
    pub(crate) context: Context,
    pub(crate) store: Store,
    simulator: Simulator,
    surveyor: Surveyor,
    culler: Culler,
    pub(crate) sorter: Sorter,
    painter: Painter,
    targets: Vec<(Targets, Pipelines)>,
    pub(crate) views: Vec<PreparedView>,
    /// Kept for its memory.
    list: DrawList,
}

impl Gpu {
    pub(crate) fn record_inspection(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        list: &DrawList,
    ) -> wgpu::Buffer {
        let findings =
            self.surveyor.record_inspection(&mut self.context, encoder, &self.store, list);
        self.context.flush_uploads(encoder);
        findings
    }
}

impl Backend for Gpu {}

impl Engine for Gpu {
    fn check_tables(&self, sizes: TableSizes) -> Result<(), Error> {
        support::check_tables(&self.context.device, sizes)
    }

    fn get_ready_for(
        &mut self,
        emitter: &EmitterProgram,
        steps: Option<Variant>,
    ) -> Result<(), Error> {
        if emitter.has(SHOWN) {
            self.culler.get_ready_for_elaborate(&mut self.context);
        }
        self.simulator.get_ready_for(&mut self.context, emitter, steps)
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
        Self::with_context(Context::new(device), SortKind::best_for(device), targets, options)
    }

    pub(crate) fn with_context(
        mut context: Context,
        sort: SortKind,
        targets: &Targets,
        options: &Options,
    ) -> Result<Self, Error> {
        let world = World::new(options, support::most_particles(&context.device))?;
        let device = context.device.clone();
        let backend = support::catch_errors(&device, || Gpu {
            store: Store::new(&context),
            simulator: Simulator::new(&mut context),
            surveyor: Surveyor::new(&mut context),
            culler: Culler::new(&mut context),
            sorter: Sorter::new(&mut context, sort),
            painter: Painter::new(&context),
            targets: Vec::new(),
            views: Vec::new(),
            list: DrawList::default(),
            context,
        });
        let mut scene = Self { world, backend: backend.map_err(Error::Unsupported)? };
        scene.add_targets(targets)?;
        Ok(scene)
    }

    /// Makes the pipelines for other targets, which a view then names in [`View::targets`].
    pub fn add_targets(&mut self, targets: &Targets) -> Result<TargetsId, Error> {
        let Gpu { context, painter, targets: known, .. } = &mut self.backend;
        if let Some(index) = known.iter().position(|(other, _)| other == targets) {
            return Ok(TargetsId(index));
        }
        let device = context.device.clone();
        targets.check(&device)?;
        let pipelines = support::catch_errors(&device, || painter.pipelines(context, targets));
        known
            .push((targets.clone(), pipelines.map_err(|cause| Error::argument("targets", cause))?));
        Ok(TargetsId(known.len() - 1))
    }

    /// Records the steps that are due, then culling and sorting for each view.
    ///
    /// The encoder must be submitted, and in the order of these calls: the steps are recorded only
    /// once. The views take the place of those of the last call.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        views: &[View],
    ) -> Result<(), Error> {
        let views = self.check_views(views)?;
        self.record_steps(encoder);
        self.backend.views.truncate(views.len());
        for (index, view) in views.iter().enumerate() {
            self.record_culling(encoder, index, view);
            self.record_sorting(encoder, index);
        }
        self.backend.context.end_frame(encoder);
        Ok(())
    }

    /// [`prepare`](Self::prepare) for a host that lends no encoder. Submit the result before the
    /// passes that draw.
    pub fn prepare_commands(&mut self, views: &[View]) -> Result<wgpu::CommandBuffer, Error> {
        let mut encoder = self.backend.context.encoder();
        self.prepare(&mut encoder, views)?;
        Ok(encoder.finish())
    }

    /// Draws the prepared view of that index into the host's pass, after its opaque things.
    ///
    /// It tests depth but doesn't write it. It sets the pass's pipeline, bind group 0 and index
    /// buffer, and leaves viewport and scissor to the host.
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
        let Gpu { views, painter, targets, .. } = &self.backend;
        let missing =
            || Error::argument("view", format!("{view} is not among the {} prepared", views.len()));
        let view = views.get(view).ok_or_else(missing)?;
        painter.draw(pass, &targets[view.targets.0].1, view, side);
        Ok(())
    }

    /// The size of all the scene's buffers on the device, those for uploads included.
    pub fn gpu_bytes(&self) -> u64 {
        self.backend.context.bytes()
    }

    pub(crate) fn check_views(&self, views: &[View]) -> Result<Vec<CheckedView>, Error> {
        if views.len() > MOST_VIEWS {
            return Err(Error::Limit(format!(
                "at most {MOST_VIEWS} views can be prepared at once"
            )));
        }
        let check = |view: &View| {
            let unknown = || Error::argument("view", "its targets were added to another scene");
            let (targets, _) = self.backend.targets.get(view.targets.0).ok_or_else(unknown)?;
            CheckedView::new(view, targets, &self.backend.context.device)
        };
        views.iter().map(check).collect()
    }

    pub(crate) fn record_steps(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.world.settle();
        let Gpu { context, store, simulator, surveyor, .. } = &mut self.backend;
        for work in self.world.plan.work() {
            match work {
                Work::Resize(pages) => store.resize(context, encoder, pages),
                Work::Tables(tables) => store.set_tables(context, encoder, tables),
                Work::Steps(steps) => simulator.record(context, encoder, store, steps),
                Work::Save(saved) => store.save(context, encoder, &saved),
                Work::Restore(saved) => store.restore(context, encoder, &saved),
                Work::Census(request) => surveyor.record_census(context, encoder, store, request),
            }
        }
        self.world.plan.clear();
    }

    pub(crate) fn record_culling(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        index: usize,
        view: &CheckedView,
    ) {
        let Gpu { context, store, culler, sorter, painter, views, list, .. } = &mut self.backend;
        if index == views.len() {
            views.push(PreparedView::new(context));
        }
        let prepared = &mut views[index];
        self.world.list_for(&view.camera, list);
        prepared.fit(context, view, list, store.pages());
        sorter.fit(context, store.slots(), list.needs_order());
        culler.record(context, encoder, (store, list), view, prepared, sorter.keys());
        painter.bind(context, prepared);
    }

    pub(crate) fn record_sorting(&mut self, encoder: &mut wgpu::CommandEncoder, index: usize) {
        let Gpu { context, culler, sorter, views, list, .. } = &mut self.backend;
        let view = &views[index];
        if view.slots > 0 {
            sorter.record(context, encoder, view.slots, list.needs_order(), &view.order);
            culler.record_arguments(context, encoder, sorter.totals(), view);
        }
    }
}

impl std::fmt::Debug for Gpu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Gpu").finish_non_exhaustive()
    }
}
