// Lists the step's collisions and deaths for the host, which sorts them.

import package::shared::particle::{PAGE_SIZE, ParticleState};
import package::shared::readback::{FIRST_REPORT, MAX_REPORTS, REPORT_COLLISION, REPORT_DEATH, REPORT_WORDS, Report,
    pack_report};
import package::common::bindings::emitter_params;
import package::common::interpolate::{has_just_collided, is_recent, locate};
import package::common::pages::Invocation;
import package::common::particle::{lifespan, load_particle, name_of};
import package::update::collision::impact_log::{at_impact, logged_impacts};
import package::update::job::{Visit, job, scratch, visit};

fn add_report(here: Visit, kind: u32, particle: ParticleState, age: u32, position: vec3f, velocity: vec3f) {
    let index = atomicAdd(&scratch[0], 1u);
    if index >= MAX_REPORTS {
        return;
    }
    let lag = job.emitter.clock.now - particle.born - age;
    let normal = select(0u, particle.impact.normal, kind == REPORT_COLLISION);
    let name = name_of(job.emitter, particle, here.offset);
    var words = pack_report(Report(position, here.entry.job, velocity, name.x, kind, lag, name.y, normal));
    for (var i = 0u; i < 4u * REPORT_WORDS; i++) {
        atomicStore(&scratch[FIRST_REPORT + index * 4u * REPORT_WORDS + i], words[i / 4u][i % 4u]);
    }
}

@compute @workgroup_size(PAGE_SIZE)
fn report(invocation: Invocation) {
    let here = visit(invocation);
    if !here.is_active {
        return;
    }
    let emitter = job.emitter;
    let wanted = emitter_params[emitter.row].reports;
    let particle = load_particle(emitter, here.entry, here.offset);
    let impacts = select(0u, logged_impacts(emitter, here.offset), (wanted & REPORT_COLLISION) != 0u);
    for (var n = 0u; n < impacts; n++) {
        let struck = at_impact(emitter, particle, here.offset, n, impacts);
        if has_just_collided(emitter, struck) {
            add_report(here, REPORT_COLLISION, struck, struck.impact.age, struck.impact.position, struck.impact.rebound);
        }
    }
    let end = lifespan(emitter, particle);
    if (wanted & REPORT_DEATH) != 0u && is_recent(emitter, particle, end) {
        let since_stored = locate(emitter, particle, end);
        add_report(here, REPORT_DEATH, particle, end, particle.position + since_stored.moved, since_stored.velocity);
    }
}
