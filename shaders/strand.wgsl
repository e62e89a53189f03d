// Which particles a ribbon joins. A strand is a job's slots, or in a sub-emitter, one parent's group
// of them, which its children may go round.

// In place of an offset: the emitter or the parent.
const ORIGIN = 0xfffffffeu;
// A ribbon is drawn across so many dead particles in a row.
const MOST_SKIPPED = 7u;

struct Strand {
    job: u32,
    begin: u32,
    count: u32,
    // The offset of its parent, if that is listed.
    parent: u32,
    is_tied: bool,
    // Older children are of one that had the parent's slot before it.
    parent_age: u32,
}

fn mote_at(job_index: u32, offset: u32) -> Mote {
    let stream = jobs[job_index].stream;
    return load_mote(stream, entries[stream.slots.first_entry + offset / PAGE_SIZE], offset);
}

// `NEVER` unless it is alive.
fn age_at(job_index: u32, offset: u32) -> u32 {
    if !is_in_use(jobs[job_index].stream.slots, offset) {
        return NEVER;
    }
    let mote = mote_at(job_index, offset);
    let age = shown_age(job_index, mote);
    return select(NEVER, age, age < shown_lifespan(job_index, mote));
}

// An age in another unit, with room for how both were rounded.
fn rounded_up(age: u32, unit: f32, new_unit: f32) -> u32 {
    return select(u32(min((f32(age) + 2.0) * (unit / new_unit) * 1.000001 + 2.0, 4e9)), age, unit == new_unit);
}

fn strand_of(job_index: u32, offset: u32) -> Strand {
    let job = &jobs[job_index];
    let slots = job.stream.slots;
    var strand = Strand(job_index, slots.begin, slots.end - slots.begin, NEVER, job.is_tied != 0u, NEVER);
    if job.litter != 0u {
        let parent = job.first_parent + (job.skew + offset) / job.litter;
        if job.parent != NO_PAGE && is_in_use(jobs[job.parent].stream.slots, parent) {
            let mote = mote_at(job.parent, parent);
            let age = shown_age(job.parent, mote);
            strand.parent = select(NEVER, parent, age < shown_lifespan(job.parent, mote));
            strand.parent_age = rounded_up(age, jobs[job.parent].stream.clock.unit_seconds, job.stream.clock.unit_seconds);
        }
        strand.begin = offset - (job.skew + offset) % job.litter;
        strand.count = job.litter;
        strand.is_tied &= strand.parent != NEVER;
    }
    return strand;
}

// For one that has no younger neighbour alive.
fn is_newest(strand: Strand, offset: u32) -> bool {
    if jobs[strand.job].litter != 0u || offset + 1u == strand.begin + strand.count {
        return true;
    }
    return shown_age(strand.job, mote_at(strand.job, offset + 1u)) >= 0x80000000u;
}

// The offset that is joined to one on its younger or its older side, or `NEVER`.
fn neighbour(strand: Strand, offset: u32, is_younger: bool) -> u32 {
    let stream = jobs[strand.job].stream;
    let longest_gap = emitters[stream.emitter].look.longest_gap;
    let own_age = age_at(strand.job, offset);
    let is_orphan = own_age > strand.parent_age;
    if is_orphan && shows(emitters[stream.emitter].material.looks, LOOK_TRAIL) {
        return NEVER;
    }
    var place = offset - strand.begin;
    var has_wrapped = false;
    for (var skipped = 0u; skipped <= MOST_SKIPPED; skipped++) {
        place += select(NEVER, 1u, is_younger);
        if place >= strand.count {
            if (stream.features & FEATURE_REUSED) == 0u {
                break;
            }
            place = select(strand.count - 1u, 0u, is_younger);
            has_wrapped = true;
        }
        let age = age_at(strand.job, strand.begin + place);
        if age != NEVER {
            let gap = bitcast<i32>(select(age - own_age, own_age - age, is_younger));
            if gap >= i32(has_wrapped) && (age > strand.parent_age) == is_orphan {
                return select(NEVER, strand.begin + place, u32(gap) <= longest_gap);
            }
            break;
        }
    }
    return select(NEVER, ORIGIN, strand.is_tied && is_younger && !is_orphan && own_age <= longest_gap && is_newest(strand, offset));
}

// The ages of a strand's two ends: the oldest, then the newest.
fn ages_of(strand: Strand) -> vec2u {
    let job = &jobs[strand.job];
    let emitter = &emitters[job.stream.emitter];
    let longest = select(emitter.birth.lifetime + emitter.birth.lifetime_span, emitter.look.trail_length, emitter.look.trail_length != 0u);
    if job.litter == 0u {
        let oldest = shown_age(strand.job, mote_at(strand.job, strand.begin));
        let newest = shown_age(strand.job, mote_at(strand.job, strand.begin + strand.count - 1u));
        return vec2u(min(oldest, longest), select(newest, 0u, strand.is_tied || newest >= 0x80000000u));
    }
    if emitter.litter.trigger != ON_LIFE {
        return vec2u(0u);
    }
    var oldest = longest;
    if strand.parent != NEVER {
        let units = jobs[job.parent].stream.clock.unit_seconds / job.stream.clock.unit_seconds;
        oldest = u32(min(f32(age_at(job.parent, strand.parent)) * units, f32(longest)));
    }
    return vec2u(oldest, 0u);
}
