//! Runs the planned steps: the twin of `gpu/simulate.rs`.

use super::store::Bound;
use crate::program::Tables;
use crate::program::records::Particle;
use crate::scene::plan::{Kernel, Steps};
use crate::scene::reports::Findings;

pub fn run(tables: &Tables, steps: &Steps, pool: &mut [Particle]) -> Findings {
    let mut findings = Findings { losses: vec![0; steps.jobs.len()], ..Findings::default() };
    let scratch = &mut vec![0; steps.crowd_end as usize];
    for (kernel, dispatch) in &steps.dispatches {
        let bound = Bound { tables, steps, dispatch, features: kernel.variant().features };
        match kernel {
            Kernel::Settle => bound.visit(|job, here| job.settle(pool, here)),
            Kernel::Emit(_) => bound.emit(pool),
            Kernel::Spawn(_) => bound.visit(|job, here| {
                job.spawn(pool, &mut findings.losses[here.entry.job as usize], here);
            }),
            Kernel::ClearGrid => bound.visit(|job, here| job.clear_grid(scratch, here.offset)),
            Kernel::FillGrid => bound.visit(|job, here| job.fill_grid(pool, scratch, here.offset)),
            Kernel::Jostle => bound.visit(|job, here| job.jostle(pool, scratch, here.offset)),
            Kernel::Simulate(_) => bound.visit(|job, here| job.simulate(pool, scratch, here)),
            Kernel::Report => bound.visit(|job, here| job.report(pool, &mut findings, here)),
        }
    }
    findings
}
