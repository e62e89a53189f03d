// Children that are carried round by their parent's turning, and outwards by its growth.
//
// A child keeps the orientation and the size that its parent last had, so no error adds up.

import package::shared::particle::{Carrier, ParticleState};
import package::shared::step::EmitterState;
import package::common::appearance::size_at;
import package::common::bindings::emitter_params;
import package::common::interpolate::spun_back;
import package::common::math::add_roll;
import package::common::packing::{from_short, to_short};
import package::common::particle::moment_at;
import package::common::rotation::{NO_ROTATION, compose, conjugate, normalize_rotation, rotate};
import package::update::job::job;

// A parent that shrinks to nothing can grow again, and take its children along.
const LEAST_CARRIER = 1e-4;

struct Swing {
    // From the parent to the child, at the first of the ages.
    offset: vec3f,
    // The parent's ages when it takes the child up, when the child's flight begins, and at the end.
    ages: vec3u,
    is_newborn: bool,
    has_parent_still: bool,
}

// What the child doesn't inherit never changes.
fn carrier_at(parents: EmitterState, parent: ParticleState, age: u32) -> Carrier {
    let schedule = &emitter_params[job.emitter.row].schedule;
    var carrier = Carrier(NO_ROTATION, vec2f(1.0, 0.0), 1.0, 0.0);
    if schedule.inherits_rotation != 0u {
        let spun = spun_back(parents, parent, age);
        carrier.orientation = spun.orientation;
        carrier.roll = spun.roll;
    }
    if schedule.inherits_scale != 0u {
        var unscaled = parents;
        unscaled.scale = 1.0;
        carrier.size = max(size_at(unscaled, parent, moment_at(parents, parent, age)), LEAST_CARRIER);
    }
    return carrier;
}

// Adds to what `follow_parent` has left in the child.
fn swing_child(parents: EmitterState, parent: ParticleState, child: ParticleState, swing: Swing) -> ParticleState {
    var was = child.carrier;
    if was.size == 0.0 {
        was = carrier_at(parents, parent, swing.ages.x);
        was.share = from_short(child.size_phase >> 16u) * (1.0 / was.size);
    }
    var now = carrier_at(parents, parent, swing.ages.z);
    now.share = was.share;
    let turn = normalize_rotation(compose(now.orientation, conjugate(was.orientation)));
    let growth = now.size * (1.0 / was.size);
    let offset = rotate(turn, swing.offset) * growth;

    var particle = child;
    let span = f32(swing.ages.z - swing.ages.x);
    let waited = select(1.0, f32(swing.ages.y - swing.ages.x) * (1.0 / span), span > 0.0);
    particle.position += (offset - swing.offset) * waited;
    particle.moved += (offset - swing.offset) * (1.0 - waited);
    particle.velocity = rotate(turn, child.velocity) * growth;
    particle.orientation = normalize_rotation(compose(turn, child.orientation));
    particle.course_axes = normalize_rotation(compose(turn, child.course_axes));
    particle.roll = add_roll(add_roll(child.roll, now.roll), vec2f(was.roll.x, -was.roll.y));
    particle.size_phase = (to_short(now.share * now.size) << 16u) | (child.size_phase & 0xffffu);
    particle.carrier = now;

    // The turn's angle is twice the arc sine of its vector's length.
    let per_second = select(0.0, 1.0 / (span * parents.clock.unit_seconds), span > 0.0);
    let turning = turn.xyz * (select(-per_second, per_second, turn.w > 0.0) * (2.0 + dot(turn.xyz, turn.xyz) * 0.33333334));
    let swelling = (growth - 1.0) * per_second;
    if swing.has_parent_still {
        particle.velocities.start += cross(turning, offset) + offset * (swelling * (1.0 / growth));
    }
    if swing.is_newborn {
        particle.velocities.end += cross(turning, swing.offset) + swing.offset * swelling;
    }
    return particle;
}
