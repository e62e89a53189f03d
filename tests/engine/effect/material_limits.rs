//! Settings of appearance that contradict each other, and those at the ends of their ranges.

use motes::effect::{EffectError, Problem};
use motes::{Effect, Error, Options, Scene, View};

use crate::support::pictures::*;

fn refusal(settings: &str) -> EffectError {
    let load = |effect| match Scene::on_cpu(&Options::default()).unwrap().load(&effect) {
        Err(Error::Effect(error)) => error,
        other => panic!("{settings}: {other:?}"),
    };
    let json = format!(r#"{{ "emitters": [{{}}, {{ {settings} }}] }}"#);
    Effect::from_json(&json).map_or_else(|error| error, load)
}

#[test]
fn what_would_be_ignored_is_refused_at_its_path() {
    let conflicts = [
        ("sprite.axis", r#""sprite": { "axis": [1, 0, 0] }"#),
        ("sprite.ground", r#""sprite": { "ground": { "type": "plane" } }"#),
        ("sprite.ground", r#""sprite": { "facing": "flat", "ground": { "type": "sphere" } }"#),
        ("sprite.thickness", r#""sprite": { "thickness": 1 }"#),
        ("sprite.stretch_offset", r#""sprite": { "stretch_offset": 1 }"#),
        ("sprite.facing", r#""sprite": { "facing": "across_velocity", "stretch": 1 }"#),
        ("sprite.facing", r#""sprite": { "facing": "decal", "octagon": true }"#),
        ("sprite", r#""sprite": { "stretch": 1 }, "material": { "mask": "pixel" }"#),
        ("sprite", r#""sprite": { "aspect": 2 }, "material": { "mask": "line" }"#),
        ("sprite", r#""sprite": { "aspect": 2 }, "ribbon": {}"#),
        ("sprite", r#""sprite": { "facing": "across_velocity" }, "ribbon": {}"#),
        ("sprite", r#""sprite": { "min_pixels": 2 }, "mesh": { "file": "a" }"#),
        ("mesh", r#""ribbon": {}, "mesh": { "file": "a" }"#),
        ("mesh.centre", r#""mesh": { "file": "a", "pieces": true, "centre": true }"#),
        ("emission", r#""mesh": { "file": "a", "pieces": true }, "emission": { "count": [1, 2] }"#),
        ("shape", r#""mesh": { "file": "a", "pieces": true }, "shape": { "type": "box" }"#),
        ("material", r#""mesh": { "file": "a" }, "material": { "mask": "circle" }"#),
        ("material", r#""ribbon": {}, "material": { "mask": "pixel" }"#),
        (
            "material",
            r#""ribbon": {}, "material": { "texture": "a", "flipbook": { "flip": 0.5 } }"#,
        ),
        ("material", r#""visibility": { "on_top": true }, "material": { "soft": 1 }"#),
        ("material.additive", r#""material": { "blend": "multiply", "additive": 0.5 }"#),
        ("material.red_as_alpha", r#""material": { "red_as_alpha": true }"#),
        ("material.flipbook", r#""material": { "flipbook": { "columns": 2 } }"#),
        (
            "material.flipbook.frames",
            r#""material": { "texture": "a", "flipbook": { "rows": 4, "variants": 2, "frames": 3 } }"#,
        ),
        (
            "material.flipbook.frames",
            r#""material": { "texture": "a", "flipbook": { "first": 1 } }"#,
        ),
        ("trail.material", r#""trail": { "material": { "mask": "pixel" } }"#),
        (
            "trail.material",
            r#""trail": { "material": { "soft": 1 } }, "visibility": { "on_top": true }"#,
        ),
        ("trail.material.red_as_alpha", r#""trail": { "material": { "red_as_alpha": true } }"#),
        ("visibility.keep_size", r#""visibility": { "keep_size": true }"#),
        ("visibility.far", r#""visibility": { "far": [2, 1] }"#),
    ];
    let assets = [
        ("material.texture", r#""material": { "texture": "absent.png" }, "trail": {}"#),
        ("material.texture", r#""material": { "texture": "fixtures/meshes/cube.obj" }"#),
        ("trail.material.texture", r#""trail": { "material": { "texture": "absent.png" } }"#),
        ("mesh.file", r#""mesh": { "file": "fixtures/images/arrow.png" }"#),
        ("mesh.file", r#""mesh": { "file": "absent.obj", "pieces": true }"#),
        (
            "sprite.ground.file",
            r#""sprite": { "facing": "flat", "ground": { "type": "heightfield", "file": "absent.png" } }"#,
        ),
    ];
    let ranges = [
        ("trail.segments", r#""trail": { "segments": 0 }"#),
        ("sprite.aspect", r#""sprite": { "aspect": 0 }"#),
        (
            "material.flipbook.variants",
            r#""material": { "texture": "a", "flipbook": { "variants": 0 } }"#,
        ),
        (
            "trail",
            r#""emission": { "on": "birth", "of": "emitter0", "count": 1e6 }, "trail": { "segments": 256 }"#,
        ),
    ];
    let kinds = [
        (Problem::Conflict, &conflicts[..]),
        (Problem::Asset, &assets),
        (Problem::OutOfRange, &ranges),
    ];
    for (problem, cases) in kinds {
        for (path, settings) in cases {
            let error = refusal(settings);
            assert_eq!(
                (error.problem(), error.path()),
                (problem, format!("emitters[1].{path}")),
                "{error}"
            );
        }
    }
}

#[test]
fn extreme_settings_give_a_finite_picture() {
    let cases = [
        r#""size": 1e7, "sprite": { "aspect": 0.001, "pivot": [100, -100], "stretch": 100 }"#,
        r#""size": 0, "sprite": { "aspect": 1000, "min_pixels": 1e5, "facing": "along_velocity" }"#,
        r#""size": 1e-30, "sprite": { "stretch": 100, "octagon": true }, "material": { "mask": "circle" }"#,
        r#""sprite": { "aspect": { "over_life": [[0, 0], [1, 0]] }, "facing": "upright", "axis": [0, 0, 1] }"#,
        r#""visibility": { "towards_camera": 1e7, "keep_size": true, "sort_bias": -1e7, "near": 0, "large": 1e5 }"#,
        r#""visibility": { "towards_camera": -1e7, "keep_size": true, "far": 1e7, "small": 0 }"#,
        r#""visibility": { "towards_camera": 5 }, "material": { "mask": "line", "clip": { "min": [1, 1], "width": [0, 0] } }"#,
        r#""material": { "texture": "ramp", "flipbook": { "columns": 256, "rows": 256, "rate": 1000, "playback": "mirror", "blend": true } }"#,
        r#""material": { "texture": "ramp", "flipbook": { "columns": 256, "rows": 256, "first": 65535 } }"#,
        r#""size": 1e7, "ribbon": { "repeats": -1000, "to_origin": true }, "material": { "texture": "ramp" }"#,
        r#""ribbon": { "repeats": 0 }, "material": { "texture": "ramp" }, "trail": {}"#,
        r#""trail": { "length": 0.01, "segments": 256, "width": [[0, 1e4], [1, 0]] }"#,
        r#""trail": { "length": 1000, "segments": 1 }, "lifetime": 1e7"#,
        r#""size": 1e7, "mesh": { "file": "fixtures/meshes/cube.obj", "two_sided": true }, "trail": {}"#,
    ];
    let view = View::look_at([0.0, 0.0, 5.0], [0.0; 3], 60.0, [24, 24]);
    in_studio(|studio| {
        for settings in cases {
            let emitter = format!(
                r#"{{ "emission": {{ "rate": 30 }}, "launch": {{ "velocity": [[-9, 9], 0, 30] }}, {settings} }}"#
            );
            studio.shoot(&emitter, 0.3, &view);
        }
        let all = textured(&cases.map(|settings| format!("{{ {settings} }}")).join(","));
        studio.start(&all, glam::Mat4::from_scale(glam::Vec3::ZERO).to_cols_array());
        studio.after(0.3, &view);

        // A trail is a sub-emitter, but the deepest of those may have one too.
        let child = |parent: u32| {
            format!(
                r#", {{ "emission": {{ "on": "birth", "of": "emitter{parent}" }}, "launch": {{ "speed": 5 }}, "trail": {{}} }}"#
            )
        };
        let family = one(r#""size": 0"#) + &(0..8).map(child).collect::<String>();
        assert!(studio.shoot(&family, 0.3, &view).area() > 0.0);
    });
}
