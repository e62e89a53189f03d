// One fixed step of every particle in the listed pages: birth, flight and death.

@group(0) @binding(0) var<uniform> dispatch: Dispatch;
@group(0) @binding(4) var<storage, read_write> particles: array<Particle>;
@group(0) @binding(5) var<storage> jobs: array<StepJob>;
@group(0) @binding(6) var<storage> batches: array<Batch>;

const SECONDS_PER_TICK = 1.3888889e-6;

@compute @workgroup_size(PAGE_SIZE)
fn simulate(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let index = unfold(group, groups);
    if index >= dispatch.entries {
        return;
    }
    let entry = entries[dispatch.first_entry + index];
    let job = &jobs[entry.job];
    let offset = slot_offset(job.slots, index, lane);
    if !is_in_use(job.slots, offset) {
        return;
    }
    let slot = entry.page * PAGE_SIZE + lane;
    let identity = identify(job.key, job.slots.first_serial + offset);

    var particle: Particle;
    var seconds = dispatch.step_seconds;
    if offset >= job.newborn {
        let newborn = give_birth(entry.job, offset, identity);
        particle = newborn.particle;
        seconds = f32(newborn.ticks) * SECONDS_PER_TICK;
    } else {
        particle = particles[slot];
        // A particle that died during the last step could still be drawn until now.
        if particle.age >= particle.lifetime {
            particles[slot].lifetime = 0u;
            return;
        }
        particle.position += job.rebase;
        particle.age += job.step_age;
    }
    particles[slot] = fly(entry.job, particle, identity, seconds);
}
