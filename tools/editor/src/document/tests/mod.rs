mod random;
mod text;

use std::fs::{create_dir, read_to_string, write};

use tempfile::TempDir;

use super::*;

fn effect(document: &Document) -> Effect {
    let sifted = document.state().sift(Ok);
    assert_eq!(sifted.faults, []);
    sifted.result.unwrap()
}

fn assert_unchanged(document: &Document, original: &Effect, name: &str) {
    assert_eq!(effect(document).to_json(), original.to_json(), "{name}");
    let text = &document.state().source.text;
    assert_eq!(syntax::Syntax::parse(text).unwrap().to_string(), *text, "{name}");
}

#[test]
fn spelling_an_effect_out_changes_nothing() {
    for file in crate::fixtures_in(&["effects", "format-1", "looks", "presets"]) {
        assert_unchanged(
            &Document::open(&file).unwrap(),
            &Effect::open(&file).unwrap(),
            file.to_str().unwrap(),
        );
    }
}

#[test]
fn a_saved_preset_still_finds_its_assets() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("mine.json");
    Document::preset("vortex").unwrap().save_to(&file).unwrap();
    let effect = Effect::open(&file).unwrap();
    assert_eq!(effect.extends.name(), None);
    motes::Scene::on_cpu(&Default::default()).unwrap().load(&effect).unwrap();
}

fn family() -> (TempDir, Document) {
    let folder = TempDir::new().unwrap();
    let files = [
        ("base.json", r#"{ "emitters": [{ "name": "core", "size": 2, "lifetime": 3 }] }"#),
        ("house.json", r#"{ "growth": 1 }"#),
        (
            "child.json",
            r#"{ "$schema": "schema.json", "extends": "base.json", "defaults": "house.json", "emitters": [
            { "name": "halo", "extends": "core", "lifetime": 9, "material": { "texture": "art\\dot.png" } },
            { "name": "guest", "extends": "base.json#core", "quality": { "low": { "material": { "texture": "low.png" } } } }
        ] }"#,
        ),
    ];
    files.into_iter().for_each(|(name, text)| write(folder.path().join(name), text).unwrap());
    let document = Document::open(&folder.path().join("child.json")).unwrap();
    (folder, document)
}

#[test]
fn saving_elsewhere_keeps_every_path_working_and_writes_only_differences() {
    let (folder, mut document) = family();
    document.emitters_mut()[0]["growth"] = 4.into();
    document.history.commit();
    create_dir(folder.path().join("moved")).unwrap();
    let file = folder.path().join("moved/child.json");
    document.save_to(&file).unwrap();

    let expected = json!({
        "$schema": "../schema.json", "extends": "../base.json", "defaults": "../house.json",
        "emitters": [
            { "name": "core", "growth": 4 },
            { "name": "halo", "extends": "core", "lifetime": 9, "growth": 1, "material": { "texture": "../art/dot.png" } },
            { "name": "guest", "extends": "../base.json#core", "quality": { "low": { "material": { "texture": "../low.png" } } } },
        ],
    });
    assert_eq!(read_to_string(&file).unwrap().parse::<Json>().unwrap(), expected);
    assert!(!document.has_unsaved_changes() && document.loss_in_saving_to(&file).is_none());
    document.history.undo();
    assert_eq!(effect(&document).emitters[1].material.texture, "../art/dot.png");
}

#[test]
fn an_emitter_follows_the_one_that_it_extends_but_for_its_own_changes() {
    let (_folder, mut document) = family();
    let mut core = document.emitters()[0].clone();
    (core["size"], core["lifetime"]) = (5.into(), 6.into());
    document.edit_emitters(&[0], core);
    document.rename(0, "heart").unwrap();
    let halo = &effect(&document).emitters[1];
    assert_eq!(
        (halo.size.range[0], halo.lifetime.range[0], halo.extends.name()),
        (5.0, 9.0, Some("heart"))
    );
}

#[test]
fn an_effect_is_not_saved_over_its_own_parent() {
    let (folder, mut document) = family();
    let parent = folder.path().join("base.json");
    let before = read_to_string(&parent).unwrap();
    assert!(document.save_to(&parent).is_err());
    assert_eq!(read_to_string(&parent).unwrap(), before);
}
