// A particle as it is at the time shown, which is up to one step before the end of the last.

@group(0) @binding(4) var<storage> pool: array<vec4u>;
@group(0) @binding(5) var<storage> jobs: array<DrawJob>;

struct Presence {
    is_alive: bool,
    // From the instance's anchor.
    position: vec3f,
    velocity: vec3f,
    age: u32,
    size: f32,
    mote: Mote,
    moment: Moment,
}

// For a particle not yet born this wraps around, to beyond any lifetime.
fn shown_age(job_index: u32, mote: Mote) -> u32 {
    return jobs[job_index].stream.clock.now - jobs[job_index].lag - mote.particle.born;
}

fn shown_lifespan(job_index: u32, mote: Mote) -> u32 {
    let grace = jobs[job_index].stream.grace;
    return min(mote.particle.lifetime + (grace - min(grace, jobs[job_index].lag)), mote.history.death);
}

// `index` is the page's place in the list of entries.
fn present(index: u32, lane: u32) -> Presence {
    let job_index = entries[index].job;
    return present_in(job_index, entries[index], slot_offset(jobs[job_index].stream.slots, index, lane));
}

// The job is apart from the entry, so that it is read once for a workgroup whose pages differ.
fn present_in(job_index: u32, entry: PageEntry, offset: u32) -> Presence {
    let job = &jobs[job_index];
    let stream = job.stream;

    var shown: Presence;
    shown.mote = load_mote(stream, entry, offset);
    shown.age = shown_age(job_index, shown.mote);
    shown.is_alive = is_in_use(stream.slots, offset) && shown.age < shown_lifespan(job_index, shown.mote);

    let since_stored = locate(stream, shown.mote, shown.age);
    shown.position = shown.mote.particle.position + since_stored.moved;
    shown.velocity = since_stored.velocity;
    if has(FEATURE_LOCAL) && job.is_carried != 0u {
        shown.position = transform_point(job.carry, shown.position);
        shown.velocity = transform_vector(job.carry, shown.velocity);
    }
    shown.moment = moment_at(stream, shown.mote, shown.age);
    shown.size = size_at(stream, shown.mote, shown.moment);
    return shown;
}

fn present_color(job_index: u32, shown: Presence) -> vec4f {
    return color_at(jobs[job_index].stream, shown.mote, shown.moment) * jobs[job_index].tint;
}

fn present_orientation(job_index: u32, shown: Presence) -> vec4f {
    let job = &jobs[job_index];
    let orientation = orientation_at(job.stream, shown.mote, shown.age);
    if uses(job.stream, FEATURE_EXTRA) && job.is_carried != 0u {
        return compose(job.turn, orientation);
    }
    return orientation;
}
