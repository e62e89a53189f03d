//! Particles at the moment of their birth.

use std::f32::consts::FRAC_PI_2;

use glam::{Mat4, Quat};
use motes::headless::Particle;
use motes::{Effect, Spawn};

use super::{Player, effect};

/// One emitter that has `count` particles at once, which live for long.
#[track_caller]
pub fn burst(count: u32, settings: &str) -> Effect {
    effect(&format!(r#"{{ "emission": {{ "count": {count} }}, "lifetime": 100, {settings} }}"#))
}

#[track_caller]
pub fn born(player: &mut Player, count: u32, settings: &str) -> Vec<Particle> {
    born_as(player, &burst(count, settings), Spawn::default())
}

#[track_caller]
pub fn born_as(player: &mut Player, effect: &Effect, how: impl Into<Spawn>) -> Vec<Particle> {
    let id = player.start_as(effect, how);
    player.play(0.0);
    let particles = player.particles();
    player.scene().remove(id).unwrap();
    assert!(!particles.is_empty());
    particles
}

pub fn orientation(particle: &Particle) -> Quat {
    Quat::from_array(particle.orientation)
}

/// Takes +X to -Z, and +Z to +X.
pub fn quarter_turn_about_y() -> [f32; 16] {
    Mat4::from_rotation_y(FRAC_PI_2).to_cols_array()
}

#[track_caller]
pub fn assert_share(count: usize, total: usize, expected: f32) {
    let (share, deviation) = (count as f32 / total as f32, expected * (1.0 - expected));
    let tolerance = 5.0 * (deviation / total as f32).sqrt();
    assert!((share - expected).abs() <= tolerance, "{count} of {total} is not {expected}");
}

/// The error that loading these emitters gives.
#[track_caller]
pub fn refusal(emitters: &str) -> String {
    match Effect::from_json(&format!(r#"{{ "emitters": [{emitters}] }}"#)) {
        Err(error) => error.to_string(),
        Ok(effect) => {
            let mut scene = motes::Scene::on_cpu(&Default::default()).unwrap();
            scene.load(&effect).expect_err("it was accepted").to_string()
        }
    }
}
