//! A material's layers, its gradient, and subtraction. A metre is a pixel.

use motes::{Effect, View};

use crate::support::pictures::*;
use crate::support::*;

/// Textures of eight bits are good to this.
const CLOSE: f32 = 0.012;

/// The middle of a pixel, at U = 0.7 and V = 0.4 of the square.
const PROBE: [f32; 3] = [12.0, 6.0, 0.0];

fn view() -> View {
    flat_view([65, 65])
}

fn square(material: &str) -> String {
    one(&format!(r#""size": 60, "material": {{ "mask": "square", {material} }}"#))
}

/// `greys` goes from black at its left to white.
fn layered(emitters: &str) -> Effect {
    println!("{emitters}");
    let mut effect = textured(emitters);
    let grey = |x: u32| (x as f32 + 0.5) / 64.0;
    effect.assets.insert_image("greys", painted([64; 2], |x, _| [grey(x), grey(x), grey(x), 1.0]));
    effect.assets.insert_image("lean", storing([1.0, 0.25, 0.0, 1.0]));
    effect
}

/// What each list of layers shows at the probe, two seconds into a life of ten.
fn assert_layers(cases: &[(String, [f32; 3])]) {
    in_studio(|studio| {
        for (layers, expected) in cases {
            studio.start(&layered(&square(&format!(r#""layers": [{layers}]"#))), [0.0; 3]);
            assert_near(studio.after(2.0, &view()).at(PROBE), *expected, CLOSE);
        }
    });
}

#[test]
fn a_layer_is_read_where_its_mapping_says() {
    let (angle, radius) = (0.1f32.atan2(0.2) / std::f32::consts::TAU, 2.0 * 0.1f32.hypot(0.2));
    let cases = [
        ("", [0.7, 0.4]),
        (r#""tiling": [2, 0.5]"#, [0.4, 0.2]),
        (r#""tiling": [2, 3], "wrap": "mirror""#, [0.6, 0.8]),
        // At this size the last texel of a mip level is the mean of about three.
        (r#""tiling": [2, 3], "wrap": "clamp", "wrap_v": "repeat""#, [1.0 - 1.6 / 64.0, 0.2]),
        (r#""offset": [0.1, 0.5]"#, [0.6, 0.9]),
        (r#""offset": ["= life", 0]"#, [0.5, 0.4]),
        (r#""scroll": [0.1, -0.2]"#, [0.5, 0.8]),
        // The rate has risen evenly to 0.2.
        (r#""scroll": [{ "value": 1, "over_life": [[0, 0], [1, 1]] }, 0]"#, [0.5, 0.4]),
        (r#""rotation": 90"#, [0.6, 0.7]),
        (r#""polar": true"#, [angle, radius]),
    ];
    assert_layers(
        &cases.map(|(how, [u, v])| (format!(r#"{{ "texture": "ramp", {how} }}"#), [u, v, 1.0])),
    );
}

#[test]
fn each_usage_does_its_sum() {
    let greys = |how: &str| format!(r#"{{ "texture": "greys", "channel": "color", {how} }}"#);
    let after_ramp = |layer: String| format!(r#"{{ "texture": "ramp" }}, {layer}"#);
    let dissolve = |threshold: f32| {
        greys(&format!(
            r#""usage": "dissolve", "threshold": {threshold}, "edge": 0.5, "color": [2, 0, 0]"#
        ))
    };
    assert_layers(&[
        (greys(r#""color": [1, 0.5, 2]"#), [0.7, 0.35, 1.4]),
        (greys(r#""strength": 0.5"#), [0.85; 3]),
        (greys(r#""levels": [0.5, 1], "power": 2"#), [0.16; 3]),
        (greys(r#""levels": [1, 0]"#), [0.3; 3]),
        (after_ramp(greys(r#""usage": "mask""#)), [0.49, 0.28, 0.7]),
        (
            after_ramp(greys(r#""usage": "add", "color": [0, 1, 0], "strength": 2"#)),
            [0.7, 1.8, 1.0],
        ),
        (
            after_ramp(r#"{ "texture": "lean", "usage": "distort", "strength": 0.2 }"#.into()),
            [0.9, 0.3, 1.0],
        ),
        (dissolve(0.0), WHITE),
        // The front of the edge is at 0.6 × (1.5 + 1/64), and the glow is full half a level behind it.
        (dissolve(0.6), [1.0 + 2.0 * (0.909 - 0.7) / 0.5, 1.0, 1.0]),
        (dissolve(0.85), BLACK),
    ]);
}

#[test]
fn channels_are_read_as_stored_even_where_alpha_is_0() {
    let packed = |how: &str| format!(r#"{{ "texture": "fixtures/images/packed.png", {how} }}"#);
    let clear = |channel: &str| packed(&format!(r#""offset": [0.5, 0], "channel": "{channel}""#));
    assert_layers(&[
        (clear("red"), [0.2; 3]),
        (clear("green"), [0.4; 3]),
        (clear("blue"), [0.8; 3]),
        (clear("data"), [0.2, 0.4, 0.8]),
        (clear("color"), BLACK),
        (packed(r#""channel": "alpha""#), [0.6; 3]),
    ]);
}

#[test]
fn a_random_offset_differs_between_particles() {
    let row = r#"{ "emission": { "count": 4 }, "size": 12, "offset": { "value": [{ "value": [-24, 24], "draw": "even" }, 0, 0] },
        "material": { "mask": "square", "layers": [{ "texture": "ramp", "tiling": [0, 0], "offset": [[0, 1], -0.5] }] } }"#;
    in_studio(|studio| {
        let shot = studio.shoot(row, 0.0, &view());
        let mut reds =
            Vec::from_iter(studio.player.particles().iter().map(|it| shot.at(it.position)[0]));
        reds.sort_by(f32::total_cmp);
        assert!(
            reds.windows(2).all(|pair| pair[0] < pair[1]) && reds[3] - reds[0] > 0.2,
            "{reds:?}"
        );
    });
}

#[test]
fn a_finely_tiled_texture_is_its_mean() {
    let custom = r#""size": 60, "material": { "mask": "square", "texture": "quarters", "wrap": true },
        "custom": { "code": "fn fragment(p: Pixel) -> vec4f { return sample(p, fract(p.uv * 97.0)); }" }"#;
    in_studio(|studio| {
        for emitter in
            [square(r#""layers": [{ "texture": "quarters", "tiling": [97, 97] }]"#), one(custom)]
        {
            let shot = studio.shoot(&emitter, 0.0, &view());
            (-9..9).for_each(|x| assert_near(shot.at([x as f32, 3.0, 0.0]), [0.5; 3], CLOSE));
        }
    });
}

#[test]
fn fresnel_is_one_less_the_cosine() {
    let material = r#""material": { "layers": [{ "source": "fresnel" }] }"#;
    let ball = one(&format!(
        r#""size": 60, "mesh": {{ "shape": {{ "type": "sphere", "segments": 96 }} }}, {material}"#
    ));
    in_studio(|studio| {
        for emitter in [&ball, &square(r#""layers": [{ "source": "fresnel" }]"#)] {
            let shot = studio.shoot(emitter, 0.0, &view());
            assert_near(
                [0.0, 18.0, 24.0].map(|x| shot.at([x, 0.0, 0.0])[0]),
                [0.0, 0.2, 0.4],
                0.005,
            );
        }
    });
}

#[test]
fn contact_falls_off_with_the_distance_to_the_scene() {
    let effect = layered(&square(r#""layers": [{ "source": "contact", "edge": 10 }]"#));
    in_studio(|studio| {
        let levels =
            [-1.0, -6.0, -11.0].map(|z| studio.before_wall(&effect, z, &view()).at(PROBE)[0]);
        assert_near(levels, [0.9, 0.4, 0.0], 0.005);
    });
}

#[test]
fn a_gradient_turns_brightness_into_colour() {
    let material = r#""texture": "greys", "gradient": [[0.5, [1, 0, 0, 1]], [1, [0, 0, 4, 0.5]]]"#;
    in_studio(|studio| {
        studio.start(&layered(&square(material)), [0.0; 3]);
        let shot = studio.after(0.0, &view());
        assert_near(shot.at([-12.0, 0.0, 0.0]), RED, 0.005);
        assert_near(shot.at(PROBE), [0.6 * 0.8, 0.0, 1.6 * 0.8], 0.03);
    });
}

#[test]
fn subtraction_stops_at_black() {
    let dark = one(
        r#""size": 60, "color": [0.2, 0.6, 3, 0.5], "material": { "mask": "square", "blend": "subtract" }"#,
    );
    let light = one(
        r#""size": 9, "color": [0, 0, 0.25], "material": { "mask": "square", "blend": "additive" }"#,
    );
    in_studio(|studio| {
        let shot = studio.before_wall(&layered(&format!("{dark}, {light}")), -5.0, &view());
        assert_near(shot.at(PROBE), [0.4, 0.2, 0.0], 0.005);
        assert_near(shot.at([0.0; 3]), [0.4, 0.2, 0.25], 0.005);
    });
}

#[test]
fn a_fragment_function_has_the_normal_the_depths_the_layers_and_the_attributes() {
    let cases = [
        ("p.normal", [0.4, 0.2, 0.8f32.sqrt()]),
        ("p.to_camera", BLUE),
        ("vec3f(p.depth, p.scene_depth, 0.0) / 100.0", [1.0, 1.2, 0.0]),
        ("p.layers[1].rgb", [0.7, 0.4, 1.0]),
        ("vec3f(heft, heat, 0.0)", [0.3, 0.9, 0.0]),
    ];
    in_studio(|studio| {
        for (shown, expected) in cases {
            let emitter = one(&format!(
                r#""size": 60, "attributes": {{ "heft": {{ "initial": 0.3 }} }},
                "material": {{ "mask": "square", "layers": [{{ "texture": "greys" }}, {{ "texture": "ramp", "usage": "none", "channel": "color" }}] }},
                "custom": {{ "code": "fn fragment(p: Pixel) -> vec4f {{ return vec4f({shown}, 1.0); }}" }}"#
            ));
            let json = format!(
                r#"{{ "parameters": {{ "heat": {{ "default": 0.9 }} }}, "emitters": [{emitter}] }}"#
            );
            let effect = Effect::from_json_with(&json, layered("{}").assets).unwrap();
            assert_near(studio.before_wall(&effect, -20.0, &view()).at(PROBE), expected, CLOSE);
        }
    });
}

#[test]
fn built_in_textures_can_be_named_from_any_folder_and_the_patterns_tile() {
    let folder = tempfile::tempdir().unwrap();
    let (inner, outer) = (folder.path().join("inner"), folder.path().join("outer.json"));
    std::fs::create_dir(&inner).unwrap();
    std::fs::write(&outer, r#"{ "extends": "inner/base.json" }"#).unwrap();
    for name in ["noise", "streaks", "cells", "hexagons", "flow"] {
        let layer = format!(
            r#"{{ "texture": "preset:/{name}.png", "channel": "red", "tiling": [0.25, 0.25], "offset": [0.125, 0.125] }}"#
        );
        let emitter = square(&format!(r#""layers": [{layer}]"#));
        std::fs::write(inner.join("base.json"), format!(r#"{{ "emitters": [{emitter}] }}"#))
            .unwrap();
        let mut player = on_cpu(&motes::Options::default());
        player.start(&Effect::open(&outer).unwrap());
        player.play(0.0);
        let shot = Shot::new(player.render(&view()), &view());
        // The texture's corner is in the middle.
        let step_at = |line: i8| {
            let red = |x: i8, y: i8| shot.at([x.into(), y.into(), 0.0])[0];
            (-25..25)
                .map(|it| {
                    (red(line - 1, it) - red(line + 1, it)).abs()
                        + (red(it, line - 1) - red(it, line + 1)).abs()
                })
                .sum::<f32>()
        };
        let roughest =
            (-25..25).filter(|line: &i8| line.abs() > 3).map(step_at).fold(0.0, f32::max);
        assert!(
            roughest > 0.5 && step_at(0) < 1.3 * roughest,
            "{name}: {} against {roughest}",
            step_at(0)
        );
    }
}

#[test]
fn settings_that_would_be_ignored_are_refused() {
    let textures = [r#"{ "texture": "a" }"#; 5].join(", ");
    for (layers, path) in [
        ("{}", "layers[0]"),
        (r#"{ "source": "fresnel", "polar": true }"#, "layers[0].polar"),
        (r#"{ "texture": "a", "threshold": 0.5 }"#, "layers[0].threshold"),
        (r#"{ "texture": "a", "usage": "mask", "color": [1, 0, 0] }"#, "layers[0].color"),
        (&textures, "layers"),
    ] {
        let json = format!(r#"{{ "emitters": [{{ "material": {{ "layers": [{layers}] }} }}] }}"#);
        assert_eq!(
            Effect::from_json(&json).unwrap_err().path(),
            format!("emitters[0].material.{path}")
        );
    }
}
