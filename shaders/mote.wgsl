// A particle with its two companion records, which only streams that need them have pages for.
// All three are kept as plain words, since they share the pool.

struct Mote {
    particle: Particle,
    extra: Extra,
    history: History,
    identity: u32,
}

const SHORT_ONE = 0x8000u;
const NEVER = 0xffffffffu;

fn floats(word: vec4u) -> vec4f {
    return bitcast<vec4f>(word);
}

fn record_at(page: u32, lane: u32) -> u32 {
    return (page * PAGE_SIZE + lane) * 3u;
}

fn plain_mote(particle: Particle, identity: u32) -> Mote {
    let white = SHORT_ONE | (SHORT_ONE << 16u);
    let extra = Extra(NO_TURN, vec3f(0.0), white, Rank(NEVER, NEVER, 0u), white);
    let history = History(vec3f(0.0), 0u, vec3f(0.0), 0u, vec2f(0.0), NEVER, SHORT_ONE << 16u);
    return Mote(particle, extra, history, identity);
}

// A slot that is used again and again tells its particles apart by the step of their birth.
fn identity_of(stream: Stream, offset: u32, born: u32) -> u32 {
    var key = stream.key;
    if uses(stream, FEATURE_REUSED) {
        key = hash(key + born / stream.clock.step);
    }
    return identify(key, stream.slots.first_serial + offset);
}

fn load_mote(stream: Stream, entry: PageEntry, offset: u32) -> Mote {
    let lane = offset % PAGE_SIZE;
    var at = record_at(entry.page, lane);
    let a = pool[at];
    let b = pool[at + 1u];
    let c = pool[at + 2u];
    let particle = Particle(floats(a).xyz, a.w, floats(b).xyz, b.w, floats(c).xyz, c.w);
    var mote = plain_mote(particle, identity_of(stream, offset, particle.born));

    if has(FEATURE_EXTRA) && entry.extra != NO_PAGE {
        at = record_at(entry.extra, lane);
        let spin = pool[at + 1u];
        let rank = pool[at + 2u];
        mote.extra = Extra(floats(pool[at]), floats(spin).xyz, spin.w, Rank(rank.x, rank.y, rank.z), rank.w);
    }
    if has(FEATURE_HISTORY) && entry.history != NO_PAGE {
        at = record_at(entry.history, lane);
        let impact = pool[at];
        let rebound = pool[at + 1u];
        let rest = pool[at + 2u];
        mote.history =
            History(floats(impact).xyz, impact.w, floats(rebound).xyz, rebound.w, floats(rest).xy, rest.z, rest.w);
    }
    return mote;
}

// The age at which it dies. Grace is not for the dead, who would otherwise die anew in each step.
fn lifespan(stream: Stream, mote: Mote) -> u32 {
    let extended = mote.particle.lifetime + stream.grace;
    let is_spared = stream.clock.now - mote.particle.born < extended;
    return min(select(mote.particle.lifetime, extended, is_spared), mote.history.death);
}

fn impacts(history: History) -> u32 {
    return history.shrink_impacts & 0xffffu;
}

fn moment_at(stream: Stream, mote: Mote, age: u32) -> Moment {
    let lifetime = f32(max(mote.particle.lifetime, 1u));
    let phase = f32(mote.particle.birth & 0xffffu) * 1.5259022e-5;
    return Moment(mote.identity, f32(age) * (1.0 / lifetime), phase, lifetime * stream.clock.unit_seconds, mote.extra.rank);
}

// Ten bits an axis.
fn pack_normal(normal: vec3f) -> u32 {
    let steps = bitcast<vec3u>(integers(floor(normal * 511.0 + 511.5)));
    return steps.x | (steps.y << 10u) | (steps.z << 20u);
}

fn unpack_normal(bits: u32) -> vec3f {
    return unit_or(vec3f(vec3u(bits, bits >> 10u, bits >> 20u) & vec3u(1023u)) - 511.0, UP);
}
