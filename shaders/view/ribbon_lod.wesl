// Draws a run of a ribbon's segments as one where they are short and nearly straight on the screen.
// Triangles of a pixel or two cost a rasteriser far more than the pixels that they cover.

import package::shared::material::{ROLE_RIBBON, has_custom_fragment, has_frame_blend, has_layers, has_tube};
import package::shared::particle::PAGE_SIZE;
import package::shared::view::{KEY_NOT_DRAWN, MAX_MERGED_SEGMENTS, Primitive};
import package::common::bindings::emitter_params;
import package::common::packing::{unpack_color, unpack_pair};
import package::common::pages::{Invocation, entry_count, group_index, page_entry};
import package::view::banks::{is_in_bank, place_in_bank, primitives};
import package::view::bindings::keys;
import package::view::build::{density_for, primitive_index};
import package::view::present::draw_jobs;
import package::view::ribbon_curves::INTERPOLATED;
import package::view::screen::w_at;

// Segments are sorted as wholes, so they mustn't grow long.
const MAX_MERGED_PIXELS = 16.0;
// Merging may move an edge or a texture by this much.
const MERGED_SHIFT_PIXELS = 0.25;
const MERGED_COLOR_SHARE = 0.01;

// The values that are interpolated along a segment.
struct Section {
    centre: vec3f,
    side: vec3f,
    color: vec4f,
    // The texture coordinate, and the times of the curves.
    along: vec3f,
    // The band's share of the segment's width, which widening or a curve makes other than 1.
    width: f32,
    fade: f32,
}

fn section_of(primitive: Primitive, share: f32) -> Section {
    let fades = unpack_pair(primitive.fades);
    let room = vec2f(length(primitive.b) * (1.0 - share), length(primitive.d) * share);
    return Section(
        mix(primitive.a, primitive.c, share),
        mix(primitive.b, primitive.d, share),
        mix(unpack_color(primitive.colors.xy), unpack_color(primitive.colors.zw), share),
        mix(vec3f(primitive.along.x, primitive.times.xy), vec3f(primitive.along.y, primitive.times.zw), share),
        dot(room, primitive.density) / max(room.x + room.y, 1e-30),
        mix(fades.x, fades.y, share),
    );
}

fn merged(first: Primitive, last: Primitive) -> Primitive {
    var primitive = first;
    primitive.c = last.c;
    primitive.d = last.d;
    primitive.colors = vec4u(first.colors.xy, last.colors.zw);
    primitive.along.y = last.along.y;
    primitive.times = vec4f(first.times.xy, last.times.zw);
    primitive.density.y = last.density.y;
    primitive.fades = (first.fades & 0xffffu) | (last.fades & 0xffff0000u);
    return primitive;
}

// Whether `whole` is near `wanted` at `share` of its length. `pixel` is a pixel's size there.
fn passes_through(whole: Primitive, share: f32, wanted: Section, pixel: f32) -> bool {
    let actual = section_of(whole, share);
    let shift = MERGED_SHIFT_PIXELS * pixel;
    let spans = section_of(whole, 1.0).along - section_of(whole, 0.0).along;
    return distance(actual.centre, wanted.centre) + distance(actual.side, wanted.side) <= shift
        && all((abs(actual.along - wanted.along) - 1e-6) * distance(whole.a, whole.c) <= shift * abs(spans))
        && abs(actual.width - wanted.width) <= MERGED_COLOR_SHARE * max(wanted.width, 1.0)
        && all(abs(actual.color - wanted.color) <= MERGED_COLOR_SHARE * max(wanted.color, vec4f(0.05)))
        && abs(actual.fade - wanted.fade) <= MERGED_COLOR_SHARE;
}

fn merge_run(first_key: u32, first_primitive: u32, count: u32, density: f32) {
    for (var i = 0u; i < count; i++) {
        if keys[first_key + i] == KEY_NOT_DRAWN {
            return;
        }
    }
    let whole = merged(primitives[first_primitive], primitives[first_primitive + count - 1u]);
    let pixel = min(w_at(whole.a), w_at(whole.c)) / density;
    var fits = distance(whole.a, whole.c) <= MAX_MERGED_PIXELS * pixel;
    for (var i = 0u; fits && i < count; i++) {
        let part = primitives[first_primitive + i];
        fits = part.tiles == whole.tiles && part.glow == whole.glow
            && (part.times.y == INTERPOLATED) == (whole.times.y == INTERPOLATED)
            && passes_through(whole, f32(i) / f32(count), section_of(part, 0.0), pixel)
            && passes_through(whole, f32(i + 1u) / f32(count), section_of(part, 1.0), pixel);
    }
    if fits {
        primitives[first_primitive] = whole;
        for (var i = 1u; i < count; i++) {
            keys[first_key + i] = KEY_NOT_DRAWN;
        }
    }
}

@compute @workgroup_size(PAGE_SIZE)
fn merge_ribbons(invocation: Invocation) {
    let lane = invocation.lane;
    let slot = (group_index(invocation) * PAGE_SIZE + lane) * MAX_MERGED_SEGMENTS;
    let index = slot / PAGE_SIZE;
    if index >= entry_count() {
        return;
    }
    let job = &draw_jobs[page_entry(index).job];
    let flags = emitter_params[job.emitter.row].material.flags;
    if job.role != ROLE_RIBBON || has_custom_fragment(flags) || has_frame_blend(flags) || has_layers(flags) || has_tube(flags) {
        return;
    }
    let primitive = primitive_index(index, slot % PAGE_SIZE);
    if !is_in_bank(primitive) {
        return;
    }
    for (var count = MAX_MERGED_SEGMENTS; count > 1u; count /= 2u) {
        for (var start = 0u; start < MAX_MERGED_SEGMENTS; start += count) {
            merge_run(slot + start, place_in_bank(primitive) + start, count, density_for(page_entry(index).job));
        }
    }
}
