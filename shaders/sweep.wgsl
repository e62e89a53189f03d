// Finding the moment at which a flight first touches a collider.
//
// Each round takes the surface for its tangent plane and flies to that. A convex solid lies wholly
// behind the plane, so nothing tunnels. Other surfaces also limit the stride, and a round that ends
// inside one is followed by halving the interval.

const MOST_PROBES = 64u;
// The share of a path that a stride may always cover, so that the probes last to its end.
const LEAST_STRIDE = 0.025;

// What is left of a particle's step.
struct Path {
    position: vec3f,
    velocity: vec3f,
    pull: Coast,
    drift: vec3f,
    radius: f32,
    // Since the start of the step, and still to go.
    elapsed: f32,
    seconds: f32,
}

struct Contact {
    is_found: bool,
    // The probes ran out, so the way beyond `time` is not known to be clear.
    is_cut_short: bool,
    time: f32,
    gap: f32,
    normal: vec3f,
    // The surface's.
    velocity: vec3f,
    // Which collider it is.
    row: u32,
    index: u32,
}

// Gaps within this count as touching.
fn skin_at(position: vec3f) -> f32 {
    let reach = abs(position);
    return max(max(reach.x, reach.y), max(reach.z, 4.0)) * 1e-6;
}

fn along(path: Path, time: f32) -> Flight {
    let flown = coast_for(path.pull, path.velocity, time);
    return Flight(grouped(flown.moved) + path.drift * time, grouped(flown.velocity));
}

// When `closing * t + pressing * t² / 2` first reaches `gap`.
fn time_to_close(gap: f32, closing: f32, pressing: f32) -> f32 {
    let twice = gap + gap;
    let squared = closing * closing + pressing * twice;
    if squared >= 0.0 && closing > 0.0 {
        return twice * (1.0 / (closing + sqrt(squared)));
    }
    if squared >= 0.0 && pressing > 0.0 {
        return (sqrt(squared) - closing) * (1.0 / pressing);
    }
    return FAR;
}

struct Touch {
    gap: f32,
    normal: vec3f,
    velocity: vec3f,
    stride: f32,
    slack: f32,
}

// The collider moves evenly through the step. `share` is how much of that is over.
fn touch(collider: Collider, face: u32, place: Place, position: vec3f, share: f32, step_seconds: f32) -> Touch {
    let now = transform_point(place.to_effect, position);
    let change = now - transform_point(place.was_to_effect, position);
    let found = probe(collider, face, transform_point(collider.to_local, now - change * (1.0 - share)));
    let in_effect = transform_gradient(collider.to_local, found.normal);
    let gradient = blend(transform_gradient(place.was_to_effect, in_effect), transform_gradient(place.to_effect, in_effect), share);
    let squared = inner(gradient, gradient);
    if !(squared > 1e-30 && found.distance < FAR) {
        return Touch(FAR, UP, vec3f(0.0), found.stride, 0.0);
    }
    let scale = 1.0 / sqrt(squared);
    let velocity = transform_vector(place.to_world, change) * -(1.0 / step_seconds);
    let stride = select(found.stride * scale, FAR, found.stride == FAR);
    return Touch(found.distance * scale, gradient * scale, velocity, stride, found.slack * scale);
}

// The first contact up to the time `limit`.
fn sweep(path: Path, collider: Collider, face: u32, place: Place, limit: f32, step_seconds: f32) -> Contact {
    let skin = skin_at(path.position);
    let last_velocity = along(path, path.seconds).velocity;
    var contact: Contact;
    var time = 0.0;
    // The latest time known to be clear, and the earliest known not to be.
    var clear = 0.0;
    var deep = FAR;
    // The gap that counts as contact. One that starts in touch may sink a little.
    var level = 0.0;

    for (var round = 0u; round < MOST_PROBES; round++) {
        let flown = along(path, time);
        let near = touch(collider, face, place, path.position + flown.moved, (path.elapsed + time) * (1.0 / step_seconds), step_seconds);
        let relative = flown.velocity + path.drift - near.velocity;
        let gap = near.gap - path.radius;
        let closing = -inner(relative, near.normal);
        let left = max(path.seconds - time, 1e-9);
        let gain = inner(flown.velocity - last_velocity, near.normal);
        contact = Contact(true, false, time, gap, near.normal, near.velocity, 0u, 0u);

        if round == 0u && gap <= skin {
            let is_low = closing > 0.0 || (closing * closing) * left < (gain + gain) * skin;
            if gap < -(skin + skin) || (is_low && (closing + max(gain * 0.5, 0.0)) * left > skin * 0.5) {
                return contact;
            }
            level = -max(near.slack, skin * 4.0);
        }
        let over = gap - level;
        if round > 0u && ((abs(over) <= skin && closing > 0.0) || (time == limit && over > 0.0 && gap < -(skin + skin))) {
            return contact;
        }
        if over < 0.0 {
            deep = time;
        } else {
            clear = time;
        }
        // Under strong drag the gain in speed comes at once, not evenly.
        let sudden = max(gain, 0.0) * min(path.pull.drag * left, 1.0);
        let wait = time_to_close(over, closing + sudden, (gain - sudden) * (1.0 / left));
        if deep == FAR && (time == limit || (near.stride == FAR && time + wait > limit)) {
            contact.is_found = false;
            return contact;
        }
        let fastest = max(magnitude(relative), magnitude(last_velocity + path.drift - near.velocity));
        let stride = max(near.stride * (1.0 / max(fastest, 1e-9)), path.seconds * LEAST_STRIDE);
        time = min(time + min(wait, stride), limit);
        if deep != FAR && !(time > clear && time < deep) {
            time = (clear + deep) * 0.5;
            // A step in the surface, such as an edge in a depth buffer, has no point of contact.
            if (deep - clear) * fastest <= skin {
                contact.gap = 0.0;
                return contact;
            }
        }
    }
    contact.is_cut_short = true;
    contact.time = clear;
    return contact;
}

fn first_contact(job_index: u32, path: Path) -> Contact {
    let job = &jobs[job_index];
    let step_seconds = f32(job.stream.clock.step) * job.stream.clock.unit_seconds;
    var first: Contact;
    first.time = path.seconds;
    // The emitter's own colliders, then the obstacles of each source.
    for (var index = 0u; index <= select(0u, dispatch.sources, has(FEATURE_OBSTACLES)); index++) {
        var source = Source(note_place(job.notes), job.stream.emitter, 0.0, 0u, true);
        if index > 0u {
            source = source_at(job_index, index - 1u);
        }
        for (var i = 0u; source.is_scenery && i < emitters[source.row].collider_count; i++) {
            let collider = emitters[source.row].colliders[i];
            var place = source.place;
            var faces = collider.faces;
            if has(FEATURE_VIEW) && collider.kind >= COLLIDER_VIEW {
                place = note_place(job.notes + PLACE_NOTES);
                faces *= select(dispatch.eye.is_set, u32(dispatch.eye.depth != DEPTH_NONE), collider.kind == COLLIDER_DEPTH);
            }
            for (var face = 0u; face < faces; face++) {
                let contact = sweep(path, collider, face, place, first.time, step_seconds);
                if contact.is_found && (!first.is_found || contact.time < first.time) {
                    first = contact;
                    first.row = source.row;
                    first.index = i;
                }
            }
        }
    }
    return first;
}
