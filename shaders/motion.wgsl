// One step of one particle. Forces are read halfway and the flight is solved exactly for them,
// which is stable at any drag.

fn spun(row: u32, mote: Mote, moment: Moment, seconds: f32) -> Extra {
    let spin = &emitters[row].spin;
    let forwards = evaluate_vector(spin.acceleration, moment);
    let acceleration = select(forwards, -forwards, spins_backwards(row, mote.identity));
    let turned = coast_for(Coast(acceleration, evaluate(spin.drag, moment)), mote.extra.spin, seconds);
    var extra = mote.extra;
    extra.orientation = unit_turn(compose(extra.orientation, turn_by(spin_rate(row, turned.moved, moment))));
    extra.spin = turned.velocity;
    return extra;
}

// Ends a particle's life `share` of the way through its last move, unless it has ended sooner.
fn cut_short(alive: Mote, leg: vec2u, share: f32) -> Mote {
    var mote = alive;
    let age = age_after(leg, f32(leg.y - leg.x) * share);
    if age < mote.history.death {
        mote.history.death = age;
        mote.history.impact_age = min(mote.history.impact_age, age);
        mote.particle.position -= mote.particle.moved * (1.0 - share);
        mote.particle.moved *= share;
    }
    return mote;
}

// The box that particles die outside of, and the one that they loop in.
fn fence_in(job_index: u32, free: Mote, leg: vec2u) -> Mote {
    let job = &jobs[job_index];
    let collision = &emitters[job.stream.emitter].collision;
    var mote = free;

    let to_effect = note_affine(job.notes + 4u);
    let end = transform_point(to_effect, mote.particle.position) - collision.bounds;
    let beyond = abs(end) - collision.bounds_extent;
    if any(beyond > vec3f(0.0)) {
        let outward = transform_vector(to_effect, mote.particle.moved) * sign(end);
        let back = select(vec3f(0.0), beyond * (1.0 / max(outward, vec3f(1e-20))), beyond > vec3f(0.0));
        mote = cut_short(mote, leg, saturate(1.0 - max(back.x, max(back.y, back.z))));
    }

    let corner = job.camera + collision.wrap;
    let laps = floor((mote.particle.position - corner) * (1.0 / max(collision.wrap_size, vec3f(1e-9))));
    let jump = select(vec3f(0.0), laps * collision.wrap_size, collision.wrap_size > vec3f(0.0));
    mote.particle.position -= jump;
    mote.history.impact -= jump;
    return mote;
}

fn fly(job_index: u32, before: Mote, offset: u32, leg: vec2u) -> Mote {
    let stream = jobs[job_index].stream;
    let emitter = &emitters[stream.emitter];
    let flown = leg.y - leg.x;
    let seconds = f32(flown) * stream.clock.unit_seconds;
    let moment = moment_at(stream, before, leg.y - flown / 2u);
    let age = stream.clock.now - before.particle.born;
    var mote = before;

    var shift = vec3f(0.0);
    if has(FEATURE_CARRIED) {
        shift = before.particle.moved;
    }
    if has(FEATURE_CROWD) && jobs[job_index].scratch != 0u {
        let jostling = jostling_of(job_index, offset);
        shift += jostling.moved;
        mote.particle.velocity += jostling.velocity;
    }
    // Forces go by how it is turned halfway.
    var halfway = mote;
    if has(FEATURE_SPIN) {
        mote.extra = spun(stream.emitter, mote, moment, seconds);
        halfway.extra.orientation = blend_turns(before.extra.orientation, mote.extra.orientation, 0.5);
    }
    if has(FEATURE_STEERING) {
        mote.particle.velocity = steered(stream.emitter, halfway, moment, seconds);
        halfway.particle.velocity = mote.particle.velocity;
    }
    if has(FEATURE_DISPLACEMENT) {
        var unturned = mote;
        unturned.extra = before.extra;
        let start = displacement(job_index, unturned, moment_at(stream, mote, leg.x));
        shift += displacement(job_index, mote, moment_at(stream, mote, leg.y)) - start;
        mote.particle.position += select(vec3f(0.0), start, age < stream.clock.step);
    }

    let position = mote.particle.position;
    let pull = gather_forces(job_index, halfway, position + mote.particle.velocity * (0.5 * seconds), moment, seconds);
    var decay = emitter.step_decay;
    if flown != stream.clock.step || pull.drag != emitter.drag {
        decay = decay_over(pull.drag * seconds);
    }
    let free = flight(mote.particle.velocity, pull.acceleration, decay, seconds);

    var pace = 1.0;
    var paced = vec3f(0.0);
    if has(FEATURE_DRIFT) {
        let drift = gather_drift(job_index, halfway, moment);
        pace = drift.pace;
        paced = free.moved * (pace - 1.0);
        shift += drift.velocity * seconds;
    }
    for (var i = 0u; has(FEATURE_ATTRACTION) && i < emitter.force_count; i++) {
        if emitter.forces[i].kind == FORCE_ATTRACT {
            let to_live = max(mote.particle.lifetime, leg.y) - leg.x;
            let share = f32(flown) * (1.0 / f32(max(to_live, 1u)));
            shift += attract(job_index, emitter.forces[i], position + free.moved + (shift + paced), moment, seconds, share);
        }
    }

    if has(FEATURE_SOLIDS | FEATURE_GRIDS | FEATURE_VIEW) && collides(job_index, mote) {
        let drift = grouped(shift * select(0.0, 1.0 / seconds, flown != 0u));
        let radius = radius_of(stream, mote, moment, emitter.collision.size_share);
        let elapsed = f32(stream.clock.step - (age - leg.x)) * stream.clock.unit_seconds;
        // Surfaces meet the velocity at which it travels. A pace near 0 can't be undone afterwards.
        let path = Path(position, mote.particle.velocity * pace, Coast(pull.acceleration * pace, pull.drag), drift, radius, elapsed, seconds);
        mote = fly_among_colliders(job_index, mote, path, leg, moment);
        mote.particle.velocity = select(mote.particle.velocity * (1.0 / pace), free.velocity, abs(pace) < 1e-3);
    } else {
        mote.particle.moved = select(free.moved, free.moved + (shift + paced), has(FEATURE_SHIFTED | FEATURE_CROWD));
        mote.particle.position += mote.particle.moved;
        mote.particle.velocity = free.velocity;
    }

    if has(FEATURE_ATTRACTION) && has(FEATURE_HISTORY) {
        let arrival = arrival_of(job_index, mote.particle);
        mote.history.shrink_impacts = (to_short(arrival.shrink) << 16u) | impacts(mote.history);
        if arrival.share <= 1.0 {
            mote = cut_short(mote, leg, arrival.share);
        }
    }
    if has(FEATURE_FENCES) {
        mote = fence_in(job_index, mote, leg);
    }
    return mote;
}

fn step_mote(job_index: u32, before: Mote, offset: u32, leg: vec2u) -> Mote {
    let collision = &emitters[jobs[job_index].stream.emitter].collision;
    var mote = before;
    if has(FEATURE_HISTORY) && impacts(mote.history) > collision.max_bounces && collision.spent == SPENT_STICK {
        mote.particle.moved = vec3f(0.0);
        mote.extra.spin = vec3f(0.0);
    } else {
        mote = fly(job_index, mote, offset, leg);
    }
    let travelled = mote.history.travelled.y;
    mote.history.travelled = vec2f(travelled, travelled + magnitude(mote.particle.moved));
    return mote;
}
