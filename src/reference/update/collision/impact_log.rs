//! The twin of `update/collision/impact_log.wesl`.

use crate::reference::update::job::Job;
use crate::scene::reports::Found;
use crate::shared::*;

fn log_of(emitter: &EmitterState, offset: u32) -> usize {
    (emitter.impact_log + (offset - emitter.slots.begin) * IMPACT_LOG_WORDS) as usize
}

impl Job<'_> {
    /// `impacts` are all that the particle had in the step.
    pub fn close_log(
        &self,
        scratch: &mut [u32],
        found: &mut Found,
        offset: u32,
        impacts: &[Impact],
    ) {
        let earlier = impacts.split_last().map_or(&[][..], |(_, earlier)| earlier);
        if self.emitter.impact_log == 0 {
            found[FOUND_UNPLACED as usize] += earlier.len() as u32;
            return;
        }
        let log = &mut scratch[log_of(self.emitter, offset)..][..IMPACT_LOG_WORDS as usize];
        log[0] = impacts.len() as u32;
        for (logged, impact) in bytemuck::cast_slice_mut(&mut log[1..]).iter_mut().zip(earlier) {
            *logged = impact.flushed();
        }
    }
}

pub fn logged_impacts(scratch: &[u32], emitter: &EmitterState, offset: u32) -> u32 {
    if emitter.impact_log == 0 { 1 } else { scratch[log_of(emitter, offset)].max(1) }
}

pub fn at_impact(
    scratch: &[u32],
    emitter: &EmitterState,
    mut particle: ParticleState,
    offset: u32,
    n: u32,
    count: u32,
) -> ParticleState {
    if n + 1 < count {
        let log = &scratch[log_of(emitter, offset)..][1..IMPACT_LOG_WORDS as usize];
        particle.impact = bytemuck::cast_slice(log)[n as usize];
        if particle.impact.age > particle.history.death {
            particle.impact.age = NEVER;
        }
        particle.history.impacts = particle.history.impacts.saturating_sub(count - 1 - n);
    }
    particle
}
