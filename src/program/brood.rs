//! How many slots a sub-emitter keeps for each parent, from when, and for how long.

use glam::UVec2;

use super::rows::*;
use super::{EmitterProgram, Flow, Timing, to_seconds, to_ticks};
use crate::effect::{Collider, EffectError, Emitter, Force, Problem, Spent, Trigger};

/// All the slots that descend from one particle. Beyond this, serial numbers could overflow.
const MOST_DESCENDANTS: u64 = 1 << 24;
/// How many collisions' children a parent has room for, unless `max_count` says.
const COLLISIONS_KEPT: u64 = 4;

pub(crate) struct Brood {
    /// The parent's place among the program's emitters.
    pub parent: usize,
    /// 1 for the child of an emitter that has no parent.
    pub depth: usize,
    pub trigger: Trigger,
    pub group: u64,
    /// Slots for each particle of its first ancestor.
    pub descendants: u64,
    /// Whether a slot holds one child after another, as it does too if its parent's slot does.
    pub reuses_slots: bool,
    /// Whether a slot that is used again may still hold a live child.
    pub can_lose: bool,
    /// Ticks from a parent's getting its slot until it can have children.
    pub earliest: i64,
    /// Ticks from an event until all its children are dead.
    pub lasts: i64,
}

/// Ticks from a particle's birth until it and all its descendants are dead. `children` are its
/// sub-emitters, each with that same time.
pub(super) fn lineage_ticks<'a>(
    emitter: &Emitter,
    children: impl Iterator<Item = (&'a Emitter, i64)>,
    step_ticks: u32,
) -> i64 {
    let life = life_of(emitter, step_ticks);
    let end = |(child, lineage): (&Emitter, i64)| match child.emission.on {
        Some(Trigger::Life) => life + lineage,
        Some(Trigger::Birth) => wait_of(&Timing::new(child)) + lineage,
        _ => life + wait_of(&Timing::new(child)) + lineage,
    };
    children.map(end).fold(life, i64::max)
}

/// With room for rounding to age units, and for what is shown up to a step late.
fn life_of(emitter: &Emitter, step_ticks: u32) -> i64 {
    to_ticks(emitter.lifetime.peak()) + 2 * i64::from(step_ticks)
}

/// From an event until its last child is born.
fn wait_of(timing: &Timing) -> i64 {
    timing.delay[1] + timing.duration.map_or(0, |[_, longest]| longest)
}

impl Brood {
    /// A child's slot isn't free before its `lineage` is over, as its descendants' slots go with it.
    pub(super) fn new(
        (child, lineage): (&Emitter, i64),
        trigger: Trigger,
        (index, parent): (usize, &EmitterProgram),
        step_ticks: u32,
    ) -> Result<Self, EffectError> {
        let timing = Timing::new(child);
        let limit = timing.max_count.unwrap_or(u64::MAX);
        let litter = litter_size(&timing).min(limit).max(1);
        let (group, possible) = match trigger {
            Trigger::Birth | Trigger::Death => (litter, litter),
            Trigger::Collision => {
                let possible = most_impacts(&parent.settings);
                let kept = timing.max_count.map_or(COLLISIONS_KEPT, |most| most / litter);
                (litter * kept.min(possible).max(1), litter.saturating_mul(possible))
            }
            Trigger::Life if child.emission.per_metre > 0.0 => (limit, u64::MAX),
            Trigger::Life => {
                let possible =
                    timing.births_within(parent.lifetimes.longest + parent.linger_limit());
                (timing.peak(lineage).min(possible).max(1), possible)
            }
        };
        let descendants = group.saturating_mul(parent.brood.as_ref().map_or(1, |b| b.descendants));
        if descendants > MOST_DESCENDANTS {
            let cause =
                format!("one particle may have at most {MOST_DESCENDANTS} descendants at a time");
            return Err(EffectError::new(Problem::OutOfRange, cause));
        }
        let wait = if trigger == Trigger::Life { 0 } else { wait_of(&timing) };
        let is_capped = timing.max_count.is_some() || trigger == Trigger::Collision;
        let dies_of_age = trigger == Trigger::Death && !can_be_killed(&parent.settings);
        Ok(Self {
            parent: index,
            depth: parent.brood.as_ref().map_or(1, |brood| brood.depth + 1),
            trigger,
            group,
            descendants,
            reuses_slots: group < possible || parent.brood.as_ref().is_some_and(|b| b.reuses_slots),
            can_lose: (is_capped && group < possible)
                || parent.brood.as_ref().is_some_and(|b| b.can_lose),
            earliest: if dies_of_age { shortest_life(parent) } else { 0 },
            lasts: life_of(child, step_ticks) + wait,
        })
    }

    /// All but what the child's look and frame decide. `unit` is the ticks that its times count in.
    pub(super) fn litter(&self, timing: &Timing, unit: u32) -> Litter {
        let units = |ticks: i64| (ticks / i64::from(unit)).min(i32::MAX.into()) as u32;
        let halves = |whole: u64| UVec2::new(whole as u32, (whole >> 32) as u32);
        let is_life = self.trigger == Trigger::Life;
        let limit =
            if is_life { u64::from(u32::MAX) } else { timing.max_count.unwrap_or(u64::MAX) };
        let most = litter_size(timing).min(limit);
        let (least, per_tick, per_metre) = match (&timing.flow, timing.duration) {
            (&Flow::Count([least, most]), Some([ticks, _])) => {
                // A count that is drawn sets its own pace, from that of one birth.
                let paced = if least == most { most } else { 1 };
                (least as u64, paced as f64 / ticks.max(1) as f64, 0.0)
            }
            (&Flow::Rate { per_second, per_metre, .. }, _) => {
                (most, per_second * to_seconds(1), per_metre)
            }
            (Flow::Count(_), None) => (most, 0.0, 0.0),
        };
        // Rounded so that a birth on a whole unit stays on it.
        let per_unit = (per_tick * f64::from(unit)).min(1.0) * (1.0 + 1e-14);
        let is_drawn = is_life && least < most;
        let shortest = if is_drawn { most + 1 } else { 1 };
        let is_at_once =
            timing.duration.is_some_and(|[ticks, _]| u64::from(units(ticks)) < shortest);
        Litter {
            rate: halves((per_unit * 2f64.powi(64)).ceil() as u64),
            interval: halves(if is_at_once { 0 } else { (2f64.powi(32) / per_unit) as u64 }),
            trigger: match self.trigger {
                Trigger::Birth => ON_BIRTH,
                Trigger::Life => ON_LIFE,
                Trigger::Collision => ON_COLLISION,
                Trigger::Death => ON_DEATH,
            },
            group: self.group as u32,
            count: least.min(most) as u32,
            count_span: (most - least.min(most)) as u32,
            delay: units(timing.delay[0]),
            delay_span: units(timing.delay[1] - timing.delay[0]),
            duration: timing
                .duration
                .map_or(u32::MAX, |[ticks, _]| if is_at_once { 0 } else { units(ticks) }),
            period: timing.period.map_or(0, |[ticks, _]| units(ticks).max(1)),
            per_metre: per_metre as f32,
            ..Litter::default()
        }
    }
}

/// The most births in one cycle.
fn litter_size(timing: &Timing) -> u64 {
    match (&timing.flow, timing.duration) {
        (&Flow::Count([_, most]), _) => most as u64,
        (Flow::Rate { per_second, .. }, Some([ticks, _])) => {
            (per_second * to_seconds(ticks) - 1e-9).ceil() as u64
        }
        (&Flow::Rate { per_second, per_metre, .. }, None) if per_second + per_metre > 0.0 => {
            u64::MAX
        }
        (Flow::Rate { .. }, None) => 0,
    }
}

fn most_impacts(parent: &Emitter) -> u64 {
    if parent.colliders.iter().filter_map(Collider::response).all(|response| response.kill) {
        return 1;
    }
    let last = u64::from(parent.collision.then != Spent::Pass);
    parent.collision.max_bounces.map_or(u64::MAX, |bounces| u64::from(bounces) + last)
}

fn can_be_killed(parent: &Emitter) -> bool {
    let kills = |collider: &Collider| {
        matches!(collider, Collider::Bounds(_) | Collider::Obstacles(_))
            || collider.response().is_some_and(|response| response.kill)
    };
    parent.colliders.iter().any(kills)
        || parent.collision.max_bounces.is_some()
        || parent.forces.iter().any(|force| matches!(force, Force::Attract(goal) if goal.kill))
        || parent.custom.is_some()
}

fn shortest_life(parent: &EmitterProgram) -> i64 {
    let lifetime = &parent.settings.lifetime;
    let lowest = lifetime.over_emitter.keys.iter().map(|key| key.value).reduce(f64::min);
    let rounding = 2 * i64::from(parent.lifetimes.unit);
    (to_ticks(lifetime.range[0] * lowest.unwrap_or(1.0) * 0.999) - rounding).max(0)
}
