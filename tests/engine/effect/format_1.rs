//! Files of format version 1, which every release must read as the first did.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use motes::effect::Problem;
use motes::{Effect, Options, Scene};
use serde_json::Value as Json;

const FOLDER: &str = "fixtures/format-1";

fn files() -> Vec<PathBuf> {
    let paths = std::fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "json")).collect()
}

fn json_in(path: &Path) -> Json {
    let text = std::fs::read_to_string(path).unwrap();
    let lines: String = text.lines().filter(|line| !line.starts_with("//")).collect();
    serde_json::from_str(&lines).unwrap()
}

fn schema() -> Json {
    serde_json::from_str(&Effect::json_schema()).unwrap()
}

/// The schema has a definition of a value for each range.
fn place_of(definition: &str) -> &str {
    if definition.starts_with("value-") { "value" } else { definition }
}

fn items(json: &Json) -> impl Iterator<Item = &Json> {
    json.as_array().into_iter().flatten()
}

fn entries(json: &Json) -> impl Iterator<Item = (&String, &Json)> {
    json.as_object().into_iter().flatten()
}

/// Adds the keys and words of one definition, as `Sphere.radius` and `Blend=alpha`.
fn add_declared(place: &str, schema: &Json, names: &mut BTreeSet<String>) {
    let listed = items(&schema["enum"]).chain([&schema["const"]]).filter_map(Json::as_str);
    let pattern =
        schema["pattern"].as_str().and_then(|it| it.strip_prefix("^(")?.strip_suffix(")$"));
    let words = listed.chain(pattern.into_iter().flat_map(|words| words.split('|')));
    names.extend(words.map(|word| format!("{place}={word}")));
    for (key, schema) in entries(&schema["properties"]) {
        names.insert(format!("{place}.{key}"));
        add_declared(&format!("{place}.{key}"), schema, names);
    }
    let forms = ["anyOf", "oneOf", "prefixItems"].into_iter().flat_map(|key| items(&schema[key]));
    let inner = ["items", "additionalProperties"].into_iter().filter_map(|key| schema.get(key));
    forms.chain(inner).for_each(|form| add_declared(place, form, names));
}

/// Adds those that `json` uses.
fn add_used(root: &Json, place: &str, schema: &Json, json: &Json, names: &mut BTreeSet<String>) {
    if let Some(name) = schema["$ref"].as_str().and_then(|it| it.strip_prefix("#/$defs/")) {
        return add_used(root, place_of(name), &root["$defs"][name], json, names);
    }
    let tag = &schema["properties"]["type"]["const"];
    let is_implied = schema["required"] == serde_json::json!([]) && json.get("type").is_none();
    if schema.is_null() || (tag.is_string() && *tag != json["type"] && !is_implied) {
        return;
    }
    names.extend(json.as_str().map(|word| format!("{place}={word}")));
    for (key, json) in entries(json).filter(|(key, _)| schema["properties"].get(key).is_some()) {
        names.insert(format!("{place}.{key}"));
        add_used(root, &format!("{place}.{key}"), &schema["properties"][key], json, names);
    }
    let forms = items(&schema["anyOf"]).chain(items(&schema["oneOf"])).map(|form| (form, json));
    let parts = items(&schema["prefixItems"]).chain(std::iter::repeat(&schema["items"]));
    let named = entries(json).map(|(_, json)| (&schema["additionalProperties"], json));
    for (schema, json) in forms.chain(parts.zip(items(json))).chain(named) {
        add_used(root, place, schema, json, names);
    }
}

#[test]
fn the_files_use_every_setting_and_every_word() {
    let (schema, mut declared, mut used) = (schema(), BTreeSet::new(), BTreeSet::new());
    add_declared("Effect", &schema, &mut declared);
    entries(&schema["$defs"])
        .for_each(|(name, it)| add_declared(place_of(name), it, &mut declared));
    files().iter().for_each(|path| add_used(&schema, "Effect", &schema, &json_in(path), &mut used));
    assert!(declared.len() > 400, "{declared:?}");
    let unused: Vec<_> = declared.difference(&used).collect();
    assert!(
        unused.is_empty(),
        "add a file to {FOLDER} that uses {unused:?}, and run tools/generate"
    );
}

#[test]
fn each_file_loads_and_says_what_it_always_did() {
    for path in files() {
        let effect = Effect::open(&path).unwrap();
        let saved = Path::new(FOLDER).join("saved").join(path.file_name().unwrap());
        // Not even blessing may change one that is there.
        if std::env::var_os("MOTES_BLESS").is_some() && !saved.exists() {
            std::fs::write(&saved, effect.to_json()).unwrap();
        }
        let text = effect.to_json();
        assert!(
            serde_json::from_str::<Json>(&text).unwrap() == json_in(&saved),
            "{path:?}: {text}"
        );
        assert!(
            Effect::from_json_with(&text, effect.assets.clone()).unwrap() == effect,
            "{path:?}"
        );
        Scene::on_cpu(&Options::default()).unwrap().load(&effect).unwrap();
    }
}

#[test]
fn no_default_has_changed_and_no_range_has_narrowed() {
    let (schema, first) = (schema(), json_in(&Path::new(FOLDER).join("saved/defaults.json")));
    for (name, was) in first.as_object().unwrap() {
        let (owner, key) = name.split_once('.').unwrap();
        let setting = &schema["$defs"].get(owner).unwrap_or(&schema)["properties"][key];
        assert_eq!(setting.get("default"), Some(&was[0]), "{name}");
        let [least, most] = [0, 1].map(|end| setting["x-range"][end].as_f64());
        assert!(least <= was[1].as_f64() && most >= was[2].as_f64(), "{name}");
    }
}

#[test]
fn a_newer_version_is_refused_whatever_else_it_holds() {
    let error = Effect::from_json(r#"{ "extends": 5, "layers": [], "version": 2 }"#).unwrap_err();
    assert_eq!(error.problem(), Problem::Version);
    assert!(error.to_string().contains("version 2; this release reads version 1"), "{error}");
}
