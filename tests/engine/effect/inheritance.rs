//! Effects that build on each other, and quality tiers.

use motes::effect::*;
use motes::{Options, Scene};
use serde_json::{Value as Json, json};

use crate::support::{effect, on_both_with};

const FIRE: &str = r#"{
    "emitters": [
        { "name": "flames", "emission": { "rate": 50, "delay": 1 }, "lifetime": 2,
          "shape": { "type": "sphere", "radius": 3, "hollow": 0.5 },
          "forces": [{ "type": "gravity" }], "size": { "value": 2, "over_life": [[0, 1], [1, 0]] } },
        { "name": "smoke", "extends": "flames", "lifetime": 5 }
    ],
    "preview": { "fov": 30, "eye": [0, 0, 9] }
}"#;

fn with_files(files: &[(&str, &str)], text: &str) -> Result<Effect, EffectError> {
    let mut assets = Assets::default();
    for (name, text) in [("fire.json", FIRE)].iter().chain(files) {
        assets.insert(*name, text.as_bytes());
    }
    Effect::from_json_with(text, assets)
}

#[track_caller]
fn child_of_fire(keys: &str) -> Effect {
    with_files(&[], &format!(r#"{{ "extends": "fire.json", {keys} }}"#)).unwrap()
}

fn names(effect: &Effect) -> Vec<&str> {
    effect.emitters.iter().map(|emitter| emitter.name.as_str()).collect()
}

/// What saving writes, which must read back as the same effect.
#[track_caller]
fn saved(effect: &Effect) -> Json {
    let text = effect.to_json();
    assert_eq!(&Effect::from_json_with(&text, effect.assets.clone()).unwrap(), effect, "{text}");
    serde_json::from_str(&text).unwrap()
}

#[track_caller]
fn assert_refused(result: Result<Effect, EffectError>, problem: Problem, words: &str) {
    let error = result.unwrap_err();
    assert!(error.problem() == problem && error.to_string().contains(words), "{error}");
}

#[test]
fn objects_merge_lists_replace_and_null_unsets() {
    let child = child_of_fire(
        r#""preview": { "fov": 60 }, "emitters": [{ "name": "sparks" }, { "name": "flames",
        "emission": { "rate": null, "count": 7 }, "shape": { "radius": 1 }, "lifetime": null,
        "forces": [{ "type": "drag" }], "size": { "value": 4 } }]"#,
    );
    let expected = effect(
        r#"{ "name": "flames", "emission": { "count": 7, "delay": 1 },
        "shape": { "type": "sphere", "radius": 1, "hollow": 0.5 }, "forces": [{ "type": "drag" }],
        "size": { "value": 4, "over_life": [[0, 1], [1, 0]] } }"#,
    );
    assert_eq!(names(&child), ["flames", "smoke", "sparks"]);
    assert_eq!(child.emitters[0], expected.emitters[0]);
    assert_eq!((child.preview.fov, child.preview.eye), (60.0, Some([0.0, 0.0, 9.0])));
    // The change reaches the inherited emitter that builds on this one.
    assert_eq!(child.emitters[1].emission.count, Some(7.into()));
    saved(&child);
}

#[test]
fn another_type_starts_afresh() {
    let child = child_of_fire(r#""emitters": [{ "name": "smoke", "shape": { "type": "disc" } }]"#);
    assert_eq!(child.emitters[1].shape, Disc::default().into());
    saved(&child);
}

#[test]
fn defaults_come_first_and_are_inherited() {
    let files = [
        ("project.json", r#"{ "version": 1, "size": 7, "lifetime": 8, "position": [1, 1, 1] }"#),
        ("base.json", r#"{ "defaults": "project.json", "emitters": [{}] }"#),
    ];
    let text = r#"{ "extends": "base.json", "defaults": { "size": 9 },
        "emitters": [{ "name": "borrowed", "extends": "fire.json#smoke" }] }"#;
    let child = with_files(&files, text).unwrap();
    let [own, borrowed] = &child.emitters[..] else { panic!("{child:?}") };
    assert_eq!((&*own.name, own.size.range, own.lifetime.range), ("emitter0", [9.0; 2], [8.0; 2]));
    assert_eq!((borrowed.lifetime.range, borrowed.position), ([5.0; 2], [1.0; 3]));
    let mut expected: Json = serde_json::from_str(text).unwrap();
    expected["version"] = json!(1);
    assert_eq!(saved(&child), expected);

    let plain = with_files(&files, r#"{ "extends": "base.json", "defaults": null }"#).unwrap();
    assert_eq!(plain.emitters[0], Emitter::default().name("emitter0"));
    saved(&plain);
}

#[test]
fn saving_writes_only_the_differences() {
    let mut child = child_of_fire(r#""emitters": [{ "name": "smoke", "lifetime": [5, 5] }]"#);
    assert_eq!(saved(&child), json!({ "version": 1, "extends": "fire.json" }));

    child.preview.fov = 45.0;
    child.emitters[1].emission.delay = 0.0.into();
    child.emitters[1].size.range = [1.0; 2];
    child.emitters[1].shape = Sphere::default().radius(4.0).hollow(0.5).into();
    let smoke = json!({ "name": "smoke", "emission": { "delay": null },
        "shape": { "type": "sphere", "radius": 4 }, "size": { "value": null } });
    let expected = json!({
        "version": 1, "extends": "fire.json", "emitters": [smoke], "preview": { "fov": null },
    });
    assert_eq!(saved(&child), expected);
}

#[test]
fn every_edit_survives_saving() {
    let edits: &[fn(&mut Effect)] = &[
        |it| it.emitters[0].position = [1.0; 3],
        |it| it.emitters[0] = Emitter::default().name(it.emitters[0].name.clone()),
        |it| it.emitters[1].extends = Parent::default(),
        |it| it.emitters[1].quality = Tiers::default(),
        |it| it.emitters.reverse(),
        |it| it.emitters.insert(1, Emitter::default()),
        |it| it.emitters.retain(|emitter| emitter.name != "smoke"),
        |it| it.extends = Parent::default(),
        |it| it.defaults = Defaults::default(),
    ];
    let child = child_of_fire(
        r#""defaults": { "launch": { "speed": 3 }, "quality": { "low": { "size": null } } },
        "emitters": [{ "name": "soot", "extends": "flames", "quality": { "ultra": { "size": 1 } } }]"#,
    );
    for subset in 0..1 << edits.len() {
        let mut edited = child.clone();
        let chosen = edits.iter().enumerate().filter(|(bit, _)| subset >> bit & 1 == 1);
        chosen.for_each(|(_, edit)| edit(&mut edited));
        saved(&edited);
    }
}

#[test]
fn an_emitter_outlives_its_sibling() {
    let mut child = child_of_fire("");
    child.emitters.remove(0);
    let reread = Effect::from_json_with(&child.to_json(), child.assets.clone()).unwrap();
    assert_eq!(reread.emitters, [child.emitters.remove(0).extends(Parent::default())]);
}

#[test]
fn paths_stay_relative_to_the_file_that_gives_them() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("child.json", r#"{ "extends": "lib/parent.json" }"#),
        ("lib/defaults.json", r#"{ "forces": [{ "type": "field", "file": "../wind.fga" }] }"#),
        (
            "lib/other.json",
            r#"{ "emitters": [{ "forces": [{ "type": "field", "file": "up.fga" }] }] }"#,
        ),
        (
            "lib/parent.json",
            r#"{ "defaults": "defaults.json", "emitters": [{}, { "extends": "other.json#emitter0" }] }"#,
        ),
        ("lib/up.fga", "1,1,1, 0,0,0, 1,1,1, 0,1,0"),
        ("wind.fga", "1,1,1, 0,0,0, 1,1,1, 1,0,0"),
    ];
    std::fs::create_dir(folder.path().join("lib")).unwrap();
    let paths = files.map(|(name, _)| folder.path().join(name));
    paths.iter().zip(files).for_each(|(path, (_, text))| std::fs::write(path, text).unwrap());

    let mut child = Effect::open(&paths[0]).unwrap();
    Scene::on_cpu(&Options::default()).unwrap().load(&child).unwrap();
    assert_eq!(child.files(), paths);
    child.extends = Parent::default();
    assert_eq!(saved(&child)["emitters"][1]["extends"], "lib/other.json#emitter0");

    std::fs::write(&paths[3], r#"{ "emitters": [{ "size": 6 }] }"#).unwrap();
    assert_eq!(Effect::open(&paths[0]).unwrap().emitters[0].size, 6.0.into());
    std::fs::write(&paths[3], "{ \"emitters\": [\n{ \"size\": -6 }] }").unwrap();
    let error = Effect::open(&paths[0]).unwrap_err();
    let place = (error.file(), error.line(), error.path());
    assert_eq!(place, (Some(&*paths[3]), Some(2), "emitters[0].size".into()));
}

#[test]
fn a_preset_brings_its_assets() {
    let mut child = Effect::from_json(r#"{ "extends": "vortex", "omit": ["mist"] }"#).unwrap();
    assert_eq!((names(&child), child.files()), (vec!["embers", "glints"], vec![]));
    child.extends = Parent::default();
    let alone = Effect::from_json(&child.to_json()).unwrap();
    Scene::on_cpu(&Options::default()).unwrap().load(&alone).unwrap();
}

#[test]
fn a_fault_is_found_where_it_was_written() {
    use Problem::*;
    let cases = [
        (r#""emitters": [{ "name": "smoke", "size": -1 }]"#, OutOfRange, "emitters[0].size"),
        (r#""emitters": [{ "name": "smoke", "sise": null }]"#, UnknownKey, "did you mean `size`"),
        (r#""emitters": [{ "name": "smoke" }, { "name": "smoke" }]"#, Conflict, "two emitters"),
        (r#""emitters": [{ "extends": "smoky" }]"#, OutOfRange, "did you mean `smoke`"),
        (r#""emitters": [{ "extends": "fire.json#ash" }]"#, OutOfRange, "unknown emitter `ash`"),
        (r#""emitters": [{ "extends": "gone.json#a" }]"#, Asset, "extends: gone.json"),
        (r#""emitters": [{ "name": "flames", "extends": "smoke" }]"#, Conflict, "a loop"),
        (r#""order": ["smoke", "smoke"]"#, OutOfRange, "order[1]"),
        (r#""defaults": { "size": -1 }"#, OutOfRange, "defaults.size"),
        (r#""defaults": { "name": "a" }"#, Conflict, "defaults.name"),
        (r#""quality": { "lowest": {} }"#, UnknownKey, "quality.lowest"),
        (r#""quality": { "low": { "emitters": [{ "name": "ash" }] } }"#, OutOfRange, "`ash`"),
        (
            r#""emitters": [{ "quality": { "ultra": { "size": -1 } } }]"#,
            OutOfRange,
            "emitters[0].quality.ultra.size",
        ),
        (r#""emitters": [{ "quality": { "low": { "name": "a" } } }]"#, Conflict, "low.name"),
    ];
    for (keys, problem, words) in cases {
        let result = with_files(&[], &format!("{{ \"extends\": \"fire.json\",\n{keys} }}"));
        assert_eq!(result.as_ref().unwrap_err().line(), Some(2), "{keys}");
        assert_refused(result, problem, words);
    }
    let clash = r#"{ "extends": "fire.json", "defaults": { "emission": { "count": 1 } } }"#;
    assert_refused(with_files(&[], clash), Conflict, "inherited emitter `flames`: emission.count");
}

#[test]
fn loops_and_runaway_inheritance_are_refused() {
    let ring =
        [("a/1.json", r#"{ "extends": "../2.json" }"#), ("2.json", r#"{ "extends": "a/1.json" }"#)];
    let words = "2.json needs a/1.json needs 2.json";
    assert_refused(with_files(&ring, r#"{ "extends": "2.json" }"#), Problem::Conflict, words);

    // Each level draws on the next a hundred times, which is quick only if each is read once.
    let mut assets = Assets::default();
    let level = |n: u32| {
        let emitters = vec![json!({ "extends": format!("{}#emitter0", n + 1) }); 100];
        json!({ "emitters": emitters }).to_string()
    };
    (1..17).for_each(|n| assets.insert(n.to_string(), level(n).as_bytes()));
    assets.insert("17", r#"{ "emitters": [{ "size": 3 }] }"#.as_bytes());
    let deep = Effect::from_json_with(&level(1), assets.clone()).unwrap();
    assert_eq!(deep.emitters[99].size, 3.0.into());
    assert_refused(Effect::from_json_with(&level(0), assets), Problem::OutOfRange, "16 deep");

    let forces = vec![json!({ "type": "gravity" }); 10_000];
    let mut emitters = vec![json!({ "extends": "emitter0" }); 256];
    emitters[0] = json!({ "forces": forces });
    let wide = Effect::from_json(&json!({ "emitters": emitters }).to_string());
    assert_refused(wide, Problem::OutOfRange, "may inherit at most");
}

#[test]
fn a_tier_holds_for_those_below_it() {
    let tiered = Effect::from_json(
        r#"{ "emitters": [{ "name": "a", "emission": { "count": 40 }, "size": 1, "quality": {
            "ultra": { "emission": { "count": 80 } },
            "high": { "size": 2 },
            "medium": { "emission": { "count": 20 } },
            "low": { "size": 3 } } }],
        "quality": { "low": { "emitters": [{ "name": "a", "size": 4 }] } } }"#,
    );
    let tiered = tiered.unwrap();
    saved(&tiered);
    let expected = [("ultra", 80, 1.0), ("high", 40, 2.0), ("medium", 20, 2.0), ("low", 20, 4.0)];
    for (quality, count, size) in expected {
        let mut options = Options::default();
        options.quality = quality.parse().unwrap();
        on_both_with(&options, |player| {
            let particles = player.run(&tiered, 0.1);
            assert_eq!((particles.len(), particles[0].size), (count, size), "{quality}");
        });
    }
}

#[test]
fn a_tier_that_is_not_in_use_is_checked_too() {
    let tiers = Tiers::default().with(Quality::Low, r#"{ "lifetime": -1 }"#).unwrap();
    let effect = Effect::default().emitter(Emitter::default().quality(tiers));
    let error = Scene::on_cpu(&Options::default()).unwrap().load(&effect).unwrap_err();
    assert!(error.to_string().starts_with("emitters[0].quality.low.lifetime"), "{error}");
}
