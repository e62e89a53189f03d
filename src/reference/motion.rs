//! The twin of `motion.wgsl`.

use glam::Vec3;

use super::coast::{Flight, flight};
use super::field::{field_weight, sample_field};
use super::math::{decay_over, transform_point, transform_vector};
use super::random::{CHANNEL_DRAG, CHANNEL_FIELD, CHANNEL_TURBULENCE};
use super::simulate::Context;
use super::turbulence::sample_turbulence;
use super::value::{Moment, birth_phase, evaluate};
use crate::program::records::{Coast, Particle};

fn gather_forces(context: &Context, position: Vec3, moment: Moment) -> Coast {
    let Context { tables, dispatch, job, emitter } = *context;
    let of_scene = dispatch.gravity * emitter.gravity + dispatch.wind * emitter.scene_wind;
    let mut pull = Coast { acceleration: emitter.acceleration + of_scene, drag: emitter.drag };

    for (i, drag) in (0..emitter.drag_count).zip(&emitter.drags) {
        let rate = evaluate(tables, &drag.rate, moment, CHANNEL_DRAG + i);
        pull.acceleration += (drag.wind + dispatch.wind * drag.scene_wind) * rate;
        pull.drag += rate;
    }
    if emitter.turbulence_count + emitter.field_count > 0 {
        let point = transform_point(&job.to_effect, position);
        let mut in_effect = Vec3::ZERO;
        for (i, noise) in (0..emitter.turbulence_count).zip(&emitter.turbulences) {
            let strength = evaluate(tables, &noise.strength, moment, CHANNEL_TURBULENCE + i);
            in_effect += sample_turbulence(noise, point, job.step, job.noise_seed) * strength;
        }
        for (i, field) in (0..emitter.field_count).zip(&emitter.fields) {
            let voxels = transform_point(&field.to_grid, point);
            let weight = field_weight(field, voxels);
            let strength = evaluate(tables, &field.strength, moment, CHANNEL_FIELD + i);
            let vector =
                transform_vector(&field.to_effect, sample_field(&tables.cells, field, voxels));
            let grip = field.tightness * weight;
            in_effect += vector * (strength * (weight + grip));
            pull.drag += grip;
        }
        pull.acceleration += transform_vector(&job.to_world, in_effect);
    }
    pull
}

pub fn fly(context: &Context, particle: &Particle, identity: u32, age: u32) -> Flight {
    let Context { job, emitter, .. } = *context;
    let flown = age.min(job.clock.step);
    let seconds = flown as f32 * job.clock.unit_seconds;
    let life = (age - flown / 2) as f32 * (1.0 / particle.lifetime as f32);
    let halfway = particle.position + particle.velocity * (0.5 * seconds);
    let pull =
        gather_forces(context, halfway, Moment { identity, life, phase: birth_phase(particle) });

    let mut decay = emitter.step_decay;
    if flown != job.clock.step || pull.drag != emitter.drag {
        decay = decay_over(pull.drag * seconds);
    }
    flight(particle.velocity, pull.acceleration, decay, seconds)
}
