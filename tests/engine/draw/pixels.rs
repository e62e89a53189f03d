//! Pixels worked out from the masks and the blend equations.

use motes::View;
use motes::effect::Color;

use crate::support::*;

/// What half floats can be off by.
const PRECISION: f32 = 2e-3;

fn sprite(z: f32, color: &str, material: &str) -> String {
    format!(
        r#"{{ "position": [0, 0, {z}], "emission": {{ "count": 1 }}, "size": 16, "color": {color},
        "material": {{ {material} }} }}"#
    )
}

#[test]
fn each_blend_mode_follows_its_equation() {
    let cases = [
        ("alpha", [0.8 * 0.25 + 0.2 * 0.75, 0.4 * 0.25 + 0.4 * 0.75, 0.6 * 0.75, 1.0]),
        ("additive", [0.8 * 0.25 + 0.2, 0.4 * 0.25 + 0.4, 0.6, 1.0]),
        ("multiply", [0.2 * (0.2 + 0.75), 0.4 * (0.1 + 0.75), 0.6 * 0.75, 1.0]),
    ];
    on_both(|player| {
        for (blend, expected) in cases {
            let material = format!(r#""blend": "{blend}", "mask": "square""#);
            let instance = player.start(&effect(&sprite(0.0, "[0.8, 0.4, 0, 0.25]", &material)));
            let image = player.0.render(&flat_view([32, 32]), Color([0.2, 0.4, 0.6, 1.0])).unwrap();
            assert_near(pixel(&image, 8, 8), expected, PRECISION);
            assert_near(pixel(&image, 7, 8), [0.2, 0.4, 0.6, 1.0], PRECISION);
            player.scene().remove(instance).unwrap();
        }
    });
}

#[test]
fn alpha_and_additive_sprites_are_layered_by_depth() {
    let layers = [
        sprite(3.0, "[0, 0, 1, 0.5]", r#""mask": "square""#),
        sprite(1.0, "[1, 0, 0, 0.8]", r#""mask": "square""#),
        sprite(2.0, "[0, 1, 0, 0.6]", r#""mask": "square", "blend": "additive""#),
    ];
    on_both(|player| {
        player.start(&effect(&layers.join(",")));
        let image = player.render(&flat_view([32, 32]));
        assert_near(pixel(&image, 16, 16), [0.8 * 0.5, 0.6 * 0.5, 0.5, 1.0], PRECISION);
    });
}

#[test]
fn masks_have_their_profiles() {
    on_both(|player| {
        let instance = player.start(&effect(&sprite(0.0, "[1, 1, 1]", r#""mask": "soft""#)));
        let image = player.render(&flat_view([32, 32]));
        for x in 16..24 {
            let squared = ((x as f32 - 15.5).powi(2) + 0.25) / 64.0;
            assert_near([pixel(&image, x, 16)[0]], [(1.0 - squared).powi(2)], PRECISION);
        }
        player.scene().remove(instance).unwrap();

        player.start(&effect(&sprite(0.0, "[1, 1, 1]", r#""mask": "circle""#)));
        let area: f32 = player.render(&flat_view([32, 32])).pixels().iter().map(|p| p[0]).sum();
        assert_near([area], [std::f32::consts::PI * 64.0], 1.0);
    });
}

#[test]
fn size_is_the_full_width_under_perspective() {
    on_both(|player| {
        player.start(&effect(
            r#"{ "position": [2, 4, 0], "emission": { "count": 1 }, "size": 2, "material": { "mask": "square" } }"#,
        ));
        // At 90° and 10 m, 100 pixels span 20 m.
        let image = player.render(&View::look_at([0.0, 0.0, 10.0], [0.0; 3], 90.0, [100, 100]));
        for (x, y) in (0..100).flat_map(|y| (0..100).map(move |x| (x, y))) {
            let is_inside = (55..65).contains(&x) && (25..35).contains(&y);
            assert_eq!(pixel(&image, x, y)[0], f32::from(is_inside), "at {x}, {y}");
        }
    });
}

#[test]
fn sprites_behind_the_camera_are_culled_and_those_at_the_edge_are_not() {
    let at = |position| {
        format!(
            r#"{{ "position": {position}, "emission": {{ "count": 1 }}, "size": 4, "material": {{ "mask": "square" }} }}"#
        )
    };
    on_both(|player| {
        player.start(&effect(&[at("[0, 0, 15]"), at("[11, 0, 0]")].join(",")));
        let image = player.render(&View::look_at([0.0, 0.0, 10.0], [0.0; 3], 90.0, [100, 100]));
        assert_eq!(image.pixels().iter().filter(|pixel| pixel[0] > 0.0).count(), 5 * 20);
    });
}
