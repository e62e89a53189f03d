//! Shapes, meshes, orientation and launches, against each distribution's formula.

use std::f32::consts::FRAC_PI_2;

use glam::{Mat4, Quat, Vec3, Vec3Swizzles, vec3};
use motes::geometry::Mesh;
use motes::headless::Particle;
use motes::{Spawn, View};

use crate::support::births::*;
use crate::support::*;

fn leaving(player: &mut Player, shape: &str) -> Vec<Particle> {
    let launch = r#""launch": { "direction": "outward", "speed": 1 }"#;
    born(player, 8000, &format!(r#""shape": {shape}, {launch}"#))
}

/// From +X towards -Z, in degrees.
fn bearing(point: Vec3) -> f32 {
    (-point.z).atan2(point.x).to_degrees().rem_euclid(360.0)
}

#[test]
fn arcs_caps_cones_and_lines_are_filled_evenly() {
    on_both(|player| {
        let dome = r#"{ "type": "sphere", "radius": 2, "hollow": 0.5, "arc": 90, "cap": 60 }"#;
        let points: Vec<_> = leaving(player, dome).iter().map(position).collect();
        assert_uniform(points.iter().map(|&p| bearing(p) / 90.0));
        assert_uniform(points.iter().map(|p| (1.0 - p.normalize().y) / 0.5));
        assert_uniform(points.iter().map(|p| (p.length().powi(3) - 1.0) / 7.0));
        for kind in ["disc", "cylinder", "cone"] {
            let wedge = leaving(player, &format!(r#"{{ "type": "{kind}", "arc": 200 }}"#));
            assert_uniform(wedge.iter().map(|p| bearing(position(p)) / 200.0));
        }

        for [base, top] in [[0.0, 2.0], [1.0, 3.0], [2.0, 0.0], [2.0, 2.0f32]] {
            let cone = format!(
                r#"{{ "type": "cone", "base_radius": {base}, "radius": {top}, "height": 4, "hollow": 0.5 }}"#
            );
            let particles = leaving(player, &cone);
            let radius = |y: f32| base + (top - base) * y / 4.0;
            let volume = |y: f32| y * (base * base + base * radius(y) + radius(y).powi(2));
            let out = |p: &Particle| position(p).xz() / radius(p.position[1]);
            assert_uniform(particles.iter().map(|p| volume(p.position[1]) / volume(4.0)));
            assert_uniform(particles.iter().map(|p| (out(p).length_squared() - 0.25) / 0.75));
            for particle in &particles {
                let lean = out(particle) * (top - base);
                assert_near(particle.velocity, vec3(lean.x, 4.0, lean.y).normalize().into(), 1e-3);
            }
        }

        let line = leaving(player, r#"{ "type": "line", "length": 8, "hollow": 0.25 }"#);
        assert!(line.iter().all(|p| p.position[1..] == [0.0; 2] && p.velocity[0] == 0.0));
        assert_uniform(line.iter().map(|p| p.position[0]).map(|x| (x - x.signum()) / 6.0 + 0.5));
        assert_uniform(line.iter().map(|p| turns_about_y(velocity(p).yxz())));
    });
}

#[test]
fn a_box_rounds_off_to_an_ellipsoid_and_stays_evenly_filled() {
    on_both(|player| {
        for roundness in [0.05, 0.5, 1.0f32] {
            let shape = |hollow| {
                format!(
                    r#"{{ "type": "box", "size": [2, 4, 6], "roundness": {roundness}, "hollow": {hollow} }}"#
                )
            };
            let in_cube = |particle: &Particle| position(particle) / vec3(1.0, 2.0, 3.0);
            let flat = 1.0 - roundness;
            for point in leaving(player, &shape(1)).iter().map(in_cube) {
                assert_near([(point.abs() - flat).max(Vec3::ZERO).length()], [roundness], 1e-3);
            }
            // An eighth of it: a cube, three slabs, three quarter cylinders and an eighth of a ball.
            let pi = std::f32::consts::PI;
            let corner = pi / 6.0 * roundness.powi(3);
            let volume =
                flat.powi(3) + 3.0 * flat * roundness * (flat + pi / 4.0 * roundness) + corner;
            let points: Vec<_> = leaving(player, &shape(0)).iter().map(in_cube).collect();
            let central = points.iter().filter(|p| p.abs().max_element() < 0.55).count();
            assert_share(central, points.len(), 0.55f32.powi(3) / volume);
            let diagonal = |p: &&Vec3| p.abs().min_element() > 0.25 && p.abs().max_element() < 0.55;
            assert_share(points.iter().filter(diagonal).count(), points.len(), 0.027 / volume);
        }
    });
}

#[test]
fn a_shape_changes_over_the_emitters_life_and_has_a_transform_of_its_own() {
    let growing = effect(
        r#"{ "emission": { "count": 500, "duration": 1 }, "lifetime": 9,
             "shape": { "type": "disc", "hollow": 1, "radius": { "value": 4, "over_emitter": [[0, 0], [1, 1]] } } }"#,
    );
    on_both(|player| {
        for particle in player.run(&growing, 1.0) {
            assert_near([position(&particle).length()], [4.0 * (1.0 - particle.age)], 1e-3);
        }
        // The line's ends are scaled to ±3, stood along Y, moved along X, and then turned about Y.
        let moved = r#""position": [10, 0, 0], "rotation": [0, 90, 0], "launch": { "direction": [1, 0, 0], "speed": 1 },
            "shape": { "type": "line", "length": 2, "hollow": 1 },
            "shape_transform": { "scale": [3, 1, 1], "rotation": [0, 0, 90], "position": [5, 0, 0] }"#;
        for particle in born(player, 20, moved) {
            assert_near(particle.position, [10.0, 3f32.copysign(particle.position[1]), -5.0], 1e-4);
            assert_near(particle.velocity, [0.0, 0.0, -1.0], 1e-5);
        }
    });
}

#[test]
fn a_mesh_gives_birth_on_its_vertices_edges_surface_or_volume() {
    on_both(|player| {
        for file in ["cube.obj", "cube.glb"] {
            let mut on = |part: &str, scale: f32| {
                let shape = format!(
                    r#"{{ "type": "mesh", "file": "fixtures/meshes/{file}", "on": "{part}", "scale": {scale} }}"#
                );
                let particles = leaving(player, &shape);
                let half = particles.iter().map(|p| position(p).abs().max_element());
                let half = half.fold(0.0, f32::max);
                particles.iter().map(|p| (position(p) / half, velocity(p))).collect::<Vec<_>>()
            };
            let on_faces =
                |point: Vec3| point.abs().cmpgt(Vec3::splat(0.99999)).bitmask().count_ones();

            let corners = on("vertices", 1.0);
            assert!(corners.iter().all(|&(p, out)| on_faces(p) == 3 && p.dot(out) > 0.99));
            let one_corner = corners.iter().filter(|(p, _)| p.min_element() > 0.0).count();
            assert_share(one_corner, corners.len(), 0.125);

            // Twelve sides and six diagonals.
            let edges = on("edges", 1.0);
            let sides = edges.iter().filter(|&&(p, _)| on_faces(p) >= 2).count();
            assert_share(sides, edges.len(), 12.0 / (12.0 + 6.0 * 2f32.sqrt()));

            for scale in [2.0, -2.0] {
                let surface = on("surface", scale);
                assert!(surface.iter().all(|&(p, out)| (p.dot(out) - 1.0).abs() < 1e-4), "{scale}");
                let top = || surface.iter().filter(|(_, out)| out.y > 0.9);
                assert_share(top().count(), surface.len(), 1.0 / 6.0);
                assert_uniform(top().map(|(p, _)| p.x / 2.0 + 0.5));
            }

            let volume = on("volume", 1.0);
            assert_uniform(volume.iter().map(|(p, _)| p.abs().max_element().powi(3)));
            assert_uniform(volume.iter().map(|(p, _)| p.z / 2.0 + 0.5));
        }
    });
}

#[test]
fn the_host_gives_a_mesh_as_arrays_and_changes_it_in_one_instance() {
    // Triangles of areas 1/2 and 3/2 at the heights `y` and `y + 1`.
    let steps = |y: f32| {
        let low = [[0.0, y, 0.0], [0.0, y, 1.0], [1.0, y, 0.0]];
        let high = low.map(|[x, y, z]| [3.0 * x, y + 1.0, z]);
        Mesh::new([low, high].concat(), vec![[0, 1, 2], [3, 4, 5]]).unwrap()
    };
    let mut effect = burst(4000, r#""name": "skin", "shape": { "type": "mesh", "file": "steps" }"#);
    effect.assets.insert_mesh("steps", steps(0.0));
    on_both(|player| {
        let [kept, changed] = [(); 2].map(|()| player.start(&effect));
        player.scene().set_mesh(changed, "skin", &steps(10.0)).unwrap();
        assert!(player.scene().set_mesh(kept, "bone", &steps(0.0)).is_err());
        player.play(0.0);
        player.scene().set_mesh(changed, "skin", &steps(20.0)).unwrap();
        player.scene().burst(changed, 4000).unwrap();
        player.play(0.05);
        let particles = player.particles();
        for (id, y) in [(kept, 0.0), (changed, 10.0), (changed, 20.0)] {
            let at =
                |y| particles.iter().filter(|p| p.id.instance == id && p.position[1] == y).count();
            assert_eq!(at(y) + at(y + 1.0), 4000);
            assert_share(at(y), 4000, 0.25);
        }
    });
}

#[test]
fn angles_turn_a_particle_in_each_order_after_the_emitter_and_the_outward_look() {
    let turn = |axis: char| match axis {
        'x' => Quat::from_rotation_x(20f32.to_radians()),
        'y' => Quat::from_rotation_y(50f32.to_radians()),
        _ => Quat::from_rotation_z(-110f32.to_radians()),
    };
    let assert_turned = |particle: &Particle, expected: Quat| {
        assert!(orientation(particle).dot(expected).abs() > 0.99999, "{particle:?} {expected}");
    };
    on_both(|player| {
        let base = Quat::from_rotation_y(FRAC_PI_2) * Quat::from_rotation_x(30f32.to_radians());
        for order in ["xyz", "xzy", "yxz", "yzx", "zxy", "zyx"] {
            for upright in [false, true] {
                let settings = format!(
                    r#""rotation": [30, 0, 0], "offset": {{ "value": [1, 2, 3] }},
                       "orientation": {{ "angles": [20, 50, -110], "order": "{order}", "upright": {upright} }}"#
                );
                let particle = &born_as(player, &burst(1, &settings), quarter_turn_about_y())[0];
                let own: Quat = order.chars().map(turn).product();
                assert_turned(particle, if upright { own } else { base * own });
                assert_near(particle.position, (base * own * vec3(1.0, 2.0, 3.0)).into(), 1e-4);
            }
        }
        let looking = r#""rotation": [30, 0, 0], "shape": { "type": "sphere", "hollow": 1 },
            "orientation": { "look_outward": [0, 0, -2], "angles": [0, 0, [0, 360]] }"#;
        for particle in born_as(player, &burst(500, looking), quarter_turn_about_y()) {
            assert_near(orientation(&particle) * Vec3::NEG_Z, particle.position, 1e-3);
        }
    });
}

#[test]
fn a_launch_goes_along_its_axes_or_to_its_target_or_the_camera() {
    on_both(|player| {
        player.scene().set_camera(&View::look_at([0.0, 0.0, 9.0], [0.0; 3], 45.0, [8, 8])).unwrap();
        let turned = Mat4::from_rotation_y(FRAC_PI_2) * Mat4::from_scale(Vec3::splat(2.0));
        let mut how = Spawn::from(turned.to_cols_array());
        how.controls.target = [3.0, 4.0, 0.0];
        let half = 2f32.sqrt();
        for (launch, expected) in [
            (r#""direction": [1, 0, 0], "speed": 1"#, [0.0, 0.0, -2.0]),
            (r#""direction": [1, 0, 0], "speed": 1, "scaled": false"#, [0.0, 0.0, -1.0]),
            (r#""direction": [1, 0, 0], "speed": 1, "axes": "world""#, [2.0, 0.0, 0.0]),
            (r#""direction": [1, 0, 0], "speed": 1, "axes": "particle""#, [0.0, 2.0, 0.0]),
            (r#""direction": "target", "speed": 5"#, [6.0, 8.0, 0.0]),
            (r#""towards_camera": 1, "speed": 1"#, [0.0, 0.0, 2.0]),
            (r#""towards_camera": 0.5, "speed": 1"#, [0.0, half, half]),
            (r#""velocity": [1, 2, 3], "speed": 1"#, [6.0, 6.0, -2.0]),
            (r#""velocity": [1, 2, 3], "axes": "world", "scaled": false"#, [1.0, 2.0, 3.0]),
            (r#""velocity": [1, 0, 0], "axes": "particle""#, [0.0, 2.0, 0.0]),
        ] {
            let settings =
                format!(r#""orientation": {{ "angles": [0, 0, 90] }}, "launch": {{ {launch} }}"#);
            println!("{launch}");
            assert_near(
                born_as(player, &burst(1, &settings), how.clone())[0].velocity,
                expected,
                1e-4,
            );
        }
        let away = r#""position": [5, 0, 0], "offset": { "value": [[-1, 1], [-1, 1], 1] },
            "launch": { "direction": "away", "speed": 1 }"#;
        for particle in born(player, 100, away) {
            let outward = (position(&particle) - vec3(5.0, 0.0, 0.0)).normalize();
            assert_near(particle.velocity, outward.into(), 1e-4);
        }
    });
}

#[test]
fn a_launch_that_is_not_scaled_is_still_mirrored() {
    on_both(|player| {
        for launch in [r#""direction": [1, 2, 2], "speed": 3"#, r#""velocity": [1, 2, 2]"#] {
            let effect = burst(1, &format!(r#""launch": {{ {launch}, "scaled": false }}"#));
            for scale in [vec3(1.0, -1.0, 1.0), vec3(-2.0, 1.0, 0.5), Vec3::ZERO] {
                let particle =
                    &born_as(player, &effect, Mat4::from_scale(scale).to_cols_array())[0];
                assert_near(particle.velocity, (vec3(1.0, 2.0, 2.0) * scale.signum()).into(), 1e-4);
            }
        }
    });
}

#[test]
fn a_spread_widens_over_the_emitters_life_and_a_speed_curve_sets_the_pace() {
    let widening = effect(
        r#"{ "emission": { "count": 200, "duration": 1 }, "lifetime": 9,
             "launch": { "speed": 1, "spread": { "value": [120, 120], "over_emitter": [[0, 0], [1, 1]] } } }"#,
    );
    let slowing = effect(
        r#"{ "emission": { "count": 1 }, "launch": { "speed": { "value": 4, "over_life": [[0, 1], [1, 0]] } } }"#,
    );
    on_both(|player| {
        for particle in player.run(&widening, 1.0) {
            let angle = 120f32.to_radians() * (1.0 - particle.age);
            assert_near([particle.velocity[1]], [angle.cos()], 1e-3);
        }
        assert_near(player.run(&slowing, 0.5)[0].position, [0.0, 1.5, 0.0], 1e-4);
    });
}
