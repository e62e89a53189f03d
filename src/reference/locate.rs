//! The twin of `locate.wgsl`.

use glam::{Vec3, Vec4};

use super::coast::{Flight, coast_for};
use super::math::{from_short, saturate, unpack_color};
use super::mote::Mote;
use super::random::{CHANNEL_REVERSE, random};
use super::rotation::{compose, turn_by};
use super::value::{Moment, each, floats};
use crate::program::Tables;
use crate::program::features::{FEATURE_LOOKS, FEATURE_SHIFTED, FEATURE_SPIN};
use crate::program::records::Stream;
use crate::program::rows::{Curves, Emitter};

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
    Flight {
        moved: (straight + bend) * -back,
        velocity: stretch.velocity + (bend + bend) * (1.0 / seconds),
    }
}

pub fn spins_backwards(emitter: &Emitter, identity: u32) -> bool {
    random(identity, CHANNEL_REVERSE) < emitter.reverse
}

impl Mote {
    pub fn leg(&self, stream: &Stream) -> Leg {
        let age = self.age(stream);
        Leg { start: age.saturating_sub(stream.clock.step), end: age.min(self.lifespan(stream)) }
    }

    pub fn is_recent(&self, stream: &Stream, event_age: u32) -> bool {
        self.age(stream).checked_sub(event_age).is_some_and(|since| since < stream.clock.step)
    }

    pub fn has_just_struck(&self, stream: &Stream) -> bool {
        self.impacts() != 0 && self.is_recent(stream, self.history.impact_age)
    }

    pub fn locate(&self, stream: &Stream, age: u32) -> Flight {
        let (particle, unit_seconds) = (&self.particle, stream.clock.unit_seconds);
        if stream.is_coasting != 0 {
            let lag = self.age(stream).wrapping_sub(age);
            let coasted = age.min(stream.clock.coasted.wrapping_sub(lag));
            return coast_for(stream.coast, particle.velocity, coasted as f32 * unit_seconds);
        }
        let mut leg = self.leg(stream);
        let mut stretch = Flight { moved: particle.moved, velocity: particle.velocity };
        let mut end = Vec3::ZERO;
        let mut is_straight = stream.features & FEATURE_SHIFTED != 0;
        if self.has_just_struck(stream) {
            let since_impact = particle.position - self.history.impact;
            if age >= self.history.impact_age {
                (leg.start, stretch.moved) = (self.history.impact_age, since_impact);
            } else {
                stretch.moved -= since_impact;
                (leg.end, end, is_straight) = (self.history.impact_age, -since_impact, true);
            }
        }
        if leg.end <= leg.start || (leg.end == age && !is_straight) {
            return Flight { moved: Vec3::ZERO, velocity: particle.velocity };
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
    pub(super) fn emitter_of(&self, stream: &Stream) -> &Emitter {
        &self.emitters[stream.emitter as usize]
    }

    pub(super) fn spin_rate(&self, emitter: &Emitter, spin: Vec3, moment: Moment) -> Vec3 {
        spin * each(&emitter.spin.rate, |rate| self.over_life(rate, moment))
    }

    pub(super) fn orientation_at(&self, stream: &Stream, mote: &Mote, age: u32) -> Vec4 {
        let end = mote.leg(stream).end;
        if stream.features & FEATURE_SPIN == 0 || end <= age {
            return mote.extra.orientation;
        }
        let rate =
            self.spin_rate(self.emitter_of(stream), mote.extra.spin, mote.moment_at(stream, age));
        let back = turn_by(rate * -((end - age) as f32 * stream.clock.unit_seconds));
        compose(mote.extra.orientation, back)
    }

    pub(super) fn size_at(&self, stream: &Stream, mote: &Mote, moment: Moment) -> f32 {
        let emitter = self.emitter_of(stream);
        let drawn = stream.size + stream.size_span * self.draw(emitter.size_draw, moment);
        let Curves { over_life, over_emitter } = emitter.size_curves;
        let mut size =
            drawn * (self.follow(over_life, moment.life) * self.follow(over_emitter, moment.phase));
        if stream.features & FEATURE_LOOKS != 0 {
            size = (size + self.accumulate(emitter.growth, moment)).max(0.0);
        }
        size *= from_short(mote.history.shrink_impacts >> 16);
        (size * from_short(mote.particle.birth >> 16)) * stream.scale
    }

    fn pick_color(&self, emitter: &Emitter, moment: Moment) -> Vec4 {
        let pick = saturate(self.evaluate(emitter.pick, moment));
        if emitter.swatches == 0 {
            return self.follow_ramp(emitter.gradient, pick);
        }
        let swatch = ((pick * emitter.swatches as f32) as u32).min(emitter.swatches - 1);
        floats(self.words[(emitter.first_swatch + swatch) as usize])
    }

    pub(super) fn color_at(&self, stream: &Stream, mote: &Mote, moment: Moment) -> Vec4 {
        let emitter = self.emitter_of(stream);
        let mut place = Vec4::splat(self.draw(emitter.color_draw, moment));
        if emitter.has_channels != 0 {
            let bits = self.draw_bits(emitter.color_draw, moment);
            place = Vec4::new(place.x, random(bits, 1), random(bits, 2), random(bits, 3));
        }
        let Curves { over_life, over_emitter } = emitter.color_curves;
        let ramps =
            self.follow_ramp(over_life, moment.life) * self.follow_ramp(over_emitter, moment.phase);
        let mut color = (emitter.color + emitter.color_span * place) * ramps;
        if stream.features & FEATURE_LOOKS != 0 {
            color *= self.pick_color(emitter, moment);
        }
        color * unpack_color(mote.extra.red_green, mote.extra.blue_alpha)
    }
}
