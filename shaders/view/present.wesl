// Gives a particle's state at the time shown, which is up to a step before the last step's end.

import package::shared::particle::{NEVER, ParticleState, stores_orientation, stores_roll};
import package::shared::step::{PageEntry, load_shared_lane};
import package::shared::variant::{FEATURE_LOCAL_SPACE, PASS_SHARED_PAGES};
import package::shared::view::DrawJob;
import package::common::appearance::{color_at, size_at};
import package::common::interpolate::{locate, spun_back};
import package::common::math::{add_roll, is_moving, normalize_or, transform_point, transform_vector};
import package::common::pages::{is_in_use, page_entry, slot_offset};
import package::common::particle::{load_particle, moment_at};
import package::common::rotation::compose;
import package::common::value::Moment;

var<storage> draw_jobs: array<DrawJob>;

struct ShownParticle {
    is_alive: bool,
    // The position counts from the instance's anchor.
    position: vec3f,
    velocity: vec3f,
    age: u32,
    size: f32,
    particle: ParticleState,
    moment: Moment,
}

// For a particle not yet born this wraps around, to beyond any lifetime.
fn shown_age(job_index: u32, particle: ParticleState) -> u32 {
    return draw_jobs[job_index].emitter.clock.now - draw_jobs[job_index].lag - particle.born;
}

fn shown_lifespan(job_index: u32, particle: ParticleState) -> u32 {
    let extra_lifetime = draw_jobs[job_index].emitter.extra_lifetime;
    return min(particle.lifetime + (extra_lifetime - min(extra_lifetime, draw_jobs[job_index].lag)), particle.history.death);
}

struct ListedSlot {
    entry: PageEntry,
    offset: u32,
}

// Lanes that have jobs of their own are slower, so a costly kernel has a variant for shared pages.
fn is_for_variant(index: u32) -> bool {
    return (page_entry(index).page == NEVER) == PASS_SHARED_PAGES;
}

// `index` is the page's place in the list of entries.
fn listed_slot(index: u32, lane: u32) -> ListedSlot {
    let entry = page_entry(index);
    if PASS_SHARED_PAGES && entry.page == NEVER {
        let own = load_shared_lane(entry.attribute_pages + lane);
        return ListedSlot(PageEntry(own.page, own.job, draw_jobs[own.job].emitter.attributes, own.attribute_pages), own.offset);
    }
    return ListedSlot(entry, slot_offset(draw_jobs[entry.job].emitter.slots, index, lane));
}

fn job_of(index: u32, lane: u32) -> u32 {
    return listed_slot(index, lane).entry.job;
}

fn present(index: u32, lane: u32) -> ShownParticle {
    let slot = listed_slot(index, lane);
    return present_in(slot.entry.job, slot.entry, slot.offset);
}

// The job is passed apart from the entry, so a workgroup reads it once even if its pages differ.
fn present_in(job_index: u32, entry: PageEntry, offset: u32) -> ShownParticle {
    let job = &draw_jobs[job_index];
    let emitter = job.emitter;

    var shown: ShownParticle;
    shown.particle = load_particle(emitter, entry, offset);
    shown.age = shown_age(job_index, shown.particle);
    shown.is_alive = is_in_use(emitter.slots, offset) && shown.age < shown_lifespan(job_index, shown.particle);

    let since_stored = locate(emitter, shown.particle, shown.age);
    shown.position = shown.particle.position + since_stored.moved;
    shown.velocity = since_stored.velocity;
    if FEATURE_LOCAL_SPACE && job.is_carried != 0u {
        shown.position = transform_point(job.carry.transform, shown.position);
        shown.velocity = transform_vector(job.carry.transform, shown.velocity);
    }
    shown.moment = moment_at(emitter, shown.particle, shown.age);
    shown.size = size_at(emitter, shown.particle, shown.moment);
    return shown;
}

fn present_color(job_index: u32, shown: ShownParticle) -> vec4f {
    return color_at(draw_jobs[job_index].emitter, shown.particle, shown.moment) * draw_jobs[job_index].tint;
}

fn present_orientation(job_index: u32, shown: ShownParticle) -> vec4f {
    let job = &draw_jobs[job_index];
    let orientation = spun_back(job.emitter, shown.particle, shown.age).orientation;
    if stores_orientation(job.emitter.attributes) && job.is_carried != 0u {
        return compose(job.carry.rotation, orientation);
    }
    return orientation;
}

fn present_roll(job_index: u32, shown: ShownParticle) -> vec2f {
    let job = &draw_jobs[job_index];
    let roll = spun_back(job.emitter, shown.particle, shown.age).roll;
    return select(roll, add_roll(roll, job.carry.roll), stores_roll(job.emitter.attributes) && job.is_carried != 0u);
}

// The way that a particle moves, or last moved by itself. It has any length, and is zero if the
// particle has never moved.
fn present_heading(job_index: u32, shown: ShownParticle) -> vec3f {
    let job = &draw_jobs[job_index];
    let is_stuck = shown.particle.attachment.owner != NEVER && shown.age >= shown.particle.impact.age;
    if is_moving(shown.velocity, shown.position) && !is_stuck {
        return shown.velocity;
    }
    let last = select(shown.particle.heading, shown.particle.velocity, job.emitter.is_analytic != 0u);
    return normalize_or(select(last, transform_vector(job.carry.transform, last), job.is_carried != 0u), vec3f(0.0));
}
