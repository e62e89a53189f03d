//! The sum of an emitter's forces that are the same for every particle, everywhere and always.

use glam::{DVec3, Vec3};

use crate::effect::{Basis, Force};
use crate::shared::*;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Steady {
    /// This includes each drag's rate times its own wind.
    pub acceleration: Vec3,
    pub drag: f32,
    /// What the scene's gravity and wind are multiplied by to give an acceleration.
    pub gravity: f32,
    pub scene_wind: f32,
}

impl Steady {
    /// Returns `None` for a force that isn't steady.
    pub(super) fn of(force: &Force) -> Option<Self> {
        let none = Self::default();
        match force {
            Force::Acceleration(force) if force.axes == Basis::World => {
                Some(Self { acceleration: DVec3::from(force.value.constant()?).as_vec3(), ..none })
            }
            Force::Gravity(force) => Some(Self { gravity: force.scale.constant()? as f32, ..none }),
            Force::Drag(force) => {
                let rate = force.rate.constant()?;
                Some(Self {
                    acceleration: (DVec3::from(force.wind.constant()?) * rate).as_vec3(),
                    drag: rate as f32,
                    gravity: 0.0,
                    scene_wind: (force.scene_wind.constant()? * rate) as f32,
                })
            }
            _ => None,
        }
    }

    pub(super) fn sum(forces: &[Force]) -> Self {
        forces.iter().filter_map(Self::of).fold(Self::default(), |sum, force| Self {
            acceleration: sum.acceleration + force.acceleration,
            drag: sum.drag + force.drag,
            gravity: sum.gravity + force.gravity,
            scene_wind: sum.scene_wind + force.scene_wind,
        })
    }

    pub fn linear_force(&self, gravity: Vec3, wind: Vec3) -> LinearForce {
        let of_scene = gravity * self.gravity + wind * self.scene_wind;
        LinearForce { acceleration: self.acceleration + of_scene, drag: self.drag }
    }
}
