//! What the GPU counts: the children of uncertain events, and the living under a `max_count`.

use std::collections::BTreeSet;

use motes::headless::Particle;
use motes::parity::Parity;
use motes::{Options, Spawn, View};

use crate::support::*;

fn of<'a>(particles: &'a [Particle], name: &'a str) -> impl Iterator<Item = &'a Particle> {
    particles.iter().filter(move |particle| *particle.id.emitter == *name)
}

/// It crosses the 10 cm between its walls in 4 ms, and first strikes one after 2 ms.
const PINBALL: &str = r#"
    { "name": "ball", "emission": { "count": 3 }, "lifetime": 10, "launch": { "speed": 25 }, "report": { "collisions": true },
      "colliders": [{ "type": "plane", "offset": -0.05, "bounce": 1 },
                    { "type": "plane", "normal": [0, -1, 0], "offset": -0.05, "bounce": 1 }] }"#;

#[test]
fn every_collision_has_its_children_and_its_report_however_many_a_step_has() {
    let marked = effect(&format!(
        r#"{PINBALL}, {{ "name": "mark", "emission": {{ "on": "collision", "of": "ball", "count": 2 }}, "lifetime": 10 }}"#
    ));
    on_both(|player| {
        let particles = player.run(&marked, 1.0);
        assert_eq!(of(&particles, "mark").count(), 3 * 2 * 250);
        for mark in of(&particles, "mark") {
            let number = mark.id.generation.unwrap_or(0);
            assert_near([mark.age], [1.0 - 0.002 - 0.004 * number as f32], 2e-4);
            assert_near(
                mark.position,
                [0.0, if number % 2 == 0 { 0.05 } else { -0.05 }, 0.0],
                1e-4,
            );
        }
        assert_eq!(BTreeSet::from_iter(particles.iter().map(|it| &it.id)).len(), particles.len());
        assert_eq!(player.scene().take_particle_events().events.len(), 3 * 250);
        assert_eq!(player.scene().losses(), Default::default());
    });
}

#[test]
fn a_burst_that_lands_all_at_once_loses_no_child_whether_played_or_prewarmed() {
    let hail = effect(
        r#"{ "name": "a", "emission": { "count": 5000 }, "lifetime": 9, "position": [0, 1, 0], "launch": { "speed": -1 },
             "colliders": [{ "type": "plane", "bounce": 1 }] },
           { "name": "b", "emission": { "on": "collision", "of": "a", "count": 10 } }"#,
    );
    on_both(|player| {
        let played = player.run(&hail, 1.5);
        assert_eq!(of(&played, "b").count(), 50_000);
        let mut how = Spawn::default();
        (how.prewarm, how.seed) = (1.5, Some(0));
        player.start_as(&hail, how);
        assert!(
            player.particles().iter().map(|it| it.position).eq(played.iter().map(|it| it.position))
        );
    });
}

#[test]
fn a_floor_that_jumps_loses_no_child_and_a_surge_beyond_any_guess_is_counted() {
    // The cloud takes long to gather, and then all of it meets the floor in one step.
    let cloud = effect(
        r#"{ "name": "a", "emission": { "rate": 600, "duration": 5 }, "lifetime": 100, "position": [0, 1, 0],
             "forces": [{ "type": "gravity" }], "colliders": [{ "type": "plane", "kill": true }] },
           { "name": "b", "emission": { "on": "collision", "of": "a", "count": 50 }, "lifetime": 100 }"#,
    );
    on_both(|player| {
        player.scene().set_gravity([0.0; 3]).unwrap();
        let id = player.start(&cloud);
        player.play(5.5);
        let gathered = player.scene().snapshot();
        player.scene().move_to(id, [0.0, 2.0, 0.0]).unwrap();
        player.play(0.1);
        assert_eq!(player.particles().len(), 3000 * 50);

        player.scene().restore(&gathered).unwrap();
        player.scene().set_gravity([0.0, -1000.0, 0.0]).unwrap();
        player.play(0.1);
        let (born, lost) = (player.particles().len() as u64, player.scene().losses().children);
        assert!(lost > 0 && born + lost == 3000 * 50, "{born} were born and {lost} lost");
    });
}

#[test]
fn max_count_takes_no_particle_while_fewer_are_alive() {
    let with = |cap| {
        effect(&format!(r#"{{ "emission": {{ "rate": 900 {cap} }}, "lifetime": [0.1, 2] }}"#))
    };
    on_both(|player| {
        let free = player.run(&with(""), 4.0);
        let capped = player.run(&with(r#", "max_count": 1050"#), 4.0);
        assert_near([free.len() as f32], [945.0], 60.0);
        assert!(capped.iter().map(|it| it.id.serial).eq(free.iter().map(|it| it.id.serial)));
        assert_eq!(player.scene().losses().capped, 0);
    });
}

/// Plays the rule out on the births and lifetimes of an emitter that has no cap.
fn survivors(births: &[(f32, f32)], most: usize, until: u16) -> Vec<usize> {
    let mut alive = Vec::new();
    for step in 0..=until {
        let now = f32::from(step) / 60.0 + 1e-6;
        alive.extend(
            (0..births.len()).filter(|&it| births[it].0 <= now && births[it].0 > now - 1.0 / 60.0),
        );
        alive.retain(|&it| births[it].0 + births[it].1 > now);
        alive.drain(..alive.len().saturating_sub(most));
    }
    alive
}

#[test]
fn the_oldest_of_the_living_make_way_in_an_emitter_and_among_a_parents_children() {
    for source in ["", r#""on": "life", "of": "parent","#] {
        let with = |cap| {
            effect(&format!(
                r#"{{ "name": "parent", "emission": {{ "count": 1 }}, "lifetime": 0.9 }},
                   {{ "name": "a", "emission": {{ {source} "rate": 97, "duration": 0.9 {cap} }}, "lifetime": [0.05, 1] }}"#
            ))
        };
        // The same effect with a cap that is never reached numbers its particles in the same way.
        let (mut free, mut births) = (on_cpu(&Options::default()), Vec::new());
        free.start(&with(r#", "max_count": 90"#));
        for _ in 0..54 {
            let known = births.len() as u64;
            let particles = free.particles();
            births.extend(
                of(&particles, "a")
                    .filter(|it| it.id.serial >= known)
                    .map(|it| (it.id.serial as f32 / 97.0, it.lifetime)),
            );
            free.play(STEP);
        }
        let expected = survivors(&births, 30, 50);
        assert!(expected.len() == 30 && expected[29] - expected[0] > 32);
        on_both(|player| {
            let particles = player.run(&with(r#", "max_count": 30"#), 50.0 * STEP);
            assert_eq!(
                Vec::from_iter(of(&particles, "a").map(|it| it.id.serial as usize)),
                expected
            );
            assert!(player.scene().losses().capped > 0);
        });
    }
}

#[test]
fn births_that_wait_keep_an_emitter_full_and_never_overfill_it() {
    let killed = r#""lifetime": 9, "launch": { "speed": [-4, -0.5] }, "colliders": [{ "type": "plane", "offset": -1, "kill": true }]"#;
    for fate in [r#""lifetime": [0.1, 2]"#, killed] {
        let waiting = effect(&format!(
            r#"{{ "emission": {{ "rate": 5000, "max_count": 100, "overflow": "wait" }}, {fate} }}"#
        ));
        on_both(|player| {
            let id = player.start(&waiting);
            let counts = (0..60).map(|_| (player.play(0.07), player.particles().len()).1);
            let counts: Vec<_> = counts.collect();
            assert!(counts.iter().all(|count| (88..=100).contains(count)), "{counts:?}");
            let played = player.particles();
            assert_eq!(player.scene().losses().births, 0);
            player.scene().seek(id, 4.2).unwrap();
            assert!(player.particles() == played);
        });
    }
}

#[test]
fn counted_families_pass_parity_and_do_not_depend_on_when_readings_arrive() {
    let family = effect(&format!(
        r#"{PINBALL},
           {{ "name": "last", "emission": {{ "on": "collision", "of": "ball", "max_count": 3 }}, "lifetime": [0.01, 0.1] }},
           {{ "name": "drops", "emission": {{ "rate": 3000, "max_count": 300, "overflow": "wait" }}, "lifetime": 2, "position": [0, 0.2, 0],
              "launch": {{ "spread": 60, "speed": [-3, -1] }}, "colliders": [{{ "type": "plane", "bounce": 0.5 }}], "collision": {{ "max_bounces": 1 }},
              "forces": [{{ "type": "gravity" }}] }},
           {{ "name": "spray", "emission": {{ "on": "collision", "of": "drops", "count": [0, 3], "chance": 0.3, "delay": [0, 0.05] }},
              "lifetime": 0.2, "launch": {{ "spread": 90, "speed": 1 }}, "inherit": {{ "motion": true }}, "trail": {{ "length": 0.05, "segments": 2 }} }},
           {{ "name": "mist", "emission": {{ "on": "death", "of": "spray", "count": 9, "chance": 0.1 }}, "lifetime": 0.1 }}"#
    ));
    let mut parity = Parity::new(&device(), &Options::default()).unwrap();
    let id = parity.scene().load(&family).unwrap();
    parity.scene().spawn(id, [0.0; 3]).unwrap();
    parity.play(1.5, 40.0, |_| {}).unwrap();
    parity.compare_view(&View::look_at([0.0, 1.0, 4.0], [0.0; 3], 45.0, [96, 64])).unwrap();
    assert!(parity.report().passed() && parity.report().bit_exact, "{}", parity.report());

    // On the CPU a reading comes with each update, and a prewarm has none.
    let expected = parity.particles().unwrap();
    assert!(["last", "spray", "mist"].iter().all(|name| of(&expected, name).count() > 3));
    for (fps, prewarm) in [(240.0, 0.0), (4.0, 0.0), (60.0, 1.5)] {
        let (mut player, mut how) = (on_cpu(&Options::default()), Spawn::default());
        how.prewarm = prewarm;
        player.start_as(&family, how);
        player.0.play(1.5 - prewarm, fps, |_| {}).unwrap();
        assert!(player.particles() == expected, "at {fps} frames a second");
    }
}
