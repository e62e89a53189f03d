//! Instances that are turned, scaled, mirrored and far from the origin.

use glam::{Mat4, Quat, Vec3};
use motes::headless::Particle;
use motes::{Effect, View};

use crate::support::host::{IDLE_FORCE, lit_pixels, sparks};
use crate::support::{Player, assert_near, effect, flat_view, on_both, position, velocity};

fn run_under(player: &mut Player, effect: &Effect, transform: Mat4) -> Vec<Particle> {
    let id = player.start_as(effect, transform.to_cols_array());
    player.play(0.25);
    let particles = player.particles();
    player.scene().remove(id).unwrap();
    assert!(!particles.is_empty());
    particles
}

/// The particles under `transform` are those without it, transformed once.
#[track_caller]
fn assert_follows(player: &mut Player, effect: &Effect, transform: Mat4, size: f32) {
    let plain = run_under(player, effect, Mat4::IDENTITY);
    let placed = run_under(player, effect, transform);
    assert_eq!(placed.len(), plain.len());
    for (placed, plain) in placed.iter().zip(&plain) {
        assert_near(placed.position, transform.transform_point3(position(plain)).into(), 1e-4);
        assert_near(placed.velocity, transform.transform_vector3(velocity(plain)).into(), 1e-4);
        assert_near([placed.size], [plain.size * size], 1e-6);
    }
}

#[test]
fn turning_the_instance_turns_every_shapes_positions_and_velocities_once() {
    let rotation = Quat::from_axis_angle(Vec3::new(1.0, 2.0, 3.0).normalize(), 1.0);
    let transform = Mat4::from_rotation_translation(rotation, Vec3::new(4.0, 5.0, 6.0));
    let mesh = r#"mesh", "file": "fixtures/meshes/cube.obj"#;
    let shapes = ["point", "sphere", "box", "cylinder", "disc", "cone", "line", mesh];
    let emitters = shapes.map(|shape| {
        [r#""outward""#, "[1, 1, 0]"].map(|direction| {
            format!(
                r#"{{ "emission": {{ "rate": 100 }}, "position": [1, 0, 0], "shape": {{ "type": "{shape}" }},
                      "launch": {{ "direction": {direction}, "spread": 20, "speed": [1, 2] }} }}"#
            )
        })
    });
    let swirled = r#"{ "shape": { "type": "box" }, "forces": [{ "type": "turbulence" }] }"#;
    let shapes = effect(&format!("{}, {swirled}", emitters.as_flattened().join(", ")));
    on_both(|player| assert_follows(player, &shapes, transform, 1.0));
}

#[test]
fn gravity_points_down_on_an_upside_down_instance() {
    on_both(|player| {
        for force in ["", IDLE_FORCE] {
            let ball = effect(&format!(
                r#"{{ "emission": {{ "count": 1 }}, "launch": {{ "speed": 1 }},
                      "forces": [{{ "type": "gravity" }}, {force}] }}"#
            ));
            let ball = &run_under(player, &ball, Mat4::from_rotation_x(std::f32::consts::PI))[0];
            assert_near(ball.velocity, [0.0, -1.0 - 9.81 * 0.25, 0.0], 1e-5);
        }
    });
}

#[test]
fn mirrored_uneven_and_zero_scales_give_the_right_sizes_and_no_nan() {
    let puff = effect(
        r#"{ "emission": { "count": 30 }, "shape": { "type": "sphere" }, "size": 2,
             "launch": { "direction": "outward", "speed": 1 }, "forces": [{ "type": "turbulence" }] }"#,
    );
    on_both(|player| {
        let scales =
            [([1.0, -1.0, 1.0], 1.0), ([2.0, 1.0, 0.5], 1.0), ([3.0; 3], 3.0), ([0.0; 3], 0.0)];
        for (scale, size) in scales {
            println!("scale {scale:?}");
            let transform = Mat4::from_scale(scale.into());
            assert_follows(player, &puff, transform, size);

            let id = player.start_as(&puff, transform.to_cols_array());
            let image = player.render(&flat_view([16, 16]));
            assert!(image.pixels().as_flattened().iter().all(|channel| channel.is_finite()));
            assert_eq!(lit_pixels(&image) > 0, size > 0.0);
            player.scene().remove(id).unwrap();
        }
    });
}

#[test]
fn an_instance_that_flips_or_collapses_as_it_moves_gives_no_nan() {
    let jet = effect(
        r#"{ "emission": { "rate": 600 }, "position": [1, 1, 1], "launch": { "speed": 1 },
             "forces": [{ "type": "turbulence" }] }"#,
    );
    on_both(|player| {
        let id = player.start(&jet);
        for scale in [[-1.0, -1.0, 1.0], [1.0, 0.0, 1.0], [0.0; 3], [1.0; 3]] {
            player.scene().move_to(id, Mat4::from_scale(scale.into()).to_cols_array()).unwrap();
            player.scene().update(1.0 / 30.0).unwrap();
        }
        let particles = player.particles();
        assert_eq!(particles.len(), 81);
        for particle in particles {
            assert!(position(&particle).length() < 2.0 && particle.size <= 0.1, "{particle:?}");
        }
    });
}

#[test]
fn a_thousand_kilometres_out_the_image_equals_the_one_at_zero() {
    let view_from = |x: f32| View::look_at([x, 1.0, 4.0], [x, 1.0, 0.0], 45.0, [64, 64]);
    on_both(|player| {
        let near = player.start(&sparks());
        player.play(0.3);
        let expected = player.render(&view_from(0.0));
        assert!(lit_pixels(&expected) > 100);
        player.scene().remove(near).unwrap();

        let far = player.start_as(&sparks(), [1e6, 0.0, 0.0]);
        player.play(0.15);
        player.scene().shift_origin([1e6, 0.0, 0.0]).unwrap();
        player.scene().move_to(far, [0.0; 3]).unwrap();
        player.play(0.15);
        assert_eq!(player.render(&view_from(0.0)), expected);

        player.scene().shift_origin([-1e6, 0.0, 0.0]).unwrap();
        assert_eq!(player.render(&view_from(1e6)), expected);
    });
}

#[test]
fn shifting_the_origin_under_a_moving_emitter_leaves_no_gap() {
    on_both(|player| {
        let id = player.start(&effect(r#"{ "emission": { "rate": 1000 } }"#));
        let mut origin = 0.0;
        for frame in 1..=50 {
            if frame == 23 {
                origin = 700.0;
                player.scene().shift_origin([origin.into(), 0.0, 0.0]).unwrap();
            }
            player.scene().move_to(id, [frame as f32 - origin, 0.0, 0.0]).unwrap();
            player.scene().update(0.01).unwrap();
        }
        let particles = player.particles();
        assert_eq!(particles.len(), 501);
        for particle in particles {
            assert_near(
                particle.position,
                [particle.id.serial as f32 * 0.1 - 700.0, 0.0, 0.0],
                1e-3,
            );
        }
    });
}
