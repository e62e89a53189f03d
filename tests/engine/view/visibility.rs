//! Offsets towards the camera, order, fades and bounds.

use glam::{Mat4, Vec3};
use motes::View;

use crate::support::pictures::*;
use crate::support::ray_cast::traced;
use crate::support::*;

/// At the origin, 20 m away, a metre is four pixels.
fn view() -> View {
    View::look_at([0.0, 0.0, 20.0], [0.0; 3], 90.0, [160, 160])
}

fn square(position: [f32; 3], color: [f32; 3], visibility: &str) -> String {
    one(&format!(
        r#""position": {position:?}, "color": {color:?}, "size": 9, "material": {{ "mask": "rectangle" }},
        "visibility": {{ {visibility} }}"#
    ))
}

#[test]
fn two_metres_towards_a_camera_twenty_away_looks_a_ninth_larger() {
    let cases = [
        ([0.0; 3], r#""towards_camera": 2"#, [0.0, 0.0, 40.0, 40.0]),
        ([0.0; 3], r#""towards_camera": -4"#, [0.0, 0.0, 30.0, 30.0]),
        ([0.0; 3], r#""towards_camera": 2, "keep_size": true"#, [0.0, 0.0, 36.0, 36.0]),
        ([9.0, -4.0, 0.0], r#""towards_camera": 12, "keep_size": true"#, [36.0, -16.0, 36.0, 36.0]),
    ];
    in_studio(|studio| {
        for (position, visibility, expected) in cases {
            let shot = studio.shoot(&square(position, WHITE, visibility), 0.0, &view());
            assert_near(shot.rectangle(), expected, 0.05);
        }
        let beyond = square([0.0; 3], WHITE, r#""towards_camera": 21"#);
        assert_eq!(studio.shoot(&beyond, 0.0, &view()).area(), 0.0);
    });
}

#[test]
fn a_bias_changes_order_and_an_offset_depth_too() {
    let wall = traced(&view(), |start, ray| Some(((1.0 - start.z) / ray.z, GREEN.into())));
    // What is seen with a blue square 3 m in front, and with a green wall 1 m in front.
    let cases = [
        ("", BLUE, GREEN),
        (r#""sort_bias": 2.9"#, BLUE, GREEN),
        (r#""sort_bias": 3.1"#, RED, GREEN),
        (r#""towards_camera": 0.9"#, BLUE, GREEN),
        (r#""towards_camera": 1.1, "keep_size": true"#, BLUE, RED),
        (r#""towards_camera": 3.1"#, RED, RED),
        (r#""on_top": true"#, RED, RED),
    ];
    in_studio(|studio| {
        for (visibility, among_sprites, with_wall) in cases {
            let red = square([0.0; 3], RED, visibility);
            let both = format!("{red}, {}", square([0.0, 0.0, 3.0], BLUE, ""));
            assert_near(studio.shoot(&both, 0.0, &view()).at([0.0; 3]), among_sprites, 0.002);
            studio.start(&effect(&red), [0.0; 3]);
            let image = studio.player.0.render_over(&view(), &wall).unwrap();
            assert_near(Shot::new(image, &view()).at([0.0; 3]), with_wall, 0.002);
        }
    });
}

#[test]
fn sprites_fade_by_distance_and_by_size() {
    let cases = [
        (r#""near": [18, 26]"#, 0.25),
        (r#""near": 19.9"#, 1.0),
        (r#""near": 20.1"#, 0.0),
        (r#""far": [18, 26]"#, 0.75),
        (r#""far": 19.9"#, 0.0),
        (r#""far": 20.1"#, 1.0),
        (r#""small": [30, 40]"#, 0.6),
        (r#""large": [30, 40]"#, 0.4),
        (r#""near": [0, 40], "large": [30, 40]"#, 0.2),
        // The distance is the particle's, and the size is as it is drawn.
        (r#""near": [18, 26], "towards_camera": 2"#, 0.25),
        (r#""small": [30, 50], "towards_camera": 2"#, 0.5),
    ];
    in_studio(|studio| {
        for (visibility, alpha) in cases {
            let shot = studio.shoot(&square([0.0; 3], WHITE, visibility), 0.0, &view());
            assert_near(shot.at([0.0; 3]), [alpha; 3], 0.003);
        }
    });
}

#[test]
fn bounds_hide_what_is_outside_them_and_go_with_the_instance() {
    let bounds = r#""bounds": { "position": [2, 0, 0], "size": [8, 2, 2] }"#;
    let turned = Mat4::from_translation(Vec3::X * 3.0) * Mat4::from_rotation_z(1.0);
    in_studio(|studio| {
        for (x, is_seen) in [(-2.1, false), (-1.9, true), (5.9, true), (6.1, false)] {
            for pose in [Mat4::IDENTITY, turned * Mat4::from_scale(Vec3::splat(1.5))] {
                studio.start(&effect(&square([x, 0.0, 0.0], WHITE, bounds)), pose.to_cols_array());
                assert_eq!(studio.after(0.0, &view()).area() > 0.0, is_seen, "at {x}");
            }
        }
    });
}
