//! Records a frame: the steps that are due, and then each view's culling and sorting.

use std::sync::Arc;

use super::journal::Recording;
use super::take_late_error;
use super::versions::is_known_lost;
use super::view::{CheckedView, PreparedView};
use super::{Gpu, capture, indirect_args};
use crate::scene::plan::Work;
use crate::scene::{DrawList, ViewInputs};
use crate::shared::*;
use crate::{Error, Scene, TargetsId, View};

const MAX_VIEWS: usize = 64;
/// Dropped work is recorded again in every frame. Beyond these, time stands still until some runs.
const MAX_DROPPED_FRAMES: u32 = 256;
const MAX_DROPPED_BYTES: usize = 128 << 20;

impl Scene<Gpu> {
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
        take_late_error(&self.backend.context.device)?;
        let mut views = self.check_views(views)?;
        let result = match self.begin_frame(encoder, &views) {
            true => self.record_views(encoder, 0, &mut views),
            false => Ok(()),
        };
        self.backend.context.end_frame(encoder);
        result
    }

    /// The first half of [`prepare`](Self::prepare): it records only the steps. The views tell which instances may sleep,
    /// and draw nothing until each has been given to [`prepare_view`](Self::prepare_view).
    pub fn simulate(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        views: &[View],
    ) -> Result<(), Error> {
        take_late_error(&self.backend.context.device)?;
        let views = self.check_views(views)?;
        self.begin_frame(encoder, &views);
        self.backend.context.end_frame(encoder);
        Ok(())
    }

    /// The second half, for the view of that index. So each view can be prepared when its own depth and shadows are finished.
    pub fn prepare_view(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        index: usize,
        view: &View,
    ) -> Result<(), Error> {
        self.prepared(index)?;
        let mut views = self.check_views(std::slice::from_ref(view))?;
        if is_known_lost(&self.backend.context.device) {
            return Ok(());
        }
        if !self.world.is_recorded() {
            return Err(Error::argument("view", "the scene has changed since `simulate`"));
        }
        let result = self.record_views(encoder, index, &mut views);
        self.backend.context.flush_uploads(encoder);
        result
    }

    /// Returns whether the device is still there.
    pub(crate) fn begin_frame(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        views: &[CheckedView],
    ) -> bool {
        let Gpu { context, views: prepared, lists, inputs, .. } = &mut self.backend;
        *inputs = ViewInputs::default();
        prepared.resize_with(views.len(), || PreparedView::new(context));
        lists.resize_with(views.len(), DrawList::default);
        for (prepared, view) in prepared.iter_mut().zip(views) {
            prepared.calls.clear();
            prepared.last_slice = view.camera.slices.len() as u32;
        }
        let is_there = !is_known_lost(&context.device);
        match is_there {
            true => self.record_steps(encoder, views),
            false => drop(self.world.plan.take()),
        }
        is_there
    }

    /// `first` is the index of the first of these views.
    fn record_views(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        first: usize,
        views: &mut [CheckedView],
    ) -> Result<(), Error> {
        self.list_views(first, views);
        let result = views.iter().zip(first..).try_for_each(|(view, index)| {
            self.record_culling(encoder, index, view)?;
            self.record_sorting(encoder, index);
            if view.camera.uniforms.casts_shadows == 0 {
                let Gpu { inputs, lists, .. } = &mut self.backend;
                inputs.add(&self.world, &lists[index], view.depth.is_some(), view.color.is_some());
            }
            Ok(())
        });
        self.world.note_views(self.backend.inputs.clone());
        result
    }

    /// [`prepare`](Self::prepare) for a host that lends no encoder. Submit the result before the
    /// passes that draw.
    pub fn prepare_commands(&mut self, views: &[View]) -> Result<wgpu::CommandBuffer, Error> {
        let mut encoder = self.backend.context.encoder();
        self.prepare(&mut encoder, views)?;
        Ok(encoder.finish())
    }

    pub(crate) fn check_views(&self, views: &[View]) -> Result<Vec<CheckedView>, Error> {
        if views.len() > MAX_VIEWS {
            return Err(Error::Limit(format!("at most {MAX_VIEWS} views can be prepared at once")));
        }
        let compiler = &self.backend.context.compiler;
        let targets_of = |TargetsId(index, tag)| -> Result<_, Error> {
            if index > 0 {
                self.world.tag().check("view's targets", tag)?;
            }
            Ok((index, compiler.targets.lock()[index].clone()))
        };
        let check = |view: &View| {
            let blank = view.is_empty().then(|| view.blank());
            let view = blank.as_ref().unwrap_or(view);
            let motion = view.motion.map(|motion| targets_of(motion.targets)).transpose()?;
            CheckedView::new(
                (view, self.world.up),
                &targets_of(view.targets)?.1,
                motion,
                &compiler.device,
            )
        };
        views.iter().map(check).collect()
    }

    /// Records the steps that are due, and those of the sleepers that these views are about to see.
    fn record_steps(&mut self, encoder: &mut wgpu::CommandEncoder, views: &[CheckedView]) {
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
    pub(crate) fn list_views(&mut self, first: usize, views: &mut [CheckedView]) {
        let Gpu { context, sorter, lists, .. } = &mut self.backend;
        for (view, list) in views.iter_mut().zip(&mut lists[first..]) {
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
