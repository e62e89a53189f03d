//! Saving and restoring the running state.

use motes::headless::Particle;
use motes::{EffectId, Error, InstanceId, Options, Scene};

use crate::support::host::sparks;
use crate::support::{Player, effect, on_both};

const RAIN: &str = r#"{ "emission": { "rate": 300 }, "shape": { "type": "box" },
                        "forces": [{ "type": "gravity" }] }"#;

/// Uses each part of the running state: clocks, poses, forces, seeds and the pool.
fn script(player: &mut Player, effect: EffectId, moved: InstanceId) -> Vec<Particle> {
    player.scene().move_to(moved, [3.0, 0.0, 0.0]).unwrap();
    player.play(0.11);
    player.scene().set_gravity([1.0, 2.0, 3.0]).unwrap();
    let late = player.scene().spawn(effect, [0.0; 3]).unwrap();
    player.scene().burst(late, 5000).unwrap();
    player.play(0.2);
    let mut particles = player.particles();
    // A handle is never given out twice, not even after a restore.
    particles.iter_mut().for_each(|particle| particle.id.instance = moved);
    particles
}

#[test]
fn restoring_and_stepping_gives_the_same_bits() {
    on_both(|player| {
        let moved = player.start(&sparks());
        let rain = player.scene().load(&effect(RAIN)).unwrap();
        player.scene().spawn(rain, [0.0; 3]).unwrap();
        player.play(0.105);
        let (snapshot, then) = (player.scene().snapshot(), player.particles());
        let expected = script(player, rain, moved);
        assert!(expected.len() > 8000);
        for _ in 0..2 {
            player.scene().restore(&snapshot).unwrap();
            assert!(player.particles() == then);
            assert!(script(player, rain, moved) == expected);
        }
    });
}

#[test]
fn a_rollback_within_one_frame_needs_no_submission_between() {
    on_both(|player| {
        let id = player.start(&effect(RAIN));
        let scene = player.scene();
        scene.update(0.2).unwrap();
        let snapshot = scene.snapshot();
        scene.clear(id).unwrap();
        scene.burst(id, 9000).unwrap();
        scene.update(0.2).unwrap();
        scene.restore(&snapshot).unwrap();
        scene.update(0.1).unwrap();
        let rolled_back = player.particles();

        player.scene().restart(id, None).unwrap();
        player.play(0.3);
        assert_eq!((rolled_back.len(), player.particles()), (91, rolled_back));
    });
}

#[test]
fn restoring_brings_back_what_was_unloaded_and_drops_later_instances() {
    on_both(|player| {
        let rain = player.scene().load(&effect(RAIN)).unwrap();
        let old = player.scene().spawn(rain, [0.0; 3]).unwrap();
        player.play(0.5);
        let (snapshot, then) = (player.scene().snapshot(), player.particles());
        player.scene().unload(rain).unwrap();
        let later_effect = player.scene().load(&effect("{}")).unwrap();
        let later = player.scene().spawn(later_effect, [0.0; 3]).unwrap();
        player.play(0.5);

        player.scene().restore(&snapshot).unwrap();
        assert_eq!(player.particles(), then);
        let scene = player.scene();
        assert_eq!(scene.status(old).unwrap().time, 0.5);
        assert_ne!(scene.spawn(later_effect, [0.0; 3]).unwrap(), later);
        assert!(matches!(scene.status(later), Err(Error::StaleInstance(_))));
    });
}

#[test]
fn a_snapshot_of_another_scene_is_refused() {
    let [mut one, mut other] = [0; 2].map(|_| Scene::on_cpu(&Options::default()).unwrap());
    let result = other.restore(&one.snapshot());
    assert!(matches!(result, Err(Error::Argument { name: "snapshot", .. })), "{result:?}");
}
