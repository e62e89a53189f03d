//! The work that a scene has decided on and its back end has yet to do.

use std::any::Any;
use std::borrow::Cow;
use std::mem::take;
use std::sync::{Arc, OnceLock};

use super::camera::Depth;
use super::census::CensusRequest;
use super::export::ExportRequest;
use super::host_data::{Capture, HostData};
use super::losses::SavedLosses;
use super::reports::{Listener, Listeners, ReadbackQueue};
use super::world::MAX_SOURCES;
use super::{PassData, Ring, SceneCamera, Serials};
use crate::compile::{Tables, for_all_emitters};
use crate::shared::*;

/// The depth of a job's sub-emitter, and its kernel. A round's dispatches run in this order.
type Order = (usize, Kernel);

#[derive(Default)]
pub(crate) struct Plan {
    earlier: Vec<Work>,
    earlier_bytes: usize,
    /// The open piece, which ends the work.
    steps: Steps,
    round: Round,
    /// How many words of scratch the jobs may have in one round.
    scratch_limit: u32,
    /// How many bytes the open piece may have before births are lost.
    birth_limit: usize,
    /// Steps are cut into pieces of about this many bytes, so that each piece's tables fit a binding.
    piece_bytes: usize,
}

/// What the round that is being planned has so far. Its lists are kept for their memory.
#[derive(Default)]
struct Round {
    lists: Vec<(Order, List)>,
    /// All that its jobs need of the kernels.
    needs: Variant,
    scratch_words: u32,
    batches: usize,
}

/// The work of one dispatch.
#[derive(Default)]
struct List {
    entries: Vec<PageEntry>,
    batches: Vec<Batch>,
    births: u32,
}

/// The kernels of a step, in the order in which they run for the emitters of one depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kernel {
    Rebase,
    Unfold,
    Vacate,
    Emit(Variant),
    Spawn(Variant),
    ClearGrid,
    FillGrid,
    SelfCollide,
    Simulate(Variant),
    ClearCounts,
    Count,
    Survey,
    Report,
}

impl Kernel {
    pub const OF_SELF_COLLISION: [Self; 3] = [Self::ClearGrid, Self::FillGrid, Self::SelfCollide];

    pub fn variant(self) -> Variant {
        match self {
            Self::Emit(variant) | Self::Spawn(variant) | Self::Simulate(variant) => variant,
            Self::Rebase => Variant::from(Attributes::all() - Attributes::of_expressions()),
            Self::Vacate => Variant::from(Attributes::all()),
            _ => for_all_emitters(),
        }
    }
}

pub(crate) enum Work {
    /// Give the pool this many pages, and keep what is in them.
    Resize(u32),
    Tables(Arc<Tables>),
    Steps(Box<Steps>),
    Save(Arc<SavedPool>),
    Restore(Arc<SavedPool>),
    Census(Arc<CensusRequest>),
    Capture(Arc<Capture>),
    /// Write these cells of the grid data, from that one on.
    Fill(u32, HostData),
    Export(Box<ExportRequest>),
}

/// Rounds of steps. In each round, every instance that is behind its clock takes one step.
#[derive(Default)]
pub(crate) struct Steps {
    pub dispatches: Vec<(Kernel, Dispatch)>,
    pub entries: Vec<PageEntry>,
    pub jobs: Vec<StepJob>,
    pub batches: Vec<Batch>,
    pub data: PassData,
    /// How much of the scratch the jobs need, in words.
    pub scratch_end: u32,
    pub listeners: Option<Listeners>,
    /// The camera's depth texture, if a collider reads it.
    pub depth: Option<wgpu::Texture>,
}

/// A copy of the pool, made by whichever back end comes to do the work.
#[derive(Default)]
pub(crate) struct SavedPool {
    pub losses: SavedLosses,
    pub on_cpu: OnceLock<Vec<glam::UVec4>>,
    pub on_gpu: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl Steps {
    fn add(&mut self, kernel: Kernel, list: &mut List, common: &Dispatch) {
        let (first, count) = match kernel {
            Kernel::Emit(_) => (self.batches.len(), list.batches.len()),
            _ => (self.entries.len(), list.entries.len()),
        };
        let (first, count, births) = (first as u32, count as u32, take(&mut list.births));
        let kernels = match kernel {
            Kernel::SelfCollide => &Kernel::OF_SELF_COLLISION[..],
            Kernel::Count => &[Kernel::ClearCounts, Kernel::Count],
            _ => &[kernel],
        };
        for &kernel in kernels.iter().filter(|_| count > 0) {
            self.dispatches.push((kernel, Dispatch { first, count, births, ..*common }));
        }
        self.entries.append(&mut list.entries);
        self.batches.append(&mut list.batches);
    }

    /// A host that drops a frame has often just resized, and may have destroyed its old depth.
    pub fn renew_depth(&mut self, camera: &SceneCamera) {
        let Some(old) = self.depth.take() else { return };
        let mut collision = camera.collision;
        match &camera.depth {
            Some(Depth::Texture(new)) => self.depth = Some(new.clone()),
            _ => collision.depth = DEPTH_NONE,
        }
        if self.depth.as_ref().is_none_or(|new| new.size() != old.size()) {
            self.dispatches.iter_mut().for_each(|(_, dispatch)| dispatch.camera = collision);
        }
    }

    pub fn bytes(&self) -> usize {
        /// Each dispatch's uniform is aligned to this.
        const DISPATCH_BYTES: usize = 256;
        self.dispatches.len() * DISPATCH_BYTES
            + size_of_val(&self.entries[..])
            + size_of_val(&self.jobs[..])
            + size_of_val(&self.batches[..])
            + size_of_val(self.data.words())
    }
}

impl Round {
    fn list(&mut self, order: Order) -> &mut List {
        let index = self.lists.iter().position(|(other, _)| *other == order).unwrap_or_else(|| {
            let index = self.lists.partition_point(|(other, _)| *other < order);
            self.lists.insert(index, (order, List::default()));
            index
        });
        &mut self.lists[index].1
    }
}

impl Plan {
    /// A binding holds a pool of `max_particles`. The limits leave room in one for the other work.
    pub(super) fn new(max_particles: u32) -> Self {
        let binding = max_particles as usize * size_of::<ParticleCore>();
        let scratch_limit = ((binding / 4 / 32 * 31) as u32).saturating_sub(REPORTS_END);
        let (birth_limit, piece_bytes) = (binding / 16 * 7, (binding / 8).min(16 << 20));
        Self { scratch_limit, birth_limit, piece_bytes, ..Self::default() }
    }

    /// The work, in the order in which it is to be done.
    pub fn work(&mut self) -> &[Work] {
        self.close_steps();
        &self.earlier
    }

    /// Takes the work, and leaves the plan empty.
    pub fn is_empty(&self) -> bool {
        self.earlier.is_empty() && self.steps.dispatches.is_empty()
    }

    pub fn take(&mut self) -> Vec<Work> {
        self.close_steps();
        (self.steps, self.earlier_bytes) = Default::default();
        take(&mut self.earlier)
    }

    pub fn bytes(&self) -> usize {
        self.earlier_bytes + self.steps.bytes()
    }

    /// Whether the host would learn how many slots it needs if the open piece were done.
    pub fn awaits_readings(&self) -> bool {
        self.steps.listeners.iter().flat_map(|it| it.jobs.values()).any(|it| it.survey.is_some())
    }

    /// The open piece must fit a binding, and can't be cut before the round ends.
    pub(super) fn has_room_for_births(&self) -> bool {
        self.steps.bytes() + self.round.batches * size_of::<Batch>() <= self.birth_limit
    }

    pub(super) fn push(&mut self, work: Work) {
        // No step changes what is captured, so that may come early.
        if !matches!(work, Work::Capture(_)) {
            self.close_steps();
        }
        if let Work::Fill(_, HostData::Words(words)) = &work {
            self.earlier_bytes += size_of_val(&words[..]);
        }
        self.earlier.push(work);
    }

    /// A pool that is larger too early does no harm, so this needn't cut the steps in two.
    pub(super) fn grow_pool(&mut self, pages: u32) {
        match self.earlier.last_mut() {
            Some(Work::Resize(planned)) => *planned = pages,
            _ => self.earlier.push(Work::Resize(pages)),
        }
    }

    fn close_steps(&mut self) {
        if !self.steps.dispatches.is_empty() {
            self.earlier_bytes += self.steps.bytes();
            self.earlier.push(Work::Steps(Box::new(take(&mut self.steps))));
        }
    }

    /// Call this between rounds. Steps that read different textures can't share their bindings.
    pub(super) fn expect_depth(&mut self, depth: Option<&Depth>) {
        let Some(Depth::Texture(new)) = depth else { return };
        if self.steps.depth.as_ref().is_some_and(|old| old != new) {
            self.close_steps();
        }
    }

    pub(super) fn data(&mut self) -> &mut PassData {
        &mut self.steps.data
    }

    /// Adds a job for these of a ring's particles, and returns its index.
    pub fn add_job(&mut self, at: Order, ring: &Ring, serials: Serials, mut job: StepJob) -> u32 {
        let (index, entries) = (self.steps.jobs.len() as u32, &mut self.round.list(at).entries);
        job.emitter.slots = ring.list(serials, index, entries, &mut self.steps.data);
        self.round.needs = self.round.needs | at.1.variant();
        self.steps.jobs.push(job);
        index
    }

    /// Adds a job that no kernel is run for, so that births can find their parents or their slots.
    pub fn add_lookup(&mut self, ring: &Ring, mut job: StepJob) -> u32 {
        let Steps { jobs, entries, data, .. } = &mut self.steps;
        job.emitter.slots = ring.list(ring.stored(), jobs.len() as u32, entries, data);
        jobs.push(job);
        jobs.len() as u32 - 1
    }

    /// Adds the births of these serial numbers. Without a `ring`, the GPU finds their slots.
    pub fn add_batch(
        &mut self,
        variant: Variant,
        ring: Option<&Ring>,
        serials: Serials,
        batch: Batch,
    ) {
        self.round.batches += 1;
        let list = self.round.list((0, Kernel::Emit(variant)));
        let (first_birth, first_serial) = (list.births, serials.start as u32);
        list.births += (serials.end - serials.start) as u32;
        let Steps { entries, data, .. } = &mut self.steps;
        let first_entry = ring.map_or(0, |ring| ring.list(serials, 0, entries, data).first_entry);
        list.batches.push(Batch { first_birth, first_entry, first_serial, ..batch });
    }

    /// Returns where the words begin in the scratch, or `None` if they would pass `share` of its limit.
    pub(super) fn reserve_scratch(&mut self, words: u64, share: f64) -> Option<u32> {
        let first = self.round.scratch_words;
        let total = u64::from(first) + words;
        self.round.scratch_words = total
            .try_into()
            .ok()
            .filter(|&it| f64::from(it) <= f64::from(self.scratch_limit) * share)?;
        self.steps.scratch_end = self.steps.scratch_end.max(REPORTS_END + self.round.scratch_words);
        Some(REPORTS_END + first)
    }

    pub(super) fn listen(&mut self, job: u32, listener: Listener, queue: &ReadbackQueue) {
        let empty = || Listeners { jobs: Default::default(), queue: queue.clone() };
        self.steps.listeners.get_or_insert_with(empty).jobs.insert(job, listener);
    }

    /// Turns the round's lists into dispatches. The sources are only read if a job reacts to them.
    pub(super) fn end_round<'a>(
        &mut self,
        mut common: Dispatch,
        sources: impl Iterator<Item = (Source, Cow<'a, [f32]>)>,
        depth: Option<&Depth>,
    ) {
        let needs = self.round.needs;
        let reads_sources = needs.has(Variant::from(Features::OBSTACLES) | ForceKinds::ZONES);
        let sources = sources.take(if reads_sources { MAX_SOURCES } else { 0 });
        let data = &mut self.steps.data;
        let sources: Vec<_> = sources
            .map(|(source, inputs)| Source { inputs: data.push_inputs(&inputs), ..source })
            .collect();
        common.first_source = self.steps.data.extend(&sources);
        common.sources = sources.len() as u32;
        match depth.filter(|_| needs.has(Features::VIEW_COLLIDERS)) {
            Some(Depth::Pixels(pixels)) => common.camera.pixels = self.steps.data.share(pixels),
            Some(Depth::Texture(texture)) => self.steps.depth = Some(texture.clone()),
            None => {}
        }
        for ((_, kernel), list) in &mut self.round.lists {
            self.steps.add(*kernel, list, &common);
        }
        (self.round.needs, self.round.scratch_words, self.round.batches) = Default::default();
        if self.steps.bytes() > self.piece_bytes {
            self.close_steps();
        }
    }
}
