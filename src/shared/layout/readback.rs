//! What the GPU writes for the host to read.

use super::*;

layouts! {
    /// A step's scratch begins with the number of reports, and has the reports from `FIRST_REPORT`.
    const {
        REPORT_COLLISION = 1,
        REPORT_DEATH = 2,
        MAX_REPORTS = 4096,
        FIRST_REPORT = 4,
        REPORTS_END = FIRST_REPORT + MAX_REPORTS * 4 * word_count::<Report>(),
    }

    /// The scratch ends with these words for each job, from the end backwards.
    const {
        /// Particles that made way or were turned away, and those that found no slot.
        FOUND_REPLACED = 0,
        FOUND_UNPLACED = 1,
        /// The offset of the next free slot, and the inverted offset of the first that is needed.
        FOUND_CURSOR = 2,
        FOUND_OLDEST = 3,
        FOUND_WORDS = 4,
    }

    /// A particle's collision or death.
    struct Report packed {
        position: Vec3,
        job: u32,
        velocity: Vec3,
        /// This and `generation` are what `name_of` gives.
        serial: u32,
        kind: u32,
        /// How many age units before the end of the step it happened.
        lag: u32,
        generation: u32,
        normal: u32,
    }

    /// An instance's live particles. The corners of their box are kept as integers that order as
    /// their floats do, with the least inverted, so that a cleared buffer is an empty box.
    struct InstanceStats {
        alive: u32 as AtomicU32,
        least: [u32; 3] as [AtomicU32; 3],
        greatest: [u32; 3] as [AtomicU32; 3],
    }

    /// One slot as it is shown, for tools and tests.
    struct Inspection {
        position: Vec3,
        /// `NEVER` if the slot holds no live particle.
        age: u32,
        velocity: Vec3,
        size: f32,
        color: Vec4,
        orientation: Vec4,
    }

    /// A particle in the host's buffer, which has one word with the count before them.
    struct ExportedParticle {
        position: Vec3,
        age: f32,
        velocity: Vec3,
        lifetime: f32,
        color: Vec4,
        orientation: Vec4,
        size: f32,
        seed: u32,
        _padding: [u32; 2],
        attributes: [Vec4; 3],
    }

    /// A particle in the host's list of lights, which has one word with the count before them.
    struct ListedLight {
        position: Vec3,
        radius: f32,
        color: Vec3,
        _padding: u32,
    }
}
