//! The work that a scene has decided on and its back end has yet to do.

use std::any::Any;
use std::mem::take;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::camera::Depth;
use super::census::CensusRequest;
use super::notes::{Notes, Source};
use super::reports::{Listener, Listeners, Mailbox, REPORTS_END};
use super::ring::Ring;
use crate::program::features::{FEATURE_VIEW, FOR_ALL, STORED};
use crate::program::records::{Batch, Dispatch, PageEntry, Particle, StepJob};
use crate::program::{Tables, Variant};

/// Steps are cut into pieces of about this many bytes, so that each piece's tables fit a binding.
const PIECE_BYTES: usize = 16 << 20;

#[derive(Clone, Default)]
pub(crate) struct Plan {
    earlier: Vec<Work>,
    earlier_bytes: usize,
    /// The last of the work. In most frames it is all, and its memory is used again.
    steps: Steps,
    round: Round,
}

/// What the round that is being planned has so far. Its lists are kept for their memory.
#[derive(Clone, Default)]
struct Round {
    /// In the order in which they run: by how deep their sub-emitters are, then by kernel.
    lists: Vec<((usize, Kernel), List)>,
    /// Of all its jobs.
    features: u32,
    crowd_words: u32,
    batches: usize,
}

#[derive(Clone, Default)]
struct List {
    entries: Vec<PageEntry>,
    batches: Vec<Batch>,
    births: u32,
}

/// In the order in which they run for the emitters of one depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kernel {
    Settle,
    Emit(Variant),
    Spawn(Variant),
    ClearGrid,
    FillGrid,
    Jostle,
    Simulate(Variant),
    Report,
}

impl Kernel {
    pub const OF_CROWDS: [Self; 3] = [Self::ClearGrid, Self::FillGrid, Self::Jostle];

    pub fn variant(self) -> Variant {
        match self {
            Self::Emit(variant) | Self::Spawn(variant) | Self::Simulate(variant) => variant,
            Self::Settle => Variant { features: STORED, custom: 0 },
            _ => Variant { features: FOR_ALL, custom: 0 },
        }
    }
}

#[derive(Clone)]
pub(crate) enum Work<S = Box<Steps>> {
    /// Give the pool this many pages, and keep what is in them.
    Resize(u32),
    Tables(Arc<Tables>),
    Steps(S),
    Save(Arc<SavedPool>),
    Restore(Arc<SavedPool>),
    Census(Arc<CensusRequest>),
}

/// Rounds of steps. In each round, every instance that is behind its clock takes one step.
#[derive(Clone, Default)]
pub(crate) struct Steps {
    pub dispatches: Vec<(Kernel, Dispatch)>,
    pub entries: Vec<PageEntry>,
    pub jobs: Vec<StepJob>,
    pub batches: Vec<Batch>,
    pub notes: Notes,
    /// How much of the scratch crowds need, in words.
    pub crowd_end: u32,
    pub listeners: Option<Listeners>,
    /// The camera's, if a collider reads it.
    pub depth: Option<wgpu::Texture>,
}

/// A copy of the pool, made by whichever back end comes to do the work.
#[derive(Default)]
pub(crate) struct SavedPool {
    pub on_cpu: OnceLock<Vec<Particle>>,
    pub on_gpu: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl Steps {
    fn add(&mut self, kernel: Kernel, list: &mut List, common: &Dispatch) {
        let (first, count) = match kernel {
            Kernel::Emit(_) => (self.batches.len(), list.batches.len()),
            _ => (self.entries.len(), list.entries.len()),
        };
        let (first, count, births) = (first as u32, count as u32, take(&mut list.births));
        let kernels = if kernel == Kernel::Jostle { &Kernel::OF_CROWDS[..] } else { &[kernel] };
        for &kernel in kernels.iter().filter(|_| count > 0) {
            self.dispatches.push((kernel, Dispatch { first, count, births, ..*common }));
        }
        self.entries.append(&mut list.entries);
        if self.batches.is_empty() && !list.batches.is_empty() {
            std::mem::swap(&mut self.batches, &mut list.batches);
        }
        self.batches.append(&mut list.batches);
    }

    fn bytes(&self) -> usize {
        /// Each dispatch's uniform is aligned to this.
        const DISPATCH_BYTES: usize = 256;
        self.dispatches.len() * DISPATCH_BYTES
            + size_of_val(&self.entries[..])
            + size_of_val(&self.jobs[..])
            + size_of_val(&self.batches[..])
            + size_of_val(self.notes.words())
    }
}

impl Round {
    fn list(&mut self, key: (usize, Kernel)) -> &mut List {
        let index = self.lists.iter().position(|(other, _)| *other == key).unwrap_or_else(|| {
            let index = self.lists.partition_point(|(other, _)| *other < key);
            self.lists.insert(index, (key, List::default()));
            index
        });
        &mut self.lists[index].1
    }
}

impl Plan {
    /// In the order in which it is to be done.
    pub fn work(&self) -> impl Iterator<Item = Work<&Steps>> {
        let earlier = self.earlier.iter().map(|work| match work {
            Work::Resize(pages) => Work::Resize(*pages),
            Work::Tables(tables) => Work::Tables(tables.clone()),
            Work::Steps(steps) => Work::Steps(&**steps),
            Work::Save(saved) => Work::Save(saved.clone()),
            Work::Restore(saved) => Work::Restore(saved.clone()),
            Work::Census(request) => Work::Census(request.clone()),
        });
        earlier.chain((!self.steps.dispatches.is_empty()).then_some(Work::Steps(&self.steps)))
    }

    pub fn clear(&mut self) {
        self.earlier.clear();
        self.earlier_bytes = 0;
        let Steps { dispatches, entries, jobs, batches, notes, crowd_end, listeners, depth } =
            &mut self.steps;
        dispatches.clear();
        entries.clear();
        jobs.clear();
        batches.clear();
        notes.clear();
        (*crowd_end, *listeners, *depth) = (0, None, None);
    }

    pub fn bytes(&self) -> usize {
        self.earlier_bytes + self.steps.bytes()
    }

    /// Of the piece that the round is being added to, which can't be cut before the round ends.
    pub(super) fn open_bytes(&self) -> usize {
        self.steps.bytes() + self.round.batches * size_of::<Batch>()
    }

    pub(super) fn push(&mut self, work: Work) {
        self.close_steps();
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

    /// Between rounds. Steps that read different textures can't share their bindings.
    pub(super) fn expect_depth(&mut self, depth: Option<&Depth>) {
        if matches!((depth, &self.steps.depth), (Some(Depth::Texture(new)), Some(old)) if new != old)
        {
            self.close_steps();
        }
    }

    pub(super) fn notes(&mut self) -> &mut Notes {
        &mut self.steps.notes
    }

    /// Adds a job for these of a ring's particles, and returns its index.
    pub(super) fn add_job(
        &mut self,
        key: (usize, Kernel),
        (ring, serials): (&Ring, Range<u64>),
        mut job: StepJob,
    ) -> u32 {
        let index = self.steps.jobs.len() as u32;
        self.round.features |= job.stream.features;
        job.stream.slots = ring.list(serials, index, &mut self.round.list(key).entries);
        self.steps.jobs.push(job);
        index
    }

    /// Adds a job that no kernel is run for, so that children can find their parents.
    pub(super) fn add_parents(&mut self, ring: &Ring, mut job: StepJob) -> u32 {
        let index = self.steps.jobs.len() as u32;
        job.stream.slots = ring.list(ring.stored(), index, &mut self.steps.entries);
        self.steps.jobs.push(job);
        index
    }

    /// Adds the births of these serial numbers.
    pub(super) fn add_batch(
        &mut self,
        variant: Variant,
        ring: &Ring,
        serials: Range<u64>,
        batch: Batch,
    ) {
        self.round.batches += 1;
        let list = self.round.list((0, Kernel::Emit(variant)));
        let (first_birth, first_serial) = (list.births, serials.start as u32);
        list.births += (serials.end - serials.start) as u32;
        let first_entry = ring.list(serials, 0, &mut self.steps.entries).first_entry;
        list.batches.push(Batch { first_birth, first_entry, first_serial, ..batch });
    }

    /// Returns where they are in the scratch.
    pub(super) fn reserve_for_crowd(&mut self, words: u32) -> u32 {
        let first = REPORTS_END + self.round.crowd_words;
        self.round.crowd_words += words;
        self.steps.crowd_end = self.steps.crowd_end.max(first + words);
        first
    }

    pub(super) fn crowd_words(&self) -> u32 {
        self.round.crowd_words
    }

    pub(super) fn listen(&mut self, job: u32, listener: Listener, mailbox: &Mailbox) {
        let none = || Listeners { jobs: Default::default(), mailbox: mailbox.clone() };
        self.steps.listeners.get_or_insert_with(none).jobs.insert(job, listener);
    }

    /// Whether a job of this round has any of these features.
    pub(super) fn has(&self, features: u32) -> bool {
        self.round.features & features != 0
    }

    pub(super) fn end_round(
        &mut self,
        mut common: Dispatch,
        sources: &[Source],
        depth: Option<&Depth>,
    ) {
        common.first_source = self.steps.notes.extend(sources);
        common.sources = sources.len() as u32;
        match depth.filter(|_| self.has(FEATURE_VIEW)) {
            Some(Depth::Pixels(pixels)) => common.eye.pixels = self.steps.notes.share(pixels),
            Some(Depth::Texture(texture)) => self.steps.depth = Some(texture.clone()),
            None => {}
        }
        for ((_, kernel), list) in &mut self.round.lists {
            self.steps.add(*kernel, list, &common);
        }
        (self.round.features, self.round.crowd_words, self.round.batches) = (0, 0, 0);
        if self.steps.bytes() > PIECE_BYTES {
            self.close_steps();
        }
    }
}
