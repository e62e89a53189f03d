//! Jumping to a time without taking the steps that leave no trace.

use super::Instance;
use crate::scene::Pool;

impl Instance {
    /// How many steps from the start of a fresh instance leave nothing that is alive at `clock`,
    /// and how many there are after those.
    fn steps_to_reach(&self, clock: i64) -> (i64, i64) {
        let step = i64::from(self.step_ticks);
        let programs = self.emitters.iter().map(|emitter| &emitter.program);
        let lives = programs.map(|it| if it.has_memory() { clock } else { it.horizon });
        let skipped = ((clock - lives.max().unwrap_or(0)) / step - 1).max(0);
        (skipped, clock / step + 2 - skipped)
    }

    /// About how many bytes of plan and iterations of skipping a fresh instance needs for `clock`.
    pub fn cost_of_seeking(&self, clock: i64, budget_pages: u64) -> (u64, i64) {
        const BYTES_PER_EMITTER: u64 = 700;
        const BYTES_PER_PAGE: u64 = 16;
        let (skipped, played) = self.steps_to_reach(clock);
        let per_step = self.emitters.len() as u64 * BYTES_PER_EMITTER
            + self.expected_pages().min(budget_pages) * BYTES_PER_PAGE;
        let ticks = skipped * i64::from(self.step_ticks);
        let iterations = self.emitters.iter().map(|it| it.cost_of_skipping(ticks, self.step_ticks));
        (per_step.saturating_mul(played as u64), iterations.sum())
    }

    /// Sets the clock of a fresh instance. The steps that matter follow, as it is now behind.
    pub fn seek(&mut self, clock: i64, pool: &mut Pool) {
        let (skipped, _) = self.steps_to_reach(clock);
        let until = self.stepped_to + skipped * i64::from(self.step_ticks);
        for emitter in &mut self.emitters {
            emitter.skip(self.stepped_to..until, self.step_ticks, self.controls.rate, pool);
        }
        (self.stepped_to, self.step_index) = (until, skipped as u32);
        (self.clock, self.quiet_until) = (clock, clock);
        self.motion.begin_frame(clock);
    }
}
