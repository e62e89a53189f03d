// The forces that change a particle's velocity. Every one is of the form
// dv/dt = acceleration - drag * v, and so is their sum.

import package::shared::forces::{FORCE_ATTRACT, FORCE_FIELD, FORCE_TURBULENCE, FORCE_VORTEX, FORCE_ZONES,
    is_acceleration, is_attract, is_drag, is_field, is_gravity, is_steer, is_thrust, is_turbulence, is_vortex, is_zones,
    load_attract_force, load_drag_force, load_field_force, load_scalar_force, load_steer_force, load_turbulence_force,
    load_vector_force, load_vortex_force};
import package::shared::particle::ParticleState;
import package::shared::step::LinearForce;
import package::shared::variant::{FEATURE_CUSTOM_FORCE, FEATURE_SEVERAL_FORCES};
import package::common::bindings::emitter_params;
import package::common::custom::budget::has_overrun;
import package::common::custom::hooks::user_force;
import package::common::math::{decay_over, magnitude, normalize_or, sane, transform_point, transform_vector};
import package::common::rotation::from_basis;
import package::common::value::{Moment, evaluate, evaluate_vector};
import package::spawn::custom::custom_particle;
import package::update::forces::attraction::attract_force;
import package::update::forces::field::field_force;
import package::update::forces::list::{force_at, force_count, own_axes, vector_in_world};
import package::update::forces::pull::{Stride, stride_of};
import package::update::forces::turbulence::sample_turbulence;
import package::update::forces::vortex::vortex_force;
import package::update::forces::zones::zone_forces;
import package::update::job::{effect_space, job};

// A flight of `seconds` begins at `start`. The forces are read halfway, which `moment` is.
fn gather_forces(particle: ParticleState, start: vec3f, moment: Moment, seconds: f32) -> LinearForce {
    let params = &emitter_params[job.emitter.row];
    let of_scene = job.gravity * params.gravity + job.wind * params.scene_wind;
    var sum = LinearForce(params.acceleration + of_scene, params.drag);
    let position = start + particle.velocity * (0.5 * seconds);
    var stride: Stride;
    if FORCE_ATTRACT || FORCE_VORTEX || FORCE_ZONES {
        stride = stride_of(particle, start, sum.acceleration, moment, seconds);
    }
    var zones = 0.0;
    // Turbulence, vector fields and custom code are added up in the effect's space.
    let space = effect_space();
    let point = transform_point(space.to_effect, position);
    var flow = LinearForce(vec3f(0.0), 0.0);

    for (var i = 0u; i < force_count(); i++) {
        let force = force_at(i);
        if is_acceleration(force.kind) {
            sum.acceleration += vector_in_world(load_vector_force(force.at), particle.orientation, moment);
        } else if is_gravity(force.kind) {
            sum.acceleration += job.gravity * evaluate(load_scalar_force(force.at).amount, moment);
        } else if is_drag(force.kind) {
            let drag = load_drag_force(force.at);
            let rate = evaluate(drag.rate, moment);
            sum.acceleration += (evaluate_vector(drag.wind, moment) + job.wind * evaluate(drag.scene_wind, moment)) * rate;
            sum.drag += rate;
        } else if is_thrust(force.kind) {
            let to_standstill = magnitude(particle.velocity) * (1.0 / max(seconds, 1e-9));
            let thrust = max(evaluate(load_scalar_force(force.at).amount, moment), -to_standstill);
            sum.acceleration += normalize_or(particle.velocity, vec3f(0.0)) * thrust;
        } else if is_vortex(force.kind) {
            sum.acceleration += vortex_force(load_vortex_force(force.at), stride, moment);
        } else if is_attract(force.kind) {
            sum.acceleration += attract_force(load_attract_force(force.at), stride, moment);
        } else if is_zones(force.kind) {
            zones += evaluate(load_scalar_force(force.at).amount, moment);
        } else if is_turbulence(force.kind) {
            let noise = load_turbulence_force(force.at);
            flow.acceleration += sample_turbulence(noise, point, job.step, job.noise_seed) * evaluate(noise.strength, moment);
        } else if is_field(force.kind) {
            let added = field_force(load_field_force(force.at), point, moment);
            flow = LinearForce(flow.acceleration + added.acceleration, flow.drag + added.drag);
        }
        // This leaves no loop in the commonest variants.
        if !FEATURE_SEVERAL_FORCES {
            break;
        }
    }
    if FORCE_ZONES {
        let added = zone_forces(stride, sum.drag, moment);
        sum = LinearForce(sum.acceleration + added.acceleration * zones, sum.drag + added.drag * abs(zones));
    }
    if FEATURE_CUSTOM_FORCE {
        let own = user_force(custom_particle(job.emitter.row, space.to_effect, position, particle.velocity, job.time, moment));
        if !has_overrun(job.emitter.row) {
            flow.acceleration += sane(own);
        }
    }
    if FORCE_TURBULENCE || FORCE_FIELD || FEATURE_CUSTOM_FORCE {
        sum = LinearForce(sum.acceleration + transform_vector(space.to_world, flow.acceleration), sum.drag + flow.drag);
    }
    return sum;
}

// The particle's velocity, steered towards the direction that it faces.
fn steered(particle: ParticleState, moment: Moment, seconds: f32) -> vec3f {
    var velocity = particle.velocity;
    for (var i = 0u; i < force_count(); i++) {
        if is_steer(force_at(i).kind) {
            let steer = load_steer_force(force_at(i).at);
            let forward = from_basis(own_axes(particle.orientation), steer.forward);
            let kept = decay_over(evaluate(steer.rate, moment) * seconds).kept;
            velocity = normalize_or(mix(forward, normalize_or(velocity, forward), kept), forward) * magnitude(velocity);
        }
    }
    return velocity;
}
