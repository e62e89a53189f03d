//! Where an emitter's ribbon is broken.

use std::ops::Range;

use super::EmitterInstance;
use crate::shared::*;

impl EmitterInstance {
    /// Makes the next particle begin a new ribbon.
    pub fn break_ribbon(&mut self) {
        self.break_ribbon_at(self.ring.stored().end);
    }

    pub(super) fn break_ribbon_at(&mut self, serial: u64) {
        if self.program.style.has(MaterialFlags::RIBBON) && self.breaks.back() != Some(&serial) {
            let first = self.ring.stored().start;
            self.breaks.drain(..self.breaks.partition_point(|&earlier| earlier <= first));
            self.breaks.push_back(serial);
        }
    }

    /// The runs of serial numbers that are joined, each with whether more are still to join it.
    pub fn ribbons(&self) -> impl Iterator<Item = (Range<u64>, bool)> {
        let Range { mut start, end } = self.ring.stored();
        let breaks = self.breaks.iter().map(move |&serial| (serial.min(end), false));
        let ends = breaks.chain([(end, self.schedule.is_running())]);
        let ribbons = ends.map(move |(end, is_open)| {
            let ribbon = start..end;
            start = start.max(end);
            (ribbon, is_open)
        });
        ribbons.filter(|(ribbon, _)| !ribbon.is_empty())
    }
}
