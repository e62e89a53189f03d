// Gives each slot the key that decides equal depths: its job, then its birth.
//
// The sort is stable, so the order of slots is enough unless a sub-emitter's are among them. Those
// go by parent and wrap around, so the view is then sorted by these keys first.

import package::shared::material::{ROLE_FACES, has_trail};
import package::shared::particle::PAGE_SIZE;
import package::shared::view::{KEY_NOT_DRAWN, load_tie_range};
import package::common::bindings::emitter_params;
import package::common::pages::{Invocation, entry_count, group_index};
import package::view::bindings::keys;
import package::view::present::{draw_jobs, listed_slot};
import package::view::ribbon::particle_at;

var<storage, read_write> tie_keys: array<u32>;

fn tie_key(job_index: u32, offset: u32) -> u32 {
    let job = &draw_jobs[job_index];
    let range = load_tie_range(job.ties);
    if range.first == range.last {
        return range.first;
    }
    // Each trail is drawn whole, in the order of the particles.
    let is_trail = has_trail(emitter_params[job.emitter.row].material.flags);
    var owner_job = select(job_index, job.parent, is_trail);
    var owner = select(offset, job.first_parent + (job.first_in_group + offset) / max(job.slots_per_parent, 1u), is_trail);
    if job.role == ROLE_FACES {
        owner_job = job.parent;
        owner = job.first_parent + offset / emitter_params[job.emitter.row].render.faces;
    }
    // The birth is rounded and not the age, so that the order stays the same from frame to frame.
    let born = (particle_at(owner_job, owner).born >> range.shift) << range.shift;
    return range.last - min((draw_jobs[owner_job].emitter.clock.now - born) >> range.shift, range.last - range.first);
}

@compute @workgroup_size(PAGE_SIZE)
fn write_tie_keys(invocation: Invocation) {
    let index = group_index(invocation);
    if index >= entry_count() {
        return;
    }
    let slot = index * PAGE_SIZE + invocation.lane;
    var key = KEY_NOT_DRAWN;
    if keys[slot] != KEY_NOT_DRAWN {
        let listed = listed_slot(index, invocation.lane);
        key = tie_key(listed.entry.job, listed.offset);
    }
    tie_keys[slot] = key;
}
