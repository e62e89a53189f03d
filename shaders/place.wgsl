// Where an instance is during a step: the job's own, or that of another with obstacles or zones.

struct Place {
    // Between the effect's space and the anchor's, at the end of the step.
    to_world: Affine,
    to_effect: Affine,
    // At its start.
    was_to_effect: Affine,
}

const PLACE_NOTES = 12u;
const SOURCE_NOTES = 15u;

fn note_place(at: u32) -> Place {
    return Place(note_affine(at), note_affine(at + 4u), note_affine(at + 8u));
}

// An emitter with zones, or an effect's scenery.
struct Source {
    place: Place,
    row: u32,
    phase: f32,
    owner: u32,
    is_scenery: bool,
}

fn source_at(job_index: u32, index: u32) -> Source {
    let job = &jobs[job_index];
    let at = dispatch.first_source + index * SOURCE_NOTES;
    var place = note_place(at);
    // Each anchor is in two parts, since they may be far from the origin and near each other.
    let high = floats(notes[at + PLACE_NOTES + 1u]).xyz - job.anchor_high;
    let offset = high + floats(notes[at + PLACE_NOTES + 2u]).xyz - job.anchor_low;
    place.to_world.origin += offset;
    place.to_effect.origin -= transform_vector(place.to_effect, offset);
    place.was_to_effect.origin -= transform_vector(place.was_to_effect, offset);
    let head = notes[at + PLACE_NOTES];
    return Source(place, head.x, floats(head).y, head.z, head.w != 0u);
}

// A vector along the world's, the effect's or the particle's axes, in the anchor's space.
fn in_world(job_index: u32, orientation: vec4f, axes: u32, v: vec3f) -> vec3f {
    if axes == AXES_EFFECT {
        return transform_vector(note_affine(jobs[job_index].notes), v);
    }
    return select(v, rotate(orientation, v), axes == AXES_PARTICLE);
}
