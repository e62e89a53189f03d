// Births that the host has given a record for. Each record has a group of slots, like a parent.

import package::shared::particle::BurstRank;
import package::shared::step::{HOST_BIRTH_WORDS, POSE_PAIR_WORDS, Batch, load_host_birth, load_host_births, load_surroundings};
import package::common::bindings::emitter_params;
import package::common::math::{normalize_or, transform_point, transform_vector};
import package::common::random::identify;
import package::spawn::origin::{Origin, facing_surface, with_rotation};
import package::spawn::schedule::{sample_count, share_of};

struct GivenBirth {
    is_due: bool,
    origin: Origin,
    rank: BurstRank,
}

// `before` is the origin that the batch's `n`-th birth would have without a record.
fn given_birth(batch: Batch, n: u32, before: Origin) -> GivenBirth {
    let surroundings = load_surroundings(batch.data + POSE_PAIR_WORDS);
    let given = load_host_births(surroundings.host_births);
    let schedule = emitter_params[batch.row].schedule;
    let index = (given.skipped + n) / schedule.slots_per_parent;
    let member = (given.skipped + n) % schedule.slots_per_parent;
    let record = load_host_birth(given.first + index * HOST_BIRTH_WORDS);

    var origin = before;
    origin.pose.origin = transform_point(given.from_host, record.position);
    origin.shape_pose = origin.pose;
    let normal = normalize_or(transform_vector(given.from_host, record.normal.xyz), vec3f(0.0));
    if any(normal != vec3f(0.0)) {
        origin = with_rotation(origin, facing_surface(origin, normal));
    }
    origin.launched = transform_vector(given.from_host, record.velocity);
    origin.size *= record.size;
    origin.tint *= record.color;
    origin.authored = record.attributes;
    if record.lifetime > 0.0 {
        let units = record.lifetime * (720000.0 * (1.0 / f32(emitter_params[batch.row].birth.age_unit)));
        origin.lifetime = min(max(u32(min(units + 0.5, 2147483648.0)), 1u), given.longest);
    }

    let serial = batch.first_serial + n - member;
    let count = sample_count(schedule, identify(batch.key, serial));
    let rank = BurstRank((member + 1u) * share_of(count), share_of(count), serial / schedule.slots_per_parent);
    return GivenBirth(record.size > 0.0 && member < count, origin, rank);
}
