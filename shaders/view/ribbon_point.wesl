// Where a ribbon's points are, and how they look.

import package::shared::material::{has_curved_color, has_curved_width, has_past_alpha, has_past_color, has_past_size,
    has_trail};
import package::shared::particle::{NEVER, PAGE_SIZE, ParticleState};
import package::common::appearance::{color_with, size_with};
import package::common::bindings::emitter_params;
import package::common::pages::page_entry;
import package::common::particle::moment_at;
import package::common::rotation::NO_ROTATION;
import package::common::value::{follow, follow_ramp};
import package::view::present::{draw_jobs, present_in, present_orientation, shown_age};
import package::view::ribbon::{ORIGIN, Ribbon, particle_at, point_lifespan};

struct RibbonPoint {
    position: vec3f,
    age: u32,
    rotation: vec4f,
    // The times of its curves: see `ribbon_curves.wesl`.
    times: vec2f,
    time_left: u32,
}

// A size and a colour, without the curves that are applied later.
struct Look {
    size: f32,
    color: vec4f,
    times: vec2f,
}

// How far along its ribbon a point is, from 0 at the newest end to 1 at the oldest. A point that an
// end is cut short of lies beyond those.
fn share_along(ribbon: Ribbon, offset: u32, age: u32, ages: vec2u) -> f32 {
    if ages.x > ages.y {
        return (f32(age) - f32(ages.y)) / f32(ages.x - ages.y);
    }
    let schedule = &emitter_params[draw_jobs[ribbon.job].emitter.row].schedule;
    let count = select(ribbon.count, max(schedule.count + schedule.count_span, 1u), draw_jobs[ribbon.job].slots_per_parent != 0u);
    return select(1.0 - f32((offset - ribbon.begin) % count) / f32(max(count, 2u) - 1u), 0.0, offset == ORIGIN);
}

// The age that a trail's particle had when it laid a point.
fn age_then(ribbon: Ribbon, now: u32, point_age: u32) -> u32 {
    let job = &draw_jobs[ribbon.job];
    return now - min(now, u32(f32(point_age) * (job.emitter.clock.unit_seconds / draw_jobs[job.parent].emitter.clock.unit_seconds)));
}

// The next point usually dies in the same place, so a killed one gives way only at the last moment.
fn time_left(ribbon: Ribbon, particle: ParticleState, age: u32) -> u32 {
    let left = max(min(point_lifespan(ribbon.job, particle), ribbon.params.longest), age) - age;
    let lingered = f32(age - min(age, particle.history.death));
    let share = lingered / max(lingered + f32(left), 1.0);
    return left + u32(lingered * (1.0 - (share * share) * share));
}

// The point at `ORIGIN` has the age 0, so it looks like a trail's particle now, or like a newborn.
fn point_at(ribbon: Ribbon, offset: u32, ages: vec2u) -> RibbonPoint {
    let job = &draw_jobs[ribbon.job];
    var point = RibbonPoint(job.home, 0u, NO_ROTATION, vec2f(0.0), NEVER);
    let at = select(offset, ribbon.parent, offset == ORIGIN);
    if at != NEVER {
        let job_index = select(ribbon.job, job.parent, offset == ORIGIN);
        let shown = present_in(job_index, page_entry(draw_jobs[job_index].emitter.slots.first_entry + at / PAGE_SIZE), at);
        point.position = shown.position;
        if offset != ORIGIN {
                        point = RibbonPoint(shown.position, shown.age, present_orientation(job_index, shown), vec2f(0.0, shown.moment.life), time_left(ribbon, shown.particle, shown.age));
        }
    }
    point.times.x = share_along(ribbon, offset, point.age, ages);
    return point;
}

// Returns a trail's point with the life that its particle had there.
fn with_past_life(ribbon: Ribbon, point: RibbonPoint, head: ParticleState) -> RibbonPoint {
    let parent = draw_jobs[ribbon.job].parent;
    var past = point;
    past.times.y = moment_at(draw_jobs[parent].emitter, head, age_then(ribbon, shown_age(parent, head), point.age)).life;
    return past;
}

// The whole laps of a `loop` box that lie between two points. A parent may go further than half its
// box from one point to the next, so that much is allowed for.
fn laps_between(ribbon: Ribbon, older: RibbonPoint, newer: RibbonPoint, parent_velocity: vec3f) -> vec3f {
    let size = ribbon.params.wrap_size;
    let unexplained = newer.position - older.position - parent_velocity * f32(older.age - newer.age);
    return round(unexplained / max(size, vec3f(1e-9))) * size;
}

// In metres for each of the ribbon's age units. It is 0 unless the parent wraps around.
fn wrapping_velocity(ribbon: Ribbon) -> vec3f {
    let job = &draw_jobs[ribbon.job];
    if ribbon.params.is_parent_wrapped == 0u || ribbon.parent == NEVER {
        return vec3f(0.0);
    }
    return particle_at(job.parent, ribbon.parent).moved / f32(job.emitter.clock.step);
}

// `owner` is the point's own particle, or a trail's.
fn look_of(ribbon: Ribbon, owner: ParticleState, point: RibbonPoint) -> Look {
    let job = &draw_jobs[ribbon.job];
    let own = &emitter_params[job.emitter.row];
    let flags = own.material.flags;
    let job_index = select(ribbon.job, job.parent, has_trail(flags));
    let emitter = draw_jobs[job_index].emitter;
    let params = &emitter_params[emitter.row];
    var now = point.age;
    var then = point.age;
    if has_trail(flags) {
        now = shown_age(job_index, owner);
        then = age_then(ribbon, now, point.age);
    }

    // At age 0 a particle has no growth yet, which leaves that to the pixels.
    let sized = moment_at(emitter, owner, select(select(now, then, has_past_size(flags)), 0u, own.render.growth_share != 0.0));
    let is_size_deferred = has_curved_width(flags) && own.size_curves.over_life.count != 0u;
    let size = size_with(emitter, owner, sized, select(follow(params.size_curves.over_life, sized.life), 1.0, is_size_deferred));
    let present = moment_at(emitter, owner, now);
    let ramp = follow_ramp(params.color_curves.over_life, present.life);
    var color = color_with(emitter, owner, present, select(ramp, vec4f(1.0), has_curved_color(flags) && !has_trail(flags)), own.render.follows_palette == 0u);
    if has_past_color(flags) || has_past_alpha(flags) {
        let moment = moment_at(emitter, owner, then);
        let past_ramp = select(follow_ramp(params.color_curves.over_life, moment.life), vec4f(1.0), has_curved_color(flags));
        color = select(color, color_with(emitter, owner, moment, past_ramp, true), vec4(vec3(has_past_color(flags)), has_past_alpha(flags)));
    }
    return Look(size, color, point.times);
}

// Unlike `mix`, it gives `own` to the bit where nothing is cut.
fn look_towards(own: Look, other: Look, cut: f32) -> Look {
    return Look(own.size + (other.size - own.size) * cut, own.color + (other.color - own.color) * cut, own.times + (other.times - own.times) * cut);
}
