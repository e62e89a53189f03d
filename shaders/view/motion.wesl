// Works out how far each particle that is drawn has moved since the last frame. A primitive has no room for that.

import package::shared::material::ROLE_FACES;
import package::shared::particle::PAGE_SIZE;
import package::shared::view::{KEY_NOT_DRAWN, load_frame_motion};
import package::common::bindings::emitter_params;
import package::common::math::transform_point;
import package::common::pages::{Invocation, entry_count, group_index, page_entry};
import package::view::bindings::{keys, view};
import package::view::present::{ListedSlot, draw_jobs, listed_slot, present_in};

var<storage, read_write> motions: array<vec4f>;

@compute @workgroup_size(PAGE_SIZE)
fn measure_motion(invocation: Invocation) {
    let index = group_index(invocation);
    let listed = index * PAGE_SIZE + invocation.lane;
    if index >= entry_count() || keys[listed] == KEY_NOT_DRAWN {
        return;
    }
    var slot = listed_slot(index, invocation.lane);
    let own = &draw_jobs[slot.entry.job];
    if own.role == ROLE_FACES {
        let owner = own.first_parent + slot.offset / emitter_params[own.emitter.row].render.faces;
        slot = ListedSlot(page_entry(draw_jobs[own.parent].emitter.slots.first_entry + owner / PAGE_SIZE), owner);
    }
    let job = &draw_jobs[slot.entry.job];
    let shown = present_in(slot.entry.job, slot.entry, slot.offset);
    let frame = load_frame_motion(job.motion);
    let before = transform_point(frame.back, shown.position - shown.velocity * frame.seconds);
    motions[listed] = vec4f(view.to_view * (shown.position - before), 0.0);
}
