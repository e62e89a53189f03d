// A particle as it is at the time shown, which is up to one step before the end of the last.

@group(0) @binding(4) var<storage> particles: array<Particle>;
@group(0) @binding(5) var<storage> jobs: array<DrawJob>;

struct Presence {
    is_alive: bool,
    // From the instance's anchor.
    position: vec3f,
    velocity: vec3f,
    age: u32,
    moment: Moment,
    size: f32,
}

// Goes back by `lag` into a step that took `flown`, along the parabola that passes through both its
// ends and arrives with the right velocity.
fn rewind(step: Flight, flown: u32, lag: u32, unit_seconds: f32) -> Flight {
    let seconds = f32(flown) * unit_seconds;
    let back = f32(lag) * (1.0 / f32(flown));
    let straight = step.velocity * seconds;
    let bend = (step.moved - straight) * back;
    return Flight((straight + bend) * -back, step.velocity + (bend + bend) * (1.0 / seconds));
}

// `index` is the page's place in the list of entries.
fn present(index: u32, lane: u32) -> Presence {
    let entry = entries[index];
    let job = &jobs[entry.job];
    let offset = slot_offset(job.slots, index, lane);
    let slot = entry.page * PAGE_SIZE + lane;
    let particle = particles[slot];

    var shown: Presence;
    // For a particle not yet born this wraps around, to beyond any lifetime.
    shown.age = job.clock.now - job.lag - particle.born;
    shown.is_alive = is_in_use(job.slots, offset) && shown.age < particle.lifetime;

    var since_stored = Flight(vec3f(0.0), particle.velocity);
    if job.is_coasting != 0u {
        let coasted = min(shown.age, job.clock.coasted - job.lag);
        since_stored = coast_for(job.coast, particle.velocity, f32(coasted) * job.clock.unit_seconds);
    } else if job.lag != 0u {
        let step = Flight(particles[slot].moved, particle.velocity);
        since_stored = rewind(step, clamp(shown.age + job.lag, 1u, job.clock.step), job.lag, job.clock.unit_seconds);
    }
    shown.position = particle.position + since_stored.moved;
    shown.velocity = since_stored.velocity;

    let identity = identify(job.key, job.slots.first_serial + offset);
    let life = f32(shown.age) * (1.0 / f32(particle.lifetime));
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
