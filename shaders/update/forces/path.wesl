// Carries particles along a path. Each stores the point that it was last carried by, so it stays on
// a path that the host moves or changes.

import package::shared::forces::{PathForce, is_path, load_path_force};
import package::shared::particle::{ParticleState, stores_path_point};
import package::common::analytic::Flight;
import package::common::math::{transform_point, transform_vector};
import package::common::path::{path_at, path_length};
import package::common::value::{Moment, accumulate, at_birth, evaluate};
import package::update::forces::list::{force_at, force_count};
import package::update::job::{effect_space, job};
import package::update::travel::Span;

// The point of the path that a particle has got to at a moment, and its velocity.
fn point_reached(force: PathForce, moment: Moment) -> Flight {
    let at = moment.inputs + force.path;
    var progress = vec2f(moment.life, 1.0 / moment.lifetime);
    if force.has_speed != 0u {
        progress = vec2f(accumulate(force.speed, moment), evaluate(force.speed, moment)) * (1.0 / max(path_length(at), 1e-9));
    }
    let point = path_at(at, at_birth(force.start, moment) + progress.x);
    let to_world = effect_space().to_world;
    return Flight(transform_point(to_world, point.moved), transform_vector(to_world, point.velocity * progress.y));
}

struct Carriage {
    offset: Flight,
    point: vec3f,
}

fn along_path(particle: ParticleState, span: Span) -> Carriage {
    var force: PathForce;
    for (var i = 0u; i < force_count(); i++) {
        if is_path(force_at(i).kind) {
            force = load_path_force(force_at(i).at);
        }
    }
    let start = point_reached(force, span.start).moved;
    let end = point_reached(force, span.end);
    // Particles that were born before their effect was replaced may store no point.
    let stored = select(start, particle.path_point, stores_path_point(job.emitter.attributes));
    return Carriage(Flight(end.moved - stored, end.velocity + (start - stored) * span.per_second), end.moved);
}
