// Builds a primitive for each segment of a ribbon or trail, from a particle to the next younger.
//
// Two segments that meet work out the same edge from the same three points, so there is no gap.
// That edge is at most √2 times as long as the ribbon is wide, so there is no spike.

import package::shared::material::{FACING_FLAT, FACING_FREE, FACING_UPRIGHT, MASK_LINE, ROLE_RIBBON, has_past_alpha,
    has_past_color, has_past_size, has_stretched_texture, has_trail};
import package::shared::particle::{NEVER, PAGE_SIZE};
import package::shared::view::Primitive;
import package::common::appearance::{color_at, size_at};
import package::common::bindings::emitter_params;
import package::common::math::{UP, normalize_or, side_of};
import package::common::packing::pack_pair;
import package::common::pages::{Invocation, entry_count, group_index, page_entry, slot_offset};
import package::common::particle::moment_at;
import package::common::rotation::{NO_ROTATION, rotate};
import package::common::value::{follow, follow_ramp};
import package::view::banks::is_in_bank;
import package::view::bindings::view;
import package::view::build::{at_least_a_pixel, density_for, hairline, new_primitive, no_primitive, pack_for_drawing,
    place_in_view, primitive_index, safe_w, store_primitive, with_key};
import package::view::flipbook::flip_of;
import package::view::present::{draw_jobs, present_in, present_orientation, shown_age};
import package::view::ribbon::{ORIGIN, Ribbon, age_at, ages_of, neighbour, particle_at, ribbon_of};
import package::view::screen::{direction_in_view, screen_cross, screen_right, towards_camera};

// A segment may be too short to have a direction, so it takes this much of its neighbour's.
const NEIGHBOUR_WEIGHT = 0.01;

struct RibbonPoint {
    position: vec3f,
    age: u32,
    rotation: vec4f,
}

struct SegmentEnd {
    centre: vec3f,
    // The vector from the centre to the edge.
    side: vec3f,
    color: vec4f,
    fade: f32,
}

fn point_in(job_index: u32, offset: u32) -> RibbonPoint {
    let shown = present_in(job_index, page_entry(draw_jobs[job_index].emitter.slots.first_entry + offset / PAGE_SIZE), offset);
    return RibbonPoint(shown.position, shown.age, present_orientation(job_index, shown));
}

// The point at `ORIGIN` has the age 0, so it looks like a trail's particle now, or like a newborn.
fn point_at(ribbon: Ribbon, offset: u32) -> RibbonPoint {
    if offset != ORIGIN {
        return point_in(ribbon.job, offset);
    }
    var origin = RibbonPoint(draw_jobs[ribbon.job].home, 0u, NO_ROTATION);
    if ribbon.parent != NEVER {
        origin.position = point_in(draw_jobs[ribbon.job].parent, ribbon.parent).position;
    }
    return origin;
}

// How far along its ribbon a point is, from 0 at the newest end to 1 at the oldest.
fn share_along(ribbon: Ribbon, offset: u32, age: u32, ages: vec2u) -> f32 {
    if ages.x > ages.y {
        return saturate((f32(age) - f32(ages.y)) / f32(ages.x - ages.y));
    }
    let schedule = &emitter_params[draw_jobs[ribbon.job].emitter.row].schedule;
    let count = select(ribbon.count, max(schedule.count + schedule.count_span, 1u), draw_jobs[ribbon.job].slots_per_parent != 0u);
    return select(1.0 - f32((offset - ribbon.begin) % count) / f32(max(count, 2u) - 1u), 0.0, offset == ORIGIN);
}

fn across(normal: vec3f, chord: vec3f) -> vec3f {
    let direction = normalize_or(view.to_view * chord, screen_right());
    return normalize_or(screen_cross(normal, direction), side_of(direction));
}

// The edge that leaves both segments their width. Beyond a right angle the band is folded over.
fn mitre(normal: vec3f, own: vec3f, other: vec3f) -> vec3f {
    let a = across(normal, own + other * NEIGHBOUR_WEIGHT);
    let b = across(normal, other + own * NEIGHBOUR_WEIGHT);
    let cosine = dot(a, b);
    return (a + select(b, -b, cosine < 0.0)) / (1.0 + abs(cosine));
}

// A segment's end where the chords `own` and `other` meet, with the size and colour of `owner`.
fn end_at(ribbon: Ribbon, owner: u32, point: RibbonPoint, own: vec3f, other: vec3f, share: f32) -> SegmentEnd {
    let job = &draw_jobs[ribbon.job];
    let params = &emitter_params[job.emitter.row];
    let flags = params.material.flags;
    let is_trail = has_trail(flags);
    let job_index = select(ribbon.job, job.parent, is_trail);
    let emitter = draw_jobs[job_index].emitter;
    let particle = particle_at(job_index, owner);

    let now = select(point.age, shown_age(job_index, particle), is_trail);
    let then = now - min(now, u32(f32(point.age) * (job.emitter.clock.unit_seconds / emitter.clock.unit_seconds)));
    var size = size_at(emitter, particle, moment_at(emitter, particle, select(now, then, has_past_size(flags))));
    var color = color_at(emitter, particle, moment_at(emitter, particle, now));
    if has_past_color(flags) || has_past_alpha(flags) {
        let past = color_at(emitter, particle, moment_at(emitter, particle, then));
        color = select(color, past, vec4(vec3(has_past_color(flags)), has_past_alpha(flags)));
    }
    if is_trail {
        size *= follow(params.size_curves.over_life, share);
        color *= follow_ramp(params.color_curves.over_life, share);
    }

    let placed = place_in_view(ribbon.job, point.position, point.rotation, size);
    let facing = params.render.facing;
    var side = mitre(select(towards_camera(placed.centre), placed.axis, facing == FACING_FLAT), own, other);
    side = select(side, placed.axis, facing == FACING_UPRIGHT);
    side = select(side, direction_in_view(rotate(point.rotation, UP)), facing == FACING_FREE);

    let pixel = safe_w(placed.centre, placed.radius) / density_for(ribbon.job);
    let width = select(at_least_a_pixel(job.emitter.row, placed.radius / pixel), hairline(job.emitter.row), params.material.mask == MASK_LINE);
    return SegmentEnd(placed.centre, side * (width.x * pixel), max(color * job.tint, vec4f(0.0)), placed.fade * width.y);
}

fn segment_from(ribbon: Ribbon, offset: u32) -> Primitive {
    let job = &draw_jobs[ribbon.job];
    let row = job.emitter.row;
    let flags = emitter_params[row].material.flags;
    let is_trail = has_trail(flags);

    // These are the point before the segment, its two ends, and the point after it.
    var offsets = vec4u(NEVER, offset, NEVER, NEVER);
    for (var round = 0u; round < 3u; round++) {
        let start = select(offset, offsets.z, round == 2u);
        if start < ORIGIN {
            offsets = select(offsets, vec4u(neighbour(ribbon, start, round != 0u)), vec4u(0u, 9u, 1u, 2u) == vec4u(round));
        }
    }
    if offsets.z == NEVER || (is_trail && ribbon.parent == NEVER) {
        return no_primitive();
    }
    var before: RibbonPoint;
    var older: RibbonPoint;
    var newer: RibbonPoint;
    var after: RibbonPoint;
    for (var round = 0u; round < 4u; round++) {
        before = older;
        older = newer;
        newer = after;
        after = point_at(ribbon, select(offsets[round], select(offsets.y, offsets.z, round == 3u), offsets[round] == NEVER));
    }
    newer.rotation = select(newer.rotation, older.rotation, offsets.z == ORIGIN);
    let chord = newer.position - older.position;
    var previous = older.position - before.position;
    let next = select(after.position - newer.position, chord + previous * NEIGHBOUR_WEIGHT, offsets.w == NEVER);

    let ages = ages_of(ribbon);
    if is_trail && older.age > ages.x {
        if newer.age >= ages.x {
            return no_primitive();
        }
        let cut = f32(older.age - ages.x) / f32(older.age - newer.age);
        older = RibbonPoint(older.position + chord * cut, ages.x, older.rotation);
        previous = mix(chord, next, cut);
    }
    let shares = vec2f(share_along(ribbon, offsets.y, older.age, ages), share_along(ribbon, offsets.z, newer.age, ages));
    let owners = select(vec2u(offset, select(offsets.z, offset, offsets.z == ORIGIN)), vec2u(ribbon.parent), is_trail);
    var start: SegmentEnd;
    var end: SegmentEnd;
    for (var round = 0u; round < 2u; round++) {
        start = end;
        let own = select(chord, next, round == 1u && offsets.w == NEVER);
        end = end_at(ribbon, owners[round], older, own, select(previous, next, round == 1u), shares[round]);
        older = newer;
    }

    let owner_job = select(ribbon.job, job.parent, is_trail);
    let owner = particle_at(owner_job, owners.x);
    let age = shown_age(owner_job, owner);
    let emitter = draw_jobs[owner_job].emitter;
    var primitive = new_primitive(row, moment_at(emitter, owner, age), f32(age) * emitter.clock.unit_seconds);
    primitive.a = start.centre;
    primitive.b = start.side;
    primitive.c = end.centre;
    primitive.d = select(end.side, -end.side, dot(start.side, end.side) < 0.0);
    primitive.colors = vec4u(pack_for_drawing(start.color), pack_for_drawing(end.color));
    primitive.fades = select(0u, pack_pair(start.fade, end.fade), any(chord != vec3f(0.0)));

    // Counts are kept small, so that floats hold their fractions.
    let count = f32(select(job.emitter.slots.first_serial + offset, offset - ribbon.begin, job.slots_per_parent != 0u) % 4096u);
    let passed = select(f32((offsets.z + ribbon.count - offset) % ribbon.count), 1.0, offsets.z == ORIGIN);
    primitive.along = select(vec2f(count, count + passed), 1.0 - shares, has_stretched_texture(flags));
    // A mirrored texture is symmetric about 0, so a flipped one starts at 1.
    let repeats = emitter_params[row].render.repeats * flip_of(row, primitive.identity);
    primitive.along = primitive.along * repeats + f32(repeats < 0.0);
    let texture_length = distance(primitive.a, primitive.c) / max(abs(primitive.along.y - primitive.along.x), 1e-6);
    primitive.density = vec2f(0.5 * texture_length, 1.0) * density_for(ribbon.job);
    return with_key(ribbon.job, primitive);
}

@compute @workgroup_size(PAGE_SIZE)
fn build_ribbons(invocation: Invocation) {
    let lane = invocation.lane;
    let index = min(group_index(invocation), entry_count() - 1u);
    let job_index = page_entry(index).job;
    if group_index(invocation) == index && draw_jobs[job_index].role == ROLE_RIBBON && is_in_bank(primitive_index(index, lane)) {
        let offset = slot_offset(draw_jobs[job_index].emitter.slots, index, lane);
        var primitive = no_primitive();
        if age_at(job_index, offset) != NEVER {
            primitive = segment_from(ribbon_of(job_index, offset), offset);
        }
        store_primitive(index, lane, primitive);
    }
}
