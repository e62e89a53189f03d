// Where a texture that goes with the particles is at each point of a ribbon.

import package::shared::emitter::ON_LIFE;
import package::shared::particle::{NEVER, BurstRank};
import package::common::bindings::emitter_params;
import package::common::value::round_robin;
import package::view::present::draw_jobs;
import package::view::ribbon::Ribbon;

// Texture coordinates are kept below this even number, so that floats hold their fractions.
const TEXTURE_LAP = 256.0;

// The number of a point in its ribbon. Slots that a parent uses over and over don't tell.
fn number_of(ribbon: Ribbon, offset: u32, rank: BurstRank) -> u32 {
    let job = &draw_jobs[ribbon.job];
    if job.slots_per_parent == 0u {
        return job.emitter.slots.first_serial + offset;
    }
    if emitter_params[job.emitter.row].schedule.trigger != ON_LIFE {
        return offset - ribbon.begin;
    }
    return round_robin(rank, NEVER) + select(rank.burst * (NEVER / max(rank.share, 1u)), 0u, rank.share == NEVER);
}

// The number times `repeats`, less whole laps. In fixed point it goes on without a seam for ever.
fn texture_phase(number: u32, repeats: f32) -> f32 {
    let stride = u32(fract(abs(repeats) / TEXTURE_LAP) * 4294967296.0);
    return f32((number * stride) >> 8u) * (TEXTURE_LAP / 16777216.0) * sign(repeats);
}
