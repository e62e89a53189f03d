// One step for emitters whose motion has no closed form.

import package::shared::particle::{PAGE_SIZE, STORES_HISTORY, stores_history};
import package::shared::variant::FEATURE_IMPACT_LOG;
import package::common::interpolate::leg_of;
import package::common::pages::Invocation;
import package::common::particle::{lifespan, load_particle, store_changes};
import package::update::collision::impact_log::{close_log, open_log};
import package::update::job::{job, visit};
import package::update::motion::step_particle;

@compute @workgroup_size(PAGE_SIZE)
fn simulate(invocation: Invocation) {
    let here = visit(invocation);
    let before = load_particle(job.emitter, here.entry, here.offset);
    // A particle that dies within the step is flown until then.
    let leg = leg_of(job.emitter, before);
    var impacts = 0u;
    if FEATURE_IMPACT_LOG {
        open_log(here.offset);
    }
    if here.is_active && leg.x < lifespan(job.emitter, before) {
        var particle = step_particle(before, here.offset, leg);
        // Particles born before their effect was replaced may store no history to record a death in.
        if STORES_HISTORY && !stores_history(here.entry.attributes) {
            particle.lifetime = min(particle.lifetime, particle.history.death);
        }
        store_changes(here.entry, invocation.lane, before, particle);
        impacts = particle.history.impacts - before.history.impacts;
    }
    if FEATURE_IMPACT_LOG && here.is_active {
        close_log(here, impacts);
    }
}
