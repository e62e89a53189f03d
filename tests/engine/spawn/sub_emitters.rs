//! Particles that come of other particles' events, and the events that the host is told of.

use std::collections::HashSet;

use glam::{Vec3, vec3};
use motes::headless::Particle;
use motes::{Effect, EventKind, Options, ParticleEventKind, Spawn};

use crate::support::births::*;
use crate::support::*;

/// From (0, 1, 0) at (2, 3, 0) m/s, falling at 10 m/s². It would reach y = 0 after `LANDING`.
const THROWN: &str = r#""name": "parent", "position": [0, 1, 0], "launch": { "velocity": [2, 3, 0] },
    "forces": [{ "type": "acceleration", "value": [0, -10, 0] }]"#;
const LANDING: f32 = 0.838_516_5;

fn thrown_at(time: f32) -> [f32; 3] {
    [2.0 * time, 1.0 + 3.0 * time - 5.0 * time * time, 0.0]
}

/// One thrown parent with more `settings`, and children that live for long.
fn family(settings: &str, emission: &str, child: &str) -> Effect {
    effect(&format!(
        r#"{{ {THROWN}, "emission": {{ "count": 1 }}, {settings} }},
           {{ "name": "child", "emission": {{ "of": "parent", {emission} }}, "lifetime": 9 {child} }}"#
    ))
}

pub fn named(particles: &[Particle], emitter: &str) -> Vec<Particle> {
    particles.iter().filter(|p| *p.id.emitter == *emitter).cloned().collect()
}

/// Oldest first.
pub fn children(player: &mut Player, effect: &Effect, seconds: f64) -> Vec<Particle> {
    let mut children = named(&player.run(effect, seconds), "child");
    children.sort_by(|a, b| b.age.total_cmp(&a.age));
    children
}

pub fn lost(player: &mut Player) -> u64 {
    player.0.finish().unwrap();
    player.scene().request_census();
    player.0.finish().unwrap();
    player.scene().census().unwrap().total().lost
}

const FLOOR: &str = r#""colliders": [{ "type": "plane", "bounce": 0.5 }]"#;
const DEADLY_FLOOR: &str = r#""colliders": [{ "type": "plane", "kill": true }]"#;

#[test]
fn children_start_at_the_exact_place_and_time_of_each_trigger() {
    on_both(|player| {
        let brief = r#""lifetime": 0.507"#;
        let stepped = format!("{brief}, {FLOOR}");
        let every =
            |first: f32, gap: f32, count| (0..count).map(|n| first + gap * n as f32).collect();
        let cases: [(&str, &str, Vec<f32>); 11] = [
            (brief, r#""on": "birth", "count": 2"#, vec![0.0; 2]),
            (brief, r#""on": "death", "count": 3"#, vec![0.507; 3]),
            (&stepped, r#""on": "death""#, vec![0.507]),
            (r#""lifetime": 0"#, r#""on": "death""#, vec![0.0]),
            (FLOOR, r#""on": "collision", "count": 2"#, vec![LANDING; 2]),
            (DEADLY_FLOOR, r#""on": "collision""#, vec![LANDING]),
            (DEADLY_FLOOR, r#""on": "death""#, vec![LANDING]),
            (brief, r#""on": "life", "rate": 170"#, every(0.0, 1.0 / 170.0, 87)),
            (&stepped, r#""on": "life", "rate": 170"#, every(0.0, 1.0 / 170.0, 87)),
            (
                brief,
                r#""on": "life", "count": 1, "delay": 0.11, "period": 0.13"#,
                every(0.11, 0.13, 4),
            ),
            (
                brief,
                r#""on": "life", "rate": 100, "duration": 0.02, "period": 0.3"#,
                vec![0.0, 0.01, 0.3, 0.31],
            ),
        ];
        for (settings, emission, times) in cases {
            println!("{settings}, {emission}");
            let children = children(player, &family(settings, emission, ""), 0.99);
            assert_eq!(children.len(), times.len());
            for (child, time) in children.iter().zip(times) {
                assert_near([0.99 - child.age], [time], 1e-4);
                assert_near(child.position, thrown_at(time), 1e-3);
                assert_eq!((child.velocity, child.size, child.color), ([0.0; 3], 0.1, [1.0; 4]));
            }
        }
    });
}

#[test]
fn children_wait_for_their_delay_and_duration_at_the_place_of_their_event() {
    on_both(|player| {
        for force in
            [r#"{ "type": "drag", "rate": 0 }"#, r#"{ "type": "turbulence", "strength": 0 }"#]
        {
            let child = format!(r#", "launch": {{ "speed": 1 }}, "forces": [{force}]"#);
            for flow in [r#""count": 4"#, r#""rate": 10"#] {
                let emission = format!(r#""on": "death", {flow}, "delay": 0.105, "duration": 0.4"#);
                let effect = family(r#""lifetime": 0.2"#, &emission, &child);
                assert_eq!(children(player, &effect, 0.304).len(), 0);
                assert_eq!(children(player, &effect, 0.406).len(), 2);
                let all = children(player, &effect, 1.0);
                assert_eq!(all.len(), 4);
                for (child, age) in all.iter().zip([0.695, 0.595, 0.495, 0.395]) {
                    assert_near(
                        child.position,
                        (Vec3::from(thrown_at(0.2)) + Vec3::Y * age).into(),
                        1e-4,
                    );
                }
            }
        }
    });
}

#[test]
fn each_event_samples_its_count_its_delay_and_its_chance() {
    let scattered = |emission: &str| {
        effect(&format!(
            r#"{{ "name": "parent", "emission": {{ "count": 2000 }}, "lifetime": 0.05, "shape": {{ "type": "box" }} }},
               {{ "name": "child", "emission": {{ "on": "death", "of": "parent", {emission} }} }}"#
        ))
    };
    on_both(|player| {
        let all =
            player.run(&scattered(r#""count": [1, 3], "chance": 0.75, "delay": [0, 0.1]"#), 0.2);
        let groups: Vec<_> = all.chunk_by(|a, b| a.position == b.position).collect();
        for size in 1..=3 {
            assert_share(groups.iter().filter(|group| group.len() == size).count(), 2000, 0.25);
        }
        assert_uniform(groups.iter().map(|group| (0.15 - group[0].age) * 10.0));
    });
}

#[test]
fn a_count_sampled_for_a_parents_life_is_spread_over_the_whole_duration() {
    let effect = effect(
        r#"{ "name": "parent", "emission": { "count": 20 }, "shape": { "type": "box" } },
           { "name": "child", "emission": { "on": "life", "of": "parent", "count": [2, 9], "duration": 0.5 } }"#,
    );
    on_both(|player| {
        let all = named(&player.run(&effect, 0.6), "child");
        for group in all.chunk_by(|a, b| a.position == b.position) {
            for (child, n) in group.iter().zip(0..) {
                assert_near([0.6 - child.age], [0.5 * n as f32 / group.len() as f32], 1e-4);
            }
        }
    });
}

#[test]
fn a_trail_by_distance_is_evenly_spaced_and_what_has_no_room_is_counted() {
    let trail = |most: u32| {
        effect(&format!(
            r#"{{ "name": "parent", "emission": {{ "count": 1 }}, "lifetime": 0.505, "launch": {{ "speed": 20 }} }},
               {{ "name": "child", "lifetime": 9, "emission": {{ "on": "life", "of": "parent", "per_metre": 4, "max_count": {most} }} }}"#
        ))
    };
    on_both(|player| {
        for (most, first, losses) in [(64, 0, 0), (10, 31, 31)] {
            let children = children(player, &trail(most), 0.6);
            assert_eq!(children.len(), 41 - first);
            for (child, n) in children.iter().zip(first..) {
                assert_near(child.position, [0.0, n as f32 / 4.0, 0.0], 1e-3);
            }
            assert_eq!(lost(player), losses);
        }
    });
}

#[test]
fn children_inherit_velocity_colour_and_size_at_the_event_and_motion_after_it() {
    let parent = r#""lifetime": 0.5, "size": { "value": 2, "over_life": [[0, 1], [1, 3]] },
        "color": { "over_life": [[0, [1, 1, 1, 1]], [1, [8, 0.5, 0, 0.25]]] }"#;
    on_both(|player| {
        let heir = r#", "size": 0.5, "color": [1, 0.5, 1, 1], "inherit": { "velocity": 0.5, "color": true, "size": true }"#;
        let child = &children(player, &family(parent, r#""on": "death""#, heir), 0.6)[0];
        assert_near(child.velocity, [1.0, -1.0, 0.0], 1e-4);
        assert_near(child.color, [8.0, 0.25, 0.0, 0.25], 1e-2);
        assert_near([child.size], [3.0], 1e-2);

        let child = &children(player, &family(FLOOR, r#""on": "collision""#, heir), 0.9)[0];
        assert_near(child.velocity, [1.0, (10.0 * LANDING - 3.0) / 4.0, 0.0], 1e-3);

        let carried =
            r#", "inherit": { "motion": true }, "launch": { "direction": [0, 0, 1], "speed": 1 }"#;
        for emission in
            [r#""on": "birth""#, r#""on": "birth", "delay": 0.105"#, r#""on": "life", "rate": 45"#]
        {
            for seconds in [0.3, 0.405, 0.8] {
                let children =
                    children(player, &family(r#""lifetime": 0.507"#, emission, carried), seconds);
                let [x, y, _] = thrown_at((seconds as f32).min(0.507));
                assert!(!children.is_empty());
                children
                    .iter()
                    .for_each(|child| assert_near(child.position, [x, y, child.age], 1e-3));
            }
        }
    });
}

#[test]
fn children_take_the_axes_of_their_parent_or_of_the_surface_struck() {
    on_both(|player| {
        let turned = r#""lifetime": 0.5, "size": 4, "orientation": { "angles": [0, 0, 90] }"#;
        let on_parent = r#", "frame": "parent", "shape": { "type": "line", "hollow": 1 }, "launch": { "speed": 1 }"#;
        for child in
            children(player, &family(turned, r#""on": "death", "count": 8"#, on_parent), 0.5)
        {
            assert_near(
                (position(&child) - Vec3::from(thrown_at(0.5))).abs(),
                [0.0, 2.0, 0.0],
                1e-3,
            );
            assert_near(child.velocity, [-1.0, 0.0, 0.0], 1e-4);
        }
        let wall = r#""colliders": [{ "type": "plane", "normal": [-1, 0, 0], "offset": -1.01, "kill": true }]"#;
        let splash = r#", "frame": "surface", "launch": { "spread": [60, 60], "speed": 2 }"#;
        let drops =
            children(player, &family(wall, r#""on": "collision", "count": 8"#, splash), 0.6);
        assert_eq!(drops.len(), 8);
        drops.iter().for_each(|drop| {
            assert_near([drop.velocity[0], drop.position[0]], [-1.0, 0.915], 1e-2)
        });
    });
}

/// Each spark of a trail bursts, and what comes of that outlives it by far.
const GENERATIONS: &str = r#"
    { "name": "a", "emission": { "count": 2 }, "lifetime": 1, "launch": { "spread": 90, "speed": 5 } },
    { "name": "b", "emission": { "on": "life", "of": "a", "rate": 20 }, "lifetime": 0.1 },
    { "name": "c", "emission": { "on": "death", "of": "b", "count": 3, "delay": 0.02 }, "lifetime": 0.1,
      "launch": { "spread": 180, "speed": 1 } },
    { "name": "d", "emission": { "on": "birth", "of": "c", "count": 2 }, "lifetime": 0.1 },
    { "name": "e", "emission": { "on": "death", "of": "d" }, "lifetime": 1.5, "size": [0, 1] }"#;

#[test]
fn four_generations_of_descendants_are_all_born_and_all_different() {
    on_both(|player| {
        let last = named(&player.run(&effect(GENERATIONS), 1.5), "e");
        assert_eq!(last.len(), 2 * 20 * 3 * 2);
        let sizes: HashSet<_> = last.iter().map(|p| p.size.to_bits()).collect();
        assert_eq!((sizes.len(), lost(player)), (last.len(), 0));
    });
}

#[test]
fn descendants_of_a_slot_that_is_used_again_differ_and_their_losses_are_counted() {
    let chain = |lifetime: f32| {
        effect(&format!(
            r#"{{ "name": "a", "emission": {{ "count": 1 }}, "lifetime": 2 }},
               {{ "name": "b", "emission": {{ "on": "life", "of": "a", "rate": 10, "max_count": 2 }}, "lifetime": 0.1 }},
               {{ "name": "c", "emission": {{ "on": "birth", "of": "b" }}, "lifetime": {lifetime}, "size": [0, 1] }}"#
        ))
    };
    on_both(|player| {
        let id = player.start(&chain(0.09));
        let (mut ids, mut sizes) = (HashSet::new(), HashSet::new());
        for _ in 0..10 {
            player.play(0.1);
            let newest = named(&player.particles(), "c").remove(0);
            assert!(sizes.insert(newest.size.to_bits()) && ids.insert(newest.id));
        }
        player.scene().remove(id).unwrap();
        let alive = named(&player.run(&chain(9.0), 0.95), "c").len();
        assert_eq!(alive as u64 + lost(player), 10);
    });
}

const ROCKETS: &str = r##"
    { "name": "rocket", "emission": { "rate": 2 }, "lifetime": [1.2, 1.6], "shape": { "type": "sphere", "radius": 0.1 },
      "launch": { "direction": [0, 1, 0], "spread": 10, "speed": [14, 18] },
      "forces": [{ "type": "acceleration", "value": [0, -9.81, 0] }, { "type": "drag", "rate": 0.5, "wind": [1, 0, 0] },
                 { "type": "turbulence", "strength": 2, "size": 1 }],
      "colliders": [{ "type": "plane", "offset": -1, "bounce": 0.5 }], "report": { "deaths": true } },
    { "name": "stars", "emission": { "on": "death", "of": "rocket", "count": 300 }, "launch": { "spread": 180, "speed": 6 } }"##;

#[test]
fn a_rockets_stars_make_a_ball_about_the_place_of_its_death() {
    on_both(|player| {
        let stars = named(&player.run(&effect(ROCKETS), 1.65), "stars");
        let deaths = player.scene().take_particle_events().events;
        assert_eq!((stars.len(), deaths.len()), (300, 1));
        for star in &stars {
            assert_near([star.age], [1.65 - deaths[0].time as f32], 1e-5);
            assert_near(
                [position(star).distance(deaths[0].position.into())],
                [6.0 * star.age],
                1e-3,
            );
        }
    });
}

pub fn states(player: &mut Player) -> Vec<String> {
    let state =
        |p: &Particle| format!("{:?}", (p.id.serial, p.id.generation, p.position, p.age, p.size));
    let states: Vec<_> = player.particles().iter().map(state).collect();
    assert!(!states.is_empty());
    states
}

#[test]
fn frame_rate_seeking_prewarming_and_snapshots_change_no_bit() {
    let endless = GENERATIONS.replace(r#"{ "count": 2 }"#, r#"{ "rate": 3 }"#);
    on_both(|player| {
        for effect in [effect(&endless), effect(ROCKETS)] {
            let id = player.start(&effect);
            player.play(4.5);
            let snapshot = player.scene().snapshot();
            player.play(0.505);
            let expected = states(player);
            player.scene().restore(&snapshot).unwrap();
            player.0.play(0.505, 7.0, |_| {}).unwrap();
            assert!(states(player) == expected, "restored");
            player.scene().seek(id, 5.005).unwrap();
            assert!(states(player) == expected, "sought");
            player.scene().restart(id, None).unwrap();
            player.0.play(5.005, 144.0, |_| {}).unwrap();
            assert!(states(player) == expected, "at 144 fps");
            player.scene().remove(id).unwrap();

            let mut how = Spawn::default();
            how.prewarm = 5.005;
            let id = player.start_as(&effect, how);
            assert!(states(player) == expected, "prewarmed");
            player.scene().remove(id).unwrap();
        }
    });
}

fn popping(emission: &str, count: u32, child: &str) -> Effect {
    effect(&format!(
        r#"{{ "name": "parent", "emission": {emission}, "lifetime": [0.01, 0.13] }},
           {{ "name": "child", "emission": {{ "on": "death", "of": "parent", "count": {count} }}, {child} }}"#
    ))
}

#[test]
fn eight_steps_in_one_frame_give_each_death_all_its_children() {
    on_both(|player| {
        player.start(&popping(r#"{ "count": 1000 }"#, 7, r#""lifetime": 1"#));
        player.scene().update(8.0 * STEP).unwrap();
        let particles = player.particles();
        assert_eq!((named(&particles, "child").len(), particles.len()), (7000, 7000));
    });
}

#[test]
fn a_stopped_released_or_fired_family_finishes_once_after_its_last_descendant() {
    let endless = GENERATIONS.replace(r#"{ "count": 2 }"#, r#"{ "rate": 3 }"#);
    on_both(|player| {
        for ending in ["stop", "release", "fire"] {
            let scene = player.scene();
            let loaded =
                scene.load(&effect(if ending == "fire" { GENERATIONS } else { &endless })).unwrap();
            let id = if ending == "fire" {
                scene.fire(loaded, [0.0; 3])
            } else {
                scene.spawn(loaded, [0.0; 3])
            }
            .unwrap();
            player.play(0.1);
            match ending {
                "stop" => player.scene().stop(id).unwrap(),
                "release" => player.scene().release(id).unwrap(),
                _ => {}
            }
            // The last of `e` is born at 1.17 s and dies at 2.67 s.
            let mut finishes = Vec::new();
            for frame in 3..=80 {
                player.scene().update(0.05).unwrap();
                let events = player.scene().events().iter();
                finishes.extend(events.filter(|e| e.kind == EventKind::Finished).map(|_| frame));
                assert!(frame != 53 || !player.particles().is_empty());
            }
            assert!(matches!(finishes[..], [54..=64]), "{ending}: {finishes:?}");
        }
    });
}

#[test]
fn clearing_removes_children_and_those_to_come_and_the_family_goes_on() {
    on_both(|player| {
        let id = player.start(&popping(r#"{ "count": 50, "period": 0.5 }"#, 3, r#""lifetime": 9"#));
        for wait in [0.005, 0.05, 0.3] {
            player.play(wait);
            player.scene().clear(id).unwrap();
            player.play(0.45 - wait);
            assert!(player.particles().is_empty());
            player.play(0.05);
        }
        player.play(0.3);
        assert_eq!(player.particles().len(), 150);
    });
}

#[test]
fn parents_in_flight_have_the_children_of_the_effect_that_replaced_theirs() {
    let once = r#"{ "count": 50, "delay": 0.001 }"#;
    on_both(|player| {
        for (count, child) in
            [(3, r#""lifetime": 8"#), (5, r#""lifetime": 9"#), (3, r#""lifetime": 9, "size": 2"#)]
        {
            let loaded = player.scene().load(&popping(once, 3, r#""lifetime": 9"#)).unwrap();
            player.scene().spawn(loaded, [0.0; 3]).unwrap();
            player.play(4.0 * STEP);
            let flying = named(&player.particles(), "parent").len();
            player.scene().replace(loaded, &popping(once, count, child)).unwrap();
            player.play(0.5);
            let ids: HashSet<_> = player.particles().into_iter().map(|p| p.id).collect();
            assert_eq!(ids.len(), (50 - flying) * 3 + flying * count as usize, "{count}, {child}");
            player.scene().unload(loaded).unwrap();
        }
    });
}

#[test]
fn children_go_on_being_born_under_a_budget_that_is_too_small() {
    let mut options = Options::default();
    options.max_particles = Some(1024);
    on_both_with(&options, |player| {
        for trigger in ["birth", "death"] {
            let id = player.start(&effect(&format!(
                r#"{{ "name": "parent", "emission": {{ "rate": 100 }}, "lifetime": 0.1 }},
                   {{ "name": "child", "emission": {{ "on": "{trigger}", "of": "parent", "count": 50 }}, "lifetime": 0.5 }}"#
            )));
            player.play(2.0);
            let mut alive = 0;
            for _ in 0..20 {
                player.play(0.1);
                alive += named(&player.particles(), "child").len();
            }
            assert!(alive / 20 > 300, "{} on average after a {trigger}", alive / 20);
            assert!(player.scene().status(id).unwrap().lost > 10_000);
            player.scene().remove(id).unwrap();
        }
    });
}

#[test]
fn children_are_where_their_parents_were_far_out_and_in_local_space() {
    let carried = effect(
        r#"{ "name": "parent", "space": "local", "position": [0, 1, 0], "emission": { "count": 1 } },
           { "name": "child", "emission": { "on": "life", "of": "parent", "rate": 240 } },
           { "name": "escort", "emission": { "on": "life", "of": "parent", "rate": 170 }, "inherit": { "motion": true } },
           { "name": "halo", "emission": { "on": "life", "of": "parent", "rate": 170 }, "space": "local" },
           { "name": "thrown", "emission": { "on": "life", "of": "parent", "rate": 170, "delay": 0.01 }, "inherit": { "velocity": 1 } }"#,
    );
    on_both(|player| {
        let id = player.start_as(&carried, [1e5, 0.0, 0.0]);
        player.play(0.0);
        for frame in 1..=30 {
            player.scene().move_to(id, [1e5 + 20.0 * frame as f32, 0.0, 0.0]).unwrap();
            player.play(STEP);
        }
        player.scene().shift_origin([1e5, 0.0, 0.0]).unwrap();
        for particle in player.particles() {
            let behind = if *particle.id.emitter == *"child" { 1200.0 * particle.age } else { 0.0 };
            assert_near(particle.position, [600.0 - behind, 1.0, 0.0], 1e-2);
        }
    });
}

#[test]
fn families_that_cannot_work_are_refused() {
    let child = |name: &str, on: &str, of: &str| {
        format!(
            r#"{{ "name": "{name}", "emission": {{ "on": "{on}", "of": "{of}", "count": 5000 }} }}"#
        )
    };
    let root = r#"{ "name": "rocket" }"#.to_string();
    for (emitters, words) in [
        (vec![child("a", "death", "a")], "`a` is a sub-emitter of itself"),
        (vec![root.clone(), child("a", "death", "b"), child("b", "life", "a")], "of itself"),
        (vec![root.clone(), child("a", "death", "rockt")], "`rocket`"),
        (vec![root.clone(), child("a", "collision", "rocket")], "no colliders"),
        (
            vec![root.clone(), child("a", "death", "rocket"), child("b", "death", "a")],
            "descendants",
        ),
    ] {
        let error = refusal(&emitters.join(","));
        assert!(error.contains(words) && error.contains("emission"), "{error}");
    }
}

#[test]
fn the_host_is_told_of_collisions_and_deaths_in_order_and_of_how_many_it_missed() {
    let report = r#""report": { "collisions": true, "deaths": true }"#;
    on_both(|player| {
        player.run(
            &family(&format!(r#"{FLOOR}, "lifetime": 0.9, {report}"#), r#""on": "birth""#, ""),
            1.0,
        );
        let taken = player.scene().take_particle_events();
        let [strike, death] = &taken.events[..] else { panic!("{taken:?}") };
        let ParticleEventKind::Collision { normal, .. } = strike.kind else { panic!("{strike:?}") };
        assert_near(normal, [0.0, 1.0, 0.0], 1e-3);
        assert_near(strike.position, thrown_at(LANDING), 1e-3);
        assert_near(strike.velocity, vec3(2.0, 5.0 * LANDING - 1.5, 0.0).into(), 1e-3);
        assert_near([strike.time as f32, death.time as f32], [LANDING, 0.9], 1e-4);
        assert!(death.kind == ParticleEventKind::Death && death.particle == strike.particle);
        assert!(player.scene().take_particle_events().events.is_empty());

        player.run(
            &popping(r#"{ "count": 10 }"#, 3, r#""lifetime": 0.1, "report": { "deaths": true }"#),
            0.5,
        );
        let deaths = player.scene().take_particle_events().events;
        assert!(deaths.len() == 30 && deaths.is_sorted_by_key(|death| death.time));

        player.run(&effect(r#"{ "emission": { "count": 5000 }, "lifetime": 0.1, "report": { "deaths": true } }"#), 0.2);
        let taken = player.scene().take_particle_events();
        assert_eq!((taken.events.len(), taken.missed), (4096, 904));
    });
}
