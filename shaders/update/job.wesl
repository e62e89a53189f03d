// The job of an invocation in a step, and the spaces that it works in.

import package::shared::readback::FOUND_WORDS;
import package::shared::step::{SOURCE_WORDS, STEP_JOB_WORDS, Dispatch, EffectSpace, EmitterState, PageEntry, Source,
    StepJob, load_effect_space, load_sections, load_source, load_step_job};
import package::common::math::transform_vector;
import package::common::pages::{Invocation, begin_exact_arithmetic, group_index, is_in_use, page_entry, slot_offset};

var<uniform> dispatch: Dispatch;
// The reports for the host come first, then what each job has reserved. The findings are at the end.
var<storage, read_write> scratch: array<atomic<u32>>;

// The invocation's job, which `visit` sets.
var<private> job: StepJob;

fn job_at(index: u32) -> StepJob {
    return load_step_job(load_sections(0u).jobs + index * STEP_JOB_WORDS);
}

// Where one of a job's findings is in the scratch. `word` is one of `FOUND_`.
fn finding(job_index: u32, word: u32) -> u32 {
    return arrayLength(&scratch) - 1u - job_index * FOUND_WORDS - word;
}

fn has_baton() -> bool {
    return load_sections(0u).has_baton != 0u;
}

struct Visit {
    // Whether the invocation has a slot that is in use.
    is_active: bool,
    entry: PageEntry,
    offset: u32,
}

// Finds the invocation's slot among the pages that its dispatch lists.
fn visit(invocation: Invocation) -> Visit {
    begin_exact_arithmetic();
    let index = group_index(invocation);
    let entry = page_entry(dispatch.first + min(index, dispatch.count - 1u));
    job = job_at(entry.job);
    let offset = slot_offset(job.emitter.slots, index, invocation.lane);
    return Visit(has_baton() && index < dispatch.count && is_in_use(job.emitter.slots, offset), entry, offset);
}

fn effect_space() -> EffectSpace {
    return load_effect_space(job.data);
}

// Another instance's zones or obstacles, measured from this job's anchor.
fn source_at(index: u32) -> Source {
    var source = load_source(dispatch.first_source + index * SOURCE_WORDS);
    // Each anchor is the sum of two floats, since both may be far from the origin yet close.
    let high = source.anchor_high - job.anchor_high;
    let offset = high + source.anchor_low - job.anchor_low;
    source.space.to_world.origin += offset;
    source.space.to_effect.origin -= transform_vector(source.space.to_effect, offset);
    source.space.was_to_effect.origin -= transform_vector(source.space.was_to_effect, offset);
    return source;
}

fn step_seconds_of(emitter: EmitterState) -> f32 {
    return f32(emitter.clock.step) * emitter.clock.unit_seconds;
}
