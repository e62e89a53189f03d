//! What is refused, and what the message says.

use motes::{Effect, Error, Options, Scene};

#[test]
fn each_fault_is_named_with_its_place() {
    let many: Vec<_> = (0..11)
        .map(|n| format!(r#"{{ "type": "acceleration", "value": "= position * {n}" }}"#))
        .collect();
    let many = format!(r#""forces": [{}]"#, many.join(","));
    let cases = [
        (
            r#""size": "= 2 * haet""#,
            "size",
            "column 7: unknown name `haet`; the names here are `age`, `dt`, `heat`, `life`",
        ),
        (
            r#""emission": { "rate": "= nope" }"#,
            "emission.rate",
            "the names here are `heat`, `time`",
        ),
        (
            r#""emission": { "rate": "= 1 + age" }"#,
            "emission.rate",
            "column 7: this setting has no particle, and so no `age`",
        ),
        (r#""size": "= position""#, "size", "expected a number, but this gives a vector"),
        (
            r#""position": "= vec2f(1)""#,
            "position",
            "expected a vector, but this gives something else",
        ),
        (r#""launch": { "velocity": [0, "= 1 +", 0] }"#, "launch.velocity[1]", "ends too soon"),
        (r#""size": "= (1""#, "size", "a bracket is never closed"),
        (r#""size": "=""#, "size", "the expression is missing"),
        (r#""size": "= 0,5""#, "size", "column 4: an expression can't have this `,`"),
        (r#""size": "= 1; } fn f() { let a = 1""#, "size", "can't have this `;`"),
        (r#""size": "= heat + true""#, "size", "column"),
        (r#""size": "= dpdx(heat)""#, "size", "derivatives"),
        (r#""size": "= motes_read(99999u)""#, "size", "the engine's"),
        (r#""size": "heat""#, "size", "expected a number"),
        (
            r#""shape": { "type": "sphere", "radius": "= position.x" }"#,
            "shape.radius",
            "`position` is known only later",
        ),
        (r#""growth": "= age""#, "growth", "read once, at the birth"),
        (r#""lifetime": "= speed""#, "lifetime", "needs a bound"),
        (
            r#""attributes": { "a": { "initial": "= b" }, "b": { "initial": "= a" } }"#,
            "attributes.a.initial",
            "depends on itself",
        ),
        (r#""attributes": { "heat": {} }"#, "attributes.heat", "also among the `parameters`"),
        (r#""attributes": { "age": {} }"#, "attributes.age", "has a meaning already"),
        (r#""attributes": { "my name": {} }"#, "attributes.my name", "begins with a letter"),
        (r#""attributes": { "a": { "inherit": true } }"#, "attributes.a.inherit", "or a parent"),
        (
            r#""custom": { "code": "fn force(p: Particle) -> vec3f { heat = 1.0; return vec3f(); }" }"#,
            "custom.code",
            "can only be read",
        ),
        (
            r#""custom": { "code": "fn fragment(p: Pixel) -> vec4f { return vec4f(speed); }" }"#,
            "custom.code",
            "or its `parameters`",
        ),
        (&many, "forces[8].value", "at most 32 numbers"),
    ];
    for (settings, path, cause) in cases {
        let text =
            format!(r#"{{ "parameters": {{ "heat": {{}} }}, "emitters": [{{ {settings} }}] }}"#);
        let loaded = Effect::from_json(&text)
            .map_err(Error::from)
            .and_then(|it| Scene::on_cpu(&Options::default())?.load(&it));
        let Err(Error::Effect(error)) = loaded else { panic!("{settings} gave {loaded:?}") };
        assert_eq!(error.path(), format!("emitters[0].{path}"), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_parameters_default_is_within_its_range() {
    let error = Effect::from_json(r#"{ "parameters": { "heat": { "min": 1 } }, "emitters": [] }"#)
        .unwrap_err();
    assert_eq!(error.path(), "parameters.heat.default");
}
