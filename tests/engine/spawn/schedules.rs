//! Schedules that are sampled at random, go by distance, linger, or are switched off.

use motes::effect::Quality;
use motes::{Effect, Options, Spawn, View};

use crate::support::*;

#[test]
fn each_cycle_samples_its_count_duration_and_period_and_each_instance_its_delay() {
    let pulses = effect(
        r#"{ "emission": { "count": [2, 5], "duration": [0.001, 0.002], "period": [0.01, 0.02] }, "lifetime": 99 }"#,
    );
    let late = effect(r#"{ "emission": { "count": 1, "delay": [0.1, 0.2] } }"#);
    on_both(|player| {
        let times: Vec<_> = player.run(&pulses, 4.0).iter().map(|p| 4.0 - p.age).collect();
        let mut cycles: Vec<_> = times.chunk_by(|a, b| b - a < 0.005).collect();
        cycles.pop();
        let counts: std::collections::BTreeSet<_> = cycles.iter().map(|c| c.len()).collect();
        assert!(counts.into_iter().eq(2..=5));
        let assert_spans = |samples: Vec<f32>, [least, most]: [f32; 2]| {
            let ends = [f32::min, f32::max].map(|end| samples.iter().copied().reduce(end).unwrap());
            assert_near(ends, [least, most], (most - least) * 0.05);
        };
        assert_spans(cycles.windows(2).map(|c| c[1][0] - c[0][0]).collect(), [0.01, 0.02]);
        assert_spans(
            cycles.iter().map(|c| (c[1] - c[0]) * c.len() as f32).collect(),
            [0.001, 0.002],
        );

        let id = player.scene().load(&late).unwrap();
        for _ in 0..1000 {
            player.scene().spawn(id, [0.0; 3]).unwrap();
        }
        player.play(0.25);
        assert_uniform(player.particles().iter().map(|p| (0.15 - p.age) * 10.0));
    });
}

#[test]
fn a_population_holds_for_lifetimes_of_any_spread_and_speed_plays_an_effect_faster() {
    let crowd = effect(r#"{ "emission": { "population": 4000 }, "lifetime": [0.1, 0.7] }"#);
    let fountain = r#""emitters": [{ "emission": { "rate": 30 }, "launch": { "speed": [1, 2] }, "forces": [{ "type": "gravity" }] }]"#;
    let at_speed =
        |speed| Effect::from_json(&format!(r#"{{ "speed": {speed}, {fountain} }}"#)).unwrap();
    on_both(|player| {
        assert!(player.run(&crowd, 1.0).len().abs_diff(4000) < 150);
        let mut states = |speed: f64| {
            let particles = player.run(&at_speed(speed), 0.5 / speed);
            particles.iter().map(|p| (p.position, p.age)).collect::<Vec<_>>()
        };
        let normal = states(1.0);
        assert!(normal.len() == 16 && states(2.0) == normal && states(0.25) == normal);
    });
}

#[test]
fn births_per_metre_are_evenly_spaced_at_any_speed_and_diluted_to_match() {
    let tracks = effect(r#"{ "emission": { "per_metre": 10 }, "lifetime": 99 }"#);
    let exhaust =
        effect(r#"{ "emission": { "rate": 60, "per_metre": 3, "dilute": 1 }, "lifetime": 99 }"#);
    on_both(|player| {
        let id = player.start(&tracks);
        player.play(0.1);
        for x in [0.33, 0.34, 5.0, 5.0, 9.95] {
            player.scene().move_to(id, [x, 0.0, 0.0]).unwrap();
            player.play(STEP);
        }
        player.scene().teleport(id, [1000.0, 0.0, 0.0]).unwrap();
        player.play(0.1);
        let particles = player.particles();
        assert_eq!(particles.len(), 100);
        for (particle, n) in particles.iter().zip(0..) {
            assert_near(particle.position, [n as f32 / 10.0, 0.0, 0.0], 2e-3);
        }
        player.scene().remove(id).unwrap();

        let id = player.start(&exhaust);
        player.play(0.5);
        for x in 1..=30 {
            player.scene().move_to(id, [x as f32, 0.0, 0.0]).unwrap();
            player.play(STEP);
        }
        let alphas: Vec<_> = player.particles().iter().map(|p| p.color[3]).collect();
        assert_eq!(alphas, [vec![1.0; 31], vec![0.25; 120]].concat());
    });
}

fn look(player: &mut Player, z: f32) {
    let view = View::look_at([0.0, 0.0, 10.0], [0.0, 0.0, z], 45.0, [8, 8]);
    player.scene().set_camera(&view).unwrap();
}

#[test]
fn particles_linger_while_their_emitter_is_seen() {
    let lingering = effect(
        r#"{ "emission": { "count": 5, "linger": 1 }, "lifetime": 0.2, "launch": { "speed": 1 } }"#,
    );
    on_both(|player| {
        look(player, 0.0);
        let id = player.start(&lingering);
        player.play(1.0);
        let particles = player.particles();
        assert_eq!(particles.len(), 5);
        assert_near(particles[0].position, [0.0, 1.0, 0.0], 1e-5);
        look(player, 20.0);
        player.play(0.05);
        assert!(player.particles().is_empty() && player.scene().status(id).unwrap().finished);
    });
}

#[test]
fn those_that_died_just_before_their_emitter_was_seen_stay_dead() {
    let lingering = effect(
        r#"{ "name": "a", "emission": { "count": 500, "linger": 1 }, "lifetime": [0.1, 0.3], "report": { "deaths": true } }"#,
    );
    on_both(|player| {
        look(player, 20.0);
        player.start(&lingering);
        player.play(0.2);
        let alive = player.particles().len();
        look(player, 0.0);
        player.play(0.5);
        assert_eq!(player.particles().len(), alive);
        assert_eq!(player.scene().take_particle_events().events.len(), 500 - alive);
    });
}

#[test]
fn an_emitter_that_is_switched_off_takes_its_children_along_and_disturbs_no_other() {
    let family = |switch: &str| {
        effect(&format!(
            r#"{{ "name": "a", "comment": "Costly.", {switch} }},
               {{ "name": "b", "emission": {{ "on": "birth", "of": "a" }} }},
               {{ "name": "c", "launch": {{ "spread": 90, "speed": 1 }} }},
               {{ "name": "d", "emission": {{ "on": "birth", "of": "c" }}, "size": [1, 2] }}"#
        ))
    };
    let mut options = Options::default();
    options.quality = Quality::Low;
    on_both_with(&options, |player| {
        let mut states = |switch: &str| {
            let mut how = Spawn::default();
            how.prewarm = 0.25;
            let particles = crate::support::births::born_as(player, &family(switch), how);
            particles.iter().map(|p| (p.id.emitter.clone(), p.position, p.size)).collect::<Vec<_>>()
        };
        let all = states(r#""enabled": true"#);
        assert_eq!(all.len(), 12);
        assert_eq!(
            states(r#""enabled": false, "shape": { "type": "mesh", "file": "gone.obj" }"#),
            all[6..]
        );
        assert_eq!(states(r#""quality": { "medium": { "enabled": false } }"#), all[6..]);
    });
}
