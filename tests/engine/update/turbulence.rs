//! The noise, measured by what it does to particles at rest.

use glam::Vec3;

use crate::support::*;

/// Positions in a cube around `centre`, and the noise at each after `delay`. Drag of 1000 a second
/// holds a particle's velocity at a thousandth of its acceleration.
fn probe(player: &mut Player, noise: &str, centre: Vec3, delay: f64) -> Vec<Vec3> {
    let effect = effect(&format!(
        r#"{{ "position": {centre}, "emission": {{ "count": 4000, "delay": {delay} }},
        "shape": {{ "type": "box", "size": 40 }},
        "forces": [{{ "type": "turbulence", {noise} }}, {{ "type": "drag", "rate": 1000 }}] }}"#
    ));
    player.run(&effect, delay + STEP).iter().map(|p| velocity(p) * 1000.0).collect()
}

fn mean(numbers: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = numbers.len() as f32;
    numbers.sum::<f32>() / count
}

fn correlation(a: &[Vec3], b: &[Vec3]) -> f32 {
    let product = |a: &[Vec3], b: &[Vec3]| mean(a.iter().zip(b).map(|(a, b)| a.dot(*b)));
    product(a, b) / (product(a, a) * product(b, b)).sqrt()
}

#[test]
fn the_noise_has_no_divergence() {
    const NUDGE: f32 = 0.01;
    let noise = r#""size": 4, "octaves": 3, "evolve": 0.3, "scroll": [1, 2, 3]"#;
    on_both(|player| {
        let slopes = [0, 1, 2].map(|axis| {
            let [ahead, behind] =
                [NUDGE, -NUDGE].map(|by| probe(player, noise, Vec3::AXES[axis] * by, 0.5));
            ahead
                .iter()
                .zip(behind)
                .map(|(a, b)| (a[axis] - b[axis]) / (2.0 * NUDGE))
                .collect::<Vec<_>>()
        });
        let divergence = mean((0..4000).map(|i| slopes.iter().map(|s| s[i]).sum::<f32>().abs()));
        let slope = mean(slopes[0].iter().map(|slope| slope.abs()));
        assert!(slope > 0.1 && divergence < slope / 200.0, "{divergence} against {slope}");
    });
}

#[test]
fn strength_is_the_root_mean_square_and_the_mean_is_zero() {
    on_both(|player| {
        for noise in [r#""octaves": 1"#, r#""octaves": 4, "roughness": 0.8"#, r#""evolve": 1"#] {
            let samples = probe(player, &format!(r#""strength": 3, {noise}"#), Vec3::ZERO, 0.5);
            assert_near([mean(samples.iter().map(|v| v.length_squared())).sqrt()], [3.0], 0.12);
            assert_near(samples.iter().sum::<Vec3>() / 4000.0, [0.0; 3], 0.12);
        }
    });
}

#[test]
fn swirls_are_about_as_wide_as_their_size() {
    on_both(|player| {
        let [here, near, far] =
            [0.0, 0.1, 2.0].map(|x| probe(player, r#""size": 2"#, Vec3::X * x, 0.0));
        assert!(correlation(&here, &near) > 0.9);
        assert!(correlation(&here, &far).abs() < 0.3);
    });
}

#[test]
fn the_pattern_scrolls_and_evolves_only_when_asked() {
    on_both(|player| {
        let mut likeness = |noise, moved| {
            correlation(&probe(player, noise, Vec3::ZERO, 0.0), &probe(player, noise, moved, 1.0))
        };
        assert!(likeness(r#""octaves": 2"#, Vec3::ZERO) > 0.9999);
        assert!(
            likeness(r#""octaves": 2, "scroll": [3, -1, 2]"#, Vec3::new(3.0, -1.0, 2.0)) > 0.9999
        );
        assert!(likeness(r#""evolve": 0.05"#, Vec3::ZERO) > 0.99);
        assert!(likeness(r#""evolve": 1"#, Vec3::ZERO).abs() < 0.1);
    });
}
