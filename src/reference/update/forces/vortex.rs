//! The twin of `update/forces/vortex.wesl`.

use glam::Vec3;

use super::list::falloff;
use crate::reference::{common::value::Moment, update::job::Job};
use crate::shared::*;

impl Job<'_> {
    pub fn vortex_force(&self, force: &VortexForce, position: Vec3, moment: Moment) -> Vec3 {
        let space = self.effect_space();
        let away = transform_point(&space.to_effect, position) - force.centre;
        let across = away - force.axis * dot3(away, force.axis);
        let outward = normalize_or(across, Vec3::ZERO);
        let [strength, pull, lift] =
            [force.strength, force.pull, force.lift].map(|it| self.tables.evaluate(it, moment));
        let sum = cross3(force.axis, outward) * strength - outward * pull + force.axis * lift;
        transform_vector(&space.to_world, sum * falloff(magnitude(across), force.inverse_radius))
    }
}
