//! The twin of `update/forces/offsets.wesl`.

use glam::Vec3;

use crate::reference::{common::value::Moment, update::job::Job};
use crate::shared::*;

fn wander(seed: u32, cycles: f32) -> Vec3 {
    let whole = cycles.min(1e9).floor();
    let t = (cycles - whole).min(1.0);
    let point = |cycle: u32| hashed_vector(hash(seed.wrapping_add(cycle)));
    let previous = if whole == 0.0 { Vec3::ZERO } else { point(whole as u32) };
    lerp3(previous, point(whole as u32 + 1), (t * t) * (3.0 - (t + t)))
}

pub struct Drift {
    pub velocity: Vec3,
    pub pace: f32,
}

impl Job<'_> {
    pub fn displacement(&self, particle: &ParticleState, moment: Moment) -> Vec3 {
        let mut sum = Vec3::ZERO;
        for force in self.forces() {
            if force.kind == ForceKinds::DISPLACE {
                sum += self.vector_in_world(force, particle.orientation, moment);
            } else if force.kind.intersects(ForceKinds::JITTER | ForceKinds::SPIRAL) {
                let WobbleForce { distance, rate } = self.tables.read(force.at);
                let seed = random_bits(moment.identity, distance.channel ^ rate.channel);
                let cycles = self.tables.accumulate(rate, moment);
                let reach = self.tables.evaluate(distance, moment) * self.job.scale;
                sum += if force.kind == ForceKinds::JITTER {
                    wander(seed, cycles) * reach
                } else {
                    let around = circle(cycles + fraction_of(seed)) * reach;
                    let axis = normalize_or(particle.velocity, Vec3::Y);
                    align(Vec3::new(around.x, 0.0, around.y), axis)
                };
            }
        }
        sum
    }

    pub fn gather_drift(&self, particle: &ParticleState, moment: Moment) -> Drift {
        let (mut velocity, mut pace) = (Vec3::ZERO, 1.0);
        for force in self.forces() {
            if force.kind == ForceKinds::DRIFT {
                velocity += self.vector_in_world(force, particle.orientation, moment);
            } else if force.kind == ForceKinds::PACE {
                pace *= self.amount_of(force, moment);
            }
        }
        Drift { velocity, pace }
    }
}
