//! Which moment of an effect to show.

use motes::Effect;
use motes::effect::{Emitter, Trigger};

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

/// From an emitter's first birth.
fn flow_time(emitter: &Emitter) -> f64 {
    let (emission, [shortest, longest]) = (&emitter.emission, emitter.lifetime.range);
    let duration = emission.duration.map(|span| span.0[1]).or(emission.count.map(|_| 0.0));
    duration.map_or(longest, |duration| duration.max(shortest / 3.0).min(longest))
}

/// Roughly, for a sub-emitter: a collision is taken to come halfway through the parent's life.
fn first_birth(effect: &Effect, emitter: &Emitter) -> f64 {
    let emission = &emitter.emission;
    let parent = effect.emitters.iter().find(|parent| parent.name == emission.of);
    let event = emission.on.zip(parent).map_or(0.0, |(trigger, parent)| {
        let share = match trigger {
            Trigger::Death => 1.0,
            Trigger::Collision => 0.5,
            _ => 0.0,
        };
        first_birth(effect, parent) + share * parent.lifetime.range[1]
    });
    event + emission.delay.0[1]
}
