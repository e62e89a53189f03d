//! The twin of `update/travel.wesl`.

use glam::{Vec2, Vec3};

use super::job::Job;
use crate::reference::common::{analytic::*, interpolate::Leg, value::Moment};
use crate::shared::*;

pub struct Span<'a> {
    pub leg: Leg,
    pub start: Moment<'a>,
    pub middle: Moment<'a>,
    pub end: Moment<'a>,
    pub seconds: f32,
    pub per_second: f32,
    pub to_live: f32,
    pub is_birth: bool,
}

pub struct Travel {
    pub offset: Flight,
    pub pace: Vec2,
    pub course: Vec3,
    pub arrival: f32,
    pub path_point: Vec3,
}

impl<'a> Job<'a> {
    pub fn span_of(&self, particle: &ParticleState, leg: Leg, is_birth: bool) -> Span<'a> {
        let (flown, unit_seconds) = (leg.end - leg.start, self.emitter.clock.unit_seconds);
        let [start, middle, end] = [leg.start, leg.end - flown / 2, leg.end].map(|age| Moment {
            slots: self.slots,
            ..particle.moment_in(&self.bindings.steps.data, self.emitter, age)
        });
        let seconds = flown as f32 * unit_seconds;
        let per_second = if flown != 0 { 1.0 / seconds } else { 0.0 };
        let to_live = (particle.lifetime.max(leg.end) - leg.start).max(1) as f32 * unit_seconds;
        Span { leg, start, middle, end, seconds, per_second, to_live, is_birth }
    }

    pub fn travel_over(
        &self,
        [before, halfway, after]: [&ParticleState; 3],
        start: Vec3,
        free: Flight,
        pushed: Flight,
        span: &Span,
    ) -> Travel {
        let (mut offset, mut pace, mut swaying, mut arrival) = (pushed, Vec2::ONE, Vec3::ZERO, 1.0);
        if self.has(ForceKinds::DISPLACE | ForceKinds::JITTER) {
            let mut held = self.displacement(after, span.end);
            if !span.is_birth {
                held.moved -= self.displacement(before, span.start).moved;
            }
            (offset, swaying) = (add_flights(offset, held), held.velocity);
        }
        let mut path_point = before.path_point;
        for force in self.forces_of(ForceKinds::PATH) {
            let (carried, point) = self.along_path(&force, before, span);
            (offset, path_point) = (add_flights(offset, carried), point);
        }
        if self.has(ForceKinds::DRIFT | ForceKinds::PACE) {
            let mean = self.gather_drift(halfway, span.middle);
            let last = self.gather_drift(after, span.end);
            let drifted = Flight { moved: mean.velocity * span.seconds, velocity: last.velocity };
            (offset, pace) = (add_flights(offset, drifted), Vec2::new(mean.pace, last.pace));
        }
        let paced = Flight { moved: free.moved * pace.x, velocity: free.velocity * pace.y };
        if self.has(Features::OFFSETS) {
            for force in self.forces_of(ForceKinds::ATTRACT) {
                let added = self.attract_offset(&force, start, add_flights(paced, offset), span);
                (offset, arrival) = (add_flights(offset, added.offset), added.arrival.min(arrival));
            }
        }
        Travel {
            offset,
            pace,
            course: add_flights(paced, offset).velocity - swaying,
            arrival,
            path_point,
        }
    }
}
