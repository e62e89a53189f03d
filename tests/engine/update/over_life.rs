//! Eased keys, mixed colours, alpha and angles over a particle's life.

use glam::{Quat, Vec3};
use motes::headless::Particle;

use crate::support::births::{orientation, refusal};
use crate::support::*;

/// Particles of every hundredth of a life.
fn all_ages(player: &mut Player, settings: &str) -> Vec<Particle> {
    let particles =
        player.run(&effect(&format!(r#"{{ "emission": {{ "rate": 100 }}, {settings} }}"#)), 1.505);
    assert_eq!(particles.len(), 100);
    particles
}

#[test]
fn keys_are_eased() {
    type Ease = fn(f32) -> f32;
    let cases: [(&str, Ease); 5] = [
        (r#""ease_in""#, |t| t * t),
        (r#""ease_out""#, |t| 1.0 - (1.0 - t) * (1.0 - t)),
        (r#""ease_in_out""#, |t| t * t * (3.0 - 2.0 * t)),
        // With these handles X is u³ and Y is u.
        ("[0, 0.3333333, 0, 0.6666667]", f32::cbrt),
        ("[0.3333333, 0, 0.6666667, 0]", |t| t * t * t),
    ];
    on_both(|player| {
        for (way, ease) in cases {
            let size = format!(r#""size": {{ "value": 1, "over_life": [[0, 1, {way}], [1, 2]] }}"#);
            for particle in all_ages(player, &size).iter().filter(|it| it.age > 0.03) {
                assert_near([particle.size], [1.0 + ease(particle.age)], 3e-3);
            }
        }
    });
    assert!(
        refusal(r#"{ "size": { "over_life": [[0, 1, [0, 0, 2, 1]]] } }"#)
            .contains("over_life[0][2]")
    );
}

#[test]
fn ramps_mix_in_the_space_that_is_asked_for() {
    let decode = |x: f32| if x < 0.04045 { x / 12.92 } else { ((x + 0.055) / 1.055).powf(2.4) };
    on_both(|player| {
        let ramp = |from: &str, to: &str, mix: &str| {
            format!(r#""color": {{ "over_life": [[0, "{from}", "{mix}"], [1, "{to}"]] }}"#)
        };
        for it in all_ages(player, &ramp("#ff0000", "#00ff0000", "srgb")) {
            assert_near(it.color, [decode(1.0 - it.age), decode(it.age), 0.0, 1.0 - it.age], 2e-3);
        }
        // A grey's lightness in Oklab is the cube root of its light.
        for it in all_ages(player, &ramp("#000000", "#ffffff", "oklab")) {
            assert_near(it.color, [it.age.powi(3), it.age.powi(3), it.age.powi(3), 1.0], 2e-3);
        }
        // Browsers give #8c53a2 for `color-mix(in oklab, red, blue)`.
        let middle = effect(&format!(
            r#"{{ "emission": {{ "count": 1 }}, {} }}"#,
            ramp("#ff0000", "#0000ff", "oklab")
        ));
        assert_near(
            player.run(&middle, 0.5)[0].color,
            [140.0, 83.0, 162.0, 255.0].map(|x| decode(x / 255.0)),
            4e-3,
        );
    });
}

#[test]
fn alpha_multiplies_that_of_the_colour_in_sprites_and_ribbons() {
    let settings = r#""color": { "over_life": [[0, [1, 1, 0, 1]], [1, [0, 1, 0, 0.5]]] },
        "alpha": { "value": 0.8, "over_life": [[0, 0], [0.25, 1, "step"], [0.5, 0.5], [1, 0]] }"#;
    on_both(|player| {
        for geometry in ["sprite", "ribbon"] {
            for it in all_ages(player, &format!(r#"{settings}, "{geometry}": {{}}"#)) {
                let fade = if it.age < 0.5 { (4.0 * it.age).min(1.0) } else { 1.0 - it.age };
                assert_near(
                    it.color,
                    [1.0 - it.age, 1.0, 0.0, 0.8 * fade * (1.0 - it.age / 2.0)],
                    3e-3,
                );
            }
        }
    });
}

#[test]
fn angles_follow_their_curves_between_steps_too() {
    let settings = r#""rotation": [0, 0, 90], "orientation": { "order": "yxz", "angles": [
        { "value": 90, "over_life": [[0, 1], [1, 0]] }, { "value": 360, "over_life": [[0, 0, "ease_in"], [1, 1]] }, 0] }"#;
    on_both(|player| {
        for it in all_ages(player, settings) {
            let [x, y, z] =
                [90.0 * (1.0 - it.age), 360.0 * it.age * it.age, 90.0].map(f32::to_radians);
            let expected =
                Quat::from_rotation_z(z) * Quat::from_rotation_y(y) * Quat::from_rotation_x(x);
            for axis in [Vec3::X, Vec3::Y] {
                assert_near(orientation(&it) * axis, (expected * axis).into(), 1e-3);
            }
        }
    });
}
