// Which child, if any, a sub-emitter's slot is to have in this step.
//
// Each parent owns a group of slots, so a child's place needs no counting and is the same on every
// adapter. Where a parent has children again and again, they go round its group.

struct Due {
    is_due: bool,
    // The parent's age at the event, and the child's wait after it in its own age units.
    age: u32,
    wait: u32,
    phase: f32,
    rank: Rank,
    // Tells the event from all others.
    seed: u32,
}

fn share_of(count: u32) -> u32 {
    return NEVER / max(count, 1u);
}

fn draw_count(litter: Litter, seed: u32) -> u32 {
    return litter.count + multiply_high(litter.count_span + 1u, random_bits(seed, CHANNEL_LITTER_COUNT));
}

fn draw_delay(litter: Litter, seed: u32) -> u32 {
    return litter.delay + multiply_high(litter.delay_span, random_bits(seed, CHANNEL_LITTER_DELAY));
}

// For a birth, a collision or a death. `place` is the slot's in its group.
fn due_of_event(litter: Litter, stream: Stream, parent: Mote, serial: u32, key: u32, place: u32) -> Due {
    var age = 0u;
    var number = 0u;
    var has_happened = true;
    if litter.trigger == ON_DEATH {
        age = lifespan(stream, parent);
    } else if litter.trigger == ON_COLLISION {
        age = parent.history.impact_age;
        number = impacts(parent.history) - 1u;
        has_happened = impacts(parent.history) != 0u;
    }
    let most = max(litter.count + litter.count_span, 1u);
    let member = place % most;
    let seed = hash((parent.identity ^ key) + number);
    let count = draw_count(litter, seed);
    let share = share_of(count);
    let is_due = has_happened && is_recent(stream, parent, age) && member < count && number % (litter.group / most) == place / most;

    let wait = draw_delay(litter, seed) + multiply_high(litter.duration, member * share);
    let phase = select(moment_at(stream, parent, age).life, fraction_of(member * share), litter.duration != 0u);
    let burst = select(serial, number, litter.trigger == ON_COLLISION);
    return Due(is_due, age, wait, phase, Rank((member + 1u) * share, share, burst), seed);
}

// How many births a schedule has had up to and including the time `elapsed`.
fn births_by(litter: Litter, count: u32, elapsed: u32) -> u32 {
    let cycles = select(0u, elapsed / max(litter.period, 1u), litter.period != 0u);
    let within = elapsed - cycles * litter.period;
    // The rate is a fraction of 64 bits.
    let low = within * litter.rate.y;
    let paced = multiply_high(within, litter.rate.y) + u32(low + multiply_high(within, litter.rate.x) < low) + 1u;
    return cycles * count + select(min(paced, count), count, litter.duration == 0u);
}

// Where the count is drawn, the table has the rate of one birth a cycle.
fn paced_for(table: Litter, count: u32) -> Litter {
    var litter = table;
    if table.count_span != 0u {
        let parts = max(count, 1u);
        litter.rate = vec2u(table.rate.x * parts, table.rate.y * parts + multiply_high(table.rate.x, parts));
        litter.interval = vec2u(table.duration % parts * share_of(parts), table.duration / parts);
    }
    return litter;
}

fn due_in_life(table: Litter, stream: Stream, parent: Mote, key: u32, place: u32) -> Due {
    let leg = leg_of(stream, parent);
    let end = lifespan(stream, parent);
    let is_newborn = stream.clock.now - parent.particle.born < stream.clock.step;
    let last_age = min(leg.y, end - 1u);
    let count = draw_count(table, parent.identity ^ key);
    let litter = paced_for(table, count);
    let delay = draw_delay(litter, parent.identity ^ key);

    // How many it had before this step, and has after it.
    var had = vec2u(0u);
    if litter.per_metre > 0.0 {
        had = vec2u(min(parent.history.travelled * litter.per_metre, vec2f(1e9))) + 1u;
    } else {
        had.x = select(0u, births_by(litter, count, leg.x - delay), leg.x >= delay);
        had.y = select(0u, births_by(litter, count, last_age - delay), last_age >= delay);
    }
    had.x = select(had.x, 0u, is_newborn);
    // The latest that belongs in this slot.
    let number = had.y - 1u - (had.y - 1u - place) % litter.group;
    let is_due = leg.x < end && had.y > place && number >= had.x;

    let cycle = number / max(count, 1u);
    let member = number - cycle * count;
    var age = delay + cycle * litter.period + birth_tick(vec2u(0u), litter.interval, member);
    if litter.per_metre > 0.0 {
        let metres = parent.history.travelled;
        let share = (f32(number) * (1.0 / litter.per_metre) - metres.x) * (1.0 / max(metres.y - metres.x, 1e-20));
        age = leg.x + u32(f32(leg.y - leg.x) * saturate(share) + 0.5);
    }
    age = min(max(age, leg.x + u32(!is_newborn)), last_age);

    let share = share_of(count);
    let has_cycle = litter.duration != 0u && litter.duration != NEVER;
    let phase = select(moment_at(stream, parent, age).life, fraction_of(member * share), has_cycle);
    var rank = Rank((member + 1u) * share, share, cycle);
    if litter.duration == NEVER {
        rank = Rank(NEVER, NEVER, number);
    }
    return Due(is_due, age, 0u, phase, rank, hash((parent.identity ^ key) + number));
}
