//! The twin of `spawn/custom.wesl`.

use glam::{Vec3, Vec4};

use super::{birth::Spawner, origin::Origin};
use crate::effect::CustomParticle;
use crate::reference::{common::value::Moment, update::job::Bindings};
use crate::shared::*;

impl Bindings<'_> {
    pub fn custom_particle(
        &self,
        row: u32,
        to_effect: &Affine,
        (position, velocity): (Vec3, Vec3),
        time: f32,
        moment: Moment,
    ) -> CustomParticle {
        let parameters = self.tables.emitter_params[row as usize].parameters;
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

    pub fn user_force(&self, row: u32, particle: CustomParticle, moment: Moment) -> Vec3 {
        let code = self.tables.custom[row as usize].as_ref();
        code.and_then(|code| code.user_force(particle, moment.slots)).map_or(Vec3::ZERO, sane)
    }
}

impl Spawner<'_> {
    /// Changes a new particle, and returns the factors on its size and colour.
    pub fn custom_initialize(&self, particle: &mut ParticleCore) -> (f32, Vec4) {
        let Self { bindings, row, origin: Origin { pose, time, .. }, mut moment, .. } = *self;
        let units_per_second = 720000.0 * (1.0 / self.birth.age_unit as f32);
        moment.lifetime = particle.lifetime as f32 * (1.0 / units_per_second);
        let state = (particle.position, particle.velocity);
        let given = bindings.custom_particle(row, &invert(pose), state, *time, moment);
        let code = bindings.tables.custom[row as usize].as_ref();
        let Some(changed) =
            code.map_or(Some(given), |code| code.user_initialize(given, moment.slots))
        else {
            return (1.0, Vec4::ONE);
        };

        particle.position = transform_point(pose, sane(changed.position));
        particle.velocity = transform_vector(pose, sane(changed.velocity));
        let [red, green, blue, alpha] = changed.color;
        let [lifetime, size, alpha] = sane([changed.lifetime, changed.size, alpha]).into();
        if lifetime < moment.lifetime {
            let units = (lifetime.max(0.0) * units_per_second + 0.5) as u32;
            particle.lifetime = units.min(particle.lifetime);
        }
        (size, sane([red, green, blue]).extend(alpha))
    }
}
