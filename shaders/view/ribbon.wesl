// Finds which particles a ribbon joins. A ribbon runs through a job's slots. In a sub-emitter it
// runs through one parent's group of slots, which the children may wrap around in.

import package::shared::emitter::ON_LIFE;
import package::shared::material::has_trail;
import package::shared::particle::{NEVER, PAGE_SIZE, ParticleState};
import package::shared::variant::uses_slot_reuse;
import package::shared::view::{RIBBON_PARAMS_WORDS, RibbonParams, load_ribbon_params};
import package::common::bindings::{emitter_params, pass_data};
import package::common::pages::{is_in_use, page_entry};
import package::common::particle::load_particle;
import package::view::present::{draw_jobs, shown_age, shown_lifespan};

// This offset stands for the ribbon's source: the emitter or the parent.
const ORIGIN = 0xfffffffeu;
// A ribbon bridges at most this many dead particles in a row.
const MAX_SKIPPED = 7u;

struct Ribbon {
    job: u32,
    begin: u32,
    count: u32,
    // The offset of the parent, or `NEVER` unless that is listed and alive.
    parent: u32,
    is_tied: bool,
    // Children older than this belong to an earlier parent in the same slot.
    parent_age: u32,
    params: RibbonParams,
}

fn particle_at(job_index: u32, offset: u32) -> ParticleState {
    let emitter = draw_jobs[job_index].emitter;
    return load_particle(emitter, page_entry(emitter.slots.first_entry + offset / PAGE_SIZE), offset);
}

// Nobody knows beforehand that a particle will be killed, so the ribbon can't shrink away from it
// in time. It keeps the point where that happened for one more interval.
fn point_lifespan(job_index: u32, particle: ParticleState) -> u32 {
    var lingering = particle;
    lingering.history.death += min(load_ribbon_params(draw_jobs[job_index].ribbon).interval, NEVER - particle.history.death);
    return shown_lifespan(job_index, lingering);
}

// Returns `NEVER` unless the particle is a point of the ribbon.
fn age_at(job_index: u32, offset: u32) -> u32 {
    if !is_in_use(draw_jobs[job_index].emitter.slots, offset) {
        return NEVER;
    }
    let particle = particle_at(job_index, offset);
    let age = shown_age(job_index, particle);
    return select(NEVER, age, age < point_lifespan(job_index, particle));
}

// Converts an age to another unit, rounding up enough to cover the rounding of both.
fn convert_age(age: u32, unit: f32, new_unit: f32) -> u32 {
    return select(u32(min((f32(age) + 2.0) * (unit / new_unit) * 1.000001 + 2.0, 4e9)), age, unit == new_unit);
}

fn ribbon_of(job_index: u32, offset: u32) -> Ribbon {
    let job = &draw_jobs[job_index];
    let slots = job.emitter.slots;
    var ribbon = Ribbon(job_index, slots.begin, slots.end - slots.begin, NEVER, job.is_tied != 0u, NEVER, load_ribbon_params(job.ribbon));
    if job.slots_per_parent != 0u {
        let parent = job.first_parent + (job.first_in_group + offset) / job.slots_per_parent;
        if job.parent != NEVER && is_in_use(draw_jobs[job.parent].emitter.slots, parent) {
            let particle = particle_at(job.parent, parent);
            let age = shown_age(job.parent, particle);
            ribbon.parent = select(NEVER, parent, age < shown_lifespan(job.parent, particle));
            ribbon.parent_age = convert_age(age, draw_jobs[job.parent].emitter.clock.unit_seconds, job.emitter.clock.unit_seconds);
        }
        ribbon.begin = offset - (job.first_in_group + offset) % job.slots_per_parent;
        ribbon.count = job.slots_per_parent;
        ribbon.is_tied &= ribbon.parent != NEVER;
    }
    if job.slots_per_parent == 0u || ribbon.parent != NEVER {
        ribbon.params.longest = min(ribbon.params.longest, ribbon.params.capped);
    }
    return ribbon;
}

// Whether a particle that has no younger neighbour alive is the last to have been born.
fn is_newest(ribbon: Ribbon, offset: u32) -> bool {
    if draw_jobs[ribbon.job].slots_per_parent != 0u || offset + 1u == ribbon.begin + ribbon.count {
        return true;
    }
    return shown_age(ribbon.job, particle_at(ribbon.job, offset + 1u)) >= 0x80000000u;
}

// Counts by bisection the teleports that a point of that age has seen.
fn teleports_within(ribbon: Ribbon, age: u32) -> u32 {
    let times = draw_jobs[ribbon.job].ribbon + RIBBON_PARAMS_WORDS;
    var seen = 0u;
    for (var count = ribbon.params.teleports; count > 0u; count /= 2u) {
        let middle = seen + count / 2u;
        if pass_data[times + middle / 4u][middle % 4u] <= age {
            seen = middle + 1u;
            count -= 1u;
        }
    }
    return seen;
}

// Returns the offset that a particle is joined to on its younger or older side, or `NEVER`.
fn neighbour(ribbon: Ribbon, offset: u32, is_younger: bool) -> u32 {
    let emitter = draw_jobs[ribbon.job].emitter;
    let longest_gap = emitter_params[emitter.row].render.longest_gap;
    let own_age = age_at(ribbon.job, offset);
    let is_orphan = own_age > ribbon.parent_age;
    if is_orphan && has_trail(emitter_params[emitter.row].material.flags) {
        return NEVER;
    }
    var place = offset - ribbon.begin;
    var has_wrapped = false;
    let teleports = teleports_within(ribbon, own_age);
    for (var skipped = 0u; skipped <= MAX_SKIPPED; skipped++) {
        place += select(NEVER, 1u, is_younger);
        if place >= ribbon.count {
            if !uses_slot_reuse(emitter.features) {
                break;
            }
            place = select(ribbon.count - 1u, 0u, is_younger);
            has_wrapped = true;
        }
        let age = age_at(ribbon.job, ribbon.begin + place);
        if age != NEVER {
            let gap = bitcast<i32>(select(age - own_age, own_age - age, is_younger));
            if gap >= i32(has_wrapped) && (age > ribbon.parent_age) == is_orphan {
                return select(NEVER, ribbon.begin + place, u32(gap) <= longest_gap && teleports_within(ribbon, age) == teleports);
            }
            break;
        }
    }
    return select(NEVER, ORIGIN, ribbon.is_tied && is_younger && !is_orphan && own_age <= longest_gap && teleports == 0u && is_newest(ribbon, offset));
}

// As `age_at`, but for a dead particle too. It is at least 2³¹ for one that isn't born.
fn time_since_birth(job_index: u32, offset: u32) -> u32 {
    if !is_in_use(draw_jobs[job_index].emitter.slots, offset) {
        return NEVER;
    }
    return shown_age(job_index, particle_at(job_index, offset));
}

// The time in which an end grows or shrinks through the `gap` between two points. It is all of the
// gap, unless a ribbon has so few points that little would be left of it.
fn easing_time(ribbon: Ribbon, gap: u32) -> u32 {
    let points = f32(ribbon.params.longest) / f32(max(gap, 1u));
    let is_whole = points >= 3.5 || has_trail(emitter_params[draw_jobs[ribbon.job].emitter.row].material.flags);
    return select(u32(f32(gap) * (points * points / 12.25)), gap, is_whole);
}

// The ages of a ribbon's oldest end and of its newest. In steady emission they are constant, as an
// end that isn't tied stays one interval from where points are born or die.
fn ages_of(ribbon: Ribbon, own_age: u32) -> vec2u {
    let job = &draw_jobs[ribbon.job];
    let first = time_since_birth(ribbon.job, ribbon.begin);
    let last = time_since_birth(ribbon.job, ribbon.begin + ribbon.count - 1u);
    let easing = easing_time(ribbon, ribbon.params.interval);
    let oldest = ribbon.params.longest - min(easing, ribbon.params.longest);
    let newest = select(easing, 0u, ribbon.params.to_origin != 0u);
    if job.slots_per_parent == 0u {
        return vec2u(min(first, oldest), select(max(last, newest), newest, ribbon.is_tied || last >= 0x80000000u));
    }
    if emitter_params[job.emitter.row].schedule.trigger != ON_LIFE {
        return vec2u(0u);
    }
    let has_wrapped = last > first && last < 0x80000000u;
    let of_parent = select(ribbon.parent_age, NEVER, own_age > ribbon.parent_age);
    return vec2u(min(select(first, NEVER, has_wrapped), min(oldest, of_parent)), newest);
}

// Returns the point whose segment a trail's slot draws. The points wrap around in their group, and
// this puts them in order of birth, so that a trail that crosses itself has the newer part on top.
fn in_order_of_birth(ribbon: Ribbon, offset: u32) -> u32 {
    let emitter = draw_jobs[ribbon.job].emitter;
    if !is_in_use(emitter.slots, ribbon.begin) || !is_in_use(emitter.slots, ribbon.begin + ribbon.count - 1u) {
        return offset;
    }
    let lap_age = emitter.clock.now - particle_at(ribbon.job, ribbon.begin).born;
    var oldest = 0u;
    for (var count = ribbon.count; count > 0u; count /= 2u) {
        let middle = oldest + count / 2u;
        if emitter.clock.now - particle_at(ribbon.job, ribbon.begin + middle).born <= lap_age {
            oldest = middle + 1u;
            count -= 1u;
        }
    }
    return ribbon.begin + (offset - ribbon.begin + oldest) % ribbon.count;
}
