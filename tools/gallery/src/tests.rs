use std::io::Cursor;

use super::{FOLDER, assets};

/// Another machine's `sin` or `exp` may tip a value over to the next stored level.
const ONE_LEVEL: f32 = 12.0;
const LAST_DECIMAL: f32 = 0.0015;

/// Pixels and not bytes, which another version of the encoder would pack differently.
fn pixels(png: &[u8]) -> Vec<f32> {
    let mut decoder = png::Decoder::new(Cursor::new(png));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    pixels.into_iter().map(f32::from).collect()
}

fn numbers(obj: &[u8]) -> Vec<f32> {
    let words = str::from_utf8(obj).unwrap().split([' ', '/', '\r', '\n']);
    words.filter_map(|word| word.parse().ok()).collect()
}

#[test]
fn the_committed_assets_are_what_the_generator_makes() {
    for (name, made) in assets() {
        let committed = std::fs::read(format!("{FOLDER}/{name}")).expect(name);
        let (made, committed, tolerance) = if name.ends_with(".png") {
            (pixels(&made), pixels(&committed), ONE_LEVEL)
        } else {
            (numbers(&made), numbers(&committed), LAST_DECIMAL)
        };
        let gaps = || made.iter().zip(&committed).map(|(a, b)| (a - b).abs());
        let is_same = made.len() == committed.len()
            && gaps().all(|gap| gap <= tolerance)
            && gaps().filter(|&gap| gap > 0.0).count() <= made.len() / 100;
        assert!(is_same, "{name} is out of date: run `cargo run --package motes-gallery`");
    }
}
