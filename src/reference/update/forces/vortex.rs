//! The twin of `update/forces/vortex.wesl`.

use glam::Vec3;

use super::{list::falloff, pull::*};
use crate::reference::{common::value::Moment, update::job::Job};
use crate::shared::*;

impl Job<'_> {
    pub fn vortex_force(&self, force: &VortexForce, stride: Stride, moment: Moment) -> Vec3 {
        let space = self.effect_space();
        let centre = moment.given_vector(force.centre, force.centre_slot);
        let away = stride.map(|at| transform_point(&space.to_effect, at) - centre);
        let across = away.map(|away| away - force.axis * dot(away, force.axis));
        let [strength, pull, lift] =
            [force.strength, force.pull, force.lift].map(|it| self.tables.evaluate(it, moment));
        let outward = outward_over(across, pull);
        let sum = cross(force.axis, outward) * strength - outward * pull + force.axis * lift;
        transform_vector(
            &space.to_world,
            sum * falloff(magnitude(across.middle), force.inverse_radius),
        )
    }
}
