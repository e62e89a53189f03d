//! Bands through an emitter's particles. A metre is a pixel.

use glam::Vec3;
use motes::View;

use crate::support::pictures::*;
use crate::support::*;

fn view() -> View {
    flat_view([128, 128])
}

/// Eight wide, from x = -50 at 60 m/s.
fn jet(emission: &str, ribbon: &str, material: &str) -> String {
    format!(
        r#"{{ "emission": {{ {emission} }}, "lifetime": 3, "size": 8, "position": [-50, 0, 0],
        "launch": {{ "velocity": [60, 0, 0] }}, "ribbon": {{ {ribbon} }}, "material": {{ {material} }} }}"#
    )
}

const SOLID: &str = r#""mask": "rectangle""#;

/// Where each lit stretch of a row begins and ends.
fn runs(shot: &Shot, y: f32) -> Vec<[i32; 2]> {
    let mut runs: Vec<[i32; 2]> = Vec::new();
    for x in shot.lit().filter(|(at, _)| at.y == y + 0.5).map(|(at, _)| at.x.floor() as i32) {
        match runs.last_mut() {
            Some([_, end]) if *end == x => *end += 1,
            _ => runs.push([x, x + 1]),
        }
    }
    runs
}

#[test]
fn a_ribbon_is_broken_between_pulses_and_tied_to_its_origin_while_it_emits() {
    // Births at 0, 0.1 and 0.2 s of every half second.
    let pulses = r#""rate": 10, "duration": 0.25, "period": 0.5"#;
    in_studio(|studio| {
        let shot = studio.shoot(&jet(pulses, "", SOLID), 1.15, &view());
        // The newest segment is half grown.
        assert_eq!(runs(&shot, 0.0), [[-44, -41], [-23, -11], [7, 19]]);
        let shot = studio.shoot(&jet(pulses, r#""to_origin": true"#, SOLID), 1.15, &view());
        assert_eq!(runs(&shot, 0.0), [[-50, -41], [-23, -11], [7, 19]]);
        assert_eq!(runs(&studio.after(0.25, &view()), 0.0), [[-38, -26], [-8, 4], [22, 34]]);
    });
}

#[test]
fn a_ribbon_is_broken_by_a_stop_and_by_a_teleport_but_not_by_a_seek() {
    let emitter = effect(&jet(r#""rate": 10"#, r#""to_origin": true"#, SOLID));
    in_studio(|studio| {
        let instance = studio.start(&emitter, [0.0; 3]);
        studio.player.play(0.35);
        studio.player.scene().stop(instance).unwrap();
        assert_eq!(runs(&studio.after(0.25, &view()), 0.0), [[-32, -14]]);
        studio.player.scene().start(instance).unwrap();
        assert_eq!(runs(&studio.after(0.25, &view()), 0.0), [[-50, -35], [-17, 1]]);

        studio.player.scene().teleport(instance, [0.0, 30.0, 0.0]).unwrap();
        let shot = studio.after(0.3, &view());
        assert_eq!(runs(&shot, 0.0), [[-29, -17], [1, 19]]);
        assert_eq!((runs(&shot, 15.0), runs(&shot, 30.0)), (vec![], vec![[-50, -35]]));

        studio.player.scene().seek(instance, 1.25).unwrap();
        assert_eq!(runs(&studio.after(0.0, &view()), 30.0), [[-50, 25]]);
    });
}

#[test]
fn each_parent_has_a_ribbon_of_its_own() {
    let family = |emission: &str, ribbon: &str| {
        format!(
            r#"{{ "name": "parent", "emission": {{ "count": 3 }}, "lifetime": 1.5, "size": 0, "launch": {{ "velocity": [60, 0, 0] }},
              "offset": {{ "value": [-50, {{ "value": [-60, 30], "draw": "even" }}, 0] }} }},
            {{ "emission": {{ "on": "life", "of": "parent", {emission} }}, "lifetime": 0.6, "size": 8,
              "ribbon": {{ {ribbon} }}, "material": {{ {SOLID} }} }}"#
        )
    };
    let cases = [
        (r#""rate": 10"#, "", vec![[-11, 13]]),
        (r#""rate": 10"#, r#""to_origin": true"#, vec![[-11, 19]]),
        (r#""rate": 10, "duration": 0.15, "period": 0.3"#, "", vec![[-11, -8], [4, 10]]),
    ];
    in_studio(|studio| {
        for (emission, ribbon, expected) in &cases {
            let shot = studio.shoot(&family(emission, ribbon), 1.15, &view());
            for y in [-30.0, 0.0, 30.0] {
                assert_eq!(&runs(&shot, y), expected);
            }
            let length: i32 = expected.iter().map(|[start, end]| end - start).sum();
            assert_near([shot.area()], [3.0 * 8.0 * length as f32], 1.0);
        }
        // It outlives its parent, whose last child was born at 1.4 s.
        let shot = studio.shoot(&family(r#""rate": 10"#, r#""to_origin": true"#), 1.65, &view());
        assert_eq!(runs(&shot, 0.0), [[19, 34]]);
    });
}

#[test]
fn a_texture_is_laid_along_a_ribbon_as_its_mapping_says() {
    // The oldest particle is at x = 40, and each next one 30 to the left. U at four places between.
    let places = [32.5, 17.5, 2.5, -12.5];
    let cases = [
        ("", [0.125, 0.375, 0.625, 0.875]),
        (r#""repeats": -1"#, [0.875, 0.625, 0.375, 0.125]),
        (r#""repeats": 2"#, [0.25, 0.75, 0.75, 0.25]),
        (r#""repeats": -2"#, [0.75, 0.25, 0.25, 0.75]),
        (r#""repeats": 2, "mirror": false"#, [0.25, 0.75, 0.25, 0.75]),
        (r#""repeats": -2, "mirror": false"#, [0.75, 0.25, 0.75, 0.25]),
        (r#""mapping": "per_particle""#, [0.25, 0.75, 0.75, 0.25]),
        (r#""mapping": "per_particle", "mirror": false"#, [0.25, 0.75, 0.25, 0.75]),
        (r#""mapping": "per_particle", "repeats": 0.5"#, [0.125, 0.375, 0.625, 0.875]),
    ];
    in_studio(|studio| {
        for (ribbon, expected) in cases {
            let shot =
                studio.shoot(&jet(r#""rate": 2"#, ribbon, r#""texture": "ramp""#), 1.5, &view());
            assert_near(places.map(|x| shot.at([x, 0.5, 0.0])[0]), expected, 0.01);
        }
    });
}

/// A ribbon at half alpha with a particle at each of these points.
fn through(studio: &mut Studio, points: &[Vec3], settings: &str) {
    let emitter = format!(
        r#"{{ "emission": {{ "rate": 60 }}, "lifetime": 9, "color": [1, 1, 1, 0.5], "ribbon": {{}},
        "material": {{ {SOLID} }}, {settings} }}"#
    );
    let instance = studio.start(&effect(&emitter), points[0].to_array());
    studio.player.play(0.0);
    for point in &points[1..] {
        studio.player.scene().move_to(instance, point.to_array()).unwrap();
        studio.player.play(STEP);
    }
    studio.player.scene().stop(instance).unwrap();
    studio.player.play(STEP);
}

fn distance_to(points: &[Vec3], at: Vec3) -> f32 {
    let to_segment = |ends: &[Vec3]| {
        let way = ends[1] - ends[0];
        let share = (at - ends[0]).dot(way) / way.length_squared().max(1e-9);
        at.distance(ends[0] + way * share.clamp(0.0, 1.0))
    };
    points.windows(2).map(to_segment).fold(f32::MAX, f32::min)
}

#[test]
fn sharp_turns_keep_the_width_and_leave_no_gaps_or_spikes() {
    let paths: [&[[f32; 2]]; 5] = [
        &[[-50., -30.], [0., -30.], [0., 20.], [50., 20.]],
        &[[-50., -40.], [-30., 40.], [-10., -40.], [10., 40.], [30., -40.]],
        &[[-50., 0.], [40., 0.], [-20., 0.]],
        &[[-50., -20.], [0., -20.], [0., -20.], [0., -20.], [30., 30.]],
        &[[-50., -40.], [30., -40.], [30., -38.], [30., 40.]],
    ];
    in_studio(|studio| {
        for (index, path) in paths.iter().enumerate() {
            let points: Vec<_> = path.iter().map(|&[x, y]| Vec3::new(x, y, 0.0)).collect();
            through(studio, &points, r#""size": 10"#);
            let shot = studio.after(0.0, &view());
            assert!(shot.lit().all(|(at, _)| distance_to(&points, at.extend(0.0)) < 7.9));
            for (ends, step) in points
                .windows(2)
                .filter(|ends| ends[0] != ends[1])
                .flat_map(|ends| (2..19).map(move |i| (ends, i)))
            {
                let (at, side) = (
                    ends[0].lerp(ends[1], step as f32 / 20.0),
                    (ends[1] - ends[0]).normalize_or_zero().cross(Vec3::Z),
                );
                for across in [-3.5, 0.0, 3.5] {
                    assert!(
                        shot.at(at + side * across)[2] > 0.45,
                        "path {index} has a gap at {at}"
                    );
                }
            }
        }
    });
}

#[test]
fn joins_have_no_pinholes() {
    let road = r#"{ "emission": { "rate": 300 }, "lifetime": 2, "size": 2, "position": [-3, -1, 0],
        "launch": { "velocity": [6, 0, 2] }, "forces": [{ "type": "acceleration", "value": [0, 0, -4] }],
        "sprite": { "facing": "flat" }, "material": { "mask": "rectangle" }, "color": [1, 1, 1, 0.5], "ribbon": {} }"#;
    let view = View::look_at([0.0, 0.5, 6.0], [0.0; 3], 60.0, [500, 500]);
    in_studio(|studio| {
        let image = studio.shoot(road, 1.0, &view).image;
        let is_solid = |(x, y)| (pixel(&image, x, y)[2] - 0.5).abs() < 0.01;
        let inside = (1..499).flat_map(|y| (1..499).map(move |x| (x, y))).filter(|&(x, y)| {
            [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].into_iter().all(is_solid)
        });
        let (solid, holes): (Vec<_>, Vec<_>) = inside.partition(|&at| is_solid(at));
        assert!(solid.len() > 5000 && holes.is_empty(), "{holes:?}");
    });
}

#[test]
fn a_ribbon_that_reaches_behind_the_camera_keeps_its_edges() {
    // Like a road, two wide and one below the eye: its edges are the picture's diagonals.
    let view = View::look_at([0.0; 3], [0.0, 0.0, -1.0], 90.0, [128, 128]);
    in_studio(|studio| {
        for depths in [[-8.0, -3.0, 5.0, 9.0], [9.0, 0.0, -2.0, -8.0]] {
            for facing in ["camera", "flat"] {
                let points = depths.map(|z| Vec3::new(0.0, -1.0, z));
                through(
                    studio,
                    &points,
                    &format!(r#""size": 2, "sprite": {{ "facing": "{facing}" }}"#),
                );
                let shot = studio.after(0.0, &view);
                assert!(
                    shot.lit()
                        .all(|(at, alpha)| at.y < -8.0 && at.x.abs() < 1.5 - at.y && alpha < 0.51)
                );
                assert_near([shot.area() / (0.5 * (64.0 * 64.0 - 8.0 * 8.0))], [1.0], 0.015);
            }
        }
    });
}

#[test]
fn a_ribbon_lies_as_its_facing_says() {
    // From above at 60° to the ground, the cosine of which shortens what stands.
    let mut view = view();
    let tilt = glam::Mat4::from_translation(Vec3::Z * -100.0)
        * glam::Mat4::from_rotation_x(60f32.to_radians());
    view.view = tilt.to_cols_array().into();
    let cases = [
        (r#""sprite": {}"#, 20.0),
        (r#""sprite": { "facing": "upright" }"#, 10.0),
        (r#""sprite": { "facing": "flat" }"#, 17.32),
        (r#""sprite": { "facing": "free" }, "orientation": { "angles": [-60, 0, 0] }"#, 20.0),
        (r#""sprite": { "min_pixels": 30 }"#, 30.0),
    ];
    in_studio(|studio| {
        for (settings, height) in cases {
            let points = [-30.0, 0.0, 30.0].map(|x| Vec3::X * x);
            through(studio, &points, &format!(r#""size": 20, {settings}"#));
            assert_near(studio.after(0.0, &view).rectangle(), [0.0, 0.0, 60.0, height], 0.15);
        }
    });
}

#[test]
fn a_fine_ring_keeps_its_shape_though_its_segments_are_drawn_in_runs() {
    let ring = r#"{ "emission": { "count": 400 }, "size": 4, "ribbon": {}, "material": { "mask": "rectangle" },
        "orientation": { "angles": [0, 0, { "value": [0, 360], "draw": "even" }] }, "offset": { "value": [50, 0, 0] } }"#;
    in_studio(|studio| {
        let shot = studio.shoot(ring, 0.1, &view());
        let area = std::f32::consts::TAU * 50.0 * 4.0 * 399.0 / 400.0;
        assert!((shot.area() / area - 1.0).abs() < 0.01, "{}", shot.area());
        // Half its width, half a pixel of anti-aliasing, and the quarter that an edge may move.
        assert!(shot.lit().all(|(at, _)| (at.length() - 50.0).abs() < 2.75));
    });
}

#[test]
fn a_ribbon_grows_and_shrinks_between_births_and_deaths() {
    // Its ends stay one interval, or 15 m, from where particles are born and where they die.
    let cases = [
        (r#""rate": 4"#, "", [-35.0, 25.0]),
        (r#""rate": 4"#, r#""to_origin": true"#, [-50.0, 25.0]),
        // Steps run ahead, which takes another metre.
        (r#""rate": 4, "max_count": 4"#, r#""to_origin": true"#, [-50.0, -6.0]),
    ];
    in_studio(|studio| {
        for (emission, ribbon, [head, tail]) in cases {
            let emitter = jet(emission, ribbon, SOLID).replace(r#"time": 3"#, r#"time": 1.5"#);
            studio.shoot(&emitter, 2.0, &view());
            for _ in 0..6 {
                let [x, _, length, _] = studio.after(0.047, &view()).rectangle();
                assert_near([x - length / 2.0, x + length / 2.0], [head, tail], 0.6);
            }
        }
    });
}

#[test]
fn a_texture_goes_with_its_particles_however_many_there_have_been() {
    let material = r#""material": { "texture": "ramp" }"#;
    let ribbon = r#""ribbon": { "mapping": "per_particle", "repeats": 0.3, "to_origin": true }"#;
    let flight = r#""size": 64, "position": [-50, 0, 0], "launch": { "velocity": [600, 0, 0] }"#;
    let top_level = format!(
        r#"{{ "emission": {{ "rate": 50 }}, "lifetime": 0.17, {flight}, {ribbon}, {material} }}"#
    );
    let child = top_level
        .replace(r#""rate""#, r#""on": "life", "of": "parent", "rate""#)
        .replace("-50", "0");
    let family = format!(
        r#"{{ "name": "parent", "emission": {{ "count": 1 }}, "lifetime": 99, "size": 0, "position": [-50, 0, 0] }}, {child}"#
    );
    in_studio(|studio| {
        // Those cross the 4,096th particle, and the end of the parent's slots.
        for (emitters, time) in [(&top_level, 82.01), (&family, 0.51), (&family, 0.61)] {
            let instance = studio.start(&textured(emitters), [0.0; 3]);
            studio.player.scene().seek(instance, time).unwrap();
            let shot = studio.after(0.0, &view());
            for x in (-49..35).map(|x| f64::from(x) + 0.5) {
                let along = (time - (x + 50.0) / 600.0) * 50.0 * 0.3;
                let mirrored = 1.0 - (1.0 - along % 2.0).abs();
                assert_near([shot.at([x as f32, 0.5, 0.0])[0]], [mirrored as f32], 0.015);
            }
        }
    });
}

#[test]
fn a_texture_fans_out_evenly_round_a_bend() {
    // Seven segments of 45° each, between radii of 20 and 60.
    let ring = r#"{ "emission": { "count": 8 }, "size": 37, "ribbon": {}, "material": { "texture": "ramp" },
        "orientation": { "angles": [0, 0, { "value": [0, 360], "draw": "even" }] }, "offset": { "value": [40, 0, 0] } }"#;
    in_studio(|studio| {
        let shot = studio.shoot(ring, 0.1, &view());
        // Half way between the third and fourth points, and between the fifth and sixth.
        for (degrees, u) in [(157.5f32, 2.5 / 7.0), (247.5, 4.5 / 7.0)] {
            for radius in [22.0, 30.0, 37.0, 45.0, 52.0] {
                let at = glam::Vec2::from_angle(degrees.to_radians()) * radius;
                assert_near([shot.at(at.extend(0.0))[0]], [u], 0.006);
            }
        }
    });
}

#[test]
fn a_ribbon_does_not_cross_the_box_that_its_particles_wrap_in() {
    let wrapping = jet(r#""rate": 10"#, "", SOLID)
        .replace(
            r#""lifetime": 3"#,
            r#""lifetime": 1.2, "colliders": [{ "type": "loop", "size": [100, 0, 0] }]"#,
        )
        .replace("[-50, 0, 0]", "[10, 0, 0]");
    in_studio(|studio| {
        // It runs from 16 to 76, which is -24. The segment across the wrap lies on its newer side.
        assert_eq!(runs(&studio.shoot(&wrapping, 2.0, &view()), 0.0), [[-48, -24], [16, 52]]);
    });
}

#[test]
fn a_teleport_breaks_a_ribbon_only_if_part_of_it_stays_behind() {
    let local = jet(r#""rate": 10"#, r#""to_origin": true"#, SOLID).replacen(
        '{',
        r#"{ "space": "local","#,
        1,
    );
    let family = format!(
        r#"{{ "name": "parent", "space": "local", "emission": {{ "count": 1 }}, "lifetime": 9, "size": 0,
          "position": [-50, 0, 0], "launch": {{ "velocity": [60, 0, 0] }} }},
        {{ "emission": {{ "on": "life", "of": "parent", "rate": 10 }}, "lifetime": 9, "size": 8,
          "ribbon": {{ "to_origin": true }}, "material": {{ {SOLID} }} }}"#
    );
    in_studio(|studio| {
        for (emitters, expected) in
            [(&local, [vec![], vec![[-50, 10]]]), (&family, [vec![[-50, -20]], vec![[-14, 10]]])]
        {
            let instance = studio.start(&effect(emitters), [0.0; 3]);
            studio.player.play(0.55);
            studio.player.scene().teleport(instance, [0.0, 30.0, 0.0]).unwrap();
            let shot = studio.after(0.45, &view());
            assert_eq!([runs(&shot, 0.0), runs(&shot, 30.0)], expected);
            assert_eq!(runs(&shot, 15.0), [[0; 2]; 0]);
        }
    });
}

#[test]
fn a_ribbon_of_two_particles_is_drawn() {
    let emitter = jet(r#""rate": 2"#, "", SOLID).replace(r#"time": 3"#, r#"time": 0.9"#);
    in_studio(|studio| assert_eq!(runs(&studio.shoot(&emitter, 1.7, &view()), 0.0), [[-38, -8]]));
}
