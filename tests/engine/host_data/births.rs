//! Births at the host's places.

use glam::Vec3;
use motes::{Birth, Error};

use crate::support::births::{orientation, refusal};
use crate::support::*;

fn by_host(settings: &str) -> motes::Effect {
    effect(&format!(
        r#"{{ "name": "hits", "emission": {{ "by_host": true }}, "lifetime": 4, {settings} }}"#
    ))
}

#[test]
fn each_has_its_own_data_wherever_the_instance_is() {
    let effect = by_host(
        r#""size": 2, "color": [1, 0.5, 1, 1], "position": [0, 0.5, 0], "launch": { "speed": 3 }, "orientation": { "angles": [0, 1, 0] },
        "attributes": { "a": { "initial": 7 }, "heft": { "inherit": true, "initial": "= heft * 2" }, "home": { "type": "vector", "inherit": true } }"#,
    );
    let normal = |index: f32| Vec3::new(index.sin(), 0.5 - index / 200.0, index.cos());
    let birth = |index: u8| {
        let x = f32::from(index);
        Birth::from([x, 2.0, -x])
            .normal(normal(x).into())
            .velocity([0.0, 0.0, x / 100.0])
            .color([0.5, 0.5, 0.25, 0.5])
            .size(1.0 + x / 64.0)
            .lifetime(1.0 + x / 100.0)
            .attribute("heft", x)
            .attribute("home", [1.0, x, 3.0])
    };
    on_both(|player| {
        let id = player.start_as(&effect, [50.0, 0.0, 0.0]);
        player.play(0.5);
        assert_eq!(player.particles(), []);
        player.scene().emit(id, "hits", &Vec::from_iter((0..200).map(birth))).unwrap();
        player.play(0.5);
        let particles = player.particles();
        assert_eq!(particles.len(), 200);
        for (particle, x) in particles.iter().zip((0..200u8).map(f32::from)) {
            let up = normal(x).normalize();
            let launched = 3.0 * up + Vec3::Z * x / 100.0;
            assert_near(particle.velocity, launched.into(), 1e-4);
            assert_near(position(particle) - launched * 0.5 - up * 0.5, [x, 2.0, -x], 1e-3);
            assert_near(orientation(particle) * Vec3::Y, up.into(), 1e-4);
            assert_near(particle.color, [0.5, 0.25, 0.25, 0.5], 1e-3);
            assert_near(
                [particle.size, particle.lifetime],
                [2.0 + x / 32.0, 1.0 + x / 100.0],
                1e-3,
            );
            let found = ["a", "heft", "home"].map(|name| particle.attributes[name]);
            assert_eq!(found, [7.into(), (2.0 * x).into(), [1.0, x, 3.0].into()]);
        }
        player.play(1.505);
        assert_eq!(player.particles().len(), 99);
    });
}

#[test]
fn each_place_has_the_emitter_s_count_and_children() {
    let effect = effect(
        r#"{ "name": "hits", "emission": { "by_host": true, "count": [2, 5] }, "lifetime": 0.25 },
        { "name": "other", "emission": { "by_host": true } },
        { "name": "marks", "emission": { "on": "death", "of": "hits" } }"#,
    );
    let births = Vec::from_iter(
        (0..400u16).map(|x| Birth::from([x.into(), 0.0, 0.0]).size(f32::from(x % 2))),
    );
    on_both(|player| {
        let id = player.start(&effect);
        player.scene().emit(id, "hits", &births).unwrap();
        player.scene().burst(id, 10).unwrap();
        for (seconds, emitter) in [(0.1, "hits"), (0.3, "marks")] {
            player.play(seconds);
            let mut counts = [0; 400];
            for particle in player.particles() {
                assert_eq!(&*particle.id.emitter, emitter);
                counts[particle.position[0] as usize] += 1;
            }
            let found = std::collections::BTreeSet::from_iter(counts.chunks(2));
            assert_eq!(Vec::from_iter(found), [[0, 2], [0, 3], [0, 4], [0, 5]]);
        }
    });
}

#[test]
fn births_that_wait_for_a_step_are_in_snapshots_and_follow_the_origin() {
    on_both(|player| {
        let id = player.start(&by_host(r#""size": 1"#));
        player.scene().emit(id, "hits", &[[1.0, 2.0, 3.0].into()]).unwrap();
        let snapshot = player.scene().snapshot();
        player.play(5.0);
        player.scene().restore(&snapshot).unwrap();
        player.scene().shift_origin([1.0, 0.0, 0.0]).unwrap();
        player.play(0.1);
        assert_eq!(
            Vec::from_iter(player.particles().iter().map(|it| it.position)),
            [[0.0, 2.0, 3.0]]
        );
    });
}

#[test]
fn a_faulty_birth_refuses_all() {
    let mut player = on_cpu(&Default::default());
    let id = player.start(&by_host(r#""attributes": { "heft": { "inherit": true }, "own": {} }"#));
    let good = Birth::from([0.0; 3]);
    let faults = [
        (good.clone().velocity([f32::NAN; 3]), "birth"),
        (good.clone().size(-1.0), "size"),
        (good.clone().lifetime(4.5), "lifetime"),
        (good.clone().attribute("haft", 1), "heft"),
        (good.clone().attribute("heft", [1, 2, 3]), "takes a number"),
        (good.clone().attribute("own", 1), "inherit"),
    ];
    for (birth, word) in faults {
        let error = player.scene().emit(id, "hits", &[good.clone(), birth]).unwrap_err();
        assert!(
            matches!(error, Error::Argument { .. }) && error.to_string().contains(word),
            "{error}"
        );
    }
    let many = vec![good.clone(); (1 << 18) + 1];
    assert!(matches!(player.scene().emit(id, "hits", &many), Err(Error::Limit(_))));
    player.play(0.1);
    assert_eq!(player.particles(), []);

    let other = player.start(&effect(r#"{ "name": "hits" }"#));
    assert!(
        player.scene().emit(other, "hits", &[good]).unwrap_err().to_string().contains("by_host")
    );
    assert!(refusal(r#"{ "emission": { "by_host": true, "rate": 5 } }"#).contains("by_host"));
}
