// Spirals, which wind a particle about its course.
//
// Axes that were made from the course alone would flip somewhere. So each particle carries its own,
// and turns them no more than it must to follow the course.

import package::shared::forces::{is_spiral, load_wobble_force};
import package::shared::particle::stores_course_axes;
import package::common::analytic::{Flight, add_flights};
import package::common::math::{TAU, UP, circle, is_moving, magnitude, normalize_or};
import package::common::random::fraction_of;
import package::common::rotation::{axis_angle, compose, conjugate, from_basis, normalize_rotation, rotate,
    rotation_between};
import package::common::value::Moment;
import package::update::forces::list::{force_at, force_count, own_axes};
import package::update::forces::offsets::{wobble_at, wobbled};
import package::update::job::job;
import package::update::travel::Span;

// Turns a second. At a bounce the course changes at once, and the spiral must not jump with it.
const MAX_COURSE_TURNING = 2.0;

// The offset from the course and its velocity, while the axes keep still.
fn spiral_at(course_axes: vec4f, moment: Moment) -> Flight {
    var sum: Flight;
    for (var i = 0u; i < force_count(); i++) {
        if is_spiral(force_at(i).kind) {
            let wobble = wobble_at(load_wobble_force(force_at(i).at), moment);
            let around = circle(wobble.cycles.x + fraction_of(wobble.seed));
            let figure = Flight(vec3f(around.y, 0.0, around.x), vec3f(around.x, 0.0, -around.y) * TAU);
            sum = add_flights(sum, wobbled(figure, wobble));
        }
    }
    let basis = own_axes(course_axes);
    return Flight(from_basis(basis, sum.moved * job.scale), from_basis(basis, sum.velocity * job.scale));
}

struct Winding {
    course_axes: vec4f,
    offset: Flight,
}

// The spirals at the end of a span, in which the course has come to this velocity and acceleration.
fn wind_about(course_axes: vec4f, velocity: vec3f, acceleration: vec3f, span: Span) -> Winding {
    let has_axes = stores_course_axes(job.emitter.attributes);
    let is_led = has_axes && is_moving(velocity, vec3f(0.0));
    // A particle that is born at rest is about to go the way that it is accelerated.
    let way = select(select(vec3f(0.0), acceleration, has_axes && span.is_birth), velocity, is_led);
    let course = normalize_or(rotate(conjugate(course_axes), way), UP);
    var turn = rotation_between(UP, course);
    let farthest = axis_angle(normalize_or(turn.xyz, UP), min(span.seconds * MAX_COURSE_TURNING, 0.5));
    turn = select(turn, farthest, !span.is_birth && turn.w < farthest.w);
    let turned = normalize_rotation(compose(course_axes, turn));

    // In radians a second. A span of no length has no turn to tell it by.
    var turning = rotate(turned, turn.xyz) * (span.per_second + span.per_second);
    if span.seconds == 0.0 && is_led {
        turning = cross(velocity, acceleration) * (1.0 / dot(velocity, velocity));
        turning *= min((MAX_COURSE_TURNING * TAU) * (1.0 / max(magnitude(turning), 1e-9)), 1.0);
    }
    let offset = spiral_at(turned, span.end);
    return Winding(turned, Flight(offset.moved, offset.velocity + cross(turning, offset.moved)));
}
