// Draws a run of a ribbon's segments as one where they are short and nearly straight on the screen.
// Triangles of a pixel or two cost a rasteriser far more than the pixels that they cover.

const LONGEST_RUN = 8u;
// Segments are sorted as wholes, so they mustn't grow long.
const LONGEST_FUSED_PIXELS = 16.0;
// How far an edge or a texture may move.
const FUSED_SHIFT_PIXELS = 0.25;
const FUSED_COLOR_SHARE = 0.01;

// What is interpolated along a segment.
struct Section {
    centre: vec3f,
    side: vec3f,
    color: vec4f,
    along: f32,
    fade: f32,
}

fn section_of(card: Card, share: f32) -> Section {
    let fades = unpack_pair(card.fades);
    return Section(
        mix(card.a, card.c, share),
        mix(card.b, card.d, share),
        mix(unpack_color(card.colors.x, card.colors.y), unpack_color(card.colors.z, card.colors.w), share),
        mix(card.along.x, card.along.y, share),
        mix(fades.x, fades.y, share),
    );
}

fn fused(first: Card, last: Card) -> Card {
    var card = first;
    card.c = last.c;
    card.d = last.d;
    card.colors = vec4u(first.colors.xy, last.colors.zw);
    card.along.y = last.along.y;
    card.fades = (first.fades & 0xffffu) | (last.fades & 0xffff0000u);
    return card;
}

// `pixel` is the size of one in view space.
fn passes_through(whole: Card, share: f32, wanted: Section, pixel: f32) -> bool {
    let has = section_of(whole, share);
    let shift = FUSED_SHIFT_PIXELS * pixel;
    return distance(has.centre, wanted.centre) + distance(has.side, wanted.side) <= shift
        && abs(has.along - wanted.along) * distance(whole.a, whole.c) <= shift * abs(whole.along.y - whole.along.x)
        && all(abs(has.color - wanted.color) <= FUSED_COLOR_SHARE * max(wanted.color, vec4f(0.05)))
        && abs(has.fade - wanted.fade) <= FUSED_COLOR_SHARE;
}

fn fuse_run(first_key: u32, first_card: u32, count: u32) {
    for (var i = 0u; i < count; i++) {
        if keys[first_key + i] == KEY_NOT_DRAWN {
            return;
        }
    }
    let whole = fused(cards[first_card], cards[first_card + count - 1u]);
    let pixel = min(w_at(whole.a), w_at(whole.c)) / whole.density.y;
    var fits = distance(whole.a, whole.c) <= LONGEST_FUSED_PIXELS * pixel;
    for (var i = 0u; fits && i < count; i++) {
        let part = cards[first_card + i];
        fits = part.tiles == whole.tiles && part.glow == whole.glow
            && passes_through(whole, f32(i) / f32(count), section_of(part, 0.0), pixel)
            && passes_through(whole, f32(i + 1u) / f32(count), section_of(part, 1.0), pixel);
    }
    if fits {
        cards[first_card] = whole;
        for (var i = 1u; i < count; i++) {
            keys[first_key + i] = KEY_NOT_DRAWN;
        }
    }
}

@compute @workgroup_size(PAGE_SIZE)
fn fuse(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let slot = (unfold(group, groups) * PAGE_SIZE + lane) * LONGEST_RUN;
    let index = slot / PAGE_SIZE;
    if index >= lens.entries {
        return;
    }
    let job = &jobs[entries[index].job];
    if job.role != ROLE_STRIP || (emitters[job.stream.emitter].material.looks & (LOOK_CUSTOM | LOOK_FRAME_BLEND)) != 0u {
        return;
    }
    let card = job.first_card + slot_offset(job.stream.slots, index, slot % PAGE_SIZE);
    for (var count = LONGEST_RUN; count > 1u; count /= 2u) {
        for (var start = 0u; start < LONGEST_RUN; start += count) {
            fuse_run(slot + start, card + start, count);
        }
    }
}
