//! Following single particles, for the tests of forces and collision.

use glam::Vec3;
use motes::headless::Particle;
use motes::{Effect, Options, ParticleEvent, Spawn};

use crate::support::*;

pub const G: f32 = 9.81;
pub const FALLING: &str = r#""forces": [{ "type": "gravity" }]"#;

/// One particle that lives for 100 s, with these further settings.
#[track_caller]
pub fn lone(settings: &str) -> Effect {
    many(1, settings)
}

#[track_caller]
pub fn many(count: u32, settings: &str) -> Effect {
    let lifetime = if settings.contains(r#""lifetime""#) { "" } else { r#""lifetime": 100,"# };
    effect(&format!(r#"{{ "emission": {{ "count": {count} }}, {lifetime} {settings} }}"#))
}

/// The settings for a start at this place with this velocity.
pub fn thrown(position: impl Into<[f32; 3]>, velocity: impl Into<[f32; 3]>) -> String {
    let (position, [x, y, z]) = (position.into(), velocity.into());
    let launch = match Vec3::new(x, y, z).length() {
        0.0 => String::new(),
        speed => format!(r#""direction": [{x}, {y}, {z}], "speed": {speed}"#),
    };
    format!(r#""position": {position:?}, "launch": {{ {launch} }}"#)
}

pub fn stepping_at(step_rate: u32) -> Options {
    let mut options = Options::default();
    options.step_rate = step_rate;
    options
}

impl Player {
    /// An effect's only particle after `seconds`.
    #[track_caller]
    pub fn fly(&mut self, effect: &Effect, seconds: f64) -> Particle {
        let [particle] = self.run(effect, seconds).try_into().expect("one particle");
        particle
    }

    /// The particles of an instance after each of `frames` frames. The scene is left as it was.
    #[track_caller]
    pub fn film(
        &mut self,
        effect: &Effect,
        how: impl Into<Spawn>,
        frames: usize,
        frame_seconds: f64,
    ) -> Vec<Vec<Particle>> {
        let id = self.scene().load(effect).unwrap();
        self.scene().spawn(id, how).unwrap();
        let frame = |_| {
            self.play(frame_seconds);
            self.particles()
        };
        let film = (0..frames).map(frame).collect();
        self.scene().unload(id).unwrap();
        film
    }

    /// What an effect reports within `seconds`.
    #[track_caller]
    pub fn reports_of(&mut self, effect: &Effect, seconds: f64) -> Vec<ParticleEvent> {
        self.run(effect, seconds);
        self.scene().take_particle_events().events
    }
}
