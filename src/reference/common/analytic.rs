//! The twin of `common/analytic.wesl`.

use glam::Vec3;

use crate::shared::*;

#[derive(Clone, Copy, Default)]
pub struct Flight {
    pub moved: Vec3,
    pub velocity: Vec3,
}

pub fn flight(velocity: Vec3, acceleration: Vec3, decay: Decay, seconds: f32) -> Flight {
    let gained = acceleration * seconds;
    Flight {
        moved: (velocity * decay.first + gained * decay.second) * seconds,
        velocity: velocity * decay.kept + gained * decay.first,
    }
}

pub fn analytic_flight(force: LinearForce, velocity: Vec3, seconds: f32) -> Flight {
    flight(velocity, force.acceleration, decay_over(force.drag * seconds), seconds)
}

pub fn add_flights(a: Flight, b: Flight) -> Flight {
    Flight { moved: a.moved + b.moved, velocity: a.velocity + b.velocity }
}
