// Finds which particles a ribbon joins. A ribbon runs through a job's slots. In a sub-emitter it
// runs through one parent's group of slots, which the children may wrap around in.

import package::shared::emitter::ON_LIFE;
import package::shared::material::has_trail;
import package::shared::particle::{NEVER, PAGE_SIZE, ParticleState};
import package::shared::variant::uses_slot_reuse;
import package::common::bindings::emitter_params;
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
}

fn particle_at(job_index: u32, offset: u32) -> ParticleState {
    let emitter = draw_jobs[job_index].emitter;
    return load_particle(emitter, page_entry(emitter.slots.first_entry + offset / PAGE_SIZE), offset);
}

// Returns `NEVER` unless the particle is alive.
fn age_at(job_index: u32, offset: u32) -> u32 {
    if !is_in_use(draw_jobs[job_index].emitter.slots, offset) {
        return NEVER;
    }
    let particle = particle_at(job_index, offset);
    let age = shown_age(job_index, particle);
    return select(NEVER, age, age < shown_lifespan(job_index, particle));
}

// Converts an age to another unit, rounding up enough to cover the rounding of both.
fn convert_age(age: u32, unit: f32, new_unit: f32) -> u32 {
    return select(u32(min((f32(age) + 2.0) * (unit / new_unit) * 1.000001 + 2.0, 4e9)), age, unit == new_unit);
}

fn ribbon_of(job_index: u32, offset: u32) -> Ribbon {
    let job = &draw_jobs[job_index];
    let slots = job.emitter.slots;
    var ribbon = Ribbon(job_index, slots.begin, slots.end - slots.begin, NEVER, job.is_tied != 0u, NEVER);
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
    return ribbon;
}

// Whether a particle that has no younger neighbour alive is the last to have been born.
fn is_newest(ribbon: Ribbon, offset: u32) -> bool {
    if draw_jobs[ribbon.job].slots_per_parent != 0u || offset + 1u == ribbon.begin + ribbon.count {
        return true;
    }
    return shown_age(ribbon.job, particle_at(ribbon.job, offset + 1u)) >= 0x80000000u;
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
                return select(NEVER, ribbon.begin + place, u32(gap) <= longest_gap);
            }
            break;
        }
    }
    return select(NEVER, ORIGIN, ribbon.is_tied && is_younger && !is_orphan && own_age <= longest_gap && is_newest(ribbon, offset));
}

// The ages of a ribbon's oldest end and of its newest.
fn ages_of(ribbon: Ribbon) -> vec2u {
    let job = &draw_jobs[ribbon.job];
    let params = &emitter_params[job.emitter.row];
    let longest = select(params.birth.lifetime + params.birth.lifetime_span, params.render.trail_length, params.render.trail_length != 0u);
    if job.slots_per_parent == 0u {
        let oldest = shown_age(ribbon.job, particle_at(ribbon.job, ribbon.begin));
        let newest = shown_age(ribbon.job, particle_at(ribbon.job, ribbon.begin + ribbon.count - 1u));
        return vec2u(min(oldest, longest), select(newest, 0u, ribbon.is_tied || newest >= 0x80000000u));
    }
    if params.schedule.trigger != ON_LIFE {
        return vec2u(0u);
    }
    var oldest = longest;
    if ribbon.parent != NEVER {
        let units = draw_jobs[job.parent].emitter.clock.unit_seconds / job.emitter.clock.unit_seconds;
        oldest = u32(min(f32(age_at(job.parent, ribbon.parent)) * units, f32(longest)));
    }
    return vec2u(oldest, 0u);
}
