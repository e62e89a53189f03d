//! The twin of `update/forces/attraction.wesl`.

use std::f32::consts::TAU;

use glam::Vec3;

use super::pull::{Stride, outward_over};
use crate::reference::common::{analytic::Flight, rotation::*, value::Moment};
use crate::reference::update::{job::Job, travel::Span};
use crate::shared::*;

pub struct Attraction {
    pub offset: Flight,
    pub arrival: f32,
}

pub struct Arrival {
    pub share: f32,
    pub shrink: f32,
}

impl Job<'_> {
    fn goal_of(&self, force: &AttractForce, position: Vec3) -> Vec3 {
        let to_world = self.effect_space().to_world;
        let results = Moment {
            inputs: self.steps.data.inputs(self.emitter.inputs),
            slots: self.slots,
            ..Moment::default()
        };
        let point = transform_point(&to_world, results.given_vector(force.point, force.point_slot));
        match force.goal {
            GOAL_EMITTER => self.job.home,
            GOAL_TARGET => self.job.target_point,
            GOAL_POINT => point,
            _ => {
                let line = transform_vector(&to_world, force.axis);
                let share = dot(position - point, line) * (1.0 / dot(line, line).max(1e-30));
                point + line * saturate(share)
            }
        }
    }

    fn away_from(&self, force: &AttractForce, position: Vec3) -> Vec3 {
        position - self.goal_of(force, position)
    }

    pub fn attract_force(&self, force: &AttractForce, stride: Stride, moment: Moment) -> Vec3 {
        let strength = self.tables.evaluate(force.strength, moment) * self.job.scale;
        outward_over(stride.map(|at| self.away_from(force, at)), strength) * -strength
    }

    pub fn attract_offset(
        &self,
        force: &AttractForce,
        position: Vec3,
        flown: Flight,
        span: &Span,
    ) -> Attraction {
        let (tables, scale, to_world) = (self.tables, self.job.scale, self.effect_space().to_world);
        let axis = normalize_or(transform_vector(&to_world, force.axis), Vec3::Y);
        let axis = axis * handedness_of(&to_world);
        let turns = tables.evaluate(force.orbit, span.middle) * span.seconds;
        let moved = rotate(axis_angle(axis, turns * -0.5), flown.moved);
        let away = self.away_from(force, position + moved);
        let outward = normalize_or(away, Vec3::ZERO);
        let gap = magnitude(away) - force.radius * scale;
        let speed = tables.evaluate(force.speed, span.middle) * scale;
        let stride = speed * span.seconds;
        let inward = if speed < 0.0 { 1.0 } else { sign(gap) };

        let is_hurried =
            force.arrives != 0 && gap.abs() >= (speed * span.to_live) * (inward * sign(gap));
        let is_reached = !is_hurried && speed > 0.0 && gap.abs() <= stride.max(skin_at(position));
        let mut closing = if is_reached { gap.max(-stride).min(stride) } else { stride * inward };
        let mut closing_speed = (tables.evaluate(force.speed, span.end) * scale) * inward;
        if is_hurried {
            closing_speed = gap * (1.0 / span.to_live);
            closing = gap * (span.seconds * (1.0 / span.to_live));
        }
        let is_killed = is_reached && force.kills != 0 && gap > 0.0 && gap < stride;
        let arrival = if is_killed { gap * (1.0 / stride) } else { 1.0 };
        let turn = axis_angle(axis, turns * arrival);
        let (after, last_outward) = (rotate(turn, away - outward * closing), rotate(turn, outward));
        if is_reached && !is_killed {
            let mean = (closing - dot(moved, outward)) * span.per_second;
            closing_speed = dot(flown.velocity, last_outward) + mean;
        }
        let circling = cross(axis, after) * TAU * tables.evaluate(force.orbit, span.end);
        let velocity = circling - last_outward * closing_speed;
        let offset = Flight { moved: (after - away) + (moved - flown.moved), velocity };
        Attraction { offset, arrival }
    }

    pub fn arrival_of(&self, position: Vec3, moved: Vec3) -> Arrival {
        let mut arrival = Arrival { share: 2.0, shrink: 1.0 };
        for force in self.forces_of::<AttractForce>(ForceKinds::ATTRACT) {
            let away = self.away_from(&force, position);
            let radius = force.radius * self.job.scale;
            if force.inverse_shrink > 0.0 {
                let to_go = (magnitude(away) - radius) * force.inverse_shrink;
                let shrink = saturate(to_go * (1.0 / self.job.scale.max(1e-9)));
                arrival.shrink = arrival.shrink.min(shrink);
            }
            let start = self.away_from(&force, position - moved);
            let approach = away - start;
            let inverse = 1.0 / dot(approach, approach).max(1e-30);
            let nearest = -dot(start, approach) * inverse;
            let least_distance = magnitude(start + approach * saturate(nearest));
            if force.kills != 0 && least_distance <= radius + skin_at(position) {
                let miss = start + approach * nearest;
                let chord = ((radius * radius - dot(miss, miss)).max(0.0) * inverse).sqrt();
                arrival.share = arrival.share.min(saturate(nearest - chord));
            }
        }
        arrival
    }
}
