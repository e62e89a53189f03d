//! The library without its importers: `cargo test -p motes --no-default-features --features wgpu-31 --test lean`.

#![cfg(not(feature = "importers"))]

use motes::effect::{Color, Problem};
use motes::field::VectorField;
use motes::geometry::{Grid, Mesh};
use motes::{Effect, Error, Image, Options, Scene};

const USES: [&str; 5] = [
    r#""material": { "texture": "image" }"#,
    r#""mesh": { "file": "mesh" }"#,
    r#""forces": [{ "type": "field", "file": "field" }]"#,
    r#""colliders": [{ "type": "heightfield", "file": "heights" }]"#,
    r#""colliders": [{ "type": "distance_field", "file": "mesh", "resolution": 4 }]"#,
];

fn effect(settings: &str) -> Effect {
    Effect::from_json(&format!(r#"{{ "emitters": [{{ {settings} }}] }}"#)).unwrap()
}

fn load(effect: &Effect) -> Result<(), Error> {
    Scene::on_cpu(&Options::default())?.load(effect).map(drop)
}

#[test]
fn a_file_is_refused_with_the_feature_that_reads_it() {
    for settings in USES {
        let Err(Error::Effect(error)) = load(&effect(settings)) else { panic!("{settings}") };
        assert_eq!(error.problem(), Problem::Unsupported);
        assert!(error.to_string().contains("`importers`"), "{error}");
    }
}

#[test]
fn every_kind_of_asset_can_be_given_from_memory() {
    for mut effect in USES.map(effect) {
        let corners = vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
        let field = VectorField::from_fn([2; 3], [0.0; 3], [1.0; 3], |point| point);
        effect.assets.insert_image("image", Image::new([2, 2], Color::WHITE).unwrap());
        effect.assets.insert_mesh("mesh", Mesh::new(corners, vec![[0, 1, 2]]).unwrap());
        effect.assets.insert_field("field", field.unwrap());
        effect.assets.insert_grid("heights", Grid::heights([2, 2], vec![0.0; 4]).unwrap());
        load(&effect).unwrap();
    }
}
