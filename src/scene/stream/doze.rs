//! Planning a sparse stream's births many steps ahead, so that an instance to which nothing happens
//! costs the host next to nothing. Its particles wait in their slots for their birth times.

use super::{Commons, Step, Stream};
use crate::scene::pool::Pool;
use crate::scene::schedule::{Drive, Happening, Schedule};

/// More would be in the way of culling, which visits them before they are born.
const MOST_BIRTHS_AHEAD: f64 = 32.0;

/// Where a stream was when it began to doze.
#[derive(Clone)]
pub(super) struct Bookmark {
    schedule: Schedule,
    serial: u64,
}

impl Stream {
    /// Whether the time `ticks` holds nothing for it but a few evenly spaced births.
    pub fn can_doze(&self, (from, until): (i64, i64), multiplier: f32) -> bool {
        let births = self.program.timing.mean_rate()
            * f64::from(multiplier)
            * crate::program::to_seconds(until - from);
        let dies_out = !self.schedule.is_active() && self.ring.is_over_by(until);
        self.program.can_doze
            && !self.is_retired
            && !dies_out
            && self.schedule.is_uneventful_until(until)
            && (births <= MOST_BIRTHS_AHEAD || !self.schedule.is_running())
    }

    /// Plans the births after `step`, up to the tick `until`.
    pub fn doze(&mut self, step: &Step, until: i64, commons: &mut Commons) {
        if self.schedule.is_running() {
            let bookmark =
                Bookmark { schedule: self.schedule.clone(), serial: self.ring.stored().end };
            match &mut self.bookmark {
                Some(old) => **old = bookmark,
                none => *none = Some(Box::new(bookmark)),
            }
            self.emit(step, (step.ticks.1, until), None, commons);
        }
    }

    /// Takes back the births after the tick `now`, of a doze that began at `since`.
    pub fn wake(&mut self, (since, now): (i64, i64), multiplier: f32, pool: &mut Pool) {
        let Some(bookmark) = self.bookmark.take().filter(|_| self.schedule.is_running()) else {
            return;
        };
        let (program, mut kept) = (&self.program, None);
        self.schedule = bookmark.schedule;
        let drive = Drive { multiplier: multiplier.into(), speed: 0.0 };
        self.schedule.advance(&program.timing, (since, now), drive, |what| {
            if let Happening::Births(births) = what {
                kept = Some((
                    births.count,
                    births.tick_of(births.count - 1) + program.lifetimes.longest,
                ));
            }
        });
        self.ring.take_back(bookmark.serial, kept, pool);
    }
}
