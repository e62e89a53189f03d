//! The twin of `update/forces/gather.wesl`.

use glam::Vec3;

use crate::reference::common::{rotation::from_basis, value::Moment};
use crate::reference::update::job::Job;
use crate::shared::*;

impl Job<'_> {
    pub fn gather_forces(
        &self,
        particle: &ParticleState,
        start: Vec3,
        moment: Moment,
        seconds: f32,
    ) -> LinearForce {
        let (tables, params, job) = (self.tables, self.params, self.job);
        let of_scene = job.gravity * params.gravity + job.wind * params.scene_wind;
        let (mut acceleration, mut drag) = (params.acceleration + of_scene, params.drag);
        let position = start + particle.velocity * (0.5 * seconds);
        let stride = self.stride_of(particle, start, acceleration, moment, seconds);
        let mut zones = 0.0;
        let space = self.effect_space();
        let point = transform_point(&space.to_effect, position);
        let mut flow = LinearForce::default();

        for force in self.forces() {
            match force.kind {
                ForceKinds::ACCELERATION => {
                    acceleration += self.vector_in_world(force, particle.orientation, moment);
                }
                ForceKinds::GRAVITY => {
                    acceleration += job.gravity * self.amount_of(force, moment);
                }
                ForceKinds::DRAG => {
                    let DragForce { wind, rate, scene_wind } = tables.read(force.at);
                    let rate = tables.evaluate(rate, moment);
                    let of_scene = job.wind * tables.evaluate(scene_wind, moment);
                    acceleration += (tables.evaluate_vector(&wind, moment) + of_scene) * rate;
                    drag += rate;
                }
                ForceKinds::THRUST => {
                    let to_standstill = magnitude(particle.velocity) * (1.0 / seconds.max(1e-9));
                    let thrust = self.amount_of(force, moment).max(-to_standstill);
                    acceleration += normalize_or(particle.velocity, Vec3::ZERO) * thrust;
                }
                ForceKinds::VORTEX => {
                    acceleration += self.vortex_force(&tables.read(force.at), stride, moment);
                }
                ForceKinds::ATTRACT => {
                    acceleration += self.attract_force(&tables.read(force.at), stride, moment);
                }
                ForceKinds::ZONES => zones += self.amount_of(force, moment),
                ForceKinds::TURBULENCE => {
                    let noise: TurbulenceForce = tables.read(force.at);
                    let curl = noise.sample_turbulence(point, job.step, job.noise_seed);
                    flow.acceleration += curl * tables.evaluate(noise.strength, moment);
                }
                ForceKinds::FIELD => {
                    let added = tables.field_force(&tables.read(force.at), point, moment);
                    flow.acceleration += added.acceleration;
                    flow.drag += added.drag;
                }
                _ => {}
            }
        }
        if self.has(ForceKinds::ZONES) {
            let added = self.zone_forces(stride, drag, moment);
            acceleration += added.acceleration * zones;
            drag += added.drag * zones.abs();
        }
        if self.has(Features::CUSTOM_FORCE) {
            let (row, state) = (self.emitter.row, (position, particle.velocity));
            let given = self.custom_particle(row, &space.to_effect, state, job.time, moment);
            flow.acceleration += self.user_force(row, given, moment);
        }
        let has_flow = self.has(ForceKinds::TURBULENCE | ForceKinds::FIELD);
        if has_flow || self.has(Features::CUSTOM_FORCE) {
            acceleration += transform_vector(&space.to_world, flow.acceleration);
            drag += flow.drag;
        }
        LinearForce { acceleration, drag }
    }

    pub fn steered(&self, particle: &ParticleState, moment: Moment, seconds: f32) -> Vec3 {
        self.forces_of(ForceKinds::STEER).fold(particle.velocity, |velocity, steer: SteerForce| {
            let forward = from_basis(self.own_axes(particle.orientation), steer.forward);
            let kept = decay_over(self.tables.evaluate(steer.rate, moment) * seconds).kept;
            let direction = mix(forward, normalize_or(velocity, forward), kept);
            normalize_or(direction, forward) * magnitude(velocity)
        })
    }
}
