//! Making for a goal, circling it, and arriving.

use glam::{Mat4, Vec3};
use motes::{Effect, Spawn};

use crate::support::single_particle::*;
use crate::support::*;

fn drawn(start: &str, attraction: &str) -> Effect {
    lone(&format!(r#"{start}, "forces": [{{ "type": "attract", {attraction} }}]"#))
}

#[test]
fn each_goal_is_approached_at_the_speed_given_and_not_overshot() {
    let start = r#""position": [1, 0, 0], "offset": { "value": [0, 4, 0] }"#;
    let cases = [
        (r#""position": [1, 4, 4]"#, [1.0, 4.0, 4.0]),
        (r#""to": "line", "position": [5, 0, 0], "end": [5, 9, 0]"#, [5.0, 4.0, 0.0]),
        (r#""to": "line", "position": [1, 20, 0], "end": [1, 8, 0]"#, [1.0, 8.0, 0.0]),
        (r#""to": "emitter""#, [1.0, 0.0, 0.0]),
        (r#""to": "target""#, [-3.0, 4.0, 0.0]),
    ];
    on_both(|player| {
        for (goal, end) in cases {
            let mut how = Spawn::default();
            how.controls.target = [-3.0, 4.0, 0.0];
            let film = player.film(&drawn(start, &format!(r#"{goal}, "speed": 8"#)), how, 3, 0.25);
            let halfway = Vec3::new(1.0, 4.0, 0.0).midpoint(end.into());
            assert_near(film[0][0].position, halfway.into(), 1e-4);
            assert_near(film[2][0].position, end, 1e-4);
        }
    });
}

#[test]
fn strength_accelerates_towards_the_goal_or_away() {
    on_both(|player| {
        for strength in [4.0, -4.0] {
            let effect = drawn(r#""position": [0, 0, 9]"#, &format!(r#""strength": {strength}"#));
            assert_near(player.fly(&effect, 1.0).position, [0.0, 0.0, 9.0 - strength / 2.0], 1e-4);
        }
    });
}

#[test]
fn arriving_takes_each_particle_its_own_lifetime() {
    let effect = many(
        100,
        r#""lifetime": [1, 2], "shape": { "type": "sphere", "radius": 5, "hollow": 1 },
           "forces": [{ "type": "attract", "arrive": true, "radius": 1 }]"#,
    );
    on_both(|player| {
        for particle in player.run(&effect, 0.99) {
            let expected = 5.0 - 4.0 * particle.age / particle.lifetime;
            assert_near([position(&particle).length()], [expected], 1e-3);
        }
    });
}

#[test]
fn an_orbit_goes_anticlockwise_at_its_radius() {
    let start = r#""position": [5, 0, 0]"#;
    let about_point = drawn(start, r#""speed": 9, "radius": 2, "orbit": 90, "axis": [0, 0, 1]"#);
    let about_line =
        drawn(start, r#""to": "line", "position": [1, -1, 0], "end": [1, 3, 0], "orbit": 90"#);
    on_both(|player| {
        assert_near(player.fly(&about_point, 1.0).position, [0.0, 2.0, 0.0], 1e-3);
        assert_near(player.fly(&about_line, 1.0).position, [1.0, 0.0, -4.0], 1e-3);
    });
}

#[test]
fn a_particle_shrinks_and_dies_on_arrival_at_any_scale() {
    let effect = drawn(
        r#""position": [5, 0, 0], "size": 1"#,
        r#""speed": 4, "radius": 1, "shrink": 2, "kill": true"#,
    );
    on_both(|player| {
        for scale in [1.0, 3.0] {
            let how = Mat4::from_scale(Vec3::splat(scale)).to_cols_array();
            let film = player.film(&effect, how, 21, 0.05);
            assert_near([film[4][0].size, film[14][0].size], [scale, scale / 2.0], 2e-3);
            assert_eq!([film[18].len(), film[20].len()], [1, 0]);
        }
    });
}

#[test]
fn a_fast_particle_dies_where_it_enters_the_goal() {
    let start =
        thrown([-10.0, -10.0, 0.0], [310.0, 310.0, 0.0]) + r#", "report": { "deaths": true }"#;
    let goals = [
        (r#""to": "point""#, -0.1 / 2f32.sqrt()),
        (r#""to": "line", "position": [0, -50, 0], "end": [0, 50, 0]"#, -0.1),
    ];
    on_both(|player| {
        for (goal, at) in goals {
            let effect = drawn(&start, &format!(r#"{goal}, "radius": 0.1, "kill": true"#));
            let deaths = player.reports_of(&effect, 0.2);
            assert_eq!(deaths.len(), 1, "{goal}");
            assert_near(deaths[0].position, [at, at, 0.0], 1e-3);
        }
    });
}
