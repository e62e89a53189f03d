//! The twin of `report.wgsl`.

use super::mote::Mote;
use super::store::{Context, Visit};
use crate::program::records::Particle;
use crate::program::rows::{REPORT_COLLISION, REPORT_DEATH};
use crate::scene::reports::{Findings, MOST_REPORTS, Report};

impl Context<'_> {
    pub fn report(
        &self,
        pool: &[Particle],
        findings: &mut Findings,
        Visit { entry, offset }: Visit,
    ) {
        let (stream, wanted) = (self.stream, self.emitter.reports);
        let mote = Mote::load(pool, stream, entry, offset);
        let mut tell = |kind, age, position, velocity, normal| {
            let (job, lag, born) = (entry.job, mote.age(stream) - age, mote.particle.born);
            findings.count += 1;
            if findings.count <= MOST_REPORTS {
                findings.reports.push(Report {
                    position,
                    job,
                    velocity,
                    offset,
                    kind,
                    lag,
                    born,
                    normal,
                });
            }
        };
        let (history, end) = (&mote.history, mote.lifespan(stream));
        if wanted & REPORT_COLLISION != 0 && mote.has_just_struck(stream) {
            tell(
                REPORT_COLLISION,
                history.impact_age,
                history.impact,
                history.rebound,
                history.normal,
            );
        }
        if wanted & REPORT_DEATH != 0 && mote.is_recent(stream, end) {
            let since_stored = mote.locate(stream, end);
            tell(
                REPORT_DEATH,
                end,
                mote.particle.position + since_stored.moved,
                since_stored.velocity,
                0,
            );
        }
    }
}
