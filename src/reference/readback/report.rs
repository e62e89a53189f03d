//! The twin of `readback/report.wesl`.

use crate::reference::common::{analytic::Flight, particle::Pool};
use crate::reference::update::collision::impact_log::{at_impact, logged_impacts};
use crate::reference::update::job::{Job, Visit};
use crate::scene::reports::Findings;
use crate::shared::*;

impl Job<'_> {
    pub fn report(&self, pool: &Pool, scratch: &[u32], findings: &mut Findings, here: Visit) {
        let (emitter, wanted) = (self.emitter, self.params.reports);
        let particle = self.load_particle(pool, emitter, here);
        let (job, [serial, generation]) = (here.entry.job, emitter.name_of(&particle, here.offset));
        let mut add_report = |kind, age, position, velocity, normal| {
            let lag = particle.age(emitter) - age;
            let report = Report { position, job, velocity, serial, kind, lag, generation, normal };
            findings.count += 1;
            if findings.count <= MAX_REPORTS {
                findings.reports.push(report.flushed());
            }
        };
        let impacts = logged_impacts(scratch, emitter, here.offset);
        for n in (0..impacts).filter(|_| wanted & REPORT_COLLISION != 0) {
            let struck = at_impact(scratch, emitter, particle, here.offset, n, impacts);
            let Impact { age, position, rebound, normal } = struck.impact;
            if struck.has_just_collided(emitter) {
                add_report(REPORT_COLLISION, age, position, rebound, normal);
            }
        }
        let end = particle.lifespan(emitter);
        if wanted & REPORT_DEATH != 0 && particle.is_recent(emitter, end) {
            let Flight { moved, velocity } = particle.locate(&self.steps.data, emitter, end);
            add_report(REPORT_DEATH, end, particle.position + moved, velocity, 0);
        }
    }
}
