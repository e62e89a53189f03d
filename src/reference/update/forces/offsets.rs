//! The twin of `update/forces/offsets.wesl`.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use crate::reference::common::{analytic::*, interpolate::hermite, rotation::mirrored, value::*};
use crate::reference::update::job::Job;
use crate::shared::*;

pub struct Wobble {
    pub seed: u32,
    pub cycles: Vec2,
    pub reach: Vec2,
}

pub fn wobbled(figure: Flight, Wobble { cycles, reach, .. }: &Wobble) -> Flight {
    let velocity = figure.moved * reach.y + figure.velocity * (reach.x * cycles.y);
    Flight { moved: figure.moved * reach.x, velocity }
}

fn wander(seed: u32, cycles: f32) -> Flight {
    let whole = cycles.min(1e9).floor();
    let easing = hermite(0.0, 1.0, (cycles - whole).min(1.0));
    let point = |cycle: u32| hashed_vector(hash(seed.wrapping_add(cycle)));
    let previous = if whole == 0.0 { Vec3::ZERO } else { point(whole as u32) };
    let next = point(whole as u32 + 1);
    Flight { moved: mix(previous, next, easing.x), velocity: (next - previous) * easing.y }
}

pub struct Drift {
    pub velocity: Vec3,
    pub pace: f32,
}

impl Job<'_> {
    pub fn wobble_at(&self, WobbleForce { distance, rate, .. }: WobbleForce, at: Moment) -> Wobble {
        let tables = self.tables;
        Wobble {
            seed: random_bits(at.identity, distance.channel ^ rate.channel),
            cycles: Vec2::new(tables.accumulate(rate, at), tables.evaluate(rate, at)),
            reach: Vec2::new(tables.evaluate(distance, at), tables.rate_of(distance, at)),
        }
    }

    pub fn displacement(&self, particle: &ParticleState, moment: Moment) -> Flight {
        let (tables, mut sum) = (self.tables, Flight::default());
        for force in self.forces() {
            let (held, axes) = if force.kind == ForceKinds::DISPLACE {
                let VectorForce { vector, axes } = tables.read(force.at);
                let moved = tables.evaluate_vector(&vector, moment);
                let mut velocity = each(&vector, |value| tables.rate_of(value, moment));
                if self.has(Features::SPIN) && axes == AXES_PARTICLE {
                    let spin = tables.spin_rate(self.params, particle.spin, moment);
                    let handedness = self.own_axes(particle.orientation).handedness;
                    velocity += cross(mirrored(spin, handedness), moved) * TAU;
                }
                (Flight { moved, velocity }, axes)
            } else if force.kind == ForceKinds::JITTER {
                let jitter: WobbleForce = tables.read(force.at);
                let mut wobble = self.wobble_at(jitter, moment);
                wobble.reach *= if jitter.axes == AXES_WORLD { self.job.scale } else { 1.0 };
                (wobbled(wander(wobble.seed, wobble.cycles.x), &wobble), jitter.axes)
            } else {
                continue;
            };
            let [moved, velocity] =
                [held.moved, held.velocity].map(|v| self.in_world(v, axes, particle.orientation));
            sum = add_flights(sum, Flight { moved, velocity });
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
