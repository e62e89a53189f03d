//! The twin of `common/interpolate.wesl`.

use glam::{Vec3, Vec4};

use super::analytic::{Flight, analytic_flight};
use super::rotation::{compose, from_rotation_vector};
use super::value::{Moment, each};
use crate::compile::Tables;
use crate::shared::*;

/// The ages that the last step took a particle from and to.
#[derive(Clone, Copy)]
pub struct Leg {
    pub start: u32,
    pub end: u32,
}

fn rewind(stretch: Flight, flown: u32, lag: u32, unit_seconds: f32) -> Flight {
    let seconds = flown as f32 * unit_seconds;
    let back = lag as f32 * (1.0 / flown as f32);
    let straight = stretch.velocity * seconds;
    let bend = (stretch.moved - straight) * back;
    let velocity = stretch.velocity + (bend + bend) * (1.0 / seconds);
    Flight { moved: (straight + bend) * -back, velocity }
}

pub fn spins_backwards(params: &EmitterParams, identity: u32) -> bool {
    random(identity, CHANNEL_REVERSE) < params.reverse
}

impl ParticleState {
    pub fn leg(&self, emitter: &EmitterState) -> Leg {
        let age = self.age(emitter);
        Leg { start: age.saturating_sub(emitter.clock.step), end: age.min(self.lifespan(emitter)) }
    }

    pub fn is_recent(&self, emitter: &EmitterState, event_age: u32) -> bool {
        self.age(emitter).checked_sub(event_age).is_some_and(|since| since < emitter.clock.step)
    }

    pub fn has_just_collided(&self, emitter: &EmitterState) -> bool {
        self.history.impacts != 0 && self.is_recent(emitter, self.impact.age)
    }

    pub fn locate(&self, emitter: &EmitterState, age: u32) -> Flight {
        let unit_seconds = emitter.clock.unit_seconds;
        if emitter.is_analytic != 0 {
            let lag = self.age(emitter).wrapping_sub(age);
            let since_rebase = age.min(emitter.clock.since_rebase.wrapping_sub(lag));
            let seconds = since_rebase as f32 * unit_seconds;
            return analytic_flight(emitter.force, self.velocity, seconds);
        }
        let mut leg = self.leg(emitter);
        let mut stretch = Flight { moved: self.moved, velocity: self.velocity };
        let mut end = Vec3::ZERO;
        let mut is_straight = emitter.features.intersects(Features::OFFSETS);
        if self.has_just_collided(emitter) {
            let since_impact = self.position - self.impact.position;
            if age >= self.impact.age {
                (leg.start, stretch.moved) = (self.impact.age, since_impact);
            } else {
                stretch.moved -= since_impact;
                (leg.end, end, is_straight) = (self.impact.age, -since_impact, true);
            }
        }
        if leg.end <= leg.start || (leg.end == age && !is_straight) {
            return Flight { moved: Vec3::ZERO, velocity: self.velocity };
        }
        let flown = leg.end - leg.start;
        if is_straight {
            stretch.velocity = stretch.moved * (1.0 / (flown as f32 * unit_seconds));
        }
        let rewound = rewind(stretch, flown, leg.end.wrapping_sub(age), unit_seconds);
        Flight { moved: end + rewound.moved, velocity: rewound.velocity }
    }
}

impl Tables {
    pub fn params_of(&self, emitter: &EmitterState) -> &EmitterParams {
        &self.emitter_params[emitter.row as usize]
    }

    pub fn spin_rate(&self, params: &EmitterParams, spin: Vec3, moment: Moment) -> Vec3 {
        spin * each(&params.spin.rate, |rate| self.over_life(rate, moment))
    }

    pub fn orientation_at(
        &self,
        emitter: &EmitterState,
        particle: &ParticleState,
        age: u32,
    ) -> Vec4 {
        let end = particle.leg(emitter).end;
        if !emitter.features.intersects(Features::SPIN) || end <= age {
            return particle.orientation;
        }
        let moment = particle.moment_at(emitter, age);
        let rate = self.spin_rate(self.params_of(emitter), particle.spin, moment);
        let back = from_rotation_vector(rate * -((end - age) as f32 * emitter.clock.unit_seconds));
        compose(particle.orientation, back)
    }
}
