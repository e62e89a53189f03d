//! Any bytes are refused, or give a field that survives saving as `.vf`, or a distance field.

#![no_main]

use motes::field::{ImportOptions, VectorField};
use motes::{Effect, Options, Scene};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(b"VF_F") {
        read_distances(bytes);
    } else if bytes.starts_with(b"VF") {
        read_vectors(bytes);
    }
});

fn read_vectors(bytes: &[u8]) {
    let options = ImportOptions::default();
    match VectorField::parse(bytes, &options) {
        Ok(imported) => {
            let copy = VectorField::parse(&imported.field.to_vf(), &options).unwrap();
            assert_eq!(copy.field, imported.field);
        }
        Err(error) => drop(error.to_string()),
    }
}

fn read_distances(bytes: &[u8]) {
    let text = r#"{ "emitters": [{ "colliders": [{ "type": "distance_field", "file": "a" }] }] }"#;
    let mut effect = Effect::from_json(text).unwrap();
    effect.assets.insert("a", bytes);
    drop(Scene::on_cpu(&Options::default()).unwrap().load(&effect).map_err(|e| e.to_string()));
}
