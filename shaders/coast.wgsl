// Flight under constant acceleration and drag, in closed form.
//
// A stream with no other forces coasts: no step touches its particles, and where one is follows from
// its stored state whenever it is shown. The others take this solution one step at a time.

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

fn coast_for(coast: Coast, velocity: vec3f, seconds: f32) -> Flight {
    return flight(velocity, coast.acceleration, decay_over(coast.drag * seconds), seconds);
}
