//! Bands behind particles. A metre is a pixel.

use glam::Vec2;
use motes::View;

use crate::support::pictures::*;
use crate::support::*;

fn view() -> View {
    flat_view([128, 128])
}

/// Ten wide, from x = -40 at 60 m/s, for two seconds.
fn comet(trail: &str, look: &str) -> String {
    format!(
        r#"{{ "emission": {{ "count": 1 }}, "lifetime": 2, "position": [-40, 0, 0], "launch": {{ "velocity": [60, 0, 0] }},
        "material": {{ "mask": "rectangle" }}, {look}, "trail": {{ {trail} }} }}"#
    )
}

fn headless(trail: &str) -> String {
    comet(&format!(r#""head": false, {trail}"#), r#""size": 10"#)
}

#[test]
fn a_trail_reaches_back_by_its_length_and_ends_with_its_particle() {
    in_studio(|studio| {
        for segments in [1, 7, 256] {
            let emitter = headless(&format!(r#""length": 0.5, "segments": {segments}"#));
            assert_eq!(studio.shoot(&emitter, 0.0, &view()).area(), 0.0);
            assert_near(studio.after(0.2, &view()).rectangle(), [-34.0, 0.0, 12.0, 10.0], 0.1);
            assert_near(studio.after(0.8, &view()).rectangle(), [5.0, 0.0, 30.0, 10.0], 0.1);
            assert_near(studio.after(0.35, &view()).rectangle(), [26.0, 0.0, 30.0, 10.0], 0.1);
            assert_eq!(studio.after(0.65, &flat_view([200, 20])).area(), 0.0);
        }
        let with_head = studio.shoot(&comet("", r#""size": 10"#), 1.0, &view());
        assert_near(with_head.rectangle(), [7.5, 0.0, 35.0, 10.0], 0.1);

        // Half way along, a parabola is at 45 and its chord at 50.
        for (segments, y) in [(1, 50.0), (2, 45.0), (16, 45.0)] {
            let trail = format!(r#""segments": {segments}"#);
            let look = r#""size": 4, "forces": [{ "type": "acceleration", "value": [0, 160, 0] }]"#;
            let shot = studio.shoot(&comet(&trail, look), 1.0, &view());
            assert_near(shot.at([5.0, y, 0.0]), WHITE, 0.3);
            assert_near(shot.at([5.0, 95.0 - y + 2.0 * (47.5 - y), 0.0]), BLACK, 0.01);
        }
    });
}

#[test]
fn a_trail_has_the_look_of_the_present_or_of_the_past() {
    let look = r#""size": { "value": 40, "over_life": [[0, 0], [1, 1]] },
        "color": { "over_life": [[0, [0, 1, 1, 0]], [1, [1, 1, 1, 1]]] }"#;
    // At x = -2.5 the particle had 0.3125 of its life behind it, and now it has half.
    let (now, then) = (0.5, 0.3125);
    let cases = [
        (r#""history": {}"#, [now, now, now]),
        (r#""history": { "size": true }"#, [then, now, now]),
        (r#""history": { "color": true }"#, [now, then, now]),
        (r#""history": { "alpha": true }"#, [now, now, then]),
        (r#""width": [[0, 1], [1, 0]]"#, [now * 0.25, now, now]),
        (r#""color": [[0, [1, 1, 1, 1]], [1, [1, 1, 1, 0]]]"#, [now, now, now * 0.25]),
    ];
    in_studio(|studio| {
        for (trail, expected) in cases {
            let shot = studio.shoot(&comet(trail, look), 1.0, &view());
            let [red, _, alpha] = shot.at([-2.5, 0.5, 0.0]);
            let width: f32 =
                shot.lit().filter(|(at, _)| at.x == -2.5).map(|(_, a)| a / alpha).sum();
            assert_near([width / 40.0, red / alpha, alpha], expected, 0.006);
        }
        // The texture's right side is at the head, and its top to the left of the way.
        for (repeats, u) in [(1, 0.25), (3, 0.75), (-1, 0.75)] {
            let trail = format!(r#""repeats": {repeats}, "material": {{ "texture": "ramp" }}"#);
            let shot = studio.shoot(&headless(&trail), 1.0, &view());
            assert_near(shot.at([-2.5, 2.5, 0.0]), [u, 0.25, 1.0], 0.01);
        }
    });
}

#[test]
fn a_trail_stays_in_the_world_or_goes_with_the_emitter() {
    // The particle goes right at 60 m/s while the emitter rises at 60 m/s. Then the trail's end.
    let cases = [
        ("local", "", [-10.0, 60.0]),
        ("local", r#""space": "world""#, [-10.0, 30.0]),
        ("world", "", [-10.0, 0.0]),
        ("world", r#""space": "local""#, [-10.0, 30.0]),
    ];
    in_studio(|studio| {
        for (space, trail, end) in cases {
            println!("{space}, {trail}");
            let emitter = comet(trail, &format!(r#""size": 6, "space": "{space}""#));
            let instance = studio.start(&effect(&emitter), [0.0; 3]);
            for frame in 1..=60 {
                studio.player.scene().move_to(instance, [0.0, frame as f32, 0.0]).unwrap();
                studio.player.play(STEP);
            }
            let head = position(&studio.player.particles()[0]).truncate();
            let shot = studio.after(0.0, &flat_view([160, 160]));
            let along = |share: f32| shot.at(head.lerp(end.into(), share).extend(0.0));
            [0.2, 0.5, 0.93].into_iter().for_each(|share| assert_near(along(share), WHITE, 0.01));
            assert_near(along(1.07), BLACK, 0.01);
        }
    });
}

#[test]
fn a_trail_is_no_particle_and_survives_seeking_restoring_and_replacing() {
    in_studio(|studio| {
        let instance = studio.start(&effect(&headless(r#""length": 0.5"#)), [0.0; 3]);
        let played = studio.after(1.0, &view()).image;
        studio.player.scene().request_census();
        assert_eq!(studio.player.particles().len(), 1);
        let counted = studio.player.scene().census().unwrap().of(instance).unwrap();
        assert_eq!((counted.alive, counted.lost), (1, 0));

        let snapshot = studio.player.scene().snapshot();
        studio.player.play(0.5);
        studio.player.scene().seek(instance, 1.0).unwrap();
        assert_eq!(studio.after(0.0, &view()).image, played);
        studio.player.play(0.3);
        studio.player.scene().restore(&snapshot).unwrap();
        assert_eq!(studio.after(0.0, &view()).image, played);

        let mut replace = |emitter: String| {
            studio.player.scene().replace(studio.playing.unwrap(), &effect(&emitter)).unwrap();
            studio.after(0.1, &view())
        };
        let shot = replace(headless(r#""length": 0.5, "width": [[0, 0.4], [1, 0.4]]"#));
        assert_near(shot.rectangle(), [11.0, 0.0, 30.0, 4.0], 0.15);
        // With other points, it grows anew from the head.
        let shot = replace(headless(r#""length": 0.2, "segments": 3"#));
        assert!(shot.lit().all(|(at, _)| at.y.abs() < 5.0 && (20.0..32.0).contains(&at.x)));
        assert_near(studio.after(0.3, &view()).rectangle(), [44.0, 0.0, 12.0, 10.0], 0.1);
    });
}

#[test]
fn with_fast_slot_reuse_no_segment_joins_unrelated_particles() {
    let sparks = |emission: &str, lifetime: &str| {
        format!(
            r#"{{ "name": "source", "emission": {{ "count": 2 }}, "lifetime": 5, "size": 0 }},
            {{ "emission": {{ {emission} }}, "lifetime": {lifetime}, "size": 2, "shape": {{ "type": "box", "size": [90, 90, 0] }},
            "launch": {{ "spread": 180, "fan": [0, 0, 1], "speed": 70 }}, "material": {{ "mask": "rectangle" }},
            "trail": {{ "length": 0.3, "segments": 6, "head": false }} }}"#
        )
    };
    let cases = [
        sparks(r#""rate": 170"#, "[0.02, 0.2]"),
        sparks(r#""rate": 90, "max_count": 11"#, "1"),
        sparks(r#""on": "life", "of": "source", "rate": 31"#, "[0.05, 0.4]"),
        sparks(r#""on": "life", "of": "source", "rate": 19, "max_count": 3"#, "1"),
    ];
    in_studio(|studio| {
        for emitters in &cases {
            studio.shoot(emitters, 0.0, &view());
            for _ in 0..12 {
                let shot = studio.after(0.11, &flat_view([160, 160]));
                let particles = studio.player.particles();
                let ways =
                    particles.iter().filter(|particle| particle.size > 0.0).map(|particle| {
                        (
                            position(particle).truncate(),
                            -velocity(particle).truncate() * particle.age.min(0.3),
                        )
                    });
                let ways: Vec<(Vec2, Vec2)> = ways.collect();
                for (at, _) in shot.lit() {
                    let is_on = |&(head, back): &(Vec2, Vec2)| {
                        let share = (at - head).dot(back) / back.length_squared().max(1e-9);
                        at.distance(head + back * share.clamp(0.0, 1.0)) < 1.6
                    };
                    assert!(ways.iter().any(is_on), "{at} is on no particle's way");
                }
                for (head, back) in ways.iter().filter(|(_, back)| back.length() > 4.0) {
                    for share in [0.25, 0.5, 0.75] {
                        assert!(shot.at((head + back * share).extend(0.0))[2] > 0.5);
                    }
                }
            }
        }
    });
}

/// The width of a white band in a column of pixels.
fn width_at(shot: &Shot, x: f32) -> f32 {
    shot.lit().filter(|(at, _)| at.x == x).map(|(_, blue)| blue).sum()
}

#[test]
fn curves_have_their_keys_wherever_the_points_are() {
    // Each is 1 at a third of the way from the head, and falls to 0 at both ends.
    let (number, color) = (
        "[[0, 0], [0.33333, 1], [1, 0]]",
        "[[0, [0, 1, 1, 1]], [0.33333, [1, 1, 1, 1]], [1, [0, 1, 1, 1]]]",
    );
    let tent = |share: f32| (3.0 * share).min(1.5 - 1.5 * share);
    let along = format!(
        r#""head": false, "length": 1, "segments": 2, "width": {number}, "color": {color}"#
    );
    let remembered = r#""head": false, "length": 1.5, "segments": 2, "history": { "size": true, "color": true }"#;
    let over_life = format!(
        r#""size": {{ "value": 30, "over_life": {number} }}, "color": {{ "over_life": {color} }}"#
    );
    in_studio(|studio| {
        for time in [1.1, 1.3, 1.45] {
            let head = 60.0 * time as f32 - 40.0;
            let own = studio.shoot(&comet(&along, r#""size": 30"#), time, &view());
            let past = studio.shoot(&comet(remembered, &over_life), time, &view());
            for x in [-9.5, -0.5, 5.5, 15.5, 20.5].into_iter().filter(|x| head - x < 55.0) {
                for (shot, share) in [(&own, (head - x) / 60.0), (&past, (x + 40.0) / 120.0)] {
                    let seen = [width_at(shot, x) / 30.0, shot.at([x, 0.5, 0.0])[0]];
                    assert_near(seen, [tent(share); 2], 0.004);
                }
            }
        }
    });
}

#[test]
fn the_ends_of_a_trail_move_smoothly_across_the_pixels() {
    in_studio(|studio| {
        for segments in [1, 8, 30] {
            studio.shoot(&headless(&format!(r#""segments": {segments}"#)), 0.98, &view());
            for frame in 1..=14 {
                let shot = studio.after(0.002, &view());
                let head = 18.8 + 0.12 * frame as f32;
                for x in [-11.5, -10.5, -9.5, 18.5, 19.5, 20.5] {
                    let expected = (head - x).min(x - head + 30.0) + 0.5;
                    assert_near([width_at(&shot, x) / 10.0], [expected.clamp(0.0, 1.0)], 0.02);
                }
            }
        }
    });
}

#[test]
fn a_taper_is_opaque_and_fades_only_where_it_is_thinner_than_a_pixel() {
    in_studio(|studio| {
        for width in ["[[0, 1], [1, 0]]", "[[0, 1], [0.5, 0.5], [1, 0]]"] {
            let trail = format!(r#""length": 1, "segments": 2, "width": {width}"#);
            let shot = studio.shoot(&headless(&trail), 1.0, &view());
            for x in [-39.5, -37.5, -25.5, -15.5, 10.5] {
                let expected = (x + 40.0) / 6.0;
                assert_near([width_at(&shot, x)], [expected], 0.02);
                assert!(expected < 2.0 || shot.at([x, 0.5, 0.0])[2] > 0.999);
            }
        }
    });
}

#[test]
fn a_trail_keeps_its_length_across_a_wrap_and_never_crosses_the_box() {
    in_studio(|studio| {
        // The second goes further than half the box from one point to the next.
        for (length, segments) in [(0.2, 2), (0.2, 16), (1.0, 1)] {
            let trail = format!(r#""head": false, "length": {length}, "segments": {segments}"#);
            let look = r#""size": 4, "colliders": [{ "type": "loop", "size": [100, 0, 0] }]"#;
            studio.shoot(&comet(&trail, look), 1.4, &view());
            for _ in 0..9 {
                let shot = studio.after(0.047, &flat_view([256, 16]));
                assert_near([shot.area() / 4.0], [60.0 * length], 1.1);
                assert!(length == 1.0 || shot.lit().all(|(at, _)| at.x.abs() > 25.0));
            }
        }
    });
}

#[test]
fn a_trail_is_broken_by_each_teleport_that_parts_it_from_its_particle() {
    in_studio(|studio| {
        for (space, of_trail) in [("local", "world"), ("world", "local"), ("local", "local")] {
            let trail =
                format!(r#""head": false, "length": 1.5, "segments": 30, "space": "{of_trail}""#);
            let emitter = comet(&trail, &format!(r#""size": 4, "space": "{space}""#));
            let instance = studio.start(&effect(&emitter), [0.0; 3]);
            studio.player.play(0.01);
            for y in [20.0, 40.0] {
                studio.player.play(0.41);
                studio.player.scene().teleport(instance, [0.0, y, 0.0]).unwrap();
                for seconds in [0.0, 0.004, 0.02] {
                    let shot = studio.after(seconds, &view());
                    assert!(shot.lit().all(|(at, _)| (at.y + 10.0).rem_euclid(20.0) - 10.0 < 2.0));
                }
            }
            // Each break costs one segment of 3 m.
            let lost = if space == of_trail { 0.0 } else { 6.0 };
            assert_near([studio.after(0.322, &view()).area() / 4.0], [72.0 - lost], 0.1);
        }
    });
}

#[test]
fn a_fast_orbit_gets_the_points_that_keep_it_round() {
    let orbit = one(r#""position": [50, 0, 0], "size": 4, "material": { "mask": "rectangle" },
        "forces": [{ "type": "attract", "axis": [0, 0, 1], "orbit": 600 }], "trail": { "head": false }"#);
    in_studio(|studio| {
        let shot = studio.shoot(&orbit, 0.7, &view());
        assert!(shot.area() > 1000.0 && shot.lit().all(|(at, _)| (at.length() - 50.0).abs() < 2.8));
    });
}
