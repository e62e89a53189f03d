//! What a surface does to a particle: bouncing, resting, sliding and dying.

use glam::{Quat, Vec3};
use motes::{Effect, ParticleEventKind};

use crate::support::single_particle::*;
use crate::support::*;

const REPORTED: &str = r#""report": { "collisions": true }"#;

/// A particle under gravity above the plane y = 0.
fn over_floor(start: &str, floor: &str) -> Effect {
    lone(&format!(r#"{start}, {FALLING}, "colliders": [{{ "type": "plane", {floor} }}]"#))
}

/// The height of a ball that is dropped from `height`.
fn bouncing_height(height: f32, bounce: f32, seconds: f32) -> f32 {
    let mut speed = (2.0 * G * height).sqrt();
    let mut since = seconds + speed / G;
    while since > 2.0 * speed / G {
        since -= 2.0 * speed / G;
        speed *= bounce;
    }
    since * (speed - G * since / 2.0)
}

#[test]
fn a_dropped_ball_follows_the_closed_form_between_steps_and_at_any_step_rate() {
    let effect = over_floor(r#""position": [0, 5, 0]"#, r#""bounce": 0.7"#);
    // Just before an impact it is drawn on a straight line.
    for (rate, tolerance) in [(10, 0.013), (60, 5e-4), (1000, 2e-3)] {
        on_both_with(&stepping_at(rate), |player| {
            for frame in player.film(&effect, [0.0; 3], 40, 0.0731) {
                let expected = bouncing_height(5.0, 0.7, frame[0].age);
                assert_near(frame[0].position, [0.0, expected, 0.0], tolerance);
            }
        });
    }
}

#[test]
fn a_perfect_bounce_keeps_its_energy_for_a_minute() {
    let effect = over_floor(r#""position": [0, 1, 0]"#, r#""bounce": 1"#);
    on_both_with(&stepping_at(20), |player| {
        let particle = player.fly(&effect, 60.0);
        assert_near([particle.position[1] + particle.velocity[1].powi(2) / (2.0 * G)], [1.0], 2e-3);
    });
}

#[test]
fn a_bounce_under_drag_comes_at_its_exact_time() {
    let effect = lone(&format!(
        r#"{}, {REPORTED}, "forces": [{{ "type": "drag", "rate": 2 }}],
           "colliders": [{{ "type": "plane", "normal": [-2, 0, 0], "offset": -6, "bounce": 0.5 }}]"#,
        thrown([0.0; 3], [10.0, 5.0, 0.0])
    ));
    on_both(|player| {
        // It has 40% of its speed left at x = 3.
        let [impact] = player.reports_of(&effect, 1.0).try_into().unwrap();
        assert_near([impact.time as f32], [-0.4f32.ln() / 2.0], 1e-4);
        assert_near(impact.position, [3.0, 1.5, 0.0], 1e-4);
        assert_near(impact.velocity, [-2.0, 2.0, 0.0], 1e-3);
        assert_near(player.fly(&effect, 8.0).position, [2.0, 2.5, 0.0], 1e-3);
    });
}

#[test]
fn a_particle_at_rest_stays_still_for_ten_seconds() {
    let effect = over_floor(r#""position": [1, 0.3, 2]"#, r#""bounce": 0.5"#);
    on_both(|player| {
        let film = player.film(&effect, [0.0; 3], 6, 2.003);
        for frame in &film {
            assert_near(frame[0].position, film[0][0].position, 1e-6);
            assert_near(frame[0].position, [1.0, 0.0, 2.0], 1e-5);
            assert_near(frame[0].velocity, [0.0; 3], 1e-4);
        }
    });
}

#[test]
fn rest_far_from_the_origin_has_no_impacts_even_in_tiny_steps() {
    let effect = over_floor(&format!(r#""position": [400, 0, 0], {REPORTED}"#), r#""bounce": 0.9"#);
    on_both_with(&stepping_at(1000), |player| assert_eq!(player.reports_of(&effect, 0.2), []));
}

#[test]
fn without_friction_a_side_force_slides_a_resting_particle() {
    let effect = lone(
        r#""forces": [{ "type": "acceleration", "value": [2, -9.81, 0] }],
           "colliders": [{ "type": "plane", "bounce": 0.5 }]"#,
    );
    on_both(|player| assert_near(player.fly(&effect, 2.0).position, [4.0, 0.0, 0.0], 1e-3));
}

#[test]
fn friction_follows_coulombs_law() {
    let on_slope = |friction: f32| {
        over_floor(r#""size": 1"#, &format!(r#""normal": [3, 4, 0], "friction": {friction}"#))
    };
    let skidding = over_floor(&thrown([0.0; 3], [4.0, 0.0, 0.0]), r#""friction": 0.5"#);
    let glancing = lone(&format!(
        r#"{}, "colliders": [{{ "type": "plane", "bounce": 0.5, "friction": 0.2 }}]"#,
        thrown([0.0, 1.0, 0.0], [5.0, -4.0, 0.0])
    ));
    on_both(|player| {
        assert_near(player.fly(&on_slope(0.76), 2.0).position, [0.0; 3], 1e-5);
        let slid = G * (0.6 - 0.5 * 0.8) * 2.0;
        assert_near(player.fly(&on_slope(0.5), 2.0).position, [0.8 * slid, -0.6 * slid, 0.0], 2e-3);
        assert_near(player.fly(&skidding, 2.0).position, [16.0 / G, 0.0, 0.0], 1e-3);
        assert_near(player.fly(&glancing, 1.0).velocity, [5.0 - 0.2 * 6.0, 2.0, 0.0], 1e-4);
    });
}

#[test]
fn particles_settle_in_pits_and_slide_along_creases() {
    let among = |normals: &[[f32; 3]], push: f32| {
        let planes = normals
            .iter()
            .map(|n| format!(r#"{{ "type": "plane", "normal": {n:?}, "bounce": 0.3 }}"#));
        many(
            50,
            &format!(
                r#""position": [0, 2, 0], "shape": {{ "type": "disc", "radius": 0.2 }},
                   "forces": [{{ "type": "acceleration", "value": [0, -9.81, {push}] }}], "colliders": [{}]"#,
                planes.collect::<Vec<_>>().join(",")
            ),
        )
    };
    on_both(|player| {
        for steepness in [0.5, 1.0, 5.0] {
            let crease = among(&[[steepness, 1.0, 0.0], [-steepness, 1.0, 0.0]], 1.0);
            let film = player.film(&crease, [0.0; 3], 2, 6.0);
            for (before, after) in film[0].iter().zip(&film[1]) {
                let ([_, _, z], [_, _, speed]) = (before.position, before.velocity);
                // Jamming into a steep crease takes more contacts than a few steps have.
                assert_near([speed], [6.0], 0.2);
                assert_near(after.position, [0.0, 0.0, z + speed * 6.0 + 18.0], 5e-3);
                assert_near(after.velocity, [0.0, 0.0, speed + 6.0], 5e-3);
            }
            let sides = [0.0f32, 2.1, 4.2].map(|a| [a.cos() * steepness, 1.0, a.sin() * steepness]);
            for particle in player.run(&among(&sides, 0.0), 12.0) {
                assert_near(particle.position, [0.0; 3], 1e-3);
                assert_near(particle.velocity, [0.0; 3], 0.02);
            }
        }
    });
}

#[test]
fn a_particle_that_is_pressed_into_a_corner_feels_the_friction_of_both_sides() {
    let effect = lone(
        r#""forces": [{ "type": "acceleration", "value": [-4, -10, 5] }],
           "colliders": [{ "type": "plane", "friction": 0.2 },
                         { "type": "plane", "normal": [1, 0, 0], "friction": 0.25 }]"#,
    );
    on_both(|player| assert_near(player.fly(&effect, 1.0).velocity, [0.0, 0.0, 2.0], 0.1));
}

#[test]
fn a_radius_and_a_share_of_the_size_keep_the_centre_off_the_surface() {
    let effect = over_floor(
        r#""position": [0, 1, 0], "size": 0.4, "growth": 0.2, "collision": { "radius": 0.1, "size_share": 0.5 }"#,
        r#""offset": -1"#,
    );
    on_both(|player| assert_near(player.fly(&effect, 2.0).position, [0.0, -0.7, 0.0], 1e-3));
}

#[test]
fn a_deadly_surface_kills_at_the_moment_of_contact_but_spares_what_leaves_it() {
    let effect =
        over_floor(r#""launch": { "speed": 3 }, "report": { "deaths": true }"#, r#""kill": true"#);
    on_both(|player| {
        let [death] = player.reports_of(&effect, 1.0).try_into().unwrap();
        assert_eq!(death.kind, ParticleEventKind::Death);
        assert_near([death.time as f32, death.position[1]], [6.0 / G, 0.0], 1e-4);
    });
}

#[test]
fn a_particle_with_no_bounces_left_dies_sticks_or_passes() {
    let limited = |then: &str| {
        let start = thrown([0.0; 3], [1.0, G / 4.0, 0.0]);
        let start = format!(r#"{start}, "collision": {{ "max_bounces": 2, "then": "{then}" }}"#);
        over_floor(&start, r#""bounce": 1"#)
    };
    on_both(|player| {
        assert_eq!([1.49, 1.51].map(|time| player.run(&limited("die"), time).len()), [1, 0]);
        let stuck = player.fly(&limited("stick"), 2.0);
        assert_near(stuck.position, [1.5, 0.0, 0.0], 1e-3);
        assert_eq!(stuck.velocity, [0.0; 3]);
        assert_near(player.fly(&limited("pass"), 2.0).position, [2.0, -G / 4.0, 0.0], 1e-3);
    });
}

#[test]
fn a_gentle_touch_or_a_drift_into_a_surface_is_a_collision() {
    let start = thrown([0.0, 0.001, 0.0], [1.0, 0.0, 0.0]);
    let sticky = format!(r#"{start}, "collision": {{ "max_bounces": 0, "then": "stick" }}"#);
    let drifting = lone(&format!(
        r#""position": [0, 0.51, 0], {REPORTED}, "colliders": [{{ "type": "plane" }}],
           "forces": [{{ "type": "drift", "velocity": [1, -1, 0] }}]"#
    ));
    on_both(|player| {
        let stuck = player.fly(&over_floor(&sticky, r#""bounce": 0"#), 1.0);
        assert_near(stuck.position, [(0.002 / G).sqrt(), 0.0, 0.0], 1e-4);
        let [impact] = player.reports_of(&drifting, 1.0).try_into().unwrap();
        assert_near(impact.position, [0.51, 0.0, 0.0], 1e-4);
        assert_near(player.fly(&drifting, 1.0).position, [1.0, 0.0, 0.0], 1e-4);
    });
}

#[test]
fn a_paced_particle_bounces_and_rests_like_any_other() {
    let paced = |start: &str, gravity: f32| {
        lone(&format!(
            r#"{start}, "colliders": [{{ "type": "plane", "bounce": 0.5 }}],
               "forces": [{{ "type": "gravity", "scale": {gravity} }}, {{ "type": "pace", "factor": 0.5 }}]"#
        ))
    };
    on_both(|player| {
        let bounced = player.fly(&paced(&thrown([0.0, 1.01, 0.0], [0.0, -4.0, 0.0]), 0.0), 1.0);
        assert_near(bounced.position, [0.0, 0.495, 0.0], 1e-4);
        assert_near(player.fly(&paced(r#""size": 1"#, 1.0), 1.0).position, [0.0; 3], 1e-5);
    });
}

#[test]
fn a_tight_field_slides_a_particle_along_a_bouncy_wall() {
    let mut effect = lone(&format!(
        r#""position": [0, 0.51, 0], {REPORTED}, "colliders": [{{ "type": "plane", "bounce": 0.8 }}],
           "forces": [{{ "type": "field", "file": "f", "tightness": 1 }}]"#
    ));
    let field =
        motes::field::VectorField::from_fn([2; 3], [-9.0; 3], [9.0; 3], |_| [2.0, -1.0, 0.0]);
    effect.assets.insert("f", field.unwrap().to_fga().into_bytes());
    on_both(|player| {
        assert_eq!(player.reports_of(&effect, 1.0).len(), 1);
        assert_near(player.fly(&effect, 1.0).position, [2.0, 0.0, 0.0], 1e-3);
    });
}

#[test]
fn only_the_fraction_within_the_cutoff_collides() {
    let effect = many(
        4000,
        r#""position": [0, 1, 0], "shape": { "type": "box", "size": [20, 0, 0] },
           "launch": { "direction": [0, -1, 0], "speed": 10 }, "colliders": [{ "type": "plane" }],
           "collision": { "fraction": 0.3, "cutoff": 5 }"#,
    );
    on_both(|player| {
        let view = motes::View::look_at([5.0, 0.0, 4.0], [0.0; 3], 45.0, [8, 8]);
        player.scene().set_camera(&view).unwrap();
        let mut caught = player.run(&effect, 0.3);
        caught.retain(|particle| particle.position[1] > -0.01);
        assert!(caught.iter().all(|particle| (2.0..8.0).contains(&particle.position[0])));
        assert!((290..430).contains(&caught.len()), "{} are not about 360", caught.len());
    });
}

#[test]
fn tumbling_particles_roll_and_come_to_lie_flat() {
    let rolling = over_floor(
        &format!(
            r#"{}, "size": 1, "collision": {{ "tumble": 1, "size_share": 1 }}"#,
            thrown([0.0, 0.5, 0.0], [2.0, 0.0, 0.0])
        ),
        r#""bounce": 0"#,
    );
    let debris = many(
        100,
        &format!(
            r#""position": [0, 1, 0], "launch": {{ "spread": 180, "speed": 3 }}, {FALLING},
               "spin": {{ "rate": [[-400, 400], [-400, 400], [-400, 400]] }}, "collision": {{ "tumble": 0.7 }},
               "colliders": [{{ "type": "plane", "bounce": 0.4, "friction": 0.6 }}]"#
        ),
    );
    on_both(|player| {
        let film = player.film(&rolling, [0.0; 3], 2, 0.25);
        let [before, after] = [0, 1].map(|frame| Quat::from_array(film[frame][0].orientation));
        assert_near((after * before.inverse()).to_scaled_axis(), [0.0, 0.0, -1.0], 1e-3);

        let film = player.film(&debris, [0.0; 3], 2, 3.0);
        for (before, after) in film[0].iter().zip(&film[1]) {
            let up = Quat::from_array(before.orientation).inverse() * Vec3::Y;
            assert_near([up.abs().max_element()], [1.0], 1e-4);
            assert_near(after.orientation, before.orientation, 1e-3);
        }
    });
}
