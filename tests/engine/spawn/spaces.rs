//! Local space, emitters bound to the camera, and inherited velocity.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Mat4, Quat, Vec3, vec3};
use motes::{InstanceId, View};

use crate::support::births::*;
use crate::support::*;

fn go(player: &mut Player, id: InstanceId, transform: Mat4) {
    player.scene().move_to(id, transform.to_cols_array()).unwrap();
    player.play(STEP);
}

fn at(x: f32) -> Mat4 {
    Mat4::from_translation(Vec3::X * x)
}

/// A force that does nothing but make its emitter take steps.
const STEPPED: &str = r#"{ "type": "turbulence", "strength": 0 }"#;

#[test]
fn local_particles_follow_position_rotation_and_scale_each_on_its_own() {
    let moved = Mat4::from_scale_rotation_translation(
        Vec3::splat(2.0),
        Quat::from_rotation_y(FRAC_PI_2),
        Vec3::Y * 5.0,
    );
    on_both(|player| {
        for parts in 0..8 {
            let [moves, turns, scales] = [1, 2, 4].map(|bit| parts & bit != 0);
            let id = player.start(&burst(1, &format!(
                r#""space": "local", "follow": {{ "position": {moves}, "rotation": {turns}, "scale": {scales} }},
                   "position": [1, 0, 0], "size": 1, "orientation": {{ "angles": [0, 0, 1e-9] }}"#
            )));
            player.play(STEP);
            go(player, id, moved);
            let particle = &player.particles()[0];
            let (arm, size) =
                (if turns { Vec3::NEG_Z } else { Vec3::X }, if scales { 2.0 } else { 1.0 });
            assert_near(
                particle.position,
                (arm * size + Vec3::Y * if moves { 5.0 } else { 0.0 }).into(),
                1e-4,
            );
            assert_near(orientation(particle) * Vec3::X, arm.into(), 1e-4);
            assert_near([particle.size], [size], 1e-3);
            player.scene().remove(id).unwrap();
        }
    });
}

#[test]
fn a_still_tilted_emitter_is_the_same_in_both_spaces_and_gravity_points_down() {
    let fountain = |space: &str| {
        effect(&format!(
            r#"{{ "space": "{space}", "emission": {{ "rate": 100 }}, "shape": {{ "type": "box" }},
                  "launch": {{ "spread": 20, "speed": 3 }}, "forces": [{{ "type": "gravity" }}] }}"#
        ))
    };
    let tilted = at(3.0) * Mat4::from_rotation_z(0.7) * Mat4::from_scale(Vec3::splat(2.0));
    on_both(|player| {
        let [world, local] = ["world", "local"].map(|space| {
            let id = player.start_as(&fountain(space), tilted.to_cols_array());
            player.play(0.51);
            let particles = player.particles();
            player.scene().remove(id).unwrap();
            particles
        });
        assert_eq!(world.len(), local.len());
        for (a, b) in world.iter().zip(&local) {
            assert_near(a.position, b.position, 1e-4);
            assert_near([a.size], [b.size], 1e-4);
        }
        let falling = burst(1, r#""space": "local", "forces": [{ "type": "gravity" }]"#);
        player.start_as(&falling, Mat4::from_rotation_x(PI).to_cols_array());
        player.play(1.0);
        assert_near(player.particles()[0].position, [0.0, -4.905, 0.0], 1e-3);
    });
}

#[test]
fn local_particles_are_as_if_painted_on_an_emitter_at_any_pose_and_frame_rate() {
    on_both(|player| {
        for (forces, fps) in [("", 60.0), ("", 144.0), (STEPPED, 144.0), (STEPPED, 25.0)] {
            let spray = effect(&format!(
                r#"{{ "space": "local", "emission": {{ "rate": 200 }}, "lifetime": 9, "shape": {{ "type": "box" }},
                      "launch": {{ "spread": 60, "speed": 2 }}, "forces": [{forces}] }}"#
            ));
            let [still, moved] = [(); 2].map(|()| player.start(&spray));
            let scales = [vec3(1.0, -1.0, 1.0), vec3(2.0, 1.0, 0.5), Vec3::ZERO, Vec3::ONE];
            for (frame, scale) in scales.iter().flat_map(|&scale| [scale; 5]).enumerate() {
                let rotation = Quat::from_rotation_z(frame as f32 * 0.1);
                let pose =
                    Mat4::from_scale_rotation_translation(scale, rotation, Vec3::X * frame as f32);
                player.scene().move_to(moved, pose.to_cols_array()).unwrap();
                player.scene().update(1.0 / fps).unwrap();
                let particles = player.particles();
                let (expected, actual) = particles.split_at(particles.len() / 2);
                println!("frame {frame} at {fps}");
                for (a, b) in actual.iter().zip(expected) {
                    assert_near(a.position, pose.transform_point3(position(b)).into(), 2e-3);
                    assert!(scale == Vec3::ZERO && a.size == 0.0 || a.size > 0.09, "{a:?}");
                }
            }
            [still, moved].into_iter().for_each(|id| player.scene().remove(id).unwrap());
        }
    });
}

#[test]
fn local_particles_stay_precise_on_a_long_way_out_and_through_a_shift_of_origin() {
    let halo = burst(50, r#""space": "local", "shape": { "type": "sphere" }"#);
    on_both(|player| {
        let id = player.start(&halo);
        player.play(0.0);
        let before = player.particles();
        (1..=100).for_each(|n| go(player, id, at(n as f32 * 1e4)));
        player.scene().shift_origin([1e6, 0.0, 0.0]).unwrap();
        for _ in 0..2 {
            for (a, b) in player.particles().iter().zip(&before) {
                assert_near(a.position, b.position, 1e-4);
            }
            go(player, id, at(0.0));
        }
    });
}

#[test]
fn an_emitter_is_bound_to_the_camera_or_offset_from_it() {
    let look = |player: &mut Player, x: f32| {
        let view = View::look_at([x, 2.0, 0.0], [x + 1.0, 2.0, 0.0], 45.0, [8, 8]);
        player.scene().set_camera(&view).unwrap();
    };
    on_both(|player| {
        look(player, 10.0);
        for (settings, expected) in [
            (r#""frame": "camera", "position": [1, 0, -5]"#, [15.0, 2.0, 1.0]),
            (r#""frame": "camera_position", "position": [1, 0, -5]"#, [11.0, 2.0, -5.0]),
            (r#""frame": "camera", "camera_offset": 3"#, [13.0, 2.0, 0.0]),
            (r#""position": [30, 2, 0], "camera_offset": -2"#, [28.0, 2.0, 0.0]),
        ] {
            assert_near(born(player, 1, settings)[0].position, expected, 1e-4);
        }
        player.start(&effect(
            r#"{ "name": "held", "frame": "camera", "space": "local", "position": [0, 0, -5], "emission": { "count": 1 } },
               { "name": "left", "frame": "camera", "emission": { "rate": 240 } }"#,
        ));
        player.play(0.0);
        for frame in 1..=30 {
            look(player, 10.0 + 20.0 * frame as f32);
            player.play(STEP);
        }
        let particles = player.particles();
        assert_near(particles[0].position, [615.0, 2.0, 0.0], 1e-3);
        for particle in &particles[1..] {
            assert_near(particle.position, [610.0 - 1200.0 * particle.age, 2.0, 0.0], 1e-2);
        }
    });
}

#[test]
fn a_share_of_the_emitters_velocity_is_inherited_but_none_after_a_teleport() {
    let wake = effect(
        r#"{ "emission": { "rate": 600, "delay": 0.1001 }, "inherit": { "velocity": 0.5 } }"#,
    );
    on_both(|player| {
        for fps in [10.0, 60.0, 240.0] {
            let id = player.start(&wake);
            for frame in 1..=(fps * 0.3f32).round() as u32 {
                player.scene().move_to(id, [20.0 * frame as f32 / fps, 0.0, 0.0]).unwrap();
                player.scene().update(1.0 / f64::from(fps)).unwrap();
            }
            player.scene().teleport(id, [1000.0, 0.0, 0.0]).unwrap();
            player.play(0.1);
            let (after, before): (Vec<_>, Vec<_>) =
                player.particles().into_iter().partition(|p| p.age < 0.1);
            assert_eq!((before.len(), after.len()), (120, 60));
            before.iter().for_each(|p| assert_near(p.velocity, [10.0, 0.0, 0.0], 1e-2));
            assert!(
                after.iter().all(|p| p.velocity == [0.0; 3] && p.position == [1000.0, 0.0, 0.0])
            );
            player.scene().remove(id).unwrap();
        }
    });
}

#[test]
fn a_shift_of_origin_takes_the_target_the_camera_and_a_moved_shape_along() {
    let aimed = effect(
        r#"{ "name": "a", "emission": { "count": 1, "delay": 0.1 }, "shape_transform": { "movable": true },
             "launch": { "direction": "target", "speed": 1 } },
           { "name": "b", "emission": { "count": 1, "delay": 0.1 }, "frame": "camera", "inherit": { "velocity": 1 } }"#,
    );
    on_both(|player| {
        player.scene().set_camera(&View::look_at([0.0, 0.0, 9.0], [0.0; 3], 45.0, [8, 8])).unwrap();
        let id = player.start(&aimed);
        player.scene().adjust(id, |controls| controls.target = [0.0, 5.0, 7.0]).unwrap();
        player.scene().move_shape(id, "a", [0.0, 5.0, 0.0]).unwrap();
        player.play(5.0 * STEP);
        player.scene().shift_origin([100.0, 0.0, 0.0]).unwrap();
        player.play(STEP);
        let particles = player.particles();
        assert_near(particles[0].position, [-100.0, 5.0, 0.0], 1e-4);
        assert_near(particles[0].velocity, [0.0, 0.0, 1.0], 1e-4);
        assert_near(particles[1].position, [-100.0, 0.0, 9.0], 1e-4);
        assert_eq!(particles[1].velocity, [0.0; 3]);
    });
}
