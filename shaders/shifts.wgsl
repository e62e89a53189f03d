// The forces that move a particle without changing its velocity.

// A smooth walk among random points in the cube from -1 to 1, starting at its centre.
fn wander(seed: u32, beats: f32) -> vec3f {
    let whole = floor(min(beats, 1e9));
    let t = min(beats - whole, 1.0);
    let left = select(hashed_vector(hash(seed + u32(whole))), vec3f(0.0), whole == 0.0);
    return blend(left, hashed_vector(hash(seed + u32(whole) + 1u)), (t * t) * (3.0 - (t + t)));
}

// How far it is held off its course at a moment.
fn displacement(job_index: u32, mote: Mote, moment: Moment) -> vec3f {
    let emitter = &emitters[jobs[job_index].stream.emitter];
    var sum = vec3f(0.0);
    for (var i = 0u; i < emitter.force_count; i++) {
        let force = emitter.forces[i];
        if force.kind == FORCE_DISPLACE {
            sum += in_world(job_index, mote.extra.orientation, force.axes, evaluate_vector(force.vector, moment));
        } else if force.kind == FORCE_JITTER || force.kind == FORCE_SPIRAL {
            let seed = random_bits(moment.identity, force.amount.channel ^ force.second.channel);
            let beats = accumulate(force.second, moment);
            let reach = evaluate(force.amount, moment) * jobs[job_index].scale;
            if force.kind == FORCE_JITTER {
                sum += wander(seed, beats) * reach;
            } else {
                let around = circle(beats + fraction_of(seed)) * reach;
                sum += align(vec3f(around.x, 0.0, around.y), unit_or(mote.particle.velocity, UP));
            }
        }
    }
    return sum;
}

// A particle travels at `pace` times its own velocity, plus `velocity`.
struct Drift {
    velocity: vec3f,
    pace: f32,
}

fn gather_drift(job_index: u32, mote: Mote, moment: Moment) -> Drift {
    let emitter = &emitters[jobs[job_index].stream.emitter];
    var sum = vec3f(0.0);
    var pace = 1.0;
    for (var i = 0u; i < emitter.force_count; i++) {
        let force = emitter.forces[i];
        if force.kind == FORCE_DRIFT {
            sum += in_world(job_index, mote.extra.orientation, force.axes, evaluate_vector(force.vector, moment));
        } else if force.kind == FORCE_PACE {
            pace *= evaluate(force.amount, moment);
        }
    }
    return Drift(sum, pace);
}
