//! Ranges, curves and colours.

use crate::support::*;

#[test]
fn ranges_are_sampled_evenly_and_independently() {
    let effect = effect(
        r#"{ "emission": { "count": 20000 }, "lifetime": [1, 3], "size": [2, 6], "launch": { "speed": [1, 2] } }"#,
    );
    on_both(|player| {
        let particles = player.run(&effect, 0.0);
        let draws = || {
            particles
                .iter()
                .map(|p| [(p.lifetime - 1.0) / 2.0, (p.size - 2.0) / 4.0, p.velocity[1] - 1.0])
        };
        for which in 0..3 {
            assert_uniform(draws().map(|draw| draw[which]));
            assert_uniform(
                draws().filter(|draw| draw[(which + 1) % 3] < 0.2).map(|draw| draw[which]),
            );
        }
    });
}

#[test]
fn adding_a_setting_or_an_emitter_disturbs_no_other() {
    let plain = r#"{ "name": "a", "emission": { "count": 50 }, "shape": { "type": "sphere" } }"#;
    let richer = r#"{ "name": "b" }, { "name": "a", "emission": { "count": 50 }, "shape": { "type": "sphere" },
        "size": [1, 2], "lifetime": [1, 2] }"#;
    on_both(|player| {
        let [plain, richer] = [plain, richer].map(|emitters| player.run(&effect(emitters), 0.0));
        assert!(plain.iter().map(position).eq(richer[..50].iter().map(position)));
    });
}

#[test]
fn curves_pass_through_their_keys_in_each_manner() {
    type Formula = fn(f32) -> f32;
    let cases: [(&str, Formula); 4] = [
        ("[[0.25, 1], [0.75, 3]]", |t| 1.0 + (t - 0.25).clamp(0.0, 0.5) * 4.0),
        ("[[0, 0], [0.5, 1], [1, 0]]", |t| 1.0 - (2.0 * t - 1.0).abs()),
        (r#"[[0, 0, "smooth"], [1, 1, "smooth"]]"#, |t| t * t * (3.0 - 2.0 * t)),
        (r#"[[0, 2, "step"], [0.505, 5]]"#, |t| if t < 0.505 { 2.0 } else { 5.0 }),
    ];
    on_both(|player| {
        for (keys, curve) in cases {
            let emitter = format!(
                r#"{{ "emission": {{ "rate": 50 }}, "lifetime": 2, "size": {{ "value": 3, "over_life": {keys} }} }}"#
            );
            let particles = player.run(&effect(&emitter), 2.0);
            assert_eq!(particles.len(), 100);
            particles.iter().for_each(|p| assert_near([p.size], [3.0 * curve(p.age / 2.0)], 1e-5));
        }
    });
}

#[test]
fn a_curve_over_the_emitter_is_read_at_birth() {
    let effect = effect(
        r#"{ "emission": { "count": 10, "duration": 1 },
        "lifetime": { "value": 4, "over_emitter": [[0, 1], [1, 2]] },
        "size": { "over_emitter": [[0, 0], [1, 10]] },
        "launch": { "speed": { "value": 10, "over_emitter": [[0, 1], [1, 0]] } } }"#,
    );
    on_both(|player| {
        let particles = player.run(&effect, 1.5);
        assert_eq!(particles.len(), 10);
        for (p, n) in particles.iter().zip(0u8..) {
            let n = f32::from(n);
            assert_near([p.size, p.velocity[1], p.lifetime], [n, 10.0 - n, 4.0 + 0.4 * n], 2e-4);
        }
    });
}

#[test]
fn colour_ramps_blend_in_linear_light() {
    let effect = effect(
        r##"{ "emission": { "count": 1 }, "color": { "over_life": [[0, "#ff008000"], [1, "#00ff80"]] } }"##,
    );
    // sRGB 128 is 0.21586 in linear light.
    on_both(|player| {
        assert_near(player.run(&effect, 0.5)[0].color, [0.5, 0.5, 0.21586, 0.5], 1e-5)
    });
}
