// Generated from `src/shared/layout/particle.rs` by `tools/generate`.
import package::common::bindings::{pool};
import package::common::packing::{stored_bits};
import package::common::pages::{attribute_address};
import package::shared::step::{PageEntry};

// The pool is divided into pages. A page has a column for each word of its slots, so that
// neighbouring invocations read neighbouring memory.
// The slots in a page, and the invocations in a workgroup that visits particles.
const PAGE_SIZE = 64u;
const PAGE_COLUMNS = 3u;
// A page's number has this many bits. Above them, a part of a page has its first lane and its
// fold: how often the page is halved to give it. Slots go round and round in their part.
const PAGE_BITS = 20u;
const FOLD_SHIFT = 26u;
// A slot that holds no particle has one that was born so long ago, and lived for no time.
const VACANT_AGE = 0x40000000u;
// Stands for an age that is never reached, or an index of nothing.
const NEVER = 0xffffffffu;
// The number 1 as a short float: see `to_short`.
const SHORT_ONE = 0x8000u;

// What every particle stores. Most other things about it follow from its identity.
//
// This is its state at the end of the last step, or of its life. In analytic motion it is the
// state at its birth or at the last rebase, whichever is later.
struct ParticleCore {
    // From the instance's anchor, in the world's axes.
    position: vec3f,
    // The time of birth on the emitter's `Clock`, in whose units `lifetime` is too.
    born: u32,
    velocity: vec3f,
    lifetime: u32,
    // How far the last step moved it. A point of a beam has its place on that instead.
    moved: vec3f,
    // High half: a factor on its size, as a short float. Low half: the emitter's phase at birth.
    size_phase: u32,
}
const PARTICLE_CORE_WORDS = 3u;
fn pack_particle_core(value: ParticleCore) -> array<vec4u, 3> { return array(vec4u(stored_bits(value.position.x), stored_bits(value.position.y), stored_bits(value.position.z), value.born), vec4u(stored_bits(value.velocity.x), stored_bits(value.velocity.y), stored_bits(value.velocity.z), value.lifetime), vec4u(stored_bits(value.moved.x), stored_bits(value.moved.y), stored_bits(value.moved.z), value.size_phase)); }
fn unpack_particle_core(w0: vec4u, w1: vec4u, w2: vec4u) -> ParticleCore { return ParticleCore(bitcast<vec3f>(w0.xyz), w0.w, bitcast<vec3f>(w1.xyz), w1.w, bitcast<vec3f>(w2.xyz), w2.w); }

// A particle's place in its burst, which even sampling needs. Fractions have 32 bits.
struct BurstRank {
    // The fraction of the burst up to and including this particle.
    first: u32,
    // One over the size of the burst. It is `NEVER` in continuous emission.
    share: u32,
    // How many bursts came before.
    burst: u32,
}

// A particle's latest impact on a collider.
struct Impact {
    position: vec3f,
    age: u32,
    // The velocity just after the impact.
    rebound: vec3f,
    // The surface's normal: see `pack_normal`.
    normal: u32,
}
const IMPACT_WORDS = 2u;
fn pack_impact(value: Impact) -> array<vec4u, 2> { return array(vec4u(stored_bits(value.position.x), stored_bits(value.position.y), stored_bits(value.position.z), value.age), vec4u(stored_bits(value.rebound.x), stored_bits(value.rebound.y), stored_bits(value.rebound.z), value.normal)); }
fn unpack_impact(w0: vec4u, w1: vec4u) -> Impact { return Impact(bitcast<vec3f>(w0.xyz), w0.w, bitcast<vec3f>(w1.xyz), w1.w); }

// What colliders, kill volumes and attractors have done to a particle.
struct History {
    // The age at which it was killed. Its lifetime stays as it was, since curves run over that.
    death: u32,
    impacts: u32,
    // The factor by which it has shrunk near a goal, as a short float.
    shrink: u32,
    // The velocity at the start of the last impact's step, less the mean velocity from then
    // until the impact: see `pack_vector`.
    bend: u32,
}

// How fast a particle really moved at the start of the last step and at its end, whatever
// moved it. `ParticleCore::velocity` is only the part that forces act on.
struct Velocities {
    start: vec3f,
    end: vec3f,
}
const VELOCITIES_WORDS = 2u;
fn pack_velocities(value: Velocities) -> array<vec4u, 2> { return array(vec4u(stored_bits(value.start.x), stored_bits(value.start.y), stored_bits(value.start.z), stored_bits(value.end.x)), vec4u(stored_bits(value.end.y), stored_bits(value.end.z), 0u, 0u)); }
fn unpack_velocities(w0: vec4u, w1: vec4u) -> Velocities { return Velocities(bitcast<vec3f>(w0.xyz), bitcast<vec3f>(vec3u(w0.w, w1.x, w1.y))); }

// Where a particle has stuck to a collider.
struct Attachment {
    // In the space of the collider's instance.
    point: vec3f,
    // The low half of that instance's id, or `NEVER`.
    owner: u32,
}

// Who a particle is, where the GPU has chosen its slot or an ancestor's.
struct StoredId {
    // These two are those of its `ParticleId`.
    serial: u32,
    generation: u32,
    identity: u32,
    // The low half of the serial number of its parent's slot.
    parent: u32,
}

// How a particle's parent was turned and how large it was, when it last carried the particle.
struct Carrier {
    orientation: vec4f,
    roll: vec2f,
    // It is 0 until then.
    size: f32,
    // The factor on the particle's size, over the parent's size.
    share: f32,
}

// A particle as the kernels work on it. An attribute is stored only by emitters that use it,
// and has its default in all others.
struct ParticleState {
    // These are the fields of `ParticleCore`.
    position: vec3f, born: u32, velocity: vec3f, lifetime: u32, moved: vec3f, size_phase: u32,
    identity: u32,
    // A quaternion in the world's axes.
    orientation: vec4f,
    // Turns a second about its own axes, before the curves over life.
    spin: vec3f,
    // The cosine and sine of the angle that it is rolled by as a billboard. No such angle
    // follows from `orientation` without a jump somewhere.
    roll: vec2f,
    // A factor on its colour, as four short floats.
    tint: vec2u,
    rank: BurstRank,
    impact: Impact,
    history: History,
    // The metres that it has gone since its birth, before and after the last step.
    travelled: vec2f,
    velocities: Velocities,
    // The direction that it last moved in, or zero.
    heading: vec3f,
    // A quaternion whose Y follows its course without twisting. Spirals wind about that.
    course_axes: vec4f,
    attachment: Attachment,
    id: StoredId,
    carrier: Carrier,
    // The angles that are part of its orientation, in turns, and its instance's handedness.
    angles: vec4f,
    // The point of a path that it was last carried by.
    path_point: vec3f,
    // The attributes that an author has declared.
    authored_0: vec4f,
    authored_1: vec4f,
    authored_2: vec4f,
    // The stored results of expressions at the end of the last step, and at its start.
    latest_0: vec4f,
    latest_1: vec4f,
    earlier_0: vec4f,
    earlier_1: vec4f,
}
alias Attributes = u32;
override STORES_ORIENTATION: bool; fn stores_orientation(attributes: Attributes) -> bool { return STORES_ORIENTATION && (attributes & 0x1u) != 0u; }
override STORES_SPIN: bool; fn stores_spin(attributes: Attributes) -> bool { return STORES_SPIN && (attributes & 0x2u) != 0u; }
override STORES_ROLL: bool; fn stores_roll(attributes: Attributes) -> bool { return STORES_ROLL && (attributes & 0x4u) != 0u; }
override STORES_TINT: bool; fn stores_tint(attributes: Attributes) -> bool { return STORES_TINT && (attributes & 0x8u) != 0u; }
override STORES_RANK: bool; fn stores_rank(attributes: Attributes) -> bool { return STORES_RANK && (attributes & 0x10u) != 0u; }
override STORES_IMPACT: bool; fn stores_impact(attributes: Attributes) -> bool { return STORES_IMPACT && (attributes & 0x60u) != 0u; }
override STORES_HISTORY: bool; fn stores_history(attributes: Attributes) -> bool { return STORES_HISTORY && (attributes & 0x80u) != 0u; }
override STORES_TRAVELLED: bool; fn stores_travelled(attributes: Attributes) -> bool { return STORES_TRAVELLED && (attributes & 0x100u) != 0u; }
override STORES_VELOCITIES: bool; fn stores_velocities(attributes: Attributes) -> bool { return STORES_VELOCITIES && (attributes & 0x600u) != 0u; }
override STORES_HEADING: bool; fn stores_heading(attributes: Attributes) -> bool { return STORES_HEADING && (attributes & 0x800u) != 0u; }
override STORES_COURSE_AXES: bool; fn stores_course_axes(attributes: Attributes) -> bool { return STORES_COURSE_AXES && (attributes & 0x1000u) != 0u; }
override STORES_ATTACHMENT: bool; fn stores_attachment(attributes: Attributes) -> bool { return STORES_ATTACHMENT && (attributes & 0x2000u) != 0u; }
override STORES_ID: bool; fn stores_id(attributes: Attributes) -> bool { return STORES_ID && (attributes & 0x4000u) != 0u; }
override STORES_CARRIER: bool; fn stores_carrier(attributes: Attributes) -> bool { return STORES_CARRIER && (attributes & 0x18000u) != 0u; }
override STORES_ANGLES: bool; fn stores_angles(attributes: Attributes) -> bool { return STORES_ANGLES && (attributes & 0x20000u) != 0u; }
override STORES_PATH_POINT: bool; fn stores_path_point(attributes: Attributes) -> bool { return STORES_PATH_POINT && (attributes & 0x40000u) != 0u; }
override STORES_AUTHORED_0: bool; fn stores_authored_0(attributes: Attributes) -> bool { return STORES_AUTHORED_0 && (attributes & 0x80000u) != 0u; }
override STORES_AUTHORED_1: bool; fn stores_authored_1(attributes: Attributes) -> bool { return STORES_AUTHORED_1 && (attributes & 0x100000u) != 0u; }
override STORES_AUTHORED_2: bool; fn stores_authored_2(attributes: Attributes) -> bool { return STORES_AUTHORED_2 && (attributes & 0x200000u) != 0u; }
override STORES_LATEST_0: bool; fn stores_latest_0(attributes: Attributes) -> bool { return STORES_LATEST_0 && (attributes & 0x400000u) != 0u; }
override STORES_LATEST_1: bool; fn stores_latest_1(attributes: Attributes) -> bool { return STORES_LATEST_1 && (attributes & 0x800000u) != 0u; }
override STORES_EARLIER_0: bool; fn stores_earlier_0(attributes: Attributes) -> bool { return STORES_EARLIER_0 && (attributes & 0x1000000u) != 0u; }
override STORES_EARLIER_1: bool; fn stores_earlier_1(attributes: Attributes) -> bool { return STORES_EARLIER_1 && (attributes & 0x2000000u) != 0u; }
fn new_particle(core: ParticleCore, identity: u32) -> ParticleState { return ParticleState(core.position, core.born, core.velocity, core.lifetime, core.moved, core.size_phase, identity, vec4f(0.0, 0.0, 0.0, 1.0), vec3f(0.0, 0.0, 0.0), vec2f(1.0, 0.0), vec2u(0x80008000u, 0x80008000u), BurstRank(0xffffffffu, 0xffffffffu, 0x0u), Impact(vec3f(0.0, 0.0, 0.0), 0x0u, vec3f(0.0, 0.0, 0.0), 0x0u), History(0xffffffffu, 0x0u, 0x8000u, 0x0u), vec2f(0.0, 0.0), Velocities(vec3f(0.0, 0.0, 0.0), vec3f(0.0, 0.0, 0.0)), vec3f(0.0, 0.0, 0.0), vec4f(0.0, 0.0, 0.0, 1.0), Attachment(vec3f(0.0, 0.0, 0.0), 0xffffffffu), StoredId(0x0u, 0x0u, 0x0u, 0x0u), Carrier(vec4f(0.0, 0.0, 0.0, 0.0), vec2f(0.0, 0.0), 0.0, 0.0), vec4f(0.0, 0.0, 0.0, 1.0), vec3f(0.0, 0.0, 0.0), vec4f(0.0, 0.0, 0.0, 0.0), vec4f(0.0, 0.0, 0.0, 0.0), vec4f(0.0, 0.0, 0.0, 0.0), vec4f(0.0, 0.0, 0.0, 0.0), vec4f(0.0, 0.0, 0.0, 0.0), vec4f(0.0, 0.0, 0.0, 0.0), vec4f(0.0, 0.0, 0.0, 0.0)); }
fn core_of(particle: ParticleState) -> ParticleCore { return ParticleCore(particle.position, particle.born, particle.velocity, particle.lifetime, particle.moved, particle.size_phase); }
fn load_attributes(bare: ParticleState, entry: PageEntry, lane: u32) -> ParticleState {
    var particle = bare;
    if stores_orientation(entry.attributes) { let w0 = pool[attribute_address(entry, 0u, lane)]; particle.orientation = bitcast<vec4f>(w0.xyzw); }
    if stores_spin(entry.attributes) { let w0 = pool[attribute_address(entry, 1u, lane)]; particle.spin = bitcast<vec3f>(w0.xyz); }
    if stores_roll(entry.attributes) { let w0 = pool[attribute_address(entry, 2u, lane)]; particle.roll = bitcast<vec2f>(w0.xy); }
    if stores_tint(entry.attributes) { let w0 = pool[attribute_address(entry, 3u, lane)]; particle.tint = w0.xy; }
    if stores_rank(entry.attributes) { let w0 = pool[attribute_address(entry, 4u, lane)]; particle.rank = BurstRank(w0.x, w0.y, w0.z); }
    if stores_impact(entry.attributes) { let w0 = pool[attribute_address(entry, 5u, lane)]; let w1 = pool[attribute_address(entry, 6u, lane)]; particle.impact = Impact(bitcast<vec3f>(w0.xyz), w0.w, bitcast<vec3f>(w1.xyz), w1.w); }
    if stores_history(entry.attributes) { let w0 = pool[attribute_address(entry, 7u, lane)]; particle.history = History(w0.x, w0.y, w0.z, w0.w); }
    if stores_travelled(entry.attributes) { let w0 = pool[attribute_address(entry, 8u, lane)]; particle.travelled = bitcast<vec2f>(w0.xy); }
    if stores_velocities(entry.attributes) { let w0 = pool[attribute_address(entry, 9u, lane)]; let w1 = pool[attribute_address(entry, 10u, lane)]; particle.velocities = Velocities(bitcast<vec3f>(w0.xyz), bitcast<vec3f>(vec3u(w0.w, w1.x, w1.y))); }
    if stores_heading(entry.attributes) { let w0 = pool[attribute_address(entry, 11u, lane)]; particle.heading = bitcast<vec3f>(w0.xyz); }
    if stores_course_axes(entry.attributes) { let w0 = pool[attribute_address(entry, 12u, lane)]; particle.course_axes = bitcast<vec4f>(w0.xyzw); }
    if stores_attachment(entry.attributes) { let w0 = pool[attribute_address(entry, 13u, lane)]; particle.attachment = Attachment(bitcast<vec3f>(w0.xyz), w0.w); }
    if stores_id(entry.attributes) { let w0 = pool[attribute_address(entry, 14u, lane)]; particle.id = StoredId(w0.x, w0.y, w0.z, w0.w); }
    if stores_carrier(entry.attributes) { let w0 = pool[attribute_address(entry, 15u, lane)]; let w1 = pool[attribute_address(entry, 16u, lane)]; particle.carrier = Carrier(bitcast<vec4f>(w0.xyzw), bitcast<vec2f>(w1.xy), bitcast<f32>(w1.z), bitcast<f32>(w1.w)); }
    if stores_angles(entry.attributes) { let w0 = pool[attribute_address(entry, 17u, lane)]; particle.angles = bitcast<vec4f>(w0.xyzw); }
    if stores_path_point(entry.attributes) { let w0 = pool[attribute_address(entry, 18u, lane)]; particle.path_point = bitcast<vec3f>(w0.xyz); }
    if stores_authored_0(entry.attributes) { let w0 = pool[attribute_address(entry, 19u, lane)]; particle.authored_0 = bitcast<vec4f>(w0.xyzw); }
    if stores_authored_1(entry.attributes) { let w0 = pool[attribute_address(entry, 20u, lane)]; particle.authored_1 = bitcast<vec4f>(w0.xyzw); }
    if stores_authored_2(entry.attributes) { let w0 = pool[attribute_address(entry, 21u, lane)]; particle.authored_2 = bitcast<vec4f>(w0.xyzw); }
    if stores_latest_0(entry.attributes) { let w0 = pool[attribute_address(entry, 22u, lane)]; particle.latest_0 = bitcast<vec4f>(w0.xyzw); }
    if stores_latest_1(entry.attributes) { let w0 = pool[attribute_address(entry, 23u, lane)]; particle.latest_1 = bitcast<vec4f>(w0.xyzw); }
    if stores_earlier_0(entry.attributes) { let w0 = pool[attribute_address(entry, 24u, lane)]; particle.earlier_0 = bitcast<vec4f>(w0.xyzw); }
    if stores_earlier_1(entry.attributes) { let w0 = pool[attribute_address(entry, 25u, lane)]; particle.earlier_1 = bitcast<vec4f>(w0.xyzw); }
    return particle;
}
@if(step) fn store_attributes(before: ParticleState, particle: ParticleState, is_new: bool, entry: PageEntry, lane: u32) {
    if stores_orientation(entry.attributes) { let w = vec4u(stored_bits(particle.orientation.x), stored_bits(particle.orientation.y), stored_bits(particle.orientation.z), stored_bits(particle.orientation.w)); if is_new || any(w != vec4u(stored_bits(before.orientation.x), stored_bits(before.orientation.y), stored_bits(before.orientation.z), stored_bits(before.orientation.w))) { pool[attribute_address(entry, 0u, lane)] = w; } }
    if stores_spin(entry.attributes) { let w = vec4u(stored_bits(particle.spin.x), stored_bits(particle.spin.y), stored_bits(particle.spin.z), 0u); if is_new || any(w != vec4u(stored_bits(before.spin.x), stored_bits(before.spin.y), stored_bits(before.spin.z), 0u)) { pool[attribute_address(entry, 1u, lane)] = w; } }
    if stores_roll(entry.attributes) { let w = vec4u(stored_bits(particle.roll.x), stored_bits(particle.roll.y), 0u, 0u); if is_new || any(w != vec4u(stored_bits(before.roll.x), stored_bits(before.roll.y), 0u, 0u)) { pool[attribute_address(entry, 2u, lane)] = w; } }
    if stores_tint(entry.attributes) { let w = vec4u(particle.tint.x, particle.tint.y, 0u, 0u); if is_new || any(w != vec4u(before.tint.x, before.tint.y, 0u, 0u)) { pool[attribute_address(entry, 3u, lane)] = w; } }
    if stores_rank(entry.attributes) { let w = vec4u(particle.rank.first, particle.rank.share, particle.rank.burst, 0u); if is_new || any(w != vec4u(before.rank.first, before.rank.share, before.rank.burst, 0u)) { pool[attribute_address(entry, 4u, lane)] = w; } }
    if stores_impact(entry.attributes) { let w = vec4u(stored_bits(particle.impact.position.x), stored_bits(particle.impact.position.y), stored_bits(particle.impact.position.z), particle.impact.age); if is_new || any(w != vec4u(stored_bits(before.impact.position.x), stored_bits(before.impact.position.y), stored_bits(before.impact.position.z), before.impact.age)) { pool[attribute_address(entry, 5u, lane)] = w; } }
    if stores_impact(entry.attributes) { let w = vec4u(stored_bits(particle.impact.rebound.x), stored_bits(particle.impact.rebound.y), stored_bits(particle.impact.rebound.z), particle.impact.normal); if is_new || any(w != vec4u(stored_bits(before.impact.rebound.x), stored_bits(before.impact.rebound.y), stored_bits(before.impact.rebound.z), before.impact.normal)) { pool[attribute_address(entry, 6u, lane)] = w; } }
    if stores_history(entry.attributes) { let w = vec4u(particle.history.death, particle.history.impacts, particle.history.shrink, particle.history.bend); if is_new || any(w != vec4u(before.history.death, before.history.impacts, before.history.shrink, before.history.bend)) { pool[attribute_address(entry, 7u, lane)] = w; } }
    if stores_travelled(entry.attributes) { let w = vec4u(stored_bits(particle.travelled.x), stored_bits(particle.travelled.y), 0u, 0u); if is_new || any(w != vec4u(stored_bits(before.travelled.x), stored_bits(before.travelled.y), 0u, 0u)) { pool[attribute_address(entry, 8u, lane)] = w; } }
    if stores_velocities(entry.attributes) { let w = vec4u(stored_bits(particle.velocities.start.x), stored_bits(particle.velocities.start.y), stored_bits(particle.velocities.start.z), stored_bits(particle.velocities.end.x)); if is_new || any(w != vec4u(stored_bits(before.velocities.start.x), stored_bits(before.velocities.start.y), stored_bits(before.velocities.start.z), stored_bits(before.velocities.end.x))) { pool[attribute_address(entry, 9u, lane)] = w; } }
    if stores_velocities(entry.attributes) { let w = vec4u(stored_bits(particle.velocities.end.y), stored_bits(particle.velocities.end.z), 0u, 0u); if is_new || any(w != vec4u(stored_bits(before.velocities.end.y), stored_bits(before.velocities.end.z), 0u, 0u)) { pool[attribute_address(entry, 10u, lane)] = w; } }
    if stores_heading(entry.attributes) { let w = vec4u(stored_bits(particle.heading.x), stored_bits(particle.heading.y), stored_bits(particle.heading.z), 0u); if is_new || any(w != vec4u(stored_bits(before.heading.x), stored_bits(before.heading.y), stored_bits(before.heading.z), 0u)) { pool[attribute_address(entry, 11u, lane)] = w; } }
    if stores_course_axes(entry.attributes) { let w = vec4u(stored_bits(particle.course_axes.x), stored_bits(particle.course_axes.y), stored_bits(particle.course_axes.z), stored_bits(particle.course_axes.w)); if is_new || any(w != vec4u(stored_bits(before.course_axes.x), stored_bits(before.course_axes.y), stored_bits(before.course_axes.z), stored_bits(before.course_axes.w))) { pool[attribute_address(entry, 12u, lane)] = w; } }
    if stores_attachment(entry.attributes) { let w = vec4u(stored_bits(particle.attachment.point.x), stored_bits(particle.attachment.point.y), stored_bits(particle.attachment.point.z), particle.attachment.owner); if is_new || any(w != vec4u(stored_bits(before.attachment.point.x), stored_bits(before.attachment.point.y), stored_bits(before.attachment.point.z), before.attachment.owner)) { pool[attribute_address(entry, 13u, lane)] = w; } }
    if stores_id(entry.attributes) { let w = vec4u(particle.id.serial, particle.id.generation, particle.id.identity, particle.id.parent); if is_new || any(w != vec4u(before.id.serial, before.id.generation, before.id.identity, before.id.parent)) { pool[attribute_address(entry, 14u, lane)] = w; } }
    if stores_carrier(entry.attributes) { let w = vec4u(stored_bits(particle.carrier.orientation.x), stored_bits(particle.carrier.orientation.y), stored_bits(particle.carrier.orientation.z), stored_bits(particle.carrier.orientation.w)); if is_new || any(w != vec4u(stored_bits(before.carrier.orientation.x), stored_bits(before.carrier.orientation.y), stored_bits(before.carrier.orientation.z), stored_bits(before.carrier.orientation.w))) { pool[attribute_address(entry, 15u, lane)] = w; } }
    if stores_carrier(entry.attributes) { let w = vec4u(stored_bits(particle.carrier.roll.x), stored_bits(particle.carrier.roll.y), stored_bits(particle.carrier.size), stored_bits(particle.carrier.share)); if is_new || any(w != vec4u(stored_bits(before.carrier.roll.x), stored_bits(before.carrier.roll.y), stored_bits(before.carrier.size), stored_bits(before.carrier.share))) { pool[attribute_address(entry, 16u, lane)] = w; } }
    if stores_angles(entry.attributes) { let w = vec4u(stored_bits(particle.angles.x), stored_bits(particle.angles.y), stored_bits(particle.angles.z), stored_bits(particle.angles.w)); if is_new || any(w != vec4u(stored_bits(before.angles.x), stored_bits(before.angles.y), stored_bits(before.angles.z), stored_bits(before.angles.w))) { pool[attribute_address(entry, 17u, lane)] = w; } }
    if stores_path_point(entry.attributes) { let w = vec4u(stored_bits(particle.path_point.x), stored_bits(particle.path_point.y), stored_bits(particle.path_point.z), 0u); if is_new || any(w != vec4u(stored_bits(before.path_point.x), stored_bits(before.path_point.y), stored_bits(before.path_point.z), 0u)) { pool[attribute_address(entry, 18u, lane)] = w; } }
    if stores_authored_0(entry.attributes) { let w = vec4u(stored_bits(particle.authored_0.x), stored_bits(particle.authored_0.y), stored_bits(particle.authored_0.z), stored_bits(particle.authored_0.w)); if is_new || any(w != vec4u(stored_bits(before.authored_0.x), stored_bits(before.authored_0.y), stored_bits(before.authored_0.z), stored_bits(before.authored_0.w))) { pool[attribute_address(entry, 19u, lane)] = w; } }
    if stores_authored_1(entry.attributes) { let w = vec4u(stored_bits(particle.authored_1.x), stored_bits(particle.authored_1.y), stored_bits(particle.authored_1.z), stored_bits(particle.authored_1.w)); if is_new || any(w != vec4u(stored_bits(before.authored_1.x), stored_bits(before.authored_1.y), stored_bits(before.authored_1.z), stored_bits(before.authored_1.w))) { pool[attribute_address(entry, 20u, lane)] = w; } }
    if stores_authored_2(entry.attributes) { let w = vec4u(stored_bits(particle.authored_2.x), stored_bits(particle.authored_2.y), stored_bits(particle.authored_2.z), stored_bits(particle.authored_2.w)); if is_new || any(w != vec4u(stored_bits(before.authored_2.x), stored_bits(before.authored_2.y), stored_bits(before.authored_2.z), stored_bits(before.authored_2.w))) { pool[attribute_address(entry, 21u, lane)] = w; } }
    if stores_latest_0(entry.attributes) { let w = vec4u(stored_bits(particle.latest_0.x), stored_bits(particle.latest_0.y), stored_bits(particle.latest_0.z), stored_bits(particle.latest_0.w)); if is_new || any(w != vec4u(stored_bits(before.latest_0.x), stored_bits(before.latest_0.y), stored_bits(before.latest_0.z), stored_bits(before.latest_0.w))) { pool[attribute_address(entry, 22u, lane)] = w; } }
    if stores_latest_1(entry.attributes) { let w = vec4u(stored_bits(particle.latest_1.x), stored_bits(particle.latest_1.y), stored_bits(particle.latest_1.z), stored_bits(particle.latest_1.w)); if is_new || any(w != vec4u(stored_bits(before.latest_1.x), stored_bits(before.latest_1.y), stored_bits(before.latest_1.z), stored_bits(before.latest_1.w))) { pool[attribute_address(entry, 23u, lane)] = w; } }
    if stores_earlier_0(entry.attributes) { let w = vec4u(stored_bits(particle.earlier_0.x), stored_bits(particle.earlier_0.y), stored_bits(particle.earlier_0.z), stored_bits(particle.earlier_0.w)); if is_new || any(w != vec4u(stored_bits(before.earlier_0.x), stored_bits(before.earlier_0.y), stored_bits(before.earlier_0.z), stored_bits(before.earlier_0.w))) { pool[attribute_address(entry, 24u, lane)] = w; } }
    if stores_earlier_1(entry.attributes) { let w = vec4u(stored_bits(particle.earlier_1.x), stored_bits(particle.earlier_1.y), stored_bits(particle.earlier_1.z), stored_bits(particle.earlier_1.w)); if is_new || any(w != vec4u(stored_bits(before.earlier_1.x), stored_bits(before.earlier_1.y), stored_bits(before.earlier_1.z), stored_bits(before.earlier_1.w))) { pool[attribute_address(entry, 25u, lane)] = w; } }
}
