//! Parameters, expressions and attributes, against answers that are worked out by hand.

mod attributes;
mod faults;
mod parameters;
mod settings;

use motes::Effect;
use motes::headless::Particle;

/// An effect from the JSON of its parameters and of its emitters, each without its brackets.
#[track_caller]
fn driven(parameters: &str, emitters: &str) -> Effect {
    let text = format!(r#"{{ "parameters": {{ {parameters} }}, "emitters": [{emitters}] }}"#);
    let effect = Effect::from_json(&text).unwrap();
    assert_eq!(Effect::from_json(&effect.to_json()).unwrap(), effect);
    effect
}

fn number(particle: &Particle, attribute: &str) -> f32 {
    particle.attributes[attribute].numbers()[0] as f32
}

fn of<'a>(emitter: &str, particles: &'a [Particle]) -> Vec<&'a Particle> {
    particles.iter().filter(|particle| &*particle.id.emitter == emitter).collect()
}
