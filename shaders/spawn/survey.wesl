// Counts what the host can't know: the children that events have, and the particles that are alive.
// The survey then holds an emitter to its `max_count`, and tells the host which slots it needs.

import package::shared::particle::{NEVER, PAGE_SIZE, ParticleState};
import package::shared::readback::{FOUND_CURSOR, FOUND_OLDEST, FOUND_REPLACED, FOUND_UNPLACED};
import package::shared::step::{COUNT_CHILDREN, COUNT_IN_GROUPS, COUNT_TO_REPLACE, COUNT_TO_WAIT, Counting, load_counting};
import package::common::bindings::{emitter_params, pool};
import package::common::pages::{Invocation, is_in_use, page_entry, pool_address};
import package::common::particle::{holds_place, lifespan, load_particle, store_newborn, vacant};
import package::spawn::counts::{add_count, count_before, first_free, vacancies};
import package::spawn::schedule::{event_count, slots_for_event};
import package::update::collision::impact_log::at_impact;
import package::update::job::{Visit, dispatch, finding, job, scratch, visit};

@compute @workgroup_size(PAGE_SIZE)
fn clear_counts(invocation: Invocation) {
    let here = visit(invocation);
    if here.is_active {
        atomicStore(&scratch[load_counting(job.counting).tree + here.offset - job.emitter.slots.begin], 0u);
    }
}

@compute @workgroup_size(PAGE_SIZE)
fn count_slots(invocation: Invocation) {
    let here = visit(invocation);
    if !here.is_active {
        return;
    }
    let counting = load_counting(job.counting);
    let particle = load_particle(job.emitter, here.entry, here.offset);
    var count = u32(holds_place(job.emitter, particle));
    if counting.purpose == COUNT_CHILDREN {
        let schedule = emitter_params[counting.row].schedule;
        let events = event_count(schedule, job.emitter, here.offset);
        count = 0u;
        for (var n = 0u; n < events; n++) {
            count += slots_for_event(schedule, counting, job.emitter, at_impact(job.emitter, particle, here.offset, n, events));
        }
    }
    add_count(counting, here.offset - job.emitter.slots.begin, count);
}

fn sibling_at(offset: u32) -> ParticleState {
    if !is_in_use(job.emitter.slots, offset) {
        return vacant(job.emitter);
    }
    return load_particle(job.emitter, page_entry(dispatch.first + job.emitter.slots.first_entry + offset / PAGE_SIZE), offset);
}

// A parent's children go round and round in its group of slots, which begins at `first`. This goes
// back from the newest, and removes the living beyond `max_count`. It returns how many those are.
fn cap_group(first: u32, size: u32, max_count: u32) -> u32 {
    var newest = size - 1u;
    var least_age = 0x7fffffff;
    var next = sibling_at(first);
    for (var place = size - 1u; place != NEVER; place--) {
        let child = sibling_at(first + place);
        let age = bitcast<i32>(job.emitter.clock.now - child.born);
        if child.lifetime != 0u && child.born != next.born && age < least_age {
            newest = place;
            least_age = age;
        }
        next = child;
    }
    var living = 0u;
    for (var back = 0u; back < size; back++) {
        let offset = first + (newest + size - back) % size;
        let is_living = holds_place(job.emitter, sibling_at(offset));
        living += u32(is_living);
        if is_living && living > max_count {
            let entry = page_entry(dispatch.first + job.emitter.slots.first_entry + offset / PAGE_SIZE);
            store_newborn(entry, offset % PAGE_SIZE, vacant(job.emitter));
        }
    }
    return living - min(living, max_count);
}

// Moves the cursor past the step's births. `total` is what was counted.
fn advance_cursor(here: Visit, counting: Counting, total: u32) {
    let slots = job.emitter.slots;
    var wanted = total;
    if counting.purpose == COUNT_TO_WAIT {
        wanted = min(counting.attempts, vacancies(counting));
        atomicStore(&scratch[finding(here.entry.job, FOUND_REPLACED)], counting.attempts - wanted);
    }
    let first = first_free(counting, slots);
    let placed = min(wanted, slots.end - first);
    pool[pool_address(counting.cursor, 0u, 0u)] = vec4u(slots.first_serial + first + placed, total, 0u, 0u);
    atomicStore(&scratch[finding(here.entry.job, FOUND_UNPLACED)], wanted - placed);
    atomicStore(&scratch[finding(here.entry.job, FOUND_CURSOR)], first + placed);
}

@compute @workgroup_size(PAGE_SIZE)
fn survey(invocation: Invocation) {
    let here = visit(invocation);
    if !here.is_active {
        return;
    }
    let emitter = job.emitter;
    let counting = load_counting(job.counting);
    let replaced = finding(here.entry.job, FOUND_REPLACED);
    if counting.purpose == COUNT_IN_GROUPS {
        let size = emitter_params[emitter.row].schedule.slots_per_parent;
        if (job.link.first_in_group + here.offset) % size == 0u {
            atomicAdd(&scratch[replaced], cap_group(here.offset, size, counting.max_count));
        }
        return;
    }

    let particle = load_particle(emitter, here.entry, here.offset);
    let total = count_before(counting, counting.leaves);
    // The dead are shown for up to a step more, and their children look at them for as long.
    var is_needed = bitcast<i32>(particle.born + lifespan(emitter, particle) + 2u * emitter.clock.step - emitter.clock.now) > 0;
    if counting.purpose == COUNT_TO_REPLACE && total > counting.max_count && holds_place(emitter, particle) {
        if count_before(counting, here.offset - emitter.slots.begin) < total - counting.max_count {
            store_newborn(here.entry, invocation.lane, vacant(emitter));
            atomicAdd(&scratch[replaced], 1u);
            is_needed = false;
        }
    }
    let oldest = finding(here.entry.job, FOUND_OLDEST);
    if is_needed && atomicLoad(&scratch[oldest]) < ~here.offset {
        atomicMax(&scratch[oldest], ~here.offset);
    }
    if here.offset == emitter.slots.begin && counting.cursor != NEVER {
        advance_cursor(here, counting, total);
    }
}
