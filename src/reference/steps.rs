//! Runs the planned steps: the twin of `gpu/step.rs`.

use super::{common::particle::Pool, update::job::Bindings};
use crate::compile::Tables;
use crate::scene::plan::{Kernel, Steps};
use crate::scene::reports::Findings;

pub fn run(tables: &Tables, steps: &Steps, pool: &mut Pool) -> Findings {
    let mut findings = Findings { losses: vec![0; steps.jobs.len()], ..Findings::default() };
    let scratch = &mut vec![0; steps.scratch_end as usize];
    for (kernel, dispatch) in &steps.dispatches {
        let bindings = Bindings { tables, steps, dispatch, variant: kernel.variant() };
        match kernel {
            Kernel::Rebase => bindings.visit(|job, here| job.rebase(pool, here)),
            Kernel::Emit(_) => bindings.emit(pool),
            Kernel::Spawn(_) => bindings.visit(|job, here| {
                job.spawn(pool, &mut findings.losses[here.entry.job as usize], here);
            }),
            Kernel::ClearGrid => bindings.visit(|job, here| job.clear_grid(scratch, here)),
            Kernel::FillGrid => bindings.visit(|job, here| job.fill_grid(pool, scratch, here)),
            Kernel::SelfCollide => {
                bindings.visit(|job, here| job.self_collide(pool, scratch, here))
            }
            Kernel::Simulate(_) => bindings.visit(|job, here| job.simulate(pool, scratch, here)),
            Kernel::Report => bindings.visit(|job, here| job.report(pool, &mut findings, here)),
        }
    }
    findings
}
