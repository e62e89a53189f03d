//! The ways to sample a range: linked, flickering, by channel, and from a palette.

use motes::Image;
use motes::effect::Color;

use crate::support::births::*;
use crate::support::*;

#[test]
fn linked_values_share_one_sample_at_birth_and_in_flight() {
    let linked = effect(
        r#"{ "emission": { "count": 2000 }, "lifetime": { "value": [1, 2], "link": "heft" },
             "size": { "value": [10, 20], "link": "heft" }, "launch": { "speed": { "value": [0, 1], "link": "heft" } },
             "color": { "value": [[0, 0, 0], [1, 1, 1]], "link": "heft" } }"#,
    );
    on_both(|player| {
        let particles = player.run(&linked, 0.0);
        assert_uniform(particles.iter().map(|p| p.velocity[1]));
        for p in particles {
            assert_near(
                [p.lifetime - 1.0, p.size / 10.0 - 1.0, p.color[1]],
                [p.velocity[1]; 3],
                1e-4,
            );
        }
    });
}

#[test]
fn linked_values_that_are_sampled_in_different_ways_are_refused() {
    let error = refusal(
        r#"{ "size": { "value": [1, 2], "link": "a", "draw": "even" }, "lifetime": { "value": [1, 2], "link": "a" } }"#,
    );
    assert!(error.contains("`a`") && error.contains("draw"), "{error}");
}

#[test]
fn even_sampling_holds_in_flight_and_over_a_burst_that_takes_time() {
    let even = effect(
        r#"{ "emission": { "count": 100, "duration": 0.25 }, "lifetime": { "value": [1, 2], "draw": "even" },
             "size": { "value": [0, 100], "draw": "even" },
             "palette": { "gradient": [[0, [0, 0, 0]], [1, [1, 0, 0]]], "pick": { "value": [0, 1], "draw": "even" } } }"#,
    );
    on_both(|player| {
        let particles = player.run(&even, 0.5);
        assert_eq!(particles.len(), 100);
        for (p, n) in particles.iter().zip(1..) {
            assert_near(
                [p.lifetime - 1.0, p.size / 100.0, p.color[0]],
                [n as f32 / 100.0; 3],
                1e-4,
            );
        }
    });
}

#[test]
fn a_flickering_value_is_sampled_again_at_its_rate_and_each_particle_on_its_own_beat() {
    on_both(|player| {
        player.start(&burst(2000, r#""size": { "value": [0, 1], "flicker": 5 }"#));
        player.play(0.0);
        let first = player.particles();
        for share in [0.25, 0.5, 0.75, 1.0] {
            player.play(0.05);
            let now = player.particles();
            assert_uniform(now.iter().map(|p| p.size));
            let changed = first.iter().zip(&now).filter(|(a, b)| a.size != b.size);
            assert_share(changed.count(), 2000, share);
        }
    });
}

#[test]
fn colour_varies_in_brightness_or_by_channel_or_comes_from_a_palette() {
    let mut image = Image::new([2, 2], Color::BLACK).unwrap();
    let swatches = [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0], [1.0; 4]];
    image.pixels_mut().copy_from_slice(&swatches);
    let mut from_image =
        burst(4000, r#""color": [2, 2, 2, 1], "palette": { "image": "four.png" }"#);
    from_image.assets.insert("four.png", image.to_png());
    on_both(|player| {
        let dimmed = born(player, 2000, r#""color": [[0, 0, 0], [1, 0.5, 0.25]]"#);
        assert_uniform(dimmed.iter().map(|p| p.color[0]));
        assert!(dimmed.iter().map(|p| p.color).all(|[r, g, b, _]| r == 2.0 * g && r == 4.0 * b));

        let hues = born(
            player,
            4000,
            r#""color": { "value": [[0, 0, 0, 0], [1, 1, 1, 1]], "draw": "channels" }"#,
        );
        (0..4).for_each(|channel| assert_uniform(hues.iter().map(|p| p.color[channel])));
        assert_share(
            hues.iter().filter(|p| p.color.iter().all(|&c| c < 0.5)).count(),
            4000,
            1.0 / 16.0,
        );

        let ramp = born(
            player,
            2000,
            r#""palette": { "gradient": [[0, [1, 0, 0]], [1, [0, 0, 1]]], "pick": [0, 0.5] }"#,
        );
        assert_uniform(ramp.iter().map(|p| p.color[2] * 2.0));
        ramp.iter().for_each(|p| assert_near([p.color[0] + p.color[2]], [1.0], 1e-5));

        let picked = born_as(player, &from_image, [0.0; 3]);
        for [r, g, b, a] in swatches {
            let is_it = |color: [f32; 4]| color == [2.0 * r, 2.0 * g, 2.0 * b, a];
            assert_share(picked.iter().filter(|p| is_it(p.color)).count(), 4000, 0.25);
        }
    });
}

#[test]
fn growth_adds_the_area_under_its_curve_and_stops_at_nothing() {
    on_both(|player| {
        for (growth, seconds, expected) in [
            ("0.5", 0.5, 1.25),
            ("-4", 0.5, 0.0),
            (r#"{ "value": 2, "over_life": [[0, 0], [1, 1]] }"#, 1.0, 1.5),
            (r#"{ "value": 2, "over_life": [[0.25, 1], [0.5, 3]] }"#, 1.5, 7.0),
            (r#"{ "value": 2, "over_life": [[0, 1, "step"], [0.25, 0]] }"#, 1.0, 2.0),
            // Twice the integral of 3t² - 2t³ up to a half, times a life of 2 s.
            (r#"{ "value": 2, "over_life": [[0, 0, "smooth"], [1, 1, "smooth"]] }"#, 1.0, 1.375),
        ] {
            let growing = effect(&format!(
                r#"{{ "emission": {{ "count": 1 }}, "lifetime": 2, "size": 1, "growth": {growth} }}"#
            ));
            assert_near([player.run(&growing, seconds)[0].size], [expected], 1e-4);
        }
    });
}
