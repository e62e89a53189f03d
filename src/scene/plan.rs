//! The work that a scene has decided on and its back end has yet to do.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use super::census::CensusRequest;
use crate::program::records::{Batch, Dispatch, PageEntry, Particle, StepJob};
use crate::program::{Tables, Variant};

/// Steps are cut into pieces of about this many bytes, so that each piece's tables fit a binding.
const PIECE_BYTES: usize = 16 << 20;

#[derive(Clone, Default)]
pub(crate) struct Plan {
    earlier: Vec<Work>,
    earlier_bytes: usize,
    /// The last of the work. In most frames it is all, and its memory is used again.
    pub(super) steps: Steps,
    /// The pages of the round being planned, by variant.
    round: [(Option<Variant>, Vec<PageEntry>); Variant::COUNT],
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
    pub dispatches: Vec<(Variant, Dispatch)>,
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
        earlier.chain((!self.steps.jobs.is_empty()).then_some(Work::Steps(&self.steps)))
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
        if !self.steps.jobs.is_empty() {
            self.earlier_bytes += self.steps.bytes();
            self.earlier.push(Work::Steps(std::mem::take(&mut self.steps)));
        }
    }

    pub(super) fn entries_for(&mut self, variant: Variant) -> &mut Vec<PageEntry> {
        let (used, entries) = &mut self.round[variant.index()];
        *used = Some(variant);
        entries
    }

    pub(super) fn end_round(&mut self, common: Dispatch) {
        for (variant, entries) in &mut self.round {
            if let Some(variant) = variant.take() {
                let first_entry = self.steps.entries.len() as u32;
                let dispatch = Dispatch { first_entry, entries: entries.len() as u32, ..common };
                self.steps.dispatches.push((variant, dispatch));
                self.steps.entries.append(entries);
            }
        }
        if self.steps.bytes() > PIECE_BYTES {
            self.close_steps();
        }
    }
}
