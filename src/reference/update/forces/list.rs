//! The twin of `update/forces/list.wesl`.

use glam::{Vec3, Vec4};

use crate::reference::common::{rotation::*, value::Moment};
use crate::reference::update::job::Job;
use crate::shared::*;

impl Job<'_> {
    pub fn forces(&self) -> impl Iterator<Item = Force> {
        let at = |index| self.params.first_force + index * word_count::<Force>();
        (0..self.params.force_count).map(move |index| self.tables.read(at(index)))
    }

    /// The records of the forces of one kind.
    pub fn forces_of<T: bytemuck::Pod>(&self, kind: ForceKinds) -> impl Iterator<Item = T> {
        let forces = self.forces().filter(move |force| force.kind == kind);
        forces.map(|force| self.tables.read(force.at))
    }

    pub fn amount_of(&self, force: Force, moment: Moment) -> f32 {
        self.tables.evaluate(self.tables.read::<ScalarForce>(force.at).amount, moment)
    }

    pub fn own_axes(&self, rotation: Vec4) -> Basis {
        Basis { rotation, handedness: handedness_of(&self.effect_space().to_world) }
    }

    pub fn in_world(&self, v: Vec3, axes: u32, orientation: Vec4) -> Vec3 {
        match axes {
            AXES_EFFECT => transform_vector(&self.effect_space().to_world, v),
            AXES_PARTICLE => from_basis(self.own_axes(orientation), v),
            _ => v,
        }
    }

    pub fn vector_in_world(&self, force: Force, orientation: Vec4, moment: Moment) -> Vec3 {
        let VectorForce { vector, axes } = self.tables.read(force.at);
        self.in_world(self.tables.evaluate_vector(&vector, moment), axes, orientation)
    }
}

pub fn falloff(distance: f32, inverse_radius: f32) -> f32 {
    let x = (distance * inverse_radius).min(1.0);
    let inside = 1.0 - x * x;
    inside * inside
}
