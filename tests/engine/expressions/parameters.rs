//! What the host sets.

use motes::effect::{Color, Datum};
use motes::{Effect, Error, EventKind, Options, Spawn, View};

use super::{driven, of};
use crate::support::*;

const KNOBS: &str = r##""heat": { "default": 1, "min": 0, "max": 4 }, "glow": { "type": "color", "default": "#ff0000" },
    "goal": { "type": "vector", "default": [0, 2, 0] }"##;

#[test]
fn each_instance_has_its_own_values() {
    let effect = driven(
        KNOBS,
        r#"{ "emission": { "rate": "= 10 * heat" }, "position": "= goal", "lifetime": 5,
        "size": { "value": 0.25, "factor": "= heat" }, "color": "= glow", "strength": "= heat * 2" }"#,
    );
    on_both(|player| {
        let id = player.scene().load(&effect).unwrap();
        let plain = player.scene().spawn(id, [0.0; 3]).unwrap();
        let how = Spawn::default().parameter("heat", 3).parameter("goal", [1.0, 0.0, 0.0]);
        let hot = player.scene().spawn(id, how.parameter("glow", [0.0, 0.5, 2.0, 0.25])).unwrap();
        player.play(0.99);
        let particles = player.particles();
        let expected = [
            (plain, 10, [0.0, 2.0, 0.0], 0.25, [1.0, 0.0, 0.0, 1.0]),
            (hot, 30, [1.0, 0.0, 0.0], 0.75, [0.0, 0.5, 2.0, 0.25]),
        ];
        for (instance, count, position, size, color) in expected {
            let own: Vec<_> = particles.iter().filter(|it| it.id.instance == instance).collect();
            assert_eq!(own.len(), count);
            assert!(
                own.iter().all(|it| (it.position, it.size, it.color) == (position, size, color)),
                "{own:?}"
            );
        }
        assert_eq!(player.scene().status(hot).unwrap().strength, 6.0);
    });
}

#[test]
fn a_change_reaches_what_is_in_flight_and_leaves_what_was_read_at_birth() {
    let effect = driven(
        KNOBS,
        r#"{ "emission": { "count": 1 }, "lifetime": 9, "size": "= heat",
        "launch": { "direction": [1, 0, 0], "speed": "= heat" }, "forces": [{ "type": "acceleration", "value": "= goal" }] }"#,
    );
    on_both(|player| {
        let id = player.start(&effect);
        player.play(1.0);
        player.scene().set_parameter(id, "heat", 3.0).unwrap();
        player.scene().set_parameter(id, "goal", [0.0, -2.0, 0.0]).unwrap();
        // A paused instance shows it too.
        assert_eq!(player.particles()[0].size, 3.0);
        player.play(1.0);
        let particle = &player.particles()[0];
        assert_near(particle.position, [2.0, 2.0, 0.0], 1e-4);
        assert_near(particle.velocity, [1.0, 0.0, 0.0], 1e-4);
    });
}

#[test]
fn a_burst_has_the_parameters_of_its_call() {
    let effect = driven(
        KNOBS,
        r#"{ "emission": { "count": 0 }, "position": "= goal", "lifetime": "= heat" }"#,
    );
    on_both(|player| {
        let id = player.start(&effect);
        for step in [3.0, 2.0, 1.0] {
            player.scene().set_parameter(id, "goal", [step, 0.0, 0.0]).unwrap();
            player.scene().set_parameter(id, "heat", step).unwrap();
            player.scene().burst(id, 1).unwrap();
        }
        player.play(1.5);
        let found: Vec<_> =
            player.particles().iter().map(|it| (it.position[0], it.lifetime)).collect();
        assert_eq!(found, [(3.0, 3.0), (2.0, 2.0)]);
    });
}

#[test]
fn values_are_checked_and_held_to_their_range() {
    let mut player = on_cpu(&Options::default());
    let scene = player.scene();
    let effect = scene.load(&driven(KNOBS, "{}")).unwrap();
    let (id, heat) =
        (scene.spawn(effect, [0.0; 3]).unwrap(), scene.parameter_id(effect, "heat").unwrap());
    scene.set_parameter(id, heat, 9.0).unwrap();
    assert_eq!(scene.parameter(id, "heat").unwrap(), Datum::Number(4.0));

    let error = scene.set_parameter(id, "haet", 1.0).unwrap_err();
    assert!(
        matches!(&error, Error::UnknownParameter(it) if it.contains("did you mean `heat`")),
        "{error}"
    );
    let error = scene.set_parameter(id, heat, Color::WHITE).unwrap_err();
    assert!(matches!(error, Error::ParameterType { expected: "a number", found: "a colour", .. }));
    assert!(matches!(scene.set_parameter(id, heat, f64::NAN), Err(Error::Argument { .. })));
    let refused = scene.spawn(effect, Spawn::default().parameter("glow", 1.0));
    assert!(matches!(refused, Err(Error::ParameterType { .. })));
    assert_eq!(scene.parameter(id, heat).unwrap(), Datum::Number(4.0));
}

#[test]
fn they_outlast_seeks_snapshots_and_replacements() {
    let sized = r#"{ "emission": { "count": 1 }, "lifetime": 9, "size": "= heat + more" }"#;
    let with = |heat, more| {
        driven(
            &format!(r#""heat": {{ "default": {heat} }}, "more": {{ "default": {more} }}"#),
            sized,
        )
    };
    on_both(|player| {
        let effect = player.scene().load(&with(1, 0)).unwrap();
        let id = player.scene().spawn(effect, Spawn::default().parameter("heat", 2.0)).unwrap();
        player.scene().seek(id, 1.0).unwrap();
        let snapshot = player.scene().snapshot();
        player.scene().set_parameter(id, "heat", 5.0).unwrap();
        assert_eq!(player.particles()[0].size, 5.0);
        player.scene().restore(&snapshot).unwrap();
        assert_eq!(player.particles()[0].size, 2.0);
        // What was set stays, and what wasn't takes the new default.
        player.scene().replace(effect, &with(100, 10)).unwrap();
        assert_eq!(player.particles()[0].size, 12.0);
    });
}

#[test]
fn they_are_inherited_with_an_effect_and_with_one_of_its_emitters() {
    let folder = tempfile::tempdir().unwrap();
    let base = driven(KNOBS, r#"{ "name": "a", "emission": { "count": 1 }, "size": "= heat" }"#);
    std::fs::write(folder.path().join("base.json"), base.to_json()).unwrap();
    let heirs = [
        (r#"{"version":1,"extends":"base.json","parameters":{"heat":{"default":3}}}"#, 3.0),
        (r#"{"version":1,"emitters":[{"extends":"base.json#a"}]}"#, 1.0),
        (
            r#"{"version":1,"emitters":[{"extends":"base.json#a"}],"parameters":{"heat":{"default":2}}}"#,
            2.0,
        ),
    ];
    for (text, size) in heirs {
        std::fs::write(folder.path().join("heir.json"), text).unwrap();
        let heir = Effect::open(folder.path().join("heir.json")).unwrap();
        assert_eq!(serde_json::to_string(&heir).unwrap(), text);
        assert_eq!(on_cpu(&Options::default()).run(&heir, 0.5)[0].size, size);
    }
}

#[test]
fn an_instance_finishes_when_the_lifetime_that_it_was_given_is_over() {
    for lifetime in ["= span", "= span * (0.5 + 0.5 * random(0))"] {
        let emitter = format!(r#"{{ "emission": {{ "count": 500 }}, "lifetime": "{lifetime}" }}"#);
        let mut player = on_cpu(&Options::default());
        player.start_as(
            &driven(r#""span": { "default": 9 }"#, &emitter),
            Spawn::default().parameter("span", 0.5),
        );
        player.play(0.49);
        assert!(!player.particles().is_empty());
        let has_finished = (0..4).any(|_| {
            player.scene().update(STEP).unwrap();
            player.scene().events().iter().any(|event| event.kind == EventKind::Finished)
        });
        assert!(has_finished && player.particles().is_empty(), "{lifetime}");
    }
}

#[test]
fn they_drive_counts_chances_and_the_zones_that_others_feel() {
    let effect = driven(
        KNOBS,
        r#"{ "name": "a", "emission": { "count": "= 999.6 * heat" }, "lifetime": 0.1 },
        { "name": "b", "emission": { "on": "death", "of": "a", "chance": "= heat / 8" } },
        { "name": "fan", "emission": { "rate": 0 }, "zones": [{ "type": "gravity", "acceleration": [1, 0, 0], "strength": "= heat" }] }"#,
    );
    on_both(|player| {
        player.start_as(&effect, Spawn::default().parameter("heat", 2.0));
        player.start(&crate::support::effect(
            r#"{ "name": "c", "emission": { "count": 1 }, "forces": [{ "type": "zones" }] }"#,
        ));
        player.play(0.05);
        assert_eq!(of("a", &player.particles()).len(), 1999);
        player.play(0.45);
        let particles = player.particles();
        assert!((430..570).contains(&of("b", &particles).len()));
        assert_near(of("c", &particles)[0].velocity, [1.0, 0.0, 0.0], 1e-4);
    });
}

#[test]
fn a_sleeper_wakes_with_the_particles_that_playing_would_have_given() {
    let effect = driven(
        KNOBS,
        r#"{ "emission": { "rate": "= 40 * heat * (1.5 + sin(time * 3))" }, "lifetime": "= 0.2 * heat + 0.1",
        "launch": { "spread": 90, "speed": "= heat * random(0)" }, "forces": [{ "type": "gravity", "scale": "= heat * life" }] }"#,
    );
    let [awake, slept] = [false, true].map(|sleep| {
        let mut options = Options::default();
        options.sleep = sleep;
        let (mut player, mut asleep) = (on_gpu(&options), 0);
        let id = player.start(&effect);
        for frame in 0..185u8 {
            player.scene().set_parameter(id, "heat", 1 + i32::from(frame / 60)).unwrap();
            player.scene().update(STEP).unwrap();
            player.render(&View::look_at([0.0, 0.0, 500.0], [0.0, 0.0, 501.0], 45.0, [8, 8]));
            asleep += u32::from(player.scene().status(id).unwrap().asleep);
        }
        assert_eq!(asleep > 100, sleep);
        let particles = player.particles();
        Vec::from_iter(particles.iter().map(|it| (it.position, it.velocity, it.age, it.lifetime)))
    });
    assert!(awake.len() > 20 && awake == slept);
}
