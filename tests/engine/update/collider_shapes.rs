//! The shapes of colliders, standing still and moving.

use glam::{Mat4, Quat, Vec2, Vec3};
use motes::Effect;
use motes::geometry::Grid;

use crate::support::single_particle::*;
use crate::support::*;

const CUBE: &str = "fixtures/meshes/cube.obj";

/// With a 1 cm slab at y = 0, a ball of radius 1, level ground and a ridge as grids.
fn with_grids(mut effect: Effect) -> Effect {
    let slab = (0..4 * 41).map(|index| ((index / 2 % 41) as f32 * 0.005 - 0.1).abs() - 0.005);
    let slab = Grid::distances([2, 41, 2], [-9.0, -0.1, -9.0], [9.0, 0.1, 9.0], slab.collect());
    effect.assets.insert_grid("slab", slab.unwrap());
    let point = |i: u32| glam::uvec3(i % 33, i / 33 % 33, i / 1089).as_vec3() / 8.0 - 2.0;
    let ball = (0..33 * 33 * 33).map(|index| point(index).length() - 1.0).collect();
    effect.assets.insert_grid("ball", Grid::distances([33; 3], [-2.0; 3], [2.0; 3], ball).unwrap());
    effect.assets.insert_grid("level", Grid::heights([2, 2], vec![0.0; 4]).unwrap());
    let ridge = (0..2 * 1001).map(|index| f32::from(index % 1001 == 500)).collect();
    effect.assets.insert_grid("ridge", Grid::heights([1001, 2], ridge).unwrap());
    effect
}

fn against(start: &str, collider: &str) -> Effect {
    with_grids(lone(&format!(r#"{start}, "colliders": [{{ {collider} }}]"#)))
}

#[test]
fn nothing_passes_a_thin_solid_at_a_hundred_metres_a_second() {
    let cube =
        format!(r#""type": "distance_field", "file": "{CUBE}", "scale": 0.005, "resolution": 8"#);
    let solids = [
        r#""type": "plane""#,
        r#""type": "box", "size": [9, 0.01, 9]"#,
        r#""type": "sphere", "radius": 0.005"#,
        r#""type": "capsule", "from": [-1, 0, 0], "to": [1, 0, 0], "radius": 0.005"#,
        r#""type": "heightfield", "file": "level""#,
        r#""type": "distance_field", "file": "slab""#,
        &cube,
    ];
    on_both_with(&stepping_at(30), |player| {
        for solid in solids {
            let effect = with_grids(many(
                300,
                &format!(
                    r#""position": [0, 6, 0], "shape": {{ "type": "box", "size": [0.001, 10, 0.001] }},
                       "launch": {{ "direction": [0, -1, 0], "speed": 100 }},
                       "colliders": [{{ {solid}, "bounce": 1 }}]"#
                ),
            ));
            let particles = player.run(&effect, 0.2);
            assert_eq!(particles.iter().filter(|p| p.velocity[1] > 90.0).count(), 300, "{solid}");
        }
    });
}

#[test]
fn a_ridge_one_cell_wide_stops_a_fast_particle() {
    let effect = with_grids(many(
        300,
        r#""position": [-4, 0.5, 0], "shape": { "type": "box", "size": [4, 0.9, 0] },
           "launch": { "direction": [1, 0, 0], "speed": 100 },
           "colliders": [{ "type": "heightfield", "file": "ridge", "size": [100, 1, 1], "kill": true }]"#,
    ));
    on_both_with(&stepping_at(30), |player| assert_eq!(player.run(&effect, 0.2).len(), 0));
}

#[test]
fn each_solid_reflects_about_its_normal() {
    let cube = format!(
        r#""type": "distance_field", "file": "{CUBE}", "rotation": [0, 0, 30], "scale": 2"#
    );
    let slanted = Vec3::new(-0.5, 0.75f32.sqrt(), 0.0);
    let round = Vec3::new(0.6, 0.8, 0.0);
    // The height at which a particle that falls along x = 0.6 strikes, the normal there, and a tolerance.
    let cases = [
        (r#""type": "sphere", "position": [0, 1, 0]"#, 1.8, round, 1e-3),
        (
            r#""type": "capsule", "from": [0, 0, -1], "to": [0, 0, 3], "radius": 1"#,
            0.8,
            round,
            1e-3,
        ),
        (
            r#""type": "capsule", "from": [0, 1, 0], "to": [0, -1, 0], "radius": 1"#,
            1.8,
            round,
            1e-3,
        ),
        (r#""type": "box", "size": 4, "rotation": [0, 0, 30]"#, 2.3 / slanted.y, slanted, 1e-3),
        (&cube, 2.3 / slanted.y, slanted, 5e-3),
        (r#""type": "distance_field", "file": "ball", "position": [0, 1, 0]"#, 1.8, round, 1.2),
        (
            r#""type": "heightfield", "file": "ridge", "size": [1000, 0.75, 1], "position": [0, 1, 0]"#,
            1.3,
            round,
            1e-3,
        ),
    ];
    on_both(|player| {
        for (solid, height, normal, tolerance) in cases {
            println!("{solid}");
            let start = thrown([0.6, 5.0, 0.0], [0.0, -10.0, 0.0])
                + r#", "report": { "collisions": true }"#;
            let effect = against(&start, &format!(r#"{solid}, "bounce": 1"#));
            let impact = &player.reports_of(&effect, 0.5)[0];
            assert_near(impact.position, [0.6, height, 0.0], 5e-3);
            assert_near(impact.velocity, (Vec3::Y * -10.0).reflect(normal).into(), tolerance);
        }
    });
}

#[test]
fn a_grazing_particle_strikes_only_if_its_line_does() {
    let effect = many(
        1000,
        r#""position": [-3, 1, 0], "shape": { "type": "box", "size": [0, 0.002, 0] },
           "launch": { "direction": [1, 0, 0], "speed": 50 }, "colliders": [{ "type": "sphere", "kill": true }]"#,
    );
    on_both(|player| {
        let above =
            |particles: &[_], height| particles.iter().filter(|p| position(p).y > height).count();
        let (born, left) = (player.run(&effect, 0.01), player.run(&effect, 0.2));
        assert_eq!(above(&left, 1.0 - 1e-5), left.len());
        assert_eq!(above(&left, 1.0 + 1e-5), above(&born, 1.0 + 1e-5));
    });
}

#[test]
fn containers_keep_fast_particles_in_and_their_speed() {
    let to_box = Quat::from_rotation_z(-30f32.to_radians());
    let containers: [(&str, &dyn Fn(Vec3) -> f32); 3] = [
        (r#""type": "sphere""#, &|p| p.length()),
        (r#""type": "box", "size": 2, "rotation": [0, 0, 30]"#, &|p| {
            (to_box * p).abs().max_element()
        }),
        (r#""type": "capsule", "radius": 1"#, &|p| p.distance(Vec3::Y * p.y.clamp(-0.5, 0.5))),
    ];
    on_both_with(&stepping_at(30), |player| {
        for (container, reach) in containers {
            let effect = many(
                300,
                &format!(
                    r#""shape": {{ "type": "sphere", "radius": 0.9 }}, "launch": {{ "spread": 180, "speed": 100 }},
                       "colliders": [{{ {container}, "inside": true, "bounce": 1 }}]"#
                ),
            );
            for particle in player.film(&effect, [0.0; 3], 5, 0.2).iter().flatten() {
                assert!(reach(position(particle)) < 1.0001, "{container}: {particle:?}");
                assert_near([velocity(particle).length()], [100.0], 0.05);
            }
        }
    });
}

#[test]
fn a_particle_swings_in_a_bowl_like_a_pendulum() {
    let start = format!(r#""position": [0.2, {}, 0], {FALLING}"#, -(0.96f32.sqrt()));
    let effect = against(&start, r#""type": "sphere", "inside": true"#);
    let half_period = std::f32::consts::PI / G.sqrt() * 1.0025;
    on_both(|player| {
        let particle = player.fly(&effect, half_period.into());
        assert_near(particle.position, [-0.2, -(0.96f32.sqrt()), 0.0], 5e-3);
    });
}

#[test]
fn particles_born_inside_a_solid_come_out_without_being_flung() {
    type Distance = fn(Vec3) -> f32;
    let solids: [(&str, Distance); 5] = [
        (r#""type": "plane", "offset": 1"#, |p| p.y),
        (r#""type": "sphere""#, |p| p.length()),
        (r#""type": "box", "size": 2"#, |p| p.abs().max_element()),
        (r#""type": "heightfield", "file": "level", "position": [0, 1, 0]"#, |p| p.y),
        (r#""type": "distance_field", "file": "ball""#, |p| p.length()),
    ];
    on_both(|player| {
        for (solid, reach) in solids {
            for radius in [0.0, 0.9] {
                let effect = with_grids(many(
                    50,
                    &format!(
                        r#""shape": {{ "type": "sphere", "radius": {radius} }}, "colliders": [{{ {solid}, "bounce": 1 }}]"#
                    ),
                ));
                for particle in player.run(&effect, 0.1) {
                    assert_near([reach(position(&particle))], [1.0], 0.02);
                    assert_near(particle.velocity, [0.0; 3], 1e-3);
                }
            }
        }
    });
}

#[test]
fn grids_do_not_slow_what_flies_past_them() {
    let grids = [
        (r#""type": "heightfield", "file": "ridge", "size": [10, 1, 1]"#, [-50.0, 1.5, 0.0]),
        (r#""type": "heightfield", "file": "ridge", "size": [10, 1, 1]"#, [1.0, 0.01, 0.0]),
        (r#""type": "distance_field", "file": "slab""#, [-50.0, 0.02, 0.0]),
        (r#""type": "distance_field", "file": "ball", "scale": 0.01"#, [-50.0, 3.0, 0.0]),
    ];
    on_both_with(&stepping_at(10), |player| {
        for (grid, [x, y, z]) in grids {
            let effect = against(&thrown([x, y, z], [500.0, 0.0, 0.0]), grid);
            assert_near(player.fly(&effect, 0.5).position, [x + 250.0, y, z], 1e-3);
        }
    });
}

#[test]
fn particles_slide_over_hills_and_come_to_rest_on_them() {
    let height = |at: Vec2| (at.x * 1.5).sin() * (at.y * 1.1).cos() * 0.5;
    let samples =
        (0..129 * 129).map(|i| height(glam::uvec2(i % 129, i / 129).as_vec2() / 8.0 - 8.0));
    let mut effect = many(
        200,
        &format!(
            r#""position": [0, 2, 0], "launch": {{ "spread": 180, "speed": 2 }}, {FALLING},
               "colliders": [{{ "type": "heightfield", "file": "hills", "size": [16, 1, 16], "bounce": 0.3, "friction": 0.3 }}]"#
        ),
    );
    effect.assets.insert_grid("hills", Grid::heights([129; 2], samples.collect()).unwrap());
    on_both(|player| {
        let film = player.film(&effect, [0.0; 3], 16, 0.503);
        let clearance = |p: Vec3| p.y - height(Vec2::new(p.x, p.z));
        assert!(film.iter().flatten().all(|particle| clearance(position(particle)) > -0.006));
        for (before, after) in film[14].iter().zip(&film[15]) {
            assert_near([clearance(position(after))], [0.0], 0.006);
            assert_near(after.position, before.position, 1e-3);
        }
    });
}

#[test]
fn colliders_are_turned_and_stretched_with_their_instance() {
    let start = thrown([5.0, 0.0, 0.0], [-10.0, 0.0, 0.0])
        + r#", "collision": { "max_bounces": 0, "then": "stick" }"#;
    let effect = against(&start, r#""type": "sphere""#);
    on_both(|player| {
        for scale in [Vec3::new(2.0, 1.0, 0.5), Vec3::new(-3.0, 1.0, 1.0), Vec3::ZERO] {
            let rotation = Quat::from_rotation_z(90f32.to_radians());
            let pose = Mat4::from_scale_rotation_translation(scale, rotation, Vec3::Z);
            let film = player.film(&effect, pose.to_cols_array(), 1, 2.0);
            assert_near(film[0][0].position, [0.0, scale.x, 1.0], 1e-4);
        }
    });
}

fn obstacle(solid: &str) -> Effect {
    Effect::from_json(&format!(r#"{{ "emitters": [], "obstacles": [{{ {solid} }}] }}"#)).unwrap()
}

#[test]
fn obstacles_of_other_instances_count_anywhere_and_the_greater_bounce_holds() {
    let floor = obstacle(r#""type": "box", "size": [9, 2, 9], "bounce": 0.5"#);
    on_both(|player| {
        for place in [Vec3::ZERO, Vec3::new(1e6, 0.0, 1e6)] {
            let id = player.start_as(&floor, (place - Vec3::Y * 3.0).to_array());
            for (own, speed) in [(0.1, 5.0), (0.8, 8.0)] {
                let start = thrown([0.0; 3], [0.0, -10.0, 0.0]);
                let effect = against(&start, &format!(r#""type": "obstacles", "bounce": {own}"#));
                let film = player.film(&effect, place.to_array(), 1, 0.5);
                assert_near([film[0][0].position[1]], [-2.0 + 0.3 * speed], 1e-3);
            }
            player.scene().remove(id).unwrap();
        }
    });
}

/// Moves an obstacle along a path, and returns the only particle at the end.
fn struck_by(
    player: &mut Player,
    (solid, particle): (&str, &str),
    seconds: f32,
    pose: impl Fn(f32) -> Mat4,
) -> (motes::InstanceId, motes::headless::Particle) {
    let id = player.start_as(&obstacle(solid), pose(0.0).to_cols_array());
    player.start(&against(particle, r#""type": "obstacles""#));
    for frame in 1..=(seconds * 60.0).round() as u32 {
        player.scene().move_to(id, pose(frame as f32 / 60.0).to_cols_array()).unwrap();
        player.play(STEP);
    }
    (id, player.particles().remove(0))
}

#[test]
fn a_fast_thin_bat_sends_a_particle_off_at_twice_its_speed() {
    let bat = r#""type": "box", "size": [0.01, 2, 2], "bounce": 1"#;
    on_both(|player| {
        let swing = |time| Mat4::from_translation(Vec3::X * (100.0 * time - 4.0));
        let (_, particle) = struck_by(player, (bat, r#""size": 1"#), 0.1, swing);
        assert_near(particle.velocity, [200.0, 0.0, 0.0], 0.01);
        assert_near(particle.position, [12.01, 0.0, 0.0], 0.01);
    });
}

#[test]
fn a_turntable_carries_a_particle_round_until_it_is_paused() {
    let table = r#""type": "plane", "friction": 2"#;
    let start = format!(r#""position": [1, 0, 0], {FALLING}"#);
    on_both(|player| {
        let (id, carried) = struck_by(player, (table, &start), 1.5, Mat4::from_rotation_y);
        assert_near(carried.position, [1.5f32.cos(), 0.0, -(1.5f32.sin())], 0.05);
        player.scene().adjust(id, |controls| controls.paused = true).unwrap();
        player.play(0.5);
        assert_near(player.particles()[0].velocity, [0.0; 3], 1e-4);
    });
}

#[test]
fn a_growing_ball_pushes_particles_at_the_speed_of_its_surface() {
    on_both(|player| {
        let grow = |time| Mat4::from_scale(Vec3::splat(1.0 + 2.0 * time));
        let (_, particle) =
            struck_by(player, (r#""type": "sphere""#, r#""position": [2, 0, 0]"#), 1.0, grow);
        assert_near(particle.position, [3.0, 0.0, 0.0], 0.02);
        assert_near(particle.velocity, [2.0, 0.0, 0.0], 0.05);
    });
}

#[test]
fn particles_die_where_they_leave_their_bounds() {
    let start = thrown([0.0; 3], [10.0, 4.0, 0.0]) + r#", "report": { "deaths": true }"#;
    let effect = against(&start, r#""type": "bounds", "position": [1, 0, 0], "size": [4.2, 9, 9]"#);
    on_both(|player| {
        let [death] = player.reports_of(&effect, 1.0).try_into().unwrap();
        assert_near(death.position, [3.1, 1.24, 0.0], 1e-4);
        assert_near([death.time as f32], [0.31], 1e-4);
    });
}
