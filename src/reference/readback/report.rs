//! The twin of `readback/report.wesl`.

use crate::reference::common::{analytic::Flight, particle::Pool};
use crate::reference::update::job::{Job, Visit};
use crate::scene::reports::Findings;
use crate::shared::*;

impl Job<'_> {
    pub fn report(&self, pool: &Pool, findings: &mut Findings, here: Visit) {
        let (emitter, wanted) = (self.emitter, self.params.reports);
        let particle = self.load_particle(pool, emitter, here);
        let (job, offset, born) = (here.entry.job, here.offset, particle.born);
        let mut add_report = |kind, age, position, velocity| {
            let lag = particle.age(emitter) - age;
            let normal = if kind == REPORT_COLLISION { particle.impact.normal } else { 0 };
            let report = Report { position, job, velocity, offset, kind, lag, born, normal };
            findings.count += 1;
            if findings.count <= MAX_REPORTS {
                findings.reports.push(report.flushed());
            }
        };
        let (impact, end) = (particle.impact, particle.lifespan(emitter));
        if wanted & REPORT_COLLISION != 0 && particle.has_just_collided(emitter) {
            add_report(REPORT_COLLISION, impact.age, impact.position, impact.rebound);
        }
        if wanted & REPORT_DEATH != 0 && particle.is_recent(emitter, end) {
            let Flight { moved, velocity } = particle.locate(emitter, end);
            add_report(REPORT_DEATH, end, particle.position + moved, velocity);
        }
    }
}
