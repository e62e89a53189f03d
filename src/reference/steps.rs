//! Runs the planned steps: the twin of `gpu/step.rs`.

use super::{common::particle::Pool, update::job::Bindings};
use crate::compile::Tables;
use crate::scene::plan::{Kernel, Steps};
use crate::scene::reports::{Findings, Found};

pub fn run(tables: &Tables, steps: &Steps, pool: &mut Pool) -> Findings {
    let mut findings = Findings::default();
    let mut by_job = vec![Found::default(); steps.jobs.len()];
    let scratch = &mut vec![0; steps.scratch_end as usize];
    for (kernel, dispatch) in &steps.dispatches {
        let bindings = Bindings { tables, steps, dispatch, variant: kernel.variant() };
        if let Kernel::Emit(_) = kernel {
            bindings.emit(pool);
            continue;
        }
        bindings.visit(|job, here| {
            let found = &mut by_job[here.entry.job as usize];
            match kernel {
                Kernel::Rebase => job.rebase(pool, here),
                Kernel::Unfold => job.unfold(pool, here),
                Kernel::Vacate => job.vacate(pool, here),
                Kernel::Emit(_) => {}
                Kernel::Spawn(_) => job.spawn(pool, scratch, found, here),
                Kernel::ClearGrid => job.clear_grid(scratch, here),
                Kernel::FillGrid => job.fill_grid(pool, scratch, here),
                Kernel::SelfCollide => job.self_collide(pool, scratch, here),
                Kernel::Simulate(_) => job.simulate(pool, scratch, found, here),
                Kernel::ClearCounts => job.clear_counts(scratch, here),
                Kernel::Count => job.count_slots(pool, scratch, here),
                Kernel::Survey => job.survey(pool, scratch, found, here),
                Kernel::Report => job.report(pool, scratch, &mut findings, here),
            }
        });
    }
    Findings { by_job, ..findings }
}
