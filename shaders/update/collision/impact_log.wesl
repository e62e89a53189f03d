// All the impacts of a step, for children and reports. A particle stores only its last, so the
// earlier ones are left in the scratch.

import package::shared::particle::{IMPACT_WORDS, NEVER, Impact, ParticleState, pack_impact, unpack_impact};
import package::shared::readback::FOUND_UNPLACED;
import package::shared::step::{IMPACT_LOG_WORDS, EmitterState};
import package::shared::variant::FEATURE_IMPACT_LOG;
import package::update::job::{Visit, finding, job, scratch};

// Where the log of the particle that is being stepped is.
var<private> own_log: u32;

fn log_of(emitter: EmitterState, offset: u32) -> u32 {
    return emitter.impact_log + (offset - emitter.slots.begin) * IMPACT_LOG_WORDS;
}

fn open_log(offset: u32) {
    own_log = log_of(job.emitter, offset);
}

// Keeps the `n`-th impact of the step, which a later one is about to take the place of.
fn log_impact(n: u32, impact: Impact) {
    var words = pack_impact(impact);
    for (var i = 0u; job.emitter.impact_log != 0u && i < 4u * IMPACT_WORDS; i++) {
        atomicStore(&scratch[own_log + 1u + n * 4u * IMPACT_WORDS + i], words[i / 4u][i % 4u]);
    }
}

fn close_log(here: Visit, impacts: u32) {
    if job.emitter.impact_log != 0u {
        atomicStore(&scratch[own_log], impacts);
    } else if impacts > 1u {
        atomicAdd(&scratch[finding(here.entry.job, FOUND_UNPLACED)], impacts - 1u);
    }
}

// How many impacts there are to look at. It is at least one, though that may be an old one or none.
fn logged_impacts(emitter: EmitterState, offset: u32) -> u32 {
    if FEATURE_IMPACT_LOG && emitter.impact_log != 0u {
        return max(atomicLoad(&scratch[log_of(emitter, offset)]), 1u);
    }
    return 1u;
}

fn logged_word(at: u32) -> vec4u {
    return vec4u(atomicLoad(&scratch[at]), atomicLoad(&scratch[at + 1u]), atomicLoad(&scratch[at + 2u]), atomicLoad(&scratch[at + 3u]));
}

// The particle as if the `n`-th of its `count` logged impacts were the last.
fn at_impact(emitter: EmitterState, last: ParticleState, offset: u32, n: u32, count: u32) -> ParticleState {
    var particle = last;
    if FEATURE_IMPACT_LOG && n + 1u < count {
        let at = log_of(emitter, offset) + 1u + n * 4u * IMPACT_WORDS;
        particle.impact = unpack_impact(logged_word(at), logged_word(at + 4u));
        particle.impact.age = select(particle.impact.age, NEVER, particle.impact.age > last.history.death);
        particle.history.impacts -= min(count - 1u - n, last.history.impacts);
    }
    return particle;
}
