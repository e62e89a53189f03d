//! The twin of `forces.wgsl`.

use glam::Vec3;

use super::field::feel_field;
use super::math::*;
use super::mote::Mote;
use super::rotation::rotate;
use super::store::Context;
use super::turbulence::sample_turbulence;
use super::value::Moment;
use crate::program::features::*;
use crate::program::records::Coast;
use crate::program::rows::*;

fn falloff(distance: f32, inverse_reach: f32) -> f32 {
    let x = (distance * inverse_reach).min(1.0);
    let inside = 1.0 - x * x;
    inside * inside
}

impl Context<'_> {
    fn swirl(&self, force: &Force, position: Vec3, moment: Moment) -> Vec3 {
        let place = self.place();
        let away = transform_point(&place.to_effect, position) - force.point;
        let across = away - force.axis * inner(away, force.axis);
        let outward = unit_or(across, Vec3::ZERO);
        let amounts = self.tables.evaluate_vector(&force.vector, moment);
        let pull =
            outer(force.axis, outward) * amounts.x - outward * amounts.y + force.axis * amounts.z;
        transform_vector(&place.to_world, pull * falloff(magnitude(across), force.inverse_reach))
    }

    fn feel_zones(&self, position: Vec3, air_drag: f32, moment: Moment) -> Coast {
        let mut pull = Coast::default();
        let sources = (0..self.dispatch.sources).map(|index| self.source_at(index));
        for source in sources.filter(|source| source.owner != self.job.owner) {
            let emitter = &self.tables.emitters[source.row as usize];
            let point = transform_point(&source.place.to_effect, position);
            let moment = Moment { phase: source.phase, ..moment };
            for zone in &emitter.zones[..emitter.zone_count as usize] {
                let felt = if zone.kind == ZONE_FIELD {
                    feel_field(self.tables, &emitter.fields[zone.field as usize], point, moment)
                } else {
                    let away = point - zone.point;
                    let strength = self.tables.evaluate(zone.strength, moment)
                        * falloff(magnitude(away), zone.inverse_reach);
                    let vector = zone.vector + unit_or(away, Vec3::ZERO) * zone.outward;
                    let strength =
                        if zone.kind == ZONE_WIND { strength * air_drag } else { strength };
                    Coast { acceleration: vector * strength, drag: 0.0 }
                };
                pull.acceleration += transform_vector(&source.place.to_world, felt.acceleration);
                pull.drag += felt.drag;
            }
        }
        pull
    }

    fn feel_flow(&self, position: Vec3, velocity: Vec3, moment: Moment) -> Coast {
        let Self { job, emitter, stream, .. } = *self;
        let to_effect = self.note_affine(job.notes + 4);
        let point = transform_point(&to_effect, position);
        let mut pull = Coast::default();
        for noise in &emitter.turbulences[..emitter.turbulence_count as usize] {
            let strength = self.tables.evaluate(noise.strength, moment);
            pull.acceleration +=
                sample_turbulence(noise, point, job.step, job.noise_seed) * strength;
        }
        for field in &emitter.fields[..emitter.field_count as usize] {
            let felt = feel_field(self.tables, field, point, moment);
            pull.acceleration += felt.acceleration;
            pull.drag += felt.drag;
        }
        if self.has(FEATURE_CUSTOM_FORCE) {
            let particle =
                self.for_custom(stream.emitter, &to_effect, (position, velocity), job.time, moment);
            pull.acceleration += self.user_force(stream.emitter, particle);
        }
        Coast {
            acceleration: transform_vector(&self.note_affine(job.notes), pull.acceleration),
            ..pull
        }
    }

    pub fn gather_forces(
        &self,
        mote: &Mote,
        position: Vec3,
        moment: Moment,
        seconds: f32,
    ) -> Coast {
        let (tables, dispatch, emitter) = (self.tables, self.dispatch, self.emitter);
        let velocity = mote.particle.velocity;
        let of_scene = dispatch.gravity * emitter.gravity + dispatch.wind * emitter.scene_wind;
        let Coast { mut acceleration, mut drag } =
            Coast { acceleration: emitter.acceleration + of_scene, drag: emitter.drag };
        let mut zones = 0.0;

        for force in emitter.forces() {
            let amount = tables.evaluate(force.amount, moment);
            let vector = || tables.evaluate_vector(&force.vector, moment);
            match force.kind {
                FORCE_DRAG => {
                    acceleration +=
                        (vector() + dispatch.wind * tables.evaluate(force.second, moment)) * amount;
                    drag += amount;
                }
                FORCE_ACCELERATION => {
                    acceleration += self.in_world(mote.extra.orientation, force.axes, vector())
                }
                FORCE_GRAVITY => acceleration += dispatch.gravity * amount,
                FORCE_THRUST => {
                    let to_standstill = magnitude(velocity) * (1.0 / seconds.max(1e-9));
                    acceleration += unit_or(velocity, Vec3::ZERO) * amount.max(-to_standstill);
                }
                FORCE_VORTEX => acceleration += self.swirl(force, position, moment),
                FORCE_ATTRACT => {
                    acceleration += unit_or(self.goal_of(force, position) - position, Vec3::ZERO)
                        * (amount * self.job.scale);
                }
                FORCE_ZONES => zones += amount,
                _ => {}
            }
        }
        if self.has(FEATURE_ZONES) {
            let felt = self.feel_zones(position, drag, moment);
            (acceleration, drag) =
                (acceleration + felt.acceleration * zones, drag + felt.drag * zones.abs());
        }
        if self.has(FEATURE_TURBULENCE | FEATURE_FIELDS | FEATURE_CUSTOM_FORCE) {
            let felt = self.feel_flow(position, velocity, moment);
            (acceleration, drag) = (acceleration + felt.acceleration, drag + felt.drag);
        }
        Coast { acceleration, drag }
    }

    pub fn steered(&self, mote: &Mote, moment: Moment, seconds: f32) -> Vec3 {
        let steers = self.emitter.forces().iter().filter(|force| force.kind == FORCE_STEER);
        steers.fold(mote.particle.velocity, |velocity, force| {
            let forward = rotate(mote.extra.orientation, force.axis);
            let kept = decay_over(self.tables.evaluate(force.amount, moment) * seconds).kept;
            unit_or(blend(forward, unit_or(velocity, forward), kept), forward) * magnitude(velocity)
        })
    }
}
