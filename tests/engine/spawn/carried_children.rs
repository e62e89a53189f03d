//! Children that go round with their parent, and outwards as it grows.

use glam::{Quat, Vec3};

use crate::support::births::orientation;
use crate::support::*;

fn moon(hub: &str, inherit: &str, delay: f32) -> motes::Effect {
    effect(&format!(
        r#"{{ "name": "hub", "emission": {{ "count": 1 }}, "lifetime": 9, "launch": {{ "speed": 1 }}, {hub} }},
        {{ "name": "moon", "frame": "parent", "position": [0, 0, 2], "lifetime": 9, "size": 0.5,
        "emission": {{ "on": "birth", "of": "hub", "delay": {delay} }}, "inherit": {{ "motion": true, {inherit} }} }}"#
    ))
}

#[test]
fn a_child_circles_a_parent_that_turns() {
    let by_curve =
        r#""orientation": { "angles": [0, { "value": 810, "over_life": [[0, 0], [1, 1]] }, 0] }"#;
    for hub in [r#""spin": { "rate": [0, 90, 0] }"#, by_curve] {
        for delay in [0.0, 0.105] {
            on_both(|player| {
                player.start(&moon(&format!(r#""size": 1, {hub}"#), r#""rotation": true"#, delay));
                for time in [1.0, 2.0, 3.0] {
                    player.play(1.0);
                    let (moon, turn) =
                        (&player.particles()[1], Quat::from_rotation_y(time * 90f32.to_radians()));
                    assert_near(
                        moon.position,
                        (turn * Vec3::Z * 2.0 + Vec3::Y * time).into(),
                        2e-3,
                    );
                    assert_near(
                        moon.velocity,
                        (turn * Vec3::X * std::f32::consts::PI + Vec3::Y).into(),
                        5e-3,
                    );
                    assert_near(orientation(moon) * Vec3::Z, (turn * Vec3::Z).into(), 1e-3);
                }
            });
        }
    }
}

#[test]
fn a_child_swells_with_its_parent_and_stays_when_that_dies() {
    on_both(|player| {
        let mut effect = moon(r#""size": 1, "growth": 1"#, r#""scale": true"#, 0.0);
        effect.emitters[0].lifetime = 2.0.into();
        player.start(&effect);
        player.play(1.0);
        let moon = &player.particles()[1];
        assert_near(moon.position, [0.0, 1.0, 4.0], 1e-3);
        assert_near(moon.velocity, [0.0, 1.0, 2.0], 1e-2);
        assert_near([moon.size], [1.0], 2e-3);
        player.play(2.0);
        let [moon] = player.particles().try_into().unwrap();
        assert_near(
            [moon.position, moon.velocity].concat().as_chunks::<6>().0[0],
            [0.0, 2.0, 6.0, 0.0, 0.0, 0.0],
            1e-3,
        );
    });
}

#[test]
fn a_child_s_position_counts_from_the_effect_and_not_from_its_event() {
    let effect = effect(
        r#"{ "name": "a", "emission": { "count": 1 }, "position": [3, 0, 0] },
        { "emission": { "on": "birth", "of": "a" }, "attributes": { "home": { "type": "vector", "initial": "= position" } } }"#,
    );
    on_both(|player| assert_eq!(player.run(&effect, 0.1)[1].attributes["home"], [3, 0, 0].into()));
}
