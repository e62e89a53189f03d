// A flight among colliders: bouncing, sliding, resting and dying.

// Enough to settle into a corner. A particle that needs more loses the rest of its step.
const MOST_CONTACTS = 6u;

fn collides(job_index: u32, mote: Mote) -> bool {
    let job = &jobs[job_index];
    let collision = &emitters[job.stream.emitter].collision;
    let to_camera = job.camera - mote.particle.position;
    return random(mote.identity, CHANNEL_COLLIDES) < collision.fraction
        && inner(to_camera, to_camera) <= collision.cutoff_squared;
}

// `share` is of its sprite's radius.
fn radius_of(stream: Stream, mote: Mote, moment: Moment, share: f32) -> f32 {
    let own = (evaluate(emitters[stream.emitter].collision.radius, moment) * from_short(mote.particle.birth >> 16u)) * stream.scale;
    return own + size_at(stream, mote, moment) * share;
}

struct Reaction {
    bounce: f32,
    friction: f32,
    kills: bool,
}

fn react(response: Response, moment: Moment) -> Reaction {
    return Reaction(min(evaluate(response.bounce, moment), 1.0), evaluate(response.friction, moment), response.kills != 0u);
}

fn reaction_to(row: u32, contact: Contact, moment: Moment) -> Reaction {
    let surface = react(emitters[contact.row].colliders[contact.index].response, moment);
    if !has(FEATURE_OBSTACLES) || contact.row == row {
        return surface;
    }
    let own = react(emitters[row].collision.obstacles, moment);
    return Reaction(max(surface.bounce, own.bounce), max(surface.friction, own.friction), surface.kills || own.kills);
}

// Stops or turns back the part of a velocity that goes into a surface. Friction takes from the rest
// in proportion.
fn deflect(velocity: vec3f, contact: Contact, bounce: f32, friction: f32) -> vec3f {
    let relative = velocity - contact.velocity;
    let closing = -inner(relative, contact.normal);
    if closing <= 0.0 {
        return velocity;
    }
    let sliding = relative + contact.normal * closing;
    let rebound = closing * bounce;
    let kept = max(1.0 - (friction * (closing + rebound)) * (1.0 / max(magnitude(sliding), 1e-20)), 0.0);
    return contact.velocity + sliding * kept + contact.normal * rebound;
}

// The surface that a particle already lies on. The normal is 0 if there is none.
struct Support {
    normal: vec3f,
    friction: f32,
}

// Whether what one surface has turned aside goes into the other that supports the particle.
fn is_wedged(v: vec3f, contact: Contact, support: vec3f) -> bool {
    return inner(v - contact.velocity, support) < 0.0 && inner(contact.normal, support) < 0.999;
}

fn along_crease(v: vec3f, contact: Contact, support: vec3f) -> vec3f {
    let crease = unit_or(outer(contact.normal, support), vec3f(0.0));
    return contact.velocity + crease * inner(v - contact.velocity, crease);
}

// The rest of a path that lies on a surface: its acceleration is changed so that it ends with the
// velocity that the surface and its friction allow. `applied` is the acceleration without any surface.
fn rest_on(free: Path, applied: vec3f, contact: Contact, friction: f32, lies_on: Support) -> Path {
    let support = lies_on.normal;
    var path = free;
    path.velocity = select(path.velocity, along_crease(path.velocity, contact, support), is_wedged(path.velocity, contact, support));
    if path.seconds > 1e-7 {
        let decay = decay_over(path.pull.drag * path.seconds);
        var allowed = deflect(flight(path.velocity, applied, decay, path.seconds).velocity, contact, 0.0, friction);
        if is_wedged(allowed, contact, support) {
            // It would be back in the crease within the step, so it doesn't leave.
            path.velocity = along_crease(path.velocity, contact, support);
            var other = contact;
            other.normal = support;
            let supported = deflect(flight(path.velocity, applied, decay, path.seconds).velocity, other, 0.0, lies_on.friction);
            allowed = along_crease(deflect(supported, contact, 0.0, friction), contact, support);
        }
        path.pull.acceleration = (allowed - path.velocity * decay.kept) * (1.0 / (path.seconds * decay.first));
    }
    return path;
}

// A particle that has slid into a hollow pays for being lifted out, or it would swing ever higher.
fn after_lift(velocity: vec3f, contact: Contact, weight: f32) -> vec3f {
    let work = -contact.gap * weight;
    let relative = velocity - contact.velocity;
    let kept = sqrt(max(1.0 - (work + work) * (1.0 / max(inner(relative, relative), 1e-20)), 0.0));
    return select(velocity, contact.velocity + relative * kept, contact.time > 0.0 && contact.gap < 0.0 && weight > 0.0);
}

// Rolls with the surface, and once that is slow, tips onto the nearest of its sides.
fn tumble(extra: Extra, path: Path, contact: Contact, size: f32, share: f32, is_resting: bool) -> Extra {
    let rolling = outer(contact.normal, path.velocity - contact.velocity) * (1.0 / (max(size, path.radius + path.radius) * 3.1415927 + 1e-9));
    let own_rolling = rotate(undo(extra.orientation), rolling);
    var after = extra;
    after.spin = select(blend(extra.spin, own_rolling, share), own_rolling * share, is_resting);
    if is_resting && magnitude(rolling) < 0.5 {
        let up = rotate(undo(extra.orientation), contact.normal);
        let side = probe_solid(up, vec3f(2.0), 0.0).normal;
        let tipping = blend_turns(NO_TURN, turn_between(side, up), min(path.seconds * 15.0, 1.0));
        after.orientation = unit_turn(compose(extra.orientation, tipping));
    }
    return after;
}

// The speed towards a surface that the forces add to `velocity` in one step.
fn pressing_on(contact: Contact, pull: Coast, velocity: vec3f, step_seconds: f32) -> f32 {
    return inner(velocity - coast_for(pull, velocity, step_seconds).velocity, contact.normal);
}

// The age so many age units into a leg. That is after its start, so that it falls in this step.
fn age_after(leg: vec2u, units: f32) -> u32 {
    return min(leg.x + max(u32(units + 0.5), 1u), leg.y);
}

// Flies a particle along the whole of a path.
fn fly_among_colliders(job_index: u32, before: Mote, whole: Path, leg: vec2u, moment: Moment) -> Mote {
    let stream = jobs[job_index].stream;
    let collision = &emitters[stream.emitter].collision;
    let step_seconds = f32(stream.clock.step) * stream.clock.unit_seconds;
    var mote = before;
    var path = whole;
    var support = Support(vec3f(0.0), 0.0);

    for (var round = 0u; round < MOST_CONTACTS; round++) {
        var contact: Contact;
        contact.time = path.seconds;
        if impacts(mote.history) < collision.max_bounces || collision.spent != SPENT_PASS {
            contact = first_contact(job_index, path);
        }
        let flown = along(path, contact.time);
        path = Path(path.position + flown.moved, flown.velocity, path.pull, path.drift, path.radius, path.elapsed + contact.time, path.seconds - contact.time);
        if !contact.is_found || contact.is_cut_short {
            break;
        }
        path.position -= contact.normal * min(contact.gap, 0.0);
        let drifting = max(-inner(path.drift, contact.normal), 0.0);
        path.drift += contact.normal * drifting;

        // What the forces or rounding can bring about within two steps is rest, not an impact.
        let reaction = reaction_to(stream.emitter, contact, moment);
        let closing = -inner(path.velocity - contact.velocity, contact.normal);
        let arriving = closing + select(0.0, drifting, contact.time > 0.0);
        let unnoticed = max(skin_at(path.position) * (1.0 / step_seconds), 5e-4);
        let gentle = max(pressing_on(contact, whole.pull, path.velocity, step_seconds), unnoticed);
        let is_spent = impacts(mote.history) >= collision.max_bounces;
        let is_impact = reaction.kills || is_spent || arriving > gentle + gentle;
        // A strong wind would bring it straight back, again and again.
        let held = pressing_on(contact, whole.pull, contact.velocity, step_seconds);
        let hops = is_impact && closing > held + held;
        path.velocity = deflect(path.velocity, contact, select(0.0, reaction.bounce, hops), reaction.friction);
        path.velocity = after_lift(path.velocity, contact, held * (1.0 / step_seconds));
        if has(FEATURE_SPIN) && collision.tumble > 0.0 {
            mote.extra = tumble(mote.extra, path, contact, size_at(stream, mote, moment), collision.tumble, !is_impact);
        }
        if !is_impact {
            path = rest_on(path, whole.pull.acceleration, contact, reaction.friction, support);
            support = Support(contact.normal, reaction.friction);
            continue;
        }

        // It may have left whatever bore it.
        path.pull = whole.pull;
        support.normal = vec3f(0.0);
        let age = age_after(leg, (whole.seconds - path.seconds) * (1.0 / stream.clock.unit_seconds));
        if is_spent && collision.spent == SPENT_STICK {
            path.velocity = vec3f(0.0);
        }
        mote.history.impact = path.position;
        mote.history.impact_age = age;
        mote.history.rebound = path.velocity;
        mote.history.normal = pack_normal(contact.normal);
        // The count stays above 0 when it runs out of bits.
        mote.history.shrink_impacts += select(1u, 0u - 0x7fffu, impacts(mote.history) == 0xffffu);
        if reaction.kills || (is_spent && collision.spent == SPENT_DIE) {
            mote.history.death = age;
        }
        if reaction.kills || is_spent {
            break;
        }
    }
    mote.particle.moved = path.position - before.particle.position;
    mote.particle.position = path.position;
    mote.particle.velocity = path.velocity;
    return mote;
}
