//! Paths as shapes, as courses for emitters, and as what particles follow.

use std::f32::consts::TAU;

use glam::Vec3;
use motes::Effect;

use crate::support::births::{born_as, refusal};
use crate::support::*;

/// With `ring`, a circle of radius 2 whose points are unevenly spaced, and `corner`, which is 4 m long.
fn with_paths(emitter: &str) -> Effect {
    let turns =
        (0..40u8).map(|index| f32::from(index) / 40.0).map(|it| it + 0.05 * (it * TAU).sin());
    let ring = Vec::from_iter(turns.map(|turn| on_ring(turn).to_array()));
    let text = format!(
        r#"{{ "paths": {{ "ring": {{ "points": {ring:?}, "closed": true }},
        "corner": {{ "points": [[0, 0, 0], [1, 0, 0], [1, 3, 0]], "smooth": false }} }}, "emitters": [{emitter}] }}"#
    );
    Effect::from_json(&text).unwrap()
}

fn on_ring(turns: f32) -> Vec3 {
    Vec3::new((turns * TAU).cos(), 0.0, (turns * TAU).sin()) * 2.0
}

#[test]
fn births_are_even_along_a_path_and_over_its_tube() {
    let shape = |rest: &str| {
        with_paths(&format!(
            r#"{{ "emission": {{ "count": 3000 }}, "launch": {{ "direction": "outward", "speed": 2 }},
        "shape": {{ "type": "path", "path": "ring", {rest} }} }}"#
        ))
    };
    on_both(|player| {
        let particles = born_as(player, &shape(r#""tangent": true"#), [0.0; 3]);
        assert_uniform(particles.iter().map(|it| turns_about_y(position(it))));
        for particle in &particles {
            assert_near([position(particle).length()], [2.0], 1e-3);
            assert_near(particle.velocity, position(particle).cross(Vec3::Y).into(), 2e-2);
        }
        let particles = born_as(player, &shape(r#""radius": 0.5"#), [0.0; 3]);
        let from_ring = |at: Vec3| at - at.with_y(0.0).normalize() * 2.0;
        assert_uniform(particles.iter().map(|it| from_ring(position(it)).length_squared() / 0.251));
    });
}

#[test]
fn particles_follow_at_even_speed_and_go_round_a_closed_path() {
    let effect = with_paths(
        r#"{ "emission": { "rate": 40 }, "lifetime": 9, "position": [0, 1, 0],
        "forces": [{ "type": "path", "path": "ring", "start": 0.25, "speed": 5 }] }"#,
    );
    on_both(|player| {
        player.start_as(&effect, [7.0, 0.0, 0.0]);
        player.play(4.01);
        for particle in player.particles() {
            let expected = on_ring(0.25 + particle.age * 5.0 / (2.0 * TAU));
            assert_near(particle.position, (expected + Vec3::new(7.0, 1.0, 0.0)).into(), 5e-3);
            assert_near(particle.velocity, (expected.cross(Vec3::Y) * 2.5).into(), 0.1);
        }
    });
}

#[test]
fn without_a_speed_a_life_is_the_whole_way_and_the_game_s_points_take_over() {
    let effect = with_paths(
        r#"{ "emission": { "count": 1 }, "lifetime": 4, "forces": [{ "type": "path", "path": "corner" }] }"#,
    );
    on_both(|player| {
        let [own, other] = [(); 2].map(|()| player.start(&effect));
        player.play(0.5);
        assert_near(player.particles()[0].position, [0.5, 0.0, 0.0], 1e-5);
        player.scene().set_path(own, "corner", &[[0.0; 3], [0.0, 0.0, 8.0]]).unwrap();
        player.play(1.5);
        let [own, unchanged] = player.particles().try_into().unwrap();
        assert_near(own.position, [0.0, 0.0, 4.0], 1e-4);
        assert_near(own.velocity, [0.0, 0.0, 2.0], 1e-3);
        assert_near(unchanged.position, [1.0, 1.0, 0.0], 1e-4);

        for (name, count, cause) in [("comer", 2, "corner"), ("ring", 1, "two"), ("ring", 65, "64")]
        {
            let error = player.scene().set_path(other, name, &vec![[0.0; 3]; count]).unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
        }
    });
    assert!(refusal(r#"{ "shape": { "type": "path", "path": "lost" } }"#).contains("shape.path"));
}

#[test]
fn an_emitter_takes_its_course_and_a_particle_its_point_from_an_expression() {
    let effect = with_paths(
        r#"{ "emission": { "rate": 100 }, "lifetime": 9, "position": "= corner(2 * time / corner.length)",
        "attributes": { "a": { "initial": [0, 1] }, "b": { "type": "vector", "initial": "= ring(a)" } } }"#,
    );
    on_both(|player| {
        for particle in player.run(&effect, 2.5) {
            let way = (2.0 * (2.5 - particle.age)).min(4.0);
            assert_near(particle.position, [way.min(1.0), (way - 1.0).max(0.0), 0.0], 1e-3);
            let [a, b] = ["a", "b"].map(|name| particle.attributes[name].numbers().to_vec());
            assert_near([0, 1, 2].map(|axis| b[axis] as f32), on_ring(a[0] as f32).into(), 3e-3);
        }
    });
}
