//! The twin of `update/collision/stick.wesl`.

use glam::{Vec3, Vec4};

use crate::reference::common::rotation::*;
use crate::reference::update::job::{Job, step_seconds};
use crate::shared::*;

fn swing_of(space: &EffectSpace, v: Vec3) -> Vec3 {
    let change = transform_vector(&space.was_to_effect, v) - transform_vector(&space.to_effect, v);
    transform_vector(&space.to_world, change)
}

fn turn_of(space: &EffectSpace) -> Vec4 {
    let swung = |axis| normalize_or(axis + swing_of(space, axis), axis);
    let tipped = rotation_between(Vec3::Y, swung(Vec3::Y));
    compose(rotation_between(rotate(tipped, Vec3::X), swung(Vec3::X)), tipped)
}

impl Job<'_> {
    pub fn is_stuck(&self, particle: &ParticleState) -> bool {
        let collision = &self.params.collision;
        particle.history.impacts > collision.max_bounces && collision.spent == SPENT_STICK
    }

    fn space_of(&self, owner: u32) -> Option<EffectSpace> {
        self.scenery().find(|scenery| scenery.owner == owner).map(|scenery| scenery.space)
    }

    pub fn attachment_at(&self, position: Vec3, owner: u32) -> Attachment {
        let to_effect = self.space_of(owner).unwrap_or_default().to_effect;
        Attachment { point: transform_point(&to_effect, position), owner }
    }

    pub fn ride_collider(&self, particle: &mut ParticleState, share: f32) {
        (particle.moved, particle.spin) = (Vec3::ZERO, Vec3::ZERO);
        particle.velocities = Velocities::default();
        if let Some(space) = &self.space_of(particle.attachment.owner) {
            let end = transform_point(&space.to_world, particle.attachment.point);
            let change =
                transform_point(&space.was_to_effect, end) - transform_point(&space.to_effect, end);
            let moved = transform_vector(&invert(&space.was_to_effect), change);
            let mean = moved * (1.0 / step_seconds(self.emitter));
            let bend = swing_of(space, mean) * 0.5;
            (particle.position, particle.moved) = (end - moved * (1.0 - share), moved * share);
            particle.velocities = Velocities { start: mean - bend, end: mean + bend };
            let turn = turn_of(space);
            particle.heading = normalize_or(rotate(turn, particle.heading), Vec3::ZERO);
            particle.orientation = normalize_rotation(compose(turn, particle.orientation));
            particle.roll = add_roll(particle.roll, twist_of(turn));
        }
        particle.velocity = particle.velocities.end;
    }
}
