// The kernels that move the particles in the listed pages.

@group(0) @binding(0) var<uniform> dispatch: Dispatch;
@group(0) @binding(4) var<storage, read_write> particles: array<Particle>;
@group(0) @binding(5) var<storage> jobs: array<StepJob>;

struct Visit {
    is_due: bool,
    job: u32,
    slot: u32,
    serial: u32,
}

fn visit(index: u32, lane: u32) -> Visit {
    let entry = entries[dispatch.first + min(index, dispatch.count - 1u)];
    let slots = jobs[entry.job].slots;
    let offset = slot_offset(slots, index, lane);
    let is_due = index < dispatch.count && is_in_use(slots, offset);
    return Visit(is_due, entry.job, entry.page * PAGE_SIZE + lane, slots.first_serial + offset);
}

// Brings stored states up to the start of a step in which a coast's forces change or the anchor moves.
@compute @workgroup_size(PAGE_SIZE)
fn settle(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let here = visit(unfold(group, groups), lane);
    if !here.is_due {
        return;
    }
    let job = &jobs[here.job];
    let particle = &particles[here.slot];
    let coasted = min(job.clock.now - particle.born, job.clock.coasted);
    let coast = coast_for(job.coast, particle.velocity, f32(coasted) * job.clock.unit_seconds);
    particle.position = (particle.position + coast.moved) + job.rebase;
    particle.velocity = coast.velocity;
}

// One step for streams that can't coast.
@compute @workgroup_size(PAGE_SIZE)
fn simulate(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let here = visit(unfold(group, groups), lane);
    if !here.is_due {
        return;
    }
    let job = &jobs[here.job];
    let particle = particles[here.slot];
    let age = job.clock.now - particle.born;
    // One that dies within the step can still be shown before its end.
    if age - min(age, job.clock.step) >= particle.lifetime {
        return;
    }
    let step = fly(here.job, particle, identify(job.key, here.serial), age);
    particles[here.slot].position = particle.position + step.moved;
    particles[here.slot].velocity = step.velocity;
    particles[here.slot].moved = step.moved;
}
