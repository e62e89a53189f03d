// Loading and storing a particle, and working out its identity, lifespan and moment.

import package::shared::particle::{PAGE_SIZE, VACANT_AGE, ParticleCore, ParticleState, core_of, load_attributes, new_particle,
    pack_particle_core, store_attributes, stores_earlier_0, stores_id, unpack_particle_core};
import package::shared::step::{EmitterState, PageEntry};
import package::shared::variant::uses_slot_reuse;
import package::common::bindings::pool;
import package::common::interpolate::leg_of;
import package::common::pages::pool_address;
import package::common::random::{hash, identify};
import package::common::value::Moment;

// A slot that is reused tells its particles apart by the step of their birth.
fn identity_of(emitter: EmitterState, offset: u32, born: u32) -> u32 {
    var key = emitter.key;
    if uses_slot_reuse(emitter.features) {
        key = hash(key + born / emitter.clock.step);
    }
    return identify(key, emitter.slots.first_serial + offset);
}

fn load_particle(emitter: EmitterState, entry: PageEntry, offset: u32) -> ParticleState {
    let lane = offset % PAGE_SIZE;
    let at = pool_address(entry.page, 0u, lane);
    let core = unpack_particle_core(pool[at], pool[at + PAGE_SIZE], pool[at + 2u * PAGE_SIZE]);
    var particle = load_attributes(new_particle(core, identity_of(emitter, offset, core.born)), entry, lane);
    if stores_id(entry.attributes) {
        particle.identity = particle.id.identity;
    }
    return particle;
}

// What the host makes a `ParticleId` of.
fn name_of(emitter: EmitterState, particle: ParticleState, offset: u32) -> vec2u {
    if stores_id(emitter.attributes) {
        return vec2u(particle.id.serial, particle.id.generation);
    }
    return vec2u(offset, select(0u, particle.born / emitter.clock.step, uses_slot_reuse(emitter.features)));
}

@if(step) fn store_newborn(entry: PageEntry, lane: u32, particle: ParticleState) {
    let at = pool_address(entry.page, 0u, lane);
    let words = pack_particle_core(core_of(particle));
    pool[at] = words[0];
    pool[at + PAGE_SIZE] = words[1];
    pool[at + 2u * PAGE_SIZE] = words[2];
    store_attributes(particle, particle, true, entry, lane);
}

// Writes only what may have changed since `before` was loaded, so the rest needn't be read either.
@if(step) fn store_changes(entry: PageEntry, lane: u32, before: ParticleState, particle: ParticleState) {
    let at = pool_address(entry.page, 0u, lane);
    let words = pack_particle_core(core_of(particle));
    pool[at] = words[0];
    pool[at + PAGE_SIZE] = words[1];
    pool[at + 2u * PAGE_SIZE].x = words[2].x;
    pool[at + 2u * PAGE_SIZE].y = words[2].y;
    pool[at + 2u * PAGE_SIZE].z = words[2].z;
    store_attributes(before, particle, false, entry, lane);
}

fn newborn(born: u32, lifetime: u32, identity: u32) -> ParticleState {
    return new_particle(ParticleCore(vec3f(0.0), born, vec3f(0.0), lifetime, vec3f(0.0), 0u), identity);
}

fn vacant(emitter: EmitterState) -> ParticleState {
    return newborn(emitter.clock.now - VACANT_AGE, 0u, 0u);
}

// Whether a particle is alive at the end of the step, or still waits to be born.
fn holds_place(emitter: EmitterState, particle: ParticleState) -> bool {
    return bitcast<i32>(particle.born + lifespan(emitter, particle) - emitter.clock.now) > 0 && particle.lifetime != 0u;
}

// The age at which a particle dies. One that has outlived the extra lifetime doesn't get it, or it
// would die anew in each step as that grows.
fn lifespan(emitter: EmitterState, particle: ParticleState) -> u32 {
    let extended = particle.lifetime + emitter.extra_lifetime;
    let is_spared = emitter.clock.now - particle.born < extended;
    return min(select(particle.lifetime, extended, is_spared), particle.history.death);
}

// Results that change are known at both ends of the last step.
fn stored_at(emitter: EmitterState, particle: ParticleState, age: u32) -> array<vec4f, 2> {
    var stored = array(particle.latest_0, particle.latest_1);
    if stores_earlier_0(emitter.attributes) {
        let leg = leg_of(emitter, particle);
        if age < leg.y && leg.x < leg.y {
            let back = f32(leg.y - max(age, leg.x)) * (1.0 / f32(leg.y - leg.x));
            stored[0] += (particle.earlier_0 - stored[0]) * back;
            stored[1] += (particle.earlier_1 - stored[1]) * back;
        }
    }
    return stored;
}

fn moment_at(emitter: EmitterState, particle: ParticleState, age: u32) -> Moment {
    let lifetime = f32(max(particle.lifetime, 1u));
    let phase = f32(particle.size_phase & 0xffffu) * 1.5259022e-5;
    let seconds = lifetime * emitter.clock.unit_seconds;
    return Moment(particle.identity, f32(age) * (1.0 / lifetime), phase, seconds, particle.rank, emitter.inputs, stored_at(emitter, particle, age));
}
