//! Which moment of an effect to show.

use motes::Effect;
use motes::effect::{Emission, Emitter, Trigger};

/// The moment that the preview settings name, or else that of full flow.
pub fn default_time(effect: &Effect) -> f64 {
    effect.preview.time.unwrap_or_else(|| time_of_full_flow(effect))
}

/// When a steady emitter has all its particles, and those of a burst are well on their way.
pub fn time_of_full_flow(effect: &Effect) -> f64 {
    const LATEST: f64 = 30.0;
    let emitters = effect.emitters.iter().filter(|emitter| emitter.enabled);
    let times = emitters.map(|emitter| first_birth(effect, emitter) + flow_time(emitter));
    (times.fold(0.0, f64::max) / effect.speed).min(LATEST)
}

/// A time by which its last particle has died, or `None` if it goes on for ever.
pub fn end_time(effect: &Effect) -> Option<f64> {
    let emitters = effect.emitters.iter().filter(|emitter| emitter.enabled);
    let ends = emitters.map(|emitter| {
        last_death(effect, emitter) + emitter.trail.as_ref().map_or(0.0, |trail| trail.length)
    });
    Some(ends.fold(0.0, f64::max) / effect.speed).filter(|end| end.is_finite())
}

/// A time by which each emitter has shown all that it does: a whole cycle, and a whole life.
pub fn time_of_first_lives(effect: &Effect) -> f64 {
    let emitters = effect.emitters.iter().filter(|emitter| emitter.enabled);
    let ends = emitters.map(|emitter| {
        let cycle = emitter.emission.duration.map_or(0.0, |span| span.0[1]);
        let once = first_birth(effect, emitter) + cycle + 2.0 * emitter.lifetime.usual_range()[1];
        Some(last_death(effect, emitter)).filter(|end| end.is_finite()).unwrap_or(once)
    });
    ends.fold(0.0, f64::max) / effect.speed
}

fn last_death(effect: &Effect, emitter: &Emitter) -> f64 {
    let emission = &emitter.emission;
    let schedule = emission.delay.0[1] + emission.duration.map_or(0.0, |span| span.0[1]);
    let is_endless =
        emission.period.is_some() || !(emission.duration.is_some() || has_count(emission));
    let last_birth = match emission.on.zip(parent_of(effect, emitter)) {
        Some((_, parent)) if !parent.enabled => return 0.0,
        Some((Trigger::Life, parent)) => last_death(effect, parent),
        Some((Trigger::Birth, parent)) => {
            last_death(effect, parent) - parent.lifetime.usual_range()[1] + schedule
        }
        Some((_, parent)) => last_death(effect, parent) + schedule,
        None if is_endless => f64::INFINITY,
        None => schedule,
    };
    last_birth + emitter.lifetime.usual_range()[1]
}

fn has_count(emission: &Emission) -> bool {
    emission.count.is_some() || emission.count_expression.is_some()
}

fn parent_of<'a>(effect: &'a Effect, emitter: &Emitter) -> Option<&'a Emitter> {
    effect.emitters.iter().find(|parent| parent.name == emitter.emission.of)
}

/// From an emitter's first birth.
fn flow_time(emitter: &Emitter) -> f64 {
    let (emission, [shortest, longest]) = (&emitter.emission, emitter.lifetime.usual_range());
    let duration = emission.duration.map(|span| span.0[1]).or(has_count(emission).then_some(0.0));
    duration.map_or(longest, |duration| duration.max(shortest / 3.0).min(longest))
}

fn first_birth(effect: &Effect, emitter: &Emitter) -> f64 {
    first_event(effect, emitter) + emitter.emission.delay.0[1]
}

/// When a sub-emitter's parent first has its event, at a `speed` of 1. A collision is taken to come halfway through a life.
pub fn first_event(effect: &Effect, emitter: &Emitter) -> f64 {
    emitter.emission.on.zip(parent_of(effect, emitter)).map_or(0.0, |(trigger, parent)| {
        let share = match trigger {
            Trigger::Death => 1.0,
            Trigger::Collision => 0.5,
            _ => 0.0,
        };
        first_birth(effect, parent) + share * parent.lifetime.usual_range()[1]
    })
}
