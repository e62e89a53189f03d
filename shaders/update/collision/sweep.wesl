// Finding the moment at which a flight first touches a collider.
//
// Each round takes the surface for its tangent plane and flies to that. A convex solid lies wholly
// behind the plane, so nothing tunnels. Other surfaces also limit the stride, and a round that ends
// inside one is followed by halving the interval.

import package::shared::emitter::{COLLIDER_DEPTH, COLLIDER_VIEW, Collider};
import package::shared::particle::NEVER;
import package::shared::step::{DEPTH_NONE, EFFECT_SPACE_WORDS, EffectSpace, LinearForce, Source, load_effect_space};
import package::shared::variant::{FEATURE_OBSTACLES, FEATURE_VIEW_COLLIDERS};
import package::common::analytic::{Flight, analytic_flight};
import package::common::bindings::emitter_params;
import package::common::math::{UP, magnitude, skin_at, transform_gradient, transform_point, transform_vector};
import package::update::collision::probe::{FAR, probe};
import package::update::job::{dispatch, effect_space, job, source_at};

const MAX_PROBES = 64u;
// A stride may always cover this share of a path, so that the probes last to its end.
const MIN_STRIDE = 0.025;

// What is left of a particle's step.
struct Path {
    position: vec3f,
    velocity: vec3f,
    force: LinearForce,
    drift: vec3f,
    radius: f32,
    // The seconds since the start of the step, and those still to go.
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
    // The surface's velocity.
    velocity: vec3f,
    // The collider's emitter, and its index there.
    row: u32,
    index: u32,
    // The low half of the id of the instance that it moves with, or `NEVER`.
    owner: u32,
}

fn flight_along(path: Path, time: f32) -> Flight {
    let flown = analytic_flight(path.force, path.velocity, time);
    return Flight(flown.moved + path.drift * time, flown.velocity);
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

struct WorldProbe {
    gap: f32,
    normal: vec3f,
    velocity: vec3f,
    stride: f32,
    slack: f32,
}

// Probes a collider that moves evenly through the step, of which `share` is over.
fn probe_in_world(collider: Collider, face: u32, space: EffectSpace, position: vec3f, share: f32, step_seconds: f32) -> WorldProbe {
    let now = transform_point(space.to_effect, position);
    let change = now - transform_point(space.was_to_effect, position);
    let found = probe(collider, face, transform_point(collider.to_local, now - change * (1.0 - share)));
    let in_effect = transform_gradient(collider.to_local, found.normal);
    let gradient = mix(transform_gradient(space.was_to_effect, in_effect), transform_gradient(space.to_effect, in_effect), share);
    let squared = dot(gradient, gradient);
    if !(squared > 1e-30 && found.distance < FAR) {
        return WorldProbe(FAR, UP, vec3f(0.0), found.stride, 0.0);
    }
    let scale = 1.0 / sqrt(squared);
    let velocity = transform_vector(space.to_world, change) * -(1.0 / step_seconds);
    let stride = select(found.stride * scale, FAR, found.stride == FAR);
    return WorldProbe(found.distance * scale, gradient * scale, velocity, stride, found.slack * scale);
}

// The first contact up to the time `limit`.
fn sweep(path: Path, collider: Collider, face: u32, space: EffectSpace, limit: f32, step_seconds: f32) -> Contact {
    let skin = skin_at(path.position);
    let last_velocity = flight_along(path, path.seconds).velocity;
    var contact: Contact;
    var time = 0.0;
    // The latest time known to be clear, and the earliest known not to be.
    var clear = 0.0;
    var deep = FAR;
    // The gap that counts as contact. A particle that starts out touching may sink a little.
    var level = 0.0;

    for (var round = 0u; round < MAX_PROBES; round++) {
        let flown = flight_along(path, time);
        let near = probe_in_world(collider, face, space, path.position + flown.moved, (path.elapsed + time) * (1.0 / step_seconds), step_seconds);
        let relative = flown.velocity + path.drift - near.velocity;
        let gap = near.gap - path.radius;
        let closing = -dot(relative, near.normal);
        let left = max(path.seconds - time, 1e-9);
        let gain = dot(flown.velocity - last_velocity, near.normal);
        contact = Contact(true, false, time, gap, near.normal, near.velocity, 0u, 0u, 0u);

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
        let sudden = max(gain, 0.0) * min(path.force.drag * left, 1.0);
        let wait = time_to_close(over, closing + sudden, (gain - sudden) * (1.0 / left));
        if deep == FAR && (time == limit || (near.stride == FAR && time + wait > limit)) {
            contact.is_found = false;
            return contact;
        }
        let fastest = max(magnitude(relative), magnitude(last_velocity + path.drift - near.velocity));
        let stride = max(near.stride * (1.0 / max(fastest, 1e-9)), path.seconds * MIN_STRIDE);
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

// The emitter's own colliders come first, then the obstacles of each source.
fn scenery_count() -> u32 {
    return 1u + select(0u, dispatch.sources, FEATURE_OBSTACLES);
}

fn scenery_at(index: u32) -> Source {
    if FEATURE_OBSTACLES && index > 0u {
        return source_at(index - 1u);
    }
    return Source(effect_space(), vec3f(0.0), job.emitter.row, vec3f(0.0), 0.0, job.owner, 1u, 0u);
}

fn collider_count(scenery: Source) -> u32 {
    return emitter_params[scenery.row].collider_count * scenery.is_scenery;
}

struct PlacedCollider {
    collider: Collider,
    space: EffectSpace,
    owner: u32,
}

// A collider that has no camera to go by has no faces.
fn collider_at(scenery: Source, index: u32) -> PlacedCollider {
    var placed = PlacedCollider(emitter_params[scenery.row].colliders[index], scenery.space, scenery.owner);
    if FEATURE_VIEW_COLLIDERS && placed.collider.kind >= COLLIDER_VIEW {
        placed.space = load_effect_space(job.data + EFFECT_SPACE_WORDS);
        placed.collider.faces *= select(dispatch.camera.is_set, u32(dispatch.camera.depth != DEPTH_NONE), placed.collider.kind == COLLIDER_DEPTH);
        placed.owner = NEVER;
    }
    return placed;
}

fn first_contact(path: Path, step_seconds: f32) -> Contact {
    var first: Contact;
    first.time = path.seconds;
    for (var index = 0u; index < scenery_count(); index++) {
        let scenery = scenery_at(index);
        for (var i = 0u; i < collider_count(scenery); i++) {
            let placed = collider_at(scenery, i);
            for (var face = 0u; face < placed.collider.faces; face++) {
                let contact = sweep(path, placed.collider, face, placed.space, first.time, step_seconds);
                if contact.is_found && (!first.is_found || contact.time < first.time) {
                    first = contact;
                    first.row = scenery.row;
                    first.index = i;
                    first.owner = placed.owner;
                }
            }
        }
    }
    return first;
}
