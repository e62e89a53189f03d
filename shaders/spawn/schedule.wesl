// Which children a parent's events and its life have in this step.

import package::shared::emitter::{ON_COLLISION, ON_DEATH, SubEmitterSchedule};
import package::shared::particle::{NEVER, BurstRank, ParticleState};
import package::shared::step::{Counting, EmitterState};
import package::shared::tables::{CHANNEL_CHANCE, CHANNEL_CHILD_COUNT, CHANNEL_CHILD_DELAY};
import package::common::interpolate::{is_recent, leg_of};
import package::common::math::multiply_high;
import package::common::particle::{lifespan, moment_at};
import package::common::random::{fraction_of, hash, random, random_bits};
import package::spawn::birth::birth_tick;
import package::update::collision::impact_log::logged_impacts;

struct DueBirth {
    is_due: bool,
    // The parent's age at the event, and the child's wait after it in its own age units.
    age: u32,
    wait: u32,
    phase: f32,
    rank: BurstRank,
    // A seed that is unique to the event.
    seed: u32,
}

fn share_of(count: u32) -> u32 {
    return NEVER / max(count, 1u);
}

fn sample_count(schedule: SubEmitterSchedule, seed: u32) -> u32 {
    return schedule.count + multiply_high(schedule.count_span + 1u, random_bits(seed, CHANNEL_CHILD_COUNT));
}

fn sample_delay(schedule: SubEmitterSchedule, seed: u32) -> u32 {
    return schedule.delay + multiply_high(schedule.delay_span, random_bits(seed, CHANNEL_CHILD_DELAY));
}

// How many events of a parent there are to look at in this step.
fn event_count(schedule: SubEmitterSchedule, emitter: EmitterState, offset: u32) -> u32 {
    return select(1u, logged_impacts(emitter, offset), schedule.trigger == ON_COLLISION);
}

// How many such events a parent had before its last. It is `NEVER` if it has had none.
fn event_number(schedule: SubEmitterSchedule, parent: ParticleState) -> u32 {
    return select(0u, parent.history.impacts - 1u, schedule.trigger == ON_COLLISION);
}

fn event_age(schedule: SubEmitterSchedule, emitter: EmitterState, parent: ParticleState) -> u32 {
    return select(select(0u, parent.impact.age, schedule.trigger == ON_COLLISION), lifespan(emitter, parent), schedule.trigger == ON_DEATH);
}

fn event_seed(schedule: SubEmitterSchedule, parent: ParticleState, key: u32) -> u32 {
    return hash((parent.identity ^ key) + event_number(schedule, parent));
}

// The children of a parent's last event, if that was in this step, whatever their chance.
fn children_of_event(schedule: SubEmitterSchedule, emitter: EmitterState, parent: ParticleState, key: u32) -> u32 {
    let has_happened = event_number(schedule, parent) != NEVER && is_recent(emitter, parent, event_age(schedule, emitter, parent));
    return select(0u, sample_count(schedule, event_seed(schedule, parent, key)), has_happened);
}

// A curve can give each child a chance of its own, so some of these slots may stay empty.
fn slots_for_event(schedule: SubEmitterSchedule, counting: Counting, emitter: EmitterState, parent: ParticleState) -> u32 {
    let is_lucky = random(event_seed(schedule, parent, counting.key), CHANNEL_CHANCE) < counting.chance;
    return select(0u, children_of_event(schedule, emitter, parent, counting.key), is_lucky);
}

// One child of a parent's birth, collision or death. `serial` is the parent's.
fn due_of_event(schedule: SubEmitterSchedule, emitter: EmitterState, parent: ParticleState, serial: u32, key: u32, member: u32) -> DueBirth {
    let age = event_age(schedule, emitter, parent);
    let seed = event_seed(schedule, parent, key);
    let count = children_of_event(schedule, emitter, parent, key);
    let share = share_of(count);
    let wait = sample_delay(schedule, seed) + multiply_high(schedule.duration, member * share);
    let phase = select(moment_at(emitter, parent, age).life, fraction_of(member * share), schedule.duration != 0u);
    let burst = select(serial, event_number(schedule, parent), schedule.trigger == ON_COLLISION);
    return DueBirth(member < count, age, wait, phase, BurstRank((member + 1u) * share, share, burst), seed);
}

// How many births a schedule has had up to and including the time `elapsed`.
fn births_by(schedule: SubEmitterSchedule, count: u32, elapsed: u32) -> u32 {
    let cycles = select(0u, elapsed / max(schedule.period, 1u), schedule.period != 0u && schedule.duration != NEVER);
    let within = elapsed - cycles * schedule.period;
    // The rate is a fraction of 64 bits.
    let low = within * schedule.rate.y;
    let paced = multiply_high(within, schedule.rate.y) + u32(low + multiply_high(within, schedule.rate.x) < low) + 1u;
    return cycles * count + select(min(paced, count), count, schedule.duration == 0u);
}

// If the count is random, the stored rate is that of one birth a cycle, and this scales it.
fn paced_for(stored: SubEmitterSchedule, count: u32) -> SubEmitterSchedule {
    var schedule = stored;
    if stored.count_span != 0u {
        let parts = max(count, 1u);
        schedule.rate = vec2u(stored.rate.x * parts, stored.rate.y * parts + multiply_high(stored.rate.x, parts));
        schedule.interval = vec2u(stored.duration % parts * share_of(parts), stored.duration / parts);
    }
    return schedule;
}

fn due_in_life(stored: SubEmitterSchedule, emitter: EmitterState, parent: ParticleState, key: u32, place: u32) -> DueBirth {
    let leg = leg_of(emitter, parent);
    let end = lifespan(emitter, parent);
    let is_newborn = emitter.clock.now - parent.born < emitter.clock.step;
    let last_age = min(leg.y, end - 1u);
    let count = sample_count(stored, parent.identity ^ key);
    let schedule = paced_for(stored, count);
    let delay = sample_delay(schedule, parent.identity ^ key);

    // How many children the parent had before this step, and has after it.
    var births = vec2u(0u);
    if schedule.per_metre > 0.0 {
        births = vec2u(min(parent.travelled * schedule.per_metre, vec2f(1e9))) + 1u;
    } else {
        births.x = select(0u, births_by(schedule, count, leg.x - delay), leg.x >= delay);
        births.y = select(0u, births_by(schedule, count, last_age - delay), last_age >= delay);
    }
    births.x = select(births.x, 0u, is_newborn);
    // The number of the latest child that belongs in this slot.
    let number = births.y - 1u - (births.y - 1u - place) % schedule.slots_per_parent;
    let is_due = leg.x < end && births.y > place && number >= births.x;

    let cycle = number / max(count, 1u);
    let member = number - cycle * count;
    var age = delay + cycle * schedule.period + birth_tick(vec2u(0u), schedule.interval, member);
    if schedule.per_metre > 0.0 {
        let metres = parent.travelled;
        let share = (f32(number) * (1.0 / schedule.per_metre) - metres.x) * (1.0 / max(metres.y - metres.x, 1e-20));
        age = leg.x + u32(f32(leg.y - leg.x) * saturate(share) + 0.5);
    }
    age = min(max(age, leg.x + u32(!is_newborn)), last_age);

    let share = share_of(count);
    var phase = moment_at(emitter, parent, age).life;
    var rank = BurstRank((member + 1u) * share, share, cycle);
    if schedule.duration == NEVER {
        rank = BurstRank(NEVER, NEVER, number);
        if schedule.period != 0u {
            phase = f32((age - delay) % schedule.period) * (1.0 / f32(schedule.period));
        }
    } else if schedule.duration != 0u {
        phase = fraction_of(member * share);
    }
    return DueBirth(is_due, age, 0u, phase, rank, hash((parent.identity ^ key) + number));
}
