//! When an instance sleeps, and how early it wakes.

use super::Instance;

/// An instance sleeps once no view has seen it and nobody has touched it for this many updates.
const PATIENCE: u64 = 15;

/// An instance that a view is closing in on starts to catch up when that takes the first of these many
/// steps a frame, and takes at most the second.
const WAKING_STEPS: [f64; 2] = [2.0, 12.0];

impl Instance {
    pub fn is_asleep(&self) -> bool {
        self.backlog.as_ref().is_some_and(|backlog| backlog.is_asleep)
    }

    /// Whether it has steps that only `prepare`, or a command, will have it take.
    pub fn is_deferred(&self) -> bool {
        self.backlog.as_ref().is_some_and(|backlog| backlog.is_deferred)
    }

    pub fn can_sleep(&self) -> bool {
        self.program.can_sleep
            && self.is_settled()
            && self.bursts.is_empty()
            && self.emitters.first().is_none_or(|emitter| !emitter.is_retired)
    }

    /// Has it take all its steps in the next rounds, and stay awake for a while.
    pub fn wake(&mut self, update: u64) {
        self.wanted_at = update;
        if let Some(backlog) = &mut self.backlog {
            (backlog.is_deferred, backlog.is_asleep) = (false, false);
        }
    }

    /// Lets it sleep or wake by `gap`, which is how far it is out of the sight of all views, if there
    /// are any. Returns how many steps of its backlog it is to take now.
    pub fn heed(&mut self, gap: Option<f64>, update: u64, most_steps: Option<u32>) -> u32 {
        let is_unseen = gap.map(|gap| gap > 0.0 && self.can_sleep());
        if is_unseen == Some(false) {
            self.wanted_at = update;
        }
        if self.backlog.is_none()
            && is_unseen == Some(true)
            && update > self.wanted_at + PATIENCE
            && !self.is_behind()
        {
            self.fall_behind(true);
        }
        let Some(backlog) = self.backlog.as_mut().filter(|it| it.is_deferred) else { return 0 };
        let steps =
            |ticks: i64| (ticks / i64::from(self.step_ticks)).clamp(0, u32::MAX.into()) as u32;
        let own =
            steps(backlog.due_to - std::mem::replace(&mut backlog.due_when_heeded, backlog.due_to));
        let most = most_steps.unwrap_or(u32::MAX);
        backlog.is_asleep = is_unseen.unwrap_or(backlog.is_asleep);
        let Some(gap) = gap.filter(|_| backlog.is_asleep) else {
            return if backlog.is_asleep { 0 } else { most.saturating_add(own) };
        };

        // A host may prepare several sets of views in one frame.
        let (last_update, [earlier, latest]) = backlog.gaps;
        let gaps = if last_update == update { [earlier, latest.min(gap)] } else { [latest, gap] };
        backlog.gaps = (update, gaps);
        let owed = steps((backlog.due_to - self.stepped_to).min(self.program.horizon));
        let needed = f64::from(owed) * (gaps[0] - gap) / gap;
        match needed >= WAKING_STEPS[0] && gaps[0].is_finite() {
            true => ((1.5 * needed).min(WAKING_STEPS[1]) as u32).min(most) + own,
            false => 0,
        }
    }
}
