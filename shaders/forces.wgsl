// The forces that change a particle's velocity. Every one is of the form
// dv/dt = acceleration - drag * v, and so is their sum.

// From 1 at the centre to 0 at the reach, smoothly.
fn falloff(distance: f32, inverse_reach: f32) -> f32 {
    let x = min(distance * inverse_reach, 1.0);
    let inside = 1.0 - x * x;
    return inside * inside;
}

fn swirl(job_index: u32, force: Force, position: vec3f, moment: Moment) -> vec3f {
    let place = note_place(jobs[job_index].notes);
    let away = transform_point(place.to_effect, position) - force.point;
    let across = away - force.axis * inner(away, force.axis);
    let outward = unit_or(across, vec3f(0.0));
    let amounts = evaluate_vector(force.vector, moment);
    let pull = outer(force.axis, outward) * amounts.x - outward * amounts.y + force.axis * amounts.z;
    return transform_vector(place.to_world, pull * falloff(magnitude(across), force.inverse_reach));
}

// `air_drag` is the rate at which the particle takes on the velocity of the air.
fn feel_zones(job_index: u32, position: vec3f, air_drag: f32, own_moment: Moment) -> Coast {
    var pull = Coast(vec3f(0.0), 0.0);
    for (var index = 0u; index < dispatch.sources; index++) {
        let source = source_at(job_index, index);
        let point = transform_point(source.place.to_effect, position);
        var moment = own_moment;
        moment.phase = source.phase;
        let count = select(emitters[source.row].zone_count, 0u, source.owner == jobs[job_index].owner);
        for (var i = 0u; i < count; i++) {
            let zone = emitters[source.row].zones[i];
            var felt: Coast;
            if zone.kind == ZONE_FIELD {
                felt = feel_field(emitters[source.row].fields[zone.field], point, moment);
            } else {
                let away = point - zone.point;
                let strength = evaluate(zone.strength, moment) * falloff(magnitude(away), zone.inverse_reach);
                let vector = zone.vector + unit_or(away, vec3f(0.0)) * zone.outward;
                felt = Coast(vector * select(strength, strength * air_drag, zone.kind == ZONE_WIND), 0.0);
            }
            pull.acceleration += transform_vector(source.place.to_world, felt.acceleration);
            pull.drag += felt.drag;
        }
    }
    return pull;
}

// Turbulence, vector fields and custom code, which all lie in the effect's space.
fn feel_flow(job_index: u32, position: vec3f, velocity: vec3f, moment: Moment) -> Coast {
    let job = &jobs[job_index];
    let emitter = &emitters[job.stream.emitter];
    let to_effect = note_affine(job.notes + 4u);
    let point = transform_point(to_effect, position);
    var pull = Coast(vec3f(0.0), 0.0);
    if has(FEATURE_TURBULENCE) {
        for (var i = 0u; i < emitter.turbulence_count; i++) {
            let noise = emitter.turbulences[i];
            pull.acceleration += sample_turbulence(noise, point, job.step, job.noise_seed) * evaluate(noise.strength, moment);
        }
    }
    if has(FEATURE_FIELDS) {
        for (var i = 0u; i < emitter.field_count; i++) {
            let felt = feel_field(emitter.fields[i], point, moment);
            pull.acceleration += felt.acceleration;
            pull.drag += felt.drag;
        }
    }
    if has(FEATURE_CUSTOM_FORCE) {
        pull.acceleration += sane(user_force(for_custom(job.stream.emitter, to_effect, position, velocity, job.time, moment)));
    }
    return Coast(transform_vector(note_affine(job.notes), pull.acceleration), pull.drag);
}

// Read at `position` and `moment`, which are halfway through a flight of `seconds`.
fn gather_forces(job_index: u32, mote: Mote, position: vec3f, moment: Moment, seconds: f32) -> Coast {
    let emitter = &emitters[jobs[job_index].stream.emitter];
    let velocity = mote.particle.velocity;
    let of_scene = dispatch.gravity * emitter.gravity + dispatch.wind * emitter.scene_wind;
    var pull = Coast(emitter.acceleration + of_scene, emitter.drag);
    var zones = 0.0;

    let listed = FEATURE_PULLS | FEATURE_STEERING | FEATURE_VORTEX | FEATURE_ATTRACTION | FEATURE_ZONES;
    for (var i = 0u; has(listed) && i < emitter.force_count; i++) {
        let force = emitter.forces[i];
        let amount = evaluate(force.amount, moment);
        if has(FEATURE_PULLS) && (force.kind == FORCE_ACCELERATION || force.kind == FORCE_DRAG) {
            let vector = evaluate_vector(force.vector, moment);
            if force.kind == FORCE_DRAG {
                pull.acceleration += (vector + dispatch.wind * evaluate(force.second, moment)) * amount;
                pull.drag += amount;
            } else {
                pull.acceleration += in_world(job_index, mote.extra.orientation, force.axes, vector);
            }
        } else if has(FEATURE_PULLS) && force.kind == FORCE_GRAVITY {
            pull.acceleration += dispatch.gravity * amount;
        } else if has(FEATURE_STEERING) && force.kind == FORCE_THRUST {
            let to_standstill = magnitude(velocity) * (1.0 / max(seconds, 1e-9));
            pull.acceleration += unit_or(velocity, vec3f(0.0)) * max(amount, -to_standstill);
        } else if has(FEATURE_VORTEX) && force.kind == FORCE_VORTEX {
            pull.acceleration += swirl(job_index, force, position, moment);
        } else if has(FEATURE_ATTRACTION) && force.kind == FORCE_ATTRACT {
            pull.acceleration += unit_or(goal_of(job_index, force, position) - position, vec3f(0.0)) * (amount * jobs[job_index].scale);
        } else if has(FEATURE_ZONES) && force.kind == FORCE_ZONES {
            zones += amount;
        }
    }
    if has(FEATURE_ZONES) {
        let felt = feel_zones(job_index, position, pull.drag, moment);
        pull = Coast(pull.acceleration + felt.acceleration * zones, pull.drag + felt.drag * abs(zones));
    }
    if has(FEATURE_TURBULENCE | FEATURE_FIELDS | FEATURE_CUSTOM_FORCE) {
        let felt = feel_flow(job_index, position, velocity, moment);
        pull = Coast(pull.acceleration + felt.acceleration, pull.drag + felt.drag);
    }
    return pull;
}

fn steered(row: u32, mote: Mote, moment: Moment, seconds: f32) -> vec3f {
    var velocity = mote.particle.velocity;
    for (var i = 0u; i < emitters[row].force_count; i++) {
        let force = &emitters[row].forces[i];
        if force.kind == FORCE_STEER {
            let forward = rotate(mote.extra.orientation, force.axis);
            let kept = decay_over(evaluate(force.amount, moment) * seconds).kept;
            velocity = unit_or(blend(forward, unit_or(velocity, forward), kept), forward) * magnitude(velocity);
        }
    }
    return velocity;
}
