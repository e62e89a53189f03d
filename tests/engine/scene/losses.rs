//! Each loss is counted under its own cause.

use motes::effect::Color;
use motes::headless::Headless;
use motes::{Effect, Image, Losses, Options, Scene};

use crate::support::*;

fn counts(losses: Losses) -> [u64; 3] {
    [losses.births, losses.children, losses.capped]
}

#[test]
fn the_budget_is_told_apart_from_a_maximum_count() {
    let mut options = Options::default();
    options.max_particles = Some(640);
    on_both_with(&options, |player| {
        let capped = r#"{ "emission": { "count": 100, "max_count": 64, "overflow": "wait" } }"#;
        let capped = player.start(&effect(capped));
        player.play(0.1);
        assert_eq!(counts(player.scene().losses()), [0, 0, 36]);
        assert!(player.scene().losses().messages().is_empty());

        let large = player.start(&effect(r#"{ "emission": { "count": 1000 } }"#));
        player.scene().request_census();
        player.play(0.1);
        let census = player.scene().census().unwrap();
        for (id, expected) in [(capped, [0, 0, 36]), (large, [424, 0, 0])] {
            assert_eq!(counts(player.scene().status(id).unwrap().losses), expected);
            assert_eq!(counts(census.of(id).unwrap().losses), expected);
        }
        player.scene().remove(large).unwrap();
        assert_eq!(player.scene().losses(), census.total().losses);
        let messages = player.scene().losses().messages();
        assert!(matches!(&messages[..], [it] if it.starts_with("424 particles were not born")));
    });
}

/// It bounces at 0.1 s and every 0.2 s after that: ten times in two seconds.
fn bouncing(cap: &str) -> Effect {
    effect(&format!(
        r#"{{ "emission": {{ "count": 1 }}, "lifetime": 9, "position": [0, 0.05, 0],
              "forces": [{{ "type": "acceleration", "value": [0, -10, 0] }}],
              "colliders": [{{ "type": "plane", "bounce": 1 }}] }},
           {{ "emission": {{ "on": "collision", "of": "emitter0" {cap} }}, "lifetime": 9 }}"#
    ))
}

#[test]
fn a_restore_takes_back_the_losses_since_its_snapshot_and_no_others() {
    on_both(|player| {
        // Nothing is submitted before the end, so the losses arrive after both calls.
        let second = |scene: &mut Scene| (0..4).for_each(|_| scene.update(0.25).unwrap());
        player.start(&bouncing(r#", "max_count": 4"#));
        second(player.scene());
        let snapshot = player.scene().snapshot();
        second(player.scene());
        player.scene().restore(&snapshot).unwrap();
        player.0.finish().unwrap();
        assert_eq!(player.scene().losses().capped, 1);
        player.play(1.0);
        assert_eq!(player.scene().losses().capped, 6);
    });
}

#[test]
fn children_that_make_way_are_lost_unless_their_own_maximum_asks_for_it() {
    on_both(|player| {
        let start = player.scene().snapshot();
        let mut ribbons = bouncing("");
        ribbons.emitters[1].ribbon = Some(Default::default());
        let cases = [
            (bouncing(""), 10, [0; 3]),
            (ribbons, 4, [0, 6, 0]),
            (bouncing(r#", "max_count": 3"#), 3, [0, 0, 7]),
        ];
        for (effect, kept, expected) in cases {
            player.scene().restore(&start).unwrap();
            assert_eq!(player.run(&effect, 2.0).len(), 1 + kept);
            assert_eq!(counts(player.scene().losses()), expected);
        }
    });
}

#[test]
fn time_that_is_not_played_is_counted() {
    let mut scene = Scene::on_cpu(&Options::default()).unwrap();
    let mut fast = effect("{}");
    fast.speed = 50.0;
    let [usual, fast] = [effect("{}"), fast].map(|effect| {
        let id = scene.load(&effect).unwrap();
        scene.spawn(id, [0.0; 3]).unwrap()
    });
    let lost = |scene: &Scene| {
        let [usual, fast] = [usual, fast].map(|id| scene.status(id).unwrap().losses.seconds);
        [usual, fast, scene.losses().seconds].map(|seconds| seconds as f32)
    };
    scene.update(0.25).unwrap();
    assert_eq!(lost(&scene), [0.0; 3]);
    scene.update(1.0).unwrap();
    assert_near(lost(&scene), [0.75; 3], 1e-6);
    // A speed of 200 is held to 100.
    scene.adjust(fast, |controls| controls.time_scale = 4.0).unwrap();
    scene.update(0.01).unwrap();
    assert_near(lost(&scene), [0.75, 0.77, 0.77], 1e-6);
}

#[test]
fn an_update_that_plans_too_much_drops_time_and_playing_headless_does_not() {
    let mut fast = effect(
        r#"{ "emission": { "count": 1 }, "lifetime": 9, "forces": [{ "type": "thrust" }] }"#,
    );
    fast.speed = 100.0;
    let mut player = Player(Headless::on_gpu(&device(), &Options::default()).unwrap());
    let id = player.scene().load(&fast).unwrap();
    // The plan has a job for each of them in each step.
    let all: Vec<_> = (0..2000).map(|_| player.scene().spawn(id, [0.0; 3]).unwrap()).collect();
    player.0.play(0.04, 20.0, |_| {}).unwrap();
    assert_near([player.particles()[1999].age], [4.0], 1e-5);
    assert_eq!(player.scene().losses(), Losses::default());

    player.scene().update(0.04).unwrap();
    let (status, losses) = (player.scene().status(all[0]).unwrap(), player.scene().losses());
    assert!(losses.seconds > 0.005 && status.losses == losses, "{losses:?}");
    assert!((status.time + losses.seconds - 0.08).abs() < 1e-9);
}

#[test]
fn a_texture_that_is_scaled_down_is_named() {
    let mut scene = Scene::on_cpu(&Options::default()).unwrap();
    for (width, warnings) in [(4096, 0), (4097, 1)] {
        let mut effect = effect(r#"{ "material": { "texture": "wide" } }"#);
        effect.assets.insert_image("wide", Image::new([width, 1], Color::WHITE).unwrap());
        let id = scene.load(&effect).unwrap();
        assert_eq!(
            scene.warnings(id).unwrap().iter().filter(|it| it.contains("wide")).count(),
            warnings
        );
    }
}
