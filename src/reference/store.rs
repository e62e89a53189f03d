//! The twin of `store.wgsl` and `visit.wgsl`: what the kernels of a step have bound.

use glam::{UVec4, Vec4};

use super::mote::Mote;
use super::value::floats;
use crate::program::Tables;
use crate::program::records::{Affine, Dispatch, PAGE_SIZE, PageEntry, Particle, StepJob, Stream};
use crate::program::rows::Emitter;
use crate::scene::plan::Steps;

#[derive(Clone, Copy)]
pub struct Bound<'a> {
    pub tables: &'a Tables,
    pub steps: &'a Steps,
    pub dispatch: &'a Dispatch,
    /// Those that the kernel is compiled for.
    pub features: u32,
}

/// The same, with the job at hand.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub bound: Bound<'a>,
    pub job: &'a StepJob,
    pub stream: &'a Stream,
    pub emitter: &'a Emitter,
}

#[derive(Clone, Copy)]
pub struct Visit {
    pub entry: PageEntry,
    pub offset: u32,
}

impl<'a> std::ops::Deref for Context<'a> {
    type Target = Bound<'a>;

    fn deref(&self) -> &Bound<'a> {
        &self.bound
    }
}

impl<'a> Bound<'a> {
    pub fn has(&self, features: u32) -> bool {
        self.features & features != 0
    }

    pub fn note(&self, at: u32) -> UVec4 {
        self.steps.notes.words()[at as usize]
    }

    pub fn note_floats(&self, at: u32) -> Vec4 {
        floats(self.note(at))
    }

    pub fn note_affine(&self, at: u32) -> Affine {
        bytemuck::cast([0, 1, 2, 3].map(|word| self.note(at + word)))
    }

    /// Every slot in use among the dispatch's pages.
    pub fn visit(self, mut kernel: impl FnMut(&Context<'a>, Visit)) {
        let entries = &self.steps.entries[self.dispatch.first as usize..];
        for (index, &entry) in (0..self.dispatch.count).zip(entries) {
            let job = &self.steps.jobs[entry.job as usize];
            let emitter = self.tables.emitter_of(&job.stream);
            let context = Context { bound: self, job, stream: &job.stream, emitter };
            for (_, offset) in job.stream.slots.lanes_in_use(index) {
                kernel(&context, Visit { entry, offset });
            }
        }
    }

    /// From a stream whose pages are listed from the entry `base` on.
    pub fn load(&self, pool: &[Particle], stream: &Stream, base: u32, offset: u32) -> Mote {
        let entry =
            self.steps.entries[(base + stream.slots.first_entry + offset / PAGE_SIZE) as usize];
        Mote::load(pool, stream, entry, offset)
    }
}
