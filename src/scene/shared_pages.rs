//! The pages of a view that the instances of a small effect share, so that ten thousand instances of
//! one particle cost about what one instance of ten thousand does.

use super::DrawList;
use crate::shared::*;

#[derive(Clone, Default)]
pub(crate) struct SharedPages {
    /// For a row and a role: the entry of the page that is being filled, and how many lanes it has.
    open: Vec<((u32, u32), usize, u32)>,
    pub has_sprites: bool,
    /// The material flags of those that have primitives, if any do.
    pub primitive_flags: Option<MaterialFlags>,
    /// Whether a job has gone into a page before that of an earlier job.
    pub is_reordered: bool,
}

impl DrawList {
    /// Moves the last job's few slots into a page with those of other jobs of that row and role.
    pub fn share_last_job(&mut self, kind: (u32, u32)) {
        let Self { entries, data, jobs, shared, .. } = self;
        let job = jobs.len() as u32 - 1;
        let slots = &mut jobs[job as usize].emitter.slots;
        let own = [slots.begin, slots.end - 1]
            .map(|offset| entries[(slots.first_entry + offset / PAGE_SIZE) as usize]);
        entries.truncate(slots.first_entry as usize);
        let lane = |offset: u32| {
            let PageEntry { page, attribute_pages, .. } = own[usize::from(offset >= PAGE_SIZE)];
            SharedLane { page, job, offset, attribute_pages }
        };

        let count = slots.end - slots.begin;
        shared.open.retain(|&(other, _, taken)| other != kind || taken + count <= PAGE_SIZE);
        let at = shared.open.iter().position(|&(other, ..)| other == kind).unwrap_or_else(|| {
            let unused = SharedLane { offset: slots.end, ..lane(slots.begin) };
            let lanes = data.extend(&[unused; PAGE_SIZE as usize]);
            entries.push(PageEntry { page: NEVER, job, attribute_pages: lanes, ..own[0] });
            shared.open.push((kind, entries.len() - 1, 0));
            shared.open.len() - 1
        });
        let (_, entry, taken) = &mut shared.open[at];
        for (offset, index) in (slots.begin..slots.end).zip(*taken..) {
            data.set(entries[*entry].attribute_pages + index, lane(offset));
        }
        (slots.first_entry, *taken) = (*entry as u32, *taken + count);
        shared.is_reordered |= *entry + 1 < entries.len();
        shared.has_sprites |= kind.1 == ROLE_SPRITE;
    }
}
