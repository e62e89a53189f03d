//! When an instance sleeps, and how early it wakes.

use super::Instance;
use crate::compile::Program;

/// An instance sleeps once no view has seen it and nobody has touched it for this many updates.
const PATIENCE: u64 = 15;

/// An instance starts to catch up when it will be seen within this many updates, by how views have
/// moved. Looking further ahead would wake many that are never seen.
const LEAD: f64 = 30.0;
const MAX_WAKING_STEPS: u32 = 32;

/// How far an instance is out of a view's sight, and how far it would be if the view turned to it.
pub(crate) type Gaps = [f64; 2];

/// Each sleeper skips ahead once in this many updates.
pub const SKIP_INTERVAL: u64 = 64;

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

    /// Lets it sleep or wake by its least `gaps` to any view, if there are views.
    /// Returns how many steps of its backlog it is to take now. Only while the pool `has_room` does it
    /// begin before it is seen.
    pub fn heed(
        &mut self,
        gaps: Option<Gaps>,
        update: u64,
        most_steps: Option<u32>,
        has_room: bool,
    ) -> u32 {
        let is_unseen = gaps.map(|[gap, _]| gap > 0.0 && self.can_sleep());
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
        if !backlog.is_asleep {
            return most.saturating_add(own);
        }
        // What can't be skipped is stepped all the same, so that waking stays cheap.
        let (Program { nap, has_lasting, .. }, behind) =
            (&*self.program, backlog.due_to - self.stepped_to);
        let owed = steps(if *has_lasting { behind } else { behind.min(*nap) });
        let is_overdue = owed > steps(*nap) + 2 * SKIP_INTERVAL as u32;
        let upkeep = if is_overdue { own + 2 } else { 0 };
        let Some(gaps) = gaps else { return upkeep };

        // A host may prepare several sets of views in one frame.
        let (last_update, [earliest, earlier, latest]) = &mut backlog.gaps;
        if std::mem::replace(last_update, update) != update {
            (*earliest, *earlier, *latest) = (*earlier, *latest, gaps);
        }
        *latest = [0, 1].map(|index| latest[index].min(gaps[index]));
        // A cut closes gaps in one update only, and says nothing of where the view is heading.
        let closing =
            |index: usize| (earlier[index] - gaps[index]).min(earliest[index] - earlier[index]);
        let updates_until = |index: usize| match (closing(index), gaps[index]) {
            (_, ..=0.0) => 0.0,
            (closing, gap) if closing > 0.0 && closing.is_finite() => gap / closing,
            _ => f64::INFINITY,
        };
        match updates_until(0).max(updates_until(1)) {
            left @ ..LEAD if has_room => {
                ((1.5 * f64::from(owed) / left) as u32).min(MAX_WAKING_STEPS).min(most) + own
            }
            _ => upkeep,
        }
    }
}
