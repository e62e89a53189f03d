//! The work that has been recorded but isn't known to have run, kept in case its encoder is dropped.
//!
//! Each recording asks for a read-back, and wgpu drops that request with the encoder. The store is
//! then put back as it was, and the work is recorded again. By then a later encoder may be on its
//! way, so recordings hand a *baton* on in GPU memory, and steps do nothing without it.

use std::collections::VecDeque;
use std::sync::Arc;

use wgpu::{BufferUsages as Usage, CommandEncoder};

use super::Context;
use super::buffer::Buffer;
use super::kernel::{CompiledKernel, KernelKey};
use super::store::Store;
use crate::scene::plan::Work;
use crate::shared::Lock;

/// The baton lies in one of this many slots, and all the others hold 0.
const SLOTS: u64 = 1024;
/// An encoder that this many later ones have overtaken is taken to be dropped.
const MAX_OVERTAKERS: usize = 2;

/// What it takes to make a recording again.
pub(super) struct Recording {
    pub store_before: Store,
    pub work: Vec<Work>,
    /// The kernels that were let go of after it.
    pub kernels: Vec<(KernelKey, CompiledKernel)>,
}

struct Entry {
    /// The slot that it takes the baton from.
    from: u64,
    /// The read-back has a weak reference to this.
    outcome: Arc<Lock<Outcome>>,
}

struct Outcome {
    is_answered: bool,
    /// It is `None` once the work has run.
    recording: Option<Recording>,
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Unknown,
    Ran,
    Dropped,
    /// It was submitted, and didn't get the baton.
    Skipped,
}

pub(super) struct Journal {
    entries: VecDeque<Entry>,
    slots: Buffer,
    /// The slot that the next recording takes the baton from, and the last one that was used.
    from: u64,
    newest: u64,
}

impl Entry {
    fn fate(&self) -> Fate {
        // This is read first, since an answer may come at any moment.
        let is_awaited = Arc::weak_count(&self.outcome) > 0;
        match *self.outcome.lock() {
            Outcome { recording: None, .. } => Fate::Ran,
            Outcome { is_answered: true, .. } => Fate::Skipped,
            _ if is_awaited => Fate::Unknown,
            _ => Fate::Dropped,
        }
    }
}

impl Journal {
    pub fn new(context: &Context) -> Self {
        let usage = Usage::COPY_SRC | Usage::COPY_DST;
        let slots = Buffer::new(context, "motes baton slots", usage, 4 * SLOTS);
        Self { entries: VecDeque::new(), slots, from: 0, newest: 0 }
    }

    /// Takes out the recordings that will never run, oldest first.
    pub fn take_missed(&mut self) -> Vec<Recording> {
        while self.entries.front().is_some_and(|entry| entry.fate() == Fate::Ran) {
            self.entries.pop_front();
        }
        let fates: Vec<_> = self.entries.iter().map(Entry::fate).collect();
        let skipped = fates.iter().filter(|&&fate| fate == Fate::Skipped).count();
        let first = match fates.first() {
            Some(Fate::Skipped) => Some(0),
            Some(Fate::Unknown) if skipped >= MAX_OVERTAKERS => Some(0),
            _ => fates.iter().position(|&fate| fate == Fate::Dropped),
        };
        let Some(first) = first else { return Vec::new() };
        self.from = self.entries[first].from;
        let missed = self.entries.drain(first..);
        missed.filter_map(|entry| entry.outcome.lock().recording.take()).collect()
    }

    /// Records the fetching of the baton, which must come before the work.
    pub fn begin(&mut self, context: &mut Context, encoder: &mut CommandEncoder) {
        self.newest = (self.newest + 1) % SLOTS;
        if self.entries.is_empty() {
            // All earlier work has run, so the baton is this recording's, wherever it lies.
            encoder.clear_buffer(&self.slots, 0, None);
            context.write(encoder, &context.baton.clone(), &[&1u32.to_le_bytes()]);
        } else {
            encoder.copy_buffer_to_buffer(&self.slots, 4 * self.from, &context.baton, 0, 4);
            encoder.clear_buffer(&self.slots, 4 * self.from, Some(4));
        }
        encoder.copy_buffer_to_buffer(&context.baton, 0, &self.slots, 4 * self.newest, 4);
    }

    /// Keeps a recording until the GPU says that it has run.
    pub fn end(&mut self, context: &Context, encoder: &mut CommandEncoder, recording: Recording) {
        let outcome = Outcome { is_answered: false, recording: Some(recording) };
        let outcome = Arc::new(Lock::new(outcome));
        let awaited = Arc::downgrade(&outcome);
        context.download(encoder, &[(&context.baton, 0, 4)], move |baton| {
            let Some(outcome) = awaited.upgrade() else { return };
            let mut outcome = outcome.lock();
            outcome.is_answered = true;
            // On a lost device there is no use in trying again.
            if baton != Some(&[0; 4]) {
                outcome.recording = None;
            }
        });
        let from = std::mem::replace(&mut self.from, self.newest);
        self.entries.push_back(Entry { from, outcome });
    }
}
