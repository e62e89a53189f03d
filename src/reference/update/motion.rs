//! The twin of `update/motion.wesl`.

use glam::{Vec2, Vec3};

use super::{collision::sweep::Path, collision::volumes::cut_short, job::Job};
use crate::reference::common::interpolate::{Leg, spins_backwards};
use crate::reference::common::{analytic::*, rotation::*, value::Moment};
use crate::shared::*;

impl Job<'_> {
    fn apply_spin(&self, particle: &mut ParticleState, moment: Moment, seconds: f32) {
        let (tables, spin) = (self.tables, &self.params.spin);
        let forwards = tables.evaluate_vector(&spin.acceleration, moment);
        let is_reversed = spins_backwards(self.params, particle.identity);
        let acceleration = if is_reversed { -forwards } else { forwards };
        let force = LinearForce { acceleration, drag: tables.evaluate(spin.drag, moment) };
        let spun = analytic_flight(force, particle.spin, seconds);
        let rotation = from_rotation_vector(tables.spin_rate(self.params, spun.moved, moment));
        particle.orientation = normalize_rotation(compose(particle.orientation, rotation));
        particle.spin = spun.velocity;
    }

    fn fly(&self, particle: &mut ParticleState, scratch: &[u32], slot: u32, leg: Leg) {
        let Self { emitter, params, .. } = *self;
        let Clock { step, unit_seconds, .. } = emitter.clock;
        let flown = leg.end - leg.start;
        let seconds = flown as f32 * unit_seconds;
        let moment = particle.moment_at(emitter, leg.end - flown / 2);
        let (age, orientation) = (particle.age(emitter), particle.orientation);

        let mut offset =
            if self.has(Features::PARENT_MOTION) { particle.moved } else { Vec3::ZERO };
        if self.job.scratch != 0 {
            let response = self.contact_response(scratch, slot);
            offset += response.moved;
            particle.velocity += response.velocity;
        }
        let mut halfway = *particle;
        if self.has(Features::SPIN) {
            self.apply_spin(particle, moment, seconds);
            halfway.orientation = nlerp(orientation, particle.orientation, 0.5);
        }
        if self.has(ForceKinds::STEER) {
            particle.velocity = self.steered(&halfway, moment, seconds);
            halfway.velocity = particle.velocity;
        }
        if self.has(ForceKinds::DISPLACE | ForceKinds::JITTER | ForceKinds::SPIRAL) {
            let unspun = ParticleState { orientation, ..*particle };
            let start = self.displacement(&unspun, particle.moment_at(emitter, leg.start));
            offset += self.displacement(particle, particle.moment_at(emitter, leg.end)) - start;
            if age < step {
                particle.position += start;
            }
        }

        let (position, velocity) = (particle.position, particle.velocity);
        let middle = position + velocity * (0.5 * seconds);
        let force = self.gather_forces(&halfway, middle, moment, seconds);
        let is_usual = flown == step && force.drag == params.drag;
        let decay = if is_usual { params.step_decay } else { decay_over(force.drag * seconds) };
        let free = flight(velocity, force.acceleration, decay, seconds);

        let (mut pace, mut paced) = (1.0, Vec3::ZERO);
        if self.has(ForceKinds::DRIFT | ForceKinds::PACE) {
            let drift = self.gather_drift(&halfway, moment);
            (pace, paced) = (drift.pace, free.moved * (drift.pace - 1.0));
            offset += drift.velocity * seconds;
        }
        for attractor in self.forces_of(ForceKinds::ATTRACT) {
            let to_live = particle.lifetime.max(leg.end) - leg.start;
            let share = flown as f32 * (1.0 / to_live.max(1) as f32);
            let end = position + free.moved + (offset + paced);
            offset += self.attract_offset(&attractor, end, moment, seconds, share);
        }

        let colliders =
            Features::SOLID_COLLIDERS | Features::GRID_COLLIDERS | Features::VIEW_COLLIDERS;
        if self.has(colliders) && self.collides(particle) {
            let drift = offset * if flown != 0 { 1.0 / seconds } else { 0.0 };
            let radius = self.radius_of(particle, moment, params.collision.size_share);
            let elapsed = (step - (age - leg.start)) as f32 * unit_seconds;
            let (velocity, acceleration) = (velocity * pace, force.acceleration * pace);
            let force = LinearForce { acceleration, ..force };
            let path = Path { position, velocity, force, drift, radius, elapsed, seconds };
            self.fly_among_colliders(particle, path, moment);
            let unpaced = particle.velocity * (1.0 / pace);
            particle.velocity = if pace.abs() < 1e-3 { free.velocity } else { unpaced };
        } else {
            let has_offset = self.has(Features::OFFSETS | Features::SELF_COLLISION);
            particle.moved = if has_offset { free.moved + (offset + paced) } else { free.moved };
            particle.core.position += particle.core.moved;
            particle.velocity = free.velocity;
        }

        if self.has(ForceKinds::ATTRACT) && self.has(Attributes::HISTORY) {
            let arrival = self.arrival_of(particle);
            particle.history.shrink = to_short(arrival.shrink);
            if arrival.share <= 1.0 {
                cut_short(particle, leg, arrival.share);
            }
        }
        if self.has(Features::VOLUMES) {
            self.apply_volumes(particle, leg);
        }
    }

    pub fn step_particle(&self, particle: &mut ParticleState, scratch: &[u32], slot: u32) {
        let collision = &self.params.collision;
        if particle.history.impacts > collision.max_bounces && collision.spent == SPENT_STICK {
            (particle.moved, particle.spin) = (Vec3::ZERO, Vec3::ZERO);
        } else {
            self.fly(particle, scratch, slot, particle.leg(self.emitter));
        }
        let travelled = particle.travelled.y;
        particle.travelled = Vec2::new(travelled, travelled + magnitude(particle.moved));
    }
}
