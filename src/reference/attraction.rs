//! The twin of `attraction.wgsl`.

use glam::Vec3;

use super::math::*;
use super::rotation::{rotate, turn_about};
use super::store::Context;
use super::sweep::skin_at;
use super::value::Moment;
use crate::program::records::Particle;
use crate::program::rows::*;

pub struct Arrival {
    pub share: f32,
    pub shrink: f32,
}

impl Context<'_> {
    pub fn attractions(&self) -> impl Iterator<Item = &Force> {
        self.emitter.forces().iter().filter(|force| force.kind == FORCE_ATTRACT)
    }

    pub fn goal_of(&self, force: &Force, position: Vec3) -> Vec3 {
        let to_world = self.note_affine(self.job.notes);
        let point = transform_point(&to_world, force.point);
        match force.axes {
            GOAL_EMITTER => self.job.home,
            GOAL_TARGET => self.job.target_point,
            GOAL_POINT => point,
            _ => {
                let line = transform_vector(&to_world, force.axis);
                point
                    + line
                        * saturate(
                            inner(position - point, line) * (1.0 / inner(line, line).max(1e-30)),
                        )
            }
        }
    }

    pub fn attract(
        &self,
        force: &Force,
        position: Vec3,
        moment: Moment,
        seconds: f32,
        share: f32,
    ) -> Vec3 {
        let away = position - self.goal_of(force, position);
        let gap = magnitude(away) - force.radius * self.job.scale;
        let stride = (self.tables.evaluate(force.vector.x, moment) * self.job.scale) * seconds;
        let mut closing = if stride < 0.0 { stride } else { gap.max(-stride).min(stride) };
        if force.arrives != 0 && (gap * share).abs() >= closing * sign(gap) {
            closing = gap * share;
        }
        let mut after = away - unit_or(away, Vec3::ZERO) * closing;
        let turns = self.tables.evaluate(force.vector.y, moment) * seconds;
        if turns != 0.0 {
            let axis =
                unit_or(transform_vector(&self.note_affine(self.job.notes), force.axis), Vec3::Y);
            after = rotate(turn_about(axis, turns), after);
        }
        after - away
    }

    pub fn arrival_of(&self, particle: &Particle) -> Arrival {
        let Particle { position, moved, .. } = *particle;
        let mut arrival = Arrival { share: 2.0, shrink: 1.0 };
        for force in self.attractions() {
            let away = position - self.goal_of(force, position);
            let radius = force.radius * self.job.scale;
            if force.inverse_reach > 0.0 {
                let to_go = (magnitude(away) - radius) * force.inverse_reach;
                let shrink = saturate(to_go * (1.0 / self.job.scale.max(1e-9)));
                arrival.shrink = arrival.shrink.min(shrink);
            }
            let was_at = position - moved;
            let start = was_at - self.goal_of(force, was_at);
            let approach = away - start;
            let inverse = 1.0 / inner(approach, approach).max(1e-30);
            let nearest = -inner(start, approach) * inverse;
            if force.kills != 0
                && magnitude(start + approach * saturate(nearest)) <= radius + skin_at(position)
            {
                let miss = start + approach * nearest;
                let chord = ((radius * radius - inner(miss, miss)).max(0.0) * inverse).sqrt();
                arrival.share = arrival.share.min(saturate(nearest - chord));
            }
        }
        arrival
    }
}
