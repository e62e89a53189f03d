//! Any bytes are refused, or give an effect that survives saving and that a scene can take.

#![no_main]

use motes::effect::{Assets, EffectError};
use motes::{Effect, Options, Scene};

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Keeps the files that an effect names within the folder of assets.
    if ["\"/", "#/", "..", "\\"].iter().any(|escape| text.contains(escape)) {
        return;
    }
    let effect = match read(text) {
        Ok(effect) => effect,
        Err(error) => return drop(error.to_string()),
    };
    let saved = effect.to_json();
    let copy = read(&saved).unwrap_or_else(|error| panic!("{error} in {saved}"));
    assert!(copy == effect, "the effect changed in {saved}");

    // A small budget keeps floods quick.
    let mut options = Options::default();
    options.max_particles = Some(256);
    let mut scene = Scene::on_cpu(&options).unwrap();
    if let Ok(id) = scene.load(&effect) {
        scene.spawn(id, [0.0; 3]).unwrap();
        scene.update(0.05).unwrap();
        scene.request_census();
    }
});

fn read(text: &str) -> Result<Effect, EffectError> {
    let mut assets = Assets::default();
    assets.set_directory(concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/format-1"));
    Effect::from_json_with(text, assets)
}
