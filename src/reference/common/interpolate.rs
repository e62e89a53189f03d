//! The twin of `common/interpolate.wesl`.

use glam::{Vec2, Vec3};

use super::analytic::{Flight, analytic_flight};
use super::beam::beam_point;
use super::rotation::{compose, conjugate, euler_rotation, from_rotation_vector, mirrored};
use super::value::{Moment, each};
use crate::compile::Tables;
use crate::scene::pass_data::PassData;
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

fn along_spline(velocities: Velocities, mean: Vec3, seconds: f32, share: f32) -> Flight {
    let (change, surplus) = (velocities.start - velocities.end, mean - velocities.end);
    let when = saturate(dot(surplus, change) * (1.0 / dot(change, change).max(1e-30)));
    let rest = surplus - change * when;
    let width = (when.min(1.0 - when) * 3.0).clamp(1e-5, 1.0);
    let first = if when > 0.5 { 1.0 - width } else { 0.0 };
    let within = saturate((share - first) * (1.0 / width));
    let slowing = hermite(1.0, when.clamp(0.33333334, 0.6666667), within);
    let easing = hermite(0.0, 1.0, share);
    let shares =
        Vec3::new(share - 1.0, share.min(first) + slowing.x * width - when, easing.x - 1.0);
    Flight {
        moved: (velocities.end * shares.x + change * shares.y + rest * shares.z) * seconds,
        velocity: velocities.end + change * slowing.y + rest * easing.y,
    }
}

pub fn hermite(slope: f32, end: f32, x: f32) -> Vec2 {
    let (square, cube) = (end * 3.0 - (slope + slope), (end + end - slope) * x);
    Vec2::new(x * (slope + x * (square - cube)), slope + x * (square + square - cube * 3.0))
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

    pub fn locate(&self, data: &PassData, emitter: &EmitterState, age: u32) -> Flight {
        if emitter.features.intersects(Features::BEAM) {
            return Flight {
                moved: beam_point(data, emitter, self.moved) - self.position,
                velocity: Vec3::ZERO,
            };
        }
        let unit_seconds = emitter.clock.unit_seconds;
        if emitter.is_analytic != 0 {
            let lag = self.age(emitter).wrapping_sub(age);
            let since_rebase = age.min(emitter.clock.since_rebase.wrapping_sub(lag));
            let seconds = since_rebase as f32 * unit_seconds;
            return analytic_flight(emitter.force, self.velocity, seconds);
        }
        let mut leg = self.leg(emitter);
        let has_velocities = emitter.attributes.intersects(Attributes::VELOCITIES);
        let (mut velocities, mut moved, mut end) = (self.velocities, self.moved, Vec3::ZERO);
        if !has_velocities {
            velocities.end = self.velocity;
        }
        if age >= leg.end || leg.end <= leg.start {
            return Flight { moved: Vec3::ZERO, velocity: velocities.end };
        }
        let has_impact = self.has_just_collided(emitter);
        if !has_velocities && !has_impact {
            let flown = leg.end - leg.start;
            let chord = moved * (1.0 / (flown as f32 * unit_seconds));
            let has_offsets = emitter.features.intersects(Features::OFFSETS);
            let velocity = if has_offsets { chord } else { self.velocity };
            return rewind(Flight { moved, velocity }, flown, leg.end - age, unit_seconds);
        }
        let is_before_impact = has_impact && age < self.impact.age;
        if is_before_impact {
            (leg.end, end) = (self.impact.age, self.impact.position - self.position);
            moved += end;
        } else if has_impact {
            (leg.start, moved) = (self.impact.age, self.position - self.impact.position);
            velocities.start = self.impact.rebound;
        }
        let flown = leg.end.wrapping_sub(leg.start) as f32;
        let seconds = flown * unit_seconds;
        let mean = moved * (1.0 / seconds);
        if is_before_impact {
            let bend = unpack_vector(self.history.bend);
            velocities = Velocities { start: mean + bend, end: mean - bend };
        }
        let share = age.wrapping_sub(leg.start) as f32 * (1.0 / flown);
        let flown = along_spline(velocities, mean, seconds, share);
        Flight { moved: end + flown.moved, ..flown }
    }

    pub fn spin_by(&mut self, turns: Vec3) {
        self.orientation = compose(self.orientation, from_rotation_vector(turns));
        self.roll = add_roll(self.roll, circle(turns.z));
    }
}

impl Tables {
    pub fn params_of(&self, emitter: &EmitterState) -> &EmitterParams {
        &self.emitter_params[emitter.row as usize]
    }

    pub fn spin_rate(&self, params: &EmitterParams, spin: Vec3, moment: Moment) -> Vec3 {
        spin * each(&params.spin.rate, |rate| self.over_life(rate, moment))
    }

    pub fn turn_to(&self, params: &EmitterParams, particle: &mut ParticleState, moment: Moment) {
        let (birth, before) = (&params.birth, particle.angles);
        let angles = self.evaluate_vector(&birth.angles, moment);
        let turn = compose(
            conjugate(euler_rotation(birth.order, before.truncate())),
            euler_rotation(birth.order, angles),
        );
        particle.orientation =
            compose(particle.orientation, mirrored(turn.truncate(), before.w).extend(turn.w));
        particle.roll = add_roll(particle.roll, circle(angles.z - before.z));
        particle.angles = angles.extend(before.w);
    }

    pub fn spun_back(
        &self,
        emitter: &EmitterState,
        mut particle: ParticleState,
        age: u32,
    ) -> ParticleState {
        let end = particle.leg(emitter).end;
        let moment = particle.moment_at(emitter, age);
        if emitter.attributes.intersects(Attributes::ANGLES) && end > age {
            self.turn_to(self.params_of(emitter), &mut particle, moment);
        }
        if emitter.features.intersects(Features::SPIN) && end > age {
            let rate = self.spin_rate(self.params_of(emitter), particle.spin, moment);
            particle.spin_by(rate * -((end - age) as f32 * emitter.clock.unit_seconds));
        }
        particle
    }
}
