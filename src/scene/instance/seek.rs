//! What it costs to jump to a time.

use super::Instance;

impl Instance {
    /// How many steps from the start of a fresh instance leave nothing that is alive at `clock`,
    /// and how many there are after those.
    fn steps_to_reach(&self, clock: i64) -> (i64, i64) {
        let step = i64::from(self.step_ticks);
        let horizon = if self.program.has_memory { clock } else { self.program.horizon };
        let skipped = ((clock - horizon) / step - 1).max(0);
        (skipped, clock / step + 2 - skipped)
    }

    /// About how many bytes of plan and iterations of skipping a fresh instance needs for `clock`.
    pub fn cost_of_seeking(&self, clock: i64, budget_pages: u64) -> (u64, i64) {
        const BYTES_PER_EMITTER: u64 = 700;
        const BYTES_PER_PAGE: u64 = 16;
        let (skipped, played) = self.steps_to_reach(clock);
        let per_step = self.emitters.len() as u64 * BYTES_PER_EMITTER
            + self
                .emitters
                .iter()
                .map(|it| it.worst_pages())
                .fold(0, u64::saturating_add)
                .min(budget_pages)
                * BYTES_PER_PAGE;
        let ticks = skipped * i64::from(self.step_ticks);
        let iterations = self.emitters.iter().map(|it| it.cost_of_skipping(ticks, self.step_ticks));
        (per_step.saturating_mul(played as u64), iterations.sum())
    }

    /// Sets the clock of a fresh instance. The steps that matter follow, as it is now behind.
    pub fn seek(&mut self, clock: i64) {
        (self.clock, self.quiet_until) = (clock, clock);
        self.motion.begin_frame(clock);
    }
}
