//! Shapes that are flat, only a surface, or unevenly scaled, against the figure that they then are.

use std::f32::consts::{FRAC_PI_2, PI, SQRT_2};

use glam::{Mat3, Mat4, Quat, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, vec3};
use motes::Effect;
use motes::geometry::Mesh;

use crate::support::births::*;
use crate::support::*;

const COUNT: usize = 6000;

/// A birth's position and outward direction, along the shape's own axes.
type Births = Vec<(Vec3, Vec3)>;

/// Corners at 1 along each axis.
fn octahedron() -> Mesh {
    let corners = [Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z].map(Into::into);
    let face = |octant: u32| {
        let [x, y, z] = [0, 1, 2].map(|axis| axis + 3 * (octant >> axis & 1));
        if octant.count_ones().is_multiple_of(2) { [x, y, z] } else { [x, z, y] }
    };
    Mesh::new(corners.into(), (0..8).map(face).collect()).unwrap()
}

fn with_meshes(settings: &str) -> Effect {
    let mut effect = burst(COUNT as u32, settings);
    let cloud = vec![[1.0, 1.0, 0.0], [-1.0, -1.0, 0.0]];
    let sheet = vec![[0.0; 3], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]];
    effect.assets.insert_mesh("octahedron", octahedron());
    effect.assets.insert_mesh("cloud", Mesh::new(cloud, vec![]).unwrap());
    effect.assets.insert_mesh("sheet", Mesh::new(sheet, vec![[0, 1, 2]]).unwrap());
    effect
}

/// Scales a shape in each of the ways that there are, and turns it about a slanting axis.
fn each_way(player: &mut Player, shape: &str, scale: impl Into<Vec3>, check: impl Fn(&Births)) {
    let (scale, turn) = (scale.into(), Quat::from_axis_angle(Vec3::ONE.normalize(), 0.7));
    let scaled = Mat4::from_quat(turn) * Mat4::from_scale(scale);
    for (own, instance, moved) in [
        (format!(r#""scale": {scale}"#), Mat4::from_quat(turn), None),
        (String::new(), scaled, None),
        (r#""movable": true"#.into(), Mat4::IDENTITY, Some(scaled)),
    ] {
        println!("{shape} by {scale}, with {{ {own} }}");
        let effect = with_meshes(&format!(
            r#""name": "shape", "shape": {{ {shape} }}, "shape_transform": {{ {own} }},
                   "launch": {{ "direction": "outward", "speed": 1 }}, "orientation": {{ "look_outward": [0, 0, 1] }}"#
        ));
        let id = player.start_as(&effect, instance.to_cols_array());
        if let Some(moved) = moved {
            player.scene().move_shape(id, "shape", moved.to_cols_array()).unwrap();
        }
        player.play(0.0);
        let particles = player.particles();
        player.scene().remove(id).unwrap();
        let births = particles.iter().map(|particle| {
            // A mirrored instance reverses its particles' Z.
            let nose = if instance.determinant() < 0.0 { Vec3::NEG_Z } else { Vec3::Z };
            let (looking, velocity) = (orientation(particle) * nose, velocity(particle));
            // An instance that is flat along a launch leaves it no speed.
            if velocity.length() > 0.01 {
                assert_near(velocity.normalize(), looking.into(), 5e-3);
            }
            (turn.inverse() * position(particle), turn.inverse() * looking)
        });
        check(&births.collect());
    }
}

#[track_caller]
fn assert_even(births: &Births, share_before: impl Fn(Vec3) -> f32) {
    assert_uniform(births.iter().map(|&(point, _)| share_before(point)));
}

#[track_caller]
fn assert_within(births: &Births, expected: f32, is_within: impl Fn(Vec3) -> bool) {
    assert_share(births.iter().filter(|&&(point, _)| is_within(point)).count(), COUNT, expected);
}

#[track_caller]
fn assert_outward(births: &Births, expected: impl Fn(Vec3) -> Vec3) {
    for &(point, outward) in births {
        assert_near(outward, expected(point).normalize().into(), 5e-3);
    }
}

/// The share of a density's integral from 0 to `end` that lies before `x`.
fn share_of(density: impl Fn(f32) -> f32, x: f32, end: f32) -> f32 {
    let integral =
        |to: f32| (0..40).map(|i| density((i as f32 + 0.5) / 40.0 * to)).sum::<f32>() * to;
    integral(x.min(end)) / integral(end)
}

/// The share of a quarter of an ellipse's length that lies before a point.
fn along_ellipse(point: Vec2, radii: Vec2) -> f32 {
    let speed = |angle: f32| (Vec2::from_angle(angle).yx() * radii).length();
    share_of(speed, (point / radii).abs().to_angle(), FRAC_PI_2)
}

#[test]
fn a_flat_box_is_a_rectangle_or_a_line_with_its_hole_and_its_corners() {
    on_both(|player| {
        for (size, scale) in [("[6, 0, 2]", [1.0; 3]), ("2", [3.0, 0.0, -1.0])] {
            let mut flat = |settings: &str, check: &dyn Fn(&Births)| {
                each_way(
                    player,
                    &format!(r#""type": "box", "size": {size}, {settings}"#),
                    scale,
                    check,
                );
            };
            let in_square = |point: Vec3| point.xz().abs() / Vec2::new(3.0, 1.0);
            flat(r#""hollow": 0.8"#, &|births| {
                assert_even(births, |p| (in_square(p).max_element().powi(2) - 0.64) / 0.36);
                assert_within(births, 0.5, |p| in_square(p).x > in_square(p).y);
            });
            flat(r#""hollow": 1"#, &|births| assert_within(births, 0.25, |p| p.x.abs() > 2.9999));
            flat(r#""roundness": 1"#, &|births| {
                assert_even(births, |p| in_square(p).length_squared());
                assert_even(births, |p| in_square(p).to_angle() / FRAC_PI_2);
            });
            flat(r#""roundness": 1, "hollow": 1"#, &|births| {
                assert_even(births, |p| along_ellipse(p.xz(), Vec2::new(3.0, 1.0)));
            });
        }
        let dashes = r#""type": "box", "size": [0, 4, 0], "hollow": 0.5, "roundness": 0.5"#;
        each_way(player, dashes, [1.0; 3], |births| assert_even(births, |p| p.y.abs() - 1.0));
    });
}

#[test]
fn a_flat_sphere_cylinder_or_cone_fills_its_outline() {
    on_both(|player| {
        let mut even = |shape: &str, scale: [f32; 3], shares: &[fn(Vec3) -> f32]| {
            each_way(player, shape, scale, |births| {
                shares.iter().for_each(|it| assert_even(births, it))
            });
        };
        let ring: fn(Vec3) -> f32 = |p| (p.length_squared() - 0.25) / 0.75;
        even(r#""type": "sphere", "hollow": 0.5"#, [1.0, 0.0, 1.0], &[ring, turns_about_y]);
        let fan = r#""type": "sphere", "hollow": 0.5, "cap": 90"#;
        even(fan, [1.0, 1.0, 0.0], &[ring, |p| p.xy().to_angle() / PI]);
        even(r#""type": "sphere", "hollow": 0.5"#, [0.0, 1.0, 0.0], &[|p| p.y.abs() * 2.0 - 1.0]);
        let half_pipe = r#""type": "cylinder", "hollow": 0.5, "arc": 180"#;
        even(half_pipe, [0.0, 1.0, 1.0], &[|p| -p.z * 2.0 - 1.0, |p| p.y + 0.5]);
        even(r#""type": "cone", "height": 0"#, [1.0; 3], &[Vec3::length_squared, turns_about_y]);
        even(r#""type": "cone", "base_radius": 0.5, "hollow": 1"#, [1.0, 0.0, 1.0], &[ring]);
        even(r#""type": "cone""#, [1.0, 1.0, 0.0], &[|p| p.y * p.y, |p| p.x / p.y / 2.0 + 0.5]);
        even(r#""type": "cone", "hollow": 1"#, [1.0, 1.0, 0.0], &[|p| p.y]);
        even(r#""type": "cone""#, [0.0, 1.0, 0.0], &[|p| p.y]);

        let flat = |kind| {
            format!(
                r#""shape": {{ "type": "{kind}" }}, "shape_transform": {{ "scale": [1, 1, 0] }}"#
            )
        };
        assert_uniform(
            born(player, 4000, &flat("sphere")).iter().map(|p| position(p).length_squared()),
        );
        assert_uniform(
            born(player, 4000, &flat("cylinder")).iter().map(|p| p.position[0] / 2.0 + 0.5),
        );
    });
}

#[test]
fn a_surface_is_covered_by_area_and_faces_along_its_normal() {
    on_both(|player| {
        each_way(player, r#""type": "sphere", "hollow": 1"#, [-4.0, 1.0, 1.0], |births| {
            // A spheroid's area per length along its axis.
            let density = |x: f32| (1.0 - x * x * 15.0 / 256.0).sqrt();
            assert_even(births, |p| share_of(density, p.x.abs(), 4.0));
            assert_outward(births, |p| p / vec3(16.0, 1.0, 1.0));
        });
        for (kind, scale) in [("cylinder", 5.0), ("disc", 1.0), ("sphere", 0.0)] {
            each_way(
                player,
                &format!(r#""type": "{kind}", "hollow": 1"#),
                [3.0, scale, 1.0],
                |births| {
                    assert_even(births, |p| along_ellipse(p.xz(), Vec2::new(3.0, 1.0)));
                    assert_outward(births, |p| p * vec3(1.0, 0.0, 9.0));
                },
            );
        }
        each_way(
            player,
            r#""type": "box", "size": [5, 1, 2], "hollow": 1"#,
            [2.0, 1.0, 1.0],
            |births| {
                assert_within(births, 2.0 / 32.0, |p| p.x.abs() > 4.9999);
                assert_within(births, 20.0 / 32.0, |p| p.y.abs() > 0.4999);
                assert_outward(births, |p| p);
            },
        );
        let die = r#""type": "box", "size": 2, "hollow": 1, "roundness": 0.5"#;
        each_way(player, die, [1.0; 3], |births| {
            // Six squares, twelve quarter cylinders and a ball.
            assert_within(births, PI / (6.0 + 4.0 * PI), |p| p.abs().min_element() > 0.5);
        });
        let funnel = r#""type": "cone", "base_radius": 0.5, "hollow": 1"#;
        each_way(player, funnel, [1.0; 3], |births| {
            assert_even(births, |p| (p.y * p.y + 2.0 * p.y) / 3.0)
        });
        each_way(player, r#""type": "cone", "hollow": 1"#, [3.0, 2.0, 1.0], |births| {
            let density = |angle: f32| vec3(2.0 * angle.cos(), 3.0, 6.0 * angle.sin()).length();
            let angle = |p: Vec3| Vec2::new(p.x / 3.0, p.z).abs().to_angle();
            assert_even(births, |p| share_of(density, angle(p), FRAC_PI_2));
            assert_outward(births, |p| p);
        });
    });
}

#[test]
fn a_stretched_mesh_goes_by_its_true_areas_lengths_and_normals() {
    let mesh =
        |file: &str, part: &str| format!(r#""type": "mesh", "file": "{file}", "on": "{part}""#);
    let cube = |part| mesh("fixtures/meshes/cube.obj", part);
    on_both(|player| {
        each_way(player, &cube("surface"), [10.0, -1.0, 1.0], |births| {
            assert_within(births, 1.0 / 21.0, |p| p.x.abs() > 9.9999);
        });
        each_way(player, &cube("edges"), [10.0, 1.0, 1.0], |births| {
            // On the ends are eight sides and two diagonals.
            let ends = 8.0 + 2.0 * SQRT_2;
            assert_within(births, ends / (ends + 40.0 + 4.0 * 101f32.sqrt()), |p| {
                p.x.abs() > 9.9999
            });
        });
        let scale = vec3(-4.0, 1.0, 2.0);
        each_way(player, &mesh("octahedron", "surface"), scale, |births| {
            let faces: Births =
                births.iter().copied().filter(|it| it.0.abs().min_element() > 1e-4).collect();
            assert_outward(&faces, |p| p.signum() / scale.abs());
        });
        each_way(player, &mesh("cloud", "vertices"), scale, |births| assert_outward(births, |p| p));
        each_way(player, &mesh("octahedron", "volume"), scale, |births| {
            assert_even(births, |p| (p / scale).abs().element_sum().powi(3));
        });
        for part in ["surface", "volume"] {
            each_way(player, &mesh("octahedron", part), [2.0, 0.0, 1.0], |births| {
                assert_even(births, |p| (p.x.abs() / 2.0 + p.z.abs()).powi(2));
            });
        }
        each_way(player, &mesh("sheet", "surface"), [2.0, 0.0, 1.0], |it| {
            assert_outward(it, |_| Vec3::Y)
        });
    });
}

#[test]
fn normals_stay_true_where_a_turned_shape_is_sheared_or_mirrored_by_its_instance() {
    let scale = vec3(-3.0, 1.0, 0.5);
    let whole = Mat3::from_diagonal(scale) * Mat3::from_rotation_z(0.5);
    let turned = |shape: &str, own: &str| {
        let settings = format!(
            r#""rotation": [0, 0, {}], "launch": {{ "direction": "outward", "speed": 1 }},
               "shape": {{ {shape} }}, "shape_transform": {{ "scale": {own} }}"#,
            0.5f32.to_degrees()
        );
        with_meshes(&settings)
    };
    on_both(|player| {
        let mut births = |shape: &str, own: &str| -> Births {
            let all = born_as(player, &turned(shape, own), Mat4::from_scale(scale).to_cols_array());
            all.iter().map(|p| (whole.inverse() * position(p), velocity(p).normalize())).collect()
        };
        let normal = |own: Vec3| whole.inverse().transpose() * own;
        assert_outward(&births(r#""type": "sphere", "hollow": 1"#, "1"), normal);
        assert_outward(&births(r#""type": "mesh", "file": "sheet""#, "[1, 0, 1]"), |_| {
            normal(Vec3::Y)
        });
        let [first, second] = [1.0, -1.0].map(|y| normal(vec3(1.0, y, 1.0)).length());
        let faces = births(r#""type": "mesh", "file": "octahedron""#, "1");
        assert_within(&faces, first / (first + second), |p| p.x * p.y > 0.0);
        let line = births(r#""type": "line""#, "1");
        assert!(line.iter().all(|(_, outward)| outward.dot(whole.x_axis).abs() < 1e-4));
    });
}
