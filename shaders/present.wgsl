// A particle as it is at the time shown, which is up to one step before its stored state.

@group(0) @binding(4) var<storage> particles: array<Particle>;
@group(0) @binding(5) var<storage> jobs: array<DrawJob>;

struct Presence {
    is_alive: bool,
    // From the instance's anchor.
    position: vec3f,
    moment: Moment,
    size: f32,
}

// `index` is the page's place in the list of entries.
fn present(index: u32, lane: u32) -> Presence {
    let entry = entries[index];
    let job = &jobs[entry.job];
    let offset = slot_offset(job.slots, index, lane);
    let particle = particles[entry.page * PAGE_SIZE + lane];
    // For a particle not yet born this wraps around, to beyond any lifetime.
    let age = particle.age - job.lag;

    var shown: Presence;
    shown.is_alive = is_in_use(job.slots, offset) && age < particle.lifetime;
    shown.position = particle.position;
    if job.lag != 0u {
        // The parabola through both ends of the step that arrives with the right velocity.
        let flown = f32(clamp(particle.age, 1u, job.step_age));
        let back = f32(job.lag) * (1.0 / flown);
        let straight = particle.velocity * (flown * job.age_seconds);
        shown.position -= blend(straight, particle.moved, back) * back;
    }
    let identity = identify(job.key, job.slots.first_serial + offset);
    let life = f32(age) * (1.0 / f32(particle.lifetime));
    shown.moment = Moment(identity, life, birth_phase(particle));

    let drawn = job.size + job.size_span * random(identity, CHANNEL_SIZE);
    let curves = factor(emitters[job.emitter].size_curves, shown.moment).x;
    shown.size = (drawn * curves) * from_short(particle.birth >> 16u);
    return shown;
}

fn present_color(job_index: u32, moment: Moment) -> vec4f {
    let job = &jobs[job_index];
    let emitter = &emitters[job.emitter];
    let drawn = emitter.color + emitter.color_span * random(moment.identity, CHANNEL_COLOR);
    return (drawn * factor(emitter.color_curves, moment)) * job.tint;
}
