//! The twin of `update/forces/spiral.wesl`.

use std::f32::consts::TAU;

use glam::{Vec3, Vec4};

use super::offsets::wobbled;
use crate::reference::common::{analytic::*, rotation::*, value::Moment};
use crate::reference::update::{job::Job, travel::Span};
use crate::shared::*;

const MAX_COURSE_TURNING: f32 = 2.0;

impl Job<'_> {
    pub fn spiral_at(&self, course_axes: Vec4, moment: Moment) -> Flight {
        let sum = self.forces_of(ForceKinds::SPIRAL).fold(Flight::default(), |sum, spiral| {
            let wobble = self.wobble_at(spiral, moment);
            let around = circle(wobble.cycles.x + fraction_of(wobble.seed));
            let moved = Vec3::new(around.y, 0.0, around.x);
            let velocity = Vec3::new(around.x, 0.0, -around.y) * TAU;
            add_flights(sum, wobbled(Flight { moved, velocity }, &wobble))
        });
        let in_world = |v| from_basis(self.own_axes(course_axes), v * self.job.scale);
        Flight { moved: in_world(sum.moved), velocity: in_world(sum.velocity) }
    }

    /// Turns the axes, and returns the offset.
    pub fn wind_about(
        &self,
        course_axes: &mut Vec4,
        velocity: Vec3,
        acceleration: Vec3,
        span: &Span,
    ) -> Flight {
        let has_axes = self.emitter.attributes.intersects(Attributes::COURSE_AXES);
        let is_led = has_axes && is_moving(velocity, Vec3::ZERO);
        let from_rest = if has_axes && span.is_birth { acceleration } else { Vec3::ZERO };
        let course = rotate(conjugate(*course_axes), if is_led { velocity } else { from_rest });
        let mut turn = rotation_between(Vec3::Y, normalize_or(course, Vec3::Y));
        let most = (span.seconds * MAX_COURSE_TURNING).min(0.5);
        let farthest = axis_angle(normalize_or(turn.truncate(), Vec3::Y), most);
        if !span.is_birth && turn.w < farthest.w {
            turn = farthest;
        }
        *course_axes = normalize_rotation(compose(*course_axes, turn));

        let mut turning = rotate(*course_axes, turn.truncate()) * (span.per_second * 2.0);
        if span.seconds == 0.0 && is_led {
            turning = cross(velocity, acceleration) * (1.0 / dot(velocity, velocity));
            turning *= ((MAX_COURSE_TURNING * TAU) * (1.0 / magnitude(turning).max(1e-9))).min(1.0);
        }
        let offset = self.spiral_at(*course_axes, span.end);
        Flight { velocity: offset.velocity + cross(turning, offset.moved), ..offset }
    }
}
