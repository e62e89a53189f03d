// Generated from `src/shared/layout/readback.rs` by `tools/generate`.
import package::common::packing::{stored_bits};

// A step's scratch begins with the number of reports, and has the reports from `FIRST_REPORT`.
const REPORT_COLLISION = 1u;
const REPORT_DEATH = 2u;
const MAX_REPORTS = 4096u;
const FIRST_REPORT = 4u;
const REPORTS_END = 0xc004u;

// The scratch ends with these words for each job, from the end backwards.
// Particles that made way or were turned away, and those that found no slot.
const FOUND_REPLACED = 0u;
const FOUND_UNPLACED = 1u;
// The offset of the next free slot, and the inverted offset of the first that is needed.
const FOUND_CURSOR = 2u;
const FOUND_OLDEST = 3u;
const FOUND_WORDS = 4u;

// A particle's collision or death.
struct Report {
    position: vec3f,
    job: u32,
    velocity: vec3f,
    // This and `generation` are what `name_of` gives.
    serial: u32,
    kind: u32,
    // How many age units before the end of the step it happened.
    lag: u32,
    generation: u32,
    normal: u32,
}
const REPORT_WORDS = 3u;
fn pack_report(value: Report) -> array<vec4u, 3> { return array(vec4u(stored_bits(value.position.x), stored_bits(value.position.y), stored_bits(value.position.z), value.job), vec4u(stored_bits(value.velocity.x), stored_bits(value.velocity.y), stored_bits(value.velocity.z), value.serial), vec4u(value.kind, value.lag, value.generation, value.normal)); }
fn unpack_report(w0: vec4u, w1: vec4u, w2: vec4u) -> Report { return Report(bitcast<vec3f>(w0.xyz), w0.w, bitcast<vec3f>(w1.xyz), w1.w, w2.x, w2.y, w2.z, w2.w); }

// An instance's live particles. The corners of their box are kept as integers that order as
// their floats do, with the least inverted, so that a cleared buffer is an empty box.
struct InstanceStats {
    alive: atomic<u32>,
    least: array<atomic<u32>, 3>,
    greatest: array<atomic<u32>, 3>,
}

// One slot as it is shown, for tools and tests.
struct Inspection {
    position: vec3f,
    // `NEVER` if the slot holds no live particle.
    age: u32,
    velocity: vec3f,
    size: f32,
    color: vec4f,
    orientation: vec4f,
}

// A particle in the host's buffer, which has one word with the count before them.
struct ExportedParticle {
    position: vec3f,
    age: f32,
    velocity: vec3f,
    lifetime: f32,
    color: vec4f,
    orientation: vec4f,
    size: f32,
    seed: u32,
    attributes: array<vec4f, 3>,
}

// A particle in the host's list of lights, which has one word with the count before them.
struct ListedLight {
    position: vec3f,
    radius: f32,
    color: vec3f,
}
