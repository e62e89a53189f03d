//! Commands given at random, under which the back ends must agree and all must stay finite.
//!
//! `MOTES_SEEDS=100..200` runs other seeds.

use motes::headless::Particle;
use motes::parity::Parity;
use motes::{Effect, Options};

use crate::support::random::seeds;
use crate::support::script::Script;
use crate::support::{device, effect};

pub fn is_finite(particle: &Particle) -> bool {
    let Particle { position, velocity, color, orientation, age, size, .. } = particle;
    [&position[..], velocity, color, orientation, &[*age, *size]]
        .concat()
        .iter()
        .all(|x| x.is_finite())
}

/// Plays `frames` frames among these effects, and leaves none of them loaded. Returns whether all
/// stayed finite.
pub fn play_script(parity: &mut Parity, effects: &[Effect], seed: u64, frames: u32) -> bool {
    let mut script = Script::begin(parity.scene(), effects, seed);
    let mut stayed_finite = true;
    for _ in 0..frames {
        script.frame(parity.scene());
        if script.dice.chance(0.5) {
            stayed_finite &= parity.particles().unwrap().iter().all(is_finite);
        }
    }
    parity.compare_states().unwrap();
    script.end(parity.scene());
    stayed_finite
}

#[test]
fn random_scripts_pass_validation_and_parity_and_stay_finite() {
    // Their names are the same, so that each can take over from another.
    let effects = [
        r#"{ "emission": { "rate": 20 }, "launch": { "spread": 40, "speed": 3 },
             "forces": [{ "type": "gravity" }, { "type": "drag", "rate": 1 }] }"#,
        r#"{ "emission": { "count": 90, "period": 0.2, "max_count": 100, "overflow": "wait" },
             "lifetime": [0.1, 0.4], "size": 2, "space": "local", "launch": { "speed": 1 } }"#,
        r#"{ "emission": { "rate": 200, "duration": 0.5, "max_count": 50 }, "lifetime": [0.1, 0.3],
             "launch": { "spread": 180, "speed": 4 }, "colliders": [{ "type": "plane", "offset": -0.2 }] },
           { "emission": { "on": "death", "of": "emitter0", "count": 3 }, "lifetime": 0.2 }"#,
    ]
    .map(effect);
    let device = device();
    // The second budget is too small for them.
    for budget in [None, Some(512)] {
        let mut options = Options::default();
        options.max_particles = budget;
        let mut parity = Parity::new(&device, &options).unwrap();
        let mut compared = 0;
        for seed in seeds(0..6) {
            let stayed_finite = play_script(&mut parity, &effects, seed, 50);
            let report = parity.report();
            assert!(stayed_finite && report.passed(), "seed {seed}, budget {budget:?}: {report}");
            compared += report.particles;
        }
        assert!(compared > 300, "{compared}");
    }
}
