//! The twin of `simulate.wgsl`.

use super::coast::coast_for;
use super::emit::emit;
use super::motion::fly;
use super::random::identify;
use crate::program::Tables;
use crate::program::records::{Dispatch, Emitter, PAGE_SIZE, Particle, StepJob};
use crate::scene::plan::{Kernel, Steps};

/// What the shader finds in its bindings.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub tables: &'a Tables,
    pub dispatch: &'a Dispatch,
    pub job: &'a StepJob,
    pub emitter: &'a Emitter,
}

pub fn run(tables: &Tables, steps: &Steps, pool: &mut [Particle]) {
    for (kernel, dispatch) in &steps.dispatches {
        match kernel {
            Kernel::Settle => visit(tables, steps, dispatch, pool, settle),
            Kernel::Emit => emit(tables, steps, dispatch, pool),
            Kernel::Simulate(_) => visit(tables, steps, dispatch, pool, simulate),
        }
    }
}

fn visit(
    tables: &Tables,
    steps: &Steps,
    dispatch: &Dispatch,
    pool: &mut [Particle],
    kernel: impl Fn(&Context, u32, &mut Particle),
) {
    for (index, entry) in (0..dispatch.count).zip(&steps.entries[dispatch.first as usize..]) {
        let job = &steps.jobs[entry.job as usize];
        let context =
            Context { tables, dispatch, job, emitter: &tables.emitters[job.emitter as usize] };
        for (lane, offset) in job.slots.lanes_in_use(index) {
            let particle = &mut pool[(entry.page * PAGE_SIZE + lane) as usize];
            kernel(&context, job.slots.first_serial.wrapping_add(offset), particle);
        }
    }
}

fn settle(&Context { job, .. }: &Context, _serial: u32, particle: &mut Particle) {
    let coasted = job.clock.now.wrapping_sub(particle.born).min(job.clock.coasted);
    let coast = coast_for(job.coast, particle.velocity, coasted as f32 * job.clock.unit_seconds);
    particle.position = (particle.position + coast.moved) + job.rebase;
    particle.velocity = coast.velocity;
}

fn simulate(context: &Context, serial: u32, particle: &mut Particle) {
    let job = context.job;
    let age = job.clock.now.wrapping_sub(particle.born);
    if age.saturating_sub(job.clock.step) < particle.lifetime {
        let step = fly(context, particle, identify(job.key, serial), age);
        particle.position += step.moved;
        particle.velocity = step.velocity;
        particle.moved = step.moved;
    }
}
