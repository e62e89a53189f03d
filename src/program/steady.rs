//! The sum of an emitter's forces that are the same for every particle, everywhere and always.

use glam::{DVec3, Vec3};

use super::records::Coast;
use crate::effect::Force;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Steady {
    /// Includes each drag's rate times its own wind.
    pub acceleration: Vec3,
    pub drag: f32,
    /// What the scene's gravity and wind are multiplied by to give an acceleration.
    pub gravity: f32,
    pub scene_wind: f32,
}

impl Steady {
    pub(super) fn of(forces: &[Force]) -> Self {
        let mut sum = Self::default();
        for force in forces {
            match force {
                Force::Acceleration(constant) => {
                    sum.acceleration += DVec3::from(constant.value).as_vec3()
                }
                Force::Gravity(gravity) => sum.gravity += gravity.scale as f32,
                Force::Drag(drag) => {
                    let rate = drag.rate.constant().unwrap_or(0.0);
                    sum.drag += rate as f32;
                    sum.acceleration += (DVec3::from(drag.wind) * rate).as_vec3();
                    sum.scene_wind += (drag.scene_wind * rate) as f32;
                }
                Force::Turbulence(_) | Force::Field(_) => {}
            }
        }
        sum
    }

    pub fn coast(&self, gravity: Vec3, wind: Vec3) -> Coast {
        let of_scene = gravity * self.gravity + wind * self.scene_wind;
        Coast { acceleration: self.acceleration + of_scene, drag: self.drag }
    }
}
