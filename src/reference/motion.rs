//! The twin of `motion.wgsl`.

use glam::{Vec2, Vec3};

use super::coast::{coast_for, flight};
use super::locate::{Leg, spins_backwards};
use super::math::*;
use super::mote::Mote;
use super::rotation::{blend_turns, compose, turn_by, unit_turn};
use super::store::Context;
use super::sweep::Path;
use super::value::Moment;
use crate::program::features::*;
use crate::program::records::Coast;
use crate::program::rows::SPENT_STICK;

fn cut_short(mote: &mut Mote, leg: Leg, share: f32) {
    let age = leg.age_after((leg.end - leg.start) as f32 * share);
    if age < mote.history.death {
        mote.history.death = age;
        mote.history.impact_age = mote.history.impact_age.min(age);
        mote.particle.position -= mote.particle.moved * (1.0 - share);
        mote.particle.moved *= share;
    }
}

impl Context<'_> {
    fn spin(&self, mote: &mut Mote, moment: Moment, seconds: f32) {
        let (tables, spin) = (self.tables, &self.emitter.spin);
        let forwards = tables.evaluate_vector(&spin.acceleration, moment);
        let acceleration =
            if spins_backwards(self.emitter, mote.identity) { -forwards } else { forwards };
        let pull = Coast { acceleration, drag: tables.evaluate(spin.drag, moment) };
        let turned = coast_for(pull, mote.extra.spin, seconds);
        let turn = turn_by(tables.spin_rate(self.emitter, turned.moved, moment));
        mote.extra.orientation = unit_turn(compose(mote.extra.orientation, turn));
        mote.extra.spin = turned.velocity;
    }

    fn fence_in(&self, mote: &mut Mote, leg: Leg) {
        let (collision, to_effect) = (&self.emitter.collision, self.place().to_effect);
        let end = transform_point(&to_effect, mote.particle.position) - collision.bounds;
        let beyond = end.abs() - collision.bounds_extent;
        let is_beyond = beyond.cmpgt(Vec3::ZERO);
        if is_beyond.any() {
            let outward = transform_vector(&to_effect, mote.particle.moved) * end.map(sign);
            let back = Vec3::select(
                is_beyond,
                beyond * (1.0 / outward.max(Vec3::splat(1e-20))),
                Vec3::ZERO,
            );
            cut_short(mote, leg, saturate(1.0 - back.max_element()));
        }

        let (corner, size) = (self.job.camera + collision.wrap, collision.wrap_size);
        let laps =
            ((mote.particle.position - corner) * (1.0 / size.max(Vec3::splat(1e-9)))).floor();
        let jump = Vec3::select(size.cmpgt(Vec3::ZERO), laps * size, Vec3::ZERO);
        mote.particle.position -= jump;
        mote.history.impact -= jump;
    }

    fn fly(&self, mote: &mut Mote, scratch: &[u32], offset: u32, leg: Leg) {
        let Self { stream, emitter, .. } = *self;
        let flown = leg.end - leg.start;
        let seconds = flown as f32 * stream.clock.unit_seconds;
        let moment = mote.moment_at(stream, leg.end - flown / 2);
        let (age, first_extra) = (mote.age(stream), mote.extra);

        let mut shift = if self.has(FEATURE_CARRIED) { mote.particle.moved } else { Vec3::ZERO };
        if self.job.scratch != 0 {
            let jostling = self.jostling_of(scratch, offset);
            shift += jostling.moved;
            mote.particle.velocity += jostling.velocity;
        }
        let mut halfway = *mote;
        if self.has(FEATURE_SPIN) {
            self.spin(mote, moment, seconds);
            halfway.extra.orientation =
                blend_turns(first_extra.orientation, mote.extra.orientation, 0.5);
        }
        if self.has(FEATURE_STEERING) {
            mote.particle.velocity = self.steered(&halfway, moment, seconds);
            halfway.particle.velocity = mote.particle.velocity;
        }
        if self.has(FEATURE_DISPLACEMENT) {
            let unturned = Mote { extra: first_extra, ..*mote };
            let start = self.displacement(&unturned, mote.moment_at(stream, leg.start));
            shift += self.displacement(mote, mote.moment_at(stream, leg.end)) - start;
            if age < stream.clock.step {
                mote.particle.position += start;
            }
        }

        let (position, velocity) = (mote.particle.position, mote.particle.velocity);
        let pull =
            self.gather_forces(&halfway, position + velocity * (0.5 * seconds), moment, seconds);
        let is_usual = flown == stream.clock.step && pull.drag == emitter.drag;
        let decay = if is_usual { emitter.step_decay } else { decay_over(pull.drag * seconds) };
        let free = flight(velocity, pull.acceleration, decay, seconds);

        let (mut pace, mut paced) = (1.0, Vec3::ZERO);
        if self.has(FEATURE_DRIFT) {
            let drift = self.gather_drift(&halfway, moment);
            (pace, paced) = (drift.pace, free.moved * (drift.pace - 1.0));
            shift += drift.velocity * seconds;
        }
        for force in self.attractions() {
            let to_live = mote.particle.lifetime.max(leg.end) - leg.start;
            let share = flown as f32 * (1.0 / to_live.max(1) as f32);
            let end = position + free.moved + (shift + paced);
            shift += self.attract(force, end, moment, seconds, share);
        }

        if self.has(FEATURE_SOLIDS | FEATURE_GRIDS | FEATURE_VIEW) && self.collides(mote) {
            let drift = shift * if flown != 0 { 1.0 / seconds } else { 0.0 };
            let radius = self.radius_of(mote, moment, emitter.collision.size_share);
            let elapsed =
                (stream.clock.step - (age - leg.start)) as f32 * stream.clock.unit_seconds;
            let (velocity, acceleration) = (velocity * pace, pull.acceleration * pace);
            let pull = Coast { acceleration, ..pull };
            let path = Path { position, velocity, pull, drift, radius, elapsed, seconds };
            self.fly_among_colliders(mote, path, leg, moment);
            let unpaced = mote.particle.velocity * (1.0 / pace);
            mote.particle.velocity = if pace.abs() < 1e-3 { free.velocity } else { unpaced };
        } else {
            let is_shifted = self.has(FEATURE_SHIFTED | FEATURE_CROWD);
            mote.particle.moved =
                if is_shifted { free.moved + (shift + paced) } else { free.moved };
            mote.particle.position += mote.particle.moved;
            mote.particle.velocity = free.velocity;
        }

        if self.has(FEATURE_ATTRACTION) && self.has(FEATURE_HISTORY) {
            let arrival = self.arrival_of(&mote.particle);
            mote.history.shrink_impacts = to_short(arrival.shrink) << 16 | mote.impacts();
            if arrival.share <= 1.0 {
                cut_short(mote, leg, arrival.share);
            }
        }
        if self.has(FEATURE_FENCES) {
            self.fence_in(mote, leg);
        }
    }

    pub fn step_mote(&self, mote: &mut Mote, scratch: &[u32], offset: u32, leg: Leg) {
        let collision = &self.emitter.collision;
        if mote.impacts() > collision.max_bounces && collision.spent == SPENT_STICK {
            (mote.particle.moved, mote.extra.spin) = (Vec3::ZERO, Vec3::ZERO);
        } else {
            self.fly(mote, scratch, offset, leg);
        }
        let travelled = mote.history.travelled.y;
        mote.history.travelled = Vec2::new(travelled, travelled + magnitude(mote.particle.moved));
    }
}
