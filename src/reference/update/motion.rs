//! The twin of `update/motion.wesl`.

use glam::{Vec2, Vec3};

use super::{collision::sweep::Path, job::Job, travel::Span};
use crate::reference::common::interpolate::{Leg, spins_backwards};
use crate::reference::common::{analytic::*, rotation::*, value::each};
use crate::shared::*;

impl Job<'_> {
    fn apply_spin(&self, particle: &mut ParticleState, span: &Span) {
        let (tables, spin) = (self.tables, &self.params.spin);
        let handedness = self.own_axes(particle.orientation).handedness;
        let is_reversed = spins_backwards(self.params, particle.identity);
        let directed = |turns: Vec3| mirrored(if is_reversed { -turns } else { turns }, handedness);
        if self.has(Features::SAMPLING_RULES) {
            let change =
                each(&spin.rate, |rate| tables.flicker_between(rate, span.start, span.end));
            if change != Vec3::ZERO {
                particle.spin += directed(change);
            }
        }
        let acceleration = directed(tables.evaluate_vector(&spin.acceleration, span.middle));
        let force = LinearForce { acceleration, drag: tables.evaluate(spin.drag, span.middle) };
        let spun = analytic_flight(force, particle.spin, span.seconds);
        particle.spin_by(tables.spin_rate(self.params, spun.moved, span.middle));
        particle.orientation = normalize_rotation(particle.orientation);
        particle.spin = spun.velocity;
    }

    fn end_flight(
        &self,
        particle: &mut ParticleState,
        leg: Leg,
        arrival: f32,
        [was_wound, wound]: [Vec3; 2],
    ) {
        let mut share = 2.0;
        if self.has(ForceKinds::ATTRACT) && self.has(Attributes::HISTORY) {
            let moved = particle.moved - (wound - was_wound);
            let reached = self.arrival_of(particle.position - wound, moved);
            (particle.history.shrink, share) = (to_short(reached.shrink), reached.share);
        }
        let is_at_goal = share <= 1.0;
        if self.has(Features::VOLUMES) {
            share = share.min(self.share_in_bounds(particle));
        }
        if share <= 1.0 {
            self.cut_short(particle, leg, share);
        }
        if is_at_goal && arrival < 1.0 && !particle.has_just_collided(self.emitter) {
            let units = (particle.history.death - leg.start) as f32;
            particle.history.death = leg.age_after(units * arrival);
        }
        if self.has(Features::VOLUMES) {
            self.wrap_around(particle);
        }
    }

    fn fly(
        &self,
        particle: &mut ParticleState,
        span: &Span,
        pushed: Flight,
        impacts: &mut Vec<Impact>,
    ) {
        let Self { emitter, params, .. } = *self;
        let Clock { step, unit_seconds, .. } = emitter.clock;
        let Span { leg, middle, seconds, is_birth, .. } = *span;
        let (before, mut halfway) = (*particle, *particle);
        if self.has(Features::SPIN) && !is_birth {
            self.apply_spin(particle, span);
            halfway.orientation = nlerp(before.orientation, particle.orientation, 0.5);
        }
        if emitter.attributes.intersects(Attributes::ANGLES) && !is_birth {
            self.tables.turn_to(params, particle, span.end);
            particle.orientation = normalize_rotation(particle.orientation);
            halfway.orientation = nlerp(before.orientation, particle.orientation, 0.5);
        }
        if self.has(ForceKinds::STEER) && !is_birth {
            particle.velocity = self.steered(&halfway, middle, seconds * 0.5);
            halfway.velocity = particle.velocity;
        }

        let (mut was_wound, mut wound) = (Vec3::ZERO, Vec3::ZERO);
        if self.has(ForceKinds::SPIRAL) && !is_birth {
            was_wound = self.spiral_at(particle.course_axes, span.start).moved;
        }
        let (position, velocity) = (particle.position, particle.velocity);
        let start = position - was_wound;
        let force = self.gather_forces(&halfway, start, middle, seconds);
        let is_usual = leg.end - leg.start == step && force.drag == params.drag;
        let decay = if is_usual { params.step_decay } else { decay_over(force.drag * seconds) };
        let free = flight(velocity, force.acceleration, decay, seconds);
        let travel = self.travel_over([&before, &halfway, particle], start, free, pushed, span);
        particle.path_point = travel.path_point;
        let (mut offset, pace) = (travel.offset, travel.pace);
        if self.has(ForceKinds::SPIRAL) {
            let bending = (force.acceleration - free.velocity * force.drag) * pace.y;
            let winding = self.wind_about(&mut particle.course_axes, travel.course, bending, span);
            wound = winding.moved;
            offset = add_flights(offset, Flight { moved: wound - was_wound, ..winding });
        }

        let has_velocities = emitter.attributes.intersects(Attributes::VELOCITIES);
        particle.velocities.start =
            if has_velocities { before.velocities.end } else { before.velocity };
        let mut is_free = true;
        let colliders =
            Features::SOLID_COLLIDERS | Features::GRID_COLLIDERS | Features::VIEW_COLLIDERS;
        if self.has(colliders) && !is_birth && self.collides(particle) {
            let radius = self.radius_of(particle, middle, params.collision.size_share);
            let elapsed = (step - (particle.age(emitter) - leg.start)) as f32 * unit_seconds;
            let (velocity, drift) = (velocity * pace.x, offset.moved * span.per_second);
            let force = LinearForce { acceleration: force.acceleration * pace.x, ..force };
            let path = Path { position, velocity, force, drift, radius, elapsed, seconds };
            let landing = self.fly_among_colliders(particle, path, leg, middle, impacts);
            is_free = !landing.has_touched;
            let unpaced = particle.velocity * (1.0 / pace.x);
            particle.velocity = if pace.x.abs() < 1e-3 { free.velocity } else { unpaced };
            let sliding = if landing.drift != drift { landing.drift } else { offset.velocity };
            let flying = sliding + particle.velocity * pace.y;
            particle.velocities.end =
                if landing.is_final { particle.impact.rebound } else { flying };
        } else {
            let paced = Flight { moved: free.moved * pace.x, velocity: free.velocity * pace.y };
            let whole = add_flights(paced, offset);
            (particle.moved, particle.position) = (whole.moved, position + whole.moved);
            (particle.velocity, particle.velocities.end) = (free.velocity, whole.velocity);
        }
        if self.has(ForceKinds::STEER) && !is_birth {
            let steered = self.steered(particle, middle, seconds * 0.5);
            let before = std::mem::replace(&mut particle.velocity, steered);
            particle.velocities.end += (steered - before) * if is_free { pace.y } else { 0.0 };
        }
        let last = particle.velocities.end;
        if !self.is_stuck(particle) && (is_birth || is_moving(last, particle.position)) {
            particle.heading = normalize_or(last, Vec3::ZERO);
        }
        if !is_birth {
            self.end_flight(particle, leg, travel.arrival, [was_wound, wound]);
        }
    }

    /// Flies a leg with the results that its expressions have halfway.
    fn fly_leg(
        &self,
        particle: &mut ParticleState,
        (leg, is_birth): (Leg, bool),
        pushed: Flight,
        impacts: &mut Vec<Impact>,
    ) {
        let slots = self
            .has(Features::STEP_EXPRESSIONS)
            .then(|| self.evaluate_in_flight(*particle, leg, is_birth));
        let job = Job { slots: slots.as_deref().unwrap_or_default(), ..*self };
        job.fly(particle, &job.span_of(particle, leg, is_birth), pushed, impacts);
    }

    /// Adds the step's impacts to `impacts`.
    pub fn step_particle(
        &self,
        particle: &mut ParticleState,
        scratch: &[u32],
        slot: u32,
        impacts: &mut Vec<Impact>,
    ) {
        let (leg, step) = (particle.leg(self.emitter), self.emitter.clock.step);
        (particle.earlier_0, particle.earlier_1) = (particle.latest_0, particle.latest_1);
        if self.is_stuck(particle) {
            self.ride_collider(particle, (leg.end - leg.start) as f32 * (1.0 / step as f32));
        } else {
            let (mut pushed, mut first_push) = (Flight::default(), Flight::default());
            if self.has(Features::PARENT_MOTION) {
                pushed = Flight { moved: particle.moved, velocity: particle.velocities.start };
                first_push.velocity = particle.velocities.end;
            }
            if self.job.scratch != 0 {
                let response = self.contact_response(scratch, slot);
                pushed.moved += response.moved;
                particle.velocity += response.velocity;
            }
            if self.has(Attributes::VELOCITIES) && particle.age(self.emitter) < step {
                self.fly_leg(particle, (Leg { start: 0, end: 0 }, true), first_push, impacts);
            }
            self.fly_leg(particle, (leg, false), pushed, impacts);
        }
        if self.has(Features::STEP_EXPRESSIONS) {
            self.evaluate_after_flight(particle);
        }
        let travelled = particle.travelled.y;
        particle.travelled = Vec2::new(travelled, travelled + magnitude(particle.moved));
    }
}
