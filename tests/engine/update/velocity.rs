//! A particle's velocity is the true one, whatever moves it, from its birth to its death.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};
use motes::Effect;

use crate::support::single_particle::*;
use crate::support::*;

const LIFETIME: f32 = 0.493;
const RISING: &str = r#"{ "value": 6, "over_life": [[0, 0.5], [1, 1]] }"#;

fn rising(age: f32) -> f32 {
    3.0 + 3.0 * age / LIFETIME
}

/// Forces on a spinning particle that starts at (2, 0, 0), its speed upwards, and its velocity by age.
type Case = (String, f32, fn(f32) -> Vec3);

fn cases() -> Vec<Case> {
    fn outward(angle: f32) -> Vec3 {
        Quat::from_rotation_y(angle) * Vec3::X
    }
    vec![
        (format!(r#"{{ "type": "drift", "velocity": [{RISING}, 0, 0] }}"#), 1.0, |age| {
            Vec3::new(rising(age), 1.0, 0.0)
        }),
        (
            format!(r#"{{ "type": "gravity" }}, {{ "type": "pace", "factor": {RISING} }}"#),
            1.0,
            |age| Vec3::Y * (1.0 - G * age) * rising(age),
        ),
        (format!(r#"{{ "type": "displace", "offset": [0, 0, {RISING}] }}"#), 0.0, |_| {
            Vec3::Z * 3.0 / LIFETIME
        }),
        (r#"{ "type": "attract", "orbit": 1440, "speed": 2 }"#.into(), 0.0, |age| {
            let outward = outward(4.0 * TAU * age);
            Vec3::Y.cross(outward) * 4.0 * TAU * (2.0 - 2.0 * age) - outward * 2.0
        }),
        (r#"{ "type": "attract", "arrive": true }"#.into(), 0.0, |_| Vec3::X * -2.0 / LIFETIME),
        (r#"{ "type": "steer" }"#.into(), 3.0, |age| {
            Quat::from_rotation_z(TAU * age) * Vec3::Y * 3.0
        }),
        (r#"{ "type": "drag", "rate": [40, 40.0001] }"#.into(), 9.0, |age| {
            Vec3::Y * 9.0 * (-40.0 * age).exp()
        }),
    ]
}

fn family(forces: &str, speed: f32) -> Effect {
    let child = |on| {
        format!(
            r#"{{ "name": "{on}", "emission": {{ "on": "{on}", "of": "parent" }}, "inherit": {{ "velocity": 1 }} }}"#
        )
    };
    effect(&format!(
        r#"{{ "name": "parent", "emission": {{ "count": 1, "delay": 0.004 }}, "lifetime": {LIFETIME},
             "position": [2, 0, 0], "launch": {{ "speed": {speed} }}, "forces": [{forces}],
             "spin": {{ "rate": [0, 0, 360] }}, "report": {{ "deaths": true }} }},
           {{ "name": "rider", "emission": {{ "on": "birth", "of": "parent", "delay": 0.02 }},
              "inherit": {{ "motion": true }} }},
           {}, {}"#,
        child("birth"),
        child("death")
    ))
}

#[test]
fn particles_children_and_reports_have_the_velocity_of_the_closed_form() {
    on_both(|player| {
        for (forces, speed, expected) in cases() {
            println!("{forces}");
            let tolerance = 4e-3 * expected(0.0).length();
            // The first frame is at the very birth, and most others are between steps.
            for particles in player.film(&family(&forces, speed), [0.0; 3], 130, 0.004) {
                let parent = particles.iter().find(|particle| &*particle.id.emitter == "parent");
                for particle in &particles {
                    let age = match (&*particle.id.emitter, parent) {
                        ("birth", _) => 0.0,
                        ("death", _) => LIFETIME,
                        ("rider", Some(parent)) if parent.age < LIFETIME - 0.017 => {
                            assert_near(particle.velocity, parent.velocity, tolerance);
                            continue;
                        }
                        ("parent", _) => particle.age,
                        _ => continue,
                    };
                    assert_near(particle.velocity, expected(age).into(), tolerance);
                }
            }
            let [death] = player.scene().take_particle_events().events.try_into().unwrap();
            assert_near(death.velocity, expected(LIFETIME).into(), tolerance);
        }
    });
}

#[test]
fn a_fast_orbit_is_round_between_steps() {
    let effect = lone(r#""position": [1, 0, 0], "forces": [{ "type": "attract", "orbit": 2160 }]"#);
    on_both(|player| {
        for frame in player.film(&effect, [0.0; 3], 40, 0.003) {
            let expected = Quat::from_rotation_y(12.0 * PI * frame[0].age) * Vec3::X;
            assert_near(frame[0].position, expected.into(), 1e-3);
        }
    });
}

#[test]
fn a_bounce_has_the_right_velocity_on_both_sides_of_it() {
    let effect = lone(
        r#""position": [0, 1, 0], "colliders": [{ "type": "plane", "bounce": 0.5 }],
           "forces": [{ "type": "gravity" }, { "type": "drift", "velocity": [2, 0, 0] }],
           "report": { "collisions": true }"#,
    );
    let landing = (2.0 / G).sqrt();
    on_both(|player| {
        for frame in player.film(&effect, [0.0; 3], 500, 0.001).iter().skip(420) {
            let age = frame[0].age;
            let rise = if age < landing { -G * age } else { G * (1.5 * landing - age) };
            assert_near(frame[0].velocity, [2.0, rise, 0.0], 0.02);
        }
        let [bounce] = player.scene().take_particle_events().events.try_into().unwrap();
        assert_near(bounce.velocity, [2.0, G * landing / 2.0, 0.0], 1e-3);
    });
}

#[test]
fn a_particle_that_is_killed_in_a_step_dies_at_that_time_with_that_velocity() {
    let falling =
        r#""forces": [{ "type": "gravity" }], "colliders": [{ "type": "bounds", "size": 2 }]"#;
    let homing =
        r#""forces": [{ "type": "attract", "position": [0, -1, 0], "speed": 7, "kill": true }]"#;
    let landing = (2.0 / G).sqrt();
    on_both(|player| {
        for (settings, time, speed) in [(falling, landing, G * landing), (homing, 1.0 / 7.0, 7.0)] {
            let effect = lone(&format!(r#"{settings}, "report": {{ "deaths": true }}"#));
            let [death] = player.reports_of(&effect, 0.6).try_into().unwrap();
            assert_near([death.time as f32], [time], 1e-4);
            assert_near(death.position, [0.0, -1.0, 0.0], 1e-3);
            assert_near(death.velocity, [0.0, -speed, 0.0], 2e-3);
        }
    });
}
