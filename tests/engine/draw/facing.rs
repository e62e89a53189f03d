//! Which way sprites face and what shape they have, against corners that are worked out here.

use std::f32::consts::PI;

use glam::camera::{lh, rh};
use glam::{Mat4, Quat, Vec3};
use motes::View;

use crate::support::pictures::*;
use crate::support::*;

const EYE: Vec3 = Vec3::new(5.0, 6.0, 7.0);

fn oblique_view() -> View {
    View::look_at(EYE.into(), [0.0; 3], 60.0, [160, 160])
}

fn billboard(settings: &str) -> String {
    one(&format!(r#""size": 4, "material": {{ "texture": "quarters" }}, {settings}"#))
}

fn matrix(matrix: Mat4) -> motes::Matrix {
    matrix.to_cols_array().into()
}

/// The right and the up of what faces along `front`.
fn axes(front: Vec3, up: Vec3) -> (Vec3, Vec3) {
    let right = up.cross(front).normalize();
    (right, front.cross(right).normalize())
}

#[test]
fn each_facing_has_its_axes() {
    let place = Vec3::new(-1.5, 0.5, 1.0);
    let (to_eye, velocity) = (EYE - place, Vec3::new(2.0, 1.0, -1.0).normalize());
    let (screen, slope) = (axes(EYE, Vec3::Y), Vec3::new(1.0, 2.0, 0.0));
    let turned = |(right, up): (Vec3, Vec3), by: Quat| {
        let frame = glam::Mat3::from_cols(right, up, right.cross(up));
        (frame * (by * Vec3::X), frame * (by * Vec3::Y))
    };
    let own = Quat::from_rotation_y(PI / 6.0) * Quat::from_rotation_z(PI / 3.0);
    let level = velocity.with_y(0.0).normalize();
    let cases = [
        (r#""facing": "camera""#, 0, screen),
        (r#""facing": "camera""#, 1, turned(screen, Quat::from_rotation_z(PI / 3.0))),
        (r#""tilt": true"#, 1, turned(screen, own)),
        (r#""facing": "camera_position""#, 0, axes(to_eye, screen.1)),
        (r#""facing": "upright""#, 0, axes(to_eye.with_y(0.0), Vec3::Y)),
        (r#""facing": "upright", "axis": [0, 0, -3]"#, 0, axes(to_eye.with_z(0.0), Vec3::NEG_Z)),
        (
            r#""facing": "upright", "axes": "particle""#,
            1,
            axes(to_eye.reject_from(own * Vec3::Y), own * Vec3::Y),
        ),
        (r#""facing": "free""#, 0, (Vec3::X, Vec3::Y)),
        (r#""facing": "free""#, 1, (own * Vec3::X, own * Vec3::Y)),
        (r#""facing": "along_velocity""#, 0, (velocity, to_eye.cross(velocity).normalize())),
        (r#""facing": "flat""#, 0, (Vec3::X, Vec3::NEG_Z)),
        (r#""facing": "flat", "axis": [1, 2, 0]"#, 0, axes(slope, Vec3::NEG_Z)),
        (r#""facing": "flat", "axis": [1, 0, 0]"#, 0, (Vec3::NEG_Z, Vec3::Y)),
        (r#""facing": "flat", "align": true"#, 0, (level, Vec3::Y.cross(level))),
    ];
    let at = |sprite: &str, velocity: &str, angles: &str| {
        billboard(&format!(
            r#""position": {place}, "sprite": {{ {sprite} }}, "launch": {{ "velocity": {velocity} }},
            "orientation": {{ "angles": {angles} }}"#
        ))
    };
    in_studio(|studio| {
        for (sprite, is_turned, (right, up)) in cases {
            let emitter = at(sprite, "[2, 1, -1]", ["[0, 0, 0]", "[0, 30, 60]"][is_turned]);
            studio.shoot(&emitter, 0.0, &oblique_view()).assert_quarters(
                place,
                2.0 * right,
                2.0 * up,
            );
        }
        let across = at(r#""facing": "across_velocity""#, "[2, 1, 1]", "[0, 0, 0]");
        let (right, up) = axes(Vec3::new(2.0, 1.0, 1.0), Vec3::Y);
        studio.shoot(&across, 0.0, &oblique_view()).assert_quarters(place, 2.0 * right, 2.0 * up);

        let ground = r#""facing": "flat", "ground": { "type": "plane", "offset": -1 }"#;
        let shot = studio.shoot(&at(ground, "[2, 1, 1]", "[0, 0, 0]"), 0.0, &oblique_view());
        shot.assert_quarters(place.with_y(-1.0), 2.0 * Vec3::X, -2.0 * Vec3::Z);
    });
}

#[test]
fn what_turns_to_the_camera_reads_the_right_way_in_any_view() {
    let eye = Vec3::Z * 10.0;
    let view = rh::view::look_at_mat4(eye, Vec3::ZERO, Vec3::Y);
    let projection = rh::proj::directx::perspective(1.0, 1.0, 0.1, 100.0);
    let left_handed = (
        lh::view::look_at_mat4(-eye, Vec3::ZERO, Vec3::Y),
        lh::proj::directx::perspective(1.0, 1.0, 0.1, 100.0),
    );
    let y_down = rh::proj::directx::orthographic(-5.0, 5.0, 5.0, -5.0, 0.0, 20.0);
    let mirror = Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    // With the world's directions that are right and up on the screen.
    let views = [
        ((view, projection), Vec3::X, Vec3::Y),
        (left_handed, Vec3::X, Vec3::Y),
        ((view, y_down), Vec3::X, Vec3::NEG_Y),
        ((view * mirror, projection), Vec3::NEG_X, Vec3::Y),
        ((view, mirror * projection), Vec3::NEG_X, Vec3::Y),
    ];
    in_studio(|studio| {
        for ((view, projection), right, up) in views {
            let view = View::new(matrix(view), matrix(projection), [128, 128]);
            let (right, up) = (2.0 * right, 2.0 * up);
            let cases = [
                (r#""sprite": {}"#.into(), right, up),
                (r#""sprite": { "facing": "camera_position" }"#.into(), right, up),
                (r#""orientation": { "angles": [0, 0, 90] }"#.into(), up, -right),
                (format!(r#""sprite": {{ "facing": "upright", "axis": {up} }}"#), right, up),
                (
                    format!(r#""sprite": {{ "align": true }}, "launch": {{ "velocity": {up} }}"#),
                    up,
                    -right,
                ),
                (
                    format!(
                        r#""sprite": {{ "facing": "along_velocity" }}, "launch": {{ "velocity": {right} }}"#
                    ),
                    right,
                    up,
                ),
                // This one is a thing in the world, so a mirror shows it mirrored.
                (r#""sprite": { "facing": "free" }"#.into(), 2.0 * Vec3::X, 2.0 * Vec3::Y),
            ];
            for (settings, right, up) in cases {
                studio.shoot(&billboard(&settings), 0.0, &view).assert_quarters(
                    Vec3::ZERO,
                    right,
                    up,
                );
            }
        }
    });
}

#[test]
fn an_instance_turns_and_scales_its_sprites() {
    let rotation = Quat::from_rotation_y(0.5) * Quat::from_rotation_x(0.3);
    let pose = Mat4::from_scale_rotation_translation(Vec3::splat(1.25), rotation, Vec3::X);
    let cases = [
        (r#""sprite": {}"#, axes(EYE, Vec3::Y)),
        // Even sampling makes it store an attribute, which mustn't make it roll.
        (
            r#""growth": { "value": [0, 1], "draw": "even" }, "rotation": [0, 0, 40]"#,
            axes(EYE, Vec3::Y),
        ),
        (r#""sprite": { "facing": "free" }"#, (rotation * Vec3::X, rotation * Vec3::Y)),
        (
            r#""sprite": { "facing": "free" }, "space": "local""#,
            (rotation * Vec3::X, rotation * Vec3::Y),
        ),
        (r#""sprite": { "facing": "flat" }"#, (Vec3::X, Vec3::NEG_Z)),
        (
            r#""sprite": { "facing": "flat", "axes": "effect" }"#,
            axes(rotation * Vec3::Y, Vec3::NEG_Z),
        ),
        (
            r#""sprite": { "facing": "flat", "ground": { "type": "plane" } }"#,
            axes(rotation * Vec3::Y, Vec3::NEG_Z),
        ),
    ];
    in_studio(|studio| {
        for (settings, (right, up)) in cases {
            println!("{settings}");
            studio.start(&textured(&billboard(settings)), matrix(pose));
            studio.after(0.0, &oblique_view()).assert_quarters(Vec3::X, 2.5 * right, 2.5 * up);
        }
    });
}

fn rectangle(settings: &str) -> String {
    one(&format!(r#""size": 20, "material": {{ "mask": "rectangle" }}, {settings}"#))
}

#[test]
fn aspect_pivot_and_stretch_shape_a_sprite() {
    let cases = [
        (r#""aspect": 2"#, [0.0, 0.0, 20.0, 10.0]),
        (r#""aspect": 0.5"#, [0.0, 0.0, 20.0, 40.0]),
        (r#""pivot": [1, 0]"#, [-10.0, 0.0, 20.0, 20.0]),
        (r#""pivot": [0, -1], "aspect": 2"#, [0.0, 5.0, 20.0, 10.0]),
        (r#""pivot": [1, 0], "align": true, "aspect": 2"#, [0.0, -10.0, 10.0, 20.0]),
        (r#""stretch": 0.5"#, [0.0, 0.0, 20.0, 50.0]),
        (r#""stretch": 0.5, "stretch_offset": 1"#, [0.0, -15.0, 20.0, 50.0]),
        (r#""stretch": 0.5, "stretch_offset": -1"#, [0.0, 15.0, 20.0, 50.0]),
        (r#""stretch": 0.5, "facing": "along_velocity", "aspect": 2"#, [0.0, 0.0, 10.0, 50.0]),
        (r#""min_pixels": 30"#, [0.0, 0.0, 30.0, 30.0]),
        (r#""min_pixels": 12, "aspect": 4"#, [0.0, 0.0, 20.0, 12.0]),
    ];
    in_studio(|studio| {
        for (sprite, expected) in cases {
            let settings =
                format!(r#""sprite": {{ {sprite} }}, "launch": {{ "velocity": [0, 60, 0] }}"#);
            let shot = studio.shoot(&rectangle(&settings), 0.0, &flat_view([96, 96]));
            assert_near(shot.rectangle(), expected, 0.06);
            assert_near([shot.area()], [expected[2] * expected[3]], 1.0);
        }
    });
}

#[test]
fn stretch_with_no_velocity_or_along_the_view_axis_is_a_small_finite_quad() {
    // At its distance a metre is a pixel.
    let perspective = View::look_at([0.0, 0.0, 48.0], [0.0; 3], 90.0, [96, 96]);
    in_studio(|studio| {
        for view in [flat_view([96, 96]), perspective.clone()] {
            for velocity in ["[0, 0, 0]", "[0, 0, 1000]", "[0, 0, -1000]", "[1e-20, 0, 0]"] {
                for facing in ["camera", "camera_position", "upright", "free"] {
                    let settings = format!(
                        r#""sprite": {{ "facing": "{facing}", "stretch": 1, "stretch_offset": 1 }},
                        "launch": {{ "velocity": {velocity} }}"#
                    );
                    let shot = studio.shoot(&rectangle(&settings), 0.0, &view);
                    assert_near(shot.rectangle(), [0.0, 0.0, 20.0, 20.0], 0.06);
                }
                // This one is seen from its end.
                let settings = format!(
                    r#""sprite": {{ "facing": "along_velocity", "stretch": 0.02 }}, "launch": {{ "velocity": {velocity} }}"#
                );
                let shot = studio.shoot(&rectangle(&settings), 0.0, &view);
                assert!(shot.lit().all(|(at, _)| at.abs().max_element() < 20.0));
            }
        }
    });
}

#[test]
fn masks_cover_their_areas() {
    let masked = |mask: &str, size: f32, sprite: &str| {
        one(&format!(
            r#""position": [3.3, -2.6, 0], "size": {size}, "material": {{ "mask": "{mask}" }}, "sprite": {{ {sprite} }}"#
        ))
    };
    let cases = [
        ("soft", 40.0, r#""aspect": 2"#, PI * 200.0 / 3.0),
        ("circle", 40.0, r#""aspect": 2"#, PI * 200.0),
        ("circle", 40.0, r#""octagon": true"#, PI * 400.0),
        ("square", 40.0, r#""octagon": true"#, 1600.0 * 2.0 * (PI / 8.0).tan()),
        ("rectangle", 12.7, "", 12.7 * 12.7),
        // What is smaller than a pixel keeps its brightness.
        ("rectangle", 0.5, "", 0.25),
        ("line", 40.0, "", 40.0),
        ("line", 40.0, r#""min_pixels": 3"#, 120.0),
    ];
    in_studio(|studio| {
        for (mask, size, sprite, area) in cases {
            let shot = studio.shoot(&masked(mask, size, sprite), 0.0, &flat_view([64, 64]));
            assert_near([shot.area() / area], [1.0], 0.015);
            assert_near([shot.rectangle()[0], shot.rectangle()[1]], [3.3, -2.6], 0.02);
        }
        for view in [flat_view([64, 48]), View::look_at([0.0, 0.0, 24.0], [0.0; 3], 90.0, [64, 48])]
        {
            for size in [0.0, 0.01, 30.0, 1e6] {
                let lit: Vec<_> =
                    studio.shoot(&masked("pixel", size, ""), 0.0, &view).lit().collect();
                assert_eq!(lit.len(), 1, "{lit:?}");
                assert_near(lit[0].0.extend(lit[0].1), [3.5, -2.5, 1.0], 0.01);
            }
        }
    });
}
