//! Reading, checking and saving effects.

use motes::effect::*;
use motes::{Error, Options, Scene};

use crate::support::{effect, on_both};

#[track_caller]
fn refusal(emitter: &str) -> EffectError {
    Effect::from_json(&format!("{{ \"emitters\": [\n{emitter}] }}")).unwrap_err()
}

#[test]
fn defaults_are_neutral() {
    on_both(|player| {
        let particles = player.run(&effect("{}"), 0.5);
        let first = &particles[0];
        assert_eq!((first.position, first.velocity), ([0.0; 3], [0.0; 3]));
        assert_eq!((first.lifetime, first.color), (1.0, [1.0; 4]));
    });
}

#[test]
fn comments_trailing_commas_and_a_schema_are_allowed() {
    let text = r#"{ "$schema": "x", /* why */ "emitters": [{ "lifetime": 2, }, ], } // end"#;
    assert_eq!(Effect::from_json(text).unwrap(), effect(r#"{ "lifetime": 2 }"#));
}

#[test]
fn saving_writes_the_version_and_only_what_differs() {
    let saved =
        effect(r#"{ "lifetime": 1, "size": [2, 2], "shape": { "type": "sphere", "radius": 1 } }"#);
    let json: serde_json::Value = serde_json::from_str(&saved.to_json()).unwrap();
    let expected =
        r#"{ "version": 1, "emitters": [{ "shape": { "type": "sphere" }, "size": 2 }] }"#;
    assert_eq!(json, serde_json::from_str::<serde_json::Value>(expected).unwrap());
}

#[test]
fn an_effect_built_in_code_equals_its_file() {
    let in_code = Effect::default().emitter(
        Emitter::default()
            .name("jet")
            .emission(Emission::per_second(50.0).duration(2.0))
            .shape(Disc::default().radius(0.3))
            .launch(Launch::default().direction(Direction::Outward).speed([1.0, 2.0]))
            .force(Drag::default().rate(0.5))
            .size(Value::from(0.2).over_life([(0.0, 1.0), (1.0, 0.0)]))
            .color("#ff8000".parse::<Color>().unwrap()),
    );
    let from_file = effect(
        r##"{ "name": "jet", "emission": { "rate": 50, "duration": 2 },
        "shape": { "type": "disc", "radius": 0.3 }, "launch": { "direction": "outward", "speed": [1, 2] },
        "forces": [{ "type": "drag", "rate": 0.5 }],
        "size": { "value": 0.2, "over_life": [[0, 1], [1, 0]] }, "color": "#FF8000" }"##,
    );
    assert_eq!(in_code, from_file);
    assert_eq!(Effect::from_json(&in_code.to_json()).unwrap(), in_code);
}

#[test]
fn a_message_leads_to_the_right_key_or_lists_the_forms() {
    let cases = [
        (r#""rate": 5"#, "did you mean `emission.rate`?"),
        (r#""texture": "a.png""#, "did you mean `material.texture`?"),
        (r#""launch.speed": 1"#, "`launch.speed`, with each key in the object before it?"),
        (r#""gravity": 9"#, "did you mean the type `gravity` in `forces`?"),
        (r#""opacity": 1"#, "did you mean `alpha`?"),
        (r#""loop": true"#, "did you mean `emission.period`?"),
        (r#""startLifetime": 1"#, "did you mean `lifetime`?"),
        (r#""emission": { "loop": true }"#, "`emission.period`?"),
        (r#""emission": { "lifetime": 1 }"#, "did you mean an emitter's `lifetime`?"),
        (r#""sprite": { "scale": 1 }"#, "an emitter's `scale`?"),
        (r#""shape": { "type": "ring" }"#, "did you mean `hollow` of the type `disc` in `shape`?"),
        (r#""forces": [{ "type": "noise" }]"#, "the type `turbulence`"),
        (r#""material": { "blend": "add" }"#, "the option `additive`"),
        (r#""launch": { "fun": 1 }"#, "did you mean `fan`?"),
        (r#""launch": { "spleen": 1 }"#, "expected one of `direction`"),
        (
            r#""size": true"#,
            "expected a number, or a range as [min, max], or an expression that begins with `=`, or an object with `value` and curves, found true",
        ),
        (r#""position": 1"#, "expected a list of 3, or an expression"),
        (r#""emission": { "delay": "1" }"#, "expected a number, or a range as [min, max], found"),
        (r#""emission": 5"#, "expected an object with keys such as `rate`, `count`"),
        (r#""shape": "sphere""#, "an object whose `type` is one of `point`, `sphere`"),
        (r#""material": { "blend": 1 }"#, "expected one of `alpha`, `additive`"),
        (r#""launch": { "direction": 1 }"#, "a list of 3, or `outward`"),
    ];
    for (keys, wanted) in cases {
        let message = Effect::from_json(&format!(r#"{{ "emitters": [{{ {keys} }}] }}"#))
            .unwrap_err()
            .to_string();
        assert!(message.contains(wanted), "{message}");
    }
}

#[test]
fn a_fault_is_named_by_kind_path_and_line() {
    use Problem::*;
    let cases = [
        (r#"{ "lifetme": 1 }"#, UnknownKey, "lifetme", "did you mean `lifetime`?"),
        (r#"{ "lifetime": "long" }"#, WrongType, "lifetime", "expected a number"),
        (r#"{ "lifetime": -1 }"#, OutOfRange, "lifetime", "outside the range"),
        (r#"{ "lifetime": [2, 1] }"#, Conflict, "lifetime", "larger first"),
        (
            r#"{ "spin": { "rate": [{ "value": [0, 9], "flicker": 2, "factor": "= time" }, 0, 0] } }"#,
            Conflict,
            "spin.rate",
            "read at the birth",
        ),
        (r#"{ "shape": { "radius": 1 } }"#, Missing, "shape", "`type` is missing"),
        (r#"{ "shape": { "type": "ball" } }"#, OutOfRange, "shape.type", "`sphere`"),
        (r#"{ "shape": { "type": "box", "radius": 1 } }"#, UnknownKey, "shape.radius", "`size`"),
        (r#"{ "launch": { "direction": [0, 0, 0] } }"#, OutOfRange, "launch.direction", "zero"),
        (r#"{ "launch": { "spread": 181 } }"#, OutOfRange, "launch.spread", "180"),
        (r#"{ "position": [1, 2] }"#, WrongType, "position", "a list of 3"),
        (r#"{ "emission": { "count": 1.5 } }"#, WrongType, "emission.count", "whole"),
        (
            r#"{ "emission": { "count": 1, "rate": 1 } }"#,
            Conflict,
            "emission.count",
            "`count` or a `rate`",
        ),
        (r##"{ "color": "#12345" }"##, WrongType, "color", "#rrggbb"),
        (
            r#"{ "size": { "over_life": [[1, 0], [0, 1]] } }"#,
            Conflict,
            "size.over_life[1]",
            "earlier",
        ),
        (
            r#"{ "forces": [{ "type": "drag", "rate": -1 }] }"#,
            OutOfRange,
            "forces[0].rate",
            "range",
        ),
        (r#"{ "forces": [{ "type": "field" }] }"#, Missing, "forces[0]", "`file`"),
    ];
    for (emitter, problem, path, cause) in cases {
        let error = refusal(emitter);
        let expected = (problem, format!("emitters[0].{path}"), Some(2));
        assert_eq!((error.problem(), error.path(), error.line()), expected, "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn broken_text_is_refused_with_its_line() {
    let cases = [
        ("", Problem::Syntax, 1),
        ("{\n\"emitters\": [\n{ \"size\": 0,5 }] }", Problem::Syntax, 3),
        ("{\n\"emitters\": [{ \"size\": 1e999 }] }", Problem::OutOfRange, 2),
        ("{ \"emitters\": [],\n\"emitters\": [] }", Problem::Conflict, 2),
        ("[]", Problem::WrongType, 1),
        ("{}", Problem::Missing, 1),
        ("{ \"emitters\": [], \"new\": 1,\n\"version\": 2 }", Problem::Version, 2),
        (&"[".repeat(100_000), Problem::Syntax, 1),
    ];
    for (text, problem, line) in cases {
        let error = Effect::from_json(text).unwrap_err();
        assert_eq!((error.problem(), error.line()), (problem, Some(line)), "{error}");
    }
}

#[test]
fn an_emitter_may_have_twenty_four_forces_and_eight_of_them_turbulence() {
    let forces = |kind, count| {
        let list = vec![format!(r#"{{ "type": "{kind}" }}"#); count];
        format!(r#"{{ "forces": [{}] }}"#, list.join(", "))
    };
    for (kind, most) in [("drag", 24), ("turbulence", 8)] {
        assert_eq!(effect(&forces(kind, most)).emitters[0].forces.len(), most);
        assert_eq!(refusal(&forces(kind, most + 1)).path(), "emitters[0].forces");
    }
}

#[test]
fn a_word_that_is_not_json_is_quoted() {
    for word in ["NaN", "Infinity", "'soft'", "“soft”"] {
        let error = refusal(&format!(r#"{{ "size": {word} }}"#));
        assert!(error.to_string().contains(&format!("`{word}`")), "{error}");
    }
}

#[test]
fn errors_name_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fire.json");
    assert_eq!(Effect::open(&path).unwrap_err().problem(), Problem::Unreadable);

    std::fs::write(&path, r#"{ "emitters": [{ "size": true }] }"#).unwrap();
    let error = Effect::open(&path).unwrap_err();
    assert_eq!(error.file(), Some(path.as_path()));
    assert!(error.to_string().contains("fire.json: line 1: emitters[0].size: expected"), "{error}");

    let text = r#"{ "emitters": [{ "forces": [{ "type": "field", "file": "gone.fga" }] }] }"#;
    std::fs::write(&path, text).unwrap();
    let mut scene = Scene::on_cpu(&Options::default()).unwrap();
    let Err(Error::Effect(error)) = scene.load(&Effect::open(&path).unwrap()) else {
        panic!("a missing asset was let through");
    };
    assert_eq!((error.problem(), error.file()), (Problem::Asset, Some(path.as_path())));
    assert_eq!(error.path(), "emitters[0].forces[0].file");
    assert!(error.to_string().contains("gone.fga"), "{error}");
}

#[test]
fn bad_numbers_from_code_are_refused_at_load() {
    on_both(|player| {
        for number in [f64::NAN, f64::INFINITY, -1.0] {
            let effect = Effect::default().emitter(Emitter::default().size(number));
            assert!(matches!(player.scene().load(&effect), Err(Error::Effect(_))));
        }
    });
}

#[test]
fn every_preset_loads_and_survives_saving() {
    let mut scene = Scene::on_cpu(&Options::default()).unwrap();
    for name in Effect::preset_names() {
        let preset = Effect::preset(name).expect(name);
        scene.load(&preset).unwrap();
        assert_eq!(Effect::from_json(&preset.to_json()).unwrap().emitters, preset.emitters);
    }
}
