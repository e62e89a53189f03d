//! Any bytes are refused, or give a field that survives saving as FGA.

#![no_main]

use motes::field::{Edge, ImportOptions, VectorField};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let preset = ImportOptions::PRESETS[bytes.len() % ImportOptions::PRESETS.len()];
    let field = match VectorField::parse(bytes, &ImportOptions::preset(preset).unwrap()) {
        Ok(imported) => imported.field,
        Err(error) => return drop(error.to_string()),
    };
    let copy = VectorField::parse(field.to_fga().as_bytes(), &ImportOptions::default()).unwrap();
    assert_eq!(copy.field, field);
    for edge in [Edge::Zero, Edge::Fade, Edge::Clamp, Edge::Tile] {
        for point in [field.min(), field.max(), field.vectors()[0]] {
            field.sample(point, [edge; 3]);
        }
    }
});
