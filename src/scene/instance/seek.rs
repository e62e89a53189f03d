//! Jumping to a time without taking the steps that leave no trace.

use super::Instance;
use crate::scene::pool::Pool;

impl Instance {
    /// How many steps from the start of a fresh instance leave nothing that is alive at `clock`,
    /// and how many there are after those.
    fn steps_to_reach(&self, clock: i64) -> (i64, i64) {
        let step = i64::from(self.step_ticks);
        let programs = self.streams.iter().map(|stream| &stream.program);
        let lives =
            programs.map(|program| if program.has_memory() { clock } else { program.horizon });
        let skipped = ((clock - lives.max().unwrap_or(0)) / step - 1).max(0);
        (skipped, clock / step + 2 - skipped)
    }

    /// For a fresh instance: about how many bytes of plan, and rounds of skipping, `clock` takes.
    pub fn cost_of_seeking(&self, clock: i64, budget_pages: u64) -> (u64, i64) {
        const BYTES_PER_STREAM: u64 = 700;
        const BYTES_PER_PAGE: u64 = 16;
        let (skipped, played) = self.steps_to_reach(clock);
        let per_step = self.streams.len() as u64 * BYTES_PER_STREAM
            + self.expected_pages().min(budget_pages) * BYTES_PER_PAGE;
        let ticks = skipped * i64::from(self.step_ticks);
        let skipping =
            self.streams.iter().map(|stream| stream.cost_of_skipping(ticks, self.step_ticks));
        (per_step.saturating_mul(played as u64), skipping.sum())
    }

    /// Sets the clock of a fresh instance. The steps that matter follow, as it is now behind.
    pub fn seek(&mut self, clock: i64, pool: &mut Pool) {
        let (skipped, _) = self.steps_to_reach(clock);
        let until = self.stepped_to + skipped * i64::from(self.step_ticks);
        for stream in &mut self.streams {
            stream.skip((self.stepped_to, until), self.step_ticks, self.controls.rate, pool);
        }
        (self.stepped_to, self.step_index) = (until, skipped as u32);
        (self.clock, self.quiet_until) = (clock, clock);
        self.motion.begin_frame(clock);
    }
}
