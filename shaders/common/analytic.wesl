// Flight under constant acceleration and drag, in closed form.
//
// An emitter with no other forces has analytic motion: no step touches its particles, and each is
// placed from its stored state when it is shown. Other emitters apply this one step at a time.

import package::shared::emitter::Decay;
import package::shared::step::LinearForce;
import package::common::math::decay_over;

struct Flight {
    moved: vec3f,
    velocity: vec3f,
}

fn flight(velocity: vec3f, acceleration: vec3f, decay: Decay, seconds: f32) -> Flight {
    let gained = acceleration * seconds;
    return Flight(
        (velocity * decay.first + gained * decay.second) * seconds,
        velocity * decay.kept + gained * decay.first,
    );
}

fn analytic_flight(force: LinearForce, velocity: vec3f, seconds: f32) -> Flight {
    return flight(velocity, force.acceleration, decay_over(force.drag * seconds), seconds);
}

fn add_flights(a: Flight, b: Flight) -> Flight {
    return Flight(a.moved + b.moved, a.velocity + b.velocity);
}
