//! How many slots a sub-emitter keeps for each parent, from when, and for how long.

use glam::UVec2;

use super::{EmitterProgram, Flow, Timing, to_seconds, to_ticks};
use crate::effect::{Collider, EffectError, Emitter, Problem, Spent, Trigger};
use crate::shared::*;

/// The most slots that may descend from one particle. With more, serial numbers could overflow.
const MAX_DESCENDANTS: u64 = 1 << 24;
/// A parent has room for the ribbons of this many collisions, unless `max_count` is set.
const RIBBONS_KEPT: u64 = 4;

/// Children are counted where groups would be this many slots in all, and so many times too large.
const LEAST_COUNTED: u64 = 1024;
const LEAST_WASTE: f64 = 4.0;

pub(crate) struct SubEmitterLayout {
    /// The parent's index among the program's emitters.
    pub parent: usize,
    /// The number of its ancestors.
    pub depth: usize,
    pub trigger: Trigger,
    /// Whether children take the next free slots. Otherwise each parent owns a group of them.
    pub is_counted: bool,
    /// Where children are counted, this is the most that one event has.
    pub slots_per_parent: u64,
    /// How many events one parent can have.
    pub max_events: u64,
    /// How many slots it has for each particle of its first ancestor.
    pub descendants: u64,
    /// Whether a slot holds one child after another. It does whenever its parent's slot does.
    pub reuses_slots: bool,
    /// Whether a slot that is used again may still hold a live child.
    pub can_lose: bool,
    /// Whether only a `max_count`, its own or an ancestor's, can be the cause of that.
    pub is_capped: bool,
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

/// The longest life in ticks, with a margin for rounding and for being shown up to a step late.
fn life_of(emitter: &Emitter, step_ticks: u32) -> i64 {
    to_ticks(emitter.lifetime.peak()) + 2 * i64::from(step_ticks)
}

/// Ticks from an event until its last child is born.
fn wait_of(timing: &Timing) -> i64 {
    timing.delay[1] + timing.duration.map_or(0, |[_, longest]| longest)
}

impl SubEmitterLayout {
    /// A child's slot is kept until its `lineage` is over, since its descendants' slots go with it.
    pub(super) fn new(
        (child, lineage): (&Emitter, i64),
        trigger: Trigger,
        (index, parent): (usize, &EmitterProgram),
        step_ticks: u32,
    ) -> Result<Self, EffectError> {
        let timing = Timing::new(child);
        let limit = timing.max_count.unwrap_or(u64::MAX);
        let per_event = births_per_cycle(&timing).min(limit).max(1);
        let wait = if trigger == Trigger::Life { 0 } else { wait_of(&timing) };
        let lasts = life_of(child, step_ticks) + wait;
        let dies_of_age = trigger == Trigger::Death && !parent.settings.can_kill();
        let earliest = if dies_of_age { shortest_life(parent) } else { 0 };
        let max_events =
            if trigger == Trigger::Collision { max_impacts(&parent.settings) } else { 1 };

        let unsure =
            if trigger == Trigger::Death { parent.lifetimes.longest - earliest } else { 0 };
        let used = child.emission.chance.peak() * lasts as f64 / (lasts + unsure) as f64;
        let is_large = parent.expected_slots.saturating_mul(per_event) > LEAST_COUNTED;
        // A ribbon runs through its parent's group, and a `max_count` is of one parent's children.
        let is_counted = child.ribbon.is_none()
            && match trigger {
                Trigger::Life => false,
                Trigger::Collision if max_events > 1 => timing.max_count.is_none(),
                Trigger::Collision => is_large,
                _ => is_large && used * LEAST_WASTE < 1.0,
            };
        let (group, possible) = match trigger {
            _ if is_counted => (per_event, per_event),
            Trigger::Birth | Trigger::Death => (per_event, per_event),
            Trigger::Collision => {
                let kept = timing.max_slots.map_or(RIBBONS_KEPT, |most| most / per_event);
                (per_event * kept.min(max_events).max(1), per_event.saturating_mul(max_events))
            }
            Trigger::Life if child.emission.per_metre > 0.0 => {
                (timing.max_slots.unwrap_or(limit), u64::MAX)
            }
            Trigger::Life => {
                let longest = parent.lifetimes.longest + parent.linger_limit();
                let possible = timing.births_within(longest);
                (timing.peak(lineage).min(possible).max(1), possible)
            }
        };
        let above = parent.sub_emitter.as_ref();
        let descendants = group.saturating_mul(above.map_or(1, |above| above.descendants));
        if descendants > MAX_DESCENDANTS {
            let cause =
                format!("one particle may have at most {MAX_DESCENDANTS} descendants at a time");
            return Err(EffectError::new(Problem::OutOfRange, cause));
        }
        let can_lose =
            (timing.max_count.is_some() || trigger == Trigger::Collision) && group < possible;

        Ok(Self {
            parent: index,
            depth: above.map_or(1, |above| above.depth + 1),
            trigger,
            is_counted,
            slots_per_parent: group,
            max_events,
            descendants,
            reuses_slots: group < possible || above.is_some_and(|above| above.reuses_slots),
            can_lose: can_lose || above.is_some_and(|above| above.can_lose),
            is_capped: (!can_lose || timing.max_count.is_some())
                && above.is_none_or(|above| above.is_capped),
            earliest,
            lasts,
        })
    }

    /// The timing part of the schedule. `unit` is the number of ticks that its times count in.
    pub(super) fn schedule(&self, timing: &Timing, unit: u32) -> SubEmitterSchedule {
        let units = |ticks: i64| (ticks / i64::from(unit)).min(i32::MAX.into()) as u32;
        let halves = |whole: u64| UVec2::new(whole as u32, (whole >> 32) as u32);
        let is_life = self.trigger == Trigger::Life;
        let limit = if is_life { u32::MAX.into() } else { timing.max_count.unwrap_or(u64::MAX) };
        let most = births_per_cycle(timing).min(limit);
        let (least, per_tick, per_metre) = match (&timing.flow, timing.duration) {
            (&Flow::Count([least, most]), Some([ticks, _])) => {
                // A random count scales the rate in the shader, so the rate here is for one birth.
                let paced = if least == most { most } else { 1 };
                (least as u64, paced as f64 / ticks.max(1) as f64, 0.0)
            }
            (&Flow::Rate { per_second, per_metre, .. }, _) => {
                (most, per_second * to_seconds(1), per_metre)
            }
            (Flow::Count(_), None) => (most, 0.0, 0.0),
        };
        // The rate is rounded up, so that a birth on a whole unit stays on it.
        let per_unit = (per_tick * f64::from(unit)).min(1.0) * (1.0 + 1e-14);
        let shortest = if is_life && least < most { most + 1 } else { 1 };
        let duration = timing.duration.map(|[ticks, _]| units(ticks));
        let period = timing.period.map(|[ticks, _]| ticks).or(timing.loop_ticks);
        let is_at_once = duration.is_some_and(|duration| u64::from(duration) < shortest);
        SubEmitterSchedule {
            rate: halves((per_unit * 2f64.powi(64)).ceil() as u64),
            interval: halves(if is_at_once { 0 } else { (2f64.powi(32) / per_unit) as u64 }),
            trigger: match self.trigger {
                Trigger::Birth => ON_BIRTH,
                Trigger::Life => ON_LIFE,
                Trigger::Collision => ON_COLLISION,
                Trigger::Death => ON_DEATH,
            },
            slots_per_parent: self.slots_per_parent as u32,
            count: least.min(most) as u32,
            count_span: (most - least.min(most)) as u32,
            delay: units(timing.delay[0]),
            delay_span: units(timing.delay[1] - timing.delay[0]),
            duration: if is_at_once { 0 } else { duration.unwrap_or(u32::MAX) },
            period: period.map_or(0, |ticks| units(ticks).max(1)),
            per_metre: per_metre as f32,
            ..SubEmitterSchedule::default()
        }
    }
}

/// The most births in one cycle.
fn births_per_cycle(timing: &Timing) -> u64 {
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

pub(super) fn max_impacts(parent: &Emitter) -> u64 {
    if parent.colliders.iter().filter_map(Collider::response).all(|response| response.kill) {
        return 1;
    }
    let last = u64::from(parent.collision.then != Spent::Pass);
    parent.collision.max_bounces.map_or(u64::MAX, |bounces| u64::from(bounces) + last)
}

fn shortest_life(parent: &EmitterProgram) -> i64 {
    let lifetime = &parent.settings.lifetime;
    let lowest = lifetime.over_emitter.keys.iter().map(|key| key.value).reduce(f64::min);
    let rounding = 2 * i64::from(parent.lifetimes.unit);
    (to_ticks(lifetime.ends()[0] * lowest.unwrap_or(1.0) * 0.999) - rounding).max(0)
}
