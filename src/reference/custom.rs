//! The twin of `custom.wgsl`. Where an author has given no twin of their own code, it does nothing.

use glam::{Vec3, Vec4};

use super::math::{invert, sane, transform_point, transform_vector};
use super::store::Bound;
use super::value::Moment;
use crate::effect::CustomParticle;
use crate::program::records::{Affine, Particle};

pub struct Initialized {
    pub particle: Particle,
    pub size: f32,
    pub tint: Vec4,
}

impl Bound<'_> {
    pub fn for_custom(
        &self,
        row: u32,
        to_effect: &Affine,
        (position, velocity): (Vec3, Vec3),
        time: f32,
        moment: Moment,
    ) -> CustomParticle {
        let parameters = self.tables.emitters[row as usize].parameters;
        CustomParticle {
            position: transform_point(to_effect, position).into(),
            velocity: transform_vector(to_effect, velocity).into(),
            age: moment.life * moment.lifetime,
            lifetime: moment.lifetime,
            size: 1.0,
            color: [1.0; 4],
            time,
            parameters: parameters.map(|parameter| self.tables.evaluate(parameter, moment)),
            seed: moment.identity,
        }
    }

    pub fn user_force(&self, row: u32, particle: CustomParticle) -> Vec3 {
        let twin = self.tables.twins[row as usize].force.as_ref();
        twin.map_or(Vec3::ZERO, |force| sane(force(particle)))
    }

    pub fn initialize_customly(
        &self,
        row: u32,
        pose: &Affine,
        time: f32,
        born: Particle,
        mut moment: Moment,
    ) -> Initialized {
        let units_a_second =
            720000.0 * (1.0 / self.tables.emitters[row as usize].birth.age_unit as f32);
        moment.lifetime = born.lifetime as f32 * (1.0 / units_a_second);
        let given =
            self.for_custom(row, &invert(pose), (born.position, born.velocity), time, moment);
        let twin = self.tables.twins[row as usize].initialize.as_ref();
        let changed = twin.map_or(given, |initialize| initialize(given));

        let mut particle = Particle {
            position: transform_point(pose, sane(changed.position)),
            velocity: transform_vector(pose, sane(changed.velocity)),
            ..born
        };
        let [red, green, blue, alpha] = changed.color;
        let [lifetime, size, alpha] = sane([changed.lifetime, changed.size, alpha]).into();
        if lifetime < moment.lifetime {
            particle.lifetime =
                ((lifetime.max(0.0) * units_a_second + 0.5) as u32).min(born.lifetime);
        }
        Initialized { particle, size, tint: sane([red, green, blue]).extend(alpha) }
    }
}
