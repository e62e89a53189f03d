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
mod errors;
mod frame;
mod host_data;
mod indirect_args;
mod journal;
mod kernel;
mod ledger;
mod light_map;
mod pipelines;
mod readback;
mod shaders;
mod shading;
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
pub(crate) use errors::{catch_errors, take_late_error};
pub(crate) use versions::texture;
use view::PreparedView;

use self::cull::CullPass;
use self::draw::{DrawPass, Stage};
use self::journal::Journal;
use self::readback::ReadbackPass;
use self::sort::{SortKind, Sorter};
use self::step::StepPass;
use self::store::Store;

use crate::scene::{DrawList, Engine, TableSizes, ViewInputs, World};
use crate::{Backend, Error, Options, Scene, Side, Targets, TargetsId};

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
    /// What the views of this frame have needed and lacked so far.
    inputs: ViewInputs,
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
            inputs: ViewInputs::default(),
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

    /// Makes the pipelines for other targets, which a view then names in [`View::targets`](crate::View::targets).
    pub fn add_targets(&mut self, targets: &Targets) -> Result<TargetsId, Error> {
        let Context { device, compiler, .. } = &self.backend.context;
        targets.check(device)?;
        let (effects, all) = (self.world.effects(), self.world.loader.emitters());
        let index = compiler.add_targets(targets, &effects, &all);
        Ok(TargetsId(index.map_err(|cause| Error::argument("targets", cause))?, self.world.tag()))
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
    /// pipeline, bind groups and index buffer, and leaves viewport and scissor to the host.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: usize) -> Result<(), Error> {
        self.draw_side(pass, view, Side::Both)
    }

    /// Draws what is on one side of the view's [`split`](crate::View::split).
    pub fn draw_side(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        view: usize,
        side: Side,
    ) -> Result<(), Error> {
        self.backend.draw_pass.draw(pass, self.prepared(view)?, Stage::Transparent, side);
        Ok(())
    }

    /// Draws what lies between two of the view's [`slices`](crate::View::slices). Slice 0 is beyond the first depth, and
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

    /// Draws the motion vectors and the reactive mask of a view that has [`motion`](crate::View::motion), over the host's own.
    /// The pass has the targets named there, and only reads its depth.
    pub fn draw_motion(&self, pass: &mut wgpu::RenderPass<'_>, view: usize) -> Result<(), Error> {
        self.backend.draw_pass.draw(pass, self.prepared(view)?, Stage::Motion, Side::Both);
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
            + store
                .atlases
                .iter()
                .map(|it| &it.texture)
                .chain(of_views)
                .map(|it| bytes(it))
                .sum::<u64>()
    }

    fn prepared(&self, view: usize) -> Result<&PreparedView, Error> {
        let views = &self.backend.views;
        let missing =
            || Error::argument("view", format!("{view} is not among the {} prepared", views.len()));
        views.get(view).ok_or_else(missing)
    }
}

impl std::fmt::Debug for Gpu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Gpu").finish_non_exhaustive()
    }
}
