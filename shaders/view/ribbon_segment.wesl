// Builds a primitive for each segment of a ribbon or trail, from a particle to the next younger.
//
// No segment comes or goes at once. The first grows out of its older point, and the last shrinks
// into its newer one before the older dies.

import package::shared::material::{BLEND_ALPHA, FACING_FLAT, FACING_FREE, FACING_UPRIGHT, MASK_LINE, ROLE_RIBBON,
    has_curved_color, has_curved_width, has_glow, has_stretched_texture, has_trail, has_tube};
import package::shared::particle::{NEVER, PAGE_SIZE};
import package::shared::view::{FULL_MARGIN, Primitive};
import package::common::bindings::emitter_params;
import package::common::math::{UP, normalize_or};
import package::common::packing::pack_pair;
import package::common::pages::{Invocation, entry_count, group_index, page_entry, slot_offset};
import package::common::particle::moment_at;
import package::common::rotation::rotate;
import package::common::value::at_birth;
import package::view::banks::is_in_bank;
import package::view::bindings::view;
import package::view::build::{at_least_a_pixel, density_for, hairline, new_primitive, no_primitive, pack_for_drawing,
    place_in_view, primitive_index, safe_w, store_primitive, with_key};
import package::view::flipbook::flip_of;
import package::view::present::{draw_jobs, shown_age};
import package::view::ribbon::{ORIGIN, Ribbon, age_at, ages_of, in_order_of_birth, neighbour, particle_at, ribbon_of};
import package::view::ribbon_curves::{INTERPOLATED, CurveFactors, can_interpolate, color_along, curve_factors,
    widest_between, width_along};
import package::view::ribbon_joint::{NEIGHBOUR_WEIGHT, Joint, joint_at, mitre};
import package::view::ribbon_point::{Look, RibbonPoint, laps_between, look_of, look_towards, point_at, with_past_life,
    wrapping_velocity};
import package::view::ribbon_texture::{number_of, texture_phase};
import package::view::screen::{direction_in_view, towards_camera};

struct SegmentEnd {
    centre: vec3f,
    // The vector from the centre to the edge of a band of radius 1.
    side: vec3f,
    // The radius that the segment has room for, and the band's own before any curves.
    radii: vec2f,
    color: vec4f,
    fade: f32,
    curves: CurveFactors,
}

fn end_at(ribbon: Ribbon, point: RibbonPoint, look: Look, joint: Joint, is_start: bool) -> SegmentEnd {
    let job = &draw_jobs[ribbon.job];
    let row = job.emitter.row;
    let params = &emitter_params[row];
    let flags = params.material.flags;
    var color = look.color;
    if !has_curved_color(flags) {
        color *= color_along(row, flags, look.times.x);
    }
    var size = max(look.size, 0.0);
    let curves = curve_factors(row, flags, look.times);
    var widest = 1.0;
    if has_curved_width(flags) {
        widest = widest_between(row, flags, joint.start, joint.end);
    } else {
        size *= width_along(row, flags, look.times.x);
    }

    let placed = place_in_view(ribbon.job, point.position, point.rotation, size * curves.width);
    let facing = params.render.facing;
    var side = mitre(select(towards_camera(placed.centre), placed.axis, facing == FACING_FLAT), joint, is_start);
    side = select(side, placed.axis, facing == FACING_UPRIGHT);
    side = select(side, direction_in_view(rotate(point.rotation, UP)), facing == FACING_FREE);
    if has_tube(flags) {
        let onward = normalize_or(joint.earlier, vec3f(0.0)) * (joint.weights.x + 1e-3) + normalize_or(joint.later, vec3f(0.0)) * (joint.weights.y + 1e-3);
        side = direction_in_view(normalize_or(onward, UP));
    }

    let radius = size * view.size_scale * placed.scale;
    let pixel = safe_w(placed.centre, placed.radius) / density_for(ribbon.job);
    let width = select(at_least_a_pixel(ribbon.job, radius * widest / pixel), hairline(ribbon.job), params.material.mask == MASK_LINE);
    let radii = vec2f(width.x * pixel, select(width.x * width.y * pixel, radius, has_curved_width(flags)));
    return SegmentEnd(placed.centre, side, radii, max(color * job.tint, vec4f(0.0)), placed.fade, curves);
}

fn with_curves(plain: SegmentEnd) -> SegmentEnd {
    var end = plain;
    end.color = max(end.color * end.curves.color, vec4f(0.0));
    end.radii.y *= end.curves.width;
    return end;
}

fn segment_from(ribbon: Ribbon, offset: u32, own_age: u32) -> Primitive {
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
    let owner_job = select(ribbon.job, job.parent, is_trail);
    let owners = select(vec2u(offset, select(offsets.z, offset, offsets.z == ORIGIN)), vec2u(ribbon.parent), is_trail);
    let owner = particle_at(owner_job, owners.x);
    let ages = ages_of(ribbon, own_age);
    var before: RibbonPoint;
    var older: RibbonPoint;
    var newer: RibbonPoint;
    var after: RibbonPoint;
    for (var round = 0u; round < 4u; round++) {
        before = older;
        older = newer;
        newer = after;
        after = point_at(ribbon, select(offsets[round], select(offsets.y, offsets.z, round == 3u), offsets[round] == NEVER), ages);
        if is_trail {
            after = with_past_life(ribbon, after, owner);
        }
    }
    newer.rotation = select(newer.rotation, older.rotation, offsets.z == ORIGIN);

    // A segment across a wrap is drawn on its newer side.
    let velocity = wrapping_velocity(ribbon);
    let laps = laps_between(ribbon, older, newer, velocity);
    let chord = (newer.position - older.position) - laps;
    let previous = (older.position - before.position) - laps_between(ribbon, before, older, velocity);
    let next = (after.position - newer.position) - laps_between(ribbon, newer, after, velocity);
    older.position += laps;
    let onward = chord + previous * NEIGHBOUR_WEIGHT;
    let first = joint_at(ribbon, before, older, newer, mat2x3f(previous, chord), offsets.z == ORIGIN);
    var last = joint_at(ribbon, older, newer, after, mat2x3f(chord, next), offsets.w == ORIGIN);
    last.earlier = select(last.earlier, onward, offsets.w == NEVER);

    // These shares of the segment are left out at its two ends.
    let is_cut = vec2(offsets.x == NEVER, offsets.w == NEVER && offsets.z != ORIGIN);
    let cuts = select(vec2f(0.0), 1.0 - vec2f(last.weights.x, first.weights.y), is_cut);
    let is_end = vec2(offsets.x == NEVER, offsets.w == NEVER);
    let is_stub = is_end & (vec2u(last.margins.x, first.margins.y) == vec2u(0u));
    if cuts.x + cuts.y >= 1.0 || any(is_stub) || all(chord == vec3f(0.0)) {
        return no_primitive();
    }
    var old_look: Look;
    var new_look: Look;
    var point = older;
    for (var round = 0u; round < 2u; round++) {
        old_look = new_look;
        new_look = look_of(ribbon, particle_at(owner_job, owners[round]), point);
        point = newer;
    }
    let times = vec4f(look_towards(old_look, new_look, cuts.x).times, look_towards(new_look, old_look, cuts.y).times);
    var look = look_towards(old_look, new_look, cuts.x);
    var joint = first;
    var start: SegmentEnd;
    var end: SegmentEnd;
    point = older;
    for (var round = 0u; round < 2u; round++) {
        start = end;
        end = end_at(ribbon, point, look, joint, round == 0u);
        point = newer;
        look = look_towards(new_look, old_look, cuts.y);
        joint = last;
    }
    end.side = select(end.side, -end.side, dot(start.side, end.side) < 0.0);

    let has_curves = has_curved_width(flags) || has_curved_color(flags);
    let is_interpolated = has_curves && can_interpolate(row, flags, times, start.curves, end.curves);
    if is_interpolated {
        start = with_curves(start);
        end = with_curves(end);
    }

    let age = shown_age(owner_job, owner);
    let emitter = draw_jobs[owner_job].emitter;
    let moment = moment_at(emitter, owner, age);
    var primitive = new_primitive(row, moment, f32(age) * emitter.clock.unit_seconds);
    let turned = select(cuts.y, 1.0 - first.weights.y, offsets.z == ORIGIN);
    primitive.a = mix(start.centre, end.centre, cuts.x);
    primitive.b = mix(start.side, end.side, cuts.x) * start.radii.x;
    primitive.c = mix(end.centre, start.centre, cuts.y);
    primitive.d = mix(end.side, start.side, turned) * end.radii.x;
    let widths = bitcast<vec2u>(max(vec2f(start.radii.y / start.radii.x, end.radii.y / end.radii.x), vec2f(1e-20)));
    let margins = select(vec2u(first.margins.x, last.margins.y), vec2u(0u), is_end);
    primitive.density = bitcast<vec2f>((widths & vec2u(~FULL_MARGIN)) | margins);
    primitive.colors = vec4u(pack_for_drawing(start.color), pack_for_drawing(end.color));
    primitive.fades = pack_pair(mix(start.fade, end.fade, cuts.x), mix(end.fade, start.fade, cuts.y));
    let render = &emitter_params[row].render;
    if has_curves {
        primitive.times = select(times, vec4f(INTERPOLATED), is_interpolated);
    }
    if has_curved_color(flags) && has_glow(flags) && !is_trail && !is_interpolated {
        primitive.glow = pack_pair(at_birth(render.additive, moment), at_birth(render.emissive, moment));
    }

    let repeats = render.repeats * flip_of(row, primitive.identity);
    primitive.along = (1.0 - saturate(times.xz)) * repeats;
    if !has_stretched_texture(flags) {
        let passed = select(f32((offsets.z + ribbon.count - offset) % ribbon.count), first.weights.y, offsets.z == ORIGIN);
        primitive.along = texture_phase(number_of(ribbon, offset, owner.rank), repeats) + vec2f(cuts.x, 1.0 - cuts.y) * (passed * repeats);
    }
    // A mirrored texture is symmetric about 0, so a flipped one starts at 1.
    primitive.along += f32(repeats < 0.0);
    return with_key(ribbon.job, primitive);
}

@compute @workgroup_size(PAGE_SIZE)
fn build_ribbons(invocation: Invocation) {
    let lane = invocation.lane;
    let index = min(group_index(invocation), entry_count() - 1u);
    let job_index = page_entry(index).job;
    if group_index(invocation) == index && draw_jobs[job_index].role == ROLE_RIBBON && is_in_bank(primitive_index(index, lane)) {
        var offset = slot_offset(draw_jobs[job_index].emitter.slots, index, lane);
        let ribbon = ribbon_of(job_index, offset);
        let material = emitter_params[draw_jobs[job_index].emitter.row].material;
        if has_trail(material.flags) && material.blend == BLEND_ALPHA && ribbon.parent != NEVER {
            offset = in_order_of_birth(ribbon, offset);
        }
        var primitive = no_primitive();
        let age = age_at(job_index, offset);
        if age != NEVER {
            primitive = segment_from(ribbon, offset, age);
        }
        store_primitive(index, lane, primitive);
    }
}
