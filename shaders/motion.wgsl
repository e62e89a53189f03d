// Forces, and a particle's flight under them.

// Each is off for emitters that have no such force, and then costs nothing.
override HAS_VARYING_DRAG: bool;
override HAS_TURBULENCE: bool;
override HAS_FIELDS: bool;

// Every force is of the form dv/dt = acceleration - drag * v, and so is their sum.
fn gather_forces(job_index: u32, position: vec3f, moment: Moment) -> Coast {
    let job = &jobs[job_index];
    let emitter = &emitters[job.emitter];
    let of_scene = dispatch.gravity * emitter.gravity + dispatch.wind * emitter.scene_wind;
    var pull = Coast(emitter.acceleration + of_scene, emitter.drag);

    if HAS_VARYING_DRAG {
        for (var i = 0u; i < emitter.drag_count; i++) {
            let drag = emitter.drags[i];
            let rate = evaluate(drag.rate, moment, CHANNEL_DRAG + i);
            pull.acceleration += (drag.wind + dispatch.wind * drag.scene_wind) * rate;
            pull.drag += rate;
        }
    }
    if HAS_TURBULENCE || HAS_FIELDS {
        let point = transform_point(job.to_effect, position);
        var in_effect = vec3f(0.0);
        if HAS_TURBULENCE {
            for (var i = 0u; i < emitter.turbulence_count; i++) {
                let noise = emitter.turbulences[i];
                let strength = evaluate(noise.strength, moment, CHANNEL_TURBULENCE + i);
                in_effect += sample_turbulence(noise, point, job.step, job.noise_seed) * strength;
            }
        }
        if HAS_FIELDS {
            for (var i = 0u; i < emitter.field_count; i++) {
                let field = emitter.fields[i];
                let voxels = transform_point(field.to_grid, point);
                let weight = field_weight(field, voxels);
                let strength = evaluate(field.strength, moment, CHANNEL_FIELD + i);
                let vector = transform_vector(field.to_effect, sample_field(field, voxels));
                // Tightness is drag whose wind is the field's vector.
                let grip = field.tightness * weight;
                in_effect += vector * (strength * (weight + grip));
                pull.drag += grip;
            }
        }
        pull.acceleration += transform_vector(job.to_world, in_effect);
    }
    return pull;
}

// The flight of the step that takes a particle to `age`, or the part of it since its birth. Forces
// are read halfway and the flight is solved exactly for them, which is stable at any drag.
fn fly(job_index: u32, particle: Particle, identity: u32, age: u32) -> Flight {
    let job = &jobs[job_index];
    let emitter = &emitters[job.emitter];
    let flown = min(age, job.clock.step);
    let seconds = f32(flown) * job.clock.unit_seconds;
    let life = f32(age - flown / 2u) * (1.0 / f32(particle.lifetime));
    let halfway = particle.position + particle.velocity * (0.5 * seconds);
    let pull = gather_forces(job_index, halfway, Moment(identity, life, birth_phase(particle)));

    var decay = emitter.step_decay;
    if flown != job.clock.step || pull.drag != emitter.drag {
        decay = decay_over(pull.drag * seconds);
    }
    return flight(particle.velocity, pull.acceleration, decay, seconds);
}
