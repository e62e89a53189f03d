// The births of one step, with an invocation for each. They are packed across emitters, so a
// thousand instances with one birth each cost the same as one instance with a thousand.

import package::shared::particle::{NEVER, PAGE_SIZE, VACANT_AGE, BurstRank, ParticleState, StoredId};
import package::shared::step::{BATCH_WORDS, POSE_MOVING, POSE_PAIR_WORDS, POSE_STILL, Batch, load_batch, load_counting, load_sections,
    load_surroundings};
import package::shared::tables::load_affine;
import package::shared::variant::{FEATURE_BEAM, FEATURE_COMPLEX_BIRTH, FEATURE_COUNTED_BIRTHS, FEATURE_HOST_BIRTHS};
import package::common::bindings::emitter_params;
import package::common::math::upright;
import package::common::packing::from_short;
import package::common::pages::{Invocation, begin_exact_arithmetic, group_index, page_entry};
import package::common::particle::{newborn, store_newborn};
import package::common::random::identify;
import package::common::value::{moment_of_birth, round_robin};
import package::spawn::birth::{birth_tick, give_birth};
import package::spawn::counts::{first_free, vacancies};
import package::spawn::host::given_birth;
import package::spawn::origin::{origin_at, pose_between};
import package::update::job::{dispatch, has_baton, job_at};

fn batch_at(index: u32) -> Batch {
    return load_batch(load_sections(0u).batches + index * BATCH_WORDS);
}

fn find_batch(birth: u32) -> Batch {
    var first = dispatch.first;
    for (var count = dispatch.count; count > 1u; count -= count / 2u) {
        let middle = first + count / 2u;
        first = select(first, middle, batch_at(middle).first_birth <= birth);
    }
    return batch_at(first);
}

// In continuous emission each birth is a burst of its own.
fn rank_in(batch: Batch, n: u32) -> BurstRank {
    if !FEATURE_COMPLEX_BIRTH {
        return BurstRank(NEVER, NEVER, 0u);
    }
    let rank = load_surroundings(batch.data + POSE_PAIR_WORDS).rank;
    if rank.share == NEVER {
        return BurstRank(NEVER, NEVER, rank.burst + n);
    }
    return BurstRank(rank.first + rank.share * n, rank.share, rank.burst);
}

// What `beam_point` takes. The trunk's points come first, and then those of each branch.
fn place_on_beam(row: u32, rank: BurstRank) -> vec3f {
    let birth = &emitter_params[row].birth;
    let points = birth.segments + 1u;
    let index = round_robin(rank, points * (birth.branches + 1u));
    return vec3f(min(f32(index % points) * (1.0 / f32(birth.segments)), 1.0), f32(index / points), f32(rank.burst & 0xffffu));
}

fn nth_birth(batch: Batch, n: u32) -> ParticleState {
    let tick = birth_tick(batch.first_time, batch.interval, n);
    let t = f32(tick) * (1.0 / f32(dispatch.step_ticks));

    var pose = upright(1.0, batch.origin);
    if (batch.scale_pose & 0xffffu) == POSE_MOVING {
        pose = pose_between(batch.data, t);
    } else if (batch.scale_pose & 0xffffu) == POSE_STILL {
        pose = load_affine(batch.data);
    }
    var origin = origin_at(batch.row, pose, batch.data, t);
    origin.time -= f32(dispatch.step_ticks - tick) * (1.0 / 720000.0);
    origin.speed = batch.speed;
    origin.size = from_short(batch.scale_pose >> 16u);

    let phase = saturate(batch.phase + batch.phase_step * f32(n));
    var moment = moment_of_birth(identify(batch.key, batch.first_serial + n), phase, rank_in(batch, n));
    if FEATURE_HOST_BIRTHS {
        let given = given_birth(batch, n, origin);
        if !given.is_due {
            return newborn(batch.now - VACANT_AGE, 0u, 0u);
        }
        origin = given.origin;
        moment.rank = given.rank;
    }
    var place: vec3f;
    if FEATURE_BEAM {
        place = place_on_beam(batch.row, moment.rank);
        moment.phase = place.x;
        origin.size *= select(0.6 * (1.0 - place.x), 1.0, place.y == 0.0);
    }

    let age_unit = emitter_params[batch.row].birth.age_unit;
    let share = batch.life_factor + batch.life_factor_step * n;
    var particle = give_birth(batch.row, origin, moment, batch.now - (dispatch.step_ticks - tick) / age_unit, share);
    particle.moved = place;
    return particle;
}

@compute @workgroup_size(PAGE_SIZE)
fn emit(invocation: Invocation) {
    begin_exact_arithmetic();
    let birth = group_index(invocation) * PAGE_SIZE + invocation.lane;
    if birth >= dispatch.births || !has_baton() {
        return;
    }
    let batch = find_batch(birth);
    let n = birth - batch.first_birth;
    var first_entry = batch.first_entry;
    var offset = batch.first_serial % PAGE_SIZE + n;
    if FEATURE_COUNTED_BIRTHS {
        let given = load_surroundings(batch.data + POSE_PAIR_WORDS);
        let slots = job_at(given.slots_job).emitter.slots;
        let counting = load_counting(job_at(given.slots_job).counting);
        first_entry = slots.first_entry;
        offset = first_free(counting, slots) + given.earlier_births + n;
        if given.earlier_births + n >= vacancies(counting) || offset >= slots.end {
            return;
        }
    }
    var particle = nth_birth(batch, n);
    particle.id = StoredId(batch.first_serial + n, 0u, particle.identity, 0u);
    store_newborn(page_entry(first_entry + offset / PAGE_SIZE), offset % PAGE_SIZE, particle);
}
