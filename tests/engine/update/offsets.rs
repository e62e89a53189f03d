//! Forces that move a particle and leave its velocity alone.

use glam::{Mat4, Vec3};

use crate::support::single_particle::*;
use crate::support::*;

#[test]
fn drift_is_not_slowed_by_drag() {
    let effect = lone(
        r#""lifetime": 2, "forces": [{ "type": "drag", "rate": 50 },
           { "type": "drift", "velocity": [1, { "value": 4, "over_life": [[0, 0], [1, 1]] }, 0] },
           { "type": "drift", "velocity": [0, 0, 1], "axes": "effect" }]"#,
    );
    on_both(|player| {
        let film = player.film(&effect, Mat4::from_scale(Vec3::splat(3.0)).to_cols_array(), 1, 1.0);
        assert_near(film[0][0].position, [1.0, 1.0, 3.0], 1e-4);
    });
}

#[test]
fn pace_and_speed_over_life_scale_the_distance() {
    let slowing = lone(
        r#""lifetime": 2, "launch": { "speed": { "value": 4, "over_life": [[0, 1], [1, 0]] } }"#,
    );
    let halved = lone(
        r#""launch": { "speed": 4 }, "forces": [{ "type": "gravity" }, { "type": "pace", "factor": 0.5 }]"#,
    );
    on_both(|player| {
        assert_near(player.fly(&slowing, 1.5).position, [0.0, 3.75, 0.0], 1e-4);
        assert_near(player.fly(&halved, 1.0).position, [0.0, 2.0 - G / 4.0, 0.0], 1e-4);
    });
}

#[test]
fn a_displacement_is_held_from_birth_and_does_not_add_up() {
    let effect = effect(
        r#"{ "emission": { "rate": 47 }, "launch": { "speed": 2 }, "forces": [{ "type": "displace",
             "offset": [{ "value": 3, "over_life": [[0, 0], [1, 1]] }, 0, 5] }] }"#,
    );
    on_both(|player| {
        for particle in player.run(&effect, 1.507) {
            assert_near(particle.position, [3.0 * particle.age, 2.0 * particle.age, 5.0], 1e-4);
        }
    });
}

#[test]
fn a_displacement_along_the_particles_axes_turns_with_it() {
    let effect = lone(
        r#""spin": { "rate": [0, 0, 90] },
           "forces": [{ "type": "displace", "axes": "particle", "offset": [2, 0, 0] }]"#,
    );
    on_both(|player| assert_near(player.fly(&effect, 1.0).position, [0.0, 2.0, 0.0], 1e-4));
}

#[test]
fn jitter_is_smooth_bounded_and_the_same_at_any_step_rate() {
    let effect = many(200, r#""forces": [{ "type": "jitter", "distance": 0.5, "rate": 4 }]"#);
    let mut ends = Vec::new();
    for rate in [60, 20] {
        on_both_with(&stepping_at(rate), |player| {
            let film = player.film(&effect, [0.0; 3], 30, 0.05);
            let reach = film.iter().flatten().map(|p| position(p).abs().max_element());
            assert_near([reach.fold(0.0, f32::max)], [0.49], 0.0101);
            for frames in film.windows(2) {
                // Smoothstep is at most 1.5 times as fast as a straight walk.
                let mut pairs = frames[0].iter().zip(&frames[1]);
                assert!(pairs.all(|(a, b)| position(a).abs_diff_eq(position(b), 0.3)));
            }
            assert_near(film[29].iter().map(position).sum::<Vec3>() / 200.0, [0.0; 3], 0.08);
            ends.push(film[29][0].position);
        });
    }
    ends.iter().for_each(|&end| assert_near(end, ends[0], 1e-4));
}

#[test]
fn a_spiral_is_a_right_handed_screw_about_the_course() {
    let course = Vec3::new(2.0, -1.0, 2.0);
    let effect = many(
        8,
        &format!(
            r#"{}, "forces": [{{ "type": "spiral", "radius": 0.5, "rate": 360 }}]"#,
            thrown([0.0; 3], course)
        ),
    );
    on_both(|player| {
        let film = player.film(&effect, [0.0; 3], 2, 0.25);
        for (first, second) in film[0].iter().zip(&film[1]) {
            let [before, after] = [first, second].map(|p| position(p) - course * p.age);
            assert_near([before.length(), before.dot(course)], [0.5, 0.0], 1e-4);
            assert_near(after, (course / 3.0).cross(before).into(), 1e-4);
        }
        assert!(position(&film[0][0]).distance(position(&film[0][1])) > 1e-3);
    });
}

#[test]
fn a_spiral_keeps_its_radius_and_its_speed_about_any_course() {
    let courses = [
        ([6.0, 3.0, 6.0], r#"{ "type": "gravity" }"#),
        // These two turn back at once, or all but.
        ([0.0, 5.0, 0.0], r#"{ "type": "gravity" }"#),
        ([0.01, 5.0, 0.0], r#"{ "type": "gravity" }"#),
        ([0.0; 3], r#"{ "type": "acceleration", "value": [20, -30, 0] }"#),
        ([0.0; 3], r#"{ "type": "drift", "velocity": [3, 0, 1] }"#),
        ([0.0; 3], r#"{ "type": "attract", "position": [2, 0, 0], "orbit": 300, "speed": 1 }"#),
        ([0.0, 0.0, 4.0], r#"{ "type": "attract", "position": [2, 0, 0], "strength": 15 }"#),
    ];
    let spiral = r#"{ "type": "spiral", "radius": 0.5, "rate": 720 }"#;
    on_both(|player| {
        for (launch, force) in courses {
            println!("{launch:?} {force}");
            let [bare, wound] = [force.into(), format!("{force}, {spiral}")].map(|forces| {
                let settings = format!(r#"{}, "forces": [{forces}]"#, thrown([0.0; 3], launch));
                player.film(&many(4, &settings), [0.0; 3], 60, 0.021)
            });
            for (bare, wound) in bare.iter().flatten().zip(wound.iter().flatten()) {
                let offset = position(wound) - position(bare);
                // The most is lost between steps, where the course turns back.
                assert_near([offset.length()], [0.5], 0.015);
                assert!(velocity(wound).distance(velocity(bare)) < 10.0, "{wound:?}");
                if velocity(bare).length() > 2.5 {
                    assert_near([offset.dot(velocity(bare).normalize())], [0.0], 5e-3);
                }
            }
        }
    });
}
