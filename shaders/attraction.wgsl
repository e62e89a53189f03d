// Making for a goal, circling it, and arriving.

fn goal_of(job_index: u32, force: Force, position: vec3f) -> vec3f {
    let job = &jobs[job_index];
    if force.axes == GOAL_EMITTER {
        return job.home;
    }
    if force.axes == GOAL_TARGET {
        return job.target_point;
    }
    let to_world = note_affine(job.notes);
    let point = transform_point(to_world, force.point);
    if force.axes == GOAL_POINT {
        return point;
    }
    let line = transform_vector(to_world, force.axis);
    return point + line * saturate(inner(position - point, line) * (1.0 / max(inner(line, line), 1e-30)));
}

// How far a particle that would end a flight of `seconds` at `position` is moved. `share` is how
// much of the rest of its life that flight is.
fn attract(job_index: u32, force: Force, position: vec3f, moment: Moment, seconds: f32, share: f32) -> vec3f {
    let away = position - goal_of(job_index, force, position);
    let gap = magnitude(away) - force.radius * jobs[job_index].scale;
    let stride = (evaluate(force.vector.x, moment) * jobs[job_index].scale) * seconds;
    var closing = select(clamp(gap, -abs(stride), abs(stride)), stride, stride < 0.0);
    if force.arrives != 0u && abs(gap * share) >= closing * sign(gap) {
        closing = gap * share;
    }
    var after = away - unit_or(away, vec3f(0.0)) * closing;
    let turns = evaluate(force.vector.y, moment) * seconds;
    if turns != 0.0 {
        let axis = unit_or(transform_vector(note_affine(jobs[job_index].notes), force.axis), UP);
        after = rotate(turn_about(axis, turns), after);
    }
    return after - away;
}

struct Arrival {
    // How far through its last move a particle died of it, or over 1 if it didn't.
    share: f32,
    shrink: f32,
}

fn arrival_of(job_index: u32, particle: Particle) -> Arrival {
    let job = &jobs[job_index];
    let emitter = &emitters[job.stream.emitter];
    var arrival = Arrival(2.0, 1.0);
    for (var i = 0u; i < emitter.force_count; i++) {
        let force = emitter.forces[i];
        if force.kind != FORCE_ATTRACT {
            continue;
        }
        let away = particle.position - goal_of(job_index, force, particle.position);
        let radius = force.radius * job.scale;
        if force.inverse_reach > 0.0 {
            arrival.shrink = min(arrival.shrink, saturate(((magnitude(away) - radius) * force.inverse_reach) * (1.0 / max(job.scale, 1e-9))));
        }
        // The whole move counts, so that a fast particle doesn't miss. On a line, the goal moves too.
        let was_at = particle.position - particle.moved;
        let start = was_at - goal_of(job_index, force, was_at);
        let approach = away - start;
        let inverse = 1.0 / max(inner(approach, approach), 1e-30);
        let nearest = -inner(start, approach) * inverse;
        if force.kills != 0u && magnitude(start + approach * saturate(nearest)) <= radius + skin_at(particle.position) {
            let miss = start + approach * nearest;
            let chord = sqrt(max(radius * radius - inner(miss, miss), 0.0) * inverse);
            arrival.share = min(arrival.share, saturate(nearest - chord));
        }
    }
    return arrival;
}
