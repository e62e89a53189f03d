//! The twin of `update/job.wesl`.

use bytemuck::Pod;

use crate::compile::Tables;
use crate::reference::common::particle::Pool;
use crate::scene::plan::Steps;
use crate::shared::*;

/// What the kernels of a step have bound.
#[derive(Clone, Copy)]
pub struct Bindings<'a> {
    pub tables: &'a Tables,
    pub steps: &'a Steps,
    pub dispatch: &'a Dispatch,
    pub variant: Variant,
}

/// The bindings, with the job that a kernel is working on.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub bindings: Bindings<'a>,
    pub job: &'a StepJob,
    pub emitter: &'a EmitterState,
    pub params: &'a EmitterParams,
    /// The slots, while a particle that has expressions is in flight.
    pub slots: &'a [f32],
}

/// A slot: its page, and its offset among its job's slots.
#[derive(Clone, Copy)]
pub struct Visit {
    pub entry: PageEntry,
    pub offset: u32,
}

impl<'a> std::ops::Deref for Job<'a> {
    type Target = Bindings<'a>;

    fn deref(&self) -> &Bindings<'a> {
        &self.bindings
    }
}

impl<'a> Bindings<'a> {
    pub fn has(&self, switches: impl Into<Variant>) -> bool {
        self.variant.has(switches)
    }

    /// A record of the pass's data.
    pub fn read<T: Pod>(&self, at: u32) -> T {
        load_record(self.steps.data.words(), at)
    }

    /// The slot at `offset` among the pages that are listed from `first_entry` on.
    pub fn slot_at(&self, first_entry: u32, offset: u32) -> Visit {
        Visit { entry: self.steps.entries[(first_entry + offset / PAGE_SIZE) as usize], offset }
    }

    pub fn load_particle(&self, pool: &Pool, emitter: &EmitterState, at: Visit) -> ParticleState {
        ParticleState::load(pool, &self.steps.data, emitter, at.entry, at.offset)
    }

    pub fn store_particle(&self, pool: &mut Pool, at: Visit, particle: ParticleState) {
        particle.flushed().store(pool, &self.steps.data, at.entry, at.offset);
    }

    /// Runs a kernel for every slot that is in use among the dispatch's pages.
    pub fn visit(self, mut kernel: impl FnMut(&Job<'a>, Visit)) {
        let entries = &self.steps.entries[self.dispatch.first as usize..];
        for (index, &entry) in (0..self.dispatch.count).zip(entries) {
            let job = &self.steps.jobs[entry.job as usize];
            let params = self.tables.params_of(&job.emitter);
            let context = Job { bindings: self, job, emitter: &job.emitter, params, slots: &[] };
            for (_, offset) in job.emitter.slots.lanes_in_use(index) {
                kernel(&context, Visit { entry, offset });
            }
        }
    }
}

pub fn step_seconds(emitter: &EmitterState) -> f32 {
    emitter.clock.step as f32 * emitter.clock.unit_seconds
}

impl Job<'_> {
    pub fn effect_space(&self) -> EffectSpace {
        self.read(self.job.data)
    }

    pub fn source_at(&self, index: u32) -> Source {
        let at = self.dispatch.first_source + index * word_count::<Source>();
        let mut source: Source = self.read(at);
        let high = source.anchor_high - self.job.anchor_high;
        let offset = high + source.anchor_low - self.job.anchor_low;
        let EffectSpace { to_world, to_effect, was_to_effect } = &mut source.space;
        to_world.origin += offset.extend(0.0);
        for inverse in [to_effect, was_to_effect] {
            inverse.origin -= transform_vector(inverse, offset).extend(0.0);
        }
        source
    }
}
