// Makes a card of each segment of a ribbon or trail: from a particle to the next younger one.
//
// Two segments that meet work out the same edge from the same three points, so there is no gap.
// That edge is at most √2 times as long as the ribbon is wide, so there is no spike.

// A segment may be too short to have a direction of its own, so it takes this much of its neighbour's.
const LEAN = 0.01;

struct Knot {
    position: vec3f,
    age: u32,
    turn: vec4f,
}

struct End {
    centre: vec3f,
    // From the centre to the edge.
    side: vec3f,
    color: vec4f,
    fade: f32,
}

fn knot_in(job_index: u32, offset: u32) -> Knot {
    let shown = present_in(job_index, entries[jobs[job_index].stream.slots.first_entry + offset / PAGE_SIZE], offset);
    return Knot(shown.position, shown.age, present_orientation(job_index, shown));
}

// A trail's head has the look of its particle, and the origin of a ribbon that of a newborn.
fn knot_at(strand: Strand, offset: u32) -> Knot {
    if offset != ORIGIN {
        return knot_in(strand.job, offset);
    }
    var origin = Knot(jobs[strand.job].home, 0u, NO_TURN);
    if strand.parent != NEVER {
        origin.position = knot_in(jobs[strand.job].parent, strand.parent).position;
    }
    return origin;
}

// From 0 at the newest end of its strand to 1 at the oldest.
fn share_along(strand: Strand, offset: u32, age: u32, ages: vec2u) -> f32 {
    if ages.x > ages.y {
        return saturate((f32(age) - f32(ages.y)) / f32(ages.x - ages.y));
    }
    let litter = &emitters[jobs[strand.job].stream.emitter].litter;
    let count = select(strand.count, max(litter.count + litter.count_span, 1u), jobs[strand.job].litter != 0u);
    return select(1.0 - f32((offset - strand.begin) % count) / f32(max(count, 2u) - 1u), 0.0, offset == ORIGIN);
}

fn across(normal: vec3f, chord: vec3f) -> vec3f {
    let way = unit_or(lens.to_view * chord, screen_right());
    return unit_or(screen_cross(normal, way), side_of(way));
}

// The edge that leaves both segments their width. Beyond a right angle the band is folded over.
fn mitre(normal: vec3f, own: vec3f, other: vec3f) -> vec3f {
    let a = across(normal, own + other * LEAN);
    let b = across(normal, other + own * LEAN);
    let cosine = dot(a, b);
    return (a + select(b, -b, cosine < 0.0)) / (1.0 + abs(cosine));
}

// The width and the colour of the particle `wearer` where the chord `own` meets the `other`.
fn end_at(strand: Strand, wearer: u32, knot: Knot, own: vec3f, other: vec3f, share: f32) -> End {
    let job = &jobs[strand.job];
    let emitter = &emitters[job.stream.emitter];
    let looks = emitter.material.looks;
    let is_trail = shows(looks, LOOK_TRAIL);
    let job_index = select(strand.job, job.parent, is_trail);
    let stream = jobs[job_index].stream;
    let mote = mote_at(job_index, wearer);

    let now = select(knot.age, shown_age(job_index, mote), is_trail);
    let then = now - min(now, u32(f32(knot.age) * (job.stream.clock.unit_seconds / stream.clock.unit_seconds)));
    var size = size_at(stream, mote, moment_at(stream, mote, select(now, then, shows(looks, LOOK_PAST_SIZE))));
    var color = color_at(stream, mote, moment_at(stream, mote, now));
    if shows(looks, LOOK_PAST_COLOR | LOOK_PAST_ALPHA) {
        let past = color_at(stream, mote, moment_at(stream, mote, then));
        color = select(color, past, vec4(vec3(shows(looks, LOOK_PAST_COLOR)), shows(looks, LOOK_PAST_ALPHA)));
    }
    if is_trail {
        size *= follow(emitter.size_curves.over_life, share);
        color *= follow_ramp(emitter.color_curves.over_life, share);
    }

    let placed = place_in_view(strand.job, knot.position, knot.turn, size);
    let facing = emitter.look.facing;
    var side = mitre(select(towards_eye(placed.centre), placed.axis, facing == FACING_FLAT), own, other);
    side = select(side, placed.axis, facing == FACING_UPRIGHT);
    side = select(side, direction_in_view(rotate(knot.turn, UP)), facing == FACING_FREE);

    let pixel = safe_w(placed.centre, placed.radius) / density_for(strand.job);
    let wide = select(at_least_a_pixel(job.stream.emitter, placed.radius / pixel), hairline(job.stream.emitter), emitter.material.mask == MASK_LINE);
    return End(placed.centre, side * (wide.x * pixel), max(color * job.tint, vec4f(0.0)), placed.fade * wide.y);
}

fn segment_from(strand: Strand, offset: u32) -> Card {
    let job = &jobs[strand.job];
    let row = job.stream.emitter;
    let looks = emitters[row].material.looks;
    let is_trail = shows(looks, LOOK_TRAIL);

    // The one before, the two ends, and the one after.
    var offsets = vec4u(NEVER, offset, NEVER, NEVER);
    for (var round = 0u; round < 3u; round++) {
        let start = select(offset, offsets.z, round == 2u);
        if start < ORIGIN {
            offsets = select(offsets, vec4u(neighbour(strand, start, round != 0u)), vec4u(0u, 9u, 1u, 2u) == vec4u(round));
        }
    }
    if offsets.z == NEVER || (is_trail && strand.parent == NEVER) {
        return no_card();
    }
    var before: Knot;
    var older: Knot;
    var newer: Knot;
    var after: Knot;
    for (var round = 0u; round < 4u; round++) {
        before = older;
        older = newer;
        newer = after;
        after = knot_at(strand, select(offsets[round], select(offsets.y, offsets.z, round == 3u), offsets[round] == NEVER));
    }
    newer.turn = select(newer.turn, older.turn, offsets.z == ORIGIN);
    let chord = newer.position - older.position;
    var previous = older.position - before.position;
    let next = select(after.position - newer.position, chord + previous * LEAN, offsets.w == NEVER);

    let ages = ages_of(strand);
    if is_trail && older.age > ages.x {
        if newer.age >= ages.x {
            return no_card();
        }
        let cut = f32(older.age - ages.x) / f32(older.age - newer.age);
        older = Knot(older.position + chord * cut, ages.x, older.turn);
        previous = mix(chord, next, cut);
    }
    let shares = vec2f(share_along(strand, offsets.y, older.age, ages), share_along(strand, offsets.z, newer.age, ages));
    let wearers = select(vec2u(offset, select(offsets.z, offset, offsets.z == ORIGIN)), vec2u(strand.parent), is_trail);
    var start: End;
    var end: End;
    for (var round = 0u; round < 2u; round++) {
        start = end;
        let own = select(chord, next, round == 1u && offsets.w == NEVER);
        end = end_at(strand, wearers[round], older, own, select(previous, next, round == 1u), shares[round]);
        older = newer;
    }

    let wearer_job = select(strand.job, job.parent, is_trail);
    let wearer = mote_at(wearer_job, wearers.x);
    let age = shown_age(wearer_job, wearer);
    let stream = jobs[wearer_job].stream;
    var card = card_for(row, moment_at(stream, wearer, age), f32(age) * stream.clock.unit_seconds);
    card.a = start.centre;
    card.b = start.side;
    card.c = end.centre;
    card.d = select(end.side, -end.side, dot(start.side, end.side) < 0.0);
    card.colors = vec4u(pack_color(start.color), pack_color(end.color));
    card.fades = select(0u, pack_pair(start.fade, end.fade), any(chord != vec3f(0.0)));

    // Counts are kept small, so that floats hold their fractions.
    let count = f32(select(job.stream.slots.first_serial + offset, offset - strand.begin, job.litter != 0u) % 4096u);
    let passed = select(f32((offsets.z + strand.count - offset) % strand.count), 1.0, offsets.z == ORIGIN);
    card.along = select(vec2f(count, count + passed), 1.0 - shares, shows(looks, LOOK_PER_STREAM));
    // A mirrored texture is the same either way from 0, so one that is turned round starts at 1.
    let repeats = emitters[row].look.repeats * flip_of(row, card.identity);
    card.along = card.along * repeats + f32(repeats < 0.0);
    let texture_length = distance(card.a, card.c) / max(abs(card.along.y - card.along.x), 1e-6);
    card.density = vec2f(0.5 * texture_length, 1.0) * density_for(strand.job);
    return with_key(strand.job, card);
}

@compute @workgroup_size(PAGE_SIZE)
fn join(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let index = min(unfold(group, groups), lens.entries - 1u);
    let job_index = entries[index].job;
    if unfold(group, groups) == index && jobs[job_index].role == ROLE_STRIP {
        let offset = slot_offset(jobs[job_index].stream.slots, index, lane);
        var card = no_card();
        if age_at(job_index, offset) != NEVER {
            card = segment_from(strand_of(job_index, offset), offset);
        }
        store_card(index, lane, card);
    }
}
