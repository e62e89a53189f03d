//! The twin of `update/forces/attraction.wesl`.

use glam::Vec3;

use crate::reference::common::{rotation::*, value::Moment};
use crate::reference::update::{collision::sweep::skin_at, job::Job};
use crate::shared::*;

pub struct Arrival {
    pub share: f32,
    pub shrink: f32,
}

impl Job<'_> {
    fn goal_of(&self, force: &AttractForce, position: Vec3) -> Vec3 {
        let to_world = self.effect_space().to_world;
        let point = transform_point(&to_world, force.point);
        match force.goal {
            GOAL_EMITTER => self.job.home,
            GOAL_TARGET => self.job.target_point,
            GOAL_POINT => point,
            _ => {
                let line = transform_vector(&to_world, force.axis);
                let share = dot3(position - point, line) * (1.0 / dot3(line, line).max(1e-30));
                point + line * saturate(share)
            }
        }
    }

    pub fn attract_force(&self, force: &AttractForce, position: Vec3, moment: Moment) -> Vec3 {
        let strength = self.tables.evaluate(force.strength, moment) * self.job.scale;
        normalize_or(self.goal_of(force, position) - position, Vec3::ZERO) * strength
    }

    pub fn attract_offset(
        &self,
        force: &AttractForce,
        position: Vec3,
        moment: Moment,
        seconds: f32,
        share: f32,
    ) -> Vec3 {
        let away = position - self.goal_of(force, position);
        let gap = magnitude(away) - force.radius * self.job.scale;
        let stride = (self.tables.evaluate(force.speed, moment) * self.job.scale) * seconds;
        let mut closing = if stride < 0.0 { stride } else { gap.max(-stride).min(stride) };
        if force.arrives != 0 && (gap * share).abs() >= closing * sign(gap) {
            closing = gap * share;
        }
        let mut after = away - normalize_or(away, Vec3::ZERO) * closing;
        let turns = self.tables.evaluate(force.orbit, moment) * seconds;
        if turns != 0.0 {
            let axis = transform_vector(&self.effect_space().to_world, force.axis);
            after = rotate(axis_angle(normalize_or(axis, Vec3::Y), turns), after);
        }
        after - away
    }

    pub fn arrival_of(&self, particle: &ParticleCore) -> Arrival {
        let ParticleCore { position, moved, .. } = *particle;
        let mut arrival = Arrival { share: 2.0, shrink: 1.0 };
        for force in self.forces_of::<AttractForce>(ForceKinds::ATTRACT) {
            let away = position - self.goal_of(&force, position);
            let radius = force.radius * self.job.scale;
            if force.inverse_shrink > 0.0 {
                let to_go = (magnitude(away) - radius) * force.inverse_shrink;
                let shrink = saturate(to_go * (1.0 / self.job.scale.max(1e-9)));
                arrival.shrink = arrival.shrink.min(shrink);
            }
            let was_at = position - moved;
            let start = was_at - self.goal_of(&force, was_at);
            let approach = away - start;
            let inverse = 1.0 / dot3(approach, approach).max(1e-30);
            let nearest = -dot3(start, approach) * inverse;
            let least_distance = magnitude(start + approach * saturate(nearest));
            if force.kills != 0 && least_distance <= radius + skin_at(position) {
                let miss = start + approach * nearest;
                let chord = ((radius * radius - dot3(miss, miss)).max(0.0) * inverse).sqrt();
                arrival.share = arrival.share.min(saturate(nearest - chord));
            }
        }
        arrival
    }
}
