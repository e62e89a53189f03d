// What the kernels of a step have bound besides their own table, and how they write to the pool.

@group(0) @binding(0) var<uniform> dispatch: Dispatch;
@group(0) @binding(4) var<storage, read_write> pool: array<vec4u>;
// Vector fields, grids and the sites of meshes.
@group(0) @binding(6) var<storage> cells: array<vec4f>;
// What only some jobs and batches have: see `src/scene/notes.rs`.
@group(0) @binding(7) var<storage> notes: array<vec4u>;

fn note_affine(at: u32) -> Affine {
    return Affine(floats(notes[at]).xyz, floats(notes[at + 1u]).xyz, floats(notes[at + 2u]).xyz, floats(notes[at + 3u]).xyz);
}

fn word_of(vector: vec3f, last: u32) -> vec4u {
    return vec4u(bitcast<vec3u>(vector), last);
}

fn store_mote(entry: PageEntry, lane: u32, mote: Mote) {
    var at = record_at(entry.page, lane);
    pool[at] = word_of(mote.particle.position, mote.particle.born);
    pool[at + 1u] = word_of(mote.particle.velocity, mote.particle.lifetime);
    pool[at + 2u] = word_of(mote.particle.moved, mote.particle.birth);

    if has(FEATURE_EXTRA) && entry.extra != NO_PAGE {
        let extra = mote.extra;
        at = record_at(entry.extra, lane);
        pool[at] = bitcast<vec4u>(extra.orientation);
        pool[at + 1u] = word_of(extra.spin, extra.red_green);
        pool[at + 2u] = vec4u(extra.rank.first, extra.rank.share, extra.rank.burst, extra.blue_alpha);
    }
    if has(FEATURE_HISTORY) && entry.history != NO_PAGE {
        let history = mote.history;
        at = record_at(entry.history, lane);
        pool[at] = word_of(history.impact, history.impact_age);
        pool[at + 1u] = word_of(history.rebound, history.normal);
        pool[at + 2u] = vec4u(bitcast<vec2u>(history.travelled), history.death, history.shrink_impacts);
    }
}
