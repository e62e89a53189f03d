//! The twin of `simulate.wgsl`.

use super::birth::give_birth;
use super::motion::fly;
use super::random::identify;
use crate::program::Tables;
use crate::program::records::{Batch, Dispatch, Emitter, PAGE_SIZE, Particle, StepJob};
use crate::scene::plan::Steps;

const SECONDS_PER_TICK: f32 = 1.3888889e-6;

/// What the shader finds in its bindings.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub tables: &'a Tables,
    pub dispatch: &'a Dispatch,
    pub job: &'a StepJob,
    pub emitter: &'a Emitter,
    pub batches: &'a [Batch],
}

pub fn simulate(tables: &Tables, steps: &Steps, pool: &mut [Particle]) {
    for (_, dispatch) in &steps.dispatches {
        let entries = &steps.entries[dispatch.first_entry as usize..];
        for (index, entry) in (0..dispatch.entries).zip(entries) {
            let job = &steps.jobs[entry.job as usize];
            let emitter = &tables.emitters[job.emitter as usize];
            let context = Context { tables, dispatch, job, emitter, batches: &steps.batches };
            for (lane, offset) in job.slots.lanes_in_use(index) {
                step(&context, offset, &mut pool[(entry.page * PAGE_SIZE + lane) as usize]);
            }
        }
    }
}

fn step(context: &Context, offset: u32, particle: &mut Particle) {
    let job = context.job;
    let identity = identify(job.key, job.slots.first_serial.wrapping_add(offset));
    if offset >= job.newborn {
        let (newborn, ticks) = give_birth(context, offset, identity);
        *particle = fly(context, newborn, identity, ticks as f32 * SECONDS_PER_TICK);
    } else if particle.age >= particle.lifetime {
        particle.lifetime = 0;
    } else {
        particle.position += job.rebase;
        particle.age += job.step_age;
        *particle = fly(context, *particle, identity, context.dispatch.step_seconds);
    }
}
