//! The twin of `spawn/slots.wesl`.

use crate::reference::common::particle::{Pool, pool_address};
use crate::reference::update::job::{Job, Visit};
use crate::shared::*;

impl Job<'_> {
    pub fn vacate(&self, pool: &mut Pool, here: Visit) {
        self.store_particle(pool, here, ParticleState::vacant(self.emitter));
    }

    fn page_at(&self, pages: u32, index: u32) -> u32 {
        self.steps.data.words()[(pages + index / 4) as usize][index as usize % 4]
    }

    pub fn unfold(&self, pool: &mut Pool, Visit { entry, offset }: Visit) {
        for column in 0..PAGE_COLUMNS + entry.attributes.bits().count_ones() {
            let (index, column) = (column / PAGE_COLUMNS, column % PAGE_COLUMNS);
            let page = index
                .checked_sub(1)
                .map_or(entry.page, |it| self.page_at(entry.attribute_pages, it));
            let word = pool[pool_address(self.page_at(self.job.data, index), column, offset)];
            pool[pool_address(page, column, offset)] = word;
        }
    }
}
