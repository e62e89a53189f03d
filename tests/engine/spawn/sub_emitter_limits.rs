//! Sub-emitters whose parents bounce often, live long, are replaced, or are scaled.

use glam::{Mat4, Vec3};
use motes::parity::Parity;
use motes::{Options, Spawn, View};

use super::sub_emitters::{children, lost, named, states};
use crate::support::*;

fn pair(parent: &str, emission: &str, child: &str) -> motes::Effect {
    effect(&format!(
        r#"{{ "name": "parent", {parent} }},
           {{ "name": "child", "emission": {{ "of": "parent", {emission} }}, {child} }}"#
    ))
}

#[test]
fn a_max_count_keeps_the_children_of_the_latest_collisions_and_the_rest_are_counted() {
    // It strikes the floor at 0.1 s and then every 0.2 s, and goes along at 1 m/s.
    let ball = r#""emission": { "count": 1 }, "lifetime": 9, "position": [0, 0.05, 0], "launch": { "velocity": [1, 0, 0] },
        "forces": [{ "type": "acceleration", "value": [0, -10, 0] }], "colliders": [{ "type": "plane", "bounce": 1 }]"#;
    on_both(|player| {
        let mut losses = 0;
        for (room, kept) in [("", 10), (r#", "max_count": 7"#, 2), (r#", "max_count": 30"#, 10)] {
            let emission = format!(r#""on": "collision", "count": 3 {room}"#);
            let sparks = children(player, &pair(ball, &emission, r#""lifetime": 9"#), 2.0);
            assert_eq!(sparks.len(), 3 * kept);
            for (spark, n) in sparks.iter().zip(30 - 3 * kept..) {
                let time = 0.1 + 0.2 * (n / 3) as f32;
                assert_near([2.0 - spark.age, spark.position[0]], [time; 2], 2e-3);
            }
            losses += 30 - sparks.len() as u64;
            assert_eq!(lost(player), losses);
        }
    });
}

#[test]
fn children_keep_time_at_any_step_rate_and_with_parents_that_live_for_days() {
    for step_rate in [7, 1000] {
        let mut options = Options::default();
        options.step_rate = step_rate;
        on_both_with(&options, |player| {
            for (parents, own) in [(1.0, 1.0), (1e5, 1.0), (1e6, 1e5)] {
                let parent = format!(
                    r#""emission": {{ "count": 1 }}, "lifetime": {parents}, "launch": {{ "speed": 1 }}"#
                );
                let trail = pair(
                    &parent,
                    r#""on": "life", "rate": 50, "max_count": 40"#,
                    &format!(r#""lifetime": {own}"#),
                );
                let trail = children(player, &trail, 0.51);
                assert_eq!(trail.len(), 26, "{step_rate} {parents} {own}");
                for (child, n) in trail.iter().zip(0..) {
                    assert_near([0.51 - child.age, child.position[1]], [n as f32 / 50.0; 2], 2e-3);
                }
            }
        });
    }
}

#[test]
fn a_parent_that_makes_way_has_no_death_and_an_hour_of_prewarming_changes_nothing() {
    let crowded = r#""emission": { "rate": 100, "max_count": 10 }, "lifetime": 0.5"#;
    let steady = pair(
        r#""emission": { "rate": 100 }, "lifetime": 0.1"#,
        r#""on": "death", "count": 3"#,
        r#""lifetime": 0.5"#,
    );
    on_both(|player| {
        assert!(
            children(player, &pair(crowded, r#""on": "death""#, r#""lifetime": 9"#), 1.0)
                .is_empty()
        );
        for trigger in [r#""on": "birth""#, r#""on": "life", "rate": 40"#] {
            let id = player.start(&pair(crowded, trigger, r#""lifetime": 0.3"#));
            player.play(3.005);
            let played = states(player);
            player.scene().seek(id, 3.005).unwrap();
            assert!(states(player) == played, "{trigger}");
            player.scene().remove(id).unwrap();
        }
        // Beyond this, ticks no longer fit 32 bits.
        for hours in [1.0, 2.0] {
            let mut how = Spawn::default();
            how.prewarm = 3600.0 * hours + 0.005;
            let id = player.start_as(&steady, how);
            assert_eq!(named(&player.particles(), "child").len(), 150);
            player.scene().remove(id).unwrap();
        }
    });
}

#[test]
fn the_instances_scale_and_controls_reach_a_child_once() {
    let parent = r#""emission": { "count": 1 }, "size": 3, "position": [1, 0, 0]"#;
    let mut how = Spawn::from(Mat4::from_scale(Vec3::splat(2.0)).to_cols_array());
    (how.controls.size, how.controls.speed, how.controls.tint) = (5.0, 7.0, [0.5; 4]);
    on_both(|player| {
        for space in ["world", "local"] {
            for (inherits, size) in [(false, 10.0), (true, 30.0)] {
                let child = format!(
                    r#""space": "{space}", "size": 1, "position": [0, 1, 0], "launch": {{ "speed": 1 }},
                       "inherit": {{ "size": {inherits}, "color": true }}"#
                );
                let born = crate::support::births::born_as(
                    player,
                    &pair(parent, r#""on": "birth""#, &child),
                    how.clone(),
                );
                assert_near(born[0].position, [2.0, 2.0, 0.0], 1e-5);
                assert_near(
                    [born[0].size, born[0].velocity[1], born[0].color[0]],
                    [size, 14.0, 0.5],
                    1e-2,
                );
            }
        }
    });
}

#[test]
fn the_hosts_bursts_and_lingering_parents_have_children() {
    let lingering = r#""emission": { "count": 0, "linger": 1 }, "lifetime": 0.1"#;
    on_both(|player| {
        let id =
            player.start(&pair(lingering, r#""on": "life", "rate": 100"#, r#""lifetime": 0.2"#));
        player.scene().set_camera(&View::look_at([0.0, 0.0, 9.0], [0.0; 3], 45.0, [8, 8])).unwrap();
        player.play(0.1);
        player.scene().burst(id, 3).unwrap();
        player.play(1.005);
        let particles = player.particles();
        assert_eq!((named(&particles, "parent").len(), named(&particles, "child").len()), (3, 60));
    });
}

#[test]
fn the_back_ends_agree_on_children_of_a_turning_local_parent() {
    let parent = r#""emission": { "rate": 50 }, "space": "local", "shape": { "type": "box" }, "launch": { "speed": 1, "scaled": false }"#;
    let emission = r#""on": "life", "count": [2, 9], "duration": 0.1, "period": 0.15"#;
    let effect = pair(parent, emission, r#""inherit": { "motion": true, "velocity": 0.3 }"#);
    let device = device();
    let mut parity = Parity::new(&device, &Options::default()).unwrap();
    let loaded = parity.scene().load(&effect).unwrap();
    let id = parity.scene().spawn(loaded, [0.0; 3]).unwrap();
    for frame in 0..20 {
        let pose = Mat4::from_rotation_z(frame as f32 * 0.1) * Mat4::from_translation(Vec3::X);
        parity.scene().move_to(id, pose.to_cols_array()).unwrap();
        parity.play(0.02, 50.0, |_| {}).unwrap();
    }
    assert!(parity.report().passed(), "{}", parity.report());
}

#[test]
fn a_family_settles_into_each_effect_that_replaces_it() {
    let version = |size: f32, emission: &str, lifetime: f32| {
        let parent = format!(r#""emission": {{ "rate": 100 }}, "lifetime": 0.1, "size": {size}"#);
        pair(&parent, emission, &format!(r#""lifetime": {lifetime}"#))
    };
    on_both(|player| {
        let loaded =
            player.scene().load(&effect(r#"{ "name": "child", "lifetime": 0.2 }"#)).unwrap();
        let id = player.scene().spawn(loaded, [0.0; 3]).unwrap();
        player.play(0.105);
        for (size, emission, lifetime, alive) in [
            (1.0, r#""on": "death", "count": 2"#, 0.2, 40),
            (2.0, r#""on": "death", "count": 2"#, 0.2, 40),
            (2.0, r#""on": "birth", "count": 3"#, 0.2, 60),
            (3.0, r#""on": "life", "rate": 50"#, 0.1, 50),
            (3.0, r#""on": "life", "rate": 50"#, 0.3, 150),
        ] {
            player.scene().replace(loaded, &version(size, emission, lifetime)).unwrap();
            player.play(0.6);
            assert_eq!(named(&player.particles(), "child").len(), alive, "{size}, {emission}");
        }
        player.scene().replace(loaded, &effect(r#"{ "emission": { "count": 0 } }"#)).unwrap();
        player.play(0.6);
        assert!(player.scene().status(id).unwrap().finished);
    });
}
