//! The twin of `coast.wgsl`.

use glam::Vec3;

use super::math::decay_over;
use crate::program::records::{Coast, Decay};

#[derive(Clone, Copy)]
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

pub fn coast_for(coast: Coast, velocity: Vec3, seconds: f32) -> Flight {
    flight(velocity, coast.acceleration, decay_over(coast.drag * seconds), seconds)
}
