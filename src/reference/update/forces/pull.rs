//! The twin of `update/forces/pull.wesl`.

use glam::Vec3;

use crate::reference::common::{analytic::flight, value::Moment};
use crate::reference::update::job::Job;
use crate::shared::*;

#[derive(Clone, Copy)]
pub struct Stride {
    pub start: Vec3,
    pub middle: Vec3,
    pub end: Vec3,
    pub give: f32,
}

impl Stride {
    pub fn map(self, place: impl Fn(Vec3) -> Vec3) -> Self {
        Self { start: place(self.start), middle: place(self.middle), end: place(self.end), ..self }
    }
}

impl Job<'_> {
    pub fn stride_of(
        &self,
        particle: &ParticleState,
        start: Vec3,
        acceleration: Vec3,
        moment: Moment,
        seconds: f32,
    ) -> Stride {
        let (decay, drift) = (self.params.step_decay, self.gather_drift(particle, moment));
        let moved = flight(particle.velocity, acceleration, decay, seconds).moved;
        Stride {
            start,
            middle: start + (particle.velocity * drift.pace + drift.velocity) * (0.5 * seconds),
            end: start + (moved * drift.pace + drift.velocity * seconds),
            give: (seconds * seconds) * decay.second * self.params.pulls * drift.pace,
        }
    }
}

pub fn outward_over(away: Stride, pull: f32) -> Vec3 {
    let (sag, passed) = (pull * away.give, away.end - away.start);
    let near = (dot(passed, passed) * 32.0).max((sag * sag) * 128.0);
    if !(sag > 1e-15 && dot(away.middle, away.middle) < near) {
        return normalize_or(away.middle, Vec3::ZERO);
    }
    let rounded = |point| (dot(point, point) + sag * sag).sqrt();
    let first = rounded(away.start) + sag;
    (0..3).fold(Vec3::ZERO, |outward, _| {
        (away.start + away.end) * (1.0 / (first + rounded(away.end - outward * sag)))
    })
}
