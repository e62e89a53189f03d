//! Where pages come from: the pool, and once the budget is spent, instances of lower priority.

use super::{Instance, Losses, Pool};

/// The other instances, which a step may take pages from. Those of lower priority step later in
/// each round, so no kernel is yet to read what they give up.
pub(crate) struct Donors<'a> {
    pub instances: [&'a mut [Instance]; 2],
    /// The priority of the instance that is stepping.
    pub priority: i32,
}

pub(crate) struct Supply<'a, 'b> {
    pub pool: &'a mut Pool,
    pub donors: &'a mut Donors<'b>,
    /// No instance below this priority has pages, which spares looking through them all.
    pub lowest_priority: &'a mut i32,
    pub losses: &'a mut Losses,
}

impl Supply<'_, '_> {
    /// Returns how many of `count` pages can be taken.
    pub fn make_room(&mut self, count: u64) -> u64 {
        let priority = self.donors.priority;
        while self.pool.spare() < count && *self.lowest_priority < priority {
            let others =
                self.donors.instances.iter_mut().flat_map(|instances| instances.iter_mut());
            let donors = others.filter(|it| it.controls.priority < priority && it.page_count() > 0);
            let Some(donor) = donors.min_by_key(|it| (it.controls.priority, !it.is_asleep()))
            else {
                *self.lowest_priority = priority;
                break;
            };
            while self.pool.spare() < count && donor.page_count() > 0 {
                let largest = donor.emitters.iter_mut().max_by_key(|it| it.ring.page_count());
                let evicted = largest.map_or(0, |emitter| emitter.ring.shed(self.pool));
                donor.losses.evicted += evicted;
                self.losses.evicted += evicted;
            }
        }
        self.pool.make_room(count)
    }
}
