// An emitter's list of forces, and helpers that several kinds of force share.

import package::shared::emitter::{AXES_EFFECT, AXES_PARTICLE};
import package::shared::forces::{FORCE_WORDS, Force, VectorForce, load_force};
import package::shared::particle::STORES_ORIENTATION;
import package::common::bindings::emitter_params;
import package::common::math::{handedness_of, transform_vector};
import package::common::rotation::{Basis, from_basis};
import package::common::value::{Moment, evaluate_vector};
import package::update::job::{effect_space, job};

fn force_count() -> u32 {
    return emitter_params[job.emitter.row].force_count;
}

fn force_at(index: u32) -> Force {
    return load_force(emitter_params[job.emitter.row].first_force + index * FORCE_WORDS);
}

// The axes that a particle has with this orientation.
fn own_axes(orientation: vec4f) -> Basis {
    return Basis(orientation, handedness_of(effect_space().to_world));
}

// Takes a vector from the world's, the effect's or the particle's axes to the world's.
fn in_world(v: vec3f, axes: u32, orientation: vec4f) -> vec3f {
    if axes == AXES_EFFECT {
        return transform_vector(effect_space().to_world, v);
    }
    return select(v, from_basis(own_axes(orientation), v), STORES_ORIENTATION && axes == AXES_PARTICLE);
}

fn vector_in_world(force: VectorForce, orientation: vec4f, moment: Moment) -> vec3f {
    return in_world(evaluate_vector(force.vector, moment), force.axes, orientation);
}

// Falls smoothly from 1 at the centre to 0 at the radius.
fn falloff(distance: f32, inverse_radius: f32) -> f32 {
    let x = min(distance * inverse_radius, 1.0);
    let inside = 1.0 - x * x;
    return inside * inside;
}
