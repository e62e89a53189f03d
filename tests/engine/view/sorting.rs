//! The order in which sprites are drawn.

use motes::parity::Parity;
use motes::{Options, Spawn, wgpu};

use crate::support::*;

#[test]
fn a_thousand_overlapping_sprites_are_in_a_stable_order_on_every_frame() {
    let effect = effect(
        r#"{ "emission": { "rate": 2000 }, "lifetime": [0.1, 0.9], "shape": { "type": "sphere", "radius": 3 },
        "launch": { "spread": 180, "speed": 3 }, "size": 16,
        "color": [[1, 0, 0, 0.05], [0, 1, 1, 0.05]], "material": { "mask": "square" } }"#,
    );
    let device = device();
    let mut parity = Parity::new(&device, &Options::default()).unwrap();
    let id = parity.scene().load(&effect).unwrap();
    let mut how = Spawn::default();
    how.prewarm = 1.0;
    parity.scene().spawn(id, how).unwrap();
    for _ in 0..30 {
        parity.play(STEP, 60.0, |_| {}).unwrap();
        let image = parity.compare_view(&flat_view([24, 24])).unwrap().actual().clone();
        assert!(parity.report().passed(), "{}", parity.report());

        // Every sprite covers the middle, so that pixel is all of them blended from back to front.
        let mut particles = parity.particles().unwrap();
        assert!(particles.len() > 900);
        particles.sort_by(|a, b| a.position[2].total_cmp(&b.position[2]));
        let red = |store: fn(f32) -> f32| {
            particles.iter().fold(0.0, |behind, p| store(p.color[0] * 0.05 + behind * 0.95))
        };
        let drawn = pixel(&image, 12, 12)[0];
        if device.features().contains(wgpu::Features::FLOAT32_BLENDABLE) {
            assert_near([drawn], [red(|x| x)], 2e-4);
        } else {
            // A driver may store half floats in either way. Mesa cuts them short.
            let errors = [round_to_half, cut_to_half].map(|store| (red(store) - drawn).abs());
            assert!(errors.iter().any(|&error| error < 1e-3), "{drawn} is off by {errors:?}");
        }
    }
}

fn round_to_half(x: f32) -> f32 {
    half::f16::from_f32(x).to_f32()
}

/// Keeps 10 of the mantissa's 23 bits.
fn cut_to_half(x: f32) -> f32 {
    f32::from_bits(x.to_bits() >> 13 << 13)
}

#[test]
fn at_the_same_depth_the_later_emitter_and_the_later_instance_are_on_top() {
    let square = |color| {
        format!(
            r#"{{ "emission": {{ "rate": 200 }}, "lifetime": [0.05, 0.3], "size": 8, "color": {color},
        "material": {{ "mask": "square" }} }}"#
        )
    };
    on_both(|player| {
        player.start(&effect(&[square("[1, 0, 0]"), square("[0, 1, 0]")].join(",")));
        for _ in 0..40 {
            player.play(STEP);
            assert_eq!(pixel(&player.render(&flat_view([8, 8])), 4, 4), [0.0, 1.0, 0.0, 1.0]);
        }
        player.start(&effect(&square("[0, 0, 1]")));
        assert_eq!(pixel(&player.render(&flat_view([8, 8])), 4, 4), [0.0, 0.0, 1.0, 1.0]);
    });
}

#[test]
fn emitters_of_different_blend_modes_interleave_as_they_pass_through_each_other() {
    let effect = effect(
        r#"{ "position": [0, 0, -1], "emission": { "count": 1 }, "lifetime": 9, "size": 8, "color": [1, 0, 0, 1],
        "launch": { "direction": [0, 0, 1], "speed": 2 }, "material": { "mask": "square", "blend": "additive" } },
        { "emission": { "count": 1 }, "lifetime": 9, "size": 8, "color": [0, 0, 0, 0.75], "material": { "mask": "square" } }"#,
    );
    on_both(|player| {
        player.start(&effect);
        for (seconds, red) in [(0.49, 0.25), (0.02, 1.0)] {
            player.play(seconds);
            assert_eq!(pixel(&player.render(&flat_view([8, 8])), 4, 4)[0], red);
        }
    });
}
