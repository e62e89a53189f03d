//! The work that a scene has decided on and its back end has yet to do.

use std::any::Any;
use std::mem::take;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::census::CensusRequest;
use super::ring::Ring;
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

/// What the round that is being planned has so far, besides the batches in `steps`.
#[derive(Clone, Default)]
struct Round {
    to_settle: Vec<PageEntry>,
    to_simulate: [(Option<Variant>, Vec<PageEntry>); Variant::COUNT],
    batches: u32,
    births: u32,
}

/// In the order in which they run within a round.
#[derive(Clone, Copy)]
pub(crate) enum Kernel {
    Settle,
    Emit,
    Simulate(Variant),
}

#[derive(Clone)]
pub(crate) enum Work<S = Steps> {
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
}

/// A copy of the pool, made by whichever back end comes to do the work.
#[derive(Default)]
pub(crate) struct SavedPool {
    pub on_cpu: OnceLock<Vec<Particle>>,
    pub on_gpu: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl Steps {
    fn add_pages(&mut self, kernel: Kernel, entries: &mut Vec<PageEntry>, common: Dispatch) {
        if !entries.is_empty() {
            let (first, count) = (self.entries.len() as u32, entries.len() as u32);
            self.dispatches.push((kernel, Dispatch { first, count, ..common }));
            self.entries.append(entries);
        }
    }

    fn bytes(&self) -> usize {
        /// Each dispatch's uniform is aligned to this.
        const DISPATCH_BYTES: usize = 256;
        self.dispatches.len() * DISPATCH_BYTES
            + size_of_val(&self.entries[..])
            + size_of_val(&self.jobs[..])
            + size_of_val(&self.batches[..])
    }
}

impl Plan {
    /// In the order in which it is to be done.
    pub fn work(&self) -> impl Iterator<Item = Work<&Steps>> {
        let earlier = self.earlier.iter().map(|work| match work {
            Work::Resize(pages) => Work::Resize(*pages),
            Work::Tables(tables) => Work::Tables(tables.clone()),
            Work::Steps(steps) => Work::Steps(steps),
            Work::Save(saved) => Work::Save(saved.clone()),
            Work::Restore(saved) => Work::Restore(saved.clone()),
            Work::Census(request) => Work::Census(request.clone()),
        });
        earlier.chain((!self.steps.dispatches.is_empty()).then_some(Work::Steps(&self.steps)))
    }

    pub fn clear(&mut self) {
        self.earlier.clear();
        self.earlier_bytes = 0;
        self.steps.dispatches.clear();
        self.steps.entries.clear();
        self.steps.jobs.clear();
        self.steps.batches.clear();
    }

    pub fn bytes(&self) -> usize {
        self.earlier_bytes + self.steps.bytes()
    }

    pub(super) fn push(&mut self, work: Work) {
        self.close_steps();
        self.earlier.push(work);
    }

    /// A pool that is larger too early does no harm, so this needn't cut the steps in two.
    pub(super) fn grow_pool(&mut self, pages: u32) {
        match self.earlier.last_mut() {
            Some(Work::Resize(planned)) => {
                *planned = pages;
            }
            _ => self.earlier.push(Work::Resize(pages)),
        }
    }

    fn close_steps(&mut self) {
        if !self.steps.dispatches.is_empty() {
            self.earlier_bytes += self.steps.bytes();
            self.earlier.push(Work::Steps(take(&mut self.steps)));
        }
    }

    /// Adds a job for all of a ring's particles: a step of `variant`, or without one, settling.
    pub(super) fn add_job(&mut self, variant: Option<Variant>, ring: &Ring, job: StepJob) {
        let entries = variant.map_or(&mut self.round.to_settle, |variant| {
            let (used, entries) = &mut self.round.to_simulate[variant.index()];
            *used = Some(variant);
            entries
        });
        let slots = ring.list(self.steps.jobs.len() as u32, entries);
        self.steps.jobs.push(StepJob { slots, ..job });
    }

    /// Adds the births of these serial numbers.
    pub(super) fn add_batch(&mut self, ring: &Ring, serials: Range<u64>, batch: Batch) {
        let (first_birth, first_entry) = (self.round.births, self.steps.entries.len() as u32);
        self.round.batches += 1;
        self.round.births += (serials.end - serials.start) as u32;
        self.steps.batches.push(Batch {
            first_birth,
            first_entry,
            first_serial: serials.start as u32,
            ..batch
        });
        self.steps.entries.extend(ring.pages_of(serials).map(|page| PageEntry { page, job: 0 }));
    }

    pub(super) fn end_round(&mut self, common: Dispatch) {
        let Self { steps, round, .. } = self;
        steps.add_pages(Kernel::Settle, &mut round.to_settle, common);
        let (count, births) = (take(&mut round.batches), take(&mut round.births));
        if count > 0 {
            let first = steps.batches.len() as u32 - count;
            steps.dispatches.push((Kernel::Emit, Dispatch { first, count, births, ..common }));
        }
        for (variant, entries) in &mut round.to_simulate {
            if let Some(variant) = *variant {
                steps.add_pages(Kernel::Simulate(variant), entries, common);
            }
        }
        if self.steps.bytes() > PIECE_BYTES {
            self.close_steps();
        }
    }
}
