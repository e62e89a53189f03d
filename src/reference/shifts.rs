//! The twin of `shifts.wgsl`.

use glam::Vec3;

use super::math::{align, blend, circle, unit_or};
use super::mote::Mote;
use super::random::{fraction_of, hash, hashed_vector, random_bits};
use super::store::Context;
use super::value::Moment;
use crate::program::rows::*;

fn wander(seed: u32, beats: f32) -> Vec3 {
    let whole = beats.min(1e9).floor();
    let t = (beats - whole).min(1.0);
    let point = |beat: u32| hashed_vector(hash(seed.wrapping_add(beat)));
    let left = if whole == 0.0 { Vec3::ZERO } else { point(whole as u32) };
    blend(left, point(whole as u32 + 1), (t * t) * (3.0 - (t + t)))
}

pub struct Drift {
    pub velocity: Vec3,
    pub pace: f32,
}

impl Context<'_> {
    fn vector_in_world(&self, force: &Force, mote: &Mote, moment: Moment) -> Vec3 {
        self.in_world(
            mote.extra.orientation,
            force.axes,
            self.tables.evaluate_vector(&force.vector, moment),
        )
    }

    pub fn displacement(&self, mote: &Mote, moment: Moment) -> Vec3 {
        let mut sum = Vec3::ZERO;
        for force in self.emitter.forces() {
            let seed = random_bits(moment.identity, force.amount.channel ^ force.second.channel);
            let beats = || self.tables.accumulate(force.second, moment);
            let reach = || self.tables.evaluate(force.amount, moment) * self.job.scale;
            match force.kind {
                FORCE_DISPLACE => sum += self.vector_in_world(force, mote, moment),
                FORCE_JITTER => sum += wander(seed, beats()) * reach(),
                FORCE_SPIRAL => {
                    let around = circle(beats() + fraction_of(seed)) * reach();
                    sum += align(
                        Vec3::new(around.x, 0.0, around.y),
                        unit_or(mote.particle.velocity, Vec3::Y),
                    );
                }
                _ => {}
            }
        }
        sum
    }

    pub fn gather_drift(&self, mote: &Mote, moment: Moment) -> Drift {
        let (mut sum, mut pace) = (Vec3::ZERO, 1.0);
        for force in self.emitter.forces() {
            match force.kind {
                FORCE_DRIFT => sum += self.vector_in_world(force, mote, moment),
                FORCE_PACE => pace *= self.tables.evaluate(force.amount, moment),
                _ => {}
            }
        }
        Drift { velocity: sum, pace }
    }
}
