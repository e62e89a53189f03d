//! Loading effects from each source, and replacing them while they play.

use motes::effect::{Drag, Emission, Emitter, Gravity, Launch, Sphere};
use motes::{Effect, EffectId, EventKind};

use crate::support::host::IDLE_FORCE;
use crate::support::{Player, assert_near, effect, on_both};

fn play_for_a_second(player: &mut Player, emitters: &str) -> EffectId {
    let id = player.scene().load(&effect(emitters)).unwrap();
    player.scene().spawn(id, [0.0; 3]).unwrap();
    player.play(1.0);
    id
}

/// Age, size and all else that doesn't name the instance.
fn outcome(player: &mut Player, effect: &Effect) -> Vec<String> {
    let particles = player.run(effect, 0.5);
    assert!(!particles.is_empty());
    let describe = |p: &motes::headless::Particle| {
        format!("{:?}", (p.id.serial, p.position, p.velocity, p.age, p.lifetime, p.size, p.color))
    };
    particles.iter().map(describe).collect()
}

#[test]
fn an_effect_built_in_code_equals_the_same_effect_saved_and_loaded() {
    let built = Effect::default().emitter(
        Emitter::default()
            .emission(Emission::per_second(100.0 / 3.0))
            .lifetime([0.1, 0.7])
            .shape(Sphere::default().radius(0.1 + 0.2))
            .launch(Launch::default().spread(33.3).speed([1.0, std::f64::consts::PI]))
            .force(Gravity::default())
            .force(Drag::default().rate([0.1, 2.0])),
    );
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.json");
    std::fs::write(&path, built.to_json()).unwrap();
    on_both(|player| {
        assert_eq!(outcome(player, &Effect::open(&path).unwrap()), outcome(player, &built));
    });
}

#[test]
fn an_asset_from_memory_equals_the_file_on_disk() {
    let folder = "fixtures/presets";
    let with_field = |file: &str| {
        effect(&format!(
            r#"{{ "shape": {{ "type": "sphere" }},
                  "forces": [{{ "type": "field", "file": "{file}", "edge": "tile" }}] }}"#
        ))
    };
    let (mut on_disk, mut in_memory) = (with_field("whirlwind.fga"), with_field("packed.fga"));
    on_disk.assets.set_directory(folder);
    in_memory
        .assets
        .insert("packed.fga", std::fs::read(format!("{folder}/whirlwind.fga")).unwrap());
    on_both(|player| {
        let expected = outcome(player, &on_disk);
        assert_ne!(outcome(player, &effect(r#"{ "shape": { "type": "sphere" } }"#)), expected);
        assert_eq!(outcome(player, &in_memory), expected);
    });
}

#[test]
fn new_particles_use_new_settings_and_live_ones_its_forces_and_colours() {
    on_both(|player| {
        let forces = [("", ""), ("", IDLE_FORCE), (IDLE_FORCE, ""), (IDLE_FORCE, IDLE_FORCE)];
        // Another size leaves the live particles in an emitter instance of their own.
        let cases = forces.into_iter().flat_map(|forces| [(forces, 1.0), (forces, 2.0)]);
        for ((old_force, new_force), new_size) in cases {
            let id = play_for_a_second(
                player,
                &format!(
                    r#"{{ "lifetime": 5, "size": 1, "launch": {{ "speed": 1 }},
                          "forces": [{{ "type": "acceleration", "value": [0, 0, 2] }}, {old_force}] }}"#
                ),
            );
            let new = effect(&format!(
                r#"{{ "emission": {{ "rate": 20 }}, "lifetime": 3, "size": {new_size},
                      "launch": {{ "speed": 7 }}, "color": [1, 0, 0, 1],
                      "forces": [{{ "type": "acceleration", "value": [2, 0, 0] }}, {new_force}] }}"#
            ));
            player.scene().replace(id, &new).unwrap();
            player.play(1.0);

            let particles = player.particles();
            assert!(particles.iter().map(|particle| particle.id.serial).eq(0..31));
            for particle in particles {
                let is_old = particle.id.serial <= 10;
                let (lifetime, size, speed) =
                    if is_old { (5.0, 1.0, 1.0) } else { (3.0, new_size, 7.0) };
                assert_eq!((particle.lifetime, particle.size), (lifetime, size));
                assert_eq!(particle.color, [1.0, 0.0, 0.0, 1.0]);
                let after = particle.age.min(1.0);
                let before = particle.age - after;
                let z = before * before + 2.0 * before * after;
                assert_near(particle.position, [after * after, speed * particle.age, z], 1e-4);
            }
            player.scene().unload(id).unwrap();
        }
    });
}

#[test]
fn replacing_an_effect_with_itself_changes_nothing() {
    let emitters = r#"{ "emission": { "rate": 33 }, "launch": { "spread": 90, "speed": 1 },
                        "lifetime": 2, "forces": [{ "type": "turbulence" }] },
                      { "emission": { "count": 5 }, "lifetime": 2, "forces": [{ "type": "gravity" }] }"#;
    on_both(|player| {
        let id = play_for_a_second(player, emitters);
        let snapshot = player.scene().snapshot();
        player.play(0.5);
        let expected = player.particles();
        player.scene().restore(&snapshot).unwrap();
        player.scene().replace(id, &effect(emitters)).unwrap();
        player.play(0.5);
        assert_eq!((expected.len(), player.particles()), (55, expected));
    });
}

#[test]
fn an_emitter_that_is_gone_dies_out_and_a_new_one_starts() {
    on_both(|player| {
        let id = play_for_a_second(player, r#"{ "name": "old", "color": [0, 1, 0, 1] }"#);
        player.scene().replace(id, &effect(r#"{ "name": "new" }"#)).unwrap();
        let mut tally_after = |seconds| {
            player.play(seconds);
            // Loading rebuilds the tables, in which the old emitter must keep its place.
            player.scene().load(&effect("{}")).unwrap();
            let particles = player.particles();
            [("old", [0.0, 1.0, 0.0, 1.0]), ("new", [1.0; 4])]
                .map(|kind| particles.iter().filter(|p| (&*p.id.emitter, p.color) == kind).count())
        };
        assert_eq!(tally_after(0.55), [5, 6]);
        assert_eq!(tally_after(0.5), [0, 10]);
    });
}

#[test]
fn a_fired_instance_finishes_though_its_effect_becomes_endless() {
    on_both(|player| {
        let scene = player.scene();
        let id = scene.load(&effect(r#"{ "emission": { "rate": 9, "duration": 1 } }"#)).unwrap();
        let fired = [(); 2].map(|()| scene.fire(id, [0.0; 3]).unwrap());
        scene.update(0.25).unwrap();
        scene.replace(id, &effect(r#"{ "emission": { "rate": 9 } }"#)).unwrap();
        scene.restart(fired[1], None).unwrap();
        let mut finishes = 0;
        for _ in 0..12 {
            scene.update(0.25).unwrap();
            finishes += scene.events().iter().filter(|e| e.kind == EventKind::Finished).count();
        }
        assert_eq!(finishes, 2);
        assert!(fired.iter().all(|&instance| scene.status(instance).is_err()));
    });
}
